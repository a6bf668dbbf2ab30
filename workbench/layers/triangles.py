"""The triangles of neighbouring minutiae from which the matcher builds its frameworks."""

from workbench.layers.geometry import edges
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import GREEN
from workbench.layers.shapes import Segments, Shape
from workbench.ridges.records import Analysis


def draw(analysis: Analysis, _: object) -> list[Shape]:
    from workbench.match.triangles import minutiae_triangles

    return [Segments(edges(analysis.minutiae.xy[minutiae_triangles(analysis)]), GREEN, 1.5)]


LAYER = Layer(
    "triangles",
    "Minutiae triangles",
    "Triangles of neighbouring minutiae. The matcher looks for the same triangles in the other print.",
    (Key("triangle edge", GREEN, "line"),),
    draw,
)
