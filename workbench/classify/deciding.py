"""Scores -> Classification: priors, fusion and back-off. It needs no image, so a slider can call it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.classify.backoff import levels, trade_off
from workbench.classify.fusion import Outputs, fuse, held_out_posteriors, of_extent
from workbench.classify.model_sets import FUSION, HELD_OUT, ModelSet, model_set
from workbench.classify.parameters import Decision
from workbench.classify.priors import by_class, prior
from workbench.classify.records import Classification, Curve, Scores
from workbench.models import load_arrays
from workbench.prints import CLASSES, Array


def backoff_curve(
    fusion: dict[str, Array], held_out: dict[str, Array], decision: Decision, partial: bool
) -> Curve:
    """Error against efficiency on the out-of-fold outputs of whole, or of partial, training prints."""
    alike = of_extent(held_out["partial"], partial)
    outputs = Outputs(held_out["raw"], held_out["quality"], held_out["partial"]).select(alike)
    posterior = held_out_posteriors(fusion, outputs, held_out["fold"][alike], decision)
    shares = prior(decision.priors)
    return trade_off(levels(posterior, shares, decision.backoff), held_out["label"][alike], shares)


@lru_cache(64)
def _curve(trained: ModelSet, decision: Decision, partial: bool) -> Curve:
    fusion, held_out = (load_arrays(trained.folder / name) for name in (FUSION, HELD_OUT))
    return backoff_curve(fusion, held_out, decision, partial)


def decide(scores: Scores, decision: Decision | None = None) -> Classification:
    decision = decision or Decision()
    trained, shares = model_set(scores.models), prior(decision.priors)
    curve = _curve(trained, replace(decision, accepted_error=0.0), scores.partial)
    point = curve.at(decision.accepted_error)
    unknown = scores.unknown or ("" if decision.active else "every classifier is switched off")
    if unknown:
        posterior, chosen = shares, np.ones(len(CLASSES), bool)
    else:
        outputs = Outputs(scores.raw[None], scores.quality[None], np.array([scores.partial]))
        (posterior,) = fuse(trained.fusion, outputs, decision)
        (chosen,) = levels(posterior[None], shares, decision.backoff) <= point.threshold
    backoff = tuple(CLASSES[i] for i in np.argsort(-posterior, kind="stable") if chosen[i])
    return Classification(
        posterior=by_class(posterior),
        top=None if unknown else backoff[0],
        backoff=backoff,
        searched=min(float(shares @ chosen), 1.0),
        unknown=unknown,
        curve=curve,
        operating_point=point,
        decision=decision,
        scores=scores,
    )
