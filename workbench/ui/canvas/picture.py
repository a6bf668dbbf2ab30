"""An image ready to paint at any zoom. Ridges shrunk by plain sampling turn into moiré."""

import math

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from workbench.layers.view import Box, whole
from workbench.prints import Array
from workbench.ui.canvas.painting import is_vector

_SHARP_FROM = 5.0  # screen px an image px, from which pixels show as squares
_CONVERT_UP_TO = 8_000_000  # px. 32-bit images paint several times faster, but take four times the memory


class Picture:
    """Grey (height, width) or RGBA (height, width, 4) uint8 pixels, stretched over a box."""

    def __init__(self, pixels: Array, box: Box | None = None) -> None:
        self.source = pixels
        self.box = QRectF(*(box or whole(pixels)))
        self._halvings: dict[int, Array] = {}
        self._images: dict[int, QImage] = {}
        self._tones: Array = np.arange(256)

    def set_tones(self, tones: Array) -> None:
        """Show each grey level as `tones[level]`."""
        if not np.array_equal(tones, self._tones):
            self._tones = tones
            self._images.clear()

    def paint(self, painter: QPainter) -> None:
        """Paint under the painter's transform."""
        zoom = math.sqrt(abs(painter.deviceTransform().determinant()))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < _SHARP_FROM)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if is_vector(painter):
            self._paint_part_in_view(painter)
            return
        level = max(0, math.floor(0.2 - math.log2(zoom * self.box.width() / self.source.shape[1])))
        painter.drawImage(self.box, self._level(level))

    def _paint_part_in_view(self, painter: QPainter) -> None:
        """At full resolution. A vector file of one detail must not hide the rest of the print in it."""
        image, box = self._level(0), self.box
        place = QTransform.fromTranslate(box.left(), box.top())
        place.scale(box.width() / image.width(), box.height() / image.height())
        part = place.inverted()[0].mapRect(painter.clipBoundingRect()).toAlignedRect() & image.rect()
        if not part.isEmpty():
            painter.drawImage(place.mapRect(QRectF(part)), image.copy(part))

    def _level(self, level: int) -> QImage:
        if level not in self._images:
            self._images[level] = self._image(self._halved(level))
        return self._images[level]

    def _halved(self, level: int) -> Array:
        if level not in self._halvings:
            if level:
                larger = self._halved(level - 1)
                size = (max(1, larger.shape[1] // 2), max(1, larger.shape[0] // 2))
                self._halvings[level] = cv2.resize(larger, size, interpolation=cv2.INTER_AREA)
            elif self.source.ndim == 3:
                self._halvings[level] = cv2.cvtColor(self.source, cv2.COLOR_RGBA2mRGBA)
            else:
                self._halvings[level] = np.ascontiguousarray(self.source)
        return self._halvings[level]

    def _image(self, pixels: Array) -> QImage:
        height, width = pixels.shape[:2]
        if pixels.ndim == 3:
            image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888_Premultiplied)
            return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable((0xFF000000 + 0x010101 * self._tones.astype(np.int64)).tolist())
        return image.convertToFormat(QImage.Format.Format_RGB32) if pixels.size <= _CONVERT_UP_TO else image
