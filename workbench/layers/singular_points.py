"""Cores and deltas."""

from functools import partial

import numpy as np

from workbench.layers.geometry import bearing, place, rays
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import GREEN, PURPLE
from workbench.layers.shapes import Markers, Segments, Shape, Symbol
from workbench.prints import SingularPoint
from workbench.ridges.records import Analysis

_CORE, _DELTA = Key("core", PURPLE, "circle"), Key("delta", GREEN, "up")
_ARM = 26.0  # px at 500 ppi


def _describe(points: list[SingularPoint], index: int) -> str:
    point = points[index]
    return (
        f"{point.kind.capitalize()}\n"
        f"{place(np.array([point.x, point.y]))}, direction {bearing(point.angle)}\n"
        f"certainty {point.certainty:.2f}"
    )


def draw(analysis: Analysis, _: object) -> list[Shape]:
    shapes: list[Shape] = []
    for key, arms in ((_CORE, 1), (_DELTA, 3)):
        points = [point for point in analysis.singular_points if point.kind == key.text]
        xy = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
        angle = np.add.outer([point.angle for point in points], np.arange(arms) * 2 * np.pi / arms)
        symbol: Symbol = "circle" if key is _CORE else "up"
        shapes += [
            Segments(rays(analysis, xy.repeat(arms, axis=0), angle.ravel(), _ARM), key.colour, 3),
            Markers(xy, symbol, key.colour, 16, filled=True, describe=partial(_describe, points)),
        ]
    return shapes


LAYER = Layer(
    "singular-points",
    "Cores and deltas",
    "A core is the turning point of the innermost loop. At a delta, three ridge flows meet.",
    (_CORE, _DELTA),
    draw,
    shown=True,
)
