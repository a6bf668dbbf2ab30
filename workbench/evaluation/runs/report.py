"""Everything that is shown or saved of a run."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.evaluation.runs.classification import ClassificationResults
from workbench.evaluation.runs.matching import MatchingResults
from workbench.evaluation.runs.records import Run, SetRun
from workbench.evaluation.runs.views import Case, Cell, Chart, Figure, Selection, Table
from workbench.prints import Progress, no_progress

FORMAT = "fingerprint-workbench evaluation"
FORMAT_VERSION = 1
HELD_OUT = (
    "Figures on prints that the models were trained on are not held-out figures. The shipped models were "
    "fitted on NIST SD4 and SD14, the FVC2002 and FVC2004 B sets and Neurotechnology's U.are.U samples."
)


@dataclass(frozen=True, eq=False)
class SetReport:
    set: SetRun
    classes: ClassificationResults | None
    matching: MatchingResults | None
    figures: list[Figure]
    views: dict[str, Table | Chart]  # by name
    notes: list[str]

    def failures(self) -> Selection:
        rows, reasons = np.array(sorted(self.set.failures)), self.set.failures
        return Selection("Prints that failed", rows, lambda entry: Case(self.set, (entry,), reasons[entry]))


@dataclass(frozen=True, eq=False)
class Report:
    run: Run
    sets: list[SetReport]

    @property
    def parameters(self) -> dict[str, Any]:
        """All that decides the figures, as plain values."""
        settings = self.run.settings
        plain = {"models": settings.models and str(settings.models), "tasks": list(settings.tasks)}
        return asdict(settings) | plain | {"versions": self.run.versions}

    def mean(self) -> list[Figure]:
        """Each figure's mean over the sets that have it, where several do."""
        alike: dict[str, list[Figure]] = {}
        for figure in (figure for each in self.sets for figure in each.figures if not np.isnan(figure.value)):
            alike.setdefault(figure.key, []).append(figure)
        return [
            Figure(key, group[0].title, float(np.mean([figure.value for figure in group])), group[0].percent)
            for key, group in alike.items()
            if len(group) > 1
        ]

    def summary(self) -> Table:
        """Every figure of every set, with the mean."""
        columns = [{figure.key: figure for figure in each.figures} for each in self.sets]
        headings = [each.set.name for each in self.sets]
        titles = {key: figure.title for column in columns for key, figure in column.items()}
        if mean := self.mean():
            columns, headings = [{figure.key: figure for figure in mean}, *columns], ["Mean", *headings]
        rows = [
            [Cell(title), *(column[key].cell if key in column else Cell("") for column in columns)]
            for key, title in titles.items()
        ]
        counts = [Cell(f"{len(each.set.dataset.entries):,}") for each in self.sets]
        failed = [
            Cell(f"{len(each.set.failures):,}", partial(SetReport.failures, each)) for each in self.sets
        ]
        blank = [Cell("")] * bool(mean)
        top = [[Cell("Prints"), *blank, *counts], [Cell("Prints that failed"), *blank, *failed]]
        return Table("summary", "All figures", ("", *headings), top + rows)

    def document(self) -> dict[str, Any]:
        """The run as plain values: what `run.json` holds, and what another run is set against."""
        return {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "note": HELD_OUT,
            "parameters": self.parameters,
            "mean": _plain(self.mean()),
            "sets": [_set_document(each) for each in self.sets],
        }


def report_of(run: Run, progress: Progress = no_progress) -> Report:
    """Decide a run's stored scores under its settings."""
    reports: list[SetReport] = []
    for measured in run.sets:
        progress(f"{measured.name}: figures", len(reports) / len(run.sets))
        classes = None if measured.votes is None else ClassificationResults(measured, run.settings.decision)
        matching = MatchingResults(measured, measured.pairs, run.settings.cascade) if measured.pairs else None
        parts = [part for part in (classes, matching) if part]
        figures = [figure for part in parts for figure in part.figures()]
        views: list[Table | Chart] = [view for part in parts for view in part.tables()]
        views += [view for part in parts for view in part.charts()]
        named = {view.name: view for view in views}
        reports.append(SetReport(measured, classes, matching, figures, named, _notes(run, measured)))
    return Report(run, reports)


def _notes(run: Run, measured: SetRun) -> list[str]:
    entries, notes = measured.dataset.entries, []
    if measured.votes is not None:
        if seen := sum(bool(entry.card) and entry.card in run.cards_seen for entry in entries):
            notes.append(
                f"Not held out: {seen:,} of {len(entries):,} prints are of people in the training set."
            )
        if unlabelled := sum(not entry.label for entry in entries):
            notes.append(
                f"Left out of classification, for want of a class: {unlabelled:,} of {len(entries):,}."
            )
        if not all(votes.as_trained for votes in measured.votes.values()):
            notes.append("The classifiers were trained with other parameters.")
    if measured.pairs:
        if unnamed := sum(not entry.finger for entry in entries):
            notes.append(f"Left out of matching, for want of a finger: {unnamed:,} of {len(entries):,}.")
        if not measured.pairs.complete:
            notes.append(f"The impostor pairs are a seeded sample of {run.settings.impostors:,}.")
    if measured.failures:
        notes.append(f"Failed, and counted as errors: {len(measured.failures):,} of {len(entries):,} prints.")
    return notes


def _plain(figures: list[Figure]) -> dict[str, Any]:
    def number(value: float) -> float | None:
        return None if np.isnan(value) else float(value)

    return {
        figure.key: {
            "title": figure.title,
            "value": number(figure.value),
            "percent": figure.percent,
            "interval": figure.interval and list(map(number, figure.interval)),
        }
        for figure in figures
    }


def _set_document(report: SetReport) -> dict[str, Any]:
    measured, classes, matching = report.set, report.classes, report.matching
    notable = np.flatnonzero(matching.genuine | matching.route.accepted).tolist() if matching else []
    return {
        "name": measured.name,
        "folder": str(measured.dataset.folder),
        "notes": report.notes,
        "figures": _plain(report.figures),
        "files": measured.files,
        "failures": {measured.file(entry): reason for entry, reason in measured.failures.items()},
        "prints": [classes.record(row) for row in range(len(classes.entries))] if classes else [],
        "pairs": [matching.record(row) for row in notable]
        if matching
        else [],  # the genuine and the accepted
    }
