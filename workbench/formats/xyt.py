"""NBIS minutiae lists: a line of x, y, angle and perhaps quality for each."""

import io
import re

import numpy as np

from workbench.errors import FormatError
from workbench.formats.entries import Listing, check_minutiae_count, template_entry
from workbench.formats.templates import quality_of, reliability_of
from workbench.prints import MAX_MINUTIAE, Array, Minutiae, Print

_MARGIN = 16  # px around the minutiae, in place of the image size that the file leaves out
_ROW = re.compile(r"(\d{1,5})[\s,;]+(\d{1,5})[\s,;]+(\d{1,3})(?:[\s,;]+(\d{1,3}))?[\s,;]*", re.ASCII)
_MAX_CHARACTERS = 200 * MAX_MINUTIAE


def listing(data: bytes) -> Listing:
    width, height = (_rows(data)[:, :2].max(axis=0) + _MARGIN).tolist()
    return Listing([template_entry(minutiae_of(data, height), width, height)])


def minutiae_of(data: bytes, height: int) -> Minutiae:
    """In either NBIS convention. `height` is that of the image, since y usually counts from its foot."""
    x, y, degrees, quality = _rows(data).T
    if _is_m1(x, y, degrees):
        return Minutiae.of(np.column_stack([x, y]), np.radians(-2 * degrees), 0, reliability_of(quality))
    return Minutiae.of(
        np.column_stack([x, height - y]), np.radians(180 - degrees), 0, reliability_of(quality)
    )


def _rows(data: bytes) -> Array:
    rows = []
    lines = io.StringIO(data[:_MAX_CHARACTERS].decode("utf-8-sig", "replace"), newline=None)
    for number, line in enumerate(lines, 1):
        if text := line.partition("#")[0].strip():
            match = _ROW.fullmatch(text)
            if not match or int(match[3]) > 360:
                raise FormatError(
                    f"Line {number} should be whole numbers for x, y, angle (0 to 360) and perhaps quality, "
                    f"not {text[:40]!r}."
                )
            rows.append([int(value) for value in match.groups("0")])
            check_minutiae_count(len(rows))
    if len(data) > _MAX_CHARACTERS or not rows:
        raise FormatError("The file is not a list of minutiae.")
    return np.array(rows)


def _is_m1(x: Array, y: Array, angle: Array) -> bool:
    """`mindtct -m1` counts in 2 degrees: all are below 180, and neighbours lie parallel only when doubled."""
    if angle.max() >= 180 or len(angle) < 8:
        return False
    nearest = np.argsort(np.hypot(x - x[:, None], y - y[:, None]))[:, 1:3]
    turn = np.radians(angle[nearest] - angle[:, None])
    return bool(np.cos(4 * turn).mean() > np.cos(2 * turn).mean())


def encode(found: Print) -> bytes:
    """In the default convention of NBIS."""
    minutiae = found.minutiae
    assert minutiae is not None
    x, row = np.rint(minutiae.xy).clip(0, (found.width - 1, found.height - 1)).astype(int).T
    degrees = np.rint(180 - np.degrees(minutiae.angle)).astype(int) % 360
    rows = zip(x, found.height - row, degrees, quality_of(minutiae), strict=True)
    return "".join(" ".join(map(str, values)) + "\n" for values in rows).encode()
