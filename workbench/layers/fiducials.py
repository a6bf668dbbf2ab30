"""Senior's fiducial lines and their crossings with the skeleton: the frames that the HMMs read."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.layers.layer import Key, Layer
from workbench.layers.palette import GREEN, ORANGE, faded
from workbench.layers.shapes import Colour, Markers, Segments, Shape, Symbol
from workbench.prints import Array

if TYPE_CHECKING:
    from workbench.classify import Classification


def _describe(direction: str, starts: Array, frames: Array, index: int) -> str:
    line = int(np.searchsorted(starts, index, side="right")) - 1
    gap, angle, change, curvature = frames[index]
    return (
        f"{direction.capitalize()} line {line + 1}, crossing {index - starts[line] + 1}\n"
        f"{gap:.1f} px after the last, at 500 ppi\n"
        f"angle {np.degrees(angle):.0f}°, change {np.degrees(change):+.0f}°\n"
        f"curvature {np.degrees(curvature):+.1f}° a px"
    )


def _layer(direction: str, colour: Colour, symbol: Symbol) -> Layer:
    def draw(_: object, classification: "Classification | None") -> list[Shape]:
        if classification is None:
            return []
        found = getattr(classification.scores.features, direction)
        to_original = classification.scores.placement.to_original
        describe = partial(_describe, direction, found.starts, found.frames)
        return [
            Segments(to_original(found.lines), faded(colour, 200)),
            Markers(to_original(found.xy), symbol, colour, 3, filled=True, describe=describe),
        ]

    return Layer(
        f"{direction}-fiducials",
        f"{direction.capitalize()} fiducials",
        f"Parallel lines over the upright print. Each ridge crossing is a frame of the {direction} HMM.",
        (Key("line", colour, "line"), Key("crossing", colour, symbol)),
        draw,
        needs_classification=True,
    )


HORIZONTAL = _layer("horizontal", ORANGE, "circle")
VERTICAL = _layer("vertical", GREEN, "diamond")
