"""Thinning, by Guo and Hall's two-pass rule, on 64 pixels at a time."""

import numpy as np

from workbench.kernels import kernel
from workbench.prints import Array


@kernel
def _two_of(a: np.uint64, b: np.uint64, c: np.uint64, d: np.uint64) -> np.uint64:
    return (a & b) | (c & d) | ((a | b) & (c | d))


@kernel
def _peel(source: Array, target: Array, stride: int, second: bool) -> bool:
    """One pass over flattened rows of packed pixels. Tells whether any pixel went."""
    one, last, gone = np.uint64(1), np.uint64(63), np.uint64(0)
    above, here, below = source, source[stride:], source[2 * stride :]
    out = target[stride:]
    for i in range(len(below) - 2):
        n, centre, s = above[i + 1], here[i + 1], below[i + 1]
        nw, ne = n << one | above[i] >> last, n >> one | above[i + 2] << last
        w, e = centre << one | here[i] >> last, centre >> one | here[i + 2] << last
        sw, se = s << one | below[i] >> last, s >> one | below[i + 2] << last
        a, b, c, d = ne | e, se | s, sw | w, nw | n
        p, q, r, t = n | ne, e | se, s | sw, w | nw
        arcs = (~n & a, ~e & b, ~s & c, ~w & d)
        simple = (arcs[0] | arcs[1] | arcs[2] | arcs[3]) & ~_two_of(arcs[0], arcs[1], arcs[2], arcs[3])
        on_edge = _two_of(a, b, c, d) & _two_of(p, q, r, t) & ~(a & b & c & d & p & q & r & t)
        shielded = (p | ~se) & e if second else (r | ~nw) & w
        drop = centre & simple & on_edge & ~shielded
        out[i + 1] = centre & ~drop
        gone |= drop
    return bool(gone)


def thin(binary: Array) -> Array:
    """The 8-connected, one pixel wide skeleton of a bool image."""
    height, width = binary.shape
    stride = width // 64 + 2  # an empty word parts the rows
    packed = np.zeros((height + 2, 8 * stride), np.uint8)
    packed[1:-1, 8 : 8 + (width + 7) // 8] = np.packbits(binary, axis=1, bitorder="little")
    words = packed.view(np.uint64).ravel()
    spare = np.zeros_like(words)
    while _peel(words, spare, stride, False) | _peel(spare, words, stride, True):
        pass
    return np.unpackbits(packed[1:-1, 8:], axis=1, count=width, bitorder="little").view(bool)
