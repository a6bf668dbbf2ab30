"""A score axis: the genuine and impostor distributions, thresholds to drag, and this pair's mark."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal

from workbench.prints import Array
from workbench.ui.plots import Plot
from workbench.ui.theme import colours, translucent

_BINS = 70
_FLOOR = -5.5  # log10 of the least share that a bar shows


class ScoreAxis(Plot):
    dragged = Signal(str, float)

    def __init__(self, thresholds: dict[str, str]) -> None:
        super().__init__()
        self.setMinimumSize(180, 90)
        self.setRange(xRange=(-0.02, 1.02), yRange=(_FLOOR, 2.2), padding=0)
        self.getAxis("left").setTicks([[(0, "all"), (-2, "1%"), (-4, "0.01%")], []])
        self.getAxis("bottom").setTickSpacing(0.2, 0.2)
        self.setToolTip("The share of genuine and of impostor pairs at each score. Drag a line to move it.")
        self.curves = {
            kind: pg.PlotCurveItem([0, 1], [_FLOOR], stepMode="center", fillLevel=_FLOOR, antialias=False)
            for kind in ("impostor", "genuine")
        }
        self.mark = pg.ScatterPlotItem(symbol="t", size=13, pen=None)
        self.lines = {
            name: pg.InfiniteLine(
                movable=True,
                bounds=(0, 1),
                label=title,
                labelOpts={"position": 0.9, "anchors": [(int(name == "low"), 0.5)] * 2},
            )
            for name, title in thresholds.items()
        }
        for item in (*self.curves.values(), *self.lines.values(), self.mark):
            self.addItem(item)
        for name, line in self.lines.items():
            line.setCursor(Qt.CursorShape.SizeHorCursor)
            line.sigPositionChanged.connect(partial(self._drag, name))
        self.restyled.connect(self._colour)
        self._colour()

    def _colour(self) -> None:
        theme = colours()
        for kind, style in (("genuine", Qt.PenStyle.SolidLine), ("impostor", Qt.PenStyle.DotLine)):
            self.curves[kind].setPen(getattr(theme, kind), style=style)
            self.curves[kind].setBrush(translucent(getattr(theme, kind), 0.3))
        for line in self.lines.values():
            line.setPen(self.pen(theme.text, 2))
            line.setHoverPen(self.pen(theme.accent, 5))
            line.label.setColor(theme.text)
        self.mark.setBrush(theme.text)

    def _drag(self, name: str, line: pg.InfiniteLine) -> None:
        self.dragged.emit(name, round(float(line.value()), 3))

    def show_distributions(self, samples: dict[str, tuple[Array, Array]]) -> None:
        """`samples` has the scores and weights of the genuine and of the impostor pairs. NaN is left out."""
        for kind, (scores, weights) in samples.items():
            known = np.isfinite(scores)
            shares, edges = np.histogram(scores[known], _BINS, (0, 1), weights=weights[known])
            self.curves[kind].setData(edges, np.log10(np.maximum(shares, 10**_FLOOR)))

    def show_threshold(self, name: str, score: float) -> None:
        with QSignalBlocker(self):
            self.lines[name].setValue(score)

    def show_mark(self, score: float | None) -> None:
        scores = [] if score is None else [score]
        self.mark.setData(scores, [0.0] * len(scores))
