"""The open prints, the selection, and the settings that the workspaces share."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.ui.entry import Entry
from workbench.ui.scheduler import Scheduler
from workbench.ui.settings import Settings
from workbench.ui.worker import Worker

if TYPE_CHECKING:
    from workbench.classify import Decision
    from workbench.match import Cascade
    from workbench.prints import Minutiae, Print, SingularPoint
    from workbench.ui.options import Options
    from workbench.ui.steps import Opened


class Session(QObject):
    entries_changed = Signal()
    entry_changed = Signal(object)  # it has a new result, error or correction
    current_changed = Signal()
    pair_changed = Signal()
    options_changed = Signal()
    decision_changed = Signal()
    cascade_changed = Signal()

    def __init__(self, worker: Worker, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker, self.settings = worker, settings
        self.entries: list[Entry] = []
        self.rows: dict[Entry, int] = {}
        self.current: Entry | None = None
        self.pair: tuple[Entry | None, Entry | None] = (None, None)
        self.close_guards: list[Callable[[list[Entry]], bool]] = []  # False keeps the entries open
        self.scheduler = Scheduler(self)

    # The list

    def add(self, entries: Sequence[Entry], after: Entry | None = None) -> None:
        """List entries. None is read until it is wanted."""
        for entry in entries:
            entry.decision = self.decision
        at = self.rows[after] + 1 if after else len(self.entries)
        self._set_entries([*self.entries[:at], *entries, *self.entries[at:]])
        if self.current is None and entries:
            self.select(entries[0])

    def add_files(self, files: Iterable[str], ppi: float | None = None) -> list[Entry]:
        """The first entry of each file. One that is open already is listed again only if it has changed."""
        firsts = {
            each.path: each
            for each in self.entries
            if each.index == 0 and each.finger in (None, 1) and not each.load
        }
        entries = []
        for path in dict.fromkeys(str(Path(file).absolute()) for file in files):
            entry = firsts.get(path)
            if entry is None or not entry.stands_for(path):
                entry = Entry(Path(path).name, path=path, unopened=True, ppi=ppi)
            elif entry.error:
                self.analyse_again(entry)
            entries.append(entry)
        self.add([entry for entry in entries if entry not in self.rows])
        return entries

    def add_print(self, impression: Print, name: str = "") -> Entry:
        entry = Entry(name or Path(impression.path).name or "Print", lambda: impression, impression.path)
        entry.index = impression.index
        self.add([entry])
        return entry

    def entry_for(self, path: str | PathLike[str], index: int = 0, finger: int | None = None) -> Entry:
        """The entry of one print of a file, which is listed if need be."""
        file = str(Path(path).absolute())
        for entry in self.entries:
            if entry.index == index and finger in (None, entry.finger) and entry.stands_for(file):
                return entry
        entry = Entry(Path(file).name + _part_name(index, finger), path=file, index=index, finger=finger)
        entry.unopened = index == 0 and finger in (None, 1)
        self.add([entry])
        return entry

    def take_opened(self, entry: Entry, opened: Opened) -> None:
        """Give an entry its print, and list the other prints of its file."""
        from workbench.ui.steps import finger_of

        if entry.stamp not in (None, opened.stamp):
            entry.forget_results()
        entry.print, entry.thumbnail, entry.skipped = opened.print, opened.thumbnail, opened.skipped
        entry.finger, entry.stamp, entry.unopened = finger_of(opened.print), opened.stamp, False
        if not opened.print.has_image:
            entry.template_size = len(opened.print.minutiae or ())
        if not opened.others:
            return
        prints = (opened.print, *opened.others)
        listed = {(each.index, each.finger) for each in self.entries if each.stands_for(entry.path)}
        parts = [Entry("", None, entry.path, each.index, finger_of(each)) for each in prints]
        for part, each in zip(parts, prints, strict=True):
            part.name = Path(entry.path).name + _part_name(part.index, part.finger, each.label, numbered=True)
            part.ppi, part.skipped, part.stamp = entry.ppi, entry.skipped, entry.stamp
        entry.name = parts[0].name
        self.add([part for part in parts if (part.index, part.finger) not in listed], after=entry)

    def close(self, entries: Iterable[Entry]) -> bool:
        """Take entries off the list, unless a guard keeps them. Their files are not touched."""
        leaving = list(entries)
        if not all(guard(leaving) for guard in self.close_guards):
            return False
        closed, row = set(leaving), self.rows[self.current] if self.current else 0
        nearest = (each for each in (*self.entries[row:], *self.entries[:row][::-1]) if each not in closed)
        a, b = (None if entry in closed else entry for entry in self.pair)
        old_current, old_pair = self.current, self.pair
        self.current, self.pair = next(nearest, None), (a, b)
        if self.pair != old_pair:
            self.pair_changed.emit()
        if self.current is not old_current:
            self.current_changed.emit()
        self.scheduler.forget(closed)  # only now, when no view shows them any more
        self._set_entries([entry for entry in self.entries if entry not in closed])
        self.scheduler.advance()
        return True

    def _set_entries(self, entries: list[Entry]) -> None:
        self.entries, self.rows = entries, {entry: row for row, entry in enumerate(entries)}
        self.entries_changed.emit()

    # What is on screen

    def neighbour(self, offset: int) -> Entry | None:
        """The entry that many rows below the current one."""
        row = self.rows[self.current] + offset if self.current else -1
        return self.entries[row] if 0 <= row < len(self.entries) else None

    def select(self, entry: Entry | None) -> None:
        if entry is not self.current and entry in self.rows:
            self.current = entry
            self.current_changed.emit()
        self.scheduler.resume()

    def set_pair(self, a: Entry | None, b: Entry | None) -> None:
        a, b = (entry if entry in self.rows else None for entry in (a, b))
        if (a, b) != self.pair:
            self.pair = (a, b)
            self.pair_changed.emit()
        self.scheduler.resume()

    def request(self, entry: Entry, done: Callable[[Entry], object]) -> None:
        """Call `done` once the entry has all its results in memory, or an error."""
        self.scheduler.requests.append((entry, done))
        self.scheduler.resume()

    def analyse_all(self) -> None:
        self.scheduler.backlog, self.scheduler.backlog_total = deque(self.entries), len(self.entries)
        self.scheduler.resume()

    def announce(self, entry: Entry) -> None:
        """Views hear first, so that what they ask of the worker goes before the next step."""
        self.entry_changed.emit(entry)
        self.scheduler.advance()

    # The user's changes to one print

    def set_minutiae(
        self,
        entry: Entry,
        minutiae: Minutiae | None,
        singular_points: tuple[SingularPoint, ...] | None = None,
    ) -> None:
        """Use these marks, in the original's pixels, now and after every analysis. None is the machine's."""
        from workbench.ui.steps import corrected

        if singular_points != entry.singular_points or (entry.error and entry.analysis is None):
            self.scheduler.interrupt(entry)
            entry.forget_scores()
        entry.minutiae, entry.singular_points = minutiae, singular_points
        entry.analysis = corrected(entry)
        self.announce(entry)

    def set_ppi(self, entry: Entry, ppi: float | None) -> None:
        entry.ppi = ppi
        self.analyse_again(entry)

    def set_preparation(self, entry: Entry, preparation: Callable[[Print], Print] | None) -> None:
        """Analyse `preparation(print)`, which keeps the print's size, in place of the print."""
        entry.preparation = preparation
        self.analyse_again(entry)

    def analyse_again(self, entry: Entry) -> None:
        self.scheduler.interrupt(entry)
        self.scheduler.paused = False
        entry.forget_results()
        self.announce(entry)

    # Shared settings. Their defaults load on first use, since the window shows before the heavy imports.

    @cached_property
    def options(self) -> Options:
        from workbench.ui.options import Options

        return Options()

    @cached_property
    def decision(self) -> Decision:
        from workbench.classify import Decision

        return Decision()

    @cached_property
    def cascade(self) -> Cascade:
        from workbench.match import default_cascade

        return self.settings.record("cascade", default_cascade())

    def set_options(self, options: Options) -> None:
        self.options = options
        self.scheduler.interrupt_all()
        for entry in self.entries:
            if entry.error:
                entry.forget_scores()
        self.options_changed.emit()
        self.scheduler.resume()

    def set_decision(self, decision: Decision) -> None:
        self.decision = decision
        for entry in self.entries:
            entry.decision = decision
        self.decision_changed.emit()

    def set_cascade(self, cascade: Cascade) -> None:
        self.cascade = cascade
        self.cascade_changed.emit()


def _part_name(index: int, finger: int | None, label: str = "", numbered: bool = False) -> str:
    """What tells one print of a file from the others."""
    number = f" #{index + 1}" if index or numbered else ""
    return number + (f" {label}" if label else f" finger {finger}" if finger else "")
