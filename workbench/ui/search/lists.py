"""The tables of candidates and of enrolled prints."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.ui.widgets import tooltip

Columns = Mapping[str, Callable[[Any], str]]
"""Each heading, and the text of a record under it."""

_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    def __init__(self, columns: Columns, parent: QTableView) -> None:
        super().__init__(parent)
        self.headings, self.texts = list(columns), list(columns.values())
        self.records: Sequence[Any] = ()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.records)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        return self.headings[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = self.texts[index.column()](self.records[index.row()])
        return text if role == _Role.DisplayRole else tooltip(text)


class RecordTable(QTableView):
    """A row for each record. The first column takes the spare width."""

    current_changed = Signal()

    def __init__(self, name: str, columns: Columns) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setResizeContentsPrecision(50)
        header.setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self.current_changed)

    @property
    def records(self) -> Sequence[Any]:
        return self._model.records

    def show_records(self, records: Sequence[Any]) -> None:
        self._model.beginResetModel()
        self._model.records = records
        self._model.endResetModel()
        for place in range(1, self._model.columnCount()):
            self.resizeColumnToContents(place)
        self.current_changed.emit()

    def current(self) -> Any:
        row = self.currentIndex().row()
        return self.records[row] if row >= 0 else None

    def selected(self) -> list[Any]:
        return [self.records[index.row()] for index in self.selectionModel().selectedRows()]
