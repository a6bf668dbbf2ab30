"""Grows the forest: at each node, the best of many random questions that split its prints near the middle."""

import numpy as np

from workbench.classify.records import TURNING_KINDS, TurningPoints
from workbench.classify.trees import BANDS, DIRECTIONS, relations, satisfy
from workbench.kernels import kernel
from workbench.prints import CLASSES, Array

TREES, DEPTH, POINTS = 30, 7, 4
_CANDIDATES = 70  # random questions begun at each node
_JUDGES = 100  # prints of a node that its candidates are tried on
_FEWEST = 12  # prints; a smaller node is a leaf
_SMOOTHING = 4.0  # prints' worth of the parent's distribution in each node


@kernel
def _answers(question: Array, counts: Array, related: Array, prints: Array, yes: Array) -> float:
    """Ask the prints that still say `yes`, and return their share. A refined question wins none back."""
    chosen = np.zeros(len(question), np.int64)
    for i, number in enumerate(prints):
        yes[i] = yes[i] and satisfy(question, counts[number], related[number], chosen)
    return yes.sum() / len(prints)


@kernel
def _grow_questions(
    questions: Array,
    yes: Array,
    counts: Array,
    related: Array,
    prints: Array,
    kinds: int,
    ways: int,
    seed: int,
) -> None:
    """Fill blank `questions`, refining each while more than 2/3 of the `prints` say `yes`."""
    np.random.seed(seed)
    for number in range(len(questions)):
        question, points = questions[number], 1
        question[0, 0] = np.random.randint(kinds)
        while _answers(question, counts, related, prints, yes[number]) > 2 / 3:
            free = [(i, j) for i in range(points) for j in range(i) if question[i, j] < 0]
            if free and (points == len(question) or np.random.random() < 0.7):
                i, j = free[np.random.randint(len(free))]
            elif points < len(question):
                i, j = points, np.random.randint(points)
                question[i, i] = np.random.randint(kinds)
                points += 1
            else:
                break
            question[i, j] = np.random.randint(ways)


def _entropy(totals: Array) -> Array:
    """Of each row of class weights, times the row's weight."""
    totals = totals + 1e-9
    return -(totals * np.log(totals / totals.sum(axis=-1, keepdims=True))).sum(axis=-1)


def fit_trees(prints: list[TurningPoints], targets: Array, rng: np.random.Generator) -> dict[str, Array]:
    """`targets` is (prints, classes). Rare classes are weighted up, half way to equal."""
    counts, related = (np.stack(part) for part in zip(*map(relations, prints), strict=True))
    weighted = targets / np.sqrt(targets.mean(axis=0) * len(CLASSES))
    nodes = 2 ** (DEPTH + 1) - 1
    questions = np.full((TREES, nodes, POINTS, POINTS), -1, np.int8)
    shares = np.ones((TREES, nodes, len(CLASSES)), np.float32)

    def best_question(here: Array) -> Array | None:
        judges = np.sort(rng.permutation(here)[:_JUDGES])
        tried, yes = (
            np.full((_CANDIDATES, POINTS, POINTS), -1, np.int8),
            np.ones((_CANDIDATES, len(judges)), bool),
        )
        ways, seed = len(DIRECTIONS) * len(BANDS), int(rng.integers(1 << 30))
        _grow_questions(tried, yes, counts, related, judges, len(TURNING_KINDS), ways, seed)
        balanced = abs(yes.mean(axis=1) - 0.5) <= 1 / 6
        entropy = _entropy(yes @ weighted[judges]) + _entropy(~yes @ weighted[judges])
        return tried[np.where(balanced, entropy, np.inf).argmin()] if balanced.any() else None

    def grow(tree: int, node: int, here: Array, parent: Array) -> None:
        totals = weighted[here].sum(axis=0)
        shares[tree, node] = (totals + _SMOOTHING * parent) / (totals.sum() + _SMOOTHING)
        pure = np.count_nonzero(totals) < 2
        if (
            node < nodes // 2
            and len(here) >= _FEWEST
            and not pure
            and (best := best_question(here)) is not None
        ):
            questions[tree, node], yes = best, np.ones(len(here), bool)
            _answers(best, counts, related, here, yes)
            grow(tree, 2 * node + 1, here[~yes], shares[tree, node])
            grow(tree, 2 * node + 2, here[yes], shares[tree, node])

    overall = weighted.sum(axis=0) / weighted.sum()
    for tree in range(TREES):
        grow(tree, 0, np.arange(len(prints)), overall)
    even = (shares / overall + 0.01).astype(np.float32)  # as if every class were equally common
    return {"questions": questions, "shares": even / even.sum(axis=-1, keepdims=True)}
