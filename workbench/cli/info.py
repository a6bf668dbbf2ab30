"""`workbench info`: what each image holds."""

import argparse

from workbench.cli.options import add_batch, over_prints
from workbench.cli.output import Row, row_of, write_rows
from workbench.prints import Print
from workbench.ridges import analyse

COLUMNS = ("file", "index", "width", "height", "ppi", "ppi_source", "minutiae", "quality")
DETAILS = ("ppi_y", "ppi_overruled", "cores", "deltas", "minutiae_supplied", "tone_reversed", "label")


def configure(parser: argparse.ArgumentParser) -> None:
    add_batch(parser)


def run(args: argparse.Namespace) -> int:
    rows = map(row_of, over_prints(_describe, args, split=False))
    return write_rows(rows, args.format, COLUMNS if args.format == "table" else COLUMNS + DETAILS)


def _describe(impression: Print) -> Row:
    analysis = analyse(impression)
    kinds = [point.kind for point in analysis.singular_points]
    return {
        "width": impression.width,
        "height": impression.height,
        "ppi": round(float(analysis.resolution.ppi), 1),
        "ppi_source": analysis.resolution.source,
        "minutiae": len(analysis.minutiae),
        "quality": round(analysis.quality, 3) if impression.has_image else None,
        "ppi_y": round(float(analysis.resolution.ppi_y), 1),
        "ppi_overruled": analysis.resolution.overruled,
        "cores": kinds.count("core"),
        "deltas": kinds.count("delta"),
        "minutiae_supplied": analysis.minutiae_supplied,
        "tone_reversed": bool(analysis.tone_reversed),
        "label": impression.label,
    }
