"""The belief rings that Zhao's matcher lays around each singular point."""

import numpy as np

from workbench.layers.geometry import chain, directions
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import PURPLE
from workbench.layers.shapes import Segments, Shape
from workbench.ridges.records import Analysis

_PIECES = 96


def draw(analysis: Analysis, _: object) -> list[Shape]:
    from workbench.match.rings import belief_rings

    aspect = analysis.resolution.ppi_y / analysis.resolution.ppi
    circle = directions(np.linspace(0, 2 * np.pi, _PIECES + 1)) * (1, aspect)
    circles = [circle * radius + (ring.x, ring.y) for ring in belief_rings(analysis) for radius in ring.radii]
    ends = chain(np.reshape(circles, (-1, _PIECES + 1, 2)))
    on_image = ((ends >= 0) & (ends <= (analysis.print.width, analysis.print.height))).all(axis=(1, 2))
    return [Segments(ends[on_image], PURPLE, 2)]


LAYER = Layer(
    "rings",
    "Belief rings",
    "Rings around a singular point, wider when it is doubtful. The paper's matcher seeds only in like rings.",
    (Key("ring boundary", PURPLE, "line"),),
    draw,
)
