"""Jiang and Yau's matcher, the baseline of Zhao's paper: local structures, then a polar alignment."""

from collections.abc import Sequence

import numpy as np

from workbench.kernels import kernel
from workbench.match.templates import PERIOD_STEPS, Template
from workbench.prints import Array
from workbench.ridges.records import CELL

_ORIGINS = 5  # the most similar pairs that are tried as the polar origin
_NEAR, _ALIKE = 8.0, np.radians(30)  # px and radians within which two minutiae pair
# For each of two neighbours: distance, radial angle, relative direction, ridge count, type; then own type.
_WEIGHTS = np.array(2 * [1, 0.3 * 180 / np.pi, 0.3 * 180 / np.pi, 3, 3] + [3])
_IS_ANGLE = np.array(2 * [False, True, True, False, False] + [False])
_UNLIKE = 6.0 * len(_WEIGHTS)  # the weighted difference at which similarity reaches 0


def _ridge_counts(template: Template, start: Array, end: Array) -> Array:
    """Ridges crossed on each line, from the flow and period along it."""
    line = np.linspace(start, end, 8)
    column, row = np.moveaxis(line // CELL, -1, 0).astype(int)
    rows, columns, _ = template.cells.shape
    cells = template.cells[row.clip(0, rows - 1), column.clip(0, columns - 1)]
    flow, (dx, dy) = cells[..., 0] * (np.pi / 256), (end - start).T
    return np.rint(
        (np.abs(dy * np.cos(flow) - dx * np.sin(flow)) * PERIOD_STEPS / cells[..., 2]).mean(axis=0)
    )


def _structures(template: Template) -> Array:
    """(n, 14): the eleven local features, then x, y and direction."""
    if not len(template):
        return np.zeros((0, 14))
    xy, angle, kind = template.xy, template.angle, template.points[:, 5]
    features = []
    for other in template.neighbours[:, :2].T:
        dx, dy = (xy[other] - xy).T
        counts = _ridge_counts(template, xy, xy[other])
        features += [np.hypot(dx, dy), np.arctan2(dy, dx) - angle, angle[other] - angle, counts, kind[other]]
    return np.column_stack([*features, kind, xy, angle]).astype(float)


@kernel
def _turn(angle: float) -> float:
    return abs(angle - 2 * np.pi * np.rint(angle / (2 * np.pi)))


@kernel
def _score(a: Array, b: Array) -> float:
    similar = np.zeros((len(a), len(b)))
    for i in range(len(a)):
        for j in range(len(b)):
            difference = 0.0
            for f in range(len(_WEIGHTS)):
                gap = a[i, f] - b[j, f]
                difference += _WEIGHTS[f] * (_turn(gap) if _IS_ANGLE[f] else abs(gap))
            similar[i, j] = max(1 - difference / _UNLIKE, 0)
    best, untried = 0.0, similar.copy()
    for _ in range(min(_ORIGINS, similar.size)):
        p, q = divmod(untried.argmax(), len(b))
        untried[p, q] = -1
        turn = b[q, 13] - a[p, 13]
        cos, sin, total, taken = np.cos(turn), np.sin(turn), 0.0, np.zeros(len(b), np.bool_)
        for i in range(len(a)):
            dx, dy = a[i, 11] - a[p, 11], a[i, 12] - a[p, 12]
            x, y, partner = b[q, 11] + cos * dx - sin * dy, b[q, 12] + sin * dx + cos * dy, -1
            room = _NEAR**2 + 0.005 * (dx * dx + dy * dy)  # a polar box widens with its radius
            for j in range(len(b)):
                near = (b[j, 11] - x) ** 2 + (b[j, 12] - y) ** 2 < room and not taken[j]
                better = partner < 0 or similar[i, j] > similar[i, partner]
                if near and better and _turn(a[i, 13] + turn - b[j, 13]) < _ALIKE:
                    partner = j
            if partner >= 0:
                taken[partner], total = True, total + 0.5 + 0.5 * similar[i, partner]
        best = max(best, total)
    return best / max(len(a), len(b), 1)


def jiang_yau_scores(templates: Sequence[Template], pairs: Array) -> Array:
    """Scores in [0, 1] for (n, 2) indices into `templates`."""
    structures = {i: _structures(templates[i]) for i in np.unique(pairs).tolist()}
    ordered = (sorted(pair, key=lambda i: templates[i].summary[-2]) for pair in np.asarray(pairs).tolist())
    return np.array([_score(structures[i], structures[j]) for i, j in ordered])
