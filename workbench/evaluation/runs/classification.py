"""A set's classification figures, tables and charts."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from workbench.classify import TITLES, Decision, Scores, decide
from workbench.classify.backoff import LIMIT, levels
from workbench.classify.priors import prior
from workbench.evaluation import metrics
from workbench.evaluation.metrics import NONE, Truth
from workbench.evaluation.runs.records import SetRun
from workbench.evaluation.runs.views import (
    Axis,
    Case,
    Cell,
    Chart,
    Figure,
    Selection,
    Series,
    Table,
    figure_table,
)
from workbench.prints import CLASSES, Array

# Weighted error and efficiency on the second half of NIST SD4, as Senior gives them.
PUBLISHED = {
    "Senior (published)": ((0.051, 3.37), (0.01, 2.8)),
    "PCASYS (published)": ((0.061, 3.37),),
    "Jain et al. (published)": ((0.062, 3.32),),
}
_CURVE_POINTS = 150


class ClassificationResults:
    """Decides a set's labelled prints. Arrays have a row for each. A print that failed has no class."""

    def __init__(self, measured: SetRun, decision: Decision) -> None:
        self.set, votes = measured, measured.votes or {}
        self.entries = [number for number, entry in enumerate(measured.dataset.entries) if entry.label]
        self.truth = Truth.of(measured.dataset.labelled)
        self.prior = prior(decision.priors)
        self.posterior = np.tile(self.prior, (len(self.entries), 1))
        self.sets = np.ones(self.posterior.shape, bool)
        self.predicted = np.full(len(self.entries), NONE)
        self.alone = {name: self.predicted.copy() for name in TITLES}
        self.unknown = [measured.failures.get(entry, "") for entry in self.entries]
        for row, entry in enumerate(self.entries):
            if entry in votes:
                self._decide(row, cast(Scores, votes[entry]), decision)
        self.levels = levels(self.posterior, self.prior, decision.backoff)
        self.levels[self.predicted == NONE] = -LIMIT
        self.curve = metrics.efficiency_curve(self.truth, (self.levels <= t for t in self._thresholds()))

    def _decide(self, row: int, scores: Scores, decision: Decision) -> None:
        verdict = decide(scores, decision)
        self.unknown[row] = verdict.unknown
        if verdict.top:
            self.posterior[row] = [verdict.posterior[letter] for letter in CLASSES]
            self.sets[row] = [letter in verdict.backoff for letter in CLASSES]
            self.predicted[row] = CLASSES.index(verdict.top)
            for name, likelihood in scores.likelihoods.items():
                self.alone[name][row] = np.argmax(self.prior * [likelihood[letter] for letter in CLASSES])

    def _thresholds(self) -> Array:
        """The back-off thresholds at which some print's set first holds its class."""
        merged = self.levels.copy()
        merged[:, :2] = merged[:, :2].min(axis=1, keepdims=True)
        needed = merged[np.arange(len(merged)), np.minimum(self.truth.primary, len(CLASSES) - 1)]
        steps = np.unique(np.append(needed, -LIMIT))
        return steps[np.unique(np.linspace(0, len(steps) - 1, _CURVE_POINTS).round().astype(int))]

    def record(self, row: int) -> dict[str, Any]:
        """One print, as plain values."""
        entry = self.set.dataset.entries[self.entries[row]]
        letters = (*CLASSES, None)
        return {
            "file": self.set.file(self.entries[row]),
            "label": entry.label,
            "alt_label": entry.alt_label or None,
            "class": letters[self.predicted[row]],
            "backoff": "".join(CLASSES[i] for i in np.argsort(-self.posterior[row]) if self.sets[row, i]),
            **dict(zip(CLASSES, self.posterior[row].tolist(), strict=True)),
            **{name: letters[top[row]] for name, top in self.alone.items()},
            "unknown": self.unknown[row] or None,
        }

    def _case(self, row: int) -> Case:
        facts = self.record(row)
        labelled = "/".join(filter(None, (facts["label"], facts["alt_label"])))
        verdict = f"no class: {facts['unknown']}"
        if facts["class"]:
            verdict = f"got {facts['class']} {facts[facts['class']]:.2f}, set {facts['backoff']}"
        return Case(self.set, (self.entries[row],), f"label {labelled}, {verdict}")

    def _behind(self, title: str, which: Array) -> Callable[[], Selection]:
        return partial(Selection, title, np.flatnonzero(which), self._case)

    def _wrong(self, predicted: Array) -> Array:
        """As weighted error counts it."""
        differs = metrics.merge_arches(predicted) != metrics.merge_arches(self.truth.primary)
        return differs & (self.truth.primary != metrics.SCAR)

    def _calibration(self) -> tuple[metrics.Calibration, Array]:
        """Of the prints that got a class, weighted to the priors in use; and each row's bin, or -1."""
        known = self.predicted != NONE
        truth, bin_of = self.truth.select(known), np.full(len(known), -1)
        binned = metrics.calibration(truth, self.posterior[known], truth.weights(self.prior))
        bin_of[known] = binned.bin_of
        return binned, bin_of

    def figures(self) -> list[Figure]:
        """The headline figures, then each classifier's weighted error."""
        truth, top = self.truth, self.predicted
        uniform = np.where(top == NONE, NONE, (self.posterior / self.prior).argmax(axis=1))
        neither = (
            (uniform != truth.primary) & (uniform != truth.alternative) & (truth.primary != metrics.SCAR)
        )
        misses = metrics.backoff_misses(truth, self.sets)
        rates = [
            ("strict_error", "Strict error", metrics.strict_error(truth, top), top != truth.primary),
            ("weighted_error", "Weighted error", metrics.weighted_error(truth, top), self._wrong(top)),
            ("either_label_error", "Either-label error", metrics.either_label_error(truth, uniform), neither),
            ("no_class", "No class given", metrics.rate(top == NONE), top == NONE),
            ("backoff_error", "Back-off error", metrics.backoff_error(truth, self.sets), misses),
        ]
        wide = self._behind("Back-off sets of several classes", self.sets.sum(axis=1) > 1)
        return [
            *(Figure.of(key, title, rate, self._behind(title, which)) for key, title, rate, which in rates),
            Figure(
                "efficiency", "Back-off efficiency", metrics.efficiency(truth, self.sets), False, None, wide
            ),
            Figure("efficiency_at_1", "Efficiency at 1% error", metrics.efficiency_at(self.curve), False),
            Figure("calibration_error", "Calibration error", self._calibration()[0].error, False),
            *(
                Figure.of(
                    f"weighted_error.{name}",
                    f"Weighted error: {TITLES[name]}",
                    metrics.weighted_error(truth, predicted),
                    self._behind(f"Wrong by {TITLES[name]}", self._wrong(predicted)),
                )
                for name, predicted in self.alone.items()
            ),
        ]

    def tables(self) -> list[Table]:
        headline = [figure for figure in self.figures() if "." not in figure.key]
        return [
            figure_table("classification", "Classification", headline),
            self._confusion(),
            self._overlap(),
        ]

    def _confusion(self) -> Table:
        counts, rows = metrics.confusion(self.truth, self.predicted), []
        answers = dict(enumerate(CLASSES)) | {NONE: "none"}
        for true, label in enumerate((*CLASSES, "scar")):
            if not (total := counts[true].sum()):
                continue
            labelled = self.truth.primary == true
            row = [Cell(label, self._behind(f"Labelled {label}", labelled))]
            for given, answer in answers.items():
                behind = self._behind(
                    f"Labelled {label}, classified {answer}", labelled & (self.predicted == given)
                )
                row.append(Cell(str(counts[true, given]), behind, counts[true, given] / total))
            wrong = labelled & (self.predicted != true)
            rows.append([*row, Cell(f"{wrong.sum() / total:.1%}", self._behind(f"Errors on {label}", wrong))])
        return Table("confusion", "Confusion matrix: label by answer", ("", *answers.values(), "wrong"), rows)

    def _overlap(self) -> Table:
        tops = {TITLES[name]: top for name, top in self.alone.items()} | {"Fused": self.predicted}
        wrong, rows = {title: self._wrong(top) for title, top in tops.items()}, []
        for number, (title, own) in enumerate(wrong.items(), 1):
            behind = self._behind(f"Wrong by {title}", own)
            error = Figure.of("", "", metrics.weighted_error(self.truth, tops[title]), behind)
            row = [Cell(f"{number} {title}", behind), error.cell]
            for other, theirs in wrong.items():
                both = own & theirs
                shared = (
                    behind if other == title else self._behind(f"Wrong by both {title} and {other}", both)
                )
                row.append(Cell(str(both.sum()), shared, both.sum() / max(own.sum(), 1)))
            rows.append(row)
        headings = ("", "rate", *(str(number + 1) for number in range(len(tops))))
        return Table(
            "classifiers", "Weighted error of each, and the prints that two both get wrong", headings, rows
        )

    def charts(self) -> list[Chart]:
        return [self._efficiency_chart(), self._calibration_chart()]

    def _efficiency_chart(self) -> Chart:
        thresholds = self._thresholds()

        def missed(sets: Array) -> Selection:
            error, efficiency = metrics.efficiency_curve(self.truth, [sets])[0]
            title = f"Missed at {error:.1%} error and efficiency {efficiency:.2f}"
            return self._behind(title, metrics.backoff_misses(self.truth, sets))()

        in_use = metrics.efficiency_curve(self.truth, [self.sets])
        series = [
            Series("This run", self.curve, "line", lambda point: missed(self.levels <= thresholds[point])),
            Series("Back-off as set", in_use, "points", lambda _: missed(self.sets)),
            *(Series(name, np.array(points), "points") for name, points in PUBLISHED.items()),
        ]
        x = Axis("Weighted error", 0, max(0.07, 1.05 * self.curve[0, 0]), percent=True)
        y = Axis("Efficiency", 1, max(3.5, 1.03 * self.curve[0, 1]))
        return Chart("efficiency", "Error against efficiency", x, y, series)

    def _calibration_chart(self) -> Chart:
        binned, bin_of = self._calibration()
        filled = np.flatnonzero(binned.counts)

        def inside(point: int) -> Selection:
            low = filled[point] / len(binned.counts)
            rows = np.flatnonzero(bin_of == filled[point])
            wrong_first = rows[np.argsort((self.predicted == self.truth.primary)[rows], kind="stable")]
            return Selection(f"Posterior {low:.1f} to {low + 0.1:.1f}, errors first", wrong_first, self._case)

        series = [
            Series(
                "This run", np.column_stack([binned.confidence, binned.accuracy])[filled], "points", inside
            ),
            Series("Perfect", np.array([[0.0, 0.0], [1.0, 1.0]]), "guide"),
        ]
        x, y = Axis("Posterior of the top class", 0, 1), Axis("Right", 0, 1, percent=True)
        return Chart("calibration", "Calibration", x, y, series)
