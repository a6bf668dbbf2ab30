"""What every reader returns: the prints that a file promises, so limits are checked before any is decoded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import LimitError
from workbench.prints import MAX_PIXELS, MAX_PPI, MIN_PPI, Print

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
