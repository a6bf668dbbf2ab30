"""Runs jobs off the GUI thread, and hands their results back on it."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from workbench.errors import Cancelled, WorkbenchError
from workbench.failures import describe

if TYPE_CHECKING:
    from workbench.prints import Progress

T = TypeVar("T")


class Lane(Enum):
    """Each lane is one thread. The other two pause at their next progress report while SCREEN has work."""

    SCREEN = auto()  # what the user is looking at
    LIST = auto()  # thumbnails, and the prints next in the list
    BATCH = auto()  # long runs


@dataclass(eq=False)
class Job:
    worker: "Worker"
    work: Callable[["Progress"], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object] | None
    cancelled: Callable[[], object] | None
    key: Hashable
    lane: Lane
    title: str
    what: str = ""  # the latest progress report
    share: float = 0.0
    stopped: bool = False
    must_finish: bool = False  # the window stays open for it

    def cancel(self) -> None:
        """Stop at the next progress report. The result, if one still comes, is dropped."""
        if self.worker.withdraw(self) and self.cancelled:
            self.cancelled()


@dataclass(frozen=True)
class _Outcome:
    """Carries a result through a signal, which would convert a bare list or dict."""

    result: Any
    error: Exception | None


class Worker(QObject):
    """Call its methods on the GUI thread. Callbacks run there too."""

    jobs_changed = Signal()
    refused = Signal(str)  # an expected failure of a job with no `failed` of its own
    crashed = Signal(object)  # any other exception
    _ended = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []  # waiting or running, and still wanted
        self._closed = self._delivering = False
        self._screen_idle = threading.Event()
        self._screen_idle.set()
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._queues: dict[Lane, SimpleQueue[Job | None]] = {lane: SimpleQueue() for lane in Lane}
        self._threads = [
            threading.Thread(target=self._serve, args=(queue,), name=f"worker-{lane.name}", daemon=True)
            for lane, queue in self._queues.items()
        ]
        for thread in self._threads:
            thread.start()

    def submit(
        self,
        work: Callable[["Progress"], T],
        done: Callable[[T], object],
        *,
        key: Hashable = None,
        lane: Lane = Lane.SCREEN,
        title: str = "",
        failed: Callable[[str], object] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> Job:
        """Queue `work`. It supersedes any job with the same `key`, whose callbacks then never run.

        A job with a `title` shows in the status bar, where the user can cancel it.
        """
        self.drop(key)
        job = Job(self, work, done, failed, cancelled, key, lane, title, stopped=self._closed)
        if not self._closed:
            self.jobs.append(job)
            self._changed()
            self._queues[lane].put(job)
        return job

    def drop(self, key: Hashable) -> None:
        """Forget the job with this key, without a callback."""
        for job in [job for job in self.jobs if key is not None and job.key == key]:
            self.withdraw(job)

    def withdraw(self, job: Job) -> bool:
        """Stop waiting for a job. False if it had already ended."""
        if job.stopped:
            return False
        job.stopped = True
        self.jobs.remove(job)
        self._changed()
        return True

    def close(self) -> None:
        """Drop every job, refuse new ones and let the threads end."""
        self._closed = True
        for job in list(self.jobs):
            self.withdraw(job)
        for queue in self._queues.values():
            queue.put(None)

    def join(self, timeout: float) -> bool:
        """Close, and wait for the threads. False if one is still inside a call."""
        self.close()
        deadline = time.monotonic() + timeout
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads)

    def _changed(self) -> None:
        if any(job.lane is Lane.SCREEN for job in self.jobs):
            self._screen_idle.clear()
        elif self._closed or not self._delivering:
            self._screen_idle.set()
        self.jobs_changed.emit()

    def _serve(self, queue: "SimpleQueue[Job | None]") -> None:
        while job := queue.get():
            self._run(job)
            del job  # or its print would stay in memory until the next job

    def _run(self, job: Job) -> None:
        try:
            self._report(job, "", 0.0)
            self._ended.emit(job, _Outcome(job.work(partial(self._report, job)), None))
        except Exception as error:
            if not job.stopped:
                self._ended.emit(job, _Outcome(None, error))

    def _report(self, job: Job, what: str, share: float) -> None:
        job.what, job.share = what, share
        if job.lane is not Lane.SCREEN:
            self._screen_idle.wait()
        if job.stopped:
            raise Cancelled

    @Slot(object, object)
    def _deliver(self, job: Job, outcome: _Outcome) -> None:
        """A callback often submits the screen's next job, so the other lanes wait for it to return."""
        self._delivering = True
        try:
            self._call_back(job, outcome)
        finally:
            self._delivering = False
            self._changed()

    def _call_back(self, job: Job, outcome: _Outcome) -> None:
        result, error = outcome.result, outcome.error
        if isinstance(error, Cancelled):
            job.cancel()
        if not self.withdraw(job):
            return
        if error is None:
            job.done(result)
        elif isinstance(error, WorkbenchError | OSError | MemoryError):
            (job.failed or self.refused.emit)(describe(error))
        else:
            self.crashed.emit(error)
            if job.failed:
                job.failed(describe(error))
