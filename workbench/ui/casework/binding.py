"""Keeps the session's prints and the desk's records in step, in both directions."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.casework import Case, CaseError, Desk, Markup, intake_of, login_name
from workbench.casework.exhibits import Intake, Setup, new_id
from workbench.casework.findings import Differences
from workbench.casework.marking import Prints
from workbench.casework.marks import Mark, confined, proposals_of
from workbench.errors import WorkbenchError
from workbench.parameters import updated
from workbench.prints import WORKING_PPI, Print
from workbench.ui.canvas import Adjustments
from workbench.ui.casework import questions
from workbench.ui.entry import Entry

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

PAUSE = 600  # ms after the last key or slider step before it is saved


def ppi_of(entry: Entry) -> float:
    return entry.resolution.ppi if entry.resolution else WORKING_PPI


def view_of(entry: Entry) -> dict[str, Any]:
    """The adjustments that differ from the defaults."""
    usual = asdict(Adjustments())
    return {
        name: value
        for name, value in asdict(entry.adjustments or Adjustments()).items()
        if value != usual[name]
    }


class Binding(QObject):
    changed = Signal()  # something that the overlays or panels show

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.ids: dict[Entry, str] = {}
        self.marked_prints: dict[Entry, Print] = {}  # held outside a case, since a file may change or go
        self.compared: set[Prints] = set()  # outside a case, where their score was in view
        self._applied: dict[Entry, Markup] = {}
        self._proposed_by: dict[str, object] = {}  # the analysis that each print's proposals came from
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self._applying = self.differences_wanted = False
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self.flush)
        self.desk = self.scratch_desk()
        self.use(self.desk)
        self.session.entry_changed.connect(self._entry_changed)
        self.session.entries_changed.connect(self._forget_closed)
        for moved in (self.session.current_changed, self.session.pair_changed):
            moved.connect(self._screen_changed)

    @property
    def user(self) -> str:
        return self.window.settings.get("examiner", "") or login_name()

    @property
    def in_case(self) -> bool:
        return self.desk.case.path is not None

    def ask_user(self, again: bool = True) -> None:
        if not again and (self.window.settings.get("examiner", "") or self.desk.layer):
            return
        if name := questions.ask_name(self.window, "Your name, for the history and the report:", self.user):
            self.window.settings.set("examiner", name)
            self.desk.user = self.desk.layer or name
            self.changed.emit()

    def scratch_desk(self) -> Desk:
        return Desk(Case.in_memory(), self.user)

    def use(self, desk: Desk) -> None:
        old, self.desk = self.desk, desk
        if old is not desk:
            old.case.close()
        desk.listeners.append(self._records_changed)
        self._proposed_by.clear()
        self._screen_changed()

    # Prints

    def id_of(self, entry: Entry) -> str:
        id = self.ids.setdefault(entry, new_id())
        if not self.is_stored(entry):
            self.desk.names[id] = entry.name
        return id

    def entry_of(self, id: str) -> Entry | None:
        return next((entry for entry, own in self.ids.items() if own == id), None)

    def is_stored(self, entry: Entry) -> bool:
        return f"print/{self.ids.get(entry)}" in self.desk.case.documents

    def marks(self, entry: Entry | None) -> tuple[Mark, ...]:
        return self.desk.marks(self.id_of(entry)) if entry else ()

    def editable(self, entry: Entry | None, marking: bool = True) -> str:
        """The id of a print that is ready to be marked. In a case, it is taken in first if need be."""
        if entry is None or entry.print is None:
            raise CaseError("That needs a print on screen.")
        if self.in_case and not self.is_stored(entry):
            self.take_in(entry, intake_of(entry.print, entry.name, self.id_of(entry)))
        if not self.in_case:
            self.marked_prints[entry] = entry.print
        id = self.id_of(entry)
        self._propose(entry)
        unknown = self.desk.markup(id).marks is None and entry.machine_analysis is None and not entry.error
        if marking and unknown:
            raise CaseError(f"{entry.name} has not been analysed yet. Wait for it, or press F5.")
        return id

    def entry_in_view(self) -> Entry | None:
        canvas = self.window.active_canvas()
        return canvas.entry if canvas else None

    def pair_ids(self) -> Prints | None:
        a, b = self.session.pair
        return (self.id_of(a), self.id_of(b)) if a and b and a is not b else None

    def editable_pair(self, pair: tuple[Entry | None, Entry | None] | None = None) -> Prints:
        a, b = pair or self.session.pair
        if a is None or b is None or a is b:
            raise CaseError("That needs two different prints in Compare.")
        return self.editable(a), self.editable(b)

    def score_is_hidden(self) -> bool:
        prints = self.pair_ids()
        return self.in_case and not (prints and self.desk.score_shown(prints))

    def differences(self) -> Differences | None:
        """Between the examiner and the latest verifier of the pair, while the user has them on show."""
        desk, prints = self.desk, self.pair_ids()
        if not (prints and self.differences_wanted and desk.differences_shown(prints)):
            return None
        if not desk.can_show_differences(prints):
            return None
        ppi = [ppi_of(entry) for entry in self.session.pair if entry]
        return desk.differences(prints, desk.layer or desk.verifiers(prints)[-1], ppi)

    def take_in(self, entry: Entry, intake: Intake) -> None:
        """A print that the case already holds, and that is not listed, gets its earlier work back."""
        listed = set(self.ids.values())
        for old in self.desk.exhibits():
            if old.identity == intake.exhibit.identity and old.id not in listed:
                self.ids[entry] = old.id
                self._apply(entry)
                self._screen_changed()
                return
        self.desk.take_in(intake)
        self._note_setup(entry)

    def attempt(self, work: Callable[[], object]) -> bool:
        """Run an edit after those that are waiting. If it is refused, say why and show what is saved."""
        self.flush()
        try:
            work()
        except WorkbenchError as error:
            self.window.show_error(str(error))
            self.changed.emit()
            return False
        return True

    def later(self, key: Hashable, work: Callable[[], object]) -> None:
        """Run an edit once the user pauses, in place of the last one with this key."""
        self._waiting[key] = work
        self._timer.start()

    def is_waiting(self, key: Hashable) -> bool:
        return key in self._waiting

    def flush(self) -> None:
        self._timer.stop()
        while self._waiting:
            try:
                self._waiting.pop(next(iter(self._waiting)))()
            except WorkbenchError as error:
                self.window.show_error(str(error))

    # From the desk to the session

    def _records_changed(self, keys: set[str]) -> None:
        touched = {key.split("/")[1] for key in keys if key.startswith(("markup/", "setup/"))}
        for entry, id in list(self.ids.items()):
            if id in touched or ("verification" in keys and entry in self._applied):
                self._apply(entry, setup=f"setup/{id}" in keys)
        self.changed.emit()

    def _apply(self, entry: Entry, setup: bool = True) -> None:
        id, session = self.ids[entry], self.session
        old, new = self._applied.get(entry, Markup()), self.desk.markup(id)
        self._applied[entry], self._applying = new, True
        try:
            if (old.marks, old.region) != (new.marks, new.region):
                session.set_minutiae(entry, *((None, None) if new.marks is None else new.features()))
            if old.region != new.region:
                session.set_preparation(entry, partial(confined, new.region) if new.region else None)
            if setup:
                self._apply_setup(entry, self.desk.setup(id))
        finally:
            self._applying = False

    def _apply_setup(self, entry: Entry, setup: Setup) -> None:
        if entry.ppi != setup.ppi:
            self.session.set_ppi(entry, setup.ppi)
        if view_of(entry) != setup.view:
            entry.adjustments = adjustments = updated(Adjustments(), setup.view)
            for canvas in self.window.canvases:
                if canvas.entry is entry:
                    canvas.set_adjustments(adjustments)

    # From the session to the desk

    def _entry_changed(self, entry: Entry) -> None:
        if self._applying:
            return
        if self.is_stored(entry) and entry not in self._applied:  # a case's records are read on first use
            self._apply(entry)
        elif entry in self.ids and entry.ppi != self.desk.setup(self.ids[entry]).ppi:
            self.note_setup_later(entry)
        if entry in self._on_screen():
            self._propose(entry)
            self.changed.emit()

    def note_setup_later(self, entry: Entry | None) -> None:
        if entry and not self._applying and entry.print and self.desk.case.writable:
            self.later((entry, "setup"), partial(self._note_setup, entry))

    def _note_setup(self, entry: Entry) -> None:
        if entry not in self.session.rows or (self.in_case and not self.is_stored(entry)):
            return
        id, now = self.id_of(entry), Setup(entry.ppi, view_of(entry))
        old, words = self.desk.setup(id), []
        if now.ppi != old.ppi:
            words.append(f"set the resolution to {now.ppi:g} ppi" if now.ppi else "cleared the resolution")
        if now.view != old.view:
            words.append(f"viewed it {(entry.adjustments or Adjustments()).describe() or 'unadjusted'}")
        if words:
            self.desk.set_up(id, " and ".join(words), **vars(now))

    def _on_screen(self) -> list[Entry]:
        return [entry for entry in (self.session.current, *self.session.pair) if entry]

    def _screen_changed(self) -> None:
        self.flush()
        if not self.in_case and (prints := self.pair_ids()):
            self.compared.add(prints)
        shown = {self.id_of(entry): entry for entry in self._on_screen()}
        for id in self.desk.proposals.keys() - shown.keys():
            del self.desk.proposals[id]
        self._proposed_by = {id: source for id, source in self._proposed_by.items() if id in shown}
        for entry in shown.values():
            self._propose(entry)
        self.changed.emit()

    def _propose(self, entry: Entry) -> None:
        id, analysis = self.id_of(entry), entry.machine_analysis
        if id not in self._proposed_by or self._proposed_by[id] is not analysis:
            self._proposed_by[id] = analysis
            self.desk.proposals[id] = proposals_of(analysis) if analysis else ()

    def _forget_closed(self) -> None:
        closed = {self.ids.pop(entry) for entry in list(self.ids) if entry not in self.session.rows}
        self._applied = {entry: markup for entry, markup in self._applied.items() if entry in self.ids}
        self.marked_prints = {entry: held for entry, held in self.marked_prints.items() if entry in self.ids}
        self.compared = {prints for prints in self.compared if closed.isdisjoint(prints)}
        if closed and not self.in_case:
            self._waiting.clear()  # the guard has saved what was waiting
            self.use(self.desk.without(closed))
