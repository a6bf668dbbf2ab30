"""A table of figures whose cells list the prints behind them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from workbench.evaluation.runs.views import Cell, Table
from workbench.ui.theme import colours, translucent
from workbench.ui.widgets import ElidedLabel, column, tooltip


class TableView(QWidget):
    picked = Signal(object)  # a Selection

    def __init__(self, scrolls: bool = False) -> None:
        """Unless it `scrolls`, the table is as tall as its rows."""
        super().__init__()
        self.table: Table | None = None
        self._scrolls = scrolls
        self.title = ElidedLabel("heading")
        self.grid = grid = QTableWidget(wordWrap=False, tabKeyNavigation=False)
        grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        grid.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        grid.verticalHeader().hide()
        grid.verticalHeader().setMinimumSectionSize(1)
        grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        grid.horizontalHeader().setMinimumSectionSize(24)
        grid.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )
        grid.cellClicked.connect(self._pick)
        grid.cellActivated.connect(self._pick)
        self.setLayout(column(self.title, grid, spacing=3))

    def show_table(self, table: Table) -> None:
        self.table, grid = table, self.grid
        self.title.setText(table.title)
        grid.setAccessibleName(table.title)
        grid.setRowCount(len(table.rows))
        grid.setColumnCount(len(table.headings))
        grid.setHorizontalHeaderLabels(list(table.headings))
        for row, cells in enumerate(table.rows):
            for place, cell in enumerate(cells):
                grid.setItem(row, place, _item(cell, is_label=not place))
        self._fit()

    def _fit(self) -> None:
        grid, header = self.grid, self.grid.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        grid.resizeColumnsToContents()
        if self._scrolls:
            return
        rows = grid.rowCount() * grid.verticalHeader().defaultSectionSize()
        grid.setFixedHeight(rows + header.sizeHint().height() + 2 * grid.frameWidth())
        grid.setMinimumWidth(header.length() + 2 * grid.frameWidth())
        if grid.columnWidth(0) < grid.columnWidth(1) * 2:  # a matrix
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def _pick(self, row: int, place: int) -> None:
        if self.table and (behind := self.table.rows[row][place].behind):
            self.picked.emit(behind())


def _item(cell: Cell, is_label: bool) -> QTableWidgetItem:
    item = QTableWidgetItem(cell.text)
    if not is_label:
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    if cell.shade:
        item.setBackground(translucent(colours().accent, 0.45 * cell.shade**0.5))
    if cell.behind:
        item.setToolTip(tooltip("Click to list what is behind this."))
    return item
