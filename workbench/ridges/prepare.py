"""Makes the working image: cropped to its texture, at 500 ppi, and with even contrast."""

import cv2
import numpy as np

from workbench.errors import LimitError
from workbench.prints import WORKING_PPI, Array
from workbench.ridges.grids import grow, shrink, smooth
from workbench.ridges.records import CELL, Frame, Resolution
from workbench.ridges.resolution import BLOCK

MAX_WORKING_PIXELS = 30_000_000  # an A4 page at 500 ppi has 24 million
_FAINTEST = 0.08  # of the strongest texture; fainter margins are cropped away


def _textured_span(busy: Array, size: int) -> tuple[int, int]:
    blocks = np.flatnonzero(busy >= _FAINTEST * busy.max())
    return max(int(blocks[0]) * BLOCK - CELL, 0), min(int(blocks[-1] + 1) * BLOCK + CELL, size)


def check_working_size(width: float, height: float) -> None:
    if width * height > MAX_WORKING_PIXELS:
        raise LimitError(
            f"At 500 ppi the print would have {width * height:,.0f} pixels; the limit is "
            f"{MAX_WORKING_PIXELS:,}. Check its resolution, or crop it."
        )


def working_image(pixels: Array, resolution: Resolution, busy: Array) -> tuple[Array, Frame]:
    """The uint8 working image, a whole number of cells in size, and its place in the original."""
    busy = cv2.medianBlur(busy, 3)  # a ruled line or a scanner's border is no reason to keep a margin
    top, bottom = _textured_span(busy.max(axis=1), pixels.shape[0])
    left, right = _textured_span(busy.max(axis=0), pixels.shape[1])
    image = pixels[top:bottom, left:right]
    width = max(round((right - left) * WORKING_PPI / resolution.ppi), 1)
    height = max(round((bottom - top) * WORKING_PPI / resolution.ppi_y), 1)
    check_working_size(width, height)
    sx, sy = (right - left) / width, (bottom - top) / height
    if image.shape != (height, width):
        method = cv2.INTER_AREA if min(sx, sy) > 1.3 else cv2.INTER_CUBIC
        image = cv2.resize(image, (width, height), interpolation=method)
    image = cv2.copyMakeBorder(image, 0, -height % CELL, 0, -width % CELL, cv2.BORDER_REPLICATE)
    return image, Frame((sx, sy), (left + (sx - 1) / 2, top + (sy - 1) / 2))


def normalise(image: Array) -> Array:
    """float32 with zero local mean, positive on ridges, and about unit variance where the print is.

    Texture far fainter than the print's stays faint, so that paper grain is not taken for ridges.
    """
    grey = cv2.GaussianBlur(image.astype(np.float32), (3, 3), 0.7)
    detail = cv2.subtract(grow(smooth(shrink(grey, 4), 1.1), 4), grey, dst=grey)
    variance = smooth(shrink(detail * detail, CELL), 0.9)
    floor = 0.006 * float(smooth(variance, 2).max()) + 0.5
    return cv2.multiply(detail, grow(1 / np.sqrt(variance + floor), CELL), dst=detail)
