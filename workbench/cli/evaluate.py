"""`workbench evaluate`: classification and matching figures of labelled folders."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.classify import TITLES, Decision, model_set
from workbench.cli.options import (
    add_output,
    add_ppi,
    add_settings,
    add_workers,
    count,
    names_from,
    workers_of,
)
from workbench.cli.output import Row, write_rows
from workbench.cli.progress import ProgressLine
from workbench.errors import WorkbenchError
from workbench.evaluation.cache import Cache, cache_path
from workbench.evaluation.runs import Report, RunSettings, evaluate, report_of
from workbench.evaluation.runs.differences import Differences, differences, read_earlier
from workbench.evaluation.runs.export import check_destination, export, figure_rows
from workbench.evaluation.runs.report import HELD_OUT
from workbench.evaluation.runs.views import Table
from workbench.match import FUSIONS, PRESETS, default_cascade
from workbench.parameters import updated

_DECISION = ("priors", "backoff", "accepted_error")
_RECORDS = ("ridges", "classify", "decision", "cascade")


def assignment(text: str) -> tuple[str, dict[str, Any]]:
    """An argument type: ridges.enhance.along=3 gives "ridges" and {"enhance": {"along": 3}}."""
    name, _, word = text.partition("=")
    record, *path = name.strip().split(".")
    if record not in _RECORDS or not path or not word:
        raise argparse.ArgumentTypeError(f"must be NAME=VALUE, and NAME start with {'., '.join(_RECORDS)}.")
    try:
        value = json.loads(word.lower())
    except ValueError:
        value = word.strip()
    for part in reversed(path):
        value = {part: value}
    return record, value


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="labelled prints, or a folder of such sets")
    add("--task", choices=RunSettings.tasks, help="only this (default: all that the labels allow)")
    add("--out", type=Path, metavar="FOLDER", help="save JSON, CSV and SVG files in this new folder")
    add("--against", type=Path, metavar="RUN", help="show what changed since a run saved with --out")
    add_settings(parser, Decision(), _DECISION)
    add("--use", type=names_from(TITLES), metavar="NAME,...", help=f"fuse only these of {', '.join(TITLES)}")
    add("--models", type=Path, metavar="FOLDER", help="a model set from `workbench train`")
    add("--preset", choices=PRESETS, default="default", help="whose scores the cascade uses")
    add("--fusion", choices=FUSIONS, help="how stage 2 joins stage 1")
    add(
        "--set",
        type=assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="any parameter, such as ridges.enhance.along=3 or cascade.low=0.2; may be repeated",
    )
    add("--no-baselines", action="store_true", help="skip the other preset and Jiang and Yau's matcher")
    most = RunSettings.impostors
    add("--impostors", type=count, default=most, metavar="N", help=f"most pairs of a set (default: {most})")
    add("--no-cache", action="store_true", help="compute everything, and keep nothing")
    add_ppi(parser)
    add_workers(parser)
    add_output(parser)


def _settings(args: argparse.Namespace) -> RunSettings:
    trained = model_set(args.models)
    decision = Decision(**{name: getattr(args, name) for name in _DECISION})
    settings = RunSettings(
        trained.ridge_parameters,
        trained.parameters,
        decision.only(*args.use) if args.use else decision,
        default_cascade(args.preset, args.fusion),
        args.models and trained.folder,
        args.ppi,
        (args.task,) if args.task else RunSettings.tasks,
        not args.no_baselines,
        args.impostors,
    )
    for record, values in args.set:
        if record == "cascade" and {"preset", "fusion"} & set(values):
            raise WorkbenchError("Use --preset and --fusion for those, which also set fitting thresholds.")
        settings = replace(settings, **{record: updated(getattr(settings, record), values)})
    if settings.cascade.low > settings.cascade.high:
        raise WorkbenchError("cascade.low must not be above cascade.high.")
    return settings


def run(args: argparse.Namespace) -> int:
    settings, earlier = _settings(args), args.against and read_earlier(args.against)
    if args.out:
        check_destination(args.out)
    cache = Cache(None if args.no_cache else cache_path())
    with cache, workers_of(args) as workers, ProgressLine() as progress:
        report = report_of(evaluate(args.folders, settings, workers, cache, progress), progress)
        changes = differences(earlier, report) if earlier else None
        if args.out:
            export(report, args.out, changes, progress)
    failures = [
        {"file": str(part.dataset.entries[entry].path), "error": reason}
        for part in report.run.sets
        for entry, reason in sorted(part.failures.items())
    ]
    if args.format == "csv":
        print(HELD_OUT, file=sys.stderr)
        columns = ("set", "figure", "value", "low", "high", "notes", "file")
        return write_rows([*figure_rows(report.document()), *failures], "csv", columns)
    if args.format == "json":
        return write_rows([*_json_rows(report, changes), *failures], "json", ())
    _show(report, changes)
    return write_rows(failures, "table", ())


def _json_rows(report: Report, changes: Differences | None) -> Iterator[Row]:
    document, parameters = report.document(), report.parameters
    mean = [{"name": "mean", "figures": document["mean"], "notes": []}] if document["mean"] else []
    for part in document["sets"] + mean:
        figures = part["figures"].items()
        yield {
            "set": part["name"],
            **{key: figure["value"] for key, figure in figures},
            "intervals": {key: figure["interval"] for key, figure in figures if figure["interval"]},
            "notes": [*part["notes"], HELD_OUT],
            "parameters": parameters,
        }
    for case in changes.changed if changes else ():
        yield {"set": case.set.name, "files": [*map(case.set.file, case.entries)], "change": case.detail}


def _show(report: Report, changes: Differences | None) -> None:
    if changes:
        tables = changes.tables
    elif len(report.sets) > 1:
        tables = [report.summary()]
    else:
        tables = [view for view in report.sets[0].views.values() if isinstance(view, Table)]
    for table in tables:
        print(table.title if table.rows else f"{table.title}: none")
        rows = (
            {name: cell.text for name, cell in zip(table.headings, row, strict=True)} for row in table.rows
        )
        write_rows(rows, "table", (), table=lambda row: [row])
        print()
    changed = changes.changed if changes else ()
    write_rows(({"changed": c.name, "how": c.detail} for c in changed), "table", ("changed", "how"))
    notes = ({"set": part.set.name, "note": note} for part in report.sets for note in part.notes)
    write_rows(notes, "table", ("set", "note"))
    print(HELD_OUT)
