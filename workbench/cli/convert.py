"""`workbench convert`: images and minutiae between formats."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.cli.options import add_ppi, count
from workbench.errors import FormatError, WorkbenchError
from workbench.formats import fingers, read, write_output
from workbench.formats.reading import minutiae_for
from workbench.formats.writing import FORMATS, HOLD_SEVERAL, MINUTIAE_FORMATS, encode, format_of
from workbench.prints import Print, SingularPoint

Marked = tuple[Print, tuple[SingularPoint, ...]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN")
    parser.add_argument("out", type=Path, metavar="OUT", help=f"one of {' '.join(FORMATS.values())}")
    parser.add_argument("--to", choices=FORMATS, help="the format, whatever OUT's extension")
    parser.add_argument("--index", type=int, metavar="N", help="only this print of the file, from 0")
    parser.add_argument("--split", action="store_true", help="cut slaps into fingers, also for images")
    parser.add_argument("--minutiae", metavar="FILE", help="take the minutiae of IN's image from this file")
    parser.add_argument("--most", type=count, metavar="N", help="keep the N most reliable minutiae")
    add_ppi(parser)
    parser.epilog = "Several prints going to a format that holds one are written as OUT-0, OUT-1 and so on."


def run(args: argparse.Namespace) -> int:
    format = args.to or format_of(args.out)
    try:
        marked = [_marked(found, format, args.most) for found in _chosen(args, format)]
        groups = [marked] if format in HOLD_SEVERAL else [[each] for each in marked]
        files = [encode([p for p, _ in group], format, [points for _, points in group]) for group in groups]
    except WorkbenchError as error:
        raise WorkbenchError(f"{args.source}: {error}") from error
    outs = [args.out]
    if len(files) > 1:
        outs = [args.out.with_stem(f"{args.out.stem}-{number}") for number in range(len(files))]
        if taken := next(filter(Path.exists, outs), None):
            raise FormatError(f"{taken} exists, and only a file that you name is replaced.")
    for out, data in zip(outs, files, strict=True):
        write_output(out, data, filter(None, (args.source, args.minutiae)))
        print(f"Wrote {out}")
    return 0


def _chosen(args: argparse.Namespace, format: str) -> list[Print]:
    contents = read(args.source, args.ppi)
    prints = contents.prints
    for record in contents.skipped:
        print(f"Not converted: {record}", file=sys.stderr)
    if args.index is not None:
        if args.index not in range(len(prints)):
            raise FormatError(
                f"There is no print {args.index}: the file holds {len(prints)}, counted from 0."
            )
        prints = [prints[args.index]]
    if args.minutiae:
        if len(prints) > 1 or format not in MINUTIAE_FORMATS:
            raise FormatError("--minutiae needs one print (see --index), and a format that holds minutiae.")
        prints = [replace(prints[0], minutiae=minutiae_for(prints[0], args.minutiae))]
    if args.split or format in MINUTIAE_FORMATS:
        prints = [finger for whole in prints for finger in fingers(whole)]
    return prints


def _marked(found: Print, format: str, most: int | None) -> Marked:
    """With the minutiae that a minutiae format needs: the file's own, or else the extractor's."""
    if format not in MINUTIAE_FORMATS:
        return found, ()
    minutiae = found.minutiae
    points: tuple[SingularPoint, ...] = ()
    if minutiae is None or not found.ppi:
        from workbench.ridges import analyse

        analysis = analyse(found)
        across, down = analysis.resolution.ppi, analysis.resolution.ppi_y
        found = replace(found, ppi=across, ppi_y=None if down == across else down)
        if minutiae is None:
            minutiae, points = analysis.minutiae, analysis.singular_points
    if most:
        minutiae = minutiae.select(np.sort(np.argsort(-minutiae.reliability, kind="stable")[:most]))
    return replace(found, minutiae=minutiae), points
