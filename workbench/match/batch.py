"""Scores any number of pairs of templates under a preset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.match import scoring
from workbench.match.calibration import stored
from workbench.match.cascade import Cascade, PairScores
from workbench.match.scoring import TERMS, Method, Scratch, run_stages, scratch_for
from workbench.match.templates import Template, pack
from workbench.match.triangles import Growth
from workbench.prints import Array

METHODS = {
    "default": Method(Growth(6, 9.0, 0.18, 0.86, -2, 0.1), paper=False),
    "paper": Method(Growth(6, 7.0, 0.1, 0.92, -128, 0.0), paper=True),
}
ALWAYS = (-1.0, 2.0)  # the band of Ms that sends every pair to stage 2


@dataclass(frozen=True, eq=False)
class Run:
    scores: PairScores
    results: Array  # the kernel's columns
    terms: Array  # (pairs, TERMS) if they were asked for, else of the last pair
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
    """Score (n, 2) indices into `templates`, with stage 2 where Ms lies strictly within `band`."""
    pairs = np.ascontiguousarray(pairs, np.int64).reshape(-1, 2)
    packed, work = pack(templates), scratch_for(max(t.cells.size for t in templates) // 4)
    results, flags = np.zeros((len(pairs), scoring.COLUMNS)), np.zeros((3, len(pairs)), bool)
    terms = np.zeros((len(pairs) if keep_terms else 1, len(TERMS)))
    low, high = map(float, band)
    settings = (*method.growth, method.paper, low, high, *weights)
    arguments: tuple[Any, ...] = (*packed, pairs, *settings, *work, terms, results, flags)
    run_stages(*arguments)
    return Run(PairScores(results[:, 0], results[:, 1], results[:, 2], *flags), results, terms, work)


def score_pairs(
    templates: Sequence[Template], pairs: Array, cascade: Cascade, *, both_stages: bool = False
) -> PairScores:
    """Score (n, 2) indices into `templates`. Stage 2 runs between TL and TH, or always with `both_stages`."""
    if not len(pairs):
        return PairScores(*np.zeros((3, 0)), *np.zeros((3, 0), bool))
    if not 0 <= np.min(pairs) <= np.max(pairs) < len(templates):  # the kernel does not check
        raise IndexError("A pair names a template that is not in the list.")
    band = ALWAYS if both_stages else (cascade.low, cascade.high)
    return run_pairs(templates, pairs, METHODS[cascade.preset], stored_weights(cascade.preset), band).scores
