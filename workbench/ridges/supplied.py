"""Fits the flow to minutiae that a file or an examiner supplied."""

import cv2
import numpy as np

from workbench.prints import Array, Minutiae
from workbench.ridges.grids import doubled, halved, length, smooth
from workbench.ridges.records import CELL, Flow
from workbench.ridges.resolution import TYPICAL_PERIOD


def _cells(minutiae: Minutiae, shape: tuple[int, ...]) -> Array:
    return np.clip(minutiae.xy // CELL, 0, (shape[1] - 1, shape[0] - 1)).astype(np.int32)


def outline(minutiae: Minutiae, shape: tuple[int, ...]) -> Array:
    """The cells of a grid of `shape` that lie within or just around the minutiae."""
    mask = np.zeros(shape, np.uint8)
    if len(minutiae):
        cv2.fillConvexPoly(mask, cv2.convexHull(_cells(minutiae, shape)), 1)
    return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))).view(bool)


def flow_from_minutiae(minutiae: Minutiae, shape: tuple[int, ...]) -> Flow:
    """The flow of a template without an image: each minutia's direction, spread to its surroundings."""
    votes = np.zeros((*shape, 3), np.float32)
    column, row = _cells(minutiae, shape).T
    np.add.at(votes, (row, column), np.column_stack([doubled(minutiae.angle), np.ones(len(minutiae))]))
    votes = smooth(votes, 2) + np.float32(0.1) * smooth(votes, 6)
    vectors = votes[..., :2] / (votes[..., 2:] + np.float32(1e-5))
    mask = outline(minutiae, shape)
    return Flow(mask, halved(vectors), length(vectors) * mask, np.full(shape, TYPICAL_PERIOD, np.float32))
