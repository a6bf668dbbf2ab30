"""The half of the canvas that shows things. `widget.py` adds the mouse and keys."""

import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.layers.geometry import MM_PER_INCH
from workbench.layers.shapes import Shape
from workbench.layers.view import Box, whole
from workbench.parameters import updated
from workbench.prints import WORKING_PPI, Array
from workbench.ui.canvas.adjustments import Adjustments
from workbench.ui.canvas.captions import paint_chip, paint_scale_bar
from workbench.ui.canvas.overlays import Overlays
from workbench.ui.canvas.picture import Picture
from workbench.ui.canvas.tool import Point
from workbench.ui.canvas.viewport import Viewport, ridge_box
from workbench.ui.entry import Entry
from workbench.ui.theme import colours


class PrintView(QWidget):
    entry_shown = Signal()  # another print, or none, took the canvas and cleared its shapes
    view_changed = Signal()
    adjusted = Signal()
    adjustment_wanted = Signal()

    def __init__(self, empty_text: str = "") -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 140)
        self.empty_text = empty_text
        self.entry: Entry | None = None
        self.viewport = Viewport()
        self.adjustments = Adjustments()
        self.overlays = Overlays()
        self.overlays_hidden = False
        self.notices: dict[str, str] = {}
        self.fitted = True  # the whole print stays in view when the canvas is resized
        self._original: Picture | None = None
        self._stand_in: Picture | None = None
        self._ridge_box: Box | None = None
        self._fade = 0.0
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self._settle)

    @property
    def zoom(self) -> float:
        return self.viewport.zoom

    def show_entry(self, entry: Entry | None) -> None:
        """Show an entry's print, or why there is none. Call it again when the entry changes."""
        pixels = entry.print.pixels if entry and entry.print else None
        another = entry is not self.entry
        fresh = another or pixels is not (self._original and self._original.source)
        if fresh:
            self.entry, self._stand_in, self._ridge_box, self.fitted = entry, None, None, True
            self._original = None if pixels is None else Picture(pixels)
            self.overlays = Overlays()
        if another:
            self.notices.clear()
            self.set_adjustments(entry.adjustments if entry and entry.adjustments else Adjustments())
        if entry and entry.analysis:
            self.overlays.ridge_scale = entry.analysis.resolution.ppi / WORKING_PPI
            self._ridge_box = self._ridge_box or ridge_box(entry.analysis)
        if self.fitted:
            self.fit()
        if fresh:
            self.entry_shown.emit()
        self.update()

    def set_stand_in(self, pixels: Array | None, box: Box | None = None) -> None:
        """Show another image, such as a later stage, in place of the print."""
        self._stand_in = None if pixels is None else Picture(pixels, box)
        self.update()

    def set_shapes(self, key: str, shapes: Sequence[Shape], opacity: float = 1.0, depth: int = 0) -> None:
        """Replace the shapes that were set under `key`. Among shapes of a kind, the deepest go first."""
        if self.overlays.set(key, shapes, opacity, depth):
            self._rest.start()
            self.update()

    def shapes(self, key: str) -> Sequence[Shape]:
        return self.overlays.groups[key].shapes if key in self.overlays.groups else ()

    def set_notice(self, key: str, text: str) -> None:
        """Show a line in the top left corner; an empty one removes it."""
        self.notices[key] = text
        self.update()

    def set_fade(self, fade: float) -> None:
        """Wash the print out towards white, from 0 to 1, so that overlays stand out."""
        self._fade = fade
        self.update()

    def hide_overlays(self, hidden: bool) -> None:
        self.overlays_hidden = hidden
        self.update()

    def set_adjustments(self, adjustments: Adjustments) -> None:
        old, self.adjustments = self.adjustments, adjustments
        if self.entry:
            self.entry.adjustments = adjustments
        if (old.rotation, old.mirrored) != (adjustments.rotation, adjustments.mirrored):
            turned = replace(self.viewport, rotation=adjustments.rotation, mirrored=adjustments.mirrored)
            self.set_viewport(self._fitting(turned) if self.fitted else turned, self.fitted)
        self.update()
        self.adjusted.emit()

    def reset_adjustments(self) -> None:
        self.set_adjustments(Adjustments())

    def toggle(self, name: str) -> None:
        """Switch the adjustment "mirrored" or "reversed"."""
        self.set_adjustments(updated(self.adjustments, {name: not getattr(self.adjustments, name)}))

    def turn(self, degrees: float) -> None:
        rotation = (self.adjustments.rotation + degrees + 180) % 360 - 180
        self.set_adjustments(replace(self.adjustments, rotation=rotation))

    def set_viewport(self, viewport: Viewport, fitted: bool = False) -> None:
        self.fitted = fitted
        if viewport != self.viewport:
            self.viewport = viewport
            self._rest.start()
            self.update()
            self.view_changed.emit()

    def fit(self, whole_image: bool = False) -> None:
        """Show all the ridges, the print's own way up."""
        own = replace(self.viewport, rotation=self.adjustments.rotation, mirrored=self.adjustments.mirrored)
        self.set_viewport(self._fitting(own, whole_image), fitted=not whole_image)

    def _fitting(self, viewport: Viewport, whole_image: bool = False) -> Viewport:
        if self._original is None:
            return viewport
        box = None if whole_image else self._ridge_box
        return viewport.fitting(box or whole(self._original.source), self.size())

    def zoom_by(self, factor: float) -> None:
        self.set_viewport(self.viewport.zoomed(factor))

    def centre_on(self, xy: Point) -> None:
        self.set_viewport(replace(self.viewport, centre=(float(xy[0]), float(xy[1]))))

    def to_screen(self, xy: Point) -> QPointF:
        return self.viewport.transform(self.size()).map(QPointF(float(xy[0]), float(xy[1])))

    def to_image(self, position: QPointF) -> Point:
        return self.viewport.to_image(position, self.size())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.fitted:
            self.fit()

    def _settle(self) -> None:
        self.overlays.settle()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_scene(painter, cached=True)

    def paint_scene(self, painter: QPainter, cached: bool = False) -> None:
        """Everything that an exported view holds."""
        area = QRectF(self.rect())
        painter.fillRect(area, QColor(colours().canvas))
        picture = self._stand_in or self._original
        if picture is None:
            painter.setPen(QColor(colours().muted))
            text = self.entry.error or "Reading…" if self.entry else self.empty_text
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(area.adjusted(24, 0, -24, 0), flags, text)
            return
        transform = self.viewport.transform(self.size())
        fade = 0.0 if self.overlays_hidden else self._fade
        picture.set_tones(255 - (255 - self.adjustments.tones()) * (1 - fade))
        painter.save()
        painter.setTransform(transform, True)
        picture.paint(painter)
        painter.restore()
        if not self.overlays_hidden:
            if cached:
                self.overlays.paint_cached(painter, transform, self.size(), self._rest.isActive())
            else:
                self.overlays.paint(painter, transform)
        self._paint_captions(painter, area)

    def _paint_captions(self, painter: QPainter, area: QRectF) -> None:
        assert self.entry
        enhanced = ", ".join(filter(None, (self.adjustments.describe(), "faded" * (self._fade > 0))))
        lines = [("" if self.entry.analysis else self.entry.error, colours().warning)]
        lines += [("Overlays hidden" * self.overlays_hidden, "")]
        lines += [(enhanced and f"Enhanced view: {enhanced}", colours().warning)]
        turn = (self.viewport.rotation - self.adjustments.rotation + 180) % 360 - 180
        if self.viewport.mirrored != self.adjustments.mirrored:
            lines += [("Mirrored and turned to follow the other print", colours().warning)]
        elif abs(turn) >= 2:
            lines += [(f"Turned {turn:.0f}° to follow the other print", "")]
        lines += [(text, "") for text in self.notices.values()]
        corner = QPointF(8, 8)
        for text, colour in lines:
            if text:
                corner.setY(paint_chip(painter, text, corner, area, colour).bottom() + 4)
        if resolution := self.entry.resolution:
            turn = math.radians(self.viewport.rotation)  # pixels need not be square
            inches = math.hypot(math.cos(turn) / resolution.ppi, math.sin(turn) / resolution.ppi_y)
            paint_scale_bar(painter, self.zoom / (inches * MM_PER_INCH), area)
