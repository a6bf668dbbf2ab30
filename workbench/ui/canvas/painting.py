"""Paints shapes with QPainter, each in one call however many pieces it has."""

import math
from functools import lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
    qGray,
)
from shiboken6 import wrapInstance

from workbench.layers.geometry import OUTLINES
from workbench.layers.palette import HALO
from workbench.layers.shapes import Colour, Labels, Markers, Segments, Symbol
from workbench.layers.view import HALO_WIDTH, MARKER_PEN
from workbench.prints import Array
from workbench.ui.canvas.viewport import mapped

_HALO = QColor(*HALO)
_LIGHT_HALO = QColor(255, 255, 255, 230)  # for dark colours, which a dark halo loses on black ridges
_FULL_PEN_FROM = 9.0  # px. Smaller markers have finer outlines


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.SVG


def paint_segments(painter: QPainter, shape: Segments, transform: QTransform) -> None:
    ends = mapped(transform, shape.ends)
    ends = ends[_visible(painter, np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1]))]
    if not len(ends):
        return
    pen = QPen(QColor(*shape.colour), shape.width, c=Qt.PenCapStyle.FlatCap)
    if not is_vector(painter):
        pen.setWidth(0)
        ends = _hairlines(ends, shape.width, painter.device().devicePixelRatioF())
    painter.setPen(pen)
    ends = np.ascontiguousarray(ends)
    painter.drawLines(wrapInstance(ends.ctypes.data, QLineF), len(ends))  # type: ignore[call-overload]


def _hairlines(ends: Array, width: float, density: float) -> Array:
    """Wide lines as bundles of one-pixel lines, which Qt draws many times faster."""
    count = math.ceil(width * density - 0.25)
    if count <= 1:
        return ends
    along = ends[:, 1] - ends[:, 0]
    across = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    offsets = np.linspace(-0.5, 0.5, count) * (width - 1 / density)
    return (ends + offsets[:, None, None, None] * across[:, None]).reshape(-1, 2, 2)


def paint_markers(painter: QPainter, shape: Markers, transform: QTransform, scale: float) -> None:
    xy = mapped(transform, shape.xy)
    xy = xy[_visible(painter, xy, xy)]
    look = (shape.symbol, shape.colour, shape.size * scale, shape.filled)
    if is_vector(painter):
        for x, y in xy.tolist():
            paint_symbol(painter, QPointF(x, y), *look)
    elif len(xy):
        density = painter.device().devicePixelRatioF()
        sprite = _sprite(*look, density)
        fragments = np.empty((len(xy), 10))  # the fields of QPainter.PixmapFragment
        fragments[:, :2] = np.rint(xy * density) / density
        fragments[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / density, 1 / density, 0, 1
        first = wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawPixmapFragments(first, len(xy), sprite)  # type: ignore[arg-type]


def paint_labels(painter: QPainter, shape: Labels, transform: QTransform, taken: list[QRectF]) -> None:
    """Each label takes a free corner of its point, or waits for a closer zoom. `taken` gains their boxes."""
    xy, metrics = mapped(transform, shape.xy), painter.fontMetrics()
    painter.setPen(QColor(*shape.colour))
    for index in np.flatnonzero(_visible(painter, xy, xy)):
        (x, y), text = xy[index].tolist(), shape.texts[index]
        width, height = metrics.horizontalAdvance(text) + 5, metrics.height()
        corners = product((x + 6, x - 6 - width), (y - 4 - height, y + 4))
        boxes = (QRectF(left, top, width, height) for left, top in corners)
        if box := next((box for box in boxes if not any(map(box.intersects, taken))), None):
            taken.append(box)
            painter.fillRect(box, _HALO)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_symbol(
    painter: QPainter, at: QPointF, symbol: Symbol, colour: Colour, size: float, filled: bool
) -> None:
    path = QPainterPath()
    for stroke in OUTLINES[symbol]:
        path.addPolygon(QPolygonF([at + QPointF(x, y) for x, y in (stroke * size).tolist()]))
    weight = min(1.0, size / _FULL_PEN_FROM)
    halo = _HALO if qGray(*colour[:3]) > 140 else _LIGHT_HALO
    for ink, width in ((halo, MARKER_PEN + 2 * HALO_WIDTH), (QColor(*colour), MARKER_PEN)):
        painter.strokePath(path, QPen(ink, width * weight, j=Qt.PenJoinStyle.RoundJoin))
    if filled:
        painter.fillPath(path, QColor(*colour))


@lru_cache(maxsize=512)
def _sprite(symbol: Symbol, colour: Colour, size: float, filled: bool, density: float) -> QPixmap:
    side = 2 * math.ceil((0.7 * size + 2) * density)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        paint_symbol(painter, QPointF(), symbol, colour, size, filled)
    return sprite


def _visible(painter: QPainter, low: Array, high: Array, margin: float = 24.0) -> Array:
    """Which of the boxes from `low` to `high`, each (n, 2), reach the painter's window."""
    window = painter.window()
    inside_x = (high[:, 0] > -margin) & (low[:, 0] < window.width() + margin)
    return inside_x & (high[:, 1] > -margin) & (low[:, 1] < window.height() + margin)
