"""Makes, opens and closes cases, and sees that work is never dropped unasked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject

from workbench.casework import SUFFIX, Case, CaseError, Desk, intake_of
from workbench.synthesis.samples import FOLDER as SAMPLES
from workbench.ui.casework import questions
from workbench.ui.casework.binding import Binding
from workbench.ui.casework.case_settings import restore_settings, store_settings
from workbench.ui.casework.intake import IntakeQueue
from workbench.ui.casework.questions import Answer
from workbench.ui.entry import Entry


class Cases(QObject):
    def __init__(self, binding: Binding) -> None:
        super().__init__(binding)
        self.binding, self.window, self.session = binding, binding.window, binding.session
        self.intake = IntakeQueue(binding)
        self._leaving = False
        self.window.openers.append(self._open_if_case)
        self.window.close_guards.append(lambda: self._may_drop(self.session.entries))
        self.session.close_guards.append(self._may_drop)
        self.window.installEventFilter(self)
        for changed in (
            self.session.options_changed,
            self.session.decision_changed,
            self.session.cascade_changed,
        ):
            changed.connect(self._settings_changed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # the window has closed
            self.binding.desk.case.close()
        return False

    def _settings_changed(self) -> None:
        if self.binding.in_case:
            self.binding.later("settings", lambda: store_settings(self.binding.desk, self.session))

    # Asking for a file

    def ask_new(self) -> None:
        self._with_path(
            questions.ask_case_to_write(self.window, "New case", self.window.opener.folder), self.new
        )

    def ask_open(self) -> None:
        self._with_path(questions.ask_case_to_open(self.window, self.window.opener.folder), self.open)

    def ask_verify(self) -> None:
        path = questions.ask_case_to_open(self.window, self.window.opener.folder)
        if path and (name := questions.ask_name(self.window, "The verifier's name:")):
            self.binding.attempt(partial(self.open, path, name))

    def ask_save_into(self) -> bool:
        if self.binding.in_case:
            self.binding.flush()
            self.window.notify("Every edit in a case is saved as it is made.")
            return True
        title = "Save into a new or an existing case"
        return self._with_path(
            questions.ask_case_to_write(self.window, title, self.window.opener.folder), self.save_into
        )

    def _with_path(self, path: Path | None, act: Callable[[Path], None]) -> bool:
        if path is None:
            return False
        self.binding.ask_user(again=False)
        return self.binding.attempt(partial(act, path))

    def _open_if_case(self, path: Path) -> bool:
        if is_case := path.suffix.lower() == SUFFIX:
            self.binding.attempt(partial(self.open, path))
        return is_case

    # Changing case

    def new(self, path: Path) -> None:
        if self._may_drop(self.session.entries):
            with self._entering(Case.create(path)) as desk:
                desk.arrive("Created the case")
                self._clear()
            self.window.notify("The case is empty. Open or drop prints to add them to it.")

    def open(self, path: Path, verifier: str = "") -> None:
        """With a `verifier`, the examiner's work is never put on screen."""
        if not self._may_drop(self.session.entries):
            return
        if self.binding.desk.case.path == path.resolve():
            self.close()
        with self._entering(Case.open(path)) as desk:
            if verifier and verifier != desk.layer:
                desk.start_verification(verifier)
            if desk.case.writable:
                desk.arrive()
            restore_settings(desk, self.session)
            self._clear()
        if findings := desk.findings(""):
            self.session.set_pair(*map(self.binding.entry_of, findings[0].prints))

    def save_into(self, path: Path) -> None:
        """The marked prints and those on screen go in at once, with their history. The others follow."""
        binding, session = self.binding, self.session
        for entry in list(binding.ids):
            binding.note_setup_later(entry)
        binding.flush()
        earlier, is_new = binding.desk, not path.exists()
        wanted = {*binding.marked_prints, session.current, *session.pair}
        with self._entering(Case.create(path) if is_new else Case.open(path)) as desk:
            if desk.layer:
                raise CaseError(f"That case is with its verifier, {desk.layer}. Choose another.")
            desk.arrive("Created the case" if is_new else "Opened the case")
            entries = [entry for entry in session.entries if entry in wanted]
            prints = {entry: entry.print or binding.marked_prints.get(entry) for entry in entries}
            desk.adopt(
                earlier,
                [intake_of(p, e.name, binding.id_of(e)) for e, p in prints.items() if p],
                binding.compared,
            )
            restore_settings(desk, session)
        self.intake.offer([entry for entry in session.entries if Path(entry.path).parent != SAMPLES])
        self.window.notify(f"Saved into {path.name}. From now on, each edit is saved as it is made.")

    def close(self) -> None:
        if self.binding.in_case:
            self.binding.flush()
            self._clear()
            self.binding.use(self.binding.scratch_desk())

    @contextmanager
    def _entering(self, case: Case) -> Iterator[Desk]:
        """The window moves to the case only if the block succeeds."""
        try:
            desk = Desk(case, self.binding.user)
            yield desk
        except BaseException:
            case.close()
            raise
        self.binding.use(desk)
        self.intake.clear()
        self._list_exhibits()
        self.window.settings.set("recent", list(dict.fromkeys([str(case.path), *self.window.opener.recent])))
        self._settings_changed()

    def _clear(self) -> None:
        self._leaving = True
        try:
            self.intake.clear()
            if not self.session.close(self.session.entries):
                raise CaseError("The open prints could not be closed.")
        finally:
            self._leaving = False

    def _list_exhibits(self) -> None:
        """Those of the case that are not in the list. None is read until it is wanted."""
        binding, entries = self.binding, []
        listed = set(binding.ids.values())
        for exhibit in (exhibit for exhibit in binding.desk.exhibits() if exhibit.id not in listed):
            entries.append(
                Entry(exhibit.name, partial(exhibit.load, binding.desk.case), exhibit.path, exhibit.index)
            )
            binding.ids[entries[-1]] = exhibit.id
        self.session.add(entries)

    def show_comparison(self, prints: tuple[str, str]) -> None:
        if not all(map(self.binding.entry_of, prints)):
            self._list_exhibits()
        self.window.compare(*map(self.binding.entry_of, prints))

    def _may_drop(self, entries: Sequence[Entry]) -> bool:
        binding = self.binding
        binding.flush()
        if binding.in_case or self._leaving:
            return True
        worked = binding.desk.worked_on()
        names = [entry.name for entry in entries if binding.ids.get(entry) in worked]
        if not names:
            return True
        which = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
        text = f"Your work on {which} is not in a case."
        answers = {Answer.Save: "Save into a case…", Answer.Discard: "Discard it"}
        answer = questions.choose_answer(self.window, "Unsaved work", text, answers)
        return answer == Answer.Discard or (answer == Answer.Save and self.ask_save_into())
