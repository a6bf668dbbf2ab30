"""Options that several commands share."""

import argparse
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from workbench.batch import Outcome, Workers, each_print
from workbench.cli.progress import ProgressLine
from workbench.parameters import settings_of
from workbench.prints import MAX_PPI, MIN_PPI, Print

T = TypeVar("T")


def number(low: float, high: float) -> Callable[[str], float]:
    """An argument type: a number from `low` to `high`."""

    def parse(text: str) -> float:
        with suppress(ValueError):
            if low <= float(text) <= high:
                return float(text)
        raise argparse.ArgumentTypeError(f"must be a number from {low:g} to {high:g}, not {text!r}")

    return parse


def count(text: str) -> int:
    """An argument type: a whole number from 1."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def names_from(choices: Collection[str]) -> Callable[[str], list[str]]:
    """An argument type: some of `choices`, parted by commas. Case, and - against _, make no difference."""
    known = {choice.replace("_", "-"): choice for choice in choices}

    def names(text: str) -> list[str]:
        words = text.lower().replace("_", "-").replace(",", " ").split()
        if unknown := [word for word in words or [text] if word not in known]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(choices)}")
        return [known[word] for word in dict.fromkeys(words)]

    return names


resolution = number(MIN_PPI, MAX_PPI)


def add_ppi(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ppi", type=resolution, metavar="N", help="resolution, in place of the files' own")


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=count, metavar="N", help="cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def workers_of(args: argparse.Namespace) -> Workers:
    return Workers(args.jobs, args.scheduler, processes=True)


def add_output(parser: argparse.ArgumentParser) -> None:
    """Sets `args.format` to "table", "json" or "csv"."""
    group = parser.add_mutually_exclusive_group()
    for name, meaning in (("json", "one JSON object a line"), ("csv", "a sheet")):
        group.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=meaning)
    parser.set_defaults(format="table")


def add_settings(parser: argparse.ArgumentParser, record: object, names: Sequence[str]) -> None:
    """An option for each named field of a parameter record, with its range and default."""
    for name in names:
        rule, default = settings_of(record)[name], getattr(record, name)
        kind: dict[str, Any] = (
            {"type": number(*rule.limits), "metavar": "X"} if rule.limits else {"choices": rule.choices}
        )
        meaning = f"{rule.help[0].lower()}{rule.help[1:]} (default: {default})"
        parser.add_argument(f"--{name.replace('_', '-')}", default=default, help=meaning, **kind)


def add_batch(parser: argparse.ArgumentParser) -> None:
    """PATH..., --ppi, --jobs, --scheduler, --json and --csv."""
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder")
    add_ppi(parser)
    add_workers(parser)
    add_output(parser)


def over_prints(
    work: Callable[[Print], T],
    args: argparse.Namespace,
    paths: Sequence[str] | None = None,
    *,
    split: bool = True,
) -> Iterator[Outcome[T]]:
    """Apply `work` to every print that the options of `add_batch` name, showing progress."""
    with workers_of(args) as workers, ProgressLine() as progress:
        yield from each_print(
            work, paths or args.paths, workers, ppi=args.ppi, split=split, progress=progress
        )
