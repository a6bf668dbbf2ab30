"""How sharply the ridges bend, from the orientation field."""

import cv2
import numpy as np

from workbench.prints import Array
from workbench.ridges.grids import length, smooth
from workbench.ridges.records import CELL


def slopes(grid: Array) -> tuple[Array, Array]:
    """A cell grid's change per px along x and along y."""
    return (
        cv2.Sobel(grid, cv2.CV_32F, 1, 0, scale=1 / (8 * CELL)),
        cv2.Sobel(grid, cv2.CV_32F, 0, 1, scale=1 / (8 * CELL)),
    )


def unit_flow(field: Array, sigma: float) -> Array:
    """(rows, columns, 2) unit doubled-angle vectors, smoothed by `sigma` px."""
    vectors = smooth(field[..., :2], sigma / CELL)
    return vectors / (length(vectors)[..., None] + np.float32(1e-6))


def bend_vectors(unit: Array) -> Array:
    """(rows, columns, 2) vectors towards the centre of each ridge's bend, of length 1 / radius in px."""
    cos, sin = unit[..., 0], unit[..., 1]
    gx, gy = ((cos * slope[..., 1] - sin * slope[..., 0]) / 2 for slope in slopes(unit))  # of the orientation
    return np.dstack([-(sin * gx + (1 - cos) * gy), (1 + cos) * gx + sin * gy]) / 2
