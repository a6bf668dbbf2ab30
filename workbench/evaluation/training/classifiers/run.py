"""A whole training run: labelled folder -> model set and out-of-fold figures."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from workbench.batch import Workers
from workbench.classify import ClassifyParameters, classify
from workbench.classify.classifiers import CLASSIFIERS
from workbench.classify.fusion import Outputs
from workbench.classify.model_sets import FUSION, HELD_OUT, MANIFEST, MODEL_FILES, UPRIGHT, write_manifest
from workbench.errors import FormatError, LimitError, NoRidgesError, WorkbenchError
from workbench.evaluation.datasets import Entry, read_datasets
from workbench.evaluation.metrics import SCAR, rate
from workbench.evaluation.training.classifiers.figures import Measures, Row, figures_of, row
from workbench.evaluation.training.classifiers.fitting import cross_fit, save_arrays
from workbench.evaluation.training.classifiers.fusion import fit_fusion
from workbench.evaluation.training.classifiers.samples import Sample, labels_of, patterns_of, samples_of
from workbench.evaluation.training.classifiers.teaching import Targets
from workbench.evaluation.training.classifiers.upright import fit_upright
from workbench.formats import load
from workbench.models import forget_models
from workbench.prints import CLASS_NAMES, Print, Progress, no_progress
from workbench.ridges import RidgeParameters, analyse

_MOST_FOLDS = 10
_MOST_PRINTS = 20_000  # each takes about 0.6 MB of memory


def train_classifiers(
    data: Path,
    out: Path,
    seed: int = 0,
    progress: Progress = no_progress,
    *,
    parameters: ClassifyParameters | None = None,
    ridge_parameters: RidgeParameters | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Train every classifier and their fusion on the labelled prints in `data`, and write a model set.

    Returns the out-of-fold figures as `figures_of` gives them, and the files `skipped`, each with its reason.
    A run that fails or is cancelled leaves the files in `out` as they were.
    """
    parameters, ridge_parameters = parameters or ClassifyParameters(), ridge_parameters or RidgeParameters()
    entries = [(entry, found.name) for found in read_datasets(data) for entry in found.labelled]
    _check([entry for entry, _ in entries], data)
    torch.set_num_threads(1)  # the networks are too small to gain from more, and a seed then repeats
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".training-", dir=out) as scratch:
        folder = Path(scratch)
        samples, skipped = _read(
            entries, parameters, ridge_parameters, seed, jobs, _within(progress, 0, 0.15)
        )
        _check([sample.entry for sample in samples if sample.view == "whole"], data)
        training, measured = split(samples)

        raw, shares = [], np.cumsum([0.15, *(0.7 if name == "network" else 0.015 for name in CLASSIFIERS)])
        for name, start, end in zip(CLASSIFIERS, shares, shares[1:], strict=False):
            raw.append(cross_fit(name, training, measured, folder, seed, jobs, _within(progress, start, end)))
        progress("Fitting the fusion", 0.95)
        figures = figures_of(fuse_folds(measured, np.stack(raw, axis=1), folder, seed))
        unseen = train_upright(samples, folder, seed, _within(progress, 0.96, 0.98))

        cards = sorted({entry.card for entry, _ in entries} - {""})
        write_manifest(folder, parameters, ridge_parameters, seed=seed, figures={}, cards_seen=cards)
        figures["rows"] += turned_figures(unseen, folder, ridge_parameters, _within(progress, 0.98, 1))
        write_manifest(folder, parameters, ridge_parameters, seed=seed, figures=figures, cards_seen=cards)
        for name in (*MODEL_FILES, MANIFEST):
            (folder / name).replace(out / name)
    forget_models()
    return figures | {"skipped": skipped}


def _within(progress: Progress, start: float, end: float) -> Progress:
    return lambda what, share: progress(what, float(start + share * (end - start)))


def _check(entries: list[Entry], data: Path) -> None:
    """Leaving any one fold out must leave every class. A mirrored loop stands for the other hand's."""
    if len(entries) > _MOST_PRINTS:
        raise LimitError(
            f"{data} has {len(entries):,} labelled prints; training takes {_MOST_PRINTS:,} at most."
        )
    if not entries:
        raise WorkbenchError(f"{data} has no usable prints with a class. Give them in a labels.csv.")
    if (folds := len({entry.fold for entry in entries})) > _MOST_FOLDS:
        raise LimitError(f"{data} has {folds} folds; training takes {_MOST_FOLDS} at most.")
    spread = Counter(label for label, _ in {(e.label.replace("R", "L"), e.fold) for e in entries})
    if rare := [CLASS_NAMES[label].removeprefix("left ") for label in "ATLW" if spread[label] < 2]:
        raise WorkbenchError(
            f"Training needs each class in two folds or more. {data} lacks: {', '.join(rare)}."
        )


