"""Counts the ridges between two points."""

import numpy as np
from numpy.typing import ArrayLike

from workbench.prints import Array
from workbench.ridges.records import Analysis


def ridge_count(analysis: Analysis, start: ArrayLike, end: ArrayLike) -> Array:
    """The (n, 2) places where the line from `start` to `end` crosses a ridge, all in original pixels.

    As examiners count, a ridge that either point lies on is left out.
    """
    first, last = analysis.frame.to_working(np.array([start, end], float))
    line = np.linspace(first, last, int(2 * np.hypot(*(last - first))) + 2)
    binary = analysis.ridges.binary
    x, y = np.rint(line).astype(int).T
    within = (x >= 0) & (x < binary.shape[1]) & (y >= 0) & (y < binary.shape[0])
    on_ridge = np.zeros(len(line), np.int8)
    on_ridge[within] = binary[y[within], x[within]]
    # A line that grazes a ridge's stepped edge leaves it for a moment; that is still one ridge.
    on_ridge = (np.convolve(np.pad(on_ridge, 2, "edge"), np.ones(5), "valid") > 2).astype(np.int8)
    edges = np.flatnonzero(np.diff(on_ridge))[on_ridge[0] :]
    enter, leave = edges[: len(edges) // 2 * 2].reshape(-1, 2).T
    return analysis.frame.to_original((line[enter + 1] + line[leave]) / 2)
