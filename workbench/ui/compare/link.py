"""Ties two canvases together through the alignment: pan, zoom, rotation, a twin cursor, lit partners."""

import math
from functools import partial

import numpy as np

from workbench.layers.comparison import partner_shapes
from workbench.ui.canvas import Canvas
from workbench.ui.canvas.tool import Point
from workbench.ui.canvas.viewport import Viewport
from workbench.ui.canvas.widget import HOVER_REACH
from workbench.ui.compare.measured import Measured


class Link:
    def __init__(self, canvases: tuple[Canvas, Canvas]) -> None:
        self.canvases = canvases
        self.measured: Measured | None = None
        self.linked = False
        self._leading = False
        for side, canvas in enumerate(canvases):
            canvas.view_changed.connect(partial(self._lead, side))
            canvas.cursor_moved.connect(partial(self._point, side))

    def set(self, measured: Measured | None, linked: bool) -> None:
        was_linked, self.measured = self.linked, measured
        self.linked = linked and measured is not None and measured.evidence.alignment is not None
        for canvas in self.canvases:
            canvas.set_twin(None)
            canvas.set_shapes("partner", [])
        if self.linked and not was_linked:
            self._lead(0)

    def release(self) -> None:
        """Unlink, and give the print that followed its own way up again."""
        self.set(self.measured, False)
        for canvas in self.canvases:
            view, own = canvas.viewport, canvas.adjustments
            if (view.rotation, view.mirrored) != (own.rotation, own.mirrored):
                canvas.fit()

    def _carried(self, side: int, xy: Point) -> Point:
        assert self.measured and self.measured.evidence.alignment
        alignment = self.measured.evidence.alignment
        x, y = (alignment.b_to_a if side else alignment.a_to_b)(np.array([xy], np.float32))[0].tolist()
        return x, y

    def _lead(self, side: int) -> None:
        if not self.linked or self._leading:
            return
        assert self.measured and self.measured.evidence.alignment
        view, analyses = self.canvases[side].viewport, self.measured.analyses
        turn = math.degrees(self.measured.evidence.alignment.rotation)
        rotation = view.rotation + (turn if bool(side) != view.mirrored else -turn)
        scale = analyses[side].resolution.ppi / analyses[1 - side].resolution.ppi
        self._leading = True
        following = Viewport(self._carried(side, view.centre), view.zoom * scale, rotation, view.mirrored)
        self.canvases[1 - side].set_viewport(following)
        self._leading = False

    def _point(self, side: int) -> None:
        canvas, xy = self.canvases[side], self.canvases[side].cursor_xy
        self.canvases[1 - side].set_twin(self._carried(side, xy) if xy and self.linked else None)
        lit: tuple[list, list] = ([], [])
        if xy and self.measured:
            lit = partner_shapes(
                *self.measured.analyses, self.measured.evidence, side, np.array(xy), HOVER_REACH / canvas.zoom
            )
        for each, shapes in zip(self.canvases, lit, strict=True):
            each.set_shapes("partner", shapes)
