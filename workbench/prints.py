"""The plain records, and the one coordinate convention.

x runs right and y runs down, in pixels, with the centre of the top left pixel at (0, 0).
Angles are radians from +x towards +y (clockwise on screen), so a direction is (cos a, sin a).
A minutia points inward: along its ending ridge, or along the valley between a bifurcation's branches.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.errors import LimitError, WorkbenchError

Array = NDArray[Any]
Progress = Callable[[str, float], None]
"""Called with what is being done and the share done so far. It may raise `Cancelled`."""

CLASSES = ("A", "T", "L", "R", "W")
CLASS_NAMES = {"A": "arch", "T": "tented arch", "L": "left loop", "R": "right loop", "W": "whorl"}
WORKING_PPI = 500.0
MIN_PPI, MAX_PPI = 100.0, 5000.0
MAX_PIXELS = 120_000_000
MAX_MINUTIAE = 2000


def no_progress(what: str, share: float) -> None:
    """The `Progress` of a caller that shows none."""


class MinutiaKind(IntEnum):
    OTHER = 0
    ENDING = 1
    BIFURCATION = 2


@dataclass(frozen=True, eq=False)
class Minutiae:
    """n minutiae, as parallel arrays."""

    xy: Array  # (n, 2) float32
    angle: Array  # (n,) float32 in [0, 2 pi)
    kind: Array  # (n,) uint8 MinutiaKind
    reliability: Array  # (n,) float32 in [0, 1]

    @classmethod
    def of(cls, xy: ArrayLike, angle: ArrayLike, kind: ArrayLike = 0, reliability: ArrayLike = 1.0) -> Self:
        """Build from any array-likes. A single kind or reliability stands for all."""
        points = np.array(xy, np.float32).reshape(-1, 2)
        count = len(points)
        return cls(
            points,
            np.mod(np.array(angle, np.float32).reshape(count), np.float32(2 * np.pi)),
            np.full(count, kind, np.uint8),
            np.full(count, reliability, np.float32),
        )

    def __len__(self) -> int:
        return len(self.xy)

    def select(self, which: Array | slice) -> "Minutiae":
        return Minutiae(self.xy[which], self.angle[which], self.kind[which], self.reliability[which])


@dataclass(frozen=True)
class SingularPoint:
    """A core or a delta. A whorl has two cores, which may nearly coincide."""

    kind: Literal["core", "delta"]
    x: float
    y: float
    angle: float = 0.0  # a core points to the open side of its loop, a delta along one of its three arms
    certainty: float = 1.0  # in [0, 1]


@dataclass(frozen=True, eq=False)
class Print:
    """One impression as it was given: 8-bit grey pixels, and what the user or the file says of them."""

    pixels: Array = field(repr=False)  # (height, width) uint8, read-only
    ppi: float | None = None  # horizontal; None when nobody stated it
    ppi_y: float | None = None  # vertical, where it differs
    ppi_source: Literal["user", "file"] = "user"
    path: str = ""  # as given or found; for display only
    index: int = 0  # among the prints of its file
    label: str = ""  # such as "right index"; for display only
    minutiae: Minutiae | None = field(default=None, repr=False)  # supplied with the file, in these pixels
    has_image: bool = True  # False for a minutiae template, whose pixels are blank

    def __post_init__(self) -> None:
        pixels = np.asarray(self.pixels)
        if pixels.ndim != 2 or pixels.dtype != np.uint8 or not pixels.size:
            raise WorkbenchError(
                f"A print needs a 2-D uint8 array, not {pixels.dtype} of shape {pixels.shape}."
            )
        if pixels.size > MAX_PIXELS:
            raise LimitError(f"The image has {pixels.size:,} pixels; the limit is {MAX_PIXELS:,}.")
        if self.minutiae is not None and len(self.minutiae) > MAX_MINUTIAE:
            raise LimitError(f"The print has {len(self.minutiae):,} minutiae; the limit is {MAX_MINUTIAE:,}.")
        for ppi in (self.ppi, self.ppi_y):
            if ppi is not None and self.ppi_source == "user" and not MIN_PPI <= ppi <= MAX_PPI:
                raise LimitError(f"The resolution must be {MIN_PPI:g} to {MAX_PPI:g} ppi, not {ppi:g}.")
        if pixels.flags.writeable:  # the caller's later writes must not change an analysed print
            pixels = pixels.copy()
            pixels.flags.writeable = False
        object.__setattr__(self, "pixels", pixels)

    @classmethod
    def from_minutiae(cls, minutiae: Minutiae, width: int, height: int, **details: Any) -> Self:
        """A template without an image."""
        blank = np.broadcast_to(np.uint8(255), (height, width))
        return cls(blank, minutiae=minutiae, has_image=False, **details)

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])
