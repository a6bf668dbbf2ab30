"""Fits each classifier once without each fold, to score that fold, and keeps a model for new prints."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from workbench.batch import Workers
from workbench.classify.classifiers import CLASSIFIERS
from workbench.errors import Cancelled
from workbench.evaluation.training.classifiers.hmm import fit_hmm
from workbench.evaluation.training.classifiers.network import (
    fit_network,
    network_scores,
    save_ensemble,
    untrained,
)
from workbench.evaluation.training.classifiers.pnn import fit_pnn
from workbench.evaluation.training.classifiers.samples import Sample, labels_of
from workbench.evaluation.training.classifiers.teaching import Targets
from workbench.evaluation.training.classifiers.trees import fit_trees
from workbench.prints import CLASSES, Array, Progress

T = TypeVar("T")
Fit = Callable[[list[Sample], np.random.Generator], dict[str, Array]]


def _uncropped(fit: Fit) -> Fit:
    return lambda samples, rng: fit([sample for sample in samples if not sample.cropped], rng)


def _hmm(direction: str) -> Fit:
    return _uncropped(
        lambda s, rng: fit_hmm([getattr(x.features, direction) for x in s], labels_of(s), Targets.of(s), rng)
    )


def _shares(name: str) -> Fit:
    """How often each class gives each finding, for whole and for partial prints."""
    findings: Any = CLASSIFIERS[name].read

    def fit(samples: list[Sample], rng: np.random.Generator) -> dict[str, Array]:
        counts = np.zeros((2, len(findings.texts), len(CLASSES)))
        for sample in samples:
            counts[int(sample.pattern.partial), findings.find(sample.pattern, sample.features)] += (
                sample.target
            )
        counts += 0.3 + 0.02 * counts[::-1]
        return {"shares": counts / counts.sum(axis=1, keepdims=True)}

    return fit


FITS: dict[str, Fit] = {
    "hmm_horizontal": _hmm("horizontal"),
    "hmm_vertical": _hmm("vertical"),
    "trees": _uncropped(
        lambda s, rng: fit_trees([x.features.turning_points for x in s], np.array([x.target for x in s]), rng)
    ),
    "pnn": _uncropped(fit_pnn),
    "pseudoridge": _shares("pseudoridge"),
    "rules": _shares("rules"),
}


def save_arrays(path: Path, arrays: dict[str, Any]) -> None:
    np.savez_compressed(path, **arrays)


def _side_by_side(
    work: Callable[[int, Progress], T], count: int, what: str, jobs: int | None, progress: Progress
) -> list[T]:
    """`work` of each number below `count`. A failure or a cancel stops the others at their next report."""
    shares, lock, stopped = [0.0] * count, threading.Lock(), threading.Event()

    def one(number: int) -> T:
        def report(_: str, share: float) -> None:
            with lock:
                if stopped.is_set():
                    raise Cancelled
                shares[number] = share
                progress(what, sum(shares) / count)

        report(what, 0.0)
        result = work(number, report)
        report(what, 1.0)
        return result

    try:
        with Workers(jobs) as workers:
            return list(workers.map(one, range(count)))
    finally:
        stopped.set()


def cross_fit(
    name: str,
    training: list[Sample],
    measured: list[Sample],
    out: Path,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> Array:
    """Write the classifier's model into `out`, and return its (measured, classes) out-of-fold raw scores.

    The model for new prints is fitted on every fold. For the network it is the folds' networks together.
    """
    classifier, folds = CLASSIFIERS[name], np.array([sample.entry.fold for sample in measured])
    numbers = np.unique(folds)
    rngs = np.random.default_rng([seed, *name.encode()]).spawn(len(numbers) + 1)
    networks = [untrained(rng) for rng in rngs[:-1]] if name == "network" else []

    def score_fold(i: int, report: Progress) -> Any:
        others = [sample for sample in training if sample.entry.fold != numbers[i]]
        held = [sample for sample in measured if sample.entry.fold == numbers[i]]
        if networks:
            fit_network(networks[i], others, rngs[i], report)
            return network_scores(networks[i], held)
        model = FITS[name](others, rngs[i])
        return [classifier.read(model, sample.pattern, sample.features)[0] for sample in held]

    raw = np.zeros((len(measured), len(CLASSES)), np.float32)
    scored = _side_by_side(score_fold, len(numbers), f"Fitting {name}", jobs, progress)
    for fold, scores in zip(numbers, scored, strict=True):
        raw[folds == fold] = scores
    if networks:
        save_ensemble(networks, training[0], out / classifier.file)
    else:
        save_arrays(out / classifier.file, FITS[name](training, rngs[-1]))
    return raw
