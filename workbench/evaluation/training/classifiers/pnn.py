"""Fits the principal components and the prototypes of the probabilistic neural network."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from workbench.classify.pattern import CORE
from workbench.classify.pnn import CENTRES, deviations, grid_of
from workbench.prints import CLASSES, Array
from workbench.ridges.grids import length

COMPONENTS = 64
_MOST = 8000  # prototypes
_FOCUS = (0, 70)  # px from the core: where the regional weights peak
_REACH = 115.0  # px, one sigma
_WHITENING = 0.3  # 0 leaves the components as they are, and 1 gives all one variance
_SHARPNESS = 16.0  # the smoothing factor, times the prototypes' total variance


def fit_pnn(fields: list[Array], labels: Array, rng: np.random.Generator) -> dict[str, Array]:
    chosen = rng.permutation(len(labels))[:_MOST]
    chosen = chosen[np.argsort(labels[chosen], kind="stable")]
    grids = [grid_of(fields[i]) for i in chosen]
    mean = np.mean(grids, axis=0)[..., :2]
    rows = np.stack([deviations(grid, mean) for grid in grids])
    weights = np.exp(-0.5 * (length(CENTRES - CORE - _FOCUS) / _REACH) ** 2).astype(np.float32)
    each, seed = weights.repeat(2), int(rng.integers(1 << 30))
    _, spread, axes = randomized_svd(rows * each, COMPONENTS, n_iter=2, random_state=seed)
    basis = axes.T * each[:, None] / (spread + spread[0] / 100) ** _WHITENING
    basis *= np.sqrt(_SHARPNESS / (rows @ basis).var(axis=0).sum())
    prototypes = np.round(rows @ basis * 32) / 32  # rounded, they compress to a third
    return {
        "mean": mean,
        "basis": basis,
        "weights": weights,
        "prototypes": prototypes,
        "squares": (prototypes**2).sum(axis=1),
        "starts": np.searchsorted(labels[chosen], np.arange(len(CLASSES))),
    }
