"""What every reader returns: the prints that a file promises, so limits are checked before any is decoded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import LimitError
from workbench.prints import MAX_MINUTIAE, MAX_PIXELS, MAX_PPI, MIN_PPI, Minutiae, Print

MAX_FILE_BYTES = 1 << 30
MAX_FILE_PIXELS = 500_000_000
MAX_RECORDS = 1000
CM_PER_INCH = 2.54


@dataclass(frozen=True)
class Entry:
    """One print of a file, not yet decoded."""

    width: int
    height: int
    decode: Callable[[], Print]


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    skipped: list[str] = field(default_factory=list)  # records that hold nothing we read, in words
    text: dict[str, str] = field(default_factory=dict)  # descriptive fields, by their tags


def template_entry(minutiae: Minutiae, width: int, height: int, **details: Any) -> Entry:
    """A print without an image, grown to hold its minutiae if the stated size does not."""
    right, foot = minutiae.xy.max(axis=0, initial=0).tolist()
    size = max(width, round(right) + 1), max(height, round(foot) + 1)
    return Entry(*size, lambda: Print.from_minutiae(minutiae, *size, **details))


def cut(data: bytes, start: int, length: int) -> bytes:
    """Exactly `length` bytes."""
    if length < 0 or start + length > len(data):
        raise ValueError("a record is not all there")
    return data[start : start + length]


def check_minutiae_count(count: int) -> None:
    if count > MAX_MINUTIAE:
        raise LimitError(f"A print has more than {MAX_MINUTIAE:,} minutiae, which is the limit.")


def check_record_count(count: int) -> None:
    if count > MAX_RECORDS:
        raise LimitError(f"The file has more than {MAX_RECORDS:,} records or pages, which is the limit.")


def check_sizes(entries: list[Entry]) -> None:
    for entry in entries:
        if entry.width * entry.height > MAX_PIXELS:
            raise LimitError(
                f"The image is {entry.width:,} x {entry.height:,} pixels; the limit is {MAX_PIXELS:,} in all."
            )
    total = sum(entry.width * entry.height for entry in entries)
    if total > MAX_FILE_PIXELS:
        raise LimitError(f"The file's images have {total:,} pixels; the limit is {MAX_FILE_PIXELS:,}.")


def stated(ppi_x: float, ppi_y: float) -> dict[str, Any]:
    """The `Print` fields for a file's resolution. Placeholders such as -1, 1, 72 and 96 give none."""
    if not all(MIN_PPI <= ppi <= MAX_PPI for ppi in (ppi_x, ppi_y)):
        return {}
    x, y = _nominal(ppi_x), _nominal(ppi_y)
    return {"ppi": x, "ppi_y": None if x == y else y, "ppi_source": "file"}


def _nominal(ppi: float) -> float:
    """Undo the rounding of metric units: 197 px/cm stands for 500 ppi."""
    round_value = round(ppi / 50) * 50
    return float(round_value) if abs(ppi - round_value) <= CM_PER_INCH / 2 else round(float(ppi), 1)
