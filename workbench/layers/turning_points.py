"""The points on ridges about which the decision trees ask."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.layers.geometry import place
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import BLUE, GREEN, ORANGE, PURPLE, YELLOW
from workbench.layers.shapes import Colour, Markers, Shape, Symbol
from workbench.prints import Array

if TYPE_CHECKING:
    from workbench.classify import Classification

LOOKS: tuple[tuple[str, Colour, Symbol], ...] = (
    ("left turning point", ORANGE, "left"),
    ("right turning point", BLUE, "right"),
    ("top turning point", GREEN, "up"),
    ("bottom turning point", PURPLE, "down"),
    ("curvature maximum", YELLOW, "star"),
)
"""In the order of `classify.records.TURNING_KINDS`."""


def _describe(text: str, xy: Array, index: int) -> str:
    return f"{text.capitalize()}\n{place(xy[index])}"


def draw(_: object, classification: "Classification | None") -> list[Shape]:
    if classification is None:
        return []
    points = classification.scores.features.turning_points
    shapes: list[Shape] = []
    for kind, (text, colour, symbol) in enumerate(LOOKS):
        xy = classification.scores.placement.to_original(points.xy[points.kind == kind])
        shapes.append(Markers(xy, symbol, colour, 7, filled=True, describe=partial(_describe, text, xy)))
    return shapes


LAYER = Layer(
    "turning-points",
    "Turning points",
    "Where a ridge of the upright print reaches furthest left, right, up or down, or bends most.",
    tuple(Key(*look) for look in LOOKS),
    draw,
    needs_classification=True,
)
