"""What a fit is told of each sample: its classes, and how common each class is where it came from.

Collections differ in their class mix, so a print's look would predict its class. Every discriminative fit
therefore gets each collection's mix for free, beside its own output. What is left to learn is a likelihood,
which any prior can then multiply.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.evaluation.training.classifiers.samples import Sample, labels_of
from workbench.prints import Array

_POOLED = 0.1  # share of the overall mix, so that a collection of one class still teaches


@dataclass(frozen=True, eq=False)
class Targets:
    shares: Array  # (n, classes) soft labels
    primary: Array  # (n,) the first class of each
    source: Array  # (n,) numbers of the collections

    @classmethod
    def of(cls, samples: list[Sample]) -> Self:
        source = np.unique([sample.source for sample in samples], return_inverse=True)[1]
        return cls(np.array([sample.target for sample in samples], np.float32), labels_of(samples), source)

    def select(self, which: Array) -> "Targets":
        return Targets(self.shares[which], self.primary[which], self.source[which])

    def log_mix(self, weights: Array | None = None) -> Array:
        """(n, classes) log frequencies of the first classes in each sample's collection."""
        counts = np.full((self.source.max() + 1, self.shares.shape[1]), 0.5)
        np.add.at(counts, (self.source, self.primary), 1 if weights is None else weights / weights.mean())
        own, overall = counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / counts.sum()
        return np.log((1 - _POOLED) * own + _POOLED * overall).astype(np.float32)[self.source]
