"""Senior's two-dimensional hidden Markov model: a chain of row models, each a chain of states.

A model's arrays:
    pool      (9, Gaussians): the shared Gaussians' log densities, as weights of `terms`
    emission  (Gaussians, states, row models * classes): log weight of each Gaussian in each state
    row_moves (4, states, row models * classes) and moves (4, row models, classes):
              log probabilities of entering at, staying in, advancing into and leaving from each state
"""

from dataclasses import dataclass

import numpy as np

from workbench.classify.records import Fiducials
from workbench.kernels import kernel
from workbench.prints import CLASSES, Array

ROW_MODELS = STATES = 8
EDGE = 2  # states at each end of a chain that may be skipped
ENTER, STAY, ADVANCE, LEAVE = range(4)
NEVER = -1e9


@dataclass(frozen=True, eq=False)
class Alignment:
    """The best path under each class's model, for n crossings."""

    row_model: Array  # (classes, n)
    state: Array  # (classes, n)
    fit: Array  # (classes, n) log weight of the crossing's Gaussian in that state


def terms(frames: Array) -> Array:
    """(n, 9): 1, each measure and its square. Distance and bends are compressed, as they have long tails."""
    distance, angle, change, curvature = frames.T
    x = np.stack([np.log(distance.clip(4, 64)), angle, np.arcsinh(change * 10), np.arcsinh(curvature * 200)])
    return np.concatenate([np.ones_like(x[:1]), x, x * x]).T


def nearest_gaussians(pool: Array, frames: Array) -> Array:
    return (terms(frames) @ pool).argmax(axis=1)


def _viterbi(emission: Array, symbols: Array, starts: Array, moves: Array) -> tuple[Array, Array]:
    """Score each sequence under many chains at once: (sequences, chains), and (symbols, states, chains)."""
    lattice = np.empty((len(symbols), *emission.shape[1:]), np.float32)
    _fill_lattice(emission, symbols, starts, moves, lattice)
    return (lattice[starts[1:] - 1] + moves[LEAVE]).max(axis=1), lattice


def _backtrack(lattice: Array, starts: Array, moves: Array, chains: Array) -> Array:
    """(k, symbols) states on the best paths, where `chains` is (k, sequences)."""
    path, last = np.empty((len(chains), len(lattice)), np.int64), starts[1:] - 1
    path[:, last] = (lattice[last, :, chains] + moves[LEAVE].T[chains]).argmax(axis=-1)
    _follow_back(lattice, starts, moves, chains, path)
    return path


@kernel
def _fill_lattice(emission: Array, symbols: Array, starts: Array, moves: Array, lattice: Array) -> None:
    _, states, chains = emission.shape
    for sequence in range(len(starts) - 1):
        first, last = starts[sequence], starts[sequence + 1] - 1
        for t in range(first, last + 1):
            for state in range(states):
                now, emitted = lattice[t, state], emission[symbols[t], state]
                if t == first:
                    for chain in range(chains):
                        now[chain] = moves[ENTER, state, chain] + emitted[chain]
                    continue
                same, before = lattice[t - 1, state], lattice[t - 1, max(state - 1, 0)]
                stay, advance = moves[STAY, state], moves[ADVANCE, state]
                for chain in range(chains):
                    stayed, advanced = same[chain] + stay[chain], before[chain] + advance[chain]
                    now[chain] = (stayed if stayed > advanced else advanced) + emitted[chain]


@kernel
def _follow_back(lattice: Array, starts: Array, moves: Array, chains: Array, path: Array) -> None:
    for k in range(len(chains)):
        for sequence in range(len(starts) - 1):
            chain = chains[k, sequence]
            for t in range(starts[sequence + 1] - 2, starts[sequence] - 1, -1):
                state = path[k, t + 1]
                stayed = lattice[t, state, chain] + moves[STAY, state, chain]
                advanced = lattice[t, state - 1, chain] + moves[ADVANCE, state, chain]
                path[k, t] = state - 1 if state > 0 and advanced > stayed else state


def align(model: dict[str, Array], symbols: Array, starts: Array) -> tuple[Array, Alignment]:
    """Each class's log likelihood per crossing, and its best path."""
    rows, classes = len(starts) - 1, len(CLASSES)
    if rows < ROW_MODELS - 2 * EDGE:  # too few to pass through the rows that may not be skipped
        return np.zeros(classes), Alignment(*np.zeros((3, classes, len(symbols)), int))
    row_scores, row_lattice = _viterbi(model["emission"], symbols, starts, model["row_moves"])
    whole, each_class = np.array([0, rows]), np.arange(classes).reshape(-1, 1)
    scores, lattice = _viterbi(row_scores.reshape(rows, -1, classes), np.arange(rows), whole, model["moves"])

    row_model = _backtrack(lattice, whole, model["moves"], each_class)
    chains = row_model * classes + each_class
    state = _backtrack(row_lattice, starts, model["row_moves"], chains)
    chains = chains.repeat(np.diff(starts), axis=1)
    fit = model["emission"][symbols, state, chains]
    return scores[0] / len(symbols), Alignment(
        (chains // classes).astype(np.int8), state.astype(np.int8), fit
    )


def read(model: dict[str, Array], fiducials: Fiducials) -> tuple[Array, Alignment]:
    return align(model, nearest_gaussians(model["pool"], fiducials.frames), fiducials.starts)
