"""Ordinary image files, of any depth and colour mode, as 8-bit grey."""

import io
import warnings
from functools import partial
from importlib import import_module
from itertools import count
from typing import Any, Literal

import numpy as np
from PIL import ExifTags, Image, ImageOps

from workbench.formats.entries import Entry, Listing, check_record_count, cut, stated
from workbench.formats.kinds import kind_of
from workbench.prints import Array, Print

# Pillow warns of large images and odd tags. We set our own limits, and damage that matters raises.
warnings.filterwarnings("ignore", module=r"PIL\.")

_PLUGINS = {"PNG": "Png", "JPEG": "Jpeg", "TIFF": "Tiff", "BMP": "Bmp", "JPEG 2000": "Jpeg2K", "PGM": "Ppm"}
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that swap the axes


def listing(data: bytes) -> Listing:
    image = _open(data)
    if image.format == "JPEG2000" and image.mode == "L":
        return Listing([Entry(*image.size, partial(_jpeg_2000, image, data))])
    if image.format != "TIFF":
        return Listing([Entry(*image.size, partial(_print, image))])
    pages = Listing([])
    for page in count():
        try:
            image.seek(page)
        except EOFError:
            break
        check_record_count(page + 1)
        _check_directory(image, data)
        if page and image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
            pages.skipped.append(f"page {page + 1} (a thumbnail)")
        else:
            pages.entries.append(Entry(*image.size, partial(_page, image, page)))
    return pages


def _check_directory(image: Any, data: bytes) -> None:
    """Pillow takes a TIFF directory that is cut short for the last one, and would drop the later pages."""
    start = image.tag_v2.offset
    order: Literal["little", "big"] = "little" if data[:1] == b"I" else "big"
    count_size, tag_size, link_size = (8, 20, 8) if b"+" in data[2:4] else (2, 12, 4)
    tags = int.from_bytes(cut(data, start, count_size), order)
    if int.from_bytes(cut(data, start + count_size + tags * tag_size, link_size), order) != image.tag_v2.next:
        raise ValueError("a page's tags are not all there")


def _open(data: bytes) -> Image.Image:
    """Read the header with the one plugin needed; `Image.open` would import several."""
    kind = kind_of(data)
    assert kind is not None
    name = _PLUGINS[kind.name]
    return getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")(io.BytesIO(data))


def _page(image: Image.Image, page: int) -> Print:
    image.seek(page)
    return _print(image)


def _jpeg_2000(header: Image.Image, data: bytes) -> Print:
    """By OpenCV, since Pillow keeps the GIL for this format: seconds, for a whole card."""
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    return _print(header) if pixels is None else Print(pixels, **stated(*header.info.get("dpi", (0, 0))))


def _print(image: Image.Image) -> Print:
    ppi_x, ppi_y = map(float, image.info.get("dpi", (0, 0)))
    if image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS:
        ppi_x, ppi_y = ppi_y, ppi_x
    ImageOps.exif_transpose(image, in_place=True)
    return Print(_grey(image), **stated(ppi_x, ppi_y))


def _grey(image: Image.Image) -> Array:
    if image.mode[0] in "IF":
        return eight_bit(np.asarray(image))
    if image.has_transparency_data:
        return _flattened(image.convert("RGBA").convert("LA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def _flattened(image: Image.Image) -> Array:
    """Lay a grey image with alpha on white, or on black if all that it shows is light."""
    grey, alpha = image.split()
    shown = np.cumsum(grey.histogram(mask=alpha))
    if not shown[-1]:
        return np.asarray(grey)  # some programs leave an unused alpha channel at zero
    background = 255 if shown[127] > 0.01 * shown[-1] else 0
    return np.asarray(Image.composite(grey, Image.new("L", image.size, background), alpha))


def eight_bit(values: Array) -> Array:
    """Scale deep or float samples by the bits that they use, or stretch them if they use few levels."""
    sample = values.ravel()[:: 1 + 2 * (values.size >> 21)]
    sample = sample[np.isfinite(sample)]
    if not sample.size:
        return np.full(values.shape, 255, np.uint8)
    darkest, lightest = np.percentile(sample, [0.01, 99.99])
    low, high = 0.0, max(1.0, 2 ** np.ceil(np.log2(max(lightest, 0) + 1)) - 1)
    if darkest < 0 or 0 < lightest - darkest < high / 4:
        low, high = darkest, max(lightest, darkest + 1e-12)
    scaled = values.astype(np.float32)
    scaled -= low
    scaled *= 255 / (high - low)
    return (
        np.nan_to_num(scaled, copy=False, nan=255).clip(0, 255, out=scaled).round(out=scaled).astype(np.uint8)
    )
