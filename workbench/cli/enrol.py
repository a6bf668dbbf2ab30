"""`workbench enrol`: add prints to a gallery, list them or remove them."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

from workbench.cli.options import add_output, add_ppi, add_workers, workers_of
from workbench.cli.output import Row, row_of, write_rows
from workbench.cli.progress import ProgressLine
from workbench.errors import WorkbenchError
from workbench.gallery import Enrolled, Gallery, enrol
from workbench.gallery.enrolment import enrolled_from

_PLACE = ("file", "index", "finger")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gallery", metavar="GALLERY", help="the gallery's file; made if it is not there")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file or a folder")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--remove", nargs="+", metavar="PATH", help="erase the prints of these instead")
    action.add_argument("--list", action="store_true", help="show what is enrolled instead")
    add_ppi(parser)
    add_workers(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.paths) == bool(args.list or args.remove):
        raise WorkbenchError("After the gallery, give either the prints to add, --remove PATH... or --list.")
    if "" in (args.remove or ()):  # a shell variable that was not set must not mean this whole folder
        raise WorkbenchError("A path to remove is empty.")
    gallery = Gallery(args.gallery, create=bool(args.paths))
    if args.list:
        return write_rows(map(_row, gallery.prints()), args.format, (*_PLACE, "backoff"))
    rows = _removed(gallery, args) if args.remove else _added(gallery, args)
    return write_rows(rows, args.format, (*_PLACE, "status"))


def _row(entry: Enrolled) -> dict[str, object]:
    source = entry.source
    return {
        "file": source.file,
        "index": source.index,
        "finger": source.finger,
        "backoff": list(entry.classes),
    }


def _added(gallery: Gallery, args: argparse.Namespace) -> Iterator[Row]:
    with workers_of(args) as workers, ProgressLine() as progress:
        for outcome in enrol(gallery, args.paths, workers, ppi=args.ppi, progress=progress):
            yield row_of(replace(outcome, value={"status": outcome.value}))  # type: ignore[arg-type]


def _removed(gallery: Gallery, args: argparse.Namespace) -> Iterator[Row]:
    with workers_of(args) as workers:
        found = {path: enrolled_from(gallery, path, workers) for path in args.remove}
    entries = {entry.id: entry for group in found.values() for entry in group}
    gallery.remove(list(entries))
    yield from (_row(entry) | {"status": "removed"} for entry in entries.values())
    yield from (
        {"file": path, "error": "Nothing from there is enrolled."} for path in found if not found[path]
    )
