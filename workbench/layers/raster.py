"""Paints shapes over a print, into an RGB array."""

from collections.abc import Iterable

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from workbench.layers.palette import HALO
from workbench.layers.shapes import Colour, Labels, Markers, Raster, Segments, Shape
from workbench.layers.view import HALO_WIDTH, MARKER_PEN, TEXT_OFFSET, TEXT_SIZE, Box, View, whole
from workbench.prints import Array

_COVER_SIDE = 4000  # lines are drawn enlarged, on up to this many px a side, and then shrunk
_SHIFT = 4  # bits of a position below one pixel


def image_of(
    pixels: Array,
    shapes: Iterable[Shape],
    box: Box | None = None,
    scale: float = 1.0,
    pen: float | None = None,
) -> Array:
    """(height, width, 3) uint8: the `box` of grey `pixels`, `scale` times its size, under `shapes`.

    `pen` magnifies line widths, markers and text.
    """
    view = View.of(pixels, box, scale, pen)
    image = Image.fromarray(_placed(pixels, whole(pixels), view, cv2.INTER_LINEAR, 255)).convert("RGB")
    for shape in shapes:
        match shape:
            case Raster():
                overlay = Image.fromarray(_placed(shape.rgba, shape.box, view, cv2.INTER_NEAREST, 0))
                image.paste(overlay, mask=overlay)
            case Segments():
                _stroke(image, view.to_output(shape.ends), shape.colour, shape.width * view.pen)
            case Markers():
                strokes = view.strokes(shape)
                _stroke(image, strokes, HALO, (MARKER_PEN + 2 * HALO_WIDTH) * view.pen)
                _stroke(image, strokes, shape.colour, MARKER_PEN * view.pen, shape.filled)
            case Labels():
                _write(image, shape, view)
    return np.asarray(image)


def _placed(source: Array, box: Box, view: View, interpolation: int, outside: int) -> Array:
    step = np.multiply(box[2:], view.scale) / source.shape[1::-1]  # output px for each source px
    if step.max() < 1:  # sampling alone would lose thin lines
        size = np.maximum(np.rint(np.multiply(box[2:], view.scale)), 1).astype(int)
        source = np.asarray(Image.fromarray(source).resize(tuple(size), Image.Resampling.BOX))
        step = np.multiply(box[2:], view.scale) / size
    left, top = view.to_output(np.array(box[:2])) + step / 2 - 0.5
    matrix = np.array([[step[0], 0, left], [0, step[1], top]])
    return cv2.warpAffine(source, matrix, view.size, flags=interpolation, borderValue=(outside,) * 4)


def _stroke(image: Image.Image, lines: Array, colour: Colour, width: float, filled: bool = False) -> None:
    if not len(lines):
        return
    fine = int(np.clip(_COVER_SIDE // max(image.size), 1, 4))  # OpenCV's line widths are whole pixels
    cover = np.zeros((image.height * fine, image.width * fine), np.uint8)
    points = list(np.rint((lines * fine - 0.5) * (1 << _SHIFT)).astype(np.int32))
    cv2.polylines(cover, points, False, colour[3], max(1, round(width * fine) - 1), cv2.LINE_8, _SHIFT)
    for polygon in points if filled else ():
        cv2.fillPoly(cover, [polygon], colour[3], cv2.LINE_8, _SHIFT)
    image.paste(colour[:3], mask=Image.fromarray(cover).reduce(fine))


def _write(image: Image.Image, labels: Labels, view: View) -> None:
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(TEXT_SIZE * view.pen)
    corners = view.to_output(labels.xy) + np.multiply(TEXT_OFFSET, view.pen)
    halo = round(2.5 * HALO_WIDTH * view.pen)
    for (x, y), text in zip(corners.tolist(), labels.texts, strict=True):
        draw.text((x, y), text, labels.colour[:3], font, "ls", stroke_width=halo, stroke_fill=HALO[:3])
