"""Inspect's tab for the examiner's own analysis of the print."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.casework import Markup
from workbench.casework.marks import Value
from workbench.casework.shapes import KEY
from workbench.prints import CLASS_NAMES
from workbench.ui.casework.binding import Binding, ppi_of
from workbench.ui.casework.controls import Notes
from workbench.ui.entry import Entry
from workbench.ui.widgets import button, choice, choose, column, label

_UNDECIDED = {"": "not recorded"}
_CLASSES = _UNDECIDED | CLASS_NAMES | {"?": "cannot be classed"}
_VALUES = {value: value for value in get_args(Value)} | _UNDECIDED


class MarkupPanel(QWidget):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self.binding = binding
        self.pattern = choice("Your class", _CLASSES, partial(self._choose, "pattern", "class", _CLASSES))
        self.value = choice("Value", _VALUES, partial(self._choose, "value", "value", _VALUES))
        self.machine_class, self.counts = label(), label(wrap=True)
        self.notes = Notes("Notes on this print", binding)
        form = QFormLayout()
        form.addRow("Machine's class", self.machine_class)
        form.addRow("Your class", self.pattern)
        form.addRow("Value", self.value)
        form.addRow("Marks", self.counts)
        self.commands: dict[str, Callable[[], object]] = {
            "Set the machine's marks aside": partial(self._on_print, self._delete_untouched),
            "Take the machine's marks again": partial(self._on_print, self._renew),
            "Clear the region of interest": partial(self._on_print, self._clear_region),
        }
        buttons = [button(title, command) for title, command in self.commands.items()]
        self.setLayout(column(form, self.notes, *buttons, label(KEY, "muted", wrap=True), margin=10))

    def refresh(self) -> None:
        entry = self.binding.session.current
        self.setEnabled(bool(entry and entry.print))
        markup = self.binding.desk.markup(self.binding.id_of(entry)) if entry else Markup()
        choose(self.pattern, markup.pattern)
        choose(self.value, markup.value)
        self.show_class()
        counts = Counter(mark.origin for mark in self.binding.marks(entry)) + Counter(
            deleted=len(markup.deleted)
        )
        self.counts.setText(", ".join(f"{count} {origin}" for origin, count in counts.items()) or "none")
        self.notes.show_saved(entry, markup.notes, partial(self._write_notes, entry) if entry else None)

    def show_class(self) -> None:
        entry = self.binding.session.current
        verdict = entry.verdict if entry else None
        self.machine_class.setText(CLASS_NAMES.get(verdict.top or "", "don't know") if verdict else "none")

    def _annotate(self, entry: Entry | None, action: str, **changes: Any) -> None:
        self.binding.desk.annotate(self.binding.editable(entry, marking=False), action, **changes)

    def _choose(self, name: str, word: str, titles: dict[str, str], value: str) -> None:
        entry = self.binding.session.current
        self.binding.attempt(
            lambda: self._annotate(entry, f"set the {word}: {titles[value]}", **{name: value})
        )

    def _write_notes(self, entry: Entry, text: str) -> None:
        self._annotate(entry, "edited the notes", notes=text)

    def _on_print(self, command: Callable[[Entry, str], object]) -> None:
        entry = self.binding.entry_in_view()
        self.binding.attempt(lambda: entry and command(entry, self.binding.editable(entry)))

    def _delete_untouched(self, entry: Entry, id: str) -> None:
        self.binding.desk.clear_proposals(id)

    def _renew(self, entry: Entry, id: str) -> None:
        if entry.machine_analysis:
            self.binding.desk.renew_proposals(id, ppi_of(entry))

    def _clear_region(self, entry: Entry, id: str) -> None:
        self.binding.desk.annotate(id, "cleared the region of interest", region=())
