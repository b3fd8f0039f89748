"""Making sure that Ctrl-C stops a command, and that a request to terminate clears up as Ctrl-C does.

A library may swallow a KeyboardInterrupt, or raise an error of its own in its place. While it loads, it may even abort.
"""

import signal
import sys
import threading
from contextlib import ExitStack
from types import FrameType

_REPEAT_SECONDS = 0.001


class ReliableInterrupts:
    """After Ctrl-C, raises KeyboardInterrupt on a timer until it gets through. A second press raises it at once."""

    def __init__(self) -> None:
        self.number: int = signal.SIGINT
        """That of the signal that came."""
        self._was_pressed = False
        self._undo = ExitStack()

    def __enter__(self) -> None:
        for number, usual in ((signal.SIGINT, signal.default_int_handler), (signal.SIGTERM, signal.SIG_DFL)):
            # A background job ignores SIGINT, and only the main thread may take signals.
            if signal.getsignal(number) is usual and threading.current_thread() is threading.main_thread():
                self._undo.callback(signal.signal, number, signal.signal(number, self._on_press))

    def __exit__(self, *exception: object) -> None:
        self._undo.close()
        if self._was_pressed:
            raise KeyboardInterrupt from None

    def _on_press(self, number: int, frame: FrameType | None) -> None:
        is_first, self._was_pressed, self.number = not self._was_pressed, True, number
        if not is_first or sys.platform == "win32":
            raise KeyboardInterrupt
        # Raised in a finalizer, it would only be printed.
        self._undo.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        sys.unraisablehook = lambda _: None
        self._undo.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, _interrupt_if_safe))
        self._undo.callback(signal.setitimer, signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_REAL, _REPEAT_SECONDS, _REPEAT_SECONDS)
        _interrupt_if_safe(number, frame)


def _interrupt_if_safe(_: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt, unless an error is being handled, a module is loading, or the timer is being stopped."""
    fragile = ("<frozen importlib", _interrupt_if_safe.__code__.co_filename)
    while frame and not frame.f_code.co_filename.startswith(fragile):
        frame = frame.f_back
    if frame is None and sys.exception() is None:
        raise KeyboardInterrupt
