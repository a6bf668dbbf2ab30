"""A pool of local threads or of Dask workers, behind one ordered `map`."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Self, TypeVar

from workbench import __version__
from workbench.batch.processes import Processes
from workbench.errors import WorkbenchError
from workbench.models import model_version

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 4  # tasks in flight for each core, so that one slow item does not idle the others
_CONNECT_SECONDS = 10
_PRINTS_A_PROCESS = 150  # fewer would not repay its start
_MOST_PROCESSES = 7  # each takes about 230 MB


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def hold_libraries_to_one_thread() -> None:
    """Items run side by side, so the pools inside BLAS and OpenCV would only compete with them."""
    import cv2
    from threadpoolctl import threadpool_limits

    cv2.setNumThreads(1)
    threadpool_limits(1, user_api="blas")


def _edition() -> tuple[str, str]:
    """Results can be mixed only between machines that agree on this."""
    return __version__, model_version()


class Workers:
    """A context that holds `jobs` threads (all cores by default), or a link to a Dask scheduler.

    With `processes`, a long batch of prints also starts processes, which fill the cores better.
    For those and for Dask, functions must pickle: use a module's function, or a `partial` of one.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, *, processes: bool = False
    ) -> None:
        self.cores = jobs or available_cores()
        self._cleanup = ExitStack()
        self._executor = self._connect(scheduler) if scheduler else self._start_threads()
        self._most_processes = min(self.cores - 1, _MOST_PROCESSES) if processes and not scheduler else 0
        self._processes = Processes()
        self._cleanup.callback(self._processes.stop)

    def _start_threads(self) -> Executor:
        hold_libraries_to_one_thread()
        pool = ThreadPoolExecutor(self.cores, thread_name_prefix="batch")
        self._cleanup.callback(pool.shutdown, wait=False, cancel_futures=True)
        return pool

    def _connect(self, address: str) -> Executor:
        try:
            from distributed import Client
        except ImportError:
            raise WorkbenchError("A cluster needs Dask: pip install 'dask[distributed]'") from None
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs what we report
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._cleanup.callback(client.close)
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            client.run(hold_libraries_to_one_thread)
            if set(client.run(_edition).values()) != {_edition()}:
                raise ValueError("its workers have another version of the workbench or of its models")
        except (OSError, ValueError, ImportError) as error:
            self._cleanup.close()
            raise WorkbenchError(f"Cannot use the Dask cluster at {address}: {error}") from error
        self.cores = sum(client.nthreads().values())
        return client.get_executor(pure=False)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """`function` of each item, in order. Only a few items and results are held at a time."""
        pending: deque[Future[R]] = deque()
        try:
            for item in items:
                pending.append(self._executor.submit(function, item))
                if len(pending) >= _AHEAD * self.cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except CancelledError as error:
            raise WorkbenchError("The cluster's scheduler went away before the work was done.") from error
        finally:
            for future in pending:
                future.cancel()

    def map_prints(self, function: Callable[[T], R], items: Iterable[T], count: int) -> Iterator[R]:
        """As `map`, for up to `count` items that each take about as long as an analysis."""
        wanted = min(count // _PRINTS_A_PROCESS, self._most_processes)
        for result in self.map(partial(self._processes.call, function) if wanted else function, items):
            self._processes.start(wanted)  # after a result, so that a first run compiles its kernels once
            yield result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()
