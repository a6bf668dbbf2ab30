"""`workbench classify`: the pattern class of each print."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from workbench.classify import TITLES, Decision, classify, model_set
from workbench.cli.options import add_batch, add_settings, names_from, over_prints
from workbench.cli.output import Row, row_of, write_rows
from workbench.prints import CLASSES, Print
from workbench.ridges import RidgeParameters, analyse

_SETTINGS = ("priors", "fusion", "backoff", "accepted_error")
_COLUMNS = (
    *("file", "index", "finger", "class", "backoff"),
    *(f"posterior.{letter}" for letter in CLASSES),
    *("ridge_count", "notes"),
    *(f"likelihoods.{name}.{letter}" for name in TITLES for letter in CLASSES),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_batch(parser)
    add_settings(parser, Decision(), _SETTINGS)
    parser.add_argument(
        "--use",
        type=names_from(TITLES),
        metavar="NAME,...",
        help=f"fuse only these of {', '.join(TITLES)}",
    )
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="a model set from `workbench train`")


def run(args: argparse.Namespace) -> int:
    decision = Decision(**{name: getattr(args, name) for name in _SETTINGS})
    decision = decision.only(*args.use) if args.use else decision
    models = args.models and args.models.resolve()
    model_set(models)  # a bad set is one error, and not one for each print
    rows = map(row_of, over_prints(partial(_classify, decision, models), args))
    return write_rows(rows, args.format, _COLUMNS, table=_for_people)


def _classify(decision: Decision, models: Path | None, impression: Print) -> Row:
    parameters = model_set(models).ridge_parameters if models else RidgeParameters()
    result = classify(analyse(impression, parameters), decision=decision, models=models)
    return {
        "likelihoods": result.likelihoods,
        "posterior": result.posterior,
        "class": result.top,
        "backoff": list(result.backoff),
        "searched": float(result.searched),
        "ridge_count": result.ridge_count,
        "notes": list(result.notes),
    }


def _for_people(row: Row) -> Iterator[Row]:
    finger = [f"Finger {row['finger']}."] if "finger" in row else []
    yield {
        "file": row["file"],
        "index": row["index"],
        "class": row["class"] or "?",
        "backoff": " ".join(row["backoff"]),
        **{letter: f"{row['posterior'][letter]:.3f}" for letter in CLASSES},
        "notes": " ".join(finger + row["notes"]),
    }
