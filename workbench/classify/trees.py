"""Senior's forest of decision trees, whose questions relate turning points to each other.

A question is (points, points) int8. Its diagonal holds each point's kind. [i, j] below it relates point i
to the earlier point j, as direction + 4 * band. -1 is "no such point" or "no relation".

A model's arrays: questions (trees, nodes, points, points), where node n leads to 2n + 1 on no and 2n + 2 on
yes, and a leaf has no points; shares (trees, nodes, classes), the smoothed class distribution at each node.
"""

from dataclasses import dataclass

import numpy as np

from workbench.classify.records import TURNING_KINDS, TurningPoints
from workbench.classify.turning import MOST
from workbench.kernels import kernel
from workbench.prints import Array

DIRECTIONS = ("north", "south", "east", "west")
BANDS = (np.inf, 100.0, 50.0)  # px: any distance, 0.2 inch and 0.1 inch


@dataclass(frozen=True, eq=False)
class Paths:
    """The way through each tree. Steps past a leaf have a question without points."""

    questions: Array  # (trees, depth, points, points)
    witnesses: Array  # (trees, depth, points): the turning points that satisfied it, or all -1 for no
    leaves: Array  # (trees, classes)


@kernel
def _relate(xy: Array, kind: Array, slot: Array, related: Array) -> None:
    for j in range(len(xy)):
        for i in range(len(xy)):
            if i != j:
                dx, dy = xy[i, 0] - xy[j, 0], xy[i, 1] - xy[j, 1]
                direction = int(dy > 0) if abs(dy) > abs(dx) else 2 + int(dx < 0)
                for band in range(len(BANDS)):
                    if dx * dx + dy * dy <= BANDS[band] ** 2:
                        related[kind[j], kind[i], direction + 4 * band, slot[j]] |= 1 << slot[i]


def relations(points: TurningPoints) -> tuple[Array, Array]:
    """The number of points of each kind, and bit sets of related i at [j's kind, i's kind, relation, j]."""
    kinds = len(TURNING_KINDS)
    related = np.zeros((kinds, kinds, len(DIRECTIONS) * len(BANDS), MOST), np.uint32)
    slot = np.arange(len(points.kind)) - np.searchsorted(points.kind, points.kind)
    _relate(points.xy, points.kind, slot, related)
    return np.bincount(points.kind, minlength=kinds), related


@kernel
def satisfy(question: Array, counts: Array, related: Array, chosen: Array) -> bool:
    """Search for distinct points that answer yes, and leave their numbers within their kinds in `chosen`."""
    i, start = 0, 0
    while i >= 0:
        if i == len(question) or question[i, i] < 0:
            return True
        kind = question[i, i]
        allowed = (1 << counts[kind]) - 1
        for j in range(i):
            if question[i, j] >= 0:
                allowed &= related[question[j, j], kind, question[i, j], chosen[j]]
            if question[j, j] == kind:
                allowed &= ~(1 << chosen[j])
        if allowed >> start:
            while not (allowed >> start) & 1:
                start += 1
            chosen[i] = start
            i, start = i + 1, 0
        else:
            i -= 1
            start = chosen[i] + 1
    return False


@kernel
def _descend(questions: Array, counts: Array, related: Array, nodes: Array, witnesses: Array) -> None:
    for tree in range(len(questions)):
        for step in range(witnesses.shape[1]):
            node = nodes[tree, step]
            if questions[tree, node, 0, 0] >= 0:
                node = 2 * node + 1 + satisfy(questions[tree, node], counts, related, witnesses[tree, step])
            nodes[tree, step + 1] = node


def read(model: dict[str, Array], points: TurningPoints) -> tuple[Array, Paths]:
    """The mean over the trees of the log of the leaf's distribution, and the paths."""
    trees, size, slots, _ = model["questions"].shape
    depth = size.bit_length() - 1
    counts, related = relations(points)
    nodes, chosen = np.zeros((trees, depth + 1), np.int64), np.zeros((trees, depth, slots), np.int64)
    _descend(model["questions"], counts, related, nodes, chosen)

    each_tree = np.arange(trees)
    questions, leaves = (
        model["questions"][each_tree[:, None], nodes[:, :-1]],
        model["shares"][each_tree, nodes[:, -1]],
    )
    kinds = np.diagonal(questions, axis1=2, axis2=3)
    used = (kinds >= 0) & (nodes[:, 1:, None] % 2 == 0)
    witnesses = np.where(used, (np.cumsum(counts) - counts)[kinds] + chosen, -1).astype(np.int16)
    return np.log(leaves).mean(axis=0), Paths(questions, witnesses, leaves)
