"""The threads, or the Dask cluster, that do the work of an import or a search."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, ParamSpec, TypeVar

from .errors import ClusterError, UsageError

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_POLL_SECONDS = 1.0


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
        return 0 if self.count == 1 else 3 * self.count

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
    """Provide the caller's `distributed.Client`, a new one connected to `scheduler`, or None.

    Raises ClusterError unless the scheduler, and the workers that it has so far, have this version of pgnlake.
    """
    if scheduler is not None and client is not None:
        raise UsageError("give a scheduler or a client, not both")
    with nullcontext(client) if scheduler is None else _connect(scheduler) as connected:
        if connected is not None:
            _check_installations(connected)
        yield connected


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError('a scheduler needs Dask: pip install "pgnlake[dask]"') from None
    connect: Any = Client
    try:
        return connect(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None


def _check_installations(client: Any) -> None:
    run = _remote_runner()
    try:
        _unwrap(client.run_on_scheduler(run, None), "the Dask scheduler")
        # A worker that is being lost is no fault, and the tasks test each worker again.
        for address, answer in client.run(run, None, on_error="ignore").items():
            _unwrap(answer, f"the Dask worker at {address}")
    except OSError as error:
        raise ClusterError(f"cannot reach the Dask scheduler: {error}") from None


def _remote_runner() -> Callable[[bytes | None], tuple[str | None, Any]]:
    """Return a function that does a pickled task, if it finds this version of pgnlake where it runs.

    It returns what is wrong there, or None, and the task's result. As a local function it is pickled whole, so it can
    be sent where there is no pgnlake. It must therefore use no name of this module.
    """
    from importlib import import_module

    wanted = import_module("pgnlake").__version__

    def pgnlake_task(task: bytes | None) -> tuple[str | None, Any]:
        import pickle

        try:
            version = getattr(import_module("pgnlake"), "__version__", "of an unknown version")
        except ImportError as error:
            return f"cannot import pgnlake ({error}); install pgnlake {wanted} there", None
        if version != wanted:
            return f"has pgnlake {version}; install pgnlake {wanted} there, as this process has", None
        return None, pickle.loads(task)() if task else None

    return pgnlake_task


def _unwrap(answer: tuple[str | None, Value], place: str) -> Value:
    fault, value = answer
    if fault:
        raise ClusterError(f"{place} {fault}")
    return value


def cluster_results(
    client: Any, task: Callable[..., Value], arguments: Iterable[tuple[Any, ...]]
) -> Generator[Value, None, None]:
    """Yield the task's result for each tuple of arguments, in order.

    Dask repeats the task of a lost worker, so a task must be safe to run twice.
    """
    import pickle

    from distributed import KilledWorker

    run = _remote_runner()
    futures = deque(client.submit(run, pickle.dumps(partial(task, *each)), pure=False) for each in arguments)
    try:
        while futures:
            _wait_for(futures[0], client)
            yield _unwrap(futures[0].result(), "a Dask worker")
            futures.popleft()
    except (KilledWorker, CancelledError) as error:
        raise ClusterError(f"the cluster could not finish a task: {error}") from None
    finally:
        if futures and client.status == "running":
            client.cancel(list(futures))


def _wait_for(future: Any, client: Any) -> None:
    """Wait until a task has ended, or until it is found that no worker is there to do it, which is logged.

    The tasks are submitted first, since an adaptive cluster starts workers only for tasks.
    """
    import logging

    while client.status == "running" and not future.done():
        with suppress(TimeoutError):
            future.exception(timeout=_POLL_SECONDS)  # which waits, and fetches no result
            return
        with suppress(OSError):  # the task's result tells of a lost scheduler
            if not client.nthreads():
                logging.getLogger("pgnlake").warning("Waiting for workers: the Dask scheduler has none")
                return
