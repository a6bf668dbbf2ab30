"""Fits the principal components and the prototypes of the probabilistic neural network."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from workbench.classify.pattern import CORE
from workbench.classify.pnn import CENTRES, grid_of
from workbench.prints import CLASSES, Array
from workbench.ridges.grids import length

COMPONENTS = 64
_MOST = 8000  # prototypes
_FOCUS = (0, 40)  # px from the core: where the regional weights peak
_REACH = 90.0  # px, one sigma
_SHARPNESS = 25.0  # the smoothing factor, times the prototypes' total variance


def fit_pnn(fields: list[Array], labels: Array, rng: np.random.Generator) -> dict[str, Array]:
    chosen = rng.permutation(len(labels))[:_MOST]
    chosen = chosen[np.argsort(labels[chosen], kind="stable")]
    grids = np.stack([grid_of(fields[i]).ravel() for i in chosen])
    weights = np.exp(-0.5 * (length(CENTRES - CORE - _FOCUS) / _REACH) ** 2).astype(np.float32)
    mean, each = grids.mean(axis=0), weights.repeat(2)
    _, _, axes = randomized_svd(
        (grids - mean) * each, COMPONENTS, n_iter=2, random_state=int(rng.integers(1 << 30))
    )
    basis = axes.T * each[:, None]
    basis *= np.sqrt(_SHARPNESS / ((grids - mean) @ basis).var(axis=0).sum())
    prototypes = np.round((grids - mean) @ basis * 32) / 32  # rounded, they compress to a third
    return {
        "mean": mean,
        "basis": basis,
        "weights": weights,
        "prototypes": prototypes,
        "squares": (prototypes**2).sum(axis=1),
        "starts": np.searchsorted(labels[chosen], np.arange(len(CLASSES))),
    }
