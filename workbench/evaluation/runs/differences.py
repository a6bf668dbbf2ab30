"""Two runs side by side: the parameters, figures, prints and pairs that changed."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from workbench.errors import FormatError
from workbench.evaluation.runs.report import FORMAT, FORMAT_VERSION, Report, SetReport
from workbench.evaluation.runs.views import Case, Cell, Figure, Selection, Table, number_text
from workbench.evaluation.sheets import read_text


@dataclass(frozen=True)
class EarlierSet:
    figures: dict[str, float | None]
    files: frozenset[str]
    classes: dict[str, str]  # file -> class, or "none"
    accepted: frozenset[frozenset[str]] | None  # pairs of files; None if it had no matching


@dataclass(frozen=True)
class Earlier:
    """As much of a run as another can be set against."""

    parameters: dict[str, Any]
    mean: dict[str, float | None]
    sets: dict[str, EarlierSet]


@dataclass(frozen=True)
class Differences:
    tables: list[Table]
    changed: list[Case]


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested values under dotted names."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        flat |= flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


def earlier_from(document: Mapping[str, Any]) -> Earlier:
    def values(figures: dict[str, Any]) -> dict[str, float | None]:
        return {key: None if each["value"] is None else float(each["value"]) for key, each in figures.items()}

    def earlier_set(part: dict[str, Any]) -> EarlierSet:
        accepted = (
            frozenset((pair["a"], pair["b"])) for pair in part["pairs"] if pair["decision"] == "accept"
        )
        classes = {each["file"]: str(each["class"] or "none") for each in part["prints"]}
        pairs = frozenset(accepted) if part["pairs"] else None
        return EarlierSet(values(part["figures"]), frozenset(part["files"]), classes, pairs)

    sets = {part["name"]: earlier_set(part) for part in document["sets"]}
    return Earlier(flattened(document["parameters"]), values(document["mean"]), sets)


def read_earlier(path: Path) -> Earlier:
    """From an exported folder, or from its `run.json`."""
    path = path / "run.json" if path.is_dir() else path
    try:
        document = json.loads(read_text(path))
        if (document["format"], document["format_version"]) != (FORMAT, FORMAT_VERSION):
            raise ValueError
        return earlier_from(document)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise FormatError(
            f"{path} is not a run in format version {FORMAT_VERSION}, or is damaged."
        ) from error


def differences(earlier: Earlier, report: Report) -> Differences:
    """Sets are paired by name, unless each run has only one."""
    now = flattened(report.parameters)
    parameters = [
        [Cell(name), Cell(str(earlier.parameters.get(name))), Cell(str(value))]
        for name, value in now.items()
        if earlier.parameters.get(name) != value
    ]
    rows, changed = list(_figure_rows("Mean", earlier.mean, report.mean())), []
    for current in report.sets:
        alone = len(report.sets) == len(earlier.sets) == 1
        before = next(iter(earlier.sets.values())) if alone else earlier.sets.get(current.set.name)
        if before is None:
            rows.append([Cell(f"{current.set.name}: not in the earlier run"), Cell(""), Cell(""), Cell("")])
            continue
        for what, cases in (("Prints", _changed_prints), ("Pairs", _changed_pairs)):
            if (found := cases(before, current)) is not None:
                title = f"{current.set.name}: {what} that changed"
                behind = partial(Selection, title, np.arange(len(found)), found.__getitem__)
                rows.append([Cell(title, behind), Cell(""), Cell(""), Cell(f"{len(found):,}", behind)])
                changed += found
        rows += _figure_rows(current.set.name, before.figures, current.figures)
    tables = [
        Table("changed-parameters", "Parameters that differ", ("", "Earlier", "This run"), parameters),
        Table("changed-figures", "Figures side by side", ("", "Earlier", "This run", "Change"), rows),
    ]
    return Differences(tables, changed)


def _figure_rows(name: str, before: dict[str, float | None], figures: list[Figure]) -> Iterator[list[Cell]]:
    for figure in figures:
        if (old := before.get(figure.key)) is not None:
            step = figure.value - old
            change = f"{100 * step:+.2f} pt" if figure.percent else f"{step:+.3f}"
            cells = [
                Cell(number_text(old, figure.percent)),
                figure.cell,
                Cell(change if abs(step) > 1e-9 else ""),
            ]
            yield [Cell(f"{name}: {figure.title}"), *cells]


def _changed_prints(before: EarlierSet, current: SetReport) -> list[Case] | None:
    if not (current.classes and before.classes):
        return None
    cases = []
    for row, entry in enumerate(current.classes.entries):
        facts = current.classes.record(row)
        new = facts["class"] or "none"
        if (old := before.classes.get(facts["file"], new)) != new:
            cases.append(Case(current.set, (entry,), f"label {facts['label']}: was {old}, now {new}"))
    return cases


def _changed_pairs(before: EarlierSet, current: SetReport) -> list[Case] | None:
    if not current.matching or before.accepted is None:
        return None
    matching, cases = current.matching, []
    files = current.set.files
    for row, (a, b) in enumerate(matching.pairs.entries.tolist()):
        pair, accepted = frozenset((files[a], files[b])), matching.route.accepted[row]
        if pair <= before.files and accepted != (pair in before.accepted):
            kind = "genuine" if matching.genuine[row] else "impostor"
            cases.append(Case(current.set, (a, b), f"{kind}: {'now' if accepted else 'no longer'} accepted"))
    return cases
