"""The segmentation: what is not friction ridge skin is veiled."""

import cv2
import numpy as np

from workbench.layers.geometry import edges, over_working_image
from workbench.layers.layer import Key, Layer
from workbench.layers.palette import BLUE, SKY, faded, tinted
from workbench.layers.shapes import Segments, Shape
from workbench.ridges.records import CELL, Analysis

_VEIL = faded(BLUE, 70)


def draw(analysis: Analysis, _: object) -> list[Shape]:
    mask = analysis.ridges.flow.mask
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    cells = np.concatenate([np.zeros((0, 2, 2)), *(edges(line.reshape(1, -1, 2)) for line in contours)])
    border = analysis.frame.to_original(cells * CELL + (CELL - 1) / 2)
    return [over_working_image(analysis, tinted(~mask, _VEIL)), Segments(border, SKY, 1.5)]


LAYER = Layer(
    "mask",
    "Mask",
    "The area taken as friction ridge skin. Nothing outside it is used.",
    (Key("edge of the print", SKY, "line"), Key("background", _VEIL, "area")),
    draw,
)
