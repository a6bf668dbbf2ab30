"""`workbench info`: what each image holds."""

import argparse
from collections.abc import Iterator

from workbench.cli.options import add_batch, over_prints
from workbench.cli.output import Row, row_of, write_rows
from workbench.errors import WorkbenchError
from workbench.prints import Print
from workbench.ridges import analyse

COLUMNS = ("file", "index", "width", "height", "ppi", "ppi_source", "minutiae", "quality")
DETAILS = (
    "ppi_y",
    "ppi_overruled",
    "cores",
    "deltas",
    "minutiae_supplied",
    "tone_reversed",
    "label",
    "skipped",
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_batch(parser)


def run(args: argparse.Namespace) -> int:
    rows = (
        {**row_of(found), "skipped": found.skipped} for found in over_prints(_describe, args, split=False)
    )
    return write_rows(rows, args.format, COLUMNS + DETAILS, table=_for_people)


def _describe(impression: Print) -> Row:
    given = {"width": impression.width, "height": impression.height, "label": impression.label}
    try:
        analysis = analyse(impression)
    except WorkbenchError as error:
        return given | {"error": str(error)}
    kinds = [point.kind for point in analysis.singular_points]
    return given | {
        "ppi": round(float(analysis.resolution.ppi), 1),
        "ppi_y": round(float(analysis.resolution.ppi_y), 1),
        "ppi_source": analysis.resolution.source,
        "ppi_overruled": analysis.resolution.overruled,
        "minutiae": len(analysis.minutiae),
        "minutiae_supplied": analysis.minutiae_supplied,
        "quality": round(analysis.quality, 3) if impression.has_image else None,
        "cores": kinds.count("core"),
        "deltas": kinds.count("delta"),
        "tone_reversed": bool(analysis.tone_reversed),
    }


def _for_people(row: Row) -> Iterator[Row]:
    notes = [
        row["label"],
        row["ppi_y"] != row["ppi"] and f"{row['ppi_y']:g} ppi vertically",
        row["ppi_overruled"] and f"the ridges contradict the file's {row['ppi_overruled']:g} ppi",
        row["minutiae_supplied"] and "minutiae from the file",
        row["tone_reversed"] and "light ridges",
        row["skipped"] and not row["index"] and f"not read: {', '.join(row['skipped'])}",
    ]
    yield {name: row[name] for name in COLUMNS} | {"notes": "; ".join(note for note in notes if note)}
