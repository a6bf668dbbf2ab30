"""Trains the matcher, and measures it on each set with that set left out of every fit."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from workbench.evaluation.metrics import det, rank_one
from workbench.evaluation.training.pair_sets import PairSet, pair_sets
from workbench.evaluation.training.score_fit import (
    FALSE_MATCH_RATE,
    Sample,
    fit_cascade,
    fit_weights,
    measured,
    pooled,
    rescored,
    threshold_at,
)
from workbench.match.batch import ALWAYS, METHODS, run_pairs
from workbench.match.calibration import MODEL
from workbench.match.cascade import FUSIONS, PRESETS, route
from workbench.match.scoring import MINUTIAE_TERMS, TERMS
from workbench.models import forget_models
from workbench.prints import Array, Progress, no_progress

FIGURES = "matcher-figures.json"
_FITTED_TOP, _SHIPPED_TOP = 1500, 120  # impostors of each set that are all kept, from the highest down
_SMALL = 5000  # pairs; a set this small is also measured with stage 2 on every pair


@dataclass(frozen=True, eq=False)
class Fit:
    first: Array
    second: Array
    samples: list[Sample]  # rescored by these weights


def _likely_pairs(source: PairSet, preset: str, rng: np.random.Generator) -> Sample:
    """Stage 1's terms of the mates, of the impostors with the likest codes, and of a sample of the rest."""
    whole = measured(source, preset)
    return whole.thinned(
        [whole.terms[:, 1] - whole.terms[:, 6] / 2, whole.terms[:, 2], whole.scores.ms], _FITTED_TOP, rng
    )


def _fit(samples: Sequence[Sample], preset: str) -> Fit:
    first, second = (fit_weights(samples, count) for count in (len(MINUTIAE_TERMS), len(TERMS)))
    return Fit(first, second, [rescored(sample, preset, first, second) for sample in samples])


def _rank_one(source: PairSet, score: Array) -> dict[str, float]:
    """Where every finger has at most two prints: each later one is searched among the earlier ones."""
    earlier, later = source.pairs[source.genuine].T
    if len(np.union1d(earlier, later)) != 2 * len(earlier):
        return {}
    table = np.zeros((len(source.templates),) * 2)
    table[tuple(source.pairs.T)] = score
    table = (table + table.T)[np.ix_(later, earlier)]
    mated = np.eye(len(earlier), dtype=bool)
    return {"rank1": rank_one(table, mated).value, "search_eer": det(table[mated], table[~mated]).eer}


def _held_out(source: PairSet, others: Sequence[Sample]) -> dict[str, float]:
    """The default cascade's figures on `source`, with weights and thresholds from the other sets."""
    fit = _fit(others, "default")
    cascade, weights = fit_cascade(fit.samples, "default", "fitted"), (np.stack([fit.first] * 2), fit.second)
    small, genuine = len(source.pairs) < _SMALL, source.genuine
    band = ALWAYS if small else (cascade.low, cascade.high)
    scores = run_pairs(source.templates, source.pairs, METHODS["default"], weights, band).scores
    taken = route(scores, cascade)
    figures = {
        "impostors": int((~genuine).sum()),
        "false_matches": int(taken.accepted[~genuine].sum()),
        "stage2_share": float((taken.stage == 2).mean()),
        "no_value_share": float(taken.no_value.mean()),
    }
    if genuine.any():
        curve = det(taken.score[genuine], taken.score[~genuine])
        figures |= {
            "eer": curve.eer,
            "fmr1000": curve.fmr1000,
            "fnmr": float(1 - taken.accepted[genuine].mean()),
        }
        figures["stage1_eer"] = det(scores.ms[genuine], scores.ms[~genuine]).eer
        figures |= _rank_one(source, taken.score)
    if small:
        figures["always_stage2_eer"] = det(scores.fitted[genuine], scores.fitted[~genuine]).eer
    return figures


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
    """Write the weights, thresholds and reference scores into `out`. Returns each set's held-out figures."""
    arrays, figures = {}, {}
    for preset in PRESETS:
        samples, bare = [], []
        for done, source in enumerate(sets):
            progress(f"Scoring the pairs of {source.name}, {preset} preset", done / len(sets))
            samples.append(measured(source, preset, like=_likely_pairs(source, preset, rng)))
            bare.append(_likely_pairs(source.bare(), preset, rng))
        arrays |= _stored(_fit(samples, preset), bare, preset, rng)
        for done, source in enumerate(sets if preset == "default" else ()):
            progress(f"Testing on {source.name}", done / len(sets))
            figures[source.name] = _held_out(source, [s for s in samples if s.name != source.name])
    np.savez_compressed(out / MODEL, **arrays)
    (out / FIGURES).write_text(json.dumps(figures, indent=1) + "\n")
    forget_models()
    return figures


def train_matcher(data: Path, out: Path, seed: int = 0, progress: Progress = no_progress) -> dict[str, Any]:
    """Train the descriptor and fit the scores on the sets under `data`, into the folder `out`."""
    from workbench.evaluation.training.descriptor import train_descriptor

    train_descriptor(data, out, seed, progress)
    forget_models()
    rng = np.random.default_rng(seed)
    return fit_matcher(pair_sets(data, out, rng, progress), out, rng, progress)
