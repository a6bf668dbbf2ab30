"""A table of figures whose cells list the prints behind them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem, QWidget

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
        self.grid = grid = QTableWidget()
        grid.setWordWrap(False)
        grid.setTabKeyNavigation(False)
        grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)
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
        if not scrolls:
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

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
        self._fit(table)

    def _fit(self, table: Table) -> None:
        grid, header = self.grid, self.grid.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        grid.resizeColumnsToContents()
        is_matrix = any(cell.shade for cells in table.rows for cell in cells)
        widths = {place: grid.columnWidth(place) + 6 for place in range(1, grid.columnCount())}
        for place, width in widths.items():
            grid.setColumnWidth(place, max(widths.values()) if is_matrix else width)
        if not self._scrolls:
            rows = grid.rowCount() * grid.verticalHeader().defaultSectionSize()
            grid.setFixedHeight(rows + header.sizeHint().height() + 2 * grid.frameWidth())
            grid.setMinimumWidth(header.length() + 2 * grid.frameWidth())
        if table.name != "summary":  # that has a column for each of any number of sets
            for place in widths if is_matrix else [0]:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)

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
        item.setToolTip(tooltip(f"{cell.text}: click to list what is behind it."))
    return item
