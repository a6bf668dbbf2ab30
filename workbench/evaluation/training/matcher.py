"""Trains the matcher: its descriptor, weights, thresholds and reference scores."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from workbench.evaluation.training.matcher_figures import held_out_figures
from workbench.evaluation.training.pair_sets import FOLDERS, PairSet, pair_sets
from workbench.evaluation.training.score_fit import (
    FALSE_MATCH_RATE,
    Fit,
    Sample,
    fit_cascade,
    fit_stages,
    fit_weights,
    measured,
    pooled,
    rescored,
    threshold_at,
)
from workbench.evaluation.training.sources import require_folders
from workbench.match.calibration import MODEL
from workbench.match.cascade import FUSIONS, PRESETS
from workbench.match.scoring import MINUTIAE_TERMS
from workbench.models import forget_models
from workbench.prints import Progress, no_progress

FIGURES = "matcher-figures.json"
_FITTED_TOP, _SHIPPED_TOP = 1500, 120  # impostors of each set that are all kept, from the highest down


def _likely_pairs(source: PairSet, preset: str, rng: np.random.Generator) -> Sample:
    """Stage 1's terms of the mates, of the impostors with the likest codes, and of a sample of the rest."""
    whole = measured(source, preset)
    return whole.thinned(
        [whole.terms[:, 0] - whole.terms[:, 7], whole.terms[:, 1], whole.scores.ms], _FITTED_TOP, rng
    )


def _stored(fit: Fit, bare: Sequence[Sample], preset: str, rng: np.random.Generator) -> dict[str, Any]:
    """What `workbench.match.calibration` reads for one preset."""
    alone = fit_weights(bare, len(MINUTIAE_TERMS))
    bare = [rescored(sample, preset, alone) for sample in bare]
    cascades = {fusion: fit_cascade(fit.samples, preset, fusion) for fusion in FUSIONS}
    bare_scores, bare_weight = pooled(bare, genuine=False)
    lone_threshold = threshold_at(bare_scores.ms * bare_scores.sufficient, bare_weight, FALSE_MATCH_RATE)
    shares = np.concatenate([sample.share(False) for sample in fit.samples])
    arrays = {
        "first": np.stack([alone, fit.first]),
        "second": fit.second,
        "typical": np.average(np.concatenate([s.terms for s in fit.samples]), axis=0, weights=shares),
        "band": [cascades["fitted"].low, cascades["fitted"].high, lone_threshold],
        "rarest": max(s.share(False)[~s.genuine].min() for s in fit.samples) / shares.sum(),
        **{f"threshold.{fusion}": cascade.threshold for fusion, cascade in cascades.items()},
    }
    shipped = [
        s.thinned([rule(s.scores) for rule in FUSIONS.values()], _SHIPPED_TOP, rng) for s in fit.samples
    ]
    bare = [s.thinned([s.scores.ms], _SHIPPED_TOP, rng) for s in bare]
    for kind, samples in (("genuine", shipped), ("impostor", shipped), ("bare", bare)):
        scores, weight = pooled(samples, genuine=kind == "genuine")
        arrays |= {f"{kind}.{name}": column for name, column in (vars(scores) | {"weight": weight}).items()}
    return {f"{preset}.{name}": value for name, value in arrays.items()}


def fit_matcher(
    sets: Sequence[PairSet], out: Path, rng: np.random.Generator, progress: Progress
) -> dict[str, Any]:
    """Write the weights, thresholds and reference scores into `out`. Returns the held-out figures."""
    arrays: dict[str, Any] = {}
    figures = {}
    for preset in PRESETS:
        samples, bare = [], []
        for done, source in enumerate(sets):
            progress(f"Scoring the pairs of {source.name}, {preset} preset", done / len(sets))
            samples.append(measured(source, preset, like=_likely_pairs(source, preset, rng)))
            bare.append(_likely_pairs(source.bare(), preset, rng))
        arrays |= _stored(fit_stages(samples, preset), bare, preset, rng)
        if preset == "default":
            figures = held_out_figures(sets, samples, progress)
    np.savez_compressed(out / MODEL, **arrays)
    (out / FIGURES).write_text(json.dumps(figures, indent=1) + "\n")
    forget_models()
    return figures


def train_matcher(data: Path, out: Path, seed: int = 0, progress: Progress = no_progress) -> dict[str, Any]:
    """Train the descriptor and fit the scores on the sets under `data`, into the folder `out`."""
    from workbench.evaluation.training.descriptor import train_descriptor

    require_folders(data, FOLDERS)
    train_descriptor(data, out, seed, progress)
    forget_models()
    rng = np.random.default_rng(seed)
    return fit_matcher(pair_sets(data, out, rng, progress), out, rng, progress)
