"""Fits the components and the prototypes of the probabilistic neural network."""

from typing import Any

import numpy as np
import torch
from sklearn.utils.extmath import randomized_svd

from workbench.classify.pattern import CORE
from workbench.classify.pnn import CENTRES, deviations, grid_of
from workbench.evaluation.training.classifiers.samples import Sample, labels_of
from workbench.evaluation.training.classifiers.teaching import Targets
from workbench.evaluation.training.classifiers.warping import Warps, as_channels
from workbench.prints import CLASSES, Array
from workbench.ridges.grids import length
from workbench.ridges.records import CELL

COMPONENTS = 64
_PRINCIPAL = 128  # components that those are mixed from
_MOST = 8000  # prints
_COPIES = 4  # of each print: itself, and warped ones
_FOCUS = (0, 70)  # px from the core: where the regional weights peak
_REACH = 115.0  # px, one sigma
_WHITENING = 0.3  # 0 leaves the components as they are, and 1 gives all one variance
_SHARPNESS = 16.0  # the smoothing factor at the start, times the prototypes' total variance
_STEPS, _QUERIES, _NEIGHBOURS, _RATE = 400, 256, 2000, 1e-3


def fit_pnn(samples: list[Sample], rng: np.random.Generator) -> dict[str, Array]:
    samples = sorted((samples[i] for i in rng.permutation(len(samples))[:_MOST]), key=lambda s: s.label)
    fields = [sample.pattern.field for sample in samples]
    mean = np.mean([grid_of(field) for field in fields], axis=0)[..., :2]
    weights = np.exp(-0.5 * (length(CENTRES - CORE - _FOCUS) / _REACH) ** 2).astype(np.float32)

    def row(field: Array) -> Array:
        return deviations(grid_of(field), mean)

    def copies(field: Array) -> Array:
        warped = Warps.random(rng, _COPIES - 1, shift=8).fields([field] * (_COPIES - 1), CELL)
        return np.stack([row(x) for x in (field, *as_channels(*warped))])

    basis = _principal(np.stack([row(field) for field in fields]), weights.repeat(2), rng)
    components = np.stack([copies(field) @ basis for field in fields])
    mixing = _fit_mixing(components, samples, rng)
    prototypes = np.round(components.reshape(-1, len(mixing)) @ mixing * 16) / 16  # rounded, they compress
    return {
        "mean": mean,
        "basis": basis @ mixing,
        "weights": weights,
        "prototypes": prototypes,
        "squares": (prototypes**2).sum(axis=1),
        "starts": np.searchsorted(labels_of(samples), np.arange(len(CLASSES))) * _COPIES,
    }


def _principal(rows: Array, weights: Array, rng: np.random.Generator) -> Array:
    seed = int(rng.integers(1 << 30))
    _, spread, axes = randomized_svd(rows * weights, _PRINCIPAL, n_iter=2, random_state=seed)
    basis = axes.T * weights[:, None] / (spread + spread[0] / 100) ** _WHITENING
    return (basis * np.sqrt(_SHARPNESS / (rows @ basis).var(axis=0).sum())).astype(np.float32)


def _fit_mixing(components: Array, samples: list[Sample], rng: np.random.Generator) -> Array:
    """The linear map of (prints, copies, k) components under which other people's prints vote best."""
    spread = components.std(axis=(0, 1))
    points = torch.from_numpy(components / spread)
    mixing = torch.from_numpy(np.diag(spread)[:, :COMPONENTS].copy()).requires_grad_()
    person = np.unique([sample.person for sample in samples], return_inverse=True)[1]
    targets, classes = Targets.of(samples), np.eye(len(CLASSES), dtype=np.float32)[labels_of(samples)]
    votes, mix = classes / classes.sum(axis=0), targets.log_mix()

    def loss() -> Any:
        asked, voters = rng.integers(len(points), size=_QUERIES), rng.permutation(len(points))[:_NEIGHBOURS]
        queries = points[asked, rng.integers(_COPIES, size=_QUERIES)] @ mixing
        prototypes = points[voters, 0] @ mixing
        nearness = 2 * queries @ prototypes.T - prototypes.square().sum(dim=1)
        nearness = nearness.masked_fill(torch.from_numpy(person[asked, None] == person[voters]), -1e4)
        likelihood = nearness.softmax(dim=1) @ torch.from_numpy(votes[voters])
        logits = (likelihood + 1e-9).log() + torch.from_numpy(mix[asked])
        return torch.nn.functional.cross_entropy(logits, torch.from_numpy(targets.shares[asked]))

    optimiser = torch.optim.Adam([mixing])
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
    return mixing.detach().numpy() / spread[:, None]
