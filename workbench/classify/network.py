"""The convolutional classifier: a few small networks on the orientation field and the ridges at the core."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.classify.pattern import Pattern
from workbench.classify.priors import log_normalised
from workbench.models import run_network
from workbench.prints import Array

DETAIL = slice(16, 80)  # the middle of the pattern's detail; training turns and shifts the rest into it


@dataclass(frozen=True, eq=False)
class Activation:
    maps: Array  # (classes, 8, 8) over the pattern area; a map's sum is the mean logit of its class
    votes: Array  # (members,) each network's top class


def inputs_of(pattern: Pattern) -> tuple[Array, Array]:
    """(3, 64, 64) and (1, 64, 64) float32."""
    return pattern.field.transpose(2, 0, 1), pattern.detail[None, DETAIL, DETAIL]


def read(model: Path, pattern: Pattern) -> tuple[Array, Activation]:
    (maps,) = run_network(model, *(np.ascontiguousarray(x[None]) for x in inputs_of(pattern)))
    logits = maps.sum(axis=(2, 3))
    return log_normalised(logits.mean(axis=0)), Activation(maps.mean(axis=0), logits.argmax(axis=1))
