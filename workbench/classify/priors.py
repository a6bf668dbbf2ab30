"""How common each class is, and the step from log scores to probabilities."""

import numpy as np

from workbench.prints import CLASSES, Array

NATURAL = np.array([0.037, 0.029, 0.338, 0.317, 0.279])
"""In the order of `CLASSES`, as Senior quotes them from Wilson and others' count of 222 million prints."""


def prior(name: str) -> Array:
    return NATURAL if name == "natural" else np.full(len(CLASSES), 1 / len(CLASSES))


def log_normalised(scores: Array) -> Array:
    """Log probabilities along the last axis, from log scores."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def by_class(values: Array) -> dict[str, float]:
    return dict(zip(CLASSES, values.tolist(), strict=True))
