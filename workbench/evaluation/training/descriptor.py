"""Trains the minutia descriptor on bent and worn copies of real prints, where the true pairs are known."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from workbench.errors import NoRidgesError
from workbench.evaluation.training.export import export_network
from workbench.evaluation.training.wear import Wear
from workbench.formats import find_files, load
from workbench.match.descriptor import BITS, INPUTS, MODEL, surroundings
from workbench.prints import Array, Minutiae, Print, Progress, no_progress
from workbench.ridges import analyse
from workbench.ridges.grids import doubled, halved
from workbench.ridges.prepare import normalise
from workbench.ridges.records import CELL, Flow
from workbench.ridges.supplied import flow_from_minutiae

SOURCE = "sd14"  # it has no mates, so it tests no matching figure
STEPS, BATCH = 3500, 768  # a batch counts pairs of minutiae
_SIZE = 448  # px; side of a copy
_COPIES = 3


@dataclass(frozen=True, eq=False)
class Copy:
    minutiae: Minutiae
    flow: Flow
    home: Array  # (n,) complex: where each minutia lies on the real print
    heading: Array  # (n,) complex: and which way it points there


def _copy(image: Array, centre: Array, wear: Wear, worn: bool) -> Copy:
    """Bend the skin, turn, scale and wear the print, and analyse the result."""
    knots = wear.rng.normal(0, 1.5 + 12 * wear.rng.random() ** 3, (5, 5, 2)).astype(np.float32)
    grid = np.dstack(np.meshgrid(*2 * [np.arange(_SIZE, dtype=np.float32) - _SIZE / 2]))
    bent = (grid + cv2.resize(knots, (_SIZE, _SIZE), interpolation=cv2.INTER_CUBIC)).view(np.complex64)[
        ..., 0
    ]
    homes = bent * np.complex64(np.exp(1j * wear.between(0, 2 * np.pi)) * centre[2]) + np.complex64(
        complex(*centre[:2])
    )
    pixels = cv2.remap(image, homes[..., None].view(np.float32), None, cv2.INTER_LINEAR, borderValue=220)
    if worn:
        pixels = wear.scan(wear.scar(wear.press(normalise(pixels))))
    analysis = analyse(Print(pixels, ppi=500))

    def home(xy: Array) -> Array:
        x, y = np.clip(np.rint(xy), 0, _SIZE - 1).astype(int).T
        return homes[y, x]

    found = analysis.minutiae
    step = 6 * np.column_stack([np.cos(found.angle), np.sin(found.angle)])
    heading = np.exp(1j * np.angle(home(found.xy + step) - home(found.xy - step)))
    return Copy(analysis.ridges.minutiae, analysis.ridges.flow, home(found.xy), heading)


def _fingers(data: Path, wear: Wear, progress: Progress) -> list[list[Copy]]:
    files, fingers = list(find_files([data / SOURCE])), []
    for done, file in enumerate(files):
        progress("Making worn copies", done / len(files))
        source = load(file, ppi=500)[0]
        with suppress(NoRidgesError):
            found = analyse(source).minutiae
            middle = np.average(found.xy, axis=0, weights=found.reliability**3)
            centre = np.array([*middle, wear.between(0.9, 1.3)])  # fingers of all sizes
            fingers.append([_copy(source.pixels, centre, wear, worn=n > 0) for n in range(_COPIES)])
    return fingers


def _glimpse(copy: Copy, mirror: bool, rng: np.random.Generator) -> tuple[Array, Array]:
    """The surroundings of the minutiae that a smaller, sloppier impression keeps, and which those are."""
    minutiae, flow = copy.minutiae, copy.flow
    rows, columns = flow.mask.shape
    middle, axes = (rng.uniform(0.3, 0.7, 2) * (columns, rows)).tolist(), rng.uniform(24, 80, 2).tolist()
    window = cv2.ellipse(np.zeros((rows, columns), np.uint8), (middle, axes, rng.uniform(0, 180)), 1, -1)
    column, row = (minutiae.xy // CELL).astype(int).T
    kept = np.flatnonzero(window[row, column] & (rng.random(len(minutiae)) > rng.uniform(-0.1, 0.2)))
    minutiae = minutiae.select(kept)
    xy, angle = (
        minutiae.xy + rng.normal(0, 1, (len(kept), 2)),
        minutiae.angle + rng.normal(0, 0.03, len(kept)),
    )
    flow = replace(flow, mask=flow.mask & window.view(bool), coherence=flow.coherence * window)
    if mirror:
        xy[:, 1], angle = rows * CELL - 1 - xy[:, 1], -angle
        turned = halved(doubled(-flow.orientation))
        flow = Flow(flow.mask[::-1], turned[::-1], flow.coherence[::-1], flow.period[::-1])
    style = rng.random()
    minutiae = Minutiae.of(xy, angle, 0, 1.0 if style < 0.1 else minutiae.reliability)  # as files give them
    if style < 0.06:
        flow = flow_from_minutiae(minutiae, flow.mask.shape)
    return surroundings(minutiae, flow), kept


def _batch(fingers: list[list[Copy]], rng: np.random.Generator) -> Array:
    """(2, BATCH, INPUTS): the same minutiae in two impressions."""
    sides, count = [], 0
    while count < BATCH:
        finger, mirror = fingers[rng.integers(len(fingers))], rng.random() < 0.5
        a, b = (finger[i] for i in rng.permutation(_COPIES)[:2])
        (seen_a, kept_a), (seen_b, kept_b) = _glimpse(a, mirror, rng), _glimpse(b, mirror, rng)
        same = np.abs(a.home[kept_a, None] - b.home[kept_b]) < 10
        same &= (a.heading[kept_a, None] * b.heading[kept_b].conj()).real > 0.85
        i, j = np.nonzero(same & (same.sum(axis=0) == 1) & (same.sum(axis=1, keepdims=True) == 1))
        sides.append(np.stack([seen_a[i], seen_b[j]]))
        count += len(i)
    return np.concatenate(sides, axis=1)[:, :BATCH]


def _network() -> Any:
    return nn.Sequential(
        nn.Linear(INPUTS, 384, bias=False),
        nn.BatchNorm1d(384),
        nn.ReLU(),
        nn.Linear(384, 256, bias=False),
        nn.BatchNorm1d(256),
        nn.ReLU(),
        nn.Linear(256, BITS, bias=False),
        nn.BatchNorm1d(BITS, affine=False),
    )


def train_descriptor(data: Path, out: Path, seed: int = 0, progress: Progress = no_progress) -> None:
    """Train on `SOURCE` under `data`, and write the network into the folder `out`."""
    rng = np.random.default_rng(seed)
    fingers = _fingers(data, Wear(_SIZE, rng), progress)
    torch.manual_seed(seed)
    network = _network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS, pct_start=0.05)
    partners = torch.arange(BATCH)
    for step in range(STEPS):
        seen = torch.from_numpy(_batch(fingers, rng)).flatten(0, 1)
        sharpness = 1 + 4 * step / STEPS  # the outputs harden into bits as training goes on
        a, b = functional.normalize(torch.tanh(sharpness * network(seen))).split(BATCH)
        alike = 16 * a @ b.T
        loss = functional.cross_entropy(alike, partners) + functional.cross_entropy(alike.T, partners)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        progress(f"Training the descriptor (loss {loss.item():.3f})", step / STEPS)
    export_network(network, (seen[:2],), out / MODEL, free_axes=(0,))
