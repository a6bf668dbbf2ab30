"""Paints shapes over a print, as an SVG document. Images are embedded; the rest stays vector."""

import base64
import io
from collections.abc import Iterable
from html import escape

import numpy as np
from PIL import Image

from workbench.layers.palette import HALO
from workbench.layers.shapes import Colour, Labels, Markers, Raster, Segments, Shape
from workbench.layers.view import HALO_WIDTH, MARKER_PEN, TEXT_OFFSET, TEXT_SIZE, Box, View, whole
from workbench.prints import Array


def svg_of(
    pixels: Array,
    shapes: Iterable[Shape],
    box: Box | None = None,
    scale: float = 1.0,
    pen: float | None = None,
) -> str:
    """The picture that `raster.image_of` paints from the same arguments."""
    view = View.of(pixels, box, scale, pen)
    width, height = view.size
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'fill="none" stroke-linecap="round" stroke-linejoin="round">',
        _image(pixels, whole(pixels), view, "optimizeQuality"),
    ]
    for shape in shapes:
        match shape:
            case Raster():
                parts.append(_image(shape.rgba, shape.box, view, "optimizeSpeed"))
            case Segments() if len(shape.ends):
                parts.append(_path(view.to_output(shape.ends), shape.colour, shape.width * view.pen))
            case Markers() if len(shape.xy):
                strokes = view.strokes(shape)
                parts.append(_path(strokes, HALO, (MARKER_PEN + 2 * HALO_WIDTH) * view.pen))
                parts.append(_path(strokes, shape.colour, MARKER_PEN * view.pen, shape.filled))
            case Labels():
                parts += _texts(shape, view)
    return "\n".join([*parts, "</svg>\n"])


def _paint(role: str, colour: Colour) -> str:
    return f'{role}="#{bytes(colour[:3]).hex()}" {role}-opacity="{colour[3] / 255:.2f}"'


def _image(source: Array, box: Box, view: View, rendering: str) -> str:
    png = io.BytesIO()
    Image.fromarray(source).save(png, "PNG")
    x, y = view.to_output(np.array(box[:2]))
    return (
        f'<image x="{x:.2f}" y="{y:.2f}" '
        f'width="{box[2] * view.scale:.2f}" height="{box[3] * view.scale:.2f}" '
        f'preserveAspectRatio="none" image-rendering="{rendering}" '
        f'xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


def _path(lines: Array, colour: Colour, width: float, filled: bool = False) -> str:
    steps = "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in line) for line in lines.tolist())
    fill = f" {_paint('fill', colour)}" if filled else ""
    return f'<path d="{steps}" {_paint("stroke", colour)} stroke-width="{width:.2f}"{fill}/>'


def _texts(labels: Labels, view: View) -> list[str]:
    corners = view.to_output(labels.xy) + np.multiply(TEXT_OFFSET, view.pen)
    halo = f'{_paint("stroke", HALO)} stroke-width="{5 * HALO_WIDTH * view.pen:.2f}"'
    return [
        f'<text x="{x:.1f}" y="{y:.1f}" font-family="sans-serif" font-size="{TEXT_SIZE * view.pen:.1f}" '
        f"{paint}>{escape(''.join(filter(str.isprintable, text)))}</text>"
        for (x, y), text in zip(corners.tolist(), labels.texts, strict=True)
        for paint in (halo, _paint("fill", labels.colour))
    ]
