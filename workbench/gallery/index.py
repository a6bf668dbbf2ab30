"""The fast index: a rough score from minutia codes and their layout, a few microseconds a print.

Each enrolled minutia is paired with the probe minutia whose code is nearest. The score is the most
likeness among pairs that agree on one turn and shift.
"""

from dataclasses import dataclass

import numpy as np

from workbench.kernels import kernel
from workbench.match import Template
from workbench.match.bits import popcount
from workbench.prints import Array

ENROLLED_MINUTIAE = 96  # the most reliable ones of each print
PROBE_MINUTIAE = 128
_SIDE = 64  # two large prints use this many each; against a smaller one, the larger uses more
MINUTIA_BYTES = 24  # two words of code, then x, y, cos and sin as int16
_UNIT = 1000.0  # the stored length of a direction
_UNLIKE = 44  # differing bits from which a pair counts for nothing
_PAIRS = 24  # the most alike pairs are checked against each other


_Arrays = tuple[Array, Array, Array]


@dataclass(frozen=True, eq=False)
class Index:
    """n prints, in memory."""

    ids: Array  # (n,) int64
    classes: Array  # (n,) uint8 `class_bits`
    starts: Array  # (n + 1,) int64: print i has minutiae starts[i] to starts[i + 1]
    minutiae: Array  # (all, 3) uint64

    def __len__(self) -> int:
        return len(self.ids)

    def scores(self, probe: Template, rows: Array) -> Array:
        """(len(rows),) float32. Higher is more alike."""
        words = _words(probe, PROBE_MINUTIAE)
        low, high = (np.ascontiguousarray(words[:, half]) for half in (0, 1))
        scores = np.zeros(len(rows), np.float32)
        places = self.minutiae.view(np.int16)
        work = np.empty(ENROLLED_MINUTIAE, int), np.empty(_UNLIKE + 1, int), np.zeros((7, _PAIRS), np.float32)
        _score((low, high, words.view(np.int16)), (self.minutiae, places, self.starts), rows, work, scores)
        return scores


def index_entry(enrolled: Template) -> bytes:
    return _words(enrolled, ENROLLED_MINUTIAE).tobytes()


def _words(source: Template, most: int) -> Array:
    angle = source.angle[:most]
    places = np.column_stack([source.xy[:most], _UNIT * np.cos(angle), _UNIT * np.sin(angle)])
    return np.hstack([source.codes[:most], np.rint(places).astype(np.int16).view(np.uint64)])


@kernel
def _agreement(pairs: Array, count: int) -> float:
    """`pairs` has a column each, and rows: likeness, x and y on both sides, cos and sin of the turn."""
    best = np.float32(0)
    for p in range(count):
        cos, sin, total = pairs[5, p], pairs[6, p], np.float32(0)
        for q in range(_PAIRS):
            dx, dy = pairs[1, q] - pairs[1, p], pairs[2, q] - pairs[2, p]
            ex = pairs[3, q] - pairs[3, p] - cos * dx + sin * dy
            ey = pairs[4, q] - pairs[4, p] - sin * dx - cos * dy
            apart = dx * dx + dy * dy
            near = ex * ex + ey * ey < np.float32(80) + np.float32(0.03) * apart
            along = cos * pairs[5, q] + sin * pairs[6, q] > np.float32(0.92)
            total += pairs[0, q] if near & along & (apart > 0) else np.float32(0)
        best = max(best, total + pairs[0, p])
    return float(best)


@kernel
def _score(asked: _Arrays, enrolled: _Arrays, rows: Array, work: _Arrays, out: Array) -> None:
    (low, high, probe), (words, places, starts) = asked, enrolled
    nearest, tally, pairs = work  # `nearest` holds differing bits * 256 + the probe's minutia
    for n in range(len(rows)):
        first = starts[rows[n]]
        size = min(starts[rows[n] + 1] - first, ENROLLED_MINUTIAE, _SIDE**2 // max(min(len(low), _SIDE), 1))
        used = min(len(low), _SIDE**2 // max(min(size, _SIDE), 1))
        tally[:] = 0
        for j in range(size):
            a, b, least = words[first + j, 0], words[first + j, 1], _UNLIKE << 8
            for i in range(used):
                least = min(least, (popcount(a ^ low[i]) + popcount(b ^ high[i])) << 8 | i)
            nearest[j] = least
            tally[least >> 8] += 1

        cut, spare = 0, _PAIRS  # all pairs that differ in fewer bits than `cut` are taken, and `spare` at it
        while cut < _UNLIKE - 1 and tally[cut] < spare:
            spare -= tally[cut]
            cut += 1
        count = 0
        pairs[0, :] = 0
        for j in range(size):
            bits = nearest[j] >> 8
            if bits < cut or (bits == cut and spare > 0):
                spare -= bits == cut
                i, k = nearest[j] & 255, first + j
                pairs[0, count] = _UNLIKE - bits
                pairs[1, count], pairs[2, count] = probe[i, 8], probe[i, 9]
                pairs[3, count], pairs[4, count] = places[k, 8], places[k, 9]
                pairs[5, count] = (probe[i, 10] * places[k, 10] + probe[i, 11] * places[k, 11]) / _UNIT**2
                pairs[6, count] = (probe[i, 10] * places[k, 11] - probe[i, 11] * places[k, 10]) / _UNIT**2
                count += 1
        out[n] = _agreement(pairs, count)
