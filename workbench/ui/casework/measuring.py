"""The tools that measure, count ridges, calibrate and set the region of interest."""

from math import dist, hypot

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from workbench.casework.shapes import region_shapes
from workbench.errors import LimitError
from workbench.layers.geometry import MM_PER_INCH
from workbench.layers.palette import SKY, VERMILION
from workbench.layers.shapes import Labels, Markers, Segments, Shape
from workbench.prints import MAX_PPI, MIN_PPI
from workbench.ridges.count import ridge_count
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.tool import Point
from workbench.ui.casework import questions
from workbench.ui.casework.editor import Editor
from workbench.ui.casework.gesture import Gesture
from workbench.ui.entry import Entry

DRAWING = "drawing"  # the key of these tools' shapes on a canvas
_KEYS = " Keys: arrows aim, Enter at each end."
_LEAST_REGION = 24  # px across


class Measure(Gesture):
    hint = "Drag between two points to measure." + _KEYS

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.reading = ""

    def read(self, entry: Entry, end: Point) -> tuple[str, list[Shape]]:
        pixels = f"{dist(self.start, end):.0f} px"
        if entry.resolution is None:
            return pixels, []
        dx, dy = np.subtract(end, self.start)
        inches = hypot(dx / entry.resolution.ppi, dy / entry.resolution.ppi_y)
        doubt = (
            "" if entry.resolution.source in ("user", "file") else f", resolution {entry.resolution.source}"
        )
        return f"{inches * MM_PER_INCH:.2f} mm ({pixels}{doubt})", []

    def follow(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        ends = np.array([self.start, xy])
        self.reading, extra = self.read(entry, xy)
        line: list[Shape] = [Segments(ends[None], SKY, 2), Markers(ends, "plus", SKY, 12)]
        canvas.set_shapes(DRAWING, [*line, *extra, Labels(ends[1:], (self.reading,), SKY)])

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        self.follow(canvas, entry, xy)
        self.binding.window.notify(self.reading)


class CountRidges(Measure):
    hint = "Drag between two points to count the ridges between them." + _KEYS

    def read(self, entry: Entry, end: Point) -> tuple[str, list[Shape]]:
        if entry.analysis is None or not entry.analysis.print.has_image:
            return "no ridges to count", []
        crossings = ridge_count(entry.analysis, self.start, end)
        count = f"{len(crossings)} ridge{'' if len(crossings) == 1 else 's'}"
        return f"{count} in {super().read(entry, end)[0]}", [Markers(crossings, "circle", VERMILION, 5, True)]


class Calibrate(Measure):
    hint = "Drag between two marks of a ruler in the picture." + _KEYS

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        self.follow(canvas, entry, xy)
        pixels = dist(self.start, xy)
        if self.is_drag(canvas, xy) and (length := questions.ask_millimetres(canvas)):
            self.binding.attempt(lambda: self._calibrate(entry, pixels, length))
        canvas.set_shapes(DRAWING, [])

    def _calibrate(self, entry: Entry, pixels: float, length: float) -> None:
        ppi = round(pixels / length * MM_PER_INCH, 1)
        words = f"{pixels:.1f} px for {length:g} mm is {ppi:g} ppi"
        if not MIN_PPI <= ppi <= MAX_PPI:
            raise LimitError(f"{words}, and the resolution must be {MIN_PPI:g} to {MAX_PPI:g} ppi.")
        self.binding.desk.set_up(self.binding.editable(entry), f"calibrated from a ruler: {words}", ppi=ppi)
        self.binding.window.notify(f"Calibrated: {words}.")


class SetRegion(Gesture):
    hint = "Drag a rectangle, or draw an outline with Shift held. Only that region is analysed." + _KEYS

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.corners: list[Point] = []

    def begin(self, canvas: Canvas, entry: Entry) -> bool:
        self.corners = [self.start]
        return True

    def follow(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        if not self.shifted:
            box = QRectF(canvas.to_screen(self.start), canvas.to_screen(xy))
            corners: list[QPointF] = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]
            self.corners = [canvas.to_image(corner) for corner in corners]
        elif dist(self.corners[-1], xy) * canvas.zoom > 8:
            self.corners.append(xy)
        canvas.set_shapes(DRAWING, region_shapes(self.corners))

    def finish(self, canvas: Canvas, entry: Entry, xy: Point) -> None:
        self.follow(canvas, entry, xy)
        canvas.set_shapes(DRAWING, [])
        region = tuple((round(x, 1), round(y, 1)) for x, y in self.corners)
        if np.ptp(region, axis=0).min() >= _LEAST_REGION:
            binding = self.binding
            binding.attempt(
                lambda: binding.desk.annotate(
                    binding.editable(entry), "set the region of interest", region=region
                )
            )
