"""The out-of-fold figures of a training run.

Every step that a print passes through was fitted without its fold: classifiers, calibration, fusion and the
back-off threshold.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from workbench.classify import TITLES, Decision
from workbench.classify.backoff import RULES, levels, trade_off
from workbench.classify.deciding import backoff_curve
from workbench.classify.fusion import Outputs, held_out_posteriors
from workbench.classify.priors import NATURAL
from workbench.evaluation import metrics
from workbench.evaluation.metrics import Rate, Truth
from workbench.evaluation.training.classifiers.samples import Sample
from workbench.prints import Array

Row = dict[str, Any]
ALL = "all sets"
_RESAMPLES = 400
_HMMS = ("hmm_horizontal", "hmm_vertical")
_PAPER = (*_HMMS, "trees", "pnn", "pseudoridge")
_NEURAL = Decision(fusion="neural")
_COMBINATIONS = {
    **{title: Decision().only(name) for name, title in TITLES.items() if name != "pseudoridge"},
    "both HMMs": Decision().only(*_HMMS),
    "HMMs and trees": _NEURAL.only(*_HMMS, "trees"),
    "PNN and pseudoridge": Decision().only("pnn", "pseudoridge"),
    "the paper's classifiers, uniform priors": replace(_NEURAL, priors="uniform").only(*_PAPER),
    "the paper's classifiers, neural fusion": _NEURAL.only(*_PAPER),
    "the paper's classifiers, linear fusion": Decision().only(*_PAPER),
    "all, neural fusion": _NEURAL,
    "all, linear fusion": Decision(fusion="linear"),
}


def row(figure: str, prints: str, measured: Rate, unit: str = "%") -> Row:
    factor = 100 if unit == "%" else 1
    values = {name: None if np.isnan(x) else round(x * factor, 4) for name, x in asdict(measured).items()}
    return {"figure": figure, "prints": prints, **values, "unit": unit}


class Measures:
    """Decides the measured samples again, as the product would, under any `Decision`."""

    def __init__(self, samples: list[Sample], fusion: dict[str, Array], outputs: dict[str, Array]) -> None:
        self.fusion, self.outputs = fusion, outputs
        self.truth = Truth.of([sample.entry for sample in samples])
        self.unknown = np.array([sample.fragment for sample in samples])
        self.view = np.array([sample.view for sample in samples])
        self.source = np.array([sample.source for sample in samples])
        self.usable = ~self.unknown & (self.truth.primary != metrics.SCAR)
        self.person = np.unique([sample.person for sample in samples], return_inverse=True)[1]

    def posteriors(self, decision: Decision) -> Array:
        outputs = Outputs(self.outputs["raw"], self.outputs["quality"], self.outputs["partial"])
        return held_out_posteriors(self.fusion, outputs, self.outputs["fold"], decision)

    def top(self, decision: Decision) -> Array:
        return np.where(self.unknown, metrics.NONE, self.posteriors(decision).argmax(axis=1))

    def levels(self, decision: Decision) -> Array:
        found = levels(self.posteriors(decision), NATURAL, decision.backoff)
        return np.where(self.unknown[:, None], found.min(), found)

    def sets(self, decision: Decision) -> Array:
        """(n, classes) back-off sets, each fold's at the thresholds that the other folds give."""
        folds, threshold = self.outputs["fold"], np.zeros(len(self.view))
        for fold in np.unique(folds):
            others = {name: array[self.usable & (folds != fold)] for name, array in self.outputs.items()}
            for partial in (False, True):
                point = backoff_curve(self.fusion, others, decision, partial).at(decision.accepted_error)
                threshold[(folds == fold) & (self.outputs["partial"] == partial)] = point.threshold
        return self.levels(decision) <= threshold[:, None]

    def resampled(self, statistic: Callable[[Array], float], which: Array) -> Rate:
        """A statistic of some samples' indices, with a 95% interval from drawing people again."""
        rng, chosen = np.random.default_rng(0), np.flatnonzero(which & (self.truth.primary != metrics.SCAR))
        people, person = np.unique(self.person[chosen], return_inverse=True)
        draws = rng.multinomial(len(people), np.full(len(people), 1 / len(people)), _RESAMPLES)
        low, high = np.percentile([statistic(chosen.repeat(times[person])) for times in draws], (2.5, 97.5))
        return Rate(statistic(chosen), float(low), float(high))


def figures_of(measures: Measures) -> dict[str, Any]:
    """`rows` of figures, and each set's `confusion` matrix under the paper's system and under the default."""
    whole = measures.view == "whole"
    sets = {str(name): whole & (measures.source == name) for name in np.unique(measures.source)}
    rows = [
        *_errors(measures, sets),
        *_backoff(measures),
        *_calibration(measures, sets),
        *_parts(measures, sets),
    ]
    tops = {"paper": measures.top(_NEURAL.only(*_PAPER)), "default": measures.top(Decision())}
    confusion = {
        f"{name}, {system}": metrics.confusion(measures.truth.select(which), top[which]).tolist()
        for name, which in sets.items()
        for system, top in tops.items()
    }
    return {"rows": rows, "confusion": confusion}


def _errors(measures: Measures, sets: dict[str, Array]) -> Iterator[Row]:
    natural, uniform = (measures.top(Decision(priors=name)) for name in ("natural", "uniform"))
    for name, which in sets.items():
        truth = measures.truth.select(which)
        yield row("strict error", name, metrics.strict_error(truth, natural[which]))
        yield row("weighted error", name, metrics.weighted_error(truth, natural[which]))
        yield row(
            "either-label error, uniform priors", name, metrics.either_label_error(truth, uniform[which])
        )


def _backoff(measures: Measures) -> Iterator[Row]:
    truth, sets = measures.truth, measures.sets(Decision())
    for rule in RULES:
        found = measures.levels(Decision(backoff=rule))

        def efficiency_at_one_percent(at: Array, found: Array = found) -> float:
            return trade_off(found[at], truth.primary[at], NATURAL).at(0.01).efficiency

        measured = measures.resampled(efficiency_at_one_percent, measures.view == "whole")
        yield row(f"efficiency at 1% error, {rule} rule", ALL, measured, "")
    for view, prints in (("whole", ALL), ("middle", "300x400 crops"), ("part", "random crops")):
        if (which := measures.view == view).any():
            efficiency = measures.resampled(lambda at: metrics.efficiency(truth.select(at), sets[at]), which)
            yield row(
                "error of the default set", prints, metrics.backoff_error(truth.select(which), sets[which])
            )
            yield row("efficiency of the default set", prints, efficiency, "")


def _calibration(measures: Measures, sets: dict[str, Array]) -> Iterator[Row]:
    posteriors = measures.posteriors(Decision())

    def error(at: Array) -> float:
        truth = measures.truth.select(at)
        return metrics.calibration(truth, posteriors[at], truth.weights()).error

    for name, which in ({ALL: measures.view == "whole"} | sets).items():
        yield row(
            "expected calibration error", name, measures.resampled(error, which & ~measures.unknown), ""
        )


def _parts(measures: Measures, sets: dict[str, Array]) -> Iterator[Row]:
    for title, decision in _COMBINATIONS.items():
        top = measures.top(decision)
        for name, which in sets.items():
            yield row(
                f"weighted error: {title}",
                name,
                metrics.weighted_error(measures.truth.select(which), top[which]),
            )
