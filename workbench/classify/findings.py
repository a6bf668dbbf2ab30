"""A classifier that makes one of a few findings, scored by how often each class gave it in training."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.classify.pattern import Pattern
from workbench.classify.records import Features
from workbench.prints import Array, SingularPoint


@dataclass(frozen=True, eq=False)
class Finding:
    text: str
    shares: Array  # (classes,) of each class's training prints that gave this finding
    singular_points: tuple[SingularPoint, ...]


@dataclass(frozen=True)
class Findings:
    texts: tuple[str, ...]
    find: Callable[[Pattern, Features], int]

    def __call__(
        self, model: dict[str, Array], pattern: Pattern, features: Features
    ) -> tuple[Array, Finding]:
        """`model["shares"]` is (whole or partial, findings, classes)."""
        found = self.find(pattern, features)
        shares = model["shares"][int(pattern.partial), found]
        return np.log(shares), Finding(self.texts[found], shares, pattern.singular_points)
