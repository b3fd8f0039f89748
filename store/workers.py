"""The threads, or the Dask cluster, that do the work of an import or a search."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, ParamSpec, TypeVar

from .errors import ClusterError, UsageError

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class _InlineExecutor(Executor):
    """Runs each task at once in the calling thread, so that `threads=1` starts no other."""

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
    disk: Executor
    """Runs the tasks that only wait for the disk, so that they hold up no worker."""

    @property
    def backlog(self) -> int:
        """How many tasks to keep waiting, so that no thread idles and memory stays bounded."""
        return 0 if self.count == 1 else 2 * self.count

    def results(self, task: Callable[..., Value], arguments: Iterable[tuple[Any, ...]]) -> Generator[Value, None, None]:
        """Yield the task's result for each tuple of arguments, in order, working only a little ahead."""
        waiting: deque[Future[Value]] = deque()
        for each in arguments:
            waiting.append(self.executor.submit(task, *each))
            if len(waiting) > self.backlog:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def thread_count(threads: int | None) -> int:
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if threads < 1:
        raise UsageError(f"threads must be at least 1, not {threads}")
    return threads


@contextmanager
def start_workers(threads: int | None) -> Iterator[Workers]:
    count = thread_count(threads)
    executor, disk = (_InlineExecutor() if count == 1 else ThreadPoolExecutor(count, "pgnlake") for _ in range(2))
    try:
        yield Workers(executor, count, disk)
    finally:
        executor.shutdown(cancel_futures=True)
        disk.shutdown(cancel_futures=True)


@contextmanager
def cluster_client(scheduler: str | None, client: Any) -> Iterator[Any]:
    """Provide the caller's `distributed.Client`, a new one connected to `scheduler`, or None."""
    if scheduler is None:
        yield client
        return
    if client is not None:
        raise UsageError("give a scheduler or a client, not both")
    try:
        from distributed import Client
    except ImportError:
        raise UsageError('a scheduler needs Dask: pip install "pgnlake[dask]"') from None
    connect: Any = Client
    try:
        connected = connect(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with connected:
        yield connected


def cluster_results(
    client: Any, task: Callable[..., Value], arguments: Iterable[tuple[Any, ...]]
) -> Generator[Value, None, None]:
    """Yield the task's result for each tuple of arguments, in order.

    Dask repeats the task of a lost worker, so a task must be safe to run twice.
    """
    from distributed import KilledWorker

    # Bound to the task, since Dask would take arguments apart to look for futures.
    futures = deque(client.submit(partial(task, *each), pure=False) for each in arguments)
    try:
        while futures:
            yield futures[0].result()
            futures.popleft()
    except (KilledWorker, CancelledError) as error:
        raise ClusterError(f"the cluster could not finish a task: {error}") from None
    finally:
        if futures and client.status == "running":
            client.cancel(list(futures))
