"""`workbench search`: the best candidates in a gallery for each print."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict, replace

from workbench.batch import Workers
from workbench.cli.options import add_batch, count, over_prints
from workbench.cli.output import Row, name_of, row_of, write_rows
from workbench.gallery import IN_FULL, Gallery, SearchKey, SearchParameters, SearchResult, search, search_key
from workbench.prints import Print
from workbench.ridges import analyse

_CANDIDATE = ("file", "index", "finger", "score", "stage", "fmr", "gallery_fmr")
_COLUMNS = ("file", "index", "finger", "rank", *(f"candidate.{name}" for name in _CANDIDATE))


def configure(parser: argparse.ArgumentParser) -> None:
    usual = SearchParameters()
    parser.add_argument("gallery", metavar="GALLERY", help="a file made by `workbench enrol`")
    add_batch(parser)
    parser.add_argument(
        "--top",
        type=count,
        default=usual.candidates,
        metavar="N",
        help="candidates to list (default: %(default)s)",
    )
    depth = parser.add_mutually_exclusive_group()
    depth.add_argument(
        "--shortlist",
        type=count,
        default=usual.shortlist,
        metavar="N",
        help="prints that the index passes to the cascade at first (default: %(default)s)",
    )
    depth.add_argument("--full", action="store_true", help="run the cascade on every print")


def run(args: argparse.Namespace) -> int:
    pruning = IN_FULL if args.full else SearchParameters(shortlist=max(args.shortlist, args.top))
    rows = _rows(Gallery(args.gallery), replace(pruning, candidates=args.top), args)
    return write_rows(rows, args.format, _COLUMNS, table=_for_people, sheet=_for_sheets)


def _key(impression: Print) -> SearchKey:
    return search_key(analyse(impression))


def _rows(gallery: Gallery, parameters: SearchParameters, args: argparse.Namespace) -> Iterator[Row]:
    with Workers(args.jobs) as threads:
        for outcome in over_prints(_key, args):
            found = outcome.value and _fields(search(gallery, outcome.value, threads, parameters))
            yield row_of(replace(outcome, value=found))  # type: ignore[arg-type]


def _fields(result: SearchResult) -> Row:
    candidates = [
        {name: getattr(candidate.enrolled.source, name) for name in _CANDIDATE[:3]}
        | {name: getattr(candidate, name) for name in (*_CANDIDATE[3:], "odds")}
        for candidate in result.candidates
    ]
    return {"candidates": candidates, "backoff": list(result.classes), "kept": asdict(result.steps)}


def _for_sheets(row: Row) -> list[Row]:
    return [{**row, "rank": n, "candidate": found} for n, found in enumerate(row["candidates"], 1)] or [row]


def _for_people(row: Row) -> Iterator[Row]:
    kept = row["kept"]
    by_class = f"{kept['by_class']:,}" + (f"+{kept['other_classes']:,}" if kept["other_classes"] else "")
    for line in _for_sheets(row):
        found, first = line.get("candidate"), line.get("rank", 1) == 1
        yield {
            "probe": name_of(row["file"], row["index"], row.get("finger")) if first else "",
            "rank": line.get("rank"),
            "candidate": found and name_of(found["file"], found["index"], found["finger"]),
            "score": found and f"{found['score']:.3f}",
            "another finger scores as high in": found and found["odds"],
            "gallery > class > index": f"{kept['gallery']:,} > {by_class} > {kept['by_index']:,}"
            if first
            else "",
        }
