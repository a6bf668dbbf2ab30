"""pyqtgraph plots that follow the theme. Importing this is slow, so the start does not wait for it."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPen

from workbench.ui.theme import colours


class Plot(pg.PlotWidget):
    """A quiet plot with fixed axes. Items with theme colours are redrawn on `restyled`."""

    restyled = Signal()

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        self._labels: dict[str, str] = {}  # set first: events arrive while the base class is built
        super().__init__(enableMenu=False)
        self._labels = {"bottom": x_label, "left": y_label}
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 8, 10, 2)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("border: none")
        self._restyle()

    def pen(self, colour: str, width: float = 1.0, **style: Any) -> QPen:
        """`width` is in the window's px. pyqtgraph's own are device px, and too thin on a dense screen."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), **style)

    def sizeHint(self) -> QSize:
        return QSize(240, 110)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._labels:
            self._restyle()
            self.restyled.emit()

    def _restyle(self) -> None:
        theme = colours()
        self.setBackground(theme.surface)
        for side, text in self._labels.items():
            axis = self.getAxis(side)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setStyle(maxTickLevel=0, tickLength=3)
            axis.enableAutoSIPrefix(False)
            if text:
                axis.setLabel(text, color=theme.muted)
