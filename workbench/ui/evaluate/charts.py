"""A chart whose bars and curves list the prints behind them, with thresholds to drag."""

from functools import partial
from itertools import cycle

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.evaluation.runs.views import THRESHOLD_NAMES, Chart, Series
from workbench.layers.palette import GREEN, PURPLE
from workbench.prints import Array
from workbench.ui.plots import Plot
from workbench.ui.theme import colours, translucent
from workbench.ui.widgets import ElidedLabel, column

_REACH = 24  # screen px from a curve or point within which a click picks it
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_SYMBOLS = "osdt"
_KEYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0),
}  # fmt: skip


class ChartPlot(Plot):
    """Draws in the unit square, and leaves scales and ticks to the `Chart`."""

    picked = Signal(object)  # a Selection
    dragged = Signal(str, float)  # a field of `Cascade`, and its value
    dropped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.lines: dict[str, pg.InfiniteLine] = {}
        self._chosen = (0, 0)  # among the series that can be picked, and its point
        self._drawn: list[pg.GraphicsObject] = []
        self._thresholds: dict[str, float] = {}
        self._waiting = False  # a chart out of sight is drawn when it is shown
        self._pressed_at = QPointF()
        self._mark = pg.ScatterPlotItem(size=13, brush=None)
        self._mark.setZValue(5)
        self._legend = pg.LegendItem(colCount=2, verSpacing=-4, frame=False, labelTextSize="8pt")
        self.plotItem.layout.addItem(self._legend, 4, 0, 1, 3)  # below the axis, where it hides no data
        self.addItem(self._mark)
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.045)
        self.showGrid(True, True, 0.15)
        self.setMinimumSize(300, 190)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.restyled.connect(self._draw)

    def show_chart(self, chart: Chart) -> None:
        self.chart, self._chosen = chart, (0, 0)
        self.setAccessibleName(chart.title)
        self._mark.clear()
        self._thresholds = chart.thresholds
        self._draw()

    def show_thresholds(self, values: dict[str, float]) -> None:
        self._thresholds = values
        for name, line in self.lines.items():
            if not line.moving:
                line.setValue(values[name])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._waiting:
            self._draw()

    def _draw(self) -> None:
        self._waiting = not self.isVisible()
        if self._waiting or not (chart := self.chart):
            return
        theme = colours()
        for side, axis in (("bottom", chart.x), ("left", chart.y)):
            self.getAxis(side).setTicks([axis.ticks()])
            self.getAxis(side).setStyle(hideOverlappingLabels=False)
            self.getAxis(side).setLabel(axis.label, color=theme.muted)
        for item in self._drawn:
            self.removeItem(item)
        palette = cycle((theme.genuine, theme.impostor, pg.mkColor(GREEN).name(), pg.mkColor(PURPLE).name()))
        self._drawn = [self._plot(chart, each, n, next(palette)) for n, each in enumerate(chart.series)]
        self._legend.clear()
        self._legend.setLabelTextColor(theme.text)
        for series, item in zip(chart.series, self._drawn, strict=True):
            self._legend.addItem(item, series.name)
        self._legend.setMaximumHeight(8 + 20 * ((len(chart.series) + 1) // 2))
        self._mark.setPen(self.pen(theme.text, 2))
        for name in chart.thresholds:
            line = self.lines.get(name) or self._add_line(name)
            line.setPen(self.pen(theme.text, 2))
            line.setHoverPen(self.pen(theme.accent, 4))
            line.label.setColor(theme.text)
        self.show_thresholds(self._thresholds)

    def _plot(self, chart: Chart, series: Series, number: int, colour: str) -> pg.PlotDataItem:
        pen = self.pen(colour, 1.6, style=_DASHES[number % len(_DASHES)])
        styles: dict[str, dict[str, object]] = {
            "line": {"pen": pen},
            "guide": {"pen": self.pen(colours().muted, style=Qt.PenStyle.DashLine)},
            "bars": {"pen": pen, "fillLevel": 0, "brush": translucent(colour, 0.3)},
            "points": {"pen": None, "symbol": _SYMBOLS[number % 4], "symbolBrush": colour, "symbolPen": None},
        }
        return self.plot(*chart.outline(series).T, **styles[series.style])

    def _add_line(self, name: str) -> pg.InfiniteLine:
        place = {"position": 0.55 - 0.12 * len(self.lines)}
        line = pg.InfiniteLine(movable=True, bounds=(0, 1), label=THRESHOLD_NAMES[name], labelOpts=place)
        line.setZValue(10)
        line.setCursor(Qt.CursorShape.SizeHorCursor)
        line.sigDragged.connect(partial(self._drag, name))
        line.sigPositionChangeFinished.connect(self._drop)
        self.addItem(line)
        self.lines[name] = line
        return line

    def _drag(self, name: str, line: pg.InfiniteLine) -> None:
        self.dragged.emit(name, float(line.value()))

    def _drop(self) -> None:
        self.dropped.emit()

    def _pickable(self) -> list[Series]:
        """A click on the legend hides a series."""
        shown = zip(self.chart.series if self.chart else (), self._drawn, strict=True)
        return [series for series, item in shown if series.behind and len(series.xy) and item.isVisible()]

    def pick(self, number: int, point: int) -> None:
        series = self._pickable()[number]
        assert self.chart and series.behind
        self._chosen = number, point
        self._mark.setData(pos=self.chart.places(series)[[point]])
        self.picked.emit(series.behind(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.chart or (event.position() - self._pressed_at).manhattanLength() > 3:
            return
        box = self.getViewBox()
        size = 1 / np.array(box.viewPixelSize())
        at = np.array(box.mapSceneToView(self.mapToScene(event.position().toPoint())).toTuple()) * size
        found = [_nearest(each, self.chart.places(each) * size, at) for each in self._pickable()]
        if found and (best := min(found))[0] <= _REACH:
            self.pick(found.index(best), best[1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys step through the points, and from series to series."""
        if event.key() not in _KEYS or not (series := self._pickable()):
            event.ignore()
            return
        number, point = np.add(self._chosen, _KEYS[event.key()]).tolist()
        number %= len(series)
        self.pick(number, min(max(point, 0), len(series[number].xy) - 1))


def _nearest(series: Series, points: Array, at: Array) -> tuple[float, int]:
    """How far `at` is from a series on screen, and the point or bar that it means."""
    if series.style == "bars":
        bar = int(abs(points[:, 0] - at[0]).argmin())
        rise = points[bar, 1] - at[1]
        distance = -1 / (1 + rise) if rise >= 0 else -rise  # inside both bars, the shorter one is in front
        return (distance if series.xy[bar, 1] else np.inf), bar
    steps = np.diff(points, axis=0, append=points[-1:]) * (series.style == "line")
    along = np.clip(((at - points) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9), 0, 1)
    distances = np.hypot(*(points + along[:, None] * steps - at).T)
    closest = int(distances.argmin())
    return float(distances[closest]), closest + int(along[closest] > 0.5)


class ChartView(QWidget):
    """A plot under its title."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.plot = ElidedLabel("heading"), ChartPlot()
        self.picked = self.plot.picked
        self.setLayout(column(self.title, self.plot, spacing=3))

    def show_chart(self, chart: Chart) -> None:
        self.title.setText(chart.title)
        self.plot.show_chart(chart)
