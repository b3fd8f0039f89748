"""The threads that read chunks and write segments."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from pgnlake.store.errors import UsageError

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class _InlineExecutor(Executor):
    """Runs each task at once, so that one thread means one."""

    def submit(
        self, task: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> "Future[Value]":
        future: Future[Value] = Future()
        future.set_result(task(*args, **kwargs))
        return future


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    @property
    def backlog(self) -> int:
        """How many tasks to keep waiting, so that no thread idles and memory stays bounded."""
        return 0 if self.count == 1 else 2 * self.count


def thread_count(threads: int | None) -> int:
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if threads < 1:
        raise UsageError(f"threads must be at least 1, not {threads}")
    return threads


@contextmanager
def start_workers(count: int) -> Iterator[Workers]:
    from concurrent.futures import ThreadPoolExecutor

    executor = _InlineExecutor() if count == 1 else ThreadPoolExecutor(count, "pgnlake")
    try:
        yield Workers(executor, count)
    finally:
        executor.shutdown(cancel_futures=True)


def running_ahead(values: Iterable[Value], distance: int) -> Iterator[Value]:
    """The same values, each asked for `distance` steps before it is given out."""
    waiting: deque[Value] = deque()
    for value in values:
        waiting.append(value)
        if len(waiting) > distance:
            yield waiting.popleft()
    yield from waiting
