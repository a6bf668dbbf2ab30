"""Measures the default cascade on each set, with that set left out of every fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.evaluation.metrics import det, rank_one
from workbench.evaluation.training.pair_sets import PairSet
from workbench.evaluation.training.score_fit import Sample, fit_cascade, fit_stages
from workbench.match.batch import ALWAYS, METHODS, run_pairs
from workbench.match.cascade import route
from workbench.prints import Array, Progress

_SMALL = 5000  # pairs; a set this small is also measured with stage 2 on every pair, and with terms left out
_LEFT_OUT = {
    "code likeness": (0, 1),
    "unpaired minutiae": (5, 6, 7),
    "unpaired among the paired": (7,),
    "ridge phase": (14, 15, 16),
}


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


def _held_out(source: PairSet, others: Sequence[Sample], without: Sequence[int] = ()) -> dict[str, float]:
    """The default cascade's figures on `source`, with weights and thresholds from the other sets."""
    fit = fit_stages(others, "default", without)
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


def held_out_figures(
    sets: Sequence[PairSet], samples: Sequence[Sample], progress: Progress
) -> dict[str, Any]:
    """Each set's figures by name. `samples` are the sets' measured pairs under the default preset."""
    figures: dict[str, Any] = {}
    for done, source in enumerate(sets):
        progress(f"Testing on {source.name}", done / len(sets))
        others = [sample for sample in samples if sample.name != source.name]
        figures[source.name] = _held_out(source, others)
        for name, terms in _LEFT_OUT.items() if len(source.pairs) < _SMALL else ():
            figures[source.name][f"without {name}"] = _held_out(source, others, terms)
    return figures
