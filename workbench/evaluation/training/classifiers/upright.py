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
_PRINTS, _FOREIGN = 52, 12  # in a batch
_FEWEST_STEPS = 150
_STEP = 2 * CELL  # px


def _network() -> Any:
    layers = [block(3, 16, 2), block(16, 32, 2), block(32, 48, 2), block(48, 48), block(48, 48)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(48, NOT_A_PRINT + 1))


def _foreign(rng: np.random.Generator, side: int) -> tuple[Array, Array]:
    """Fields of stripes, waves and tangles, from clear to faint, in masks from solid to patchy."""

    def each(low: float, high: float) -> Array:
        return rng.uniform(low, high, (_FOREIGN, 1, 1))

    def noise(*knots: int) -> Array:
        return smooth_noise(rng, _FOREIGN, side, int(rng.choice(knots)))

    u, knots = positions(side, _STEP), int(rng.choice([4, 5, 8, 10, 20]))
    heading = np.where(each(0, 1) < 0.5, np.round(each(0, 1)) * np.pi / 2, each(0, np.pi))
    waves = np.sin((u * np.exp(-1j * heading)).real / each(8, 32) + each(0, 7)) * each(-0.8, 0.8).clip(0)
    tangled = each(0, 1) < 0.5
    tangle = (noise(knots) + 1j * noise(knots)) * np.where(tangled, np.exp(each(-0.3, 2)), each(0, 0.25))
    z = np.exp(2j * (heading + waves)) + tangle
    coherence = np.where(tangled, np.tanh(abs(z) / abs(z).mean(axis=(1, 2), keepdims=True) * each(1, 4)), 1)

    mask = (noise(5, 8, 10) > each(-3, 0.5)) & outlines(rng, _FOREIGN, u, share=0.4, shift=0)
    mask &= (abs(u.real) < each(180, 360)) & (abs(u.imag) < each(180, 360))
    clarity = (np.where(tangled, each(0.4, 0.75), each(0.5, 1.05)) + each(0, 0.2) * noise(8, 20)).clip(
        0.25, 1
    )
    return z / abs(z) * coherence * each(0.85, 1) * mask, clarity * mask


def _batch(overviews: list[Array], rng: np.random.Generator) -> tuple[Any, Any]:
    chosen = [overviews[i] for i in rng.integers(len(overviews), size=_PRINTS)]
    side = len(chosen[0])
    z, mask = Warps.random(rng, _PRINTS, shift=14).fields(chosen, _STEP)
    z[::2], mask[::2] = z[::2, :, ::-1].conj(), mask[::2, :, ::-1]
    shown = outlines(rng, _PRINTS, positions(side, _STEP), share=0.25, shift=25)
    fields = np.concatenate([as_channels(z * shown, mask * shown), as_channels(*_foreign(rng, side))])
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
