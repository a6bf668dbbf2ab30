"""Scores any number of pairs of templates under a preset."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.match import scoring
from workbench.match.calibration import stored
from workbench.match.cascade import Cascade, PairScores
from workbench.match.scoring import TERMS, Method, Scratch, run_stages, scratch_for
from workbench.match.templates import Template, pack
from workbench.match.triangles import Growth
from workbench.prints import Array

METHODS = {
    "default": Method(Growth(4, 9.0, 0.16, 0.86, -6, 0.05), paper=False),
    "paper": Method(Growth(6, 8.0, 0.12, 0.9, -128, 0.0), paper=True),
}
ALWAYS = (-1.0, 2.0)  # the band of Ms that sends every pair to stage 2
FEWEST_MINUTIAE = 6  # in a print, and in the overlap
SMALLEST_AREA, PLENTY = 260, 16  # a print of fewer cells (43 mm^2) needs this many minutiae


@dataclass(frozen=True, eq=False)
class Run:
    scores: PairScores
    results: Array  # the kernel's columns
    terms: Array  # (pairs, TERMS) if they were asked for, else of the last pair
    swapped: Array  # bool: the pair was scored in the other order
    work: Scratch


def stored_weights(preset: str) -> tuple[Array, Array]:
    """Of stage 1's terms (a row without images, a row with) and of all terms, each ending in its constant."""
    return stored(preset, "first"), stored(preset, "second")


def run_pairs(
    templates: Sequence[Template],
    pairs: Array,
    method: Method,
    weights: tuple[Array, Array],
    band: tuple[float, float],
    keep_terms: bool = False,
) -> Run:
    """Each pair is put in an order that its content decides, so A with B scores exactly as B with A."""
    packed = pack(templates)
    pairs = np.asarray(pairs, np.int64).reshape(-1, 2)
    count, area, key, ridged = (packed.table[:, column] for column in (2, 5, 7, 8))
    swapped = key[pairs[:, 0]] > key[pairs[:, 1]]
    ordered = np.ascontiguousarray(np.where(swapped[:, None], pairs[:, ::-1], pairs))
    results = np.zeros((len(pairs), 6))
    has_ridges = (ridged[pairs[:, 0]] & ridged[pairs[:, 1]]).astype(bool)
    results[~has_ridges | (band[0] >= 0), scoring.MO : scoring.FITTED + 1] = np.nan
    terms, work = np.zeros((len(pairs) if keep_terms else 1, len(TERMS))), scratch_for(packed)
    run_stages(packed, ordered, method, *weights, float(band[0]), float(band[1]), work, terms, results)
    detailed = (count >= FEWEST_MINUTIAE) & ((area >= SMALLEST_AREA) | (count >= PLENTY))
    scores = PairScores(
        results[:, scoring.MS],
        results[:, scoring.MO],
        results[:, scoring.FITTED],
        sufficient=detailed[pairs[:, 0]] & detailed[pairs[:, 1]],
        overlapping=results[:, scoring.SHARED] >= FEWEST_MINUTIAE,
        has_ridges=has_ridges,
    )
    return Run(scores, results, terms, swapped, work)


def score_pairs(
    templates: Sequence[Template], pairs: Array, cascade: Cascade, *, both_stages: bool = False
) -> PairScores:
    """Score (n, 2) indices into `templates`. Stage 2 runs between TL and TH, or always with `both_stages`."""
    if not len(pairs):
        return PairScores(*np.zeros((3, 0)), *np.zeros((3, 0), bool))
    band = ALWAYS if both_stages else (cascade.low, cascade.high)
    return run_pairs(templates, pairs, METHODS[cascade.preset], stored_weights(cascade.preset), band).scores
