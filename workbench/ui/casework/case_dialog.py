"""The case's details and its history."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QTreeWidgetItem

from workbench.casework.documents import Details
from workbench.ui.casework.binding import Binding
from workbench.ui.casework.controls import Notes, flat_table
from workbench.ui.widgets import button, column, label, row, tooltip


class CaseDialog(QDialog):
    def __init__(self, binding: Binding) -> None:
        super().__init__(binding.window, modal=True)
        self.setWindowTitle("Details and history")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.binding, desk = binding, binding.desk
        details, form = desk.get("case", Details()), QFormLayout()
        self.fields = {name: QLineEdit(getattr(details, name)) for name in ("title", "reference")}
        for name, field in self.fields.items():
            form.addRow(name.capitalize(), field)
            field.textEdited.connect(partial(self._typed, name))
        notes = Notes("Notes on the case", binding)
        notes.setMaximumHeight(70)
        if not desk.layer:  # they may give the examiner's view away
            notes.show_saved(None, details.notes, partial(self._save, "notes"))
            form.addRow("Notes", notes)
        self.history = flat_table("History", ["No.", "When", "Who", "What"])
        for number, event in desk.visible_history():
            item = QTreeWidgetItem(
                [str(number), event.time.replace("T", " "), event.who, " ".join(event.action.split())]
            )
            item.setToolTip(3, tooltip(event.action))
            self.history.addTopLevelItem(item)
        for index in range(3):
            self.history.resizeColumnToContents(index)
        self.history.scrollToBottom()
        note = "While you verify, only your own entries show." if desk.layer else str(desk.case.path)
        footer = row(label(note, "muted", wrap=True), button("Close", self.accept))
        footer.setStretch(0, 1)
        self.setLayout(column(form, self.history, footer, margin=12))
        self.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.finished.connect(binding.flush)
        self.resize(900, 560)

    def _typed(self, name: str, text: str) -> None:
        self.binding.later(name, partial(self._save, name, text))

    def _save(self, name: str, text: str) -> None:
        desk = self.binding.desk
        desk.edit(f"Edited the case's {name}", {"case": replace(desk.get("case", Details()), **{name: text})})
