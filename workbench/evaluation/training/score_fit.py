"""Fits the weights of the matcher's terms, and its thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression

from workbench.evaluation.training.pair_sets import PairSet
from workbench.match.batch import ALWAYS, METHODS, run_pairs
from workbench.match.cascade import FUSIONS, Cascade, PairScores
from workbench.match.scoring import MINUTIAE_TERMS, SPREAD, TERMS
from workbench.prints import Array

FALSE_MATCH_RATE = 1e-4
STAGE_2_IMPOSTORS = 0.025  # the share of impostors that pass TL
_IMPOSTOR_ODDS = 30.0  # impostors outweigh mates in the fit, since thresholds sit far out in their tail
_MARGIN = 2.0  # log odds between the highest impostor and TH
_FIRST = len(MINUTIAE_TERMS)
_UNFITTED = (np.zeros((2, _FIRST + 1)), np.zeros(len(TERMS) + 1))


@dataclass(frozen=True, eq=False)
class Sample:
    """Measured pairs of one set. Each stands for `weight` pairs."""

    name: str
    pairs: Array
    genuine: Array
    weight: Array
    terms: Array
    scores: PairScores

    def select(self, which: Array) -> "Sample":
        scores = PairScores(*(column[which] for column in vars(self.scores).values()))
        return Sample(
            self.name, self.pairs[which], self.genuine[which], self.weight[which], self.terms[which], scores
        )

    def share(self, genuine: bool) -> Array:
        """Each pair's part among mates or among impostors, on a scale where a set counts by its root size."""
        weight = self.weight * (self.genuine == genuine)
        return weight / np.sqrt(max(weight.sum(), 1))

    def thinned(self, scores: Sequence[Array], top: int, rng: np.random.Generator) -> "Sample":
        """Keep the mates and the `top` impostors by each score, and ever fewer, heavier ones below."""
        rank = np.min([rankdata(np.where(self.genuine, np.inf, -score), "max") for score in scores], axis=0)
        chance = np.where(self.genuine, 1, np.minimum(top / rank, 1))
        return replace(self, weight=self.weight / chance).select(rng.random(len(rank)) < chance)


def measured(source: PairSet, preset: str, like: Sample | None = None) -> Sample:
    """Stage 1's terms of all the set's pairs, or both stages' terms of the pairs of `like`."""
    pairs, genuine = (like.pairs, like.genuine) if like else (source.pairs, source.genuine)
    run = run_pairs(source.templates, pairs, METHODS[preset], _UNFITTED, ALWAYS if like else (2, 2), True)
    weight = like.weight if like else np.ones(len(pairs))
    return Sample(source.name, pairs, genuine, weight, run.terms.astype(np.float32), run.scores)


def fit_weights(samples: Sequence[Sample], count: int) -> Array:
    """Logistic regression on the first `count` terms. The constant comes last."""
    mates, others = (np.concatenate([s.share(kind) for s in samples]) for kind in (True, False))
    weight = mates / mates.sum() + _IMPOSTOR_ODDS * others / others.sum()
    terms = np.concatenate([s.terms[:, :count] for s in samples]).astype(float)
    found = terms[:, 0] > 0  # a pair with no framework scores 0 whatever the weights
    terms, weight, genuine = terms[found], weight[found], mates[found] > 0
    mean, spread = terms.mean(axis=0), terms.std(axis=0) + 1e-6
    model = LogisticRegression(C=2000, solver="newton-cholesky").fit((terms - mean) / spread, genuine, weight)
    weights = model.coef_[0] / spread
    return np.append(weights, model.intercept_[0] - weights @ mean)


def fitted_score(sample: Sample, weights: Array) -> Array:
    odds = sample.terms[:, : len(weights) - 1] @ weights[:-1] + weights[-1]
    return expit(odds / SPREAD) * (sample.terms[:, 0] > 0)


def rescored(sample: Sample, preset: str, first: Array, second: Array | None = None) -> Sample:
    """The scores that the kernel would give with these weights."""
    ms = sample.scores.ms if METHODS[preset].paper else fitted_score(sample, first)
    fitted = sample.scores.fitted if second is None else fitted_score(sample, second)
    return replace(sample, scores=replace(sample.scores, ms=ms, fitted=fitted))


def pooled(samples: Sequence[Sample], genuine: bool) -> tuple[PairScores, Array]:
    """The mates or the impostors of all sets, with weights that sum to 1."""
    parts = [s.select(s.genuine == genuine) for s in samples]
    columns = zip(*(vars(part.scores).values() for part in parts), strict=True)
    weight = np.concatenate([part.share(genuine) for part in parts])
    return PairScores(*map(np.concatenate, columns)), weight / weight.sum()


def threshold_at(score: Array, weight: Array, rate: float) -> float:
    """The lowest threshold that at most `rate` of the weight reaches."""
    order = np.argsort(-score)
    return float(score[order[np.searchsorted(weight[order].cumsum(), rate, "right")]]) + 1e-6


def fit_cascade(samples: Sequence[Sample], preset: str, fusion: str) -> Cascade:
    """From rescored samples. The paper's preset keeps its published TL and TH."""
    scores, weight = pooled(samples, genuine=False)
    threshold = threshold_at(FUSIONS[fusion](scores) * scores.sufficient, weight, FALSE_MATCH_RATE)
    if METHODS[preset].paper:
        return Cascade(threshold=threshold, fusion=fusion)
    highest = scores.ms.max()
    high = float(expit(np.log(highest / (1 - highest)) + _MARGIN / SPREAD))
    return Cascade(preset, threshold_at(scores.ms, weight, STAGE_2_IMPOSTORS), high, threshold, fusion=fusion)
