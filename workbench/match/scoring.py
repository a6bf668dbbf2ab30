"""Runs the two stages over a batch of pairs in one kernel."""

from typing import NamedTuple

import numpy as np

from workbench.kernels import kernel
from workbench.match.minutiae_terms import NAMES as MINUTIAE_TERMS
from workbench.match.minutiae_terms import minutiae_terms
from workbench.match.ridge_terms import NAMES as RIDGE_TERMS
from workbench.match.ridge_terms import ridge_terms
from workbench.match.seeds import CANDIDATES, find_seeds
from workbench.match.templates import MOST_MINUTIAE, Pack
from workbench.match.triangles import Growth, grow
from workbench.prints import Array

TERMS = MINUTIAE_TERMS + RIDGE_TERMS
SPREAD = 6.0  # a fitted score is the logistic of log odds / SPREAD, which keeps it off 0 and 1
MS, MO, FITTED, PAIRED, SHARED, CELLS = range(6)  # the columns of the results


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


def scratch_for(packed: Pack) -> Scratch:
    n, cells = MOST_MINUTIAE, int((packed.table[:, 3] * packed.table[:, 4]).max())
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
def _fitted(weights: Array, terms: Array) -> float:
    """`weights` ends with the constant."""
    odds = weights[-1]
    for n in range(len(weights) - 1):
        odds += weights[n] * terms[n]
    return 1 / (1 + np.exp(-odds / SPREAD))


@kernel
def run_stages(
    packed: Pack,
    pairs: Array,
    method: Method,
    first: Array,
    second: Array,
    low: float,
    high: float,
    work: Scratch,
    terms: Array,
    results: Array,
) -> None:
    """Score `pairs` by the weights `first` and, for Ms between `low` and `high`, `second`.

    `results` comes filled with what a pair without a framework gets. `terms` has a row for each pair, or one.
    """
    points, codes, neighbours, cells, table = packed
    seeds, rows, fits, offers, costs, anchors, states, places, waves = work
    trial_rows, trial_fits, best_rows, best_fits = rows[0], fits[0], rows[1], fits[1]
    for n in range(len(pairs)):
        one, two = table[pairs[n, 0]], table[pairs[n, 1]]
        in_a, in_b = slice(one[0], one[0] + one[2]), slice(two[0], two[0] + two[2])
        a, codes_a, near_a = points[in_a], codes[in_a], neighbours[in_a]
        b, codes_b, near_b = points[in_b], codes[in_b], neighbours[in_b]
        count = find_seeds(a, codes_a, b, codes_b, max(one[6], two[6]) if method.paper else 1 << 30, seeds)

        size, best, support = 0, 0.0, 0
        for _ in range(method.growth.seeds):
            seed = 0
            for s in range(count):
                if seeds[s, 3] > seeds[seed, 3]:
                    seed = s
            if not count or not seeds[seed, 3]:
                break
            support = max(support, seeds[seed, 3])
            grown, worth = grow(
                a, codes_a, near_a, b, codes_b, near_b, seeds[seed, 0], seeds[seed, 1],
                method.growth, trial_rows, trial_fits, offers, costs,
            )  # fmt: skip
            for p in range(grown):  # a seed inside this framework would only grow it again
                for s in range(count):
                    if seeds[s, 0] == trial_rows[p, 0] and seeds[s, 1] == trial_rows[p, 1]:
                        seeds[s, 3] = 0
            if worth > best:
                size, best = grown, worth
                for p in range(size):
                    for part in range(4):
                        best_rows[p, part] = trial_rows[p, part]
                    for part in range(3):
                        best_fits[p, part] = trial_fits[p, part]
        if not size:
            continue

        own = terms[min(n, len(terms) - 1)]
        cells_a, cells_b = cells[one[1] : one[1] + one[3] * one[4]], cells[two[1] : two[1] + two[3] * two[4]]
        shape_a, shape_b = (one[3], one[4]), (two[3], two[4])
        results[n, PAIRED] = size
        results[n, SHARED] = minutiae_terms(
            a, codes_a, cells_a, shape_a, b, codes_b, cells_b, shape_b,
            best_rows[:size], best_fits, anchors[:size], states, own,
        )  # fmt: skip
        own[14] = np.sqrt(support / 20)
        has_ridges = one[8] & two[8]
        ms = size * size / (len(a) * len(b)) if method.paper else _fitted(first[has_ridges], own)
        results[n, MS] = ms
        if has_ridges and low < ms < high:
            results[n, MO], results[n, CELLS] = ridge_terms(
                cells_a, shape_a, cells_b, shape_b, anchors[:size], not method.paper,
                places, waves, own[first.shape[1] - 1 :],
            )  # fmt: skip
            results[n, FITTED] = _fitted(second, own)
