"""The orientation field, as a stroke along the ridges in every other cell."""

import numpy as np

from workbench.layers.geometry import directions
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import ORANGE
from workbench.layers.shapes import Segments, Shape
from workbench.ridges.records import CELL, Analysis

_STEP = 2  # cells between strokes
_SHORTEST, _LONGEST = 4.0, 14.0  # working px, at coherence 0 and 1


def draw(analysis: Analysis, _: object) -> list[Shape]:
    flow = analysis.ridges.flow
    rows, columns = (index * _STEP for index in np.nonzero(flow.mask[::_STEP, ::_STEP]))
    centres = np.column_stack([columns, rows]) * CELL + (CELL - 1) / 2
    length = _SHORTEST + (_LONGEST - _SHORTEST) * flow.coherence[rows, columns]
    half = directions(flow.orientation[rows, columns]) * length[:, None] / 2
    return [
        Segments(analysis.frame.to_original(np.stack([centres - half, centres + half], axis=1)), ORANGE, 2)
    ]


LAYER = Layer(
    "orientation",
    "Orientation field",
    "The local direction of the ridges. A short stroke is a doubtful one.",
    (Key("ridge direction", ORANGE, "line"),),
    draw,
)
