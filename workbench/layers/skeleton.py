"""The ridges, thinned to one pixel."""

from workbench.layers.geometry import over_working_image
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import SKY, tinted
from workbench.layers.shapes import Shape
from workbench.ridges.records import Analysis


def draw(analysis: Analysis, _: object) -> list[Shape]:
    return [over_working_image(analysis, tinted(analysis.ridges.skeleton, SKY))]


LAYER = Layer(
    "skeleton",
    "Skeleton",
    "The centre line of each ridge, from which minutiae and ridge features are read.",
    (Key("ridge centre", SKY, "line"),),
    draw,
    shown=True,
)
