"""Triangle frameworks: paired minutiae joined by triangles that share edges and agree in both prints."""

from typing import NamedTuple

import cv2
import numpy as np

from workbench.kernels import kernel
from workbench.match.seeds import likeness
from workbench.prints import Array
from workbench.ridges import Analysis

_NONE = np.float32(1e9)  # the cost of a minutia that has no offer
_TAKEN = np.float32(2e9)


class Growth(NamedTuple):
    """How a framework grows."""

    seeds: int  # how many are tried
    slack: float  # px that a new vertex may lie from where the framework puts it
    stretch: float  # and this share of its distance from the framework, for skin that gives
    least_cos: float  # of the angle between two paired minutiae
    least_likeness: int  # of their codes
    code_weight: float  # what a bit of likeness adds to a pair's worth of 1


@kernel
def grow(
    a: Array,
    codes_a: Array,
    near_a: Array,
    b: Array,
    codes_b: Array,
    near_b: Array,
    i: int,
    j: int,
    rule: Growth,
    rows: Array,
    fits: Array,
    offers: Array,
    costs: Array,
) -> tuple[int, float]:
    """Grow a framework from the pair (i, j), always by the best-fitting triangle. Returns its size and worth.

    Each pair gets a row of `rows` (i, j, and the two earlier rows that its triangle stands on) and of `fits`
    (the local rotation's cos and sin, and the misfit from 0 to 1). The rotation drifts from pair to pair,
    which lets a framework follow bent skin. `offers` and `costs` are scratch.
    """
    for k in range(len(a)):
        costs[k] = _NONE
    for m in range(len(b)):
        offers[m, 2] = 0  # not taken
    slack, stretch = np.float32(rule.slack**2), np.float32(rule.stretch**2)
    size, parent, cost, worth = 0, 0, np.float32(0), 0.0
    while True:
        cos, sin = a[i, 2] * b[j, 2] + a[i, 3] * b[j, 3], a[i, 2] * b[j, 3] - a[i, 3] * b[j, 2]
        pi, pj = (rows[parent, 0], rows[parent, 1]) if size else (np.int64(i), np.int64(j))
        if size:
            ax, ay, bx, by = a[i, 0] - a[pi, 0], a[i, 1] - a[pi, 1], b[j, 0] - b[pj, 0], b[j, 1] - b[pj, 1]
            lever = np.float32(1) / (np.float32(900) + ax * ax + ay * ay)  # a long edge shows the turn best
            cos = np.float32(0.6) * cos + fits[parent, 0] + (ax * bx + ay * by) * lever
            sin = np.float32(0.6) * sin + fits[parent, 1] + (ax * by - ay * bx) * lever
            scale = np.float32(1) / np.sqrt(cos * cos + sin * sin)
            cos, sin = cos * scale, sin * scale
        bonus = rule.code_weight * likeness(codes_a, i, codes_b, j)
        rows[size, 0], rows[size, 1], rows[size, 2] = i, j, parent
        rows[size, 3] = rows[parent, 2] if parent else 1  # the first edge joins rows 0 and 1
        fits[size, 0], fits[size, 1], fits[size, 2] = cos, sin, cost + bonus if size else 0
        costs[i], offers[j, 2] = _TAKEN, 1
        worth += 1 + bonus

        for n in range(near_a.shape[1]):
            k = near_a[i, n]
            if costs[k] == _TAKEN:
                continue
            dx, dy = a[k, 0] - a[i, 0], a[k, 1] - a[i, 1]
            x, y = b[j, 0] + cos * dx - sin * dy, b[j, 1] + sin * dx + cos * dy
            room = slack + stretch * (dx * dx + dy * dy)
            for o in range(near_b.shape[1]):
                m = near_b[j, o]
                ex, ey = b[m, 0] - x, b[m, 1] - y
                if ex * ex + ey * ey >= room or offers[m, 2]:
                    continue
                along = (cos * a[k, 2] - sin * a[k, 3]) * b[m, 2] + (sin * a[k, 2] + cos * a[k, 3]) * b[m, 3]
                alike = likeness(codes_a, k, codes_b, m)
                if along < rule.least_cos or alike < rule.least_likeness:
                    continue
                side_a = (a[k, 0] - a[pi, 0]) ** 2 + (a[k, 1] - a[pi, 1]) ** 2
                side_b = (b[m, 0] - b[pj, 0]) ** 2 + (b[m, 1] - b[pj, 1]) ** 2
                if (np.sqrt(side_a) - np.sqrt(side_b)) ** 2 > slack + stretch * side_a:
                    continue
                misfit = 0.7 * (ex * ex + ey * ey) / room + 0.3 * (1 - along) / (1 - rule.least_cos)
                if misfit - rule.code_weight * alike < costs[k]:
                    costs[k], offers[k, 0], offers[k, 1] = misfit - rule.code_weight * alike, m, size
        size += 1

        cost = _NONE
        for k in range(len(a)):
            if costs[k] < cost:
                if offers[offers[k, 0], 2]:
                    costs[k] = _NONE
                else:
                    cost, i = costs[k], k
        if cost == _NONE:
            return size, worth
        j, parent = offers[i, 0], offers[i, 1]


def framework_triangles(rows: Array) -> Array:
    """(t, 3) rows of a grown framework that form its triangles."""
    return np.column_stack([np.arange(len(rows)), rows[:, 2:4]])[2:]


def minutiae_triangles(analysis: Analysis) -> Array:
    """(t, 3) indices of one print's minutiae: their Delaunay triangles."""
    xy = analysis.ridges.minutiae.xy
    if len(xy) < 3:
        return np.zeros((0, 3), int)
    mesh = cv2.Subdiv2D(cv2.boundingRect(np.concatenate([xy - 2, xy + 2])))
    mesh.insert(xy.tolist())
    index = {tuple(point): i for i, point in enumerate(xy.tolist())}
    corners = np.reshape(mesh.getTriangleList(), (-1, 2)).tolist()
    return np.array([index[tuple(corner)] for corner in corners], int).reshape(-1, 3)
