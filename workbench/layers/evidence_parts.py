"""What the classifiers' explanations share."""

from dataclasses import dataclass

import numpy as np

from workbench.classify import Classification
from workbench.layers.shapes import Colour, Shape
from workbench.prints import CLASSES, Array


@dataclass(frozen=True, eq=False)
class Explanation:
    shapes: list[Shape]
    text: str  # plain, in lines
    key: tuple[tuple[str, Colour], ...] = ()
    pages: int = 1  # the trees have one each; an HMM shows classes on the first and states on the second


def favourite(classification: Classification, name: str) -> int:
    """The class that one classifier finds likeliest, as an index."""
    return int(np.argmax(list(classification.likelihoods[name].values())))


def listed(values: Array, style: str) -> str:
    """One number a class: "A 0.1, T 0.2, ..."."""
    return ", ".join(f"{letter} {value:{style}}" for letter, value in zip(CLASSES, values, strict=True))
