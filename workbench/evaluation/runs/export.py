"""Saves a run as a folder of JSON, CSV and SVG files, with the parameters that made it."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.evaluation.runs.differences import Differences, flattened
from workbench.evaluation.runs.report import HELD_OUT, Report
from workbench.evaluation.runs.svg import svg_of
from workbench.formats import atomic_output, write_output
from workbench.prints import Progress, no_progress
from workbench.sheets import sheet_cell

Row = Mapping[str, Any]


def check_destination(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise WorkbenchError(f"{folder} exists already. Export to a new or empty folder.")


def export(
    report: Report, folder: Path, changes: Differences | None = None, progress: Progress = no_progress
) -> None:
    """`run.json` is written last, so a folder that has it is complete."""
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    document = report.document()
    parameters = flattened(report.parameters) | {"note": HELD_OUT}
    sheets: dict[str, Iterable[Row]] = {
        "parameters": ({"parameter": name, "value": value} for name, value in parameters.items()),
        "figures": figure_rows(document),
        "prints": ({"set": part["name"], **row} for part in document["sets"] for row in part["prints"]),
        "pairs": _pair_rows(report, progress),
        "changed": (
            {"set": c.set.name, "files": c.name, "change": c.detail}
            for c in (changes.changed if changes else ())
        ),
    }
    for name, rows in sheets.items():
        _write_sheet(folder / f"{name}.csv", iter(rows))
    for number, part in enumerate(report.sets, 1):
        prefix = f"{number}-{part.set.dataset.name}-" if len(report.sets) > 1 else ""
        description = json.dumps({"note": HELD_OUT, "parameters": report.parameters})
        for name, view in part.views.items():
            drawing = svg_of(view, part.set.name, part.notes, description)
            write_output(folder / f"{prefix}{name}.svg", drawing.encode())
    write_output(folder / "run.json", json.dumps(document, allow_nan=False).encode() + b"\n")


def figure_rows(document: Row) -> Iterator[Row]:
    """A row for each figure of each set, then of their mean."""
    for part in (*document["sets"], {"name": "mean", "figures": document["mean"], "notes": []}):
        for key, figure in part["figures"].items():
            low, high = figure["interval"] or (None, None)
            notes = " ".join(part["notes"])
            yield {
                "set": part["name"],
                "figure": key,
                "value": figure["value"],
                "low": low,
                "high": high,
                "notes": notes,
            }


def _pair_rows(report: Report, progress: Progress) -> Iterator[Row]:
    for part in report.sets:
        if matching := part.matching:
            keys = [matcher.key for matcher in matching.matchers[1:]]
            scores = np.column_stack([matcher.scores for matcher in matching.matchers[1:]]).round(6)
            for row, values in enumerate(scores):
                if not row % 1000:
                    progress(f"{part.set.name}: pairs", row / len(scores))
                others = (None if value == -np.inf else value for value in values.tolist())
                yield {"set": part.set.name, **matching.record(row), **dict(zip(keys, others, strict=True))}


def _write_sheet(path: Path, rows: Iterator[Row]) -> None:
    """No rows, no file."""
    if not (first := next(rows, None)):
        return
    with (
        atomic_output(path) as partial,
        partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerows([first, map(sheet_cell, first.values())])
        writer.writerows(map(sheet_cell, row.values()) for row in rows)
