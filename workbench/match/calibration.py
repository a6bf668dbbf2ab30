"""What scores mean: the fitted weights and thresholds, and error rates read off real pairs."""

from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from workbench.errors import WorkbenchError
from workbench.match.cascade import FUSIONS, PRESETS, Cascade, PairScores, Route, route
from workbench.models import SHIPPED, load_arrays
from workbench.prints import Array

MODEL = "matcher.npz"
_PATH = SHIPPED / MODEL


@dataclass(frozen=True, eq=False)
class Reference:
    """Both stages' scores of real pairs: the highest impostors, and a weighted sample of the rest."""

    genuine: PairScores
    genuine_weight: Array  # sums to 1
    impostor: PairScores
    impostor_weight: Array  # sums to 1


@dataclass(frozen=True)
class OperatingPoint:
    fmr: float
    fnmr: float
    stage2_share: float  # of all pairs, where 1 in 11 is genuine, as in an FVC set


@dataclass(frozen=True, eq=False)
class Decisions(Route):
    fmr: Array  # the share of impostor pairs that score as high; NaN for `no value`


_GENUINE_SHARE = 280 / 3160


def stored(preset: str, name: str) -> Array:
    if preset not in PRESETS:
        raise WorkbenchError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    return load_arrays(_PATH)[f"{preset}.{name}"]


@lru_cache
def default_cascade(preset: str = "default", fusion: str | None = None) -> Cascade:
    """Thresholds for one false match in 10,000. The paper's preset has its published TL and TH."""
    fusion = fusion or (Cascade.fusion if preset == "paper" else "fitted")
    low, high, alone = stored(preset, "band").tolist()
    if fusion not in FUSIONS:
        raise WorkbenchError(f"The fusion rule must be one of {', '.join(FUSIONS)}, not {fusion!r}.")
    return Cascade(preset, low, high, float(stored(preset, f"threshold.{fusion}")), alone, fusion)


def _sample(preset: str, kind: str) -> tuple[PairScores, Array]:
    """`kind` is genuine, impostor, or bare: impostors of which only the minutiae were kept."""
    scores = PairScores(*(stored(preset, f"{kind}.{field.name}") for field in fields(PairScores)))
    return scores, stored(preset, f"{kind}.weight")


def reference(preset: str = "default") -> Reference:
    return Reference(*_sample(preset, "genuine"), *_sample(preset, "impostor"))


def rarest_fmr() -> float:
    """The lowest rate that the impostor pairs can show. No estimate goes below it."""
    return float(stored("default", "rarest"))


@lru_cache(8)
def _impostor_tail(cascade: Cascade, has_ridges: bool) -> tuple[Array, Array]:
    """Rising impostor scores, and the share at or above each, then that above them all."""
    scores, weight = _sample(cascade.preset, "impostor" if has_ridges else "bare")
    score = route(scores, cascade).score
    order = np.argsort(score)
    return score[order], np.append(weight[order][::-1].cumsum()[::-1], 0).clip(rarest_fmr(), 1)


def decide_all(scores: PairScores, cascade: Cascade) -> Decisions:
    taken = route(scores, cascade)
    fmr = np.full(len(taken.score), np.nan)
    for has_ridges in set(scores.has_ridges.tolist()):
        impostors, share = _impostor_tail(cascade, has_ridges)
        these = (scores.has_ridges == has_ridges) & ~taken.no_value
        fmr[these] = share[impostors.searchsorted(taken.score[these])]
    return Decisions(**vars(taken), fmr=fmr)


def operating_point(cascade: Cascade) -> OperatingPoint:
    """What the thresholds cost on the reference pairs. A genuine pair of `no value` counts as missed."""
    known = reference(cascade.preset)
    genuine, impostor = route(known.genuine, cascade), route(known.impostor, cascade)
    return OperatingPoint(
        fmr=max(float(known.impostor_weight @ impostor.accepted), rarest_fmr()),
        fnmr=float(known.genuine_weight @ ~genuine.accepted),
        stage2_share=float(
            _GENUINE_SHARE * known.genuine_weight @ (genuine.stage == 2)
            + (1 - _GENUINE_SHARE) * known.impostor_weight @ (impostor.stage == 2)
        ),
    )


def odds_text(fmr: float) -> str:
    """A false match rate in words, to two figures."""
    one_in = float(f"{1 / max(fmr, rarest_fmr()):.2g}")
    return f"{'rarer than' if fmr <= rarest_fmr() else 'about'} 1 in {one_in:,.{int(one_in < 10)}f}"
