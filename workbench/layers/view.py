"""The part of an image that a painter shows, and the sizes that both painters share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.layers.geometry import OUTLINES
from workbench.layers.shapes import Markers
from workbench.prints import Array

Box = tuple[float, float, float, float]  # left, top, width, height of an outer edge, in original px

MARKER_PEN = 1.5  # screen px, as are the next three
HALO_WIDTH = 0.8
TEXT_SIZE = 13.0
TEXT_OFFSET = (7.0, -7.0)


@dataclass(frozen=True)
class View:
    box: Box
    scale: float  # output px for each original px
    pen: float  # output px for each screen px of a shape

    @classmethod
    def of(cls, pixels: Array, box: Box | None, scale: float, pen: float | None) -> Self:
        """By default the whole image, with marks as they look when it is fitted to a window."""
        box = box or whole(pixels)
        return cls(box, scale, pen or max(1.0, max(box[2:]) * scale / 900))

    @property
    def size(self) -> tuple[int, int]:
        return max(1, round(self.box[2] * self.scale)), max(1, round(self.box[3] * self.scale))

    def to_output(self, xy: Array) -> Array:
        """Positions in the output, measured from its outer top left corner."""
        return (np.asarray(xy, float) - self.box[:2]) * self.scale

    def strokes(self, markers: Markers) -> Array:
        """(n, k, 2) polylines in the output."""
        outline = np.array(OUTLINES[markers.symbol]) * markers.size * self.pen
        return (self.to_output(markers.xy)[:, None, None] + outline).reshape(-1, *outline.shape[1:])


def whole(pixels: Array) -> Box:
    return -0.5, -0.5, pixels.shape[1], pixels.shape[0]
