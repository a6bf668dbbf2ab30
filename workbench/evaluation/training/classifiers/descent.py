"""The training loop that the small networks share."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from workbench.prints import Array, Progress


def block(inputs: int, outputs: int, stride: int = 1) -> Any:
    """A convolution that keeps or halves the size without shifting the grid."""
    convolution = nn.Conv2d(inputs, outputs, 2 + stride, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def as_tensor(images: Array) -> Any:
    """(n, height, width, channels) as PyTorch's (n, channels, height, width), without moving it."""
    return torch.from_numpy(images).permute(0, 3, 1, 2)


def _orthogonal(matrix: Any) -> Any:
    """Bring the singular values near 1 (the Newton-Schulz iteration of the Muon optimiser)."""
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x


def descend(network: Any, loss: Callable[[], Any], steps: int, progress: Progress, what: str) -> None:
    """Minimise `loss` of a fresh batch. Filters take orthogonal steps (Muon), the rest Adam's."""
    network.to(memory_format=torch.channels_last).train()
    filters = [p for p in network.parameters() if p.ndim == 4 and p.shape[-1] > 1]
    others = torch.optim.AdamW([p for p in network.parameters() if p.ndim != 4 or p.shape[-1] == 1])
    momenta = [torch.zeros_like(p) for p in filters]
    for step in range(steps):
        progress(what, step / steps)
        rate = float(np.interp(step / steps, (0, 0.03, 0.2, 1), (0.1, 1, 1, 0.01)))
        network.zero_grad()
        loss().backward()
        others.param_groups[0]["lr"] = 5e-3 * rate
        others.step()
        with torch.no_grad():
            for weight, momentum in zip(filters, momenta, strict=True):
                momentum.mul_(0.9).add_(weight.grad)
                change = _orthogonal((weight.grad + 0.9 * momentum).flatten(1)).view(weight.shape)
                weight.mul_(len(weight) ** 0.5 / weight.norm()).sub_(change, alpha=0.05 * rate)
    network.eval()
