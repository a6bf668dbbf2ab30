"""Trains the network that tells which way up a print lies, and a print from other line patterns."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from workbench.classify.pattern import turned
from workbench.classify.upright import NOT_A_PRINT
from workbench.evaluation.training.classifiers.descent import as_tensor, block, descend
from workbench.evaluation.training.classifiers.warping import (
    Warps,
    as_channels,
    outlines,
    positions,
    smooth_noise,
)
from workbench.evaluation.training.export import export_network
from workbench.prints import Array, Progress
from workbench.ridges.records import CELL

PASSES = 12  # over the views
_PRINTS, _FOREIGN = 56, 8  # in a batch
_FEWEST_STEPS = 150
_STEP = 2 * CELL  # px


def _network() -> Any:
    layers = [block(3, 16, 2), block(16, 32, 2), block(32, 48, 2), block(48, 48), block(48, 48)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(48, NOT_A_PRINT + 1))


def _foreign(rng: np.random.Generator, side: int, strengths: Array) -> tuple[Array, Array]:
    """Fields of stripes, grain and tangles, with real prints' coherence, in masks from solid to patchy."""
    count, knots = len(strengths), int(rng.choice([2, 5, 8, 10, 20]))
    tangle = smooth_noise(rng, count, side, knots) + 1j * smooth_noise(rng, count, side, knots)
    axes = rng.integers(2, size=(count, 1, 1)) * np.pi
    straight = np.exp(
        1j * np.where(rng.random((count, 1, 1)) < 0.5, axes, rng.uniform(0, 2 * np.pi, (count, 1, 1)))
    )
    z = straight + tangle * rng.choice([0.02, 0.2] if knots < 5 else [0.02, 0.2, 1, 10], (count, 1, 1))
    solid = rng.random((count, 1, 1)) < 0.5
    mask = smooth_noise(rng, count, side, int(rng.choice([5, 8, 10]))) > rng.uniform(-3, 0.4, (count, 1, 1))
    mask &= (solid | (strengths > 0.1)) & outlines(rng, count, positions(side, _STEP), share=0.3, shift=0)
    strength = np.where(solid, rng.uniform(0.4, 1, (count, 1, 1)), strengths)
    return z / abs(z) * strength * mask, mask


def _batch(overviews: list[Array], rng: np.random.Generator) -> tuple[Any, Any]:
    chosen = [overviews[i] for i in rng.integers(len(overviews), size=_PRINTS)]
    side = len(chosen[0])
    z, mask = Warps.random(rng, _PRINTS, shift=20).fields(chosen, _STEP)
    z[::2], mask[::2] = z[::2, :, ::-1].conj(), mask[::2, :, ::-1]
    shown = outlines(rng, _PRINTS, positions(side, _STEP), share=0.25, shift=25)
    fields = np.concatenate(
        [as_channels(z * shown, mask * shown), as_channels(*_foreign(rng, side, abs(z[:_FOREIGN])))]
    )
    fields[..., :2] *= rng.uniform(0.8, 1.15, (len(fields), 1, 1, 1))
    needed = rng.integers(4, size=len(fields))
    lying = np.stack([turned(field, int(4 - turns)) for field, turns in zip(fields, needed, strict=True)])
    needed[_PRINTS:] = NOT_A_PRINT
    return as_tensor(np.ascontiguousarray(lying)), torch.from_numpy(needed)


def fit_upright(overviews: list[Array], rng: np.random.Generator, path: Path, progress: Progress) -> None:
    """Learn from the overviews of upright prints, and save the network at `path`."""
    torch.manual_seed(int(rng.integers(1 << 30)))
    network = _network()

    def loss() -> Any:
        fields, needed = _batch(overviews, rng)
        return nn.functional.cross_entropy(network(fields), needed, label_smoothing=0.002)

    steps = max(PASSES * len(overviews) // _PRINTS, _FEWEST_STEPS)
    descend(network, loss, steps, progress, "Learning which way is up")
    export_network(network, (as_tensor(np.stack(overviews[:1] * 4)),), path)
