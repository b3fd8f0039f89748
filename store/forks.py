"""Keeping a process made by `fork` from waiting on its parent's threads, which it does not have."""

import functools
import os
import weakref
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")

_actions: "weakref.WeakKeyDictionary[Any, Callable[[Any], object]]" = weakref.WeakKeyDictionary()


def after_fork(thing: Value, action: Callable[[Value], object]) -> None:
    """Call `action(thing)` in each child that is forked while `thing` lives."""
    _actions[thing] = action


def never_free(thing: object) -> None:
    """Leak an object, even at exit. DuckDB's destructors would wait for threads that a child does not have."""
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))


class cached_property(functools.cached_property[Value]):
    """The lock-free one of Python 3.12. The lock of 3.11's stays taken in a child if another thread had it."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def _in_child() -> None:
    # All are held first, since one action may drop the last reference to another's object.
    for thing, action in list(_actions.items()):
        action(thing)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_in_child)
