"""The list of prints or pairs behind a figure."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from workbench.evaluation.runs.report import HELD_OUT
from workbench.evaluation.runs.views import Selection
from workbench.ui.widgets import column, label, tooltip

_HINT = "Click a cell, a bar or a curve to list the prints or pairs behind it."


class _Model(QAbstractListModel):
    selection: Selection | None = None

    def rowCount(self, parent: Any = None) -> int:
        return len(self.selection or ())

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if not self.selection or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        case = self.selection[index.row()]
        text = "\n".join([*map(case.set.file, case.entries), case.detail])
        return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)


class CaseList(QWidget):
    opened = Signal(object)  # a Case

    def __init__(self) -> None:
        super().__init__(minimumWidth=200)
        self.title, self.hint = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.model = _Model(self)
        # A list view would lay out every one of a million rows.
        self.view = view = QTableView(wordWrap=False)
        view.setAccessibleName("Prints or pairs")
        view.setTabKeyNavigation(False)
        view.setModel(self.model)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().hide()
        view.verticalHeader().hide()
        view.clicked.connect(self._open)
        view.activated.connect(self._open)
        self.setLayout(column(self.title, self.hint, view, label(HELD_OUT, "muted", wrap=True), margin=8))
        self.show_selection(None)

    def show_selection(self, selection: Selection | None) -> None:
        self.model.beginResetModel()
        self.model.selection = selection
        self.model.endResetModel()
        self.title.setText("Behind the figures" if selection is None else selection.title)
        self.hint.setText(_HINT if selection is None else "None.")
        if selection:
            lines = 1 + max(len(selection[row].entries) for row in (0, -1))
            self.view.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().lineSpacing() + 10)
            where = "Inspect" if lines == 2 else "Compare"
            self.hint.setText(f"{len(selection):,} listed. Click one to open it in {where}.")

    def _open(self, index: QModelIndex) -> None:
        if self.model.selection:
            self.opened.emit(self.model.selection[index.row()])
