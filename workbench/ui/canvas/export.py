"""What canvases show, side by side, as the bytes of a PNG or SVG file."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from workbench.ui.canvas.view import PrintView

_DENSITY = 2  # px of the PNG for each px on screen


def as_png(views: Sequence[PrintView]) -> bytes:
    image = QImage(_size(views) * _DENSITY, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_DENSITY)
    image.fill("white")
    _paint(views, image)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(views: Sequence[PrintView]) -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(_size(views))
    drawing.setViewBox(QRect(QPoint(), _size(views)))
    drawing.setResolution(views[0].logicalDpiX())
    drawing.setTitle("Fingerprint Workbench view")
    _paint(views, drawing)
    return bytes(buffer.data().data())


def _size(views: Sequence[PrintView]) -> QSize:
    return QSize(sum(view.width() for view in views), max(view.height() for view in views))


def _paint(views: Sequence[PrintView], device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        for view in views:
            painter.setFont(view.font())
            painter.setClipRect(view.rect())
            view.paint_scene(painter)
            painter.translate(view.width(), 0)
