"""Everything that one comparison found, kept for display."""

from dataclasses import dataclass, field

import numpy as np

from workbench.match import scoring
from workbench.match.alignment import Alignment
from workbench.match.batch import ALWAYS, METHODS, Run, run_pairs, stored_weights
from workbench.match.calibration import stored
from workbench.match.cascade import PairScores
from workbench.match.scoring import MINUTIAE_TERMS, TERMS
from workbench.match.templates import template
from workbench.match.triangles import framework_triangles
from workbench.prints import Array
from workbench.ridges import Analysis
from workbench.ridges.records import Frame


@dataclass(frozen=True)
class Term:
    name: str
    stage: int
    value: float
    contribution: float  # log odds for or against, counted from the mean impostor pair


@dataclass(frozen=True, eq=False)
class Evidence:
    """Positions are in each print's original pixels, and indices are into `Analysis.minutiae`."""

    preset: str
    ms: float
    mo: float | None
    fitted: float | None
    sufficient: bool  # both prints have enough detail
    overlapping: bool  # enough of it lies in the overlap
    has_ridges: bool  # both have an image, which stage 2 needs
    pairs: Array = field(repr=False)  # (p, 2): a minutia of a and its partner in b
    triangles: Array = field(repr=False)  # (t, 3) rows of `pairs`
    overlap_a: Array = field(repr=False)  # bool for each minutia: it lies on the other print
    overlap_b: Array = field(repr=False)
    terms: tuple[Term, ...] = field(repr=False)
    alignment: Alignment | None = field(repr=False)
    disagreement: Array = field(repr=False)  # (k, 3): x and y in a, and the acute angle between the flows

    @property
    def scores(self) -> PairScores:
        numbers = np.array([[self.ms], [self.mo], [self.fitted]], float)
        return PairScores(*numbers, *np.array([[self.sufficient], [self.overlapping], [self.has_ridges]]))


def _terms(run: Run, preset: str, has_ridges: bool, second_stage: bool) -> tuple[Term, ...]:
    """The terms of the last fitted score that was computed."""
    first, second = stored_weights(preset)
    weights = (second if second_stage else first[int(has_ridges)])[:-1]
    values, typical = run.terms[0], stored(preset, "typical")
    return tuple(
        Term(TERMS[n], 1 + (n >= len(MINUTIAE_TERMS)), float(values[n]), float(w * (values[n] - typical[n])))
        for n, w in enumerate(weights)
    )


def _template_frame(analysis: Analysis) -> Frame:
    left, top = analysis.frame.to_original(np.array(template(analysis).origin)).tolist()
    return Frame(analysis.frame.scale, (left, top))


def measure(
    a: Analysis, b: Analysis, preset: str = "default", band: tuple[float, float] = ALWAYS
) -> Evidence:
    """Run stage 1, and stage 2 if Ms lies within `band`. By default it always does, so any threshold can
    be tried on the result."""
    weights, method = stored_weights(preset), METHODS[preset]
    run = run_pairs([template(a), template(b)], np.array([0, 1]), method, weights, band)
    swapped, work = bool(run.swapped[0]), run.work
    order = slice(None, None, -1 if swapped else 1)
    size, cells = (int(run.results[0, column]) for column in (scoring.PAIRED, scoring.CELLS))
    rows = work.rows[1, :size]

    paired, overlaps = [], []
    for analysis, side in zip((a, b), (0, 1)[order], strict=True):
        source = template(analysis).source.astype(int)
        paired.append(source[rows[:, side]])
        overlaps.append(np.zeros(len(analysis.ridges.minutiae), bool))
        overlaps[-1][source] = work.states[side, : len(source)]

    alignment, disagreement = None, np.zeros((0, 3), np.float32)
    if size:
        first, second = map(_template_frame, (a, b)[order])
        alignment = Alignment(work.anchors[:size], not method.paper, (first, second), swapped)
        xy = first.to_original(work.places[:2, :cells].T)
        disagreement = np.column_stack([alignment.b_to_a(xy) if swapped else xy, work.places[2, :cells]])

    ms, mo, fitted, sufficient, overlapping, has_ridges = (x.item() for x in vars(run.scores).values())
    second_stage = not np.isnan(mo)
    return Evidence(
        preset,
        ms,
        mo if second_stage else None,
        fitted if second_stage else None,
        sufficient,
        overlapping,
        has_ridges,
        pairs=np.column_stack(paired),
        triangles=framework_triangles(rows),
        overlap_a=overlaps[0],
        overlap_b=overlaps[1],
        terms=_terms(run, preset, has_ridges, second_stage) if size else (),
        alignment=alignment,
        disagreement=disagreement,
    )
