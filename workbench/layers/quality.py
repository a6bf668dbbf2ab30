"""How clear the ridges are, cell by cell."""

from workbench.layers.geometry import over_working_image
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import ramp, ramp_colour
from workbench.layers.shapes import Shape
from workbench.ridges.records import Analysis

_ALPHA = 140


def draw(analysis: Analysis, _: object) -> list[Shape]:
    if not analysis.print.has_image:
        return []
    return [over_working_image(analysis, ramp(analysis.ridges.quality, analysis.ridges.flow.mask * _ALPHA))]


LAYER = Layer(
    "quality",
    "Quality",
    "The clarity of the ridges, from 0 to 1.",
    tuple(
        Key(text, ramp_colour(value), "area") for text, value in (("poor", 0), ("fair", 0.5), ("clear", 1))
    ),
    draw,
)
