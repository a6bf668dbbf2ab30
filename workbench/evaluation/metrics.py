"""The figures of classification and matching. Rates are shares from 0 to 1.

A class is its index in `CLASSES`. A print that got no class is predicted as `NONE`, and is wrong.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from workbench.classify.priors import NATURAL
from workbench.evaluation.datasets import Entry
from workbench.prints import CLASSES, Array

SCAR = len(CLASSES)
NONE = -1
_Z95 = 1.96


@dataclass(frozen=True)
class Rate:
    """A share with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return "n/a" if np.isnan(self.value) else f"{self.value:.2%} ({self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True, eq=False)
class Truth:
    """The labels of n prints."""

    primary: Array  # (n,) a class, or SCAR
    alternative: Array  # (n,) the second class of an ambiguous print, else the primary again

    @classmethod
    def from_letters(cls, labels: Sequence[str], alt_labels: Sequence[str] | None = None) -> Self:
        index = (*CLASSES, "S").index
        second = [alt or label for label, alt in zip(labels, alt_labels or labels, strict=True)]
        return cls(np.array([index(x) for x in labels], int), np.array([index(x) for x in second], int))

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        return cls.from_letters([e.label for e in entries], [e.alt_label for e in entries])

    def select(self, which: Array) -> "Truth":
        return Truth(self.primary[which], self.alternative[which])

    def weights(self, priors: Array = NATURAL) -> Array:
        """(n,) weights that give each class present its prior, and scars nothing. They sum to 1."""
        counts = np.bincount(self.primary, minlength=SCAR + 1)
        weights = (np.append(priors, 0) / np.maximum(counts, 1))[self.primary]
        return weights / (weights.sum() or 1)


def rate(events: ArrayLike, weights: Array | None = None) -> Rate:
    """The weighted share of true `events`, with Wilson's interval at the effective sample size."""
    happened = np.asarray(events, float)
    weights = np.ones(len(happened)) if weights is None else weights
    if not weights.any():
        return Rate(np.nan, np.nan, np.nan)
    weights = weights / weights.sum()
    share = min(float(weights @ happened), 1.0)
    variance = float(weights**2 @ (happened - share) ** 2)
    count = share * (1 - share) / variance if variance > 1e-20 else 1 / float(weights @ weights)
    spread = _Z95**2 / count
    centre = (share + spread / 2) / (1 + spread)
    half = float(np.sqrt(spread * share * (1 - share) + spread**2 / 4)) / (1 + spread)
    return Rate(share, max(centre - half, 0.0), min(centre + half, 1.0))


def merge_arches(classes: Array) -> Array:
    """Count a tented arch as an arch."""
    return np.where(classes == 1, 0, classes)


def strict_error(truth: Truth, predicted: Array) -> Rate:
    """The top class is not the primary label. A scar is an error."""
    return rate(predicted != truth.primary)


def weighted_error(truth: Truth, predicted: Array) -> Rate:
    """Senior's figure: A and T merged, each class weighted by its natural prior, scars left out."""
    return rate(merge_arches(predicted) != merge_arches(truth.primary), truth.weights())


def either_label_error(truth: Truth, predicted: Array) -> Rate:
    """Five classes of equal weight, where the second label counts as right too."""
    wrong = (predicted != truth.primary) & (predicted != truth.alternative)
    return rate(wrong, truth.weights(np.ones(len(CLASSES))))


def confusion(truth: Truth, predicted: Array) -> Array:
    """(6, 6) counts. Rows are the true classes, then scar; columns the predicted ones, then none."""
    counts = np.zeros((SCAR + 1, SCAR + 1), int)
    np.add.at(counts, (truth.primary, predicted), 1)
    return counts


def _merged_sets(sets: Array) -> Array:
    merged = np.array(sets, bool)
    merged[:, :2] = merged[:, :2].any(axis=1, keepdims=True)
    return merged


def backoff_misses(truth: Truth, sets: Array) -> Array:
    """(n,) whether each of the (n, 5) bool back-off sets lacks the true class, with A and T merged."""
    scars_pass = np.pad(_merged_sets(sets), ((0, 0), (0, 1)), constant_values=True)
    return ~scars_pass[np.arange(len(sets)), truth.primary]


def backoff_error(truth: Truth, sets: Array) -> Rate:
    return rate(backoff_misses(truth, sets), truth.weights())


def efficiency(truth: Truth, sets: Array) -> float:
    """1 / the weighted mean share of a database that the (n, 5) bool back-off sets search."""
    searched = float(truth.weights() @ (_merged_sets(sets) @ NATURAL))
    return 1 / searched if searched else np.nan


