"""Writes rows to standard output as they come: a table for people, JSON lines or a sheet."""

import csv
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from workbench.batch import Outcome
from workbench.cli.progress import erase_line
from workbench.sheets import sheet_cell

Row = Mapping[str, Any]
"""Plain Python values by field name. A row with the field `error` is a failure."""

_FLUSH_SECONDS = 0.005  # prints reach a pipe one by one, and pairs in bulk
_SIZING_ROWS = 100  # a table takes its column widths from this many rows


def name_of(file: str, index: int | None, finger: int | None) -> str:
    """One print in a table's cell. The first print of a file goes by the file's name."""
    return file + (f" #{index}" if index else "") + (f" finger {finger}" if finger else "")


def row_of(outcome: Outcome[Any]) -> Row:
    """`file, index` (and `finger`, in a slap), then the error or the fields of the value."""
    place = {"file": outcome.file, "index": outcome.index, "finger": outcome.finger}
    place = {name: value for name, value in place.items() if value is not None}
    return place | ({"error": outcome.error} if outcome.error else outcome.value or {})


def write_rows(
    rows: Iterable[Row],
    format: str,
    columns: Sequence[str],
    *,
    table: Callable[[Row], Iterable[Row]] | None = None,
    sheet: Callable[[Row], Iterable[Row]] | None = None,
) -> int:
    """Write `rows` and return the exit status: 1 if any was a failure.

    JSON holds each row whole. A sheet has `columns` and `error`; "posterior.A" names a nested value.
    A table has `columns` too. `table` and `sheet` may reshape each good row into any number of
    flat rows; the columns of such a table are the fields of its rows.
    """
    failed = False

    def shaped(reshape: Callable[[Row], Iterable[Row]] | None) -> Iterator[Row]:
        nonlocal failed
        flushed = 0.0
        for row in rows:
            failed |= "error" in row
            yield from reshape(row) if reshape and "error" not in row else [row]
            if time.monotonic() > flushed + _FLUSH_SECONDS:
                sys.stdout.flush()
                flushed = time.monotonic()

    if format == "json":
        for row in shaped(None):
            _write_line(json.dumps(row, allow_nan=False))
    elif format == "csv":
        _write_sheet(shaped(sheet), [*columns, "error"])
    else:
        _write_table(shaped(table or (lambda row: [{name: _lookup(row, name) for name in columns}])))
    return int(failed)


def _write_line(text: str) -> None:
    if getattr(sys.stdout, "line_buffering", False):  # a terminal
        erase_line()
    sys.stdout.write(f"{text}\n")


def _lookup(row: Any, column: str) -> Any:
    for name in column.split("."):
        row = row.get(name) if row else None
    return "; ".join(map(str, row)) if isinstance(row, list | tuple) else row


def _write_sheet(rows: Iterator[Row], columns: list[str]) -> None:
    class Lines:
        def write(self, line: str) -> None:
            _write_line(line.removesuffix("\r\n"))

    writer = csv.writer(Lines())
    writer.writerow(columns)
    writer.writerows([sheet_cell(_lookup(row, name)) for name in columns] for row in rows)


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else repr(text)[1:-1]  # a name must not steer the terminal


def _write_table(rows: Iterator[Row]) -> None:
    first = list(islice(rows, _SIZING_ROWS))
    good = [row for row in first if "error" not in row]
    widths: dict[str, int] = {}
    for row in chain(first, rows):
        if "error" in row:
            name = name_of(row["file"], row.get("index"), row.get("finger"))
            _write_line(f"{_cell(name)}: error: {_cell(row['error'])}")
            continue
        if not widths:
            widths = {name: max(len(name), *(len(_cell(r[name])) for r in good or [row])) for name in row}
            _write_line("  ".join(name.ljust(width) for name, width in widths.items()).rstrip())
        _write_line("  ".join(_cell(row[name]).ljust(width) for name, width in widths.items()).rstrip())
