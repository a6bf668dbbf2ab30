"""The inverse of WSQ's decomposition into 64 subbands."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import cv2
import numba
import numpy as np

from workbench.formats.wsq.stream import Filter
from workbench.prints import Array

Shape = tuple[int, int]

# A node is a subband, (), or its four quarters in reading order. The right-hand and lower quarters are
# spectrally inverted: along that axis their own high band comes first.
_FOUR: tuple[Any, ...] = ((),) * 4
_SIXTEEN = (_FOUR,) * 4
_TREE = ((((_FOUR, (), (), ()), _FOUR, _FOUR, _FOUR), _SIXTEEN, _SIXTEEN, ()), _FOUR, _FOUR, _FOUR)


def subband_shapes(shape: Shape, node: Any = _TREE, inverted: Shape = (0, 0)) -> list[Shape]:
    """Rows and columns of each subband, in coding order."""
    if not node:
        return [shape]
    return [band for quarter in _quarters(shape, node, inverted) for band in subband_shapes(*quarter)]


def reconstruct(bands: Iterator[Array], shape: Shape, filters: tuple[Filter, Filter]) -> Array:
    """The float32 image of `shape` that `bands` are the decomposition of."""

    def joined(shape: Shape, node: Any, inverted: Shape) -> Array:
        if not node:
            return next(bands)
        a, b, c, d = (joined(*quarter) for quarter in _quarters(shape, node, inverted))
        down, across = (_taps(shape[axis], inverted[axis], filters) for axis in (0, 1))
        left, right = cv2.transpose(_join(a, c, *down)), cv2.transpose(_join(b, d, *down))
        return cv2.transpose(_join(left, right, *across))

    return joined(shape, _TREE, (0, 0))


def _quarters(shape: Shape, node: Any, inverted: Shape) -> Iterator[tuple[Shape, Any, Shape]]:
    for place, child in enumerate(node):
        lower, right = divmod(place, 2)
        rows, columns = (shape[0] + (lower == inverted[0])) // 2, (shape[1] + (right == inverted[1])) // 2
        yield (rows, columns), child, (lower, right)


@lru_cache(maxsize=512)
def _taps(length: int, inverted: int, filters: tuple[Filter, Filter]) -> tuple[Array, Array]:
    """Which rows of the two stacked bands each output row sums, and their weights: both (length, taps).

    The bands are mirrored at the ends: about the end samples for filters of odd length, and about the
    outer edges for even ones, whose high band also changes sign there.
    """
    low_start, high_start = (length // 2, 0) if inverted else (0, (length + 1) // 2)
    output = np.arange(length)[:, None]
    rows, weights = [], []
    for is_high, (taps, start) in enumerate(zip(filters, (low_start, high_start), strict=True)):
        even = len(taps) % 2 == 0
        centre = (len(taps) - 1) // 2
        tap = (output + centre + (even or is_high)) % 2 + np.arange(0, len(taps), 2)
        edge = length if even else length - 1
        place = (output - centre + tap) % max(2 * edge, 1)
        weight = np.append(taps, 0)[tap]
        if even and is_high:
            weight *= np.sign(edge - place)
        row = np.minimum(place, 2 * edge - place) // 2
        rows.append(np.minimum(start + row, length - 1))
        weights.append(weight)
    return np.hstack(rows), np.hstack(weights).astype(np.float32)


@numba.njit(nogil=True, cache=True)  # not `kernel`: reordered sums would change pixels
def _join(first: Array, second: Array, rows: Array, weights: Array) -> Array:
    out = np.zeros((len(rows), first.shape[1]), np.float32)
    for y in range(len(rows)):
        target = out[y]
        for tap in range(rows.shape[1]):
            row, weight = rows[y, tap], weights[y, tap]
            if weight:
                source = first[row] if row < len(first) else second[row - len(first)]
                for x in range(len(target)):
                    target[x] += source[x] * weight
    return out
