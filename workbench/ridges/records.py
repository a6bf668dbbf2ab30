"""What the ridge pipeline finds.

It works on a copy of the print that is scaled to 500 ppi and cropped: the working image.
Its records are in working pixels unless they say otherwise, and `Frame` maps them to the original.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from workbench.prints import Array, Minutiae, Print, SingularPoint
from workbench.ridges.parameters import RidgeParameters

CELL = 8
"""Side of a `Flow` cell in working pixels. Cell (row, column) is centred on 8 * (column, row) + 3.5."""


@dataclass(frozen=True)
class Resolution:
    ppi: float  # horizontal
    ppi_y: float
    source: Literal["user", "file", "estimated", "assumed"]  # assumed: none stated, no ridges to measure
    overruled: float | None = None  # a value in the file that the ridges contradict


@dataclass(frozen=True)
class Frame:
    """original = working * scale + offset, for each of x and y."""

    scale: tuple[float, float] = (1.0, 1.0)
    offset: tuple[float, float] = (0.0, 0.0)

    def to_original(self, xy: Array) -> Array:
        return (np.asarray(xy) * self.scale + self.offset).astype(np.float32)

    def to_working(self, xy: Array) -> Array:
        return ((np.asarray(xy) - self.offset) / self.scale).astype(np.float32)

    def inverse(self) -> "Frame":
        (sx, sy), (left, top) = self.scale, self.offset
        return Frame((1 / sx, 1 / sy), (-left / sx, -top / sy))

    def carry_angle(self, angle: Array | float) -> Array:
        """A working direction in the original, where pixels need not be square."""
        return np.arctan2(np.sin(angle) * self.scale[1], np.cos(angle) * self.scale[0])

    def carry(self, minutiae: Minutiae) -> Minutiae:
        """Working minutiae in the original."""
        xy, angle = self.to_original(minutiae.xy), self.carry_angle(minutiae.angle)
        return Minutiae.of(xy, angle, minutiae.kind, minutiae.reliability)


@dataclass(frozen=True, eq=False)
class Flow:
    """The smooth fields, each (rows, columns) with one value a cell."""

    mask: Array  # bool: friction ridge skin
    orientation: Array  # float32 in [0, pi), along the ridges
    coherence: Array  # float32 in [0, 1]: how sure the orientation is; 0 outside the mask
    period: Array  # float32, px from ridge to ridge


@dataclass(frozen=True, eq=False)
class Ridges:
    """Every stage's result in working pixels. Images are (8 * rows, 8 * columns)."""

    image: Array  # uint8, dark ridges
    flow: Flow
    enhanced: Array  # int8, positive on ridges and 0 outside the mask
    quality: Array  # (rows, columns) float32 in [0, 1]: how clear the ridges are
    binary: Array  # bool
    skeleton: Array  # bool, 8-connected and one pixel wide
    minutiae: Minutiae
    singular_points: tuple[SingularPoint, ...]  # most certain first


@dataclass(frozen=True, eq=False)
class Analysis:
    """A print and its ridges. The properties are in the original image's pixels."""

    print: Print
    resolution: Resolution
    frame: Frame
    tone_reversed: bool  # the original has light ridges
    parameters: RidgeParameters = field(repr=False)
    ridges: Ridges = field(repr=False)
    minutiae_supplied: bool = False  # by the file or an examiner, in place of the extractor's

    @cached_property
    def minutiae(self) -> Minutiae:
        return self.frame.carry(self.ridges.minutiae)

    @cached_property
    def singular_points(self) -> tuple[SingularPoint, ...]:
        def carried(point: SingularPoint) -> SingularPoint:
            x, y = self.frame.to_original(np.array([point.x, point.y])).tolist()
            return replace(point, x=x, y=y, angle=float(self.frame.carry_angle(point.angle)))

        return tuple(map(carried, self.ridges.singular_points))

    @cached_property
    def skeleton(self) -> Array:
        """(height, width) bool, one pixel wide."""
        from workbench.ridges.skeleton import thin

        grown = self.in_original(self.ridges.skeleton.view(np.uint8) * np.uint8(255), cv2.INTER_LINEAR)
        return thin(grown > 64)

    @property
    def quality(self) -> float:
        """Mean clarity of the ridges, from 0 to 1."""
        mask = self.ridges.flow.mask
        return float(self.ridges.quality[mask].mean()) if mask.any() else 0.0

    def in_original(self, image: Array, interpolation: int = cv2.INTER_NEAREST) -> Array:
        """Resample a uint8 working image onto the original's pixels."""
        (sx, sy), (left, top) = self.frame.scale, self.frame.offset
        size = (self.print.width, self.print.height)
        return cv2.warpAffine(image, np.array([[sx, 0, left], [0, sy, top]]), size, flags=interpolation)
