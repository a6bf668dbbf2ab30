"""Chooses where frameworks start: pairs of minutiae with like codes, that other such pairs agree with."""

import numpy as np

from workbench.kernels import kernel
from workbench.match.bits import popcount
from workbench.prints import Array

CANDIDATES = 32
_UNLIKE = 52  # differing bits, of 128, from which two codes say nothing for a pair


@kernel
def likeness(codes_a: Array, i: int, codes_b: Array, j: int) -> int:
    """How many fewer bits differ than in codes that say nothing. Negative for unlike codes."""
    return _UNLIKE - popcount(codes_a[i, 0] ^ codes_b[j, 0]) - popcount(codes_a[i, 1] ^ codes_b[j, 1])


@kernel
def _most_alike(
    a: Array, codes_a: Array, b: Array, codes_b: Array, ring_width: int, seeds: Array
) -> tuple[int, float]:
    count, least, total = 0, 4, 0
    for i in range(len(a)):
        for j in range(len(b)):
            alike = likeness(codes_a, i, codes_b, j)
            total += alike
            if alike <= least or abs(int(a[i, 6] / ring_width) - int(b[j, 6] / ring_width)) > 1:
                continue
            count = min(count + 1, len(seeds))
            slot = count - 1
            while slot and seeds[slot - 1, 2] < alike:
                for part in range(3):
                    seeds[slot, part] = seeds[slot - 1, part]
                slot -= 1
            seeds[slot, 0], seeds[slot, 1], seeds[slot, 2] = i, j, alike
            if count == len(seeds):
                least = seeds[count - 1, 2]
    return count, total / max(len(a) * len(b), 1)


@kernel
def find_seeds(
    a: Array, codes_a: Array, b: Array, codes_b: Array, ring_width: int, seeds: Array
) -> tuple[int, float]:
    """Fill rows of `seeds` with i, j, likeness and support. Returns how many, and the mean likeness.

    `a` and `b` are template points. A pair must lie in the same or adjoining belief rings.
    """
    count, usual = _most_alike(a, codes_a, b, codes_b, ring_width, seeds)
    for p in range(count):
        i, j = seeds[p, 0], seeds[p, 1]
        seeds[p, 3] = 2 * seeds[p, 2]
        cos, sin = a[i, 2] * b[j, 2] + a[i, 3] * b[j, 3], a[i, 2] * b[j, 3] - a[i, 3] * b[j, 2]
        for q in range(p):
            k, m = seeds[q, 0], seeds[q, 1]
            dx, dy = a[k, 0] - a[i, 0], a[k, 1] - a[i, 1]
            ex, ey = b[m, 0] - b[j, 0] - cos * dx + sin * dy, b[m, 1] - b[j, 1] - sin * dx - cos * dy
            near = ex * ex + ey * ey < np.float32(100) + np.float32(0.05) * (dx * dx + dy * dy)
            along = (cos * a[k, 2] - sin * a[k, 3]) * b[m, 2] + (sin * a[k, 2] + cos * a[k, 3]) * b[m, 3]
            if near & (along > 0.88) & (k != i) & (m != j):
                seeds[p, 3] += seeds[q, 2]
                seeds[q, 3] += seeds[p, 2]
    return count, usual


@kernel
def best_seed(seeds: Array, count: int) -> int:
    """The unspent seed with the most support, or -1."""
    best, most = -1, 0
    for s in range(count):
        if seeds[s, 3] > most:
            best, most = s, seeds[s, 3]
    return best


@kernel
def spend_seeds(seeds: Array, count: int, rows: Array, size: int) -> None:
    """A seed inside a grown framework would only grow it again."""
    for p in range(size):
        for s in range(count):
            if seeds[s, 0] == rows[p, 0] and seeds[s, 1] == rows[p, 1]:
                seeds[s, 3] = 0
