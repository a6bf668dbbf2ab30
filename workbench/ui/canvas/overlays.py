"""The named groups of shapes over a print, and the image that caches them."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from workbench.layers.shapes import Labels, Markers, Raster, Segments, Shape
from workbench.ui.canvas.painting import paint_labels, paint_markers, paint_segments
from workbench.ui.canvas.picture import Picture
from workbench.ui.canvas.tool import Point

_KINDS = (Raster, Segments, Markers, Labels)  # from the bottom up
_FRAME_BUDGET = 0.006  # s. Overlays slower than this are moved as an image until the view rests


@dataclass
class _Group:
    shapes: Sequence[Shape]
    opacity: float
    depth: int
    pictures: dict[Raster, Picture]


class Overlays:
    """Keeps drags quick: a moving view moves the cached image, and a changing group is painted over it."""

    def __init__(self) -> None:
        self.groups: dict[str, _Group] = {}
        self.ridge_scale = 1.0  # image px to one at 500 ppi
        self._cache: QImage | None = None
        self._cached_transform = QTransform()
        self._cost = 0.0
        self._last_changed: str | None = None
        self._live: str | None = None  # the group that is left out of the cache

    def set(self, key: str, shapes: Sequence[Shape], opacity: float, depth: int) -> bool:
        """Replace a group. False if that changes nothing."""
        old = self.groups.get(key, _Group((), opacity, depth, {}))
        if list(old.shapes) == list(shapes) and old.opacity == opacity:
            return False
        rasters = [shape for shape in shapes if isinstance(shape, Raster)]
        pictures = {each: old.pictures.get(each) or Picture(each.rgba, each.box) for each in rasters}
        self.groups[key] = _Group(shapes, opacity, depth, pictures)
        if key != self._live:
            self._cache = None
            self._live = key if key == self._last_changed else None
        self._last_changed = key
        return True

    def settle(self) -> None:
        """Put a group that has stopped changing back at its proper depth."""
        self._last_changed = None
        if self._live is not None:
            self._live = self._cache = None

    def paint(self, painter: QPainter, transform: QTransform, keys: Sequence[str] | None = None) -> None:
        """Paint groups afresh; by default, all."""
        groups = [self.groups[key] for key in (self.groups if keys is None else keys)]
        zoom = math.sqrt(abs(transform.determinant())) * self.ridge_scale
        marker_scale = round(
            min(max(zoom, 0.5), 1.0), 1
        )  # smaller over small ridges, or they would hide them
        label_boxes: list[QRectF] = []
        parts = [(shape, group) for group in groups for shape in group.shapes]
        for shape, group in sorted(parts, key=lambda part: (_KINDS.index(type(part[0])), -part[1].depth)):
            painter.save()
            painter.setOpacity(group.opacity)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            match shape:
                case Raster():
                    painter.setTransform(transform, True)
                    group.pictures[shape].paint(painter)
                case Segments():
                    paint_segments(painter, shape, transform)
                case Markers():
                    paint_markers(painter, shape, transform, marker_scale)
                case Labels():
                    paint_labels(painter, shape, transform, label_boxes)
            painter.restore()

    def paint_cached(self, painter: QPainter, transform: QTransform, size: QSize, moving: bool) -> None:
        density = painter.device().devicePixelRatioF()
        in_place = transform == self._cached_transform
        may_move = moving and self._cost > _FRAME_BUDGET
        if self._cache is None or self._cache.size() != size * density or not (in_place or may_move):
            self._cache = self._rendered(transform, size, density)
        painter.save()
        if transform != self._cached_transform:
            painter.setTransform(self._cached_transform.inverted()[0] * transform, True)
        painter.drawImage(0, 0, self._cache)
        painter.restore()
        if self._live is not None:
            self.paint(painter, transform, [self._live])

    def _rendered(self, transform: QTransform, size: QSize, density: float) -> QImage:
        started = time.perf_counter()
        image = QImage(size * density, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(density)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            self.paint(painter, transform, [key for key in self.groups if key != self._live])
        self._cached_transform, self._cost = transform, time.perf_counter() - started
        return image

    def describe(self, xy: Point, reach: float) -> str:
        """The numbers of the marker nearest to `xy`, if one lies within `reach` image px."""
        text = ""
        for group in self.groups.values():
            for shape in group.shapes:
                if isinstance(shape, Markers) and shape.describe and len(shape.xy):
                    distances = np.hypot(shape.xy[:, 0] - xy[0], shape.xy[:, 1] - xy[1])
                    nearest = int(distances.argmin())
                    if distances[nearest] <= reach:
                        reach, text = distances[nearest], shape.describe(nearest)
        return text
