from functools import cache

import numpy as np
import pytest

import workbench
from workbench.classify.pattern import CELLS, SIDE, Pattern
from workbench.classify.records import Placement
from workbench.synthesis.samples import sample_path


@pytest.fixture(scope="session")
def sample():
    """The analysis of a shipped sample, by class and impression."""

    @cache
    def analysed(pattern, impression=1):
        return workbench.analyse(workbench.load(sample_path(pattern, impression))[0])

    return analysed


@pytest.fixture(scope="session")
def drawn():
    """A pattern whose ridges are the contour lines of `height(x, y)`, 10 units apart."""

    def pattern(height):
        y, x = np.mgrid[:SIDE, :SIDE].astype(float)
        band = np.floor(height(x, y) / 10)
        skeleton = np.zeros((SIDE, SIDE), bool)
        skeleton[:-1, :-1] = (band[:-1, :-1] != band[1:, :-1]) | (band[:-1, :-1] != band[:-1, 1:])
        y, x = np.mgrid[:CELLS, :CELLS] * 8 + 3.5
        normal = np.arctan2(height(x, y + 0.1) - height(x, y - 0.1), height(x + 0.1, y) - height(x - 0.1, y))
        field = np.dstack([-np.cos(2 * normal), -np.sin(2 * normal), np.ones_like(x)]).astype(np.float32)
        return Pattern(field, field, skeleton, (), None, np.ones(4), Placement(np.eye(2, 3), 0))

    return pattern
