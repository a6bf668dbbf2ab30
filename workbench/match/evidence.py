"""Everything that one comparison found, kept for display."""

from dataclasses import dataclass, field
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from workbench.match import scoring
from workbench.match.alignment import Alignment
from workbench.match.batch import ALWAYS, METHODS, Run, run_pairs, stored_weights
from workbench.match.calibration import stored
from workbench.match.cascade import PairScores
from workbench.match.scoring import MINUTIAE_TERMS, TERMS
from workbench.match.templates import Template, template
from workbench.match.triangles import framework_triangles
from workbench.prints import Array
from workbench.ridges import Analysis
from workbench.ridges.records import Frame

_ONE_PAIR = np.array([[0, 1]])


@dataclass(frozen=True)
class Term:
    name: str
    stage: int
    value: float
    contribution: float  # log odds for or against, counted from the mean impostor pair


class _Side(NamedTuple):
    template: Template
    frame: Frame  # of its analysis
    minutiae: int  # how many the analysis has

    def template_frame(self) -> Frame:
        left, top = self.frame.to_original(np.array(self.template.origin)).tolist()
        return Frame(self.frame.scale, (left, top))


@dataclass(frozen=True, eq=False)
class Evidence:
    """Positions are in each print's original pixels, and indices are into `Analysis.minutiae`.

    The properties read what the kernels left behind, when first asked.
    """

    preset: str
    ms: float
    mo: float | None
    fitted: float | None
    sufficient: bool  # both prints have enough detail
    overlapping: bool  # enough of it lies in the overlap
    has_ridges: bool  # both have an image, which stage 2 needs
    _run: Run = field(repr=False)
    _sides: tuple[_Side, _Side] = field(repr=False)

    @property
    def scores(self) -> PairScores:
        return self._run.scores

    @cached_property
    def pairs(self) -> Array:
        """(p, 2): a minutia of a and its partner in b."""
        sources = (side.template.source.astype(int) for side in self._sides)
        return np.column_stack([source[self._rows[:, n ^ self._swapped]] for n, source in enumerate(sources)])

    @cached_property
    def triangles(self) -> Array:
        """(t, 3) rows of `pairs`."""
        return framework_triangles(self._rows)

    @cached_property
    def overlap_a(self) -> Array:
        """For each minutia of a, whether it lies on b."""
        return self._overlap(0)

    @cached_property
    def overlap_b(self) -> Array:
        return self._overlap(1)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Of the last fitted score that was computed."""
        first, second = stored_weights(self.preset)
        weights = first[int(self.has_ridges)] if self.fitted is None else second
        values, typical = self._run.terms[0], stored(self.preset, "typical")
        return tuple(
            Term(name, 1 + (name not in MINUTIAE_TERMS), float(value), float(weight * (value - usual)))
            for name, weight, value, usual in zip(TERMS, weights[:-1], values, typical, strict=False)
            if weight and len(self._rows)
        )

    @cached_property
    def alignment(self) -> Alignment | None:
        """None where no minutiae were paired."""
        if not len(self._rows):
            return None
        first, second = (self._sides[n ^ self._swapped].template_frame() for n in (0, 1))
        anchors = self._run.work.anchors[: len(self._rows)]
        return Alignment(anchors, not METHODS[self.preset].paper, (first, second), self._swapped)

    @cached_property
    def disagreement(self) -> Array:
        """(k, 3) for each cell that stage 2 compared: x and y in a, and the acute angle between the flows."""
        if self.alignment is None:
            return np.zeros((0, 3), np.float32)
        cells = self._run.work.places[:3, : int(self._run.results[0, scoring.CELLS])].T
        xy = self.alignment.frames[0].to_original(cells[:, :2])
        return np.column_stack([self.alignment.b_to_a(xy) if self._swapped else xy, cells[:, 2]])

    @property
    def _swapped(self) -> bool:
        return bool(self._run.results[0, scoring.SWAPPED])

    @property
    def _rows(self) -> Array:
        return self._run.work.rows[1, : int(self._run.results[0, scoring.PAIRED])]

    def _overlap(self, n: int) -> Array:
        source, inside = self._sides[n].template.source, np.zeros(self._sides[n].minutiae, bool)
        inside[source] = self._run.work.states[n ^ self._swapped, : len(source)]
        return inside


def measure(
    a: Analysis, b: Analysis, preset: str = "default", band: tuple[float, float] = ALWAYS
) -> Evidence:
    """Run stage 1, and stage 2 if Ms lies within `band`.

    By default stage 2 always runs, so any threshold can be tried on the result.
    """
    one, two = (_Side(template(side), side.frame, len(side.ridges.minutiae)) for side in (a, b))
    weights = stored_weights(preset)
    run = run_pairs([one.template, two.template], _ONE_PAIR, METHODS[preset], weights, band)
    ms, mo, fitted, sufficient, overlapping, has_ridges = (x.item() for x in vars(run.scores).values())
    if isnan(mo):
        mo = fitted = None
    return Evidence(preset, ms, mo, fitted, sufficient, overlapping, has_ridges, run, (one, two))
