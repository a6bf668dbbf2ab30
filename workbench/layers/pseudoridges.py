"""The curves that PCASYS traces through the orientation field."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.layers.geometry import chain
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import VERMILION, YELLOW
from workbench.layers.shapes import Segments, Shape

if TYPE_CHECKING:
    from workbench.classify import Classification


def draw(_: object, classification: "Classification | None") -> list[Shape]:
    if classification is None:
        return []
    found, placement = classification.scores.features.pseudoridges, classification.scores.placement
    traces = np.concatenate([np.zeros((0, 2, 2)), *map(chain, found.traces)])
    shapes: list[Shape] = [Segments(placement.to_original(traces), YELLOW)]
    if found.lobe is not None:
        shapes.append(Segments(placement.to_original(chain(found.lobe)), VERMILION, 4))
    return shapes


LAYER = Layer(
    "pseudoridges",
    "Pseudoridges",
    "Curves that follow the orientation field. A lobe that opens upward is evidence for a whorl.",
    (Key("trace", YELLOW, "line"), Key("whorl lobe (thick)", VERMILION, "line")),
    draw,
    needs_classification=True,
)
