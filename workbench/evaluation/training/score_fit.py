"""Fits the weights of the matcher's terms, and its thresholds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import rankdata

from workbench.evaluation.training.pair_sets import PairSet
from workbench.match.batch import ALWAYS, METHODS, run_pairs
from workbench.match.cascade import FUSIONS, Cascade, PairScores
from workbench.match.minutiae_terms import CHANCE_TERMS
from workbench.match.scoring import MINUTIAE_TERMS, SPREAD, TERMS
from workbench.prints import Array

FALSE_MATCH_RATE = 1e-4
STAGE_2_IMPOSTORS = 0.025  # the share of impostors that pass TL
_WEIGHT_DECAY = 3e-4
_IMPOSTOR_ODDS = 20.0  # impostors outweigh mates in the fit, since thresholds sit far out in their tail
_MARGIN = 1.0  # log odds between the highest impostor and TH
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
        """Each pair's part among mates or among impostors. A set counts by the root of its size."""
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


def _stacked(samples: Sequence[Sample], count: int) -> tuple[Array, Array, Array]:
    """The first `count` terms of the pairs with a framework, and their shares among mates and impostors."""
    terms = np.concatenate([s.terms[:, :count] for s in samples]).astype(float)
    mates, others = (np.concatenate([s.share(kind) for s in samples]) for kind in (True, False))
    found = terms.any(axis=1)  # a pair with no framework scores 0 whatever the weights
    return terms[found], mates[found] / mates.sum(), others[found] / others.sum()


def fit_weights(samples: Sequence[Sample], count: int, without: Collection[int] = ()) -> Array:
    """Logistic regression on the first `count` terms, the constant last.

    Each weight keeps the sign that its term means, so that the split of a score can be read.
    """
    terms, mates, others = _stacked(samples, count)
    mean, spread = terms.mean(axis=0), terms.std(axis=0) + 1e-6
    signs = np.array([sign * (n not in without) for n, sign in enumerate(TERMS.values())])[:count]
    inputs = np.column_stack([(terms - mean) / spread * signs, np.ones(len(terms))])
    others, decay = _IMPOSTOR_ODDS * others, np.append(np.full(count, _WEIGHT_DECAY), 0)

    def loss(weights: Array) -> tuple[float, Array]:
        odds = inputs @ weights
        value = mates @ np.logaddexp(0, -odds) + others @ np.logaddexp(0, odds) + decay @ weights**2 / 2
        return value, inputs.T @ ((mates + others) * expit(odds) - mates) + decay * weights

    best = minimize(loss, np.zeros(count + 1), jac=True, bounds=[(0, None)] * count + [(None, None)]).x
    weights = best[:-1] * signs / spread
    return np.append(weights, best[-1] - weights @ mean)


def levelled(weights: Array, samples: Sequence[Sample], tail: float) -> Array:
    """Reweigh the chance terms so that a threshold passes a like share of impostors on every sensor.

    This is an expectile regression: the upper `tail` of impostor odds is made level in those terms.
    """
    terms, _, others = _stacked(samples, len(weights) - 1)
    odds, chance = terms @ weights[:-1], terms[:, CHANCE_TERMS]
    centre = np.average(chance, axis=0, weights=others)
    inputs, weight = np.column_stack([chance - centre, np.ones(len(terms))]), others
    for _ in range(25):
        slope = np.linalg.solve(inputs.T @ (inputs * weight[:, None]), inputs.T @ (weight * odds))
        weight = others * np.where(odds > inputs @ slope, 1 - tail, tail)
    level = weights.copy()
    level[CHANCE_TERMS] -= slope[:-1]
    level[-1] += slope[:-1] @ centre
    return level


def fitted_score(sample: Sample, weights: Array) -> Array:
    odds = sample.terms[:, : len(weights) - 1] @ weights[:-1] + weights[-1]
    return expit(odds / SPREAD) * sample.terms.any(axis=1)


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


@dataclass(frozen=True, eq=False)
class Fit:
    first: Array
    second: Array
    samples: list[Sample]  # rescored by these weights


def fit_stages(samples: Sequence[Sample], preset: str, without: Collection[int] = ()) -> Fit:
    first = levelled(fit_weights(samples, _FIRST, without), samples, tail=1e-2)
    second = levelled(fit_weights(samples, len(TERMS), without), samples, tail=1e-4)
    return Fit(first, second, [rescored(sample, preset, first, second) for sample in samples])
