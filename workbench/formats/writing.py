"""Write prints as images, minutiae templates or ANSI/NIST transactions."""

import io
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL import Image

from workbench.errors import FormatError
from workbench.formats import templates, xyt
from workbench.formats.output import write_output
from workbench.formats.reading import PathLike
from workbench.prints import Print, SingularPoint

IMAGE_FORMATS = {
    "png": ".png",
    "tiff": ".tif .tiff",
    "bmp": ".bmp",
    "jpeg": ".jpg .jpeg",
    "jpeg2000": ".jp2",
    "pgm": ".pgm",
    "wsq": ".wsq",
}
MINUTIAE_FORMATS = {
    "efs": ".an2 .an2k .eft .lffs .nist",
    "iso": ".ist .iso .fmr .iso-fmr",
    "ansi": ".ansi .378 .ansi-fmr",
    "xyt": ".xyt",
}
FORMATS = IMAGE_FORMATS | MINUTIAE_FORMATS
HOLD_SEVERAL = ("tiff", "efs", "iso", "ansi")
_MIN_WSQ_SIDE = 128


def format_of(path: PathLike) -> str:
    """The key of `FORMATS` that an output's extension asks for."""
    suffix = Path(path).suffix.lower()
    for name, suffixes in FORMATS.items():
        if suffix in suffixes.split():
            return name
    raise FormatError(f"No format has the extension {suffix!r}. Use one of: {' '.join(FORMATS.values())}")


def save(
    prints: Sequence[Print],
    path: PathLike,
    format: str | None = None,
    *,
    points: Sequence[Sequence[SingularPoint]] = (),
    inputs: Iterable[PathLike] = (),
) -> None:
    """Write the prints to one file, which is never one that they came from or one of `inputs`.

    Minutiae formats hold `Print.minutiae`. EFS adds the images, and the cores and deltas in `points`.
    """
    data = encode(prints, format or format_of(path), points)
    write_output(path, data, [*inputs, *(found.path for found in prints)])


def encode(prints: Sequence[Print], format: str, points: Sequence[Sequence[SingularPoint]] = ()) -> bytes:
    if len(prints) > 1 and format not in HOLD_SEVERAL:
        raise FormatError(f"The {format} format holds one print, not {len(prints)}.")
    if format == "efs":
        from workbench.formats.ansi_nist import writing

        return writing.encode(prints, points)
    if format in IMAGE_FORMATS:
        if not all(found.has_image for found in prints):
            raise FormatError("A minutiae template has no image. `workbench render` draws its minutiae.")
        return _wsq(prints[0]) if format == "wsq" else _image(prints, format)
    if any(found.minutiae is None for found in prints):
        raise FormatError("The print has no minutiae to write; analyse it first.")
    if format == "xyt":
        return xyt.encode(prints[0])
    return templates.encode(prints, "iso" if format == "iso" else "ansi")


def _image(prints: Sequence[Print], format: str) -> bytes:
    pages = [Image.fromarray(found.pixels) for found in prints]
    settings = [{"dpi": (found.ppi, found.ppi_y or found.ppi)} if found.ppi else {} for found in prints]
    options: dict[str, object] = {"quality": 95} if format == "jpeg" else {}
    if format == "tiff":
        for page, own in zip(pages[1:], settings[1:], strict=True):
            page.encoderinfo = {"dpi": (1, 1)} | own  # or a page would take the first one's
        options = {"save_all": True, "append_images": pages[1:], "compression": "tiff_lzw"}
    file = io.BytesIO()
    pages[0].save(file, "ppm" if format == "pgm" else format, **options, **settings[0])
    return file.getvalue()


def _wsq(found: Print) -> bytes:
    try:
        import _wsq
    except ImportError as error:
        raise FormatError("Writing WSQ needs the `wsq` package, which this system lacks.") from error
    if min(found.pixels.shape) < _MIN_WSQ_SIDE or max(found.pixels.shape) >= 1 << 16:
        raise FormatError(f"WSQ needs an image of {_MIN_WSQ_SIDE} to 65,535 pixels a side.")
    if found.ppi_y or found.pixels.min() == found.pixels.max():
        raise FormatError("WSQ cannot hold a blank image, or one whose pixels are not square.")
    data = _wsq.compress(found.pixels.tobytes(), found.height, found.width, 12)
    # The encoder's opening comment always says 500 ppi.
    end = 4 + int.from_bytes(data[4:6])
    comment = data[6:end].replace(b"\nPPI 500", b"\nPPI %d" % round(found.ppi or -1))
    return bytes(data[:4] + struct.pack(">H", len(comment) + 2) + comment + data[end:])
