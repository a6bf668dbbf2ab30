"""A loop's line from core to delta, and the ridges that it crosses."""

from typing import TYPE_CHECKING

from workbench.layers.layer import Key, Layer
from workbench.layers.palette import ORANGE
from workbench.layers.shapes import Shape

if TYPE_CHECKING:
    from workbench.classify import Classification


def draw(_: object, classification: "Classification | None") -> list[Shape]:
    if classification is None:
        return []
    from workbench.layers.evidence import ridge_count_shapes

    return ridge_count_shapes(classification)


LAYER = Layer(
    "ridge-count",
    "Ridge count",
    "The ridges between the core and the delta of a loop.",
    (Key("ridge crossed", ORANGE, "diamond"),),
    draw,
    needs_classification=True,
    shown=True,
)
