"""The belief rings that Zhao's matcher lays around each core."""

import numpy as np

from workbench.layers.geometry import chain, directions
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import PURPLE
from workbench.layers.shapes import Segments, Shape
from workbench.ridges.grids import sample
from workbench.ridges.records import Analysis

_PIECES = 96


def draw(analysis: Analysis, _: object) -> list[Shape]:
    from workbench.match.rings import belief_rings

    aspect = analysis.resolution.ppi_y / analysis.resolution.ppi
    circle = directions(np.linspace(0, 2 * np.pi, _PIECES + 1)) * (1, aspect)
    circles = [circle * radius + (ring.x, ring.y) for ring in belief_rings(analysis) for radius in ring.radii]
    ends = chain(np.reshape(circles, (-1, _PIECES + 1, 2)))
    inside = sample(
        analysis.ridges.flow.mask.astype(np.float32), analysis.frame.to_working(ends.mean(axis=1))
    )
    return [Segments(ends[inside > 0], PURPLE, 2)]


LAYER = Layer(
    "rings",
    "Belief rings",
    "Rings around a core, wider when it is doubtful. The paper's matcher seeds only in like rings.",
    (Key("ring boundary", PURPLE, "line"),),
    draw,
)
