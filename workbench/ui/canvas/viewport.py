"""Which part of a print a canvas shows."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QTransform

from workbench.layers.view import Box, whole
from workbench.prints import Array
from workbench.ridges.records import CELL, Analysis
from workbench.ui.canvas.tool import Point

MIN_ZOOM, MAX_ZOOM = 0.01, 60.0
_MARGIN = 2  # cells around the ridges


@dataclass(frozen=True)
class Viewport:
    centre: Point = (0.0, 0.0)  # the image point in the middle of the canvas
    zoom: float = 1.0  # screen px an image px
    rotation: float = 0.0  # degrees clockwise on screen
    mirrored: bool = False

    def transform(self, size: QSize) -> QTransform:
        """From image to canvas."""
        result = QTransform.fromTranslate(size.width() / 2, size.height() / 2).rotate(self.rotation)
        result.scale(-self.zoom if self.mirrored else self.zoom, self.zoom)
        return result.translate(-self.centre[0], -self.centre[1])

    def to_image(self, position: QPointF, size: QSize) -> Point:
        point = self.transform(size).inverted()[0].map(position)
        return point.x(), point.y()

    def holding(self, xy: Point, position: QPointF, size: QSize) -> "Viewport":
        """Panned so that the image point `xy` lies at `position` on the canvas."""
        x, y = self.to_image(position, size)
        return replace(self, centre=(self.centre[0] + xy[0] - x, self.centre[1] + xy[1] - y))

    def zoomed(self, factor: float) -> "Viewport":
        return replace(self, zoom=min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM))

    def fitting(self, box: Box, size: QSize) -> "Viewport":
        """Showing all of a box of the image, with a small margin."""
        left, top, width, height = box
        cos, sin = (abs(f(math.radians(self.rotation))) for f in (math.cos, math.sin))
        across, down = width * cos + height * sin, width * sin + height * cos
        zoom = 0.97 * min(size.width() / across, size.height() / down)
        return replace(self, centre=(left + width / 2, top + height / 2), zoom=1.0).zoomed(zoom)


def ridge_box(analysis: Analysis) -> Box:
    """The part of the image worth showing: all of it, unless the ridges leave much of it empty."""
    image = whole(analysis.print.pixels)
    left, top, width, height = cv2.boundingRect(analysis.ridges.flow.mask.view(np.uint8))
    cells = np.array([(left - _MARGIN, top - _MARGIN), (left + width + _MARGIN, top + height + _MARGIN)])
    low, high = analysis.frame.to_original(CELL * cells).clip(0, image[2:])
    (left, top), (width, height) = low.tolist(), (high - low).tolist()
    return (
        (left, top, width, height)
        if 0 < max(width, height) < 0.8 * max(image[2:]) and min(width, height) > 0
        else image
    )


def mapped(transform: QTransform, xy: Array) -> Array:
    """(..., 2) points under an affine transform, as float64."""
    matrix = np.array([[transform.m11(), transform.m12()], [transform.m21(), transform.m22()]])
    points = np.reshape(xy, (-1, 2)) @ matrix + (transform.dx(), transform.dy())
    return points.reshape(np.shape(xy))
