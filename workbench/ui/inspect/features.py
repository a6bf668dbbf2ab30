"""The feature tables, linked to the canvas both ways."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from workbench.layers.palette import YELLOW
from workbench.layers.shapes import Markers, Segments, Shape
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.widget import HOVER_REACH
from workbench.ui.inspect.layer_panel import LayerPanel
from workbench.ui.inspect.tables import TABLES, Table, TableModel
from workbench.ui.widgets import choice, choose, column, having, label, row

if TYPE_CHECKING:
    from workbench.ui.inspect.line_plot import LinePlot


class FeaturePanel(QWidget):
    def __init__(self, canvas: Canvas, layers: LayerPanel) -> None:
        super().__init__()
        self.canvas, self.layers = canvas, layers
        self.kind = choice("Table", {name: title for name, (title, _) in TABLES.items()}, self.show_kind)
        self.count = label(role="muted")
        self.model = TableModel()
        self.view = having(
            QTableView(), accessibleName="Features", showGrid=False, tabKeyNavigation=False, wordWrap=False
        )
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setSortingEnabled(True)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.view.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSortIndicatorShown(False)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(200)
        self.plot: LinePlot | None = None
        hint = label("Pick a row to find it on the print, or click the print to find its row.", "muted", True)
        self._layout = column(row(self.kind, None, self.count), hint, self.view, margin=10)
        self.setLayout(self._layout)
        self._source: tuple[object, ...] = ()
        self.view.selectionModel().currentRowChanged.connect(self._mark)
        self.model.modelReset.connect(self._mark)
        canvas.clicked.connect(self._pick_on_canvas)

    def show_kind(self, name: str) -> None:
        choose(self.kind, name)
        self.layers.switches[name].setChecked(True)
        self.refresh()

    def refresh(self) -> None:
        entry, name = self.canvas.entry if self.isVisible() else None, self.kind.currentData()
        source = (name, entry and entry.analysis, entry and entry.scores)
        if source == self._source:
            return
        self._source, table = source, TABLES[name][1](entry) if entry else Table()
        self.model.show_table(table)
        self.count.setText(f"{len(table.xy):,}")
        if table.columns:
            modes = QHeaderView.ResizeMode
            self.view.horizontalHeader().setSectionResizeMode(
                1, modes.ResizeToContents if table.line is None else modes.Stretch
            )
        if table.line is not None and len(table.line):
            self.select(len(table.line) // 2)

    def select(self, feature: int) -> None:
        index = self.model.index(int(np.flatnonzero(self.model.order == feature)[0]), 0)
        self.view.setCurrentIndex(index)
        self.view.scrollTo(index)

    def _pick_on_canvas(self) -> None:
        """Select the nearest feature of any layer in view, preferring the present table."""
        entry, xy = self.canvas.entry, self.canvas.cursor_xy
        if not (self.isVisible() and entry and xy):
            return
        others = (name for name in TABLES if name in self.layers.switched_on())
        for name in (self.kind.currentData(), *others):
            distances = np.hypot(*(TABLES[name][1](entry).xy - xy).T)
            if len(distances) and distances.min() <= HOVER_REACH / self.canvas.zoom:
                self.show_kind(name)
                self.select(int(distances.argmin()))
                return

    def _mark(self) -> None:
        table, place = self.model.table, self.view.currentIndex().row()
        shapes: list[Shape] = []
        if self.plot:
            self.plot.setVisible(place >= 0 and table.line is not None)
        if place >= 0 and self.isVisible():
            feature = int(self.model.order[place])
            shapes.append(Markers(table.xy[[feature]], "circle", YELLOW, 24))
            if table.line is not None:
                shapes.append(Segments(table.xy[table.line == table.line[feature]][None, [0, -1]], YELLOW, 3))
                self._line_plot().show_frame(table, feature)
            if not self.canvas.rect().contains(self.canvas.to_screen(table.xy[feature]).toPoint()):
                self.canvas.centre_on(table.xy[feature])
        self.canvas.set_shapes("selected feature", shapes)

    def _line_plot(self) -> LinePlot:
        from workbench.ui.inspect.line_plot import LinePlot

        if self.plot is None:
            self.plot = LinePlot()
            self.plot.picked.connect(self.select)
            self._layout.addWidget(self.plot)
        return self.plot

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self._mark()

    def hideEvent(self, event: QHideEvent) -> None:
        self.canvas.set_shapes("selected feature", [])
