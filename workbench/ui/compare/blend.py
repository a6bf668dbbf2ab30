"""Lays print B over print A through the alignment, as a blend or a flicker."""

import cv2
import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workbench.layers.geometry import over_working_image
from workbench.layers.shapes import Raster
from workbench.ridges.records import CELL
from workbench.ui.canvas import Canvas
from workbench.ui.compare.measured import Measured
from workbench.ui.widgets import choice, choose, row, slider
from workbench.ui.worker import Worker

MODES = {"apart": "Side by side", "blend": "Blend B over A", "flicker": "Flicker A and B"}
_FLICKER = 500  # ms a print; three or more flashes a second can harm


def aligned_image(measured: Measured) -> Raster:
    """B's working image over A's, in A's tones, and clear outside B's ridges."""
    (a, b), alignment = measured.analyses, measured.evidence.alignment
    assert alignment
    rows, columns = a.ridges.flow.mask.shape
    cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1).reshape(-1, 2)
    in_b = b.frame.to_working(alignment.a_to_b(a.frame.to_original(CELL * cells + (CELL - 1) / 2)))
    where = cv2.resize(np.ascontiguousarray(in_b).reshape(rows, columns, 2), None, fx=CELL, fy=CELL)
    rgba = cv2.cvtColor(~b.ridges.image if a.tone_reversed else b.ridges.image, cv2.COLOR_GRAY2RGBA)
    rgba[..., 3] = cv2.resize(b.ridges.flow.mask * np.uint8(255), None, fx=CELL, fy=CELL)
    return over_working_image(a, cv2.remap(rgba, where, None, cv2.INTER_LINEAR))


class Blend(QWidget):
    def __init__(self, canvas: Canvas, worker: Worker) -> None:
        super().__init__()
        self.canvas, self.worker = canvas, worker
        self.mode = choice("View", MODES, self.set_mode)
        self.share = slider("Share of B", 0, 100, 50, lambda _: self._paint())
        self.share.setToolTip("From A alone to B alone")
        self.setLayout(row(self.mode, self.share))
        self._measured: Measured | None = None
        self._image: Raster | None = None
        self._showing_b = True
        self._flicker = QTimer(self, interval=_FLICKER)
        self._flicker.timeout.connect(self._flip)
        self.set_measured(None)

    def set_measured(self, measured: Measured | None) -> None:
        usable = measured and measured.evidence.alignment and measured.evidence.has_ridges
        self._measured, self._image = measured if usable else None, None
        self.setEnabled(bool(usable))
        self.set_mode(self.mode.currentData())

    def set_mode(self, mode: str) -> None:
        choose(self.mode, mode)
        self.share.setEnabled(mode == "blend")
        self._flicker.start() if mode == "flicker" else self._flicker.stop()
        self.worker.drop(self)
        if mode != "apart" and self._image is None and (measured := self._measured):
            self.worker.submit(lambda _: aligned_image(measured), self._take, key=self)
        self._paint()

    def _take(self, image: Raster) -> None:
        self._image = image
        self._paint()

    def _flip(self) -> None:
        self._showing_b = not self._showing_b
        self._paint()

    def _paint(self) -> None:
        mode = self.mode.currentData()
        image = None if mode == "apart" else self._image
        opacity = self.share.value() / 100 if mode == "blend" else float(self._showing_b)
        self.canvas.set_shapes("blend", [image] if image else [], opacity)
        what = f"A with {opacity:.0%} of B" if mode == "blend" else "B" if self._showing_b else "A"
        self.canvas.set_notice("blend", f"Showing {what}; B is bent to fit A" if image else "")
