"""The text that a canvas paints over its print: notices, hover numbers and the scale bar."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.ui.theme import colours, translucent

_PADDING = 6


def paint_chip(painter: QPainter, text: str, corner: QPointF, within: QRectF, colour: str = "") -> QRectF:
    """Plain text on a plate, as near to `corner` as fits. Returns the plate."""
    flags = Qt.TextFlag.TextWordWrap
    room = QRectF(0, 0, min(within.width() - 4 * _PADDING, 460), within.height())
    plate = painter.boundingRect(room, flags, text).adjusted(0, 0, 2 * _PADDING + 1, _PADDING)
    plate.moveTo(
        max(2, min(corner.x(), within.right() - plate.width() - 2)),
        max(2, min(corner.y(), within.bottom() - plate.height() - 2)),
    )
    _paint_plate(painter, plate)
    painter.setPen(QColor(colour or colours().text))
    painter.drawText(plate.adjusted(_PADDING, _PADDING / 2, -_PADDING, 0), flags, text)
    return plate


def paint_scale_bar(painter: QPainter, px_per_mm: float, within: QRectF) -> None:
    length = next((mm for mm in (100, 50, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1) if mm * px_per_mm <= 90), 0.05)
    text, bar = f"{length:g} mm", length * px_per_mm
    height = painter.fontMetrics().height() + _PADDING
    width = bar + painter.fontMetrics().horizontalAdvance(text) + 3 * _PADDING
    plate = QRectF(8, within.bottom() - height - 8, width, height)
    _paint_plate(painter, plate)
    painter.setPen(QPen(QColor(colours().text), 2, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QLineF(0, 0, bar, 0).translated(plate.left() + _PADDING, plate.center().y()))
    flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    painter.drawText(plate.adjusted(0, 0, -_PADDING, 0), flags, text)


def _paint_plate(painter: QPainter, plate: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(colours().border))
    painter.setBrush(translucent(colours().surface, 0.93))
    painter.drawRoundedRect(plate, 4, 4)
