"""Viterbi training of the two-dimensional hidden Markov models, from equal lengths and then corrective."""

import cv2
import numpy as np

from workbench.classify.hmm import (
    ADVANCE,
    EDGE,
    ENTER,
    LEAVE,
    NEVER,
    ROW_MODELS,
    STATES,
    STAY,
    align,
    nearest_gaussians,
    terms,
)
from workbench.classify.priors import log_normalised
from workbench.classify.records import Fiducials
from workbench.evaluation.training.classifiers.teaching import Targets
from workbench.prints import CLASSES, Array

GAUSSIANS = 200
_ROUNDS = 2
_CORRECTIONS = 2  # passes of corrective training
_RATE = 0.35  # of a correction, in log probability
_CONFIDENCE = 10.0  # times the log likelihood per crossing gives about the log odds
_PER_CLASS = 700  # prints in Viterbi training; more add time and no accuracy
_POOL_FRAMES = 20_000
_EMPHASIS = (0.25, 2.0, 0.4, 1.0)  # of each measure when the pool is clustered: the angle says most
_SMOOTHING = 20.0  # crossings' worth of the overall distribution in each state


def fit_hmm(
    prints: list[Fiducials], labels: Array, targets: Targets, rng: np.random.Generator
) -> dict[str, Array]:
    usable = np.array([len(lines.lines) >= ROW_MODELS for lines in prints])
    each = [rng.permutation(np.flatnonzero(usable & (labels == c)))[:_PER_CLASS] for c in range(len(CLASSES))]
    first = np.concatenate(each)
    chosen = [(prints[i], int(labels[i])) for i in first]
    pool = _fit_pool(np.concatenate([lines.frames for lines, _ in chosen]), rng)
    all_symbols = [nearest_gaussians(pool, lines.frames) for lines in prints]
    symbols = [all_symbols[i] for i in first]

    model = _estimate(chosen, symbols, [_equal_lengths(lines.starts) for lines, _ in chosen])
    for _ in range(_ROUNDS):
        paths = []
        for (lines, label), seen in zip(chosen, symbols, strict=True):
            _, found = align(model, seen, lines.starts)
            paths.append((found.row_model[label].astype(int), found.state[label].astype(int)))
        model = _estimate(chosen, symbols, paths)
    order, mix = rng.permutation(np.flatnonzero(usable).repeat(_CORRECTIONS)), targets.log_mix()
    for step, i in enumerate(order):
        rate = _RATE * (1 - step / len(order))
        _correct(model, all_symbols[i], prints[i].starts, targets.shares[i], mix[i], rate)
    return model | {"pool": pool}


def _correct(
    model: dict[str, Array], symbols: Array, starts: Array, target: Array, mix: Array, rate: float
) -> None:
    """Raise the emissions on the true class's path, and lower those on its rivals', as far as they won."""
    scores, found = align(model, symbols, starts)
    classes = np.arange(len(CLASSES))
    surprise = target - np.exp(log_normalised(_CONFIDENCE * scores + mix))
    chains = found.row_model.astype(int) * len(CLASSES) + classes[:, None]
    model["emission"][symbols, found.state, chains] += rate * surprise[:, None]


def _fit_pool(frames: Array, rng: np.random.Generator) -> Array:
    """Diagonal Gaussians from k-means clusters."""
    x = np.ascontiguousarray(terms(rng.choice(frames, _POOL_FRAMES))[:, 1:5])
    scale = (_EMPHASIS / (x.std(axis=0) + 1e-6)).astype(np.float32)
    cv2.setRNGSeed(int(rng.integers(1 << 30)))
    _, cluster, _ = cv2.kmeans(
        x * scale, GAUSSIANS, None, (cv2.TERM_CRITERIA_MAX_ITER, 12, 0), 1, cv2.KMEANS_PP_CENTERS
    )
    members = [x[cluster.ravel() == g] for g in np.unique(cluster)]
    mean = np.array([points.mean(axis=0) for points in members])
    variance = np.array([points.var(axis=0) for points in members]) + (0.15 / scale) ** 2
    constant = -0.5 * (mean**2 / variance + np.log(variance)).sum(axis=1, keepdims=True)
    return np.ascontiguousarray(np.hstack([constant, mean / variance, -0.5 / variance]).T, np.float32)


def _equal_lengths(starts: Array) -> tuple[Array, Array]:
    lengths = np.diff(starts)
    row = np.arange(len(lengths)).repeat(lengths)
    state = (np.arange(starts[-1]) - starts[row] + 0.5) / lengths[row] * STATES
    return ((row + 0.5) / len(lengths) * ROW_MODELS).astype(int), state.astype(int)


def _estimate(
    prints: list[tuple[Fiducials, int]], symbols: list[Array], paths: list[tuple[Array, Array]]
) -> dict[str, Array]:
    classes, symbol = len(CLASSES), np.concatenate(symbols)
    row_model, state = (np.concatenate(part) for part in zip(*paths, strict=True))
    label = np.concatenate([np.full(len(lines.xy), label) for lines, label in prints])
    step = np.concatenate([np.arange(len(lines.xy)) for lines, _ in prints])
    first = np.concatenate([np.isin(np.arange(len(lines.xy)), lines.starts) for lines, _ in prints])
    chain = row_model * classes + label

    counts = _count((symbol, state, chain), (GAUSSIANS, STATES, ROW_MODELS * classes))
    overall = (counts.sum(axis=(1, 2), keepdims=True) + 1) / (counts.sum() + GAUSSIANS)
    emission = (counts + _SMOOTHING * overall) / (counts.sum(axis=0) + _SMOOTHING)
    return {
        "emission": np.log(emission).astype(np.float32),
        "row_moves": _moves(state, chain, first, ROW_MODELS * classes),
        "moves": _moves(row_model[first], label[first], step[first] == 0, classes),
    }


def _count(indices: tuple[Array, ...], shape: tuple[int, ...]) -> Array:
    return np.bincount(np.ravel_multi_index(indices, shape), minlength=int(np.prod(shape))).reshape(shape)


def _moves(state: Array, chain: Array, first: Array, chains: int) -> Array:
    """(4, states, chains) log probabilities, from sequences laid end to end that begin where `first` is."""
    last = np.roll(first, -1)
    action = np.where(last, LEAVE, np.where(np.roll(state, -1) == state, STAY, ADVANCE))
    counts = 1.0 + _count((action, state, chain), (4, STATES, chains))
    counts[ENTER] += _count((state[first], chain[first]), (STATES, chains))
    counts[ENTER, EDGE + 1 :] = counts[LEAVE, : -EDGE - 1] = counts[ADVANCE, -1] = 0
    counts[ENTER] /= counts[ENTER].sum(axis=0)
    counts[STAY:] /= counts[STAY:].sum(axis=0)
    counts[ADVANCE] = np.roll(counts[ADVANCE], 1, axis=0)  # out of one state is into the next
    return np.log(counts, out=np.full(counts.shape, NEVER), where=counts > 0).astype(np.float32)
