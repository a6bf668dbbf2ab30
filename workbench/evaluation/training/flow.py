"""Defines and trains the flow network."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from workbench.errors import NoRidgesError
from workbench.evaluation.training import flow_examples as label
from workbench.evaluation.training.export import export_network
from workbench.evaluation.training.sources import require_folders
from workbench.evaluation.training.wear import Wear
from workbench.formats import find_files, load
from workbench.prints import Progress, no_progress
from workbench.ridges import network_flow as channel

SOURCES = {"sd14": 2, "uareu": 1}  # folder, and one print in how many. No set that tests matching is here
STEPS, BATCH = 15_000, 12


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> Any:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class FlowNetwork(nn.Module):
    """A U-shaped network over cells of 8, 16 and 32 px, at about 900 multiplications a pixel."""

    def __init__(self) -> None:
        super().__init__()
        self.pixels = nn.Sequential(_layer(1, 24, stride=4, size=8), _layer(24, 32, stride=2, size=2))
        self.cells = _layer(4, 32)
        self.down8 = _layer(32, 32)
        self.down16 = nn.Sequential(_layer(32, 48, stride=2, size=4), _layer(48, 48))
        self.down32 = nn.Sequential(
            _layer(48, 64, stride=2, size=2), _layer(64, 64), _layer(64, 64), _layer(64, 48, size=1)
        )
        self.up16 = _layer(48, 32)
        self.up8 = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 6, 3, padding=1))

    def forward(self, pixels: Any, cells: Any) -> Any:
        fine = self.down8(self.pixels(pixels) + self.cells(cells))
        middle = self.down16(fine)
        middle = self.up16(middle + functional.interpolate(self.down32(middle), scale_factor=2.0))
        return self.up8(fine + functional.interpolate(middle, scale_factor=2.0))


def _loss(out: Any, labels: Any) -> Any:
    def odds_loss(plane: int, truth: Any) -> Any:
        return functional.binary_cross_entropy_with_logits(out[:, plane], truth, reduction="none")

    vector, truth = out[:, channel.VECTOR], labels[:, label.VECTOR]
    turn = ((vector - truth).square().sum(dim=1) + 0.01).sqrt()
    agreement = functional.cosine_similarity(vector.detach(), truth).clamp(0, 1) ** 4
    period = functional.smooth_l1_loss(
        out[:, channel.LOG_PERIOD], labels[:, label.LOG_PERIOD], reduction="none", beta=0.1
    )
    tone = odds_loss(channel.REVERSED, labels[:, label.REVERSED])
    ridges = turn + 0.3 * period + 0.2 * odds_loss(channel.SURE, agreement) + 0.1 * tone
    skin, judged = labels[:, label.SKIN], labels[:, label.SKIN] + labels[:, label.BARE]
    mask = odds_loss(channel.SKIN, skin / judged.clamp(min=1e-3))
    return (ridges * labels[:, label.TRUSTED] + 0.35 * mask * judged).mean()


def _lessons(data: Path, progress: Progress) -> list[label.Lesson]:
    files = [file for name, step in SOURCES.items() for file in list(find_files([data / name]))[::step]]
    lessons = []
    for done, file in enumerate(files):
        progress("Labelling clear ridges", done / len(files))
        try:
            lessons.append(label.make_lesson(load(file, ppi=500)[0]))
        except NoRidgesError:
            continue
    return [lesson for lesson in lessons if len(lesson.clear) > 400]


def train_flow(data: Path, out: Path, seed: int = 0, progress: Progress = no_progress) -> None:
    """Train on the `SOURCES` under `data`, and write the network into the folder `out`."""
    require_folders(data, SOURCES)
    lessons = _lessons(data, progress)
    wear = Wear(label.SIZE, np.random.default_rng(seed))
    torch.manual_seed(seed)
    network = FlowNetwork().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-3, total_steps=STEPS, pct_start=0.05, anneal_strategy="linear"
    )
    for step in range(STEPS):
        examples = zip(*(label.make_example(lessons, wear) for _ in range(BATCH)), strict=True)
        pixels, cells, labels = (torch.from_numpy(np.stack(part)) for part in examples)
        inputs = (x.contiguous(memory_format=torch.channels_last) for x in (pixels, cells))
        loss = _loss(network(*inputs).contiguous(), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        progress(f"Training the flow network (loss {loss.item():.3f})", step / STEPS)
    export_network(network, (pixels[:1], cells[:1]), out / channel.MODEL, free_axes=(2, 3))
