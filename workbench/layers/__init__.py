"""Overlays as plain shapes, in the original image's pixels. A layer is one file and one line below."""

from workbench.layers.layer import Key, Layer

__all__ = ["LAYERS", "Key", "Layer"]

LAYERS: tuple[Layer, ...] = ()
"""In painting order, lowest first."""
