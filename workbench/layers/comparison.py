"""What a comparison found, drawn on both prints. Each function gives the shapes for a, then those for b."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.layers import minutiae
from workbench.layers.geometry import edges
from workbench.layers.layer import Key
from workbench.layers.palette import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION, WHITE, YELLOW, ramp_colour
from workbench.layers.shapes import Markers, Segments, Shape
from workbench.prints import Array
from workbench.ridges.records import Analysis

if TYPE_CHECKING:
    from workbench.match import Evidence

Sides = tuple[list[Shape], list[Shape]]

_TRIANGLE_COLOURS = (ORANGE, SKY, GREEN, YELLOW, PURPLE, BLUE)  # vermilion is kept for the unpaired
_BANDS = ((0, 10), (10, 20), (20, 35), (35, 90))  # degrees of disagreement
_BAND_COLOURS = tuple(map(ramp_colour, (0.25, 0.55, 0.8, 1.0)))

PAIRED_KEY = (Key("paired minutia", GREEN, "circle"), Key("same colour, same triangle", ORANGE, "line"))
UNPAIRED_KEY = (Key("unpaired, inside the overlap", VERMILION, "cross"),)
DISAGREEMENT_KEY = tuple(
    Key(f"{low} to {high}°", colour, "square")
    for (low, high), colour in zip(_BANDS, _BAND_COLOURS, strict=True)
)


def paired_shapes(a: Analysis, b: Analysis, evidence: "Evidence") -> Sides:
    """The paired minutiae, and each triangle in the colour of its partner."""

    def side(analysis: Analysis, which: Array) -> list[Shape]:
        xy, count = analysis.minutiae.xy[which], len(_TRIANGLE_COLOURS)
        triangles: list[Shape] = [
            Segments(edges(_inset(xy[evidence.triangles[first::count]])), colour, 2)
            for first, colour in enumerate(_TRIANGLE_COLOURS)
        ]
        describe = partial(_describe_pair, analysis, which)
        return [*triangles, Markers(xy, "circle", GREEN, 8, filled=True, describe=describe)]

    return side(a, evidence.pairs[:, 0]), side(b, evidence.pairs[:, 1])


def unpaired_shapes(a: Analysis, b: Analysis, evidence: "Evidence") -> Sides:
    """Minutiae that the other print should show too, and does not."""

    def side(analysis: Analysis, inside: Array, paired: Array) -> list[Shape]:
        return minutiae.marks(analysis, np.setdiff1d(np.flatnonzero(inside), paired), VERMILION, "cross", 11)

    return side(a, evidence.overlap_a, evidence.pairs[:, 0]), side(
        b, evidence.overlap_b, evidence.pairs[:, 1]
    )


def disagreement_shapes(a: Analysis, evidence: "Evidence") -> list[Shape]:
    """On a alone: the blocks that stage 2 sampled, larger and brighter where the orientations differ more."""
    degrees = np.degrees(evidence.disagreement[:, 2])
    band = np.digitize(degrees, [high for _, high in _BANDS[:-1]])
    return [
        Markers(
            evidence.disagreement[band == index, :2],
            "square",
            colour,
            5 + 2.5 * index,
            filled=True,
            describe=partial(_describe_block, degrees[band == index]),
        )
        for index, colour in enumerate(_BAND_COLOURS)
    ]


def partner_shapes(
    a: Analysis, b: Analysis, evidence: "Evidence", side: int, xy: Array, radius: float
) -> Sides:
    """Lights the pair within `radius` px of `xy` on print `side` (0 or 1), else the triangle there."""
    points = a.minutiae.xy[evidence.pairs[:, 0]], b.minutiae.xy[evidence.pairs[:, 1]]
    distance = np.linalg.norm(points[side] - xy, axis=1)
    if distance.size and distance.min() <= radius:
        rows = distance.argmin(keepdims=True)
    else:
        holding = np.flatnonzero(_contains(points[side][evidence.triangles], xy))
        if not holding.size:
            return [], []
        rows = evidence.triangles[holding[0]]

    def lit(corners: Array) -> list[Shape]:
        outline: list[Shape] = [Segments(edges(corners[None]), WHITE, 4)] if len(corners) > 1 else []
        return [*outline, Markers(corners, "circle", WHITE, 20)]

    return lit(points[0][rows]), lit(points[1][rows])


def _inset(corners: Array) -> Array:
    """Shrink (n, 3, 2) triangles a little, so that both colours of a shared edge show."""
    return corners + 0.1 * (corners.mean(axis=1, keepdims=True) - corners)


def _contains(corners: Array, xy: Array) -> Array:
    spokes = corners - xy
    following = np.roll(spokes, -1, axis=1)
    turn = spokes[..., 0] * following[..., 1] - spokes[..., 1] * following[..., 0]
    return (turn > 0).all(axis=1) | (turn < 0).all(axis=1)


def _describe_pair(analysis: Analysis, which: Array, row: int) -> str:
    return f"Pair {row + 1} of {len(which)}\n{minutiae.describe(analysis, which, row)}"


def _describe_block(degrees: Array, index: int) -> str:
    return f"The ridge directions differ by {degrees[index]:.0f}°"
