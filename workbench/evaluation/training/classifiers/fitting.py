"""Fits each classifier once without each fold, to score that fold, and keeps a model for new prints."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from workbench.classify.classifiers import CLASSIFIERS
from workbench.evaluation.training.classifiers.hmm import fit_hmm
from workbench.evaluation.training.classifiers.network import fit_network, network_scores, save_ensemble
from workbench.evaluation.training.classifiers.pnn import fit_pnn
from workbench.evaluation.training.classifiers.samples import Sample, labels_of
from workbench.evaluation.training.classifiers.trees import fit_trees
from workbench.prints import CLASSES, Array, Progress

Fit = Callable[[list[Sample], np.random.Generator], dict[str, Array]]


def _uncropped(fit: Fit) -> Fit:
    return lambda samples, rng: fit([sample for sample in samples if not sample.cropped], rng)


def _hmm(direction: str) -> Fit:
    return _uncropped(lambda s, rng: fit_hmm([getattr(x.features, direction) for x in s], labels_of(s), rng))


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
    "pnn": _uncropped(lambda s, rng: fit_pnn([x.pattern.field for x in s], labels_of(s), rng)),
    "pseudoridge": _shares("pseudoridge"),
    "rules": _shares("rules"),
}


def save_arrays(path: Path, arrays: dict[str, Any]) -> None:
    np.savez_compressed(path, **arrays)


def cross_fit(
    name: str, training: list[Sample], measured: list[Sample], out: Path, seed: int, progress: Progress
) -> Array:
    """Write the classifier's model into `out`, and return its (measured, classes) out-of-fold raw scores.

    The model for new prints is fitted on every fold. For the network it is the folds' networks together.
    """
    classifier, rng = CLASSIFIERS[name], np.random.default_rng([seed, *name.encode()])
    folds = np.array([sample.entry.fold for sample in measured])
    numbers, raw, networks = np.unique(folds), np.zeros((len(measured), len(CLASSES)), np.float32), []
    for done, fold in enumerate(numbers):

        def report(what: str, share: float, done: int = done) -> None:
            progress(f"{what}, fold {done + 1} of {len(numbers)}", (done + share) / len(numbers))

        others = [sample for sample in training if sample.entry.fold != fold]
        held = [sample for sample in measured if sample.entry.fold == fold]
        if name == "network":
            networks.append(fit_network(others, rng, report))
            raw[folds == fold] = network_scores(networks[-1], held)
        else:
            report(f"Fitting {name}", 0.0)
            model = FITS[name](others, rng)
            raw[folds == fold] = [classifier.read(model, s.pattern, s.features)[0] for s in held]
    if networks:
        save_ensemble(networks, training[0], out / classifier.file)
    else:
        save_arrays(out / classifier.file, FITS[name](training, rng))
    return raw
