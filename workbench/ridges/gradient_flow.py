"""Flow from grey gradients alone. It needs no model, and on clear prints it teaches the network."""

import cv2
import numpy as np

from workbench.prints import Array
from workbench.ridges.enhance import enhance
from workbench.ridges.grids import halved, length, shrink, smooth
from workbench.ridges.mask import tidy_mask
from workbench.ridges.parameters import EnhanceParameters, FlowParameters
from workbench.ridges.records import CELL, Flow
from workbench.ridges.resolution import TYPICAL_PERIOD
from workbench.ridges.tensor import structure_tensor

_WIDE_BAND = EnhanceParameters(along=4.5, across=2.8)  # passes every likely period


def _orientation(image: Array, window: float) -> tuple[Array, Array]:
    """Orientation and coherence. Where the window finds no agreement, a wider one takes over."""
    tensor = structure_tensor(image)
    near, wide = (smooth(tensor, factor * window / CELL) for factor in (1, 2.5))
    near, wide = (t[..., :2] / (t[..., 2:] + np.float32(0.02)) for t in (near, wide))
    coherence = length(near)
    return halved(near * coherence[..., None] + np.float32(0.15) * wide), coherence


def _period(response: Array) -> Array:
    """A wave's mean squared slope over its mean square is the squared sine of its frequency."""
    power = shrink(response * response, CELL)
    slope = smooth(structure_tensor(response)[..., 2] * power, 2)
    sine = np.sqrt((slope + 4e-4) / (smooth(power * power, 2) + 1e-3))
    return 2 * np.pi / np.arcsin(np.clip(sine, 0.4, 0.9))


def gradient_flow(normalised: Array, parameters: FlowParameters) -> Flow:
    """Filter once by the raw gradients, then measure the cleaner result."""
    orientation, coherence = _orientation(normalised, parameters.window)
    everywhere = np.ones(coherence.shape, bool)
    typical = np.full_like(coherence, TYPICAL_PERIOD)
    response = enhance(normalised, Flow(everywhere, orientation, coherence, typical), _WIDE_BAND)
    power = cv2.medianBlur(shrink(response * response, CELL), 5)
    mask = tidy_mask(np.sqrt(power) > 0.8 * parameters.foreground)
    orientation, _ = _orientation(response + np.float32(0.5) * normalised, 0.8 * parameters.window)
    return Flow(mask, orientation, coherence * mask, _period(response))
