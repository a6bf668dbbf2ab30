"""Ridge endings and bifurcations, each with a tail in its direction."""

from functools import partial

import numpy as np

from workbench.layers.geometry import bearing, place, rays
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import PURPLE, VERMILION, YELLOW
from workbench.layers.shapes import Colour, Markers, Segments, Shape, Symbol
from workbench.prints import Array, MinutiaKind
from workbench.ridges.records import Analysis

TAIL = 14.0  # px at 500 ppi
_LOOKS: dict[int, tuple[str, Colour, Symbol]] = {
    MinutiaKind.ENDING: ("ridge ending", VERMILION, "circle"),
    MinutiaKind.BIFURCATION: ("bifurcation", YELLOW, "square"),
    MinutiaKind.OTHER: ("type not stated", PURPLE, "diamond"),
}


def describe(analysis: Analysis, which: Array, marker: int) -> str:
    """The numbers of minutia `which[marker]`."""
    minutiae, index = analysis.minutiae, int(which[marker])
    return (
        f"Minutia {index + 1}: {_LOOKS[minutiae.kind[index]][0]}\n"
        f"{place(minutiae.xy[index])}, direction {bearing(minutiae.angle[index])}\n"
        f"reliability {minutiae.reliability[index]:.2f}"
    )


def marks(analysis: Analysis, which: Array, colour: Colour, symbol: Symbol, size: float = 8) -> list[Shape]:
    """The minutiae with the indices `which`, in one style."""
    xy, angle = analysis.minutiae.xy[which], analysis.minutiae.angle[which]
    return [
        Segments(rays(analysis, xy, angle, TAIL), colour, 1.5),
        Markers(xy, symbol, colour, size, describe=partial(describe, analysis, which)),
    ]


def draw(analysis: Analysis, _: object) -> list[Shape]:
    shapes = []
    for kind, (_, colour, symbol) in _LOOKS.items():
        shapes += marks(analysis, np.flatnonzero(analysis.minutiae.kind == kind), colour, symbol)
    return shapes


LAYER = Layer(
    "minutiae",
    "Minutiae",
    "Where a ridge ends or divides. The tail runs along the ending ridge, or between the branches.",
    tuple(Key(*look) for look in _LOOKS.values()),
    draw,
    shown=True,
)
