"""Turns each cell's ridge evidence into one tidy region."""

import cv2
import numpy as np

from workbench.prints import Array

_SMALLEST_PRINT = 40  # cells; about 2.5 mm square
_SMALLEST_PART = 0.3  # of the largest part; smaller ones are neighbours' edges, text or stains
_LARGEST_HOLE = 60  # cells; smaller holes are smudges and scars that the flow can bridge
_CLEAR = 0.55  # the quality of a cell whose ridges are plain to see


def is_friction_skin(mask: Array, quality: Array) -> bool:
    """Even a poor print has a fair stretch of clear ridges. Fur, foliage and text have only stray cells."""
    clear, area = np.count_nonzero(quality > _CLEAR), np.count_nonzero(mask)
    return bool(clear > area / 2 or clear > max(100, 0.08 * area))


def _parts(region: Array) -> tuple[Array, Array]:
    _, labels = cv2.connectedComponents(region.astype(np.uint8), connectivity=4)
    areas = np.bincount(labels.ravel())
    areas[0] = 0
    return labels, areas


def tidy_mask(evidence: Array) -> Array:
    """The print's cells, from bool `evidence`: without specks, stray parts or small holes. May be empty."""
    solid = cv2.morphologyEx(evidence.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    labels, areas = _parts(solid)
    mask = (areas >= max(_SMALLEST_PART * areas.max(), _SMALLEST_PRINT))[labels]
    labels, areas = _parts(
        cv2.copyMakeBorder((~mask).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    )
    hole = areas <= _LARGEST_HOLE
    hole[labels[0, 0]] = False
    return hole[labels[1:-1, 1:-1]]
