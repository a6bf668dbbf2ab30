"""A 128-bit code for each minutia, from the flow and the other minutiae around it.

Everything is measured in the minutia's own frame, so the code does not change as the print turns.
"""

from pathlib import Path

import numpy as np

from workbench.kernels import kernel
from workbench.models import SHIPPED, run_network
from workbench.prints import Array, Minutiae
from workbench.ridges.grids import doubled, sample
from workbench.ridges.records import Flow
from workbench.ridges.resolution import TYPICAL_PERIOD

MODEL = "descriptor.onnx"
BITS = 128
_RINGS = ((13, 6), (27, 10), (43, 14), (62, 16), (84, 18))  # radius in px, and samples of the flow on it
_PROBES = np.concatenate([r * np.exp(2j * np.pi * np.arange(n) / n) for r, n in _RINGS]).astype(np.complex64)
_SIDE, _SPACING = 11, 15.0  # the neighbours' grid: nodes a side, and px between them
INPUTS = 4 * len(_PROBES) + 3 * _SIDE**2


@kernel
def _spread_neighbours(xy: Array, heading: Array, weight: Array, spacing: float, grids: Array) -> None:
    """Add each neighbour's presence and relative direction to the four nearest nodes of each grid."""
    last = grids.shape[1] - 1
    for i in range(len(xy)):
        back = heading[i].conjugate()
        for k in range(len(xy)):
            place = (xy[k] - xy[i]) * back
            u, v = place.real / spacing + last / 2, place.imag / spacing + last / 2
            if k == i or not (0 <= u < last and 0 <= v < last):
                continue
            turn = heading[k] * back
            for row in range(int(v), int(v) + 2):
                for column in range(int(u), int(u) + 2):
                    share = weight[k] * (1 - abs(u - column)) * (1 - abs(v - row))
                    grids[i, row, column, 0] += share
                    grids[i, row, column, 1] += share * turn.real
                    grids[i, row, column, 2] += share * turn.imag


def surroundings(minutiae: Minutiae, flow: Flow) -> Array:
    """(n, INPUTS) float32: what the descriptor network sees of each minutia."""
    count = len(minutiae)
    xy = np.ascontiguousarray(minutiae.xy).view(np.complex64)[:, 0]
    heading = np.exp(1j * minutiae.angle)
    planes = np.dstack([doubled(flow.orientation), 3 * np.log(flow.period / TYPICAL_PERIOD), flow.mask])
    probes = (xy[:, None] + heading[:, None] * _PROBES).view(np.float32).reshape(count, len(_PROBES), 2)
    seen = sample(planes * np.sqrt(flow.coherence)[..., None], probes)
    seen.view(np.complex64)[..., 0] *= heading[:, None].conj() ** 2
    grids = np.zeros((count, _SIDE, _SIDE, 3), np.float32)
    _spread_neighbours(xy, heading, 3 * np.sqrt(minutiae.reliability), _SPACING, grids)
    return np.hstack([seen.reshape(count, 4 * len(_PROBES)), grids.reshape(count, 3 * _SIDE**2)])


def describe(minutiae: Minutiae, flow: Flow, folder: Path = SHIPPED) -> Array:
    """(n, 2) uint64 codes. Those of one minutia in two impressions differ in few bits."""
    if not len(minutiae):
        return np.zeros((0, BITS // 64), np.uint64)
    signs = run_network(folder / MODEL, surroundings(minutiae, flow))[0] > 0
    return np.packbits(signs, axis=1).view(np.uint64)
