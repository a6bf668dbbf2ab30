"""The convolutional classifier: a few small networks on the orientation field."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.classify.pattern import Pattern
from workbench.classify.priors import log_normalised
from workbench.models import run_network
from workbench.prints import Array


@dataclass(frozen=True, eq=False)
class Activation:
    maps: Array  # (classes, 8, 8) over the pattern area; a map's sum is the mean logit of its class
    votes: Array  # (members,) each network's top class


def inputs_of(pattern: Pattern) -> Array:
    """(64, 64, 6) float32."""
    return np.dstack([pattern.field, pattern.grain])


def read(model: Path, pattern: Pattern) -> tuple[Array, Activation]:
    (maps,) = run_network(model, np.ascontiguousarray(inputs_of(pattern).transpose(2, 0, 1)[None]))
    logits = maps.sum(axis=(2, 3))
    return log_normalised(logits.mean(axis=0)), Activation(maps.mean(axis=0), logits.argmax(axis=1))
