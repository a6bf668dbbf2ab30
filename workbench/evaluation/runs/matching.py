"""A set's matching figures, tables and charts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.evaluation import metrics
from workbench.evaluation.runs.records import Pairs, SetRun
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
from workbench.match import FUSIONS, Cascade, default_cascade
from workbench.match.cascade import route
from workbench.prints import Array

_BINS = 50
_CURVE_POINTS = 300
_RATES = {"eer": "EER", "fmr100": "FMR100", "fmr1000": "FMR1000"}


@dataclass(frozen=True, eq=False)
class Matcher:
    key: str
    title: str
    chart: str  # the preset whose DET chart shows it
    scores: Array
    det: metrics.Det


def _scorings(pairs: Pairs, cascade: Cascade) -> Iterator[tuple[str, str, str, Array]]:
    """Every way to rank the pairs: a key, a title, a preset and the scores."""
    yield "cascade", "Cascade as set", cascade.preset, route(pairs.presets[cascade.preset], cascade).score
    for preset, scores in pairs.presets.items():
        own, name = default_cascade(preset).fusion, preset.capitalize()
        for fusion in FUSIONS:
            if fusion != "fitted" or own == "fitted":
                ranked = route(scores, default_cascade(preset, fusion)).score
                rule = "Dempster-Shafer" if fusion == "dempster-shafer" else fusion
                yield f"{preset}.{fusion}", f"{name}: cascade, {rule}", preset, ranked
        yield f"{preset}.ms", f"{name}: triangles alone", preset, scores.ms
        yield f"{preset}.mo", f"{name}: orientation alone", preset, scores.mo
        yield f"{preset}.both", f"{name}: {own}, no cascade", preset, FUSIONS[own](scores)
    if pairs.jiang_yau is not None:
        yield "jiang-yau", "Jiang and Yau", "paper", pairs.jiang_yau


class MatchingResults:
    """Decides a set's pairs. Arrays have a row for each."""

    def __init__(self, measured: SetRun, pairs: Pairs, cascade: Cascade) -> None:
        self.set, self.pairs, self.cascade = measured, pairs, cascade
        self.genuine, self.scores = pairs.genuine, pairs.presets[cascade.preset]
        self.route = route(self.scores, cascade)
        self.matchers = [
            Matcher(
                key,
                title,
                preset,
                metrics.lowest_if_failed(x),
                metrics.det(x[self.genuine], x[~self.genuine]),
            )
            for key, title, preset, x in _scorings(pairs, cascade)
        ]

    def record(self, row: int) -> dict[str, Any]:
        """One pair, as plain values."""
        a, b = map(self.set.file, self.pairs.entries[row])
        decision = (
            "accept" if self.route.accepted[row] else "no value" if self.route.no_value[row] else "reject"
        )
        score = float(self.route.score[row])
        return {
            "a": a,
            "b": b,
            "genuine": bool(self.genuine[row]),
            "score": None if np.isnan(score) else score,
            "stage": int(self.route.stage[row]),
            "decision": decision,
        }

    def _case(self, scores: Array, row: int) -> Case:
        facts = self.record(row)
        outcome = "a print failed"
        if facts["score"] is not None:
            outcome = f"{scores[row]:.3f}, {facts['decision']} at stage {facts['stage']}"
        kind = "genuine" if facts["genuine"] else "impostor"
        return Case(self.set, tuple(self.pairs.entries[row].tolist()), f"{kind}, {outcome}")

    def _select(self, title: str, which: Array, scores: Array) -> Selection:
        """Genuine pairs from the lowest score up, then impostors from the highest down."""
        rows = np.flatnonzero(which)
        genuine, own = self.genuine[rows], metrics.lowest_if_failed(scores[rows])
        worst_first = np.lexsort((np.where(genuine, own, -own), ~genuine))
        return Selection(title, rows[worst_first], partial(self._case, scores))

    def _errors(self, matcher: Matcher, point: int) -> Selection:
        curve = matcher.det
        title = f"{matcher.title}: errors at FMR {curve.fmr[point]:.2%}, FNMR {curve.fnmr[point]:.2%}"
        return self._select(
            title, (matcher.scores >= curve.thresholds[point]) != self.genuine, matcher.scores
        )

    def _rates(self, matcher: Matcher) -> list[Figure]:
        curve = matcher.det
        points = (curve.eer_point, curve.point_within(0.01), curve.point_within(0.001))
        return [
            Figure(
                key if matcher.key == "cascade" else f"{key}.{matcher.key}",
                title if matcher.key == "cascade" else f"{title}: {matcher.title}",
                getattr(curve, key),
                behind=partial(self._errors, matcher, point),
            )
            for (key, title), point in zip(_RATES.items(), points, strict=True)
        ]

    def _at_thresholds(self) -> list[Figure]:
        taken, genuine, everything = self.route, self.genuine, np.ones_like(self.genuine)

        def share(key: str, title: str, which: Array, among: Array) -> Figure:
            behind = partial(self._select, title, which & among, taken.score)
            return Figure.of(key, title, metrics.rate(which[among]), behind)

        return [
            share("fmr", "False matches", taken.accepted, ~genuine),
            share("fnmr", "False non-matches", ~taken.accepted, genuine),
            share("stage2_share", "Sent to stage 2", taken.stage == 2, everything),
            share("no_value", "No value", taken.no_value, everything),
            *([self._rank_one()] if self.pairs.complete else []),
        ]

    def _rank_one(self) -> Figure:
        """The first impression of each finger that has several is enrolled, and the others are probes."""
        fingers, (a, b) = metrics.finger_numbers(self.set.dataset.entries), self.pairs.entries.T
        _, first, counts = np.unique(fingers, return_index=True, return_counts=True)
        enrolled = first[counts > 1]
        probes = np.setdiff1d(np.flatnonzero(counts[fingers] > 1), enrolled)
        lower, higher = np.minimum.outer(probes, enrolled), np.maximum.outer(probes, enrolled)
        rows = np.searchsorted(a * len(fingers) + b, lower * len(fingers) + higher)  # the pairs are in order
        scores, mated = self.matchers[0].scores[rows], self.genuine[rows]
        missed = np.zeros_like(self.genuine)
        missed[rows[mated][~metrics.mate_is_first(scores, mated)]] = True
        behind = partial(self._select, "Mates that were not ranked first", missed, self.route.score)
        return Figure.of("rank1", "Rank-1", metrics.rank_one(scores, mated), behind)

    def figures(self) -> list[Figure]:
        """The figures of the cascade as set, then the error rates of every other matcher."""
        own, *others = map(self._rates, self.matchers)
        return [*own, *self._at_thresholds(), *(figure for rates in others for figure in rates)]

    def tables(self) -> list[Table]:
        counts = f"{self.genuine.sum():,} genuine and {(~self.genuine).sum():,} impostor pairs"
        rows = [[Cell(each.title), *(figure.cell for figure in self._rates(each))] for each in self.matchers]
        return [
            figure_table("matching", "Matching at the thresholds set", self._at_thresholds()),
            Table("matchers", f"Matchers, on {counts}", ("", *_RATES.values()), rows),
        ]

    def charts(self) -> list[Chart]:
        cascade = self.cascade
        band = {"low": cascade.low, "high": cascade.high}
        final = {"threshold": cascade.threshold}
        return [
            self._histogram("stage-1", "Stage 1 scores", "Ms", self.scores.ms, band),
            self._histogram(
                "stage-2", "Stage 2 scores, between TL and TH", "Fused score", self.route.fused, final
            ),
            *map(self._det_chart, self.pairs.presets),
        ]

    def _histogram(
        self, name: str, title: str, label: str, scores: Array, thresholds: dict[str, float]
    ) -> Chart:
        bin_of = np.where(np.isnan(scores), _BINS, np.clip(scores * _BINS, 0, _BINS - 1)).astype(int)

        def bars(kind: str, among: Array) -> Series:
            def inside(bar: int) -> Selection:
                heading = f"{kind} pairs, {label} {bar / _BINS:.2f} to {(bar + 1) / _BINS:.2f}"
                return self._select(heading, among & (bin_of == bar), scores)

            counts = np.bincount(bin_of[among], minlength=_BINS)[:_BINS]
            return Series(kind, np.column_stack([(np.arange(_BINS) + 0.5) / _BINS, counts]), "bars", inside)

        series = [bars("Genuine", self.genuine), bars("Impostor", ~self.genuine)]
        tallest = max(10, *(2 * each.xy[:, 1].max() for each in series))
        return Chart(
            name, title, Axis(label, 0, 1), Axis("Pairs", 0.5, tallest, log=True), series, thresholds
        )

    def _det_chart(self, preset: str) -> Chart:
        def below_one_in(pairs: int) -> float:
            return 10.0 ** -np.ceil(np.log10(pairs + 1))

        x = Axis("False match rate", below_one_in((~self.genuine).sum()), 1, log=True, percent=True)
        y = Axis("False non-match rate", below_one_in(self.genuine.sum()), 1, log=True, percent=True)
        series = []
        for matcher in (each for each in self.matchers if each.chart == preset):
            curve = matcher.det
            travelled = y.place(curve.fnmr) - x.place(curve.fmr)  # it only grows along the curve
            steps = np.searchsorted(travelled, np.linspace(travelled[0], travelled[-1], _CURVE_POINTS))
            points = np.unique([*steps, *np.maximum(steps - 1, 0)])
            xy = np.column_stack([curve.fmr, curve.fnmr])[points]
            name = matcher.title.removeprefix(f"{preset.capitalize()}: ")
            series.append(Series(name[0].upper() + name[1:], xy, "line", self._errors_along(matcher, points)))
        return Chart(f"det-{preset}", f"DET curves, {preset} scores", x, y, series)

    def _errors_along(self, matcher: Matcher, points: Array) -> Callable[[int], Selection]:
        return lambda point: self._errors(matcher, points[point])
