"""Fits the calibration and both fusions on the classifiers' out-of-fold outputs."""

from typing import Any

import numpy as np
import torch

from workbench.classify.fusion import (
    Outputs,
    linear,
    log_likelihoods,
    network_inputs,
    of_extent,
    subset_number,
)
from workbench.classify.priors import log_normalised
from workbench.evaluation.training.classifiers.teaching import Targets
from workbench.prints import CLASSES, Array

_UNITS = 16
_STEPS = 300
_DECAY = 12.0  # on the network's squared weights, against the summed log loss
_RIDGE = 1.0  # the same for the linear fits


def _softmax_regression(inputs: Array, targets: Targets) -> tuple[Array, Array]:
    """Weights (k,) for (n, k, classes) inputs and an offset for each class, by damped Newton steps."""
    count, k, classes = inputs.shape
    design = np.concatenate([inputs, np.broadcast_to(np.eye(classes), (count, classes, classes))], axis=1)
    flat = design.transpose(0, 2, 1).reshape(count * classes, k + classes)
    observed, base = targets.shares.ravel() @ flat, targets.log_mix()

    def evaluate(weights: Array) -> tuple[float, Array]:
        logs = log_normalised((flat @ weights).reshape(count, classes) + base)
        return _RIDGE / 2 * weights @ weights - (logs * targets.shares).sum(), np.exp(logs)

    weights = np.append(np.full(k, 1 / max(k, 1)), np.zeros(classes))
    loss, chance = evaluate(weights)
    for _ in range(30):
        expected = (design @ chance[..., None])[..., 0]
        gradient = expected.sum(axis=0) - observed + _RIDGE * weights
        curvature = (
            flat.T @ (flat * chance.reshape(-1, 1)) - expected.T @ expected + _RIDGE * np.eye(k + classes)
        )
        step = np.linalg.solve(curvature, gradient)
        if step @ gradient < 1e-2:
            break
        while (tried := evaluate(weights - step))[0] > loss:
            step /= 2
        weights, (loss, chance) = weights - step, tried
    return weights[:k], weights[k:]


def _fit_calibration(outputs: Outputs, targets: Targets) -> dict[str, Array]:
    scales, biases = [], []
    for raw in outputs.raw.transpose(1, 0, 2):
        spread = raw.std(axis=1).mean() + 1e-6
        (weight,), bias = _softmax_regression(raw[:, None] / spread, targets)
        scales.append(weight / spread)
        biases.append(bias)
    return {"scale": np.array(scales), "bias": np.array(biases)}


def _fit_linear(logs: Array, partial: Array, targets: Targets) -> dict[str, Array]:
    """One fit for every subset of the classifiers, so that the posterior stays calibrated."""
    k = logs.shape[1]
    weights, offset = np.zeros((2, 2**k, k)), np.zeros((2, 2**k, len(CLASSES)))
    for extent in (0, 1):
        rows = of_extent(partial, bool(extent))
        for on in np.indices([2] * k).reshape(k, -1).T[1:] > 0:
            at = extent, subset_number(on)
            weights[at][on], offset[at] = _softmax_regression(logs[rows][:, on], targets.select(rows))
    return {"weights": weights, "offset": offset}


def _fit_neural(
    fit: dict[str, Array], logs: Array, outputs: Outputs, targets: Targets, rng: np.random.Generator
) -> dict[str, Array]:
    """Each print counts with all classifiers on, and again with a random subset."""
    inputs, bases = [], []
    for on in (np.ones(logs.shape[:2], bool), rng.random(logs.shape[:2]) < 0.6):
        inputs.append(network_inputs(logs, outputs.quality, on))
        bases.append(linear(fit, logs, outputs.partial, on))
    mix = np.empty_like(targets.shares)
    for extent in (False, True):
        rows = of_extent(outputs.partial, extent)
        mix[outputs.partial == extent] = targets.select(rows).log_mix()[outputs.partial[rows] == extent]

    def tensor(array: Array) -> Any:
        return torch.tensor(array, dtype=torch.float32)

    x, base = tensor(np.vstack(inputs)), tensor(np.vstack([base + mix for base in bases]))
    truth = tensor(np.tile(targets.shares, (2, 1)))
    hidden = tensor(rng.normal(0, 0.2, (x.shape[1], _UNITS))).requires_grad_()
    output = tensor(np.zeros((_UNITS, len(CLASSES)))).requires_grad_()
    optimiser = torch.optim.Adam([hidden, output], 0.02)
    for _ in range(_STEPS):
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(
            base + torch.tanh(x @ hidden) @ output, truth, reduction="sum"
        )
        (loss + _DECAY / 2 * (hidden.square().sum() + output.square().sum())).backward()
        optimiser.step()
    return {"hidden": hidden.detach().numpy(), "output": output.detach().numpy()}


def fit_fusion(outputs: Outputs, targets: Targets, rng: np.random.Generator) -> dict[str, Array]:
    """One member of the model that `classify.fusion` describes."""
    fit = _fit_calibration(outputs, targets)
    logs = log_likelihoods(fit, outputs.raw)
    fit |= _fit_linear(logs, outputs.partial, targets)
    return fit | _fit_neural(fit, logs, outputs, targets, rng)
