"""The convolutional classifier: its one definition, and its training."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from workbench.classify.network import inputs_of
from workbench.classify.pattern import CELLS, MIRROR_SIGNS, NEAR_CORE
from workbench.evaluation.training.classifiers.descent import as_tensor, block, descend
from workbench.evaluation.training.classifiers.samples import MIRRORED, Sample
from workbench.evaluation.training.classifiers.teaching import Targets
from workbench.evaluation.training.classifiers.warping import (
    Warps,
    as_channels,
    outlines,
    positions,
    smooth_noise,
)
from workbench.evaluation.training.export import export_network
from workbench.prints import CLASSES, Array, Progress
from workbench.ridges.records import CELL

PASSES = 48  # over the prints
_BATCH = 48
_FEWEST_STEPS = 100
_CROP_WEIGHT = 0.2  # of a real crop, beside a whole print or its mirror image
_PURSUIT = 4.0  # how much more often a sample comes up when its loss is 1 than when it is 0
_OTHER_HAND = [CLASSES.index(MIRRORED.get(name, name)) for name in CLASSES]


class Network(nn.Module):
    """(n, 6, 64, 64) inputs -> (n, classes, 8, 8): each place's share of each class's logit.

    One branch sees the whole pattern coarsely, and one looks closely at the core.
    """

    def __init__(self) -> None:
        super().__init__()
        self.wide = nn.Sequential(block(6, 16, 2), block(16, 48, 2))
        self.near = nn.Sequential(block(6, 24), block(24, 32, 2), block(32, 32), block(32, 48, 2))
        self.trunk = nn.Sequential(block(48, 48), block(48, 64, 2), block(64, 64), block(64, 64))
        self.head = nn.Conv2d(64, 1 + len(CLASSES), 1)

    def forward(self, field: Any) -> Any:
        rows, columns = NEAR_CORE
        margins = [cells // 4 for side in (columns, rows) for cells in (side.start, CELLS - side.stop)]
        near = nn.functional.pad(self.near(field[:, :, rows, columns]), margins)
        maps = self.head(self.trunk(self.wide(field) + near))
        attention = maps[:, :1].flatten(2).softmax(-1).view(-1, 1, 8, 8)
        return maps[:, 1:] * attention


class Ensemble(nn.Module):
    """One input -> (members, classes, 8, 8). Each member reads the pattern and its mirror image."""

    def __init__(self, members: list[Network]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, field: Any) -> Any:
        both = torch.cat([field, field.flip(3) * as_tensor(np.tile(MIRROR_SIGNS, (1, 1, 1, 2)))])
        maps = torch.stack([member(both) for member in self.members])
        return (maps[:, 0] + maps[:, 1, _OTHER_HAND].flip(3)) / 2


def _batch(samples: list[Sample], rng: np.random.Generator) -> Any:
    """Warped, cropped, blotched and faded, so that nothing tells which collection a print came from."""
    count = len(samples)
    warps = Warps.random(rng, count, shift=8)
    z, clarity = warps.fields([sample.pattern.field for sample in samples], CELL)
    grain, contrast = warps.fields([sample.pattern.grain for sample in samples], CELL)

    def noise(knots: int) -> Array:
        return smooth_noise(rng, count, CELLS, knots)

    def each(low: float, high: float) -> Array:
        return rng.uniform(low, high, (count, 1, 1)).astype(np.float32)

    shown = outlines(rng, count, positions(CELLS, CELL), share=0.15) & (noise(8) < each(1, 5))
    smudge = np.clip(2 * (noise(8) - each(0.3, 3.5)), 0, 1)  # where the flow goes astray
    astray = 2 * smudge * noise(8)
    z *= np.cos(astray) + 1j * np.sin(astray)
    grain = grain * (1 - 0.8 * smudge) + each(0, 0.08) * (noise(32) + 1j * noise(32)) * (clarity > 0)
    fading = np.exp(0.12 * noise(4) + each(-0.2, 0.15)) * shown
    flow = as_channels(z * shown * each(0.9, 1.1), clarity * fading * (1 - 0.5 * smudge))
    return as_tensor(np.concatenate([flow, as_channels(grain * fading, contrast * fading)], axis=-1))


def untrained(rng: np.random.Generator) -> Network:
    """PyTorch has one generator for all threads, so make the networks before training them side by side."""
    torch.manual_seed(int(rng.integers(1 << 30)))
    return Network()


def fit_network(
    network: Network, samples: list[Sample], rng: np.random.Generator, progress: Progress
) -> None:
    """Hard samples come up more often and count for less each time, so the expected loss stays the same."""
    targets = Targets.of(samples)
    chance = np.array([_CROP_WEIGHT if s.cropped else 1.0 if s.sharp else 0.6 for s in samples])
    chance *= targets.shares @ (chance @ targets.shares) ** -0.4  # rare classes come up more often
    chance /= chance.sum()
    mix, shares = torch.from_numpy(targets.log_mix(chance)), torch.from_numpy(targets.shares)
    recent_loss = np.full(len(samples), 0.5)

    def loss() -> Any:
        drawn = chance * (1 + _PURSUIT * np.sqrt(recent_loss))
        drawn /= drawn.sum()
        chosen = rng.choice(len(samples), _BATCH, p=drawn)
        logits = network(_batch([samples[i] for i in chosen], rng)).sum((2, 3)) + mix[chosen]
        each = nn.functional.cross_entropy(logits, shares[chosen], label_smoothing=0.005, reduction="none")
        recent_loss[chosen] += 0.4 * (each.detach().numpy().clip(0, 1) - recent_loss[chosen])
        return (each * torch.from_numpy(chance[chosen] / drawn[chosen]).float()).mean()

    prints = sum(sample.view == "whole" for sample in samples)
    descend(network, loss, max(PASSES * prints // _BATCH, _FEWEST_STEPS), progress, "Training the network")


def _field(sample: Sample) -> Any:
    return as_tensor(inputs_of(sample.pattern)[None])


def network_scores(network: Network, samples: list[Sample]) -> Array:
    """(n, classes) as `classify.network.read` gives them."""
    ensemble = Ensemble([network])
    with torch.no_grad():
        logits = [ensemble(_field(sample)).sum((2, 3)) for sample in samples]
    return torch.cat(logits).log_softmax(-1).numpy()


def save_ensemble(members: list[Network], example: Sample, path: Path) -> None:
    export_network(Ensemble(members), (_field(example),), path)
