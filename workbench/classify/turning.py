"""The points that the decision trees ask about: where a ridge turns back along an axis, or bends most."""

import numpy as np

from workbench.classify.bending import bend_vectors, slopes, unit_flow
from workbench.classify.parameters import TurningParameters
from workbench.classify.pattern import CORE, SIDE, Pattern
from workbench.classify.records import TURNING_KINDS, TurningPoints
from workbench.kernels import kernel
from workbench.prints import Array
from workbench.ridges.grids import depth, length, sample, smooth
from workbench.ridges.records import CELL

MOST = 32  # of each kind, nearest the core first: the trees hold a kind's points in one 32-bit word
_STRAIGHT = 1 / 400  # per px; a ridge that bends less wavers about its axis and does not turn
_MARGIN = 12  # px from the edge of the print


@kernel
def _zero_crossings(skeleton: Array, grid: Array, valid: Array, cell: int, found: Array) -> int:
    """List the skeleton pixels where `grid`, interpolated in `valid` squares, is zero. Returns how many."""
    count = 0
    for row in range(grid.shape[0] - 1):
        for column in range(grid.shape[1] - 1):
            a, b = grid[row, column], grid[row, column + 1]
            c, d = grid[row + 1, column], grid[row + 1, column + 1]
            if not valid[row, column] or min(a, b, c, d) > 0 or max(a, b, c, d) <= 0:
                continue
            for i in range(cell):
                y, v = row * cell + cell // 2 + i, (i + 0.5) / cell
                for j in range(cell):
                    x, u = column * cell + cell // 2 + j, (j + 0.5) / cell
                    along_x, along_y = (b - a) * (1 - v) + (d - c) * v, (c - a) * (1 - u) + (d - b) * u
                    value = a + (c - a) * v + along_x * u
                    if skeleton[y, x] and abs(value) * cell * 2 <= abs(along_x) + abs(along_y):
                        found[count] = y * skeleton.shape[1] + x
                        count += 1
    return count


def _points(skeleton: Array, grid: Array, valid: Array) -> Array:
    """(n, 2) places where ridges cross the zero line of `grid`, one for each crossing."""
    flat = np.empty(skeleton.size, np.int32)
    flat = flat[: _zero_crossings(skeleton, np.ascontiguousarray(grid), valid, CELL, flat)]
    xy = np.stack([flat % SIDE, flat // SIDE], axis=1, dtype=np.float32)
    repeats = np.zeros(len(xy), bool)
    repeats[1:] = length(xy[1:] - xy[:-1]) < 4
    return xy[~repeats]


def find_turning_points(pattern: Pattern, parameters: TurningParameters) -> TurningPoints:
    unit = unit_flow(pattern.field, parameters.smoothing)
    bend = bend_vectors(unit)
    sharpness = smooth(length(bend), 1.0)
    inside = depth(pattern.field[..., 2] > 0) >= _MARGIN

    # A ridge is parallel to an axis where sin 2t = 0, and its bend says on which side it turns.
    turns = _points(pattern.skeleton, unit[..., 1], inside & (sharpness > _STRAIGHT))
    x, y = sample(bend, turns).T
    side = np.argmax([x, -x, y, -y], axis=0)

    # The bend's own direction is normal to the ridge, so this is the change of sharpness along the ridge.
    dx, dy = slopes(sharpness)
    change = dx * bend[..., 1] - dy * bend[..., 0]
    cx, cy = slopes(change)
    falling = cx * bend[..., 1] - cy * bend[..., 0] < 0
    peaks = _points(pattern.skeleton, change, inside & falling & (sharpness * parameters.radius > 1))

    groups = [*(turns[side == kind] for kind in range(4)), peaks]
    groups = [xy[np.argsort(length(xy - CORE), kind="stable")[:MOST]] for xy in groups]
    kinds = np.repeat(np.arange(len(TURNING_KINDS)), [len(xy) for xy in groups])
    return TurningPoints(np.concatenate(groups), kinds)