def efficiency_curve(truth: Truth, settings: Iterable[Array]) -> Array:
    """(k, 2) weighted error and efficiency, for the (n, 5) back-off sets of each of k settings."""
    return np.array([(backoff_error(truth, sets).value, efficiency(truth, sets)) for sets in settings])


def efficiency_at(curve: Array, error: float = 0.01) -> float:
    """The best efficiency of an `efficiency_curve` whose error is at most `error`."""
    return float(curve[curve[:, 0] <= error, 1].max(initial=1.0))


@dataclass(frozen=True, eq=False)
class Calibration:
    """Prints binned by their top posterior. Means are NaN in an empty bin."""

    bin_of: Array  # (n,)
    counts: Array  # (bins,)
    confidence: Array  # (bins,) mean top posterior
    accuracy: Array  # (bins,) share that was right

    @property
    def error(self) -> float:
        """The expected calibration error."""
        gaps = float(np.nansum(self.counts * abs(self.confidence - self.accuracy)))
        return gaps / float(self.counts.sum()) if self.counts.any() else np.nan


def calibration(truth: Truth, posteriors: Array, weights: Array | None = None, bins: int = 10) -> Calibration:
    """Bin (n, 5) posteriors in equal steps. Pass `truth.weights()` where the set's mix is not the prior."""
    top, right = posteriors.max(axis=1), posteriors.argmax(axis=1) == truth.primary
    weights = np.ones(len(top)) if weights is None else weights
    bin_of = np.minimum((top * bins).astype(int), bins - 1)
    counts, confidence, accuracy = (np.bincount(bin_of, weights * x, bins) for x in (1, top, right))
    with np.errstate(invalid="ignore"):
        return Calibration(bin_of, counts, confidence / counts, accuracy / counts)


@dataclass(frozen=True, eq=False)
class Det:
    """Error rates when scores at or above each threshold are accepted. Thresholds rise; the last is inf."""

    thresholds: Array
    fmr: Array
    fnmr: Array

    @property
    def eer_point(self) -> int:
        """Where the two rates are closest."""
        return int(np.argmin(abs(self.fmr - self.fnmr)))

    @property
    def eer(self) -> float:
        return float(self.fmr[self.eer_point] + self.fnmr[self.eer_point]) / 2

    @property
    def fmr100(self) -> float:
        return self.fnmr_at(0.01)

    @property
    def fmr1000(self) -> float:
        return self.fnmr_at(0.001)

    def point_within(self, fmr: float) -> int:
        """The lowest threshold whose false match rate is at most `fmr`."""
        return int(np.argmax(self.fmr <= fmr))

    def fnmr_at(self, fmr: float) -> float:
        return float(self.fnmr[self.point_within(fmr)])


def lowest_if_failed(scores: ArrayLike) -> Array:
    """Scores with NaN, which stands for a print that failed, below all others."""
    return np.where(np.isnan(scores), -np.inf, scores)


def det(genuine: ArrayLike, impostor: ArrayLike) -> Det:
    """The detection error trade-off of two non-empty lists of scores."""
    mates, others = np.sort(lowest_if_failed(genuine)), np.sort(lowest_if_failed(impostor))
    thresholds = np.unique(np.concatenate([mates, others, [np.inf]]))
    accepted = len(others) - np.searchsorted(others, thresholds)
    return Det(thresholds, accepted / len(others), np.searchsorted(mates, thresholds) / len(mates))


def mate_is_first(scores: Array, mated: Array) -> Array:
    """Whether each probe's best score is a mate's. Both are (probes, gallery); a tie is a miss."""
    scores = lowest_if_failed(scores)
    best_mate, best_other = (np.where(which, scores, -np.inf).max(axis=1) for which in (mated, ~mated))
    return best_mate > best_other


def rank_one(scores: Array, mated: Array) -> Rate:
    """The share of `mate_is_first` among the probes that have a mate."""
    return rate(mate_is_first(scores, mated)[mated.any(axis=1)])


def finger_numbers(entries: Sequence[Entry]) -> Array:
    """(n,) numbers from 0 that the impressions of one finger share."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(e.identity if e.finger else e, len(numbers)) for e in entries])


def all_pairs(entries: Sequence[Entry]) -> tuple[Array, Array]:
    """Every unordered pair of entries as (p, 2) indices, and (p,) whether the two are one finger."""
    fingers = finger_numbers(entries)
    pairs = np.column_stack(np.triu_indices(len(entries), 1)).astype(np.int32)
    return pairs, fingers[pairs[:, 0]] == fingers[pairs[:, 1]]
