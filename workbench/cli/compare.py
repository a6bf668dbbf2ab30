"""`workbench compare`: every pair of some prints, or each of them against each of some others."""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from workbench.batch import Outcome, each_print
from workbench.cli.options import add_batch, number, workers_of
from workbench.cli.output import Row, name_of, row_of, write_rows
from workbench.cli.progress import ProgressLine
from workbench.errors import WorkbenchError
from workbench.match import Cascade, Template, decide_all, default_cascade, odds_text, score_pairs, template
from workbench.parameters import settings_of
from workbench.prints import Array, Print
from workbench.ridges import analyse

_FIELDS = ("ms", "mo", "score", "stage", "decision", "fmr")
_COLUMNS = ("a", "b", *_FIELDS, "a_index", "b_index", "a_finger", "b_finger", "file", "index")
_THRESHOLDS = ("low", "high", "threshold", "alone")
_CHUNK_ROWS = 16  # a template is packed, and perhaps sent, once for about this many pairs
_MOST_PAIRS = 65_536  # in one chunk


def configure(parser: argparse.ArgumentParser) -> None:
    add_batch(parser)
    parser.add_argument("--against", nargs="+", metavar="PATH", help="compare each print with each of these")
    rules = settings_of(Cascade)
    parser.add_argument(
        "--preset", choices=rules["preset"].choices, default="default", help="whose scores to use"
    )
    parser.add_argument("--fusion", choices=rules["fusion"].choices, help="how stage 2 joins stage 1")
    for name in _THRESHOLDS:
        parser.add_argument(f"--{name}", type=number(0, 1), metavar="SCORE", help=rules[name].help)


def run(args: argparse.Namespace) -> int:
    chosen = {name: getattr(args, name) for name in _THRESHOLDS if getattr(args, name) is not None}
    cascade = replace(default_cascade(args.preset, args.fusion), **chosen)
    if cascade.low > cascade.high:
        raise WorkbenchError(f"TL ({cascade.low:g}) must not be above TH ({cascade.high:g}).")
    return write_rows(_rows(args, cascade), args.format, _COLUMNS, table=_for_people)


def _rows(args: argparse.Namespace, cascade: Cascade) -> Iterator[Row]:
    with workers_of(args) as workers, ProgressLine() as progress:
        read = partial(each_print, _template, workers=workers, ppi=args.ppi, progress=progress)
        first, second = list(read(args.paths)), list(read(args.against or []))
        yield from (row_of(found) for found in first + second if found.error)
        if len(first) == 1 and not second and not first[0].error:
            raise WorkbenchError("There is only one print. Name another, or use --against.")

        prints = [found for found in first + second if not found.error]
        split = sum(not found.error for found in first) if args.against else None
        total = split * (len(prints) - split) if split is not None else math.comb(len(prints), 2)
        tasks = (_task(prints, pairs) for pairs in _pair_chunks(len(prints), split))
        done = 0
        for pairs, columns in workers.map(partial(_score, cascade), tasks):
            yield from _pair_rows(prints, pairs, columns)
            done += len(pairs)
            progress(f"{done:,} of {total:,} pairs", done / total)


def _template(impression: Print) -> Template:
    return template(analyse(impression))


def _pair_chunks(count: int, split: int | None) -> Iterator[Array]:
    """(n, 2) indices, in order: all pairs, or each print before `split` with each from there on."""
    rows = np.arange(count if split is None else split)
    first_partner = rows + 1 if split is None else np.full_like(rows, split)
    ends = np.cumsum(count - first_partner)
    total = int(ends[-1]) if len(ends) else 0
    size = min(max(_CHUNK_ROWS * count, 1), _MOST_PAIRS)
    for start in range(0, total, size):
        serial = np.arange(start, min(start + size, total))
        row = np.searchsorted(ends, serial, side="right")
        yield np.column_stack([row, count - (ends[row] - serial)])


def _task(prints: Sequence[Outcome[Any]], pairs: Array) -> tuple[Array, list[Any], Array]:
    """A chunk with only the templates that it needs, as a cluster must be sent them."""
    needed, local = np.unique(pairs, return_inverse=True)
    return pairs, [prints[index].value for index in needed], local.reshape(-1, 2)


def _score(cascade: Cascade, task: tuple[Array, list[Template], Array]) -> tuple[Array, list[list[Any]]]:
    """The chunk's pairs, and a list for each of `_FIELDS`."""
    pairs, templates, local = task
    scores = score_pairs(templates, local, cascade)
    decided = decide_all(scores, cascade)
    decision = np.select([decided.no_value, decided.accepted], ["no value", "accept"], "reject")
    mo = np.where(decided.stage == 2, scores.mo, np.nan)
    columns = (scores.ms, mo, decided.score, decided.stage, decision, decided.fmr)
    return pairs, [[None if value != value else value for value in column.tolist()] for column in columns]


def _pair_rows(prints: Sequence[Outcome[Any]], pairs: Array, columns: list[list[Any]]) -> Iterator[Row]:
    for (i, j), *values in zip(pairs.tolist(), *columns, strict=True):
        a, b = prints[i], prints[j]
        row = {"a": a.file, "b": b.file, **dict(zip(_FIELDS, values, strict=True))}
        yield row | {"a_index": a.index, "b_index": b.index, "a_finger": a.finger, "b_finger": b.finger}


def _for_people(row: Row) -> Iterator[Row]:
    yield {
        **{side: name_of(row[side], row[f"{side}_index"], row[f"{side}_finger"]) for side in "ab"},
        **{name: None if row[name] is None else f"{row[name]:.3f}" for name in ("ms", "mo", "score")},
        "stage": row["stage"],
        "decision": row["decision"],
        "false match rate": None if row["fmr"] is None else odds_text(row["fmr"]),
    }
