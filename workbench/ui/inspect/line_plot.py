"""One feature of the frames along one fiducial line."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from workbench.ui.forms import NumberBox
from workbench.ui.inspect.tables import Table
from workbench.ui.plots import Plot
from workbench.ui.theme import colours
from workbench.ui.widgets import column, having, row


class LinePlot(QWidget):
    picked = Signal(int)  # a frame's index in the table

    def __init__(self) -> None:
        super().__init__()
        self.line = NumberBox("Fiducial line", 1, 1, 0, 1)
        self.line.setPrefix("Line ")
        self.feature = having(QComboBox(), accessibleName="Feature", minimumContentsLength=10)
        self.feature.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.plot = Plot("Along the line, px")
        self.plot.setFixedHeight(170)
        self.curve, self.points = pg.PlotCurveItem(), pg.ScatterPlotItem(pen=None)
        self.plot.addItem(self.curve)
        self.plot.addItem(self.points)
        choices = row(self.line, self.feature)
        choices.setStretch(1, 1)
        self.setLayout(column(choices, self.plot))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._table, self._frame = Table(), 0
        self.line.valueChanged.connect(self._pick_line)
        self.feature.activated.connect(self._draw)
        self.plot.restyled.connect(self._draw)
        self.points.sigClicked.connect(lambda _, spots, event: self.picked.emit(int(spots[0].data())))

    def show_frame(self, table: Table, frame: int) -> None:
        """Plot the line that holds a frame, and mark the frame."""
        assert table.line is not None
        self._table, self._frame = table, frame
        if not self.feature.count():
            self.feature.addItems([each.help for each in table.columns[1:]])
            self.feature.setCurrentIndex(1)
        self.line.blockSignals(True)
        self.line.setRange(table.line[0], table.line[-1])
        self.line.blockSignals(False)
        self.line.show_value(table.line[frame])
        self._draw()

    def _pick_line(self, line: float) -> None:
        if self._table.line is not None:
            self.picked.emit(int(np.searchsorted(self._table.line, line)))

    def _draw(self) -> None:
        table = self._table
        if table.line is None:
            return
        frames = np.flatnonzero(table.line == table.line[self._frame])
        along = np.hypot(*(table.xy[frames] - table.xy[frames[0]]).T)
        values = table.columns[1 + self.feature.currentIndex()].values[frames]
        self.curve.setData(along, values, pen=self.plot.pen(colours().muted))
        sizes = np.where(frames == self._frame, 12, 6)
        self.points.setData(along, values, size=sizes, brush=colours().accent, data=frames)
