"""A colour key."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.layers import Key
from workbench.ui.canvas.painting import paint_symbol
from workbench.ui.theme import colours

_INDENT = 20  # px, as far as a check box's text


class Legend(QWidget):
    def __init__(self, keys: Sequence[Key] = ()) -> None:
        super().__init__()
        self.show_keys(keys)

    def show_keys(self, keys: Sequence[Key]) -> None:
        self.keys = keys
        self.setFixedHeight(len(keys) * (self.fontMetrics().height() + 1))
        self.setAccessibleName(", ".join(key.text for key in keys))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        widest = max((self.fontMetrics().horizontalAdvance(key.text) for key in self.keys), default=0)
        return QSize(widest + _INDENT + 2, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, key in enumerate(self.keys):
                line = QRectF(
                    _INDENT, index * (metrics.height() + 1), self.width() - _INDENT, metrics.height()
                )
                middle = QPointF(8, line.center().y())
                if key.symbol == "line" or key.symbol == "area":
                    height = 3 if key.symbol == "line" else 10
                    painter.fillRect(QRectF(2, middle.y() - height / 2, 12, height), QColor(*key.colour[:3]))
                else:
                    paint_symbol(painter, middle, key.symbol, key.colour, 7, True)
                painter.setPen(QColor(colours().muted))
                painter.drawText(
                    line, metrics.elidedText(key.text, Qt.TextElideMode.ElideRight, int(line.width()))
                )
