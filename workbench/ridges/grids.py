"""Moving between images and the coarse grids that hold smooth fields."""

import cv2
import numpy as np

from workbench.prints import Array
from workbench.ridges.records import CELL


def shrink(image: Array, factor: int) -> Array:
    """Means of `factor` x `factor` blocks, for a power of two. Halving is OpenCV's fastest resize."""
    while factor > 1:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_AREA)
        factor //= 2
    return image


def grow(grid: Array, factor: int) -> Array:
    """Bilinear inverse of `shrink`."""
    return cv2.resize(grid, None, fx=factor, fy=factor, interpolation=cv2.INTER_LINEAR)


def smooth(grid: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(grid, (0, 0), sigma)


def doubled(orientation: Array) -> Array:
    """(..., 2) unit vectors at twice the angle: the form in which orientations can be averaged."""
    return np.stack([np.cos(2 * orientation), np.sin(2 * orientation)], axis=-1)


def halved(vectors: Array) -> Array:
    """The orientation in [0, pi) of doubled-angle vectors."""
    return np.arctan2(-vectors[..., 1], -vectors[..., 0]) * np.float32(0.5) + np.float32(np.pi / 2 - 2e-7)


def length(vectors: Array) -> Array:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def sample(grid: Array, xy: Array) -> Array:
    """Bilinear values of a float32 cell grid at (n, 2) or (n, k, 2) working positions; 0 off the grid."""
    shape = xy.shape[:-1] + grid.shape[2:]
    if not xy.size:
        return np.zeros(shape, np.float32)
    cells = ((xy - (CELL - 1) / 2) / CELL).astype(np.float32).reshape(len(xy), -1, 2)
    return cv2.remap(grid, cells, None, cv2.INTER_LINEAR).reshape(shape)


def depth(mask: Array) -> Array:
    """Each cell's distance in px from the edge of the mask or of the image."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cells = cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]
    return np.maximum(cells - 0.5, 0) * CELL
