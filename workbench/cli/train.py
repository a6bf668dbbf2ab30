"""`workbench train`: fit models to labelled prints, and print their out-of-fold figures."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

from workbench.cli.options import add_output, count
from workbench.cli.output import write_rows
from workbench.cli.progress import ProgressLine
from workbench.errors import WorkbenchError

PARTS = ("classifiers", "flow", "matcher")
"""Each is a module of `evaluation.training` with `train_<part>(data, out, seed, progress)`."""
_EXTRA = ("torch", "sklearn", "onnx")


def _seed(text: str) -> int:
    if not 0 <= int(text) < 2**32:
        raise argparse.ArgumentTypeError(f"must be from 0 to {2**32 - 1}, not {text}")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a labelled folder, or a folder of them")
    parser.add_argument(
        "--out", type=Path, default=Path("models"), metavar="FOLDER", help="for the models (default: models)"
    )
    parser.add_argument(
        "--part", choices=PARTS, default=PARTS[0], help="what to train (default: classifiers)"
    )
    parser.add_argument(
        "--seed", type=_seed, default=0, metavar="N", help="of every random choice (default: 0)"
    )
    parser.add_argument("--jobs", type=count, metavar="N", help="cores for the classifiers (default: all)")
    add_output(parser)


def _trainer(part: str) -> Any:
    try:
        return getattr(import_module(f"workbench.evaluation.training.{part}"), f"train_{part}")
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA:
            raise
        raise WorkbenchError(
            f"Training needs {error.name}. Install it with: pip install -e '.[train]'"
        ) from None


def run(args: argparse.Namespace) -> int:
    if not args.data.is_dir():
        raise WorkbenchError(f"{args.data} is not a folder.")
    train = _trainer(args.part)
    with ProgressLine() as progress:
        if args.part != "classifiers":
            args.out.mkdir(parents=True, exist_ok=True)
            train(args.data, args.out, args.seed, progress)
            return 0
        figures = train(args.data, args.out, args.seed, progress, jobs=args.jobs)
    skipped = [{"file": file, "error": reason} for file, reason in figures["skipped"].items()]
    columns = ["figure", "prints", "value", "low", "high", "unit"]
    return write_rows(
        [*figures["rows"], *skipped], args.format, [*columns, "file"] if args.format == "csv" else columns
    )
