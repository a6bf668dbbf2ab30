"""The error-against-efficiency curve, with the operating point of the back-off slider."""

import numpy as np
import pyqtgraph as pg

from workbench.classify import Classification, Curve
from workbench.ui.plots import Plot
from workbench.ui.theme import colours


class BackoffCurve(Plot):
    def __init__(self) -> None:
        super().__init__("Error, %", "Efficiency")
        self.setAccessibleName("Error against efficiency")
        self.line, self.point = pg.PlotCurveItem(), pg.ScatterPlotItem(size=10, pen=None)
        self.addItem(self.line)
        self.addItem(self.point)
        self._curve: Curve | None = None
        self.restyled.connect(self._colour)
        self._colour()

    def _colour(self) -> None:
        self.line.setPen(self.pen(colours().muted))
        self.point.setBrush(colours().accent)

    def show_verdict(self, verdict: Classification | None) -> None:
        if verdict is None:
            self.point.setData([], [])
            return
        if verdict.curve is not self._curve:
            self._curve = curve = verdict.curve
            some = np.linspace(0, len(curve.error) - 1, min(len(curve.error), 600)).astype(int)
            self.line.setData(100 * curve.error[some], curve.efficiency[some])
        point = verdict.operating_point
        self.point.setData([100 * point.error], [point.efficiency])
