"""Making sure that Ctrl-C stops a command.

A library may swallow a KeyboardInterrupt, or raise an error of its own in its place. While it loads, it may even abort.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_REPEAT_SECONDS = 0.005


@contextmanager
def sure_interrupts() -> Iterator[None]:
    """After Ctrl-C, KeyboardInterrupt is raised until it gets through. A second one waits for nothing."""
    was_pressed = False

    def on_press(*_: object) -> None:
        nonlocal was_pressed
        is_first, was_pressed = not was_pressed, True
        if not is_first or sys.platform == "win32":
            raise KeyboardInterrupt
        undo.enter_context(_repeating_interrupt())

    try:
        with ExitStack() as undo:
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
                undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, on_press))
            yield
    finally:
        if was_pressed:
            raise KeyboardInterrupt from None


@contextmanager
def _repeating_interrupt() -> Iterator[None]:
    # Raised in a finalizer, it would only be printed.
    report, sys.unraisablehook = sys.unraisablehook, lambda _: None
    on_alarm = signal.signal(signal.SIGALRM, _interrupt_if_safe)
    signal.setitimer(signal.ITIMER_REAL, _REPEAT_SECONDS, _REPEAT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, on_alarm)
        sys.unraisablehook = report


def _interrupt_if_safe(_: int, frame: FrameType | None) -> None:
    is_cleaning_up = sys.exception() is not None
    if not is_cleaning_up and not _is_loading_a_module(frame):
        raise KeyboardInterrupt


def _is_loading_a_module(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
