"""Runs the two stages over a batch of pairs in one kernel."""

from typing import NamedTuple

import numpy as np

from workbench.kernels import kernel
from workbench.match.minutiae_terms import SIGNS as MINUTIAE_TERMS
from workbench.match.minutiae_terms import minutiae_terms
from workbench.match.ridge_terms import SIGNS as RIDGE_TERMS
from workbench.match.ridge_terms import ridge_terms
from workbench.match.seeds import CANDIDATES, best_seed, find_seeds, spend_seeds
from workbench.match.templates import MOST_MINUTIAE
from workbench.match.triangles import Growth, grow
from workbench.prints import Array

TERMS = MINUTIAE_TERMS | RIDGE_TERMS
SPREAD = 6.0  # a fitted score is the logistic of log odds / SPREAD, which keeps it off 0 and 1
MS, MO, FITTED, PAIRED, CELLS, SWAPPED, COLUMNS = range(7)  # of the results
FEWEST_MINUTIAE = 6  # in a print, and in the overlap
SMALLEST_AREA, PLENTY = 260, 16  # a print of fewer cells (43 square mm) needs this many minutiae


class Method(NamedTuple):
    """What a preset changes."""

    growth: Growth
    paper: bool  # belief rings, Ms = P^2 / (M N) and a rigid alignment


class Scratch(NamedTuple):
    """The kernels' working memory. Afterwards it holds the evidence of the last pair."""

    seeds: Array
    rows: Array  # (2, n, 4): the framework being grown, and the best one
    fits: Array
    offers: Array
    costs: Array
    anchors: Array
    states: Array
    places: Array
    waves: Array


def scratch_for(cells: int) -> Scratch:
    """For templates of up to this many cells."""
    n = MOST_MINUTIAE
    return Scratch(
        np.empty((CANDIDATES, 4), np.int64),
        np.empty((2, n, 4), np.int64),
        np.empty((2, n, 3), np.float32),
        np.empty((n, 3), np.int64),
        np.empty(n, np.float32),
        np.empty((n, 6), np.float32),
        np.zeros((2, n), np.uint8),
        np.empty((7, cells), np.float32),
        np.empty((2, cells), np.complex64),
    )


@kernel
def _detailed(minutiae: int, cells: int) -> bool:
    return minutiae >= (FEWEST_MINUTIAE if cells >= SMALLEST_AREA else PLENTY)


@kernel
def _fitted(weights: Array, terms: Array) -> float:
    """`weights` ends with the constant."""
    odds = weights[-1]
    for n in range(len(weights) - 1):
        odds += weights[n] * terms[n]
    return 1 / (1 + np.exp(-odds / SPREAD))


@kernel
def run_stages(
    points: Array, codes: Array, neighbours: Array, cells: Array, table: Array,
    pairs: Array,
    tries: int, slack: float, stretch: float, least_cos: float, least_likeness: int, code_weight: float,
    paper: bool, low: float, high: float, first: Array, second: Array,
    seeds: Array, rows: Array, fits: Array, offers: Array, costs: Array,
    anchors: Array, states: Array, places: Array, waves: Array,
    terms: Array, results: Array, flags: Array,
) -> None:  # fmt: skip
    """Score `pairs` by the weights `first` and, for Ms between `low` and `high`, `second`.

    The arguments are a `Pack`, a `Growth` and a `Scratch` spread out, as numba is slow to take in records.
    `terms` has a row for each pair, or one. `flags` are the three of `PairScores`.
    """
    growth = Growth(tries, slack, stretch, least_cos, least_likeness, code_weight)
    trial_rows, trial_fits, best_rows, best_fits = rows[0], fits[0], rows[1], fits[1]
    for n in range(len(pairs)):
        # Content decides the order of the two, so A with B scores exactly as B with A.
        swapped = np.int64(table[pairs[n, 0], 7] > table[pairs[n, 1], 7])
        one, two = table[pairs[n, swapped]], table[pairs[n, 1 - swapped]]
        in_a, in_b = slice(one[0], one[0] + one[2]), slice(two[0], two[0] + two[2])
        a, codes_a, near_a = points[in_a], codes[in_a], neighbours[in_a]
        b, codes_b, near_b = points[in_b], codes[in_b], neighbours[in_b]
        ring_width = max(one[6], two[6]) if paper else 1 << 30
        count, usual = find_seeds(a, codes_a, b, codes_b, ring_width, seeds)

        size, best = 0, 0.0
        for _ in range(tries):
            seed = best_seed(seeds, count)
            if seed < 0:
                break
            grown, worth = grow(
                a, codes_a, near_a, b, codes_b, near_b, seeds[seed, 0], seeds[seed, 1],
                growth, trial_rows, trial_fits, offers, costs,
            )  # fmt: skip
            spend_seeds(seeds, count, trial_rows, grown)
            if worth > best:
                size, best = grown, worth
                for p in range(size):
                    for part in range(4):
                        best_rows[p, part] = trial_rows[p, part]
                    for part in range(3):
                        best_fits[p, part] = trial_fits[p, part]

        own, has_ridges = terms[min(n, len(terms) - 1)], one[8] & two[8]
        cells_a, cells_b = cells[one[1] : one[1] + one[3] * one[4]], cells[two[1] : two[1] + two[3] * two[4]]
        shape_a, shape_b = (one[3], one[4]), (two[3], two[4])
        ms = shared = 0.0
        if size:
            shared = minutiae_terms(
                a, codes_a, cells_a, shape_a, b, codes_b, cells_b, shape_b,
                best_rows[:size], best_fits, usual, anchors[:size], states, own,
            )  # fmt: skip
            ms = size * size / (len(a) * len(b)) if paper else _fitted(first[has_ridges], own)
        results[n, MS], results[n, PAIRED], results[n, SWAPPED] = ms, size, swapped
        flags[0, n] = _detailed(one[2], one[5]) and _detailed(two[2], two[5])
        flags[1, n], flags[2, n] = shared >= FEWEST_MINUTIAE, has_ridges

        if not (has_ridges and low < ms < high):
            results[n, MO] = results[n, FITTED] = np.nan
        elif size:
            results[n, MO], results[n, CELLS] = ridge_terms(
                cells_a, shape_a, cells_b, shape_b, anchors[:size], not paper,
                places, waves, own[first.shape[1] - 1 :],
            )  # fmt: skip
            results[n, FITTED] = _fitted(second, own)
