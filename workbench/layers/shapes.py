"""What a layer draws, free of any toolkit. Positions are in the original image's pixels.

The window, `workbench render` and the report each paint these same shapes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from workbench.prints import Array

Colour = tuple[int, int, int, int]  # red, green, blue, alpha, each 0 to 255
Symbol = Literal["circle", "square", "diamond", "up", "down", "left", "right", "cross", "plus", "star"]


@dataclass(frozen=True, eq=False)
class Raster:
    """An image stretched over a rectangle."""

    rgba: Array  # (height, width, 4) uint8
    box: tuple[float, float, float, float]  # left, top, width, height of its outer edge


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight pieces of one colour. Curves and circles are many short pieces."""

    ends: Array  # (n, 2, 2): from and to, each x and y
    colour: Colour
    width: float = 1.0  # screen px


@dataclass(frozen=True, eq=False)
class Markers:
    """Symbols of one kind and colour that keep their size on screen."""

    xy: Array  # (n, 2)
    symbol: Symbol
    colour: Colour
    size: float = 8.0  # screen px
    filled: bool = False
    describe: Callable[[int], str] | None = None  # the numbers of one marker, as plain text


@dataclass(frozen=True, eq=False)
class Labels:
    """Short plain texts beside points."""

    xy: Array  # (n, 2)
    texts: tuple[str, ...]
    colour: Colour


Shape = Raster | Segments | Markers | Labels