def _print_of(entry: Entry) -> Print:
    prints = load(entry.path, entry.ppi)
    if len(prints) != 1 or not prints[0].has_image:
        raise FormatError("A labelled file must hold one image.")
    return prints[0]


def _read(
    entries: list[tuple[Entry, str]],
    parameters: ClassifyParameters,
    ridge_parameters: RidgeParameters,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> tuple[list[Sample], dict[str, str]]:
    def read(number: int) -> list[Sample] | str:
        entry, source = entries[number]
        try:
            found = patterns_of(_print_of(entry), ridge_parameters, np.random.default_rng([seed, number]))
        except (FormatError, LimitError, NoRidgesError) as error:
            return str(error)
        return samples_of(entry, source, *found, parameters)

    samples, skipped = [], {}
    with Workers(jobs) as workers:
        for number, result in enumerate(workers.map(read, range(len(entries)))):
            progress("Analysing the prints", number / len(entries))
            if isinstance(result, str):
                skipped[str(entries[number][0].path)] = result
            else:
                samples += result
    return samples, skipped


def split(samples: list[Sample]) -> tuple[list[Sample], list[Sample]]:
    """The samples to learn from, and those to measure: the sharp prints if they fill every fold, else all."""
    real = [sample for sample in samples if sample.view != "mirrored"]
    sharp = [sample for sample in real if sample.sharp]
    enough = {sample.entry.fold for sample in sharp} == {sample.entry.fold for sample in real}
    return [
        s for s in samples if s.label != SCAR and not (s.cropped and s.fragment)
    ], sharp if enough else real


def fuse_folds(measured: list[Sample], raw: Any, folder: Path, seed: int) -> Measures:
    """Fit and save the fusion without each fold in turn, and the outputs that back-off is set from."""
    outputs = {
        "raw": raw,
        "quality": np.array([sample.pattern.quality for sample in measured]),
        "partial": np.array([sample.pattern.partial for sample in measured]),
        "label": labels_of(measured),
        "fold": np.unique([sample.entry.fold for sample in measured], return_inverse=True)[1],
    }
    usable = (outputs["label"] != SCAR) & ~np.array([sample.fragment for sample in measured])
    fits, targets, rng = [], Targets.of(measured), np.random.default_rng(seed)
    for fold in np.unique(outputs["fold"]):
        others = usable & (outputs["fold"] != fold)
        read = Outputs(raw, outputs["quality"], outputs["partial"]).select(others)
        fits.append(fit_fusion(read, targets.select(others), rng))
    fusion = {name: np.stack([fit[name] for fit in fits]).astype(np.float32) for name in fits[0]}
    save_arrays(folder / FUSION, fusion)
    save_arrays(folder / HELD_OUT, {name: array[usable] for name, array in outputs.items()})
    return Measures(measured, fusion, outputs)


def train_upright(samples: list[Sample], folder: Path, seed: int, progress: Progress) -> list[Entry]:
    """Train without the first fold, and return its prints."""
    first = min(sample.entry.fold for sample in samples)
    seen = [s.overview for s in samples if s.entry.fold != first and s.view != "mirrored" and not s.fragment]
    fit_upright(seen, np.random.default_rng(seed), folder / UPRIGHT, progress)
    return [s.entry for s in split(samples)[1] if s.entry.fold == first and s.view == "whole"]


def turned_figures(
    entries: list[Entry], folder: Path, parameters: RidgeParameters, progress: Progress
) -> Iterator[Row]:
    """Classify each image as it is, after a quarter turn one way or the other, and after a half turn."""
    same, left_alone = [], []
    for number, entry in enumerate(entries):
        progress("Turning prints", number / len(entries))
        analysis = analyse(_print_of(entry), parameters)
        as_given = classify(analysis, models=folder)
        left_alone.append(as_given.top is not None and not as_given.scores.placement.quarter_turns)
        for turns in (1 + number % 2 * 2, 2):
            lying = replace(analysis.print, pixels=np.rot90(analysis.print.pixels, turns))
            try:
                same.append(classify(analyse(lying, parameters), models=folder).top == as_given.top)
            except NoRidgesError:
                same.append(False)
    yield row("same class after a turn of 90 or 180 degrees", "first fold", rate(same))
    yield row("upright prints turned, or not known", "first fold", rate(np.logical_not(left_alone)))
