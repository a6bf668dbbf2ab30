"""The inverse of WSQ's decomposition into subbands."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.formats.wsq.stream import Filter
from workbench.kernels import exact_kernel
from workbench.prints import Array

Shape = tuple[int, int]
Synthesis = tuple[Array, Array, Array, Array]

# A node is a subband, (), or its four quarters in reading order. The right-hand and lower quarters are
# spectrally inverted: along that axis their own high band comes first. The last quarter is never coded.
_FOUR: tuple[Any, ...] = ((),) * 4
_SIXTEEN = (_FOUR,) * 4
_TREE = ((((_FOUR, (), (), ()), _FOUR, _FOUR, _FOUR), _SIXTEEN, _SIXTEEN, ()), _FOUR, _FOUR, ())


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
        down, across = (_synthesis(shape[axis], inverted[axis], filters) for axis in (0, 1))
        return _join(a, b, c, d, down, across)

    return joined(shape, _TREE, (0, 0))


def _quarters(shape: Shape, node: Any, inverted: Shape) -> Iterator[tuple[Shape, Any, Shape]]:
    for place, child in enumerate(node):
        lower, right = divmod(place, 2)
        rows, columns = (shape[0] + (lower == inverted[0])) // 2, (shape[1] + (right == inverted[1])) // 2
        yield (rows, columns), child, (lower, right)


@lru_cache(maxsize=512)
def _synthesis(length: int, inverted: int, filters: tuple[Filter, Filter]) -> Synthesis:
    """How a line of both bands becomes `length` samples: (source, sign, offset, weight).

    With `extended = line[source] * sign`, sample 2k + p sums `extended[k + offset[p]] * weight[p]`.
    Each band is mirrored at its ends: about the end samples for filters of odd length, and about the
    outer edges for even ones, whose high band also changes sign there.
    """
    starts = (length // 2, 0) if inverted else (0, (length + 1) // 2)
    margin = max(map(len, filters))
    reach = np.arange(-margin, length // 2 + margin)
    parity = np.arange(2)[:, None]
    parts = []
    for is_high, taps in enumerate(filters):
        even, centre = len(taps) % 2 == 0, (len(taps) - 1) // 2
        phase, edge = int(even or is_high), length if even else length - 1
        place = (2 * reach + phase) % max(2 * edge, 1)
        source = np.minimum(starts[is_high] + np.minimum(place, 2 * edge - place) // 2, length - 1)
        sign = np.sign(edge - place) if even and is_high else np.ones(len(reach))
        tap = (parity + centre + phase) % 2 + np.arange(0, len(taps), 2)
        offset = (parity - centre + tap) // 2 + margin + is_high * len(reach)
        parts.append((source, sign, offset, np.append(taps, 0)[tap]))
    source, sign, offset, weight = map(np.hstack, zip(*parts, strict=True))
    return source.astype(np.uint32), sign.astype(np.float32), offset, weight.astype(np.float32)


@exact_kernel()
def _join(a: Array, b: Array, c: Array, d: Array, down: Synthesis, across: Synthesis) -> Array:
    """The image whose quarters are a, b above c, d. Each row is filtered down the columns, then along."""
    (rows, row_signs, row_offsets, row_weights), (columns, signs, offsets, weights) = down, across
    height, split = len(a) + len(c), a.shape[1]
    width = split + b.shape[1]
    out = np.empty((height, width), np.float32)
    line, extended = np.empty(width, np.float32), np.empty(len(columns), np.float32)
    sums = np.empty((width + 1) // 2, np.float32)
    for y in range(height):
        line[:] = 0
        for tap in range(row_offsets.shape[1]):
            at = y // 2 + row_offsets[y % 2, tap]
            row, weight = np.int64(rows[at]), row_signs[at] * row_weights[y % 2, tap]
            _add(line[:split], a[row] if row < len(a) else c[row - len(a)], weight)
            _add(line[split:], b[row] if row < len(a) else d[row - len(a)], weight)
        for x in range(len(columns)):
            extended[x] = line[columns[x]] * signs[x]
        for parity in range(2):
            sums[:] = 0
            for tap in range(offsets.shape[1]):
                _add(sums, extended[offsets[parity, tap] :], weights[parity, tap])
            target = out[y, parity::2]
            for k in range(len(target)):
                target[k] = sums[k]
    return out


@exact_kernel()
def _add(target: Array, source: Array, weight: float) -> None:
    if weight:
        for x in range(len(target)):
            target[x] += source[x] * weight
