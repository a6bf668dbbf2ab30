"""The convolutional classifier: its one definition, and its training."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from workbench.classify.network import DETAIL, inputs_of
from workbench.classify.pattern import CELLS, DETAIL_CELL
from workbench.evaluation.training.classifiers.descent import as_tensor, block, descend
from workbench.evaluation.training.classifiers.samples import Sample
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

PASSES = 30  # over the prints
_BATCH = 48
_FEWEST_STEPS = 100
_DETAIL_MIDDLE = complex(*np.subtract(DETAIL_CELL, CELLS // 2)) * CELL
_DETAIL_POSITIONS = positions(DETAIL.stop - DETAIL.start, 2, _DETAIL_MIDDLE)
_CROP_WEIGHT = 0.2  # of a real crop, beside a whole print or its mirror image


class Network(nn.Module):
    """Field and ridge detail -> (n, classes, 8, 8): each place's share of each class's logit."""

    def __init__(self) -> None:
        super().__init__()
        self.flow = nn.Sequential(block(3, 24, 2), block(24, 48, 2))
        self.ridges = nn.Sequential(block(1, 16, 2), block(16, 24, 2), block(24, 32, 2), block(32, 48, 2))
        self.trunk = nn.Sequential(block(48, 48), block(48, 64, 2), block(64, 64), block(64, 64))
        self.head = nn.Conv2d(64, len(CLASSES) + 1, 1)

    def forward(self, field: Any, detail: Any) -> Any:
        left, top = (cell // 4 - 2 for cell in DETAIL_CELL)  # both branches are now at 32 px a cell
        ridges = nn.functional.pad(self.ridges(detail), (left, 12 - left, top, 12 - top))
        maps = self.head(self.trunk(self.flow(field) + ridges))
        attention = maps[:, :1].flatten(2).softmax(-1).view(-1, 1, 8, 8)
        return maps[:, 1:] * attention


class Ensemble(nn.Module):
    def __init__(self, members: list[Network]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, field: Any, detail: Any) -> Any:
        return torch.cat([member(field, detail) for member in self.members])


def _batch(samples: list[Sample], rng: np.random.Generator) -> tuple[Any, Any]:
    """Warped, cropped, blotched and faded, so that nothing tells which collection a print came from."""
    count = len(samples)
    warps = Warps.random(rng, count, shift=8)
    z, mask = warps.fields([sample.pattern.field for sample in samples], CELL)
    details = [np.ascontiguousarray(sample.pattern.detail) for sample in samples]
    detail = warps.images(details, _DETAIL_POSITIONS, 2, _DETAIL_MIDDLE)

    shown = outlines(rng, count, positions(CELLS, CELL), share=0.2)
    shown &= smooth_noise(rng, count, CELLS, 8) < rng.uniform(0.9, 4, (count, 1, 1))
    fading = np.exp(
        0.15 * smooth_noise(rng, count, CELLS, 4) + rng.normal(0, 0.12, (count, 1, 1)).astype(np.float32)
    )
    left, top = (cell - 8 for cell in DETAIL_CELL)
    detail *= shown[:, top : top + 16, left : left + 16].repeat(4, axis=1).repeat(4, axis=2)
    detail *= rng.choice([1, -1, 0], (count, 1, 1), p=(0.75, 0.15, 0.1)) * rng.uniform(
        0.7, 1.3, (count, 1, 1)
    )
    return as_tensor(as_channels(z * fading * shown, mask * shown * fading**2)), as_tensor(detail[..., None])


def fit_network(samples: list[Sample], rng: np.random.Generator, progress: Progress) -> Network:
    """Its logits are log likelihoods: the classes' frequencies in the batches are supplied beside them."""
    torch.manual_seed(int(rng.integers(1 << 30)))
    network = Network()
    targets = np.array([sample.target for sample in samples], np.float32)
    chance = np.array([_CROP_WEIGHT if s.cropped else 1.0 if s.sharp else 0.6 for s in samples])
    chance *= targets @ (chance @ targets) ** -0.4  # rare classes come up more often
    chance /= chance.sum()
    frequency = torch.from_numpy(np.log(chance @ targets).astype(np.float32))

    def loss() -> Any:
        chosen = rng.choice(len(samples), _BATCH, p=chance)
        logits = network(*_batch([samples[i] for i in chosen], rng)).sum((2, 3)) + frequency
        return nn.functional.cross_entropy(logits, torch.from_numpy(targets[chosen]), label_smoothing=0.005)

    prints = sum(sample.view == "whole" for sample in samples)
    descend(network, loss, max(PASSES * prints // _BATCH, _FEWEST_STEPS), progress, "Training the network")
    return network


def _inputs(samples: list[Sample]) -> tuple[Any, ...]:
    return tuple(
        torch.from_numpy(np.stack(part))
        for part in zip(*(inputs_of(s.pattern) for s in samples), strict=True)
    )


def network_scores(network: Network, samples: list[Sample]) -> Array:
    """(n, classes) as `classify.network.read` gives them."""
    with torch.no_grad():
        maps = [network(*_inputs(samples[i : i + _BATCH])) for i in range(0, len(samples), _BATCH)]
    return torch.cat(maps).sum((2, 3)).log_softmax(-1).numpy()


def save_ensemble(members: list[Network], example: Sample, path: Path) -> None:
    export_network(Ensemble(members), _inputs([example]), path)
