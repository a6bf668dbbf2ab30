"""PCASYS's probabilistic neural network, on components of the registered orientation grid.

A model's arrays: mean (28, 30, 2); basis (1680, 64), with the regional weights folded in; prototypes (n, 64),
sorted by class, and their squares (n,); starts (classes,), where each class begins; weights (28, 30).
"""

from dataclasses import dataclass

import numpy as np

from workbench.prints import Array
from workbench.ridges.grids import shrink
from workbench.ridges.records import CELL

BLOCK = 2 * CELL  # px
ROWS, COLUMNS = slice(2, 30), slice(1, 31)  # 28 x 30 of the pattern area's 32 x 32 blocks
_BLOCKS = np.stack(np.meshgrid(np.r_[COLUMNS], np.r_[ROWS]), axis=-1)
CENTRES = _BLOCKS * BLOCK + (BLOCK - 1) / 2  # (28, 30, 2) px


@dataclass(frozen=True, eq=False)
class Registered:
    grid: Array  # (28, 30, 2) mean doubled-angle vectors, at `CENTRES`
    weights: Array  # (28, 30) regional weights
    nearest: Array  # (classes,) distance to each class's nearest prototype, in widths of the kernel


def grid_of(field: Array) -> Array:
    return shrink(field, 2)[ROWS, COLUMNS]


def deviations(grid: Array, mean: Array) -> Array:
    """(1680,) differences from the mean print. A smudged or missing block differs little, or not at all."""
    return ((grid[..., :2] - mean) * grid[..., 2:]).ravel()


def read(model: dict[str, Array], field: Array) -> tuple[Array, Registered]:
    """The log of each class's mean of exp(-d^2). The basis is scaled so that the smoothing factor is 1."""
    grid, prototypes, starts = grid_of(field), model["prototypes"], model["starts"]
    components = deviations(grid, model["mean"]) @ model["basis"]
    squared = model["squares"] - 2 * (prototypes @ components) + components @ components
    sizes = np.diff(starts, append=len(prototypes))
    least = np.minimum.reduceat(squared, starts)
    mean = np.add.reduceat(np.exp(least.repeat(sizes) - squared), starts) / sizes
    return np.log(mean) - least, Registered(grid[..., :2], model["weights"], np.sqrt(least.clip(0)))
