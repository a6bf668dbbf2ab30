"""`workbench render`: a print with its overlays, as a picture."""

import argparse
from pathlib import Path

import cv2
from PIL import Image

from workbench.classify import classify
from workbench.cli.options import add_ppi, names_from, number
from workbench.errors import LimitError, WorkbenchError
from workbench.formats import atomic_output, file_bytes
from workbench.formats.reading import load_one
from workbench.layers import LAYERS, Layer
from workbench.layers.raster import image_of
from workbench.layers.shapes import Shape
from workbench.layers.svg import svg_of
from workbench.prints import MAX_PIXELS, Print
from workbench.ridges import analyse

_GROUPS = {
    "fiducials": [layer for layer in LAYERS if layer.name.endswith("fiducials")],
    "all": list(LAYERS),
    "none": [],
}
_CHOICES = {layer.name: [layer] for layer in LAYERS} | _GROUPS


def configure(parser: argparse.ArgumentParser) -> None:
    shown = ",".join(layer.name for layer in LAYERS if layer.shown and not layer.needs_classification)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--out", required=True, type=_picture, metavar="X.png|svg")
    parser.add_argument(
        "--layers",
        type=names_from(_CHOICES),
        default=shown,
        metavar="NAME,...",
        help=f"any of {', '.join(_CHOICES)} (default: {shown})",
    )
    parser.add_argument("--index", type=int, default=0, metavar="N", help="which print of the file, from 0")
    parser.add_argument("--scale", type=number(0.05, 16), default=1.0, help="magnification (default: 1)")
    parser.add_argument("--fade", type=number(0, 1), default=0.0, help="wash the print out, from 0 to 1")
    add_ppi(parser)


def run(args: argparse.Namespace) -> int:
    layers = [layer for layer in LAYERS if any(layer in _CHOICES[name] for name in args.layers)]
    with atomic_output(args.out, [args.file]) as partial:
        try:
            impression = load_one(file_bytes(args.file), args.index, args.file, args.ppi)
            if impression.pixels.size * args.scale**2 > MAX_PIXELS:
                raise LimitError(f"The picture would pass the limit of {MAX_PIXELS:,} pixels. Lower --scale.")
            shapes = _shapes(impression, layers)
        except WorkbenchError as error:
            raise WorkbenchError(f"{args.file}: {error}") from error
        pixels = ~cv2.convertScaleAbs(~impression.pixels, alpha=1 - args.fade)
        if args.out.suffix.lower() == ".svg":
            partial.write_text(svg_of(pixels, shapes, scale=args.scale), encoding="utf-8")
        else:
            Image.fromarray(image_of(pixels, shapes, scale=args.scale)).save(partial, "PNG")
    return 0


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg"):
        raise argparse.ArgumentTypeError(f"must end in .png or .svg, unlike {text}")
    return Path(text)


def _shapes(impression: Print, layers: list[Layer]) -> list[Shape]:
    if not layers:
        return []
    analysis = analyse(impression)
    classification = classify(analysis) if any(x.needs_classification for x in layers) else None
    return [shape for layer in layers for shape in layer.draw(analysis, classification)]
