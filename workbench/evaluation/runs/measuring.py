"""Runs the classifiers and matchers over data sets."""

from collections.abc import Sequence
from pathlib import Path

import workbench
from workbench.batch import Workers
from workbench.classify import model_set
from workbench.errors import WorkbenchError
from workbench.evaluation.cache import Cache, code_version
from workbench.evaluation.datasets import Dataset, read_datasets
from workbench.evaluation.runs.pairs import matcher_version, score_set
from workbench.evaluation.runs.prints import measure_prints
from workbench.evaluation.runs.records import Run, RunSettings, SetRun
from workbench.prints import CLASSES, Progress, no_progress

_NEEDS = {
    "classification": "Classification needs a labels.csv with `file` and `class`, folders named by class, "
    "or SD4's .txt files.",
    "matching": "Matching needs several fingers, some with several impressions: names like 101_1.tif, "
    "or a labels.csv with `file` and `finger`.",
}


def evaluate(
    folders: Sequence[Path | str],
    settings: RunSettings,
    workers: Workers,
    cache: Cache,
    progress: Progress = no_progress,
) -> Run:
    """Measure every data set in `folders`. What a cancelled run had done stays in `cache`."""
    progress("Reading the labels", 0.0)
    found = {each.folder.resolve(): each for folder in folders for each in read_datasets(folder)}
    for dataset in found.values():
        if not _tasks(dataset, settings):
            needs = " ".join(_NEEDS[task] for task in settings.tasks)
            raise WorkbenchError(f"{dataset.folder} has no labels to evaluate against. {needs}")
    trained = model_set(settings.models)
    versions = {
        "workbench": workbench.__version__,
        "source": code_version("formats", "ridges", "classify", "match"),
        "classifiers": trained.version,
        "matcher": matcher_version(),
    }
    names = [dataset.name for dataset in found.values()]
    sets, computed = [], 0
    for number, dataset in enumerate(found.values()):
        name = dataset.name if names.count(dataset.name) == 1 else str(dataset.folder)
        share = _part(progress, number / len(found), 1 / len(found), f"{name}: ")
        measured, fresh = _measure_set(name, dataset, settings, workers, cache, share)
        sets.append(measured)
        computed += fresh
    return Run(settings, versions, tuple(sets), trained.cards_seen, computed)


def _tasks(dataset: Dataset, settings: RunSettings) -> set[str]:
    has_classes = any(entry.label in CLASSES for entry in dataset.entries)
    possible = {"classification": has_classes, "matching": dataset.has_mates}
    return {task for task in settings.tasks if possible[task]}


def _part(progress: Progress, start: float, length: float, prefix: str = "") -> Progress:
    return lambda what, share: progress(prefix + what, start + length * share)


def _measure_set(
    name: str, dataset: Dataset, settings: RunSettings, workers: Workers, cache: Cache, progress: Progress
) -> tuple[SetRun, int]:
    tasks = _tasks(dataset, settings)
    on_prints = 0.5 if "matching" in tasks else 1.0
    prints = measure_prints(dataset.entries, tasks, settings, workers, cache, _part(progress, 0, on_prints))
    if not (prints.votes or prints.templates):
        entry, reason = next(iter(prints.failures.items()))
        raise WorkbenchError(
            f"No print of {dataset.folder} can be used. {dataset.entries[entry].path}: {reason}"
        )
    pairs = None
    if "matching" in tasks:
        pairs = score_set(
            dataset.entries, prints.templates, settings, workers, cache, _part(progress, 0.5, 0.5)
        )
    votes = prints.votes if "classification" in tasks else None
    return SetRun(name, dataset, prints.failures, votes, pairs), prints.computed
