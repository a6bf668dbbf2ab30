"""Zhao's cascade: turns stored scores into a decision. Nothing here looks at a print."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.parameters import setting
from workbench.prints import Array

PRESETS = ("default", "paper")


@dataclass(frozen=True, eq=False)
class PairScores:
    """Each array has one value a pair. Stage 2's scores are NaN where it did not run."""

    ms: Array
    mo: Array
    fitted: Array
    sufficient: Array  # bool: both prints have enough detail
    overlapping: Array  # bool: enough of it lies where the aligned prints overlap
    has_ridges: Array  # bool: both have an image, which stage 2 needs


def _dempster_shafer(s: PairScores) -> Array:
    both = s.ms * s.mo
    return both / np.maximum(both + (1 - s.ms) * (1 - s.mo), 1e-12)


FUSIONS: dict[str, Callable[[PairScores], Array]] = {
    "fitted": lambda s: s.fitted,
    "sum": lambda s: (s.ms + s.mo) / 2,
    "product": lambda s: s.ms * s.mo,
    "dempster-shafer": _dempster_shafer,
}


@dataclass(frozen=True)
class Cascade:
    """The examiner's settings. These defaults are the paper's; `default_cascade` gives the fitted ones."""

    preset: str = setting("paper", "Which scores the two stages give", choices=PRESETS)
    low: float = setting(0.35, "TL: stage 1 rejects at or below this", limits=(0, 1))
    high: float = setting(0.5, "TH: stage 1 accepts at or above this", limits=(0, 1))
    threshold: float = setting(0.2, "Stage 2 accepts at or above this fused score", limits=(0, 1))
    alone: float = setting(0.35, "Without an image, stage 1 accepts at or above this", limits=(0, 1))
    fusion: str = setting("product", "How stage 2 joins the scores", choices=tuple(FUSIONS))


@dataclass(frozen=True, eq=False)
class Route:
    """Where the cascade sends each pair."""

    score: Array  # ranks all pairs: rejected by stage 1 below 1/3, fused up to 2/3, accepted by stage 1 above
    fused: Array  # NaN where stage 1 decided
    stage: Array
    accepted: Array
    no_value: Array  # too little to go on, which is not a rejection


def route(scores: PairScores, cascade: Cascade) -> Route:
    clear = scores.ms >= np.where(scores.has_ridges, cascade.high, cascade.alone)
    between = (scores.ms > cascade.low) & ~clear & scores.has_ridges
    fused = np.where(between, FUSIONS[cascade.fusion](scores), np.nan)
    passed = clear | (fused >= cascade.threshold)
    return Route(
        score=np.where(between, 1 + fused, 2 * clear + scores.ms) / 3,
        fused=fused,
        stage=1 + between,
        accepted=passed & scores.sufficient,
        no_value=~scores.sufficient | (between & ~passed & ~scores.overlapping),
    )
