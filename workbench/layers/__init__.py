"""Overlays as plain shapes, in the original image's pixels. A layer is one file and one line below."""

from workbench.layers import (
    fiducials,
    mask,
    minutiae,
    orientation,
    pseudoridges,
    quality,
    ridge_count,
    rings,
    singular_points,
    skeleton,
    triangles,
    turning_points,
)
from workbench.layers.layer import Key, Layer

__all__ = ["LAYERS", "Key", "Layer"]

LAYERS: tuple[Layer, ...] = (
    mask.LAYER,
    quality.LAYER,
    orientation.LAYER,
    skeleton.LAYER,
    fiducials.HORIZONTAL,
    fiducials.VERTICAL,
    pseudoridges.LAYER,
    rings.LAYER,
    triangles.LAYER,
    turning_points.LAYER,
    ridge_count.LAYER,
    minutiae.LAYER,
    singular_points.LAYER,
)
"""In painting order, lowest first."""
