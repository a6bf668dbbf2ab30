"""The Viterbi and the question searches, each against trying every possibility."""

from itertools import pairwise, permutations, product

import numpy as np
import pytest

from workbench.classify import hmm, trees
from workbench.classify.records import TurningPoints


def path_score(emitted, moves, path):
    steps = [moves[hmm.STAY if a == b else hmm.ADVANCE, b] for a, b in pairwise(path)]
    ends = moves[hmm.ENTER, path[0]] + moves[hmm.LEAVE, path[-1]]
    return ends + sum(steps) + emitted[np.arange(len(path)), list(path)].sum()


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_path(seed):
    rng = np.random.default_rng(seed)
    emission, moves = (-rng.random(shape, np.float32) * 3 for shape in ((6, 3, 2), (4, 3, 2)))
    moves[hmm.ADVANCE, 0] = hmm.NEVER
    symbols, starts = rng.integers(6, size=9), np.array([0, 5, 9])
    best, lattice = hmm._viterbi(emission, symbols, starts, moves)
    found = hmm._backtrack(lattice, starts, moves, np.array([[0, 0], [1, 1]]))
    for sequence, chain in product(range(2), range(2)):
        part = slice(*starts[sequence : sequence + 2])
        emitted = emission[symbols[part], :, chain]
        paths = [p for p in product(range(3), repeat=len(emitted)) if set(np.diff(p)) <= {0, 1}]
        expected = max(path_score(emitted, moves[..., chain], path) for path in paths)
        assert best[sequence, chain] == pytest.approx(expected, abs=1e-4)
        assert path_score(emitted, moves[..., chain], found[chain, part]) == pytest.approx(expected, abs=1e-4)


def holds(question, points, chosen):
    for i, j in np.argwhere(np.tril(question >= 0, -1)):
        dx, dy = points.xy[chosen[i]] - points.xy[chosen[j]]
        band, direction = divmod(question[i, j], 4)
        lies = {"north": -dy > abs(dx), "south": dy > abs(dx), "east": dx > abs(dy), "west": -dx > abs(dy)}
        if not lies[trees.DIRECTIONS[direction]] or np.hypot(dx, dy) > trees.BANDS[band]:
            return False
    return all(points.kind[point] == question[i, i] for i, point in enumerate(chosen))


def test_a_question_is_true_if_any_assignment_satisfies_it():
    rng, answers = np.random.default_rng(0), []
    for _ in range(80):
        points = TurningPoints(
            rng.uniform(0, 120, (7, 2)).astype(np.float32), np.sort(rng.integers(2, size=7))
        )
        question = np.where(rng.random((3, 3)) < 0.7, rng.integers(12, size=(3, 3)), -1).astype(np.int8)
        np.fill_diagonal(question, rng.integers(2, size=3))
        blank = np.full_like(question, -1)
        model = {"questions": np.array([[question, blank, blank]]), "shares": np.ones((1, 3, 5))}
        witnesses = trees.read(model, points)[1].witnesses[0, 0]
        answers.append(witnesses[0] >= 0)
        assert answers[-1] == any(holds(question, points, chosen) for chosen in permutations(range(7), 3))
        assert not answers[-1] or (holds(question, points, witnesses) and len(set(witnesses)) == 3)
    assert 10 < sum(answers) < 70
