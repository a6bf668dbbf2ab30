"""From the classifiers' raw scores to calibrated likelihoods, and from those to one posterior.

A model holds one fit for each fold, made without that fold's prints. A new print gets their mean.
Its arrays each start with that axis, for k classifiers and c classes:
    scale (k,), bias (k, c)                   calibrate each classifier alone
    weights (2, 2^k, k), offset (2, 2^k, c)   linear fusion, for whole or partial prints and each subset
    hidden (inputs + 1, units), output (units, c)   the network that corrects the linear fusion
"""

from dataclasses import dataclass

import numpy as np

from workbench.classify.parameters import Decision
from workbench.classify.priors import log_normalised, prior
from workbench.prints import Array

_FLOOR = 1e-4  # no classifier alone can rule a class out
_FEWEST = 50  # prints of one extent that are enough to fit to


@dataclass(frozen=True, eq=False)
class Outputs:
    """What the fusion reads of n prints."""

    raw: Array  # (n, classifiers, classes)
    quality: Array  # (n, 4)
    partial: Array  # (n,) bool

    def select(self, which: Array) -> "Outputs":
        return Outputs(self.raw[which], self.quality[which], self.partial[which])


def of_extent(partial: Array, wanted: bool) -> Array:
    """Which prints stand for partial, or for whole, ones: those that are so, or all if they are too few."""
    alike = partial == wanted
    return alike | (alike.sum() < _FEWEST)


def mean_fit(model: dict[str, Array]) -> dict[str, Array]:
    """The fit for new prints. The folds' networks stand side by side in one."""
    fit = {name: array.mean(axis=0) for name, array in model.items()}
    return fit | {
        "hidden": np.hstack(list(model["hidden"])),
        "output": np.vstack(list(model["output"])) / len(model["output"]),
    }


def log_likelihoods(fit: dict[str, Array], raw: Array) -> Array:
    """(..., classifiers, classes), normalised over the classes."""
    likelihoods = np.exp(log_normalised(fit["scale"][..., None] * raw + fit["bias"]))
    return np.log(likelihoods * (1 - _FLOOR * raw.shape[-1]) + _FLOOR)


def subset_number(on: Array) -> Array:
    """The index of (..., classifiers) switches among all subsets."""
    return on @ (1 << np.arange(on.shape[-1]))


def linear(fit: dict[str, Array], logs: Array, partial: Array, on: Array) -> Array:
    """(n, classes) weighted sums of the log likelihoods. `on` is one row of switches, or n."""
    which = partial.astype(int), subset_number(on)
    return np.einsum("nk,nkc->nc", fit["weights"][which], logs) + fit["offset"][which]


def network_inputs(logs: Array, quality: Array, on: Array) -> Array:
    on = np.broadcast_to(on, logs.shape[:2])
    shown = (np.exp(logs) * on[..., None]).reshape(len(logs), -1)
    return np.hstack([shown, on, quality, np.ones((len(logs), 1))])


def fuse(fit: dict[str, Array], outputs: Outputs, decision: Decision) -> Array:
    """(n, classes) posteriors under one fit."""
    on = np.array(list(vars(decision.use).values()))
    logs = log_likelihoods(fit, outputs.raw)
    fused = linear(fit, logs, outputs.partial, on)
    if decision.fusion == "neural":
        fused += np.tanh(network_inputs(logs, outputs.quality, on) @ fit["hidden"]) @ fit["output"]
    return np.exp(log_normalised(fused + np.log(prior(decision.priors))))


def held_out_posteriors(model: dict[str, Array], outputs: Outputs, folds: Array, decision: Decision) -> Array:
    """(n, classes) for training prints, each under the fit that did not see it."""
    posteriors = np.zeros((len(folds), outputs.raw.shape[-1]))
    for fold in np.unique(folds):
        fit = {name: array[fold] for name, array in model.items()}
        posteriors[folds == fold] = fuse(fit, outputs.select(folds == fold), decision)
    return posteriors
