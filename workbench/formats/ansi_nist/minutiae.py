"""The minutiae of a type-9 record, from its EFS, M1 or standard fields."""

import numpy as np

from workbench.formats.ansi_nist.records import Record
from workbench.formats.entries import CM_PER_INCH, check_minutiae_count
from workbench.formats.templates import reliability_of
from workbench.prints import Array, Minutiae, MinutiaKind

UNITS_PER_INCH = 2540  # EFS and standard positions count in 10 micrometres
EFS_KINDS = {"X": MinutiaKind.OTHER, "E": MinutiaKind.ENDING, "B": MinutiaKind.BIFURCATION}
_STANDARD_KINDS = {"A": MinutiaKind.ENDING, "B": MinutiaKind.BIFURCATION}
_EFS, _M1, _STANDARD = 331, 137, 12


def has_minutiae(record: Record) -> bool:
    return any(record.fields.get(number) for number in (_EFS, _M1, _STANDARD))


def minutiae_of(record: Record, ppi: tuple[float, float], height: int | None) -> Minutiae:
    """In the pixels of an image of that resolution and height. `height` is None if there is no image."""
    number = next(number for number in (_EFS, _M1, _STANDARD) if record.fields.get(number))
    rows = record.rows(number)
    check_minutiae_count(len(rows))
    if number == _M1:
        return _m1(record, rows, np.array(ppi))
    scale = np.array(ppi) / UNITS_PER_INCH
    return _efs(record, rows, scale) if number == _EFS else _standard(rows, scale, height)


def scale_of(record: Record, first: int) -> tuple[float, float]:
    """Pixels per inch from three fields in a row: the units, then across and down. Zeros if unstated."""
    factor = {1: 1.0, 2: CM_PER_INCH}.get(record.number(first), 0.0)
    return record.number(first + 1) * factor, record.number(first + 2) * factor


def _efs(record: Record, rows: list[list[str]], scale: Array) -> Minutiae:
    region = [*next(iter(record.rows(300)), []), "", "", "", ""]
    offset = _integers([[item or "0" for item in region[2:4]]])
    values = _integers([row[:3] for row in rows])
    kinds = [EFS_KINDS.get(row[3], MinutiaKind.OTHER) for row in rows]
    return Minutiae.of((values[:, :2] + offset) * scale, np.radians(-values[:, 2]), kinds)


def _m1(record: Record, rows: list[list[str]], ppi: Array) -> Minutiae:
    values = _integers([row[1:6] for row in rows])
    own = np.array(scale_of(record, 130))
    scale = ppi / own if own.all() and not np.allclose(own, ppi, rtol=0.01) else 1
    kinds = np.where(np.isin(values[:, 3], list(MinutiaKind)), values[:, 3], 0)
    return Minutiae.of(
        values[:, :2] * scale, np.radians(-2 * values[:, 2]), kinds, reliability_of(values[:, 4])
    )


def _standard(rows: list[list[str]], scale: Array, height: int | None) -> Minutiae:
    """Positions are XXXXYYYYTTT, or five digits each, up from the foot. The angle points outward."""
    places = [(row[1], (len(row[1]) - 3) // 2) for row in rows]
    values = _integers([[text[:size], text[size:-3], text[-3:]] for text, size in places])
    x, up = (values[:, :2] * scale).T
    kinds = [_STANDARD_KINDS.get("".join(row[3:4]), MinutiaKind.OTHER) for row in rows]
    y = (up.max() if height is None else height) - up
    return Minutiae.of(np.column_stack([x, y]), np.radians(180 - values[:, 2]), kinds)


def _integers(rows: list[list[str]]) -> Array:
    try:
        return np.array([[int(item) for item in row] for row in rows], np.int32).astype(float)
    except (ValueError, OverflowError) as error:
        raise ValueError("a minutia is not made of whole numbers") from error
