"""Adds newly opened prints to the open case, one at a time in the background."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Qt

from workbench.casework import Intake, intake_of
from workbench.ui.casework import questions
from workbench.ui.casework.binding import Binding
from workbench.ui.entry import Entry
from workbench.ui.worker import Lane

MANY = 100  # prints opened at once, above which we ask: nothing ever leaves a case


class IntakeQueue(QObject):
    def __init__(self, binding: Binding) -> None:
        super().__init__(binding)
        self.binding, self.session = binding, binding.session
        self.waiting: list[Entry] = []
        self._known: set[Entry] = set()
        self._current: Entry | None = None
        self.session.entries_changed.connect(self._entries_changed, Qt.ConnectionType.QueuedConnection)

    def clear(self) -> None:
        """Stop, and leave the prints that are open now where they are."""
        self.waiting, self._current, self._known = [], None, set(self.session.entries)
        self.binding.window.worker.drop(self)

    def add(self, entries: Iterable[Entry]) -> None:
        self.waiting += entries
        if self._current not in self.session.rows:
            self._next()

    def _entries_changed(self) -> None:
        binding = self.binding
        if not binding.in_case or not binding.desk.case.writable:
            self._known = set()
            return
        known, self._known = self._known, set(self.session.entries)
        self.offer([entry for entry in self.session.entries if entry not in known])

    def offer(self, entries: Iterable[Entry]) -> None:
        binding = self.binding
        new = [entry for entry in entries if not binding.is_stored(entry)]
        if len(new) > MANY:
            text = f"Add these {len(new):,} prints to the case? A print cannot be taken out again."
            answers = {questions.Answer.Yes: "Add them", questions.Answer.No: "Only look at them"}
            if questions.choose_answer(binding.window, "Add prints", text, answers) != questions.Answer.Yes:
                new = []
        self.add(new)

    def _next(self) -> None:
        self.waiting = [e for e in self.waiting if e in self.session.rows and not self.binding.is_stored(e)]
        self._current = self.waiting.pop(0) if self.waiting else None
        if self._current:
            self.session.request(self._current, self._read)

    def _read(self, entry: Entry) -> None:
        if entry is not self._current:
            return
        found, name, id = entry.print, entry.name, self.binding.id_of(entry)
        self.binding.window.worker.submit(
            lambda _: found and intake_of(found, name, id),
            partial(self._store, entry),
            key=self,
            lane=Lane.LIST,
            title=f"Adding {name} to the case",
            failed=self._fail,
            cancelled=self.clear,
        )

    def _store(self, entry: Entry, intake: Intake | None) -> None:
        binding = self.binding
        if intake and entry in self.session.rows and not binding.is_stored(entry):
            same = (old.id for old in binding.desk.exhibits() if old.identity == intake.exhibit.identity)
            if twin := next(filter(None, map(binding.entry_of, same)), None):
                self._replace(entry, twin)
            elif not binding.attempt(partial(binding.take_in, entry, intake)):
                self.clear()
        self._next()

    def _replace(self, entry: Entry, twin: Entry) -> None:
        session = self.session
        if session.current is entry:
            session.select(twin)
        session.set_pair(*(twin if each is entry else each for each in session.pair))
        session.close([entry])
        self.binding.window.notify(f"{twin.name} is already in the case.")

    def _fail(self, message: str) -> None:
        self.binding.window.show_error(message)
        self._next()
