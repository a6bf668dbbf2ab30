"""The image's own direction in each cell: the network's second opinion where a smudge misled the flow."""

import cv2
import numpy as np

from workbench.prints import Array
from workbench.ridges.grids import shrink, smooth
from workbench.ridges.records import CELL


def grain_of(image: Array, mask: Array) -> Array:
    """(rows, columns, 3) float32: cos 2t and sin 2t times the gradients' coherence, and relative contrast.

    All are 0 outside the `mask`, so nothing written beside the print is seen.
    """
    if not mask.any():
        return np.zeros((*mask.shape, 3), np.float32)
    blurred = cv2.GaussianBlur(np.ascontiguousarray(image), (3, 3), 0)
    gx, gy = (slope[::2, ::2].astype(np.float32) for slope in cv2.spatialGradient(blurred))
    xx, yy, xy = (smooth(shrink(product, CELL // 2), 0.6) for product in (gx * gx, gy * gy, gx * gy))
    energy = xx + yy + 1
    contrast = np.sqrt(energy / (energy + energy[mask].mean()))
    return np.dstack([(yy - xx) / energy, -2 * xy / energy, contrast]) * mask[..., None]
