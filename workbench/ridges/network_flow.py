"""Flow from a small network, which carries the ridges through smudges, dry skin and creases."""

from pathlib import Path

import cv2
import numpy as np

from workbench.models import SHIPPED, run_network
from workbench.prints import Array
from workbench.ridges.grids import halved, length, shrink
from workbench.ridges.mask import tidy_mask
from workbench.ridges.parameters import FlowParameters
from workbench.ridges.records import CELL, Flow
from workbench.ridges.resolution import TYPICAL_PERIOD
from workbench.ridges.tensor import structure_tensor

MODEL = "flow.onnx"
COARSEST = 32  # px; the network's inputs are a multiple of this in size
# The output channels. All but the vector and the period are log odds.
VECTOR, SURE, LOG_PERIOD, SKIN, REVERSED = slice(0, 2), 2, 3, 4, 5
PERIOD_GAIN = 4.0  # the period channel is this times log(period / TYPICAL_PERIOD)
_PLAINLY_REVERSED = 1.0  # mean log odds; dark ridges are far more common, so doubt leaves a print as it is


def network_inputs(image: Array, normalised: Array) -> tuple[Array, Array]:
    """(1, height, width) pixels and (4, rows, columns) cells: the structure tensor and the shade."""
    mean, spread = (float(value.item()) for value in cv2.meanStdDev(image))
    shade = (shrink(image, CELL) - np.float32(mean)) / np.float32(spread + 4)
    return normalised[None], np.concatenate(
        [3 * structure_tensor(normalised).transpose(2, 0, 1), shade[None]]
    )


def _padded(planes: Array, multiple: int) -> Array:
    channels, height, width = planes.shape
    padded = np.zeros((1, channels, height + -height % multiple, width + -width % multiple), np.float32)
    padded[0, :, :height, :width] = planes
    return padded


def _reversal_odds(flow: Flow, odds: Array, shade: Array) -> float:
    """The network judges by pores and creases. A surround darker than the print adds to its odds."""
    darker = np.clip(shade[flow.mask].mean() - shade[~flow.mask], -1.5, 1.5)
    surround = darker.sum() / max(len(darker), 0.1 * flow.mask.sum())
    return float(np.average(odds, weights=flow.coherence + 1e-9) + 2 * surround)


def network_flow(
    image: Array, normalised: Array, parameters: FlowParameters, folder: Path = SHIPPED
) -> tuple[Flow, bool]:
    """The flow, and whether the ridges seem lighter than the valleys."""
    pixels, cells = network_inputs(image, normalised)
    out = run_network(folder / MODEL, _padded(pixels, COARSEST), _padded(cells, COARSEST // CELL))[0]
    out = out[0, :, : cells.shape[1], : cells.shape[2]]
    mask = tidy_mask(out[SKIN] > np.log(parameters.foreground / (1 - parameters.foreground)))
    vectors = out[VECTOR].transpose(1, 2, 0)
    coherence = np.minimum(length(vectors), 1) * (1 + np.tanh(out[SURE] / 2)) / 2 * mask
    period = np.float32(TYPICAL_PERIOD) * np.exp(np.clip(out[LOG_PERIOD] / PERIOD_GAIN, -0.6, 0.6))
    flow = Flow(mask, halved(vectors), coherence, period)
    return flow, bool(mask.any()) and _reversal_odds(flow, out[REVERSED], cells[-1]) > _PLAINLY_REVERSED
