"""Decides which print the worker reads, analyses or classifies next, and which leaves memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from copy import copy
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench.ui.entry import Entry
from workbench.ui.worker import Job, Lane

if TYPE_CHECKING:
    from workbench.prints import Progress
    from workbench.ui.session import Session

MEMORY_BUDGET = 32_000_000  # bytes of large results, beyond those of the prints on screen


class Step(IntEnum):
    READ = 0
    ANALYSE = 1
    CLASSIFY = 2
    DONE = 3


class Scheduler:
    """Keeps one step running for the prints on screen, and one for the rest of the list."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.paused = False  # by the user's cancel, until they ask for something again
        self.visible: list[Entry] = []  # rows of the list that are in view
        self.backlog: deque[Entry] = deque()
        self.backlog_total = 0
        self.requests: list[tuple[Entry, Callable[[Entry], object]]] = []
        self._running: dict[Lane, tuple[Entry, Job]] = {}
        self._loaded: dict[Entry, None] = {}  # least recently used first

    def step_of(self, entry: Entry) -> Step:
        """What the entry needs next for all its results to be in memory and up to date."""
        if entry.print is None:
            step = Step.READ
        elif entry.analysis is None or entry.analysis.parameters != self.session.options.ridges:
            step = Step.ANALYSE
        else:
            step = Step.DONE if entry.scores and self.is_listed(entry) else Step.CLASSIFY
        return Step.DONE if entry.error and step >= entry.failed_step else step

    def is_listed(self, entry: Entry) -> bool:
        """Whether its row in the list is up to date."""
        return bool(entry.error) or (
            entry.scored_with is not None and entry.scored_with == self.session.options
        )

    def resume(self) -> None:
        self.paused = False
        self.advance()

    def advance(self) -> None:
        """Start whatever is now most wanted."""
        self._answer_requests()
        if self.paused:
            return
        on_screen = self._on_screen()
        waiting = [entry for entry in on_screen if self.step_of(entry) is not Step.DONE]
        if waiting:
            entry = min(waiting, key=self.step_of)
            if not any(
                running is entry and lane is Lane.SCREEN for lane, (running, _) in self._running.items()
            ):
                self.interrupt(entry)
                self._start(Lane.SCREEN, entry)
        elif Lane.SCREEN in self._running:
            self.interrupt(self._running[Lane.SCREEN][0])
        if not waiting and Lane.LIST not in self._running and (ahead := self._next_in_list()):
            self._start(Lane.LIST, ahead)
        self._free_memory(on_screen)

    def interrupt(self, entry: Entry) -> None:
        """Drop the entry's running step, whose result would be out of date."""
        for lane, (running, job) in list(self._running.items()):
            if running is entry:
                del self._running[lane]
                job.worker.withdraw(job)

    def interrupt_all(self) -> None:
        for entry, _ in list(self._running.values()):
            self.interrupt(entry)

    def forget(self, closed: set[Entry]) -> None:
        for entry in closed:
            self.interrupt(entry)
            self._loaded.pop(entry, None)
        self.visible = [entry for entry in self.visible if entry not in closed]
        self.backlog = deque(entry for entry in self.backlog if entry not in closed)
        self.requests = [request for request in self.requests if request[0] not in closed]

    def _on_screen(self) -> list[Entry]:
        wanted = (self.session.current, *self.session.pair, *(entry for entry, _ in self.requests))
        return [entry for entry in wanted if entry]

    def _next_in_list(self) -> Entry | None:
        """The print after the current one, in full; then the rows in view; then the backlog."""
        following = self.session.neighbour(1)
        if following and self.step_of(following) is not Step.DONE:
            return following
        while self.backlog and self.is_listed(self.backlog[0]):
            self.backlog.popleft()
        unlisted = (entry for entry in self.visible if not self.is_listed(entry))
        return next(unlisted, self.backlog[0] if self.backlog else None)

    def _answer_requests(self) -> None:
        while ready := next((each for each in self.requests if self.step_of(each[0]) is Step.DONE), None):
            self.requests.remove(ready)
            ready[1](ready[0])

    def _free_memory(self, on_screen: list[Entry]) -> None:
        kept = {*on_screen, self.session.neighbour(1), *(entry for entry, _ in self._running.values())}
        spare = [entry for entry in self._loaded if entry not in kept]
        excess = sum(entry.size for entry in spare) - MEMORY_BUDGET
        for entry in spare:
            if excess <= 0:
                break
            excess -= entry.size
            entry.unload()
            del self._loaded[entry]

    def _start(self, lane: Lane, entry: Entry) -> None:
        from workbench.ui import steps

        if lane in self._running:
            self.interrupt(self._running[lane][0])
        step, options, frozen = self.step_of(entry), self.session.options, copy(entry)

        def work(progress: Progress) -> Any:
            if step is Step.READ:
                progress("Reading the file", 0.0)
                return steps.open_print(frozen)
            return (steps.find_ridges if step is Step.ANALYSE else steps.score_classes)(
                frozen, options, progress
            )

        job = self.session.worker.submit(
            work,
            partial(self._store, lane, step),
            lane=lane,
            title=entry.name if lane is Lane.SCREEN else "",
            failed=partial(self._fail, lane, step),
            cancelled=partial(self._pause, lane),
        )
        self._running[lane] = entry, job

    def _store(self, lane: Lane, step: Step, result: Any) -> None:
        from workbench.ui import steps

        entry, _ = self._running.pop(lane)
        if step is Step.READ:
            self.session.take_opened(entry, result)
        elif step is Step.ANALYSE:
            entry.machine_analysis, entry.scores = result, None
            entry.analysis = steps.corrected(entry)
            entry.resolution, entry.quality = result.resolution, result.quality
        else:
            entry.scores, entry.lean_scores = result, result.without_evidence()
            entry.scored_with = self.session.options
        self._loaded.pop(entry, None)
        self._loaded[entry] = None
        self.session.announce(entry)

    def _fail(self, lane: Lane, step: Step, message: str) -> None:
        entry, _ = self._running.pop(lane)
        if step is Step.CLASSIFY:
            entry.forget_scores()
        else:
            entry.forget_results()
        entry.error, entry.failed_step = message, step
        self.session.announce(entry)

    def _pause(self, lane: Lane) -> None:
        entry, _ = self._running.pop(lane)
        self.paused = True
        self.session.entry_changed.emit(entry)
