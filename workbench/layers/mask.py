"""The segmentation: what is not friction ridge skin is veiled."""

import numpy as np

from workbench.layers.layer import Key, Layer
from workbench.layers.palette import BLUE, faded, tinted
from workbench.layers.shapes import Raster, Segments, Shape
from workbench.prints import Array
from workbench.ridges.records import CELL, Analysis

_VEIL = faded(BLUE, 70)


def draw(analysis: Analysis, _: object) -> list[Shape]:
    border = analysis.frame.to_original(_border(analysis.ridges.flow.mask) * CELL - 0.5)
    return [_veil(analysis), Segments(border, BLUE, 2)]


def _border(mask: Array) -> Array:
    """The cell edges between print and background, as segments between cell corners."""
    pieces = []
    for axis, along in ((0, (1, 0)), (1, (0, 1))):
        starts = np.argwhere(np.diff(mask, axis=axis, prepend=False, append=False))[:, ::-1]
        pieces.append(np.stack([starts, starts + along], axis=1))
    return np.concatenate(pieces)


def _veil(analysis: Analysis) -> Raster:
    """Covers the margins that were cropped before analysis too."""
    mask, frame = analysis.ridges.flow.mask, analysis.frame
    corners = np.array([(0, 0), (analysis.print.width, analysis.print.height)]) - 0.5
    first, last = np.rint((frame.to_working(corners) + 0.5) / CELL).astype(int)
    before, after = np.maximum(-first, 0), np.maximum(last - mask.shape[::-1], 0)
    page = np.pad(mask, np.column_stack([before, after])[::-1])
    left, top = frame.to_original(-before * CELL - 0.5).tolist()
    width, height = (np.multiply(page.shape[::-1], frame.scale) * CELL).tolist()
    return Raster(tinted(~page, _VEIL), (left, top, width, height))


LAYER = Layer(
    "mask",
    "Mask",
    "The area taken as friction ridge skin. Nothing outside it is used.",
    (Key("edge of the print", BLUE, "line"), Key("background", _VEIL, "area")),
    draw,
)
