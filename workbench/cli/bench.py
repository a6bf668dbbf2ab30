"""`workbench bench`: speed and memory, as one table."""

import argparse
import platform
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from workbench import __version__
from workbench.batch.workers import available_cores, hold_libraries_to_one_thread
from workbench.cli.options import add_output, names_from
from workbench.cli.output import Row, write_rows
from workbench.cli.progress import ProgressLine
from workbench.evaluation.bench import SECTIONS
from workbench.failures import describe

_COLUMNS = ("section", "name", "value", "unit", "floor", "target", "meets", "note")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sections",
        type=names_from(SECTIONS),
        default=SECTIONS,
        metavar="NAME,...",
        help=f"any of {', '.join(SECTIONS)} (default: all)",
    )
    for kind, example in (("plain", "FVC sets"), ("rolled", "NIST SD4")):
        meaning = f"{kind} prints, such as {example} (default: synthetic ones)"
        parser.add_argument(f"--{kind}", nargs="+", default=[], metavar="PATH", help=meaning)
    parser.add_argument(
        "--card", type=Path, metavar="FILE", help="a tenprint card (default: a synthetic one)"
    )
    parser.add_argument(
        "--quick", action="store_true", help="only check that it runs; the figures mean little"
    )
    add_output(parser)


def run(args: argparse.Namespace) -> int:
    hold_libraries_to_one_thread()
    if args.format == "table":
        print(f"Fingerprint Workbench {__version__}, Python {platform.python_version()}, {platform.system()}")
        print(f"{_processor()}, {available_cores()} cores")
        sources = (", ".join(paths) or "synthetic" for paths in (args.plain, args.rolled))
        print("Plain prints: {}. Rolled prints: {}.\n".format(*sources), flush=True)
    return write_rows(_rows(args), args.format, _COLUMNS, table=_for_people)


def _rows(args: argparse.Namespace) -> Iterator[Row]:
    from workbench.evaluation.bench.inputs import prepare

    rows: list[Row] = []  # a table is aligned only if it comes at once, and printing would disturb the timing
    with tempfile.TemporaryDirectory(prefix="workbench-bench-") as folder, ProgressLine() as progress:
        context = prepare(Path(folder), args.plain, args.rolled, args.card, args.quick, progress)
        for section in args.sections:
            try:
                for figure in import_module(f"workbench.evaluation.bench.{section}").measure(context):
                    rows.append({"section": section, **asdict(figure), "meets": figure.verdict})
            except Exception as error:
                rows.append({"section": section, "file": f"section {section}", "error": describe(error)})
    yield from rows


def _for_people(row: Row) -> Iterator[Row]:
    value = row["value"]
    digits = "-" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    yield {
        "section": row["section"],
        "figure": row["name"],
        "value": f"{digits:>6} {row['unit']}",
        **{name: "" if row[name] is None else f"{row[name]:g}" for name in ("floor", "target")},
        "meets": row["meets"],
        "note": row["note"],
    }


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())
