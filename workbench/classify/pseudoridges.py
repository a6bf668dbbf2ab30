"""PCASYS's pseudoridge tracer: follow the flow, and look for the concave-upward lobe of a whorl."""

import math
from itertools import pairwise

import numpy as np

from workbench.classify.parameters import PseudoridgeParameters
from workbench.classify.pattern import CORE, Pattern
from workbench.classify.records import Features, Pseudoridges
from workbench.kernels import kernel
from workbench.prints import Array
from workbench.ridges.grids import smooth
from workbench.ridges.records import CELL

FINDINGS = ("no trace has a lobe", "one or two traces have a lobe", "three or more traces have a lobe")
_WEAK = 0.12  # length of the smoothed field, below which a trace stops
_STEP = 0.75  # cells
_GRID = np.stack(np.meshgrid(np.arange(-96, 97, 32), np.arange(-24, 169, 24)), axis=-1).reshape(-1, 2)
_STARTS = (CORE + _GRID - (CELL - 1) / 2) / CELL  # in cells


@kernel
def _trace(field: Array, starts: Array, max_turn: float, traces: Array, ends: Array) -> None:
    """Fill `traces` (starts, 2 steps + 1, 3) with x, y in cells and heading; `ends` bound them."""
    steps = traces.shape[1] // 2
    for trace in range(len(starts)):
        for side in range(2):
            way, x, y = 2 * side - 1, starts[trace, 0], starts[trace, 1]
            heading = turned = 0.0
            for step in range(steps + 1):
                if not (0 <= x < field.shape[1] - 1 and 0 <= y < field.shape[0] - 1):
                    break
                i, j, v, u = int(y), int(x), y - int(y), x - int(x)
                above = field[i, j] * (1 - u) + field[i, j + 1] * u
                below = field[i + 1, j] * (1 - u) + field[i + 1, j + 1] * u
                flow = above * (1 - v) + below * v
                turn = math.atan2(flow.imag, flow.real) / 2 - heading
                turn -= math.pi * math.floor(turn / math.pi + 0.5)
                heading += turn
                turn = turn if step else 0.0
                turned += turn
                weak = flow.real**2 + flow.imag**2 < _WEAK**2
                if weak or abs(turn) > max_turn or abs(turned) > 2 * math.pi:
                    break
                at = ends[trace, side] = steps + way * step
                traces[trace, at, 0], traces[trace, at, 1], traces[trace, at, 2] = x, y, heading
                ahead = heading + turn / 2  # or the trace would drift outward on every bend
                x, y = x + way * _STEP * math.cos(ahead), y + way * _STEP * math.sin(ahead)


def _lobes(heading: Array, first: Array, parameters: PseudoridgeParameters) -> tuple[Array, Array]:
    """In traces laid end to end: the sharpest step of each concave-upward lobe, and the best lobe's steps."""
    turn = np.diff(heading, prepend=0.0)
    turn[first] = 0
    starts = np.flatnonzero(np.diff(np.sign(turn), prepend=2))
    stops = np.append(starts[1:], len(turn))
    side_turn, tilt = np.radians([parameters.side_turn, parameters.max_tilt])
    wide = abs(np.add.reduceat(turn, starts)) >= 2 * side_turn
    starts, stops = starts[wide], stops[wide]

    run = np.repeat(np.arange(len(starts)), stops - starts)
    at = np.arange(len(run)) + (stops - np.cumsum(stops - starts))[run]
    sharpness = abs(turn[at])
    peak = (sharpness >= abs(turn[at - 1])) & (sharpness >= abs(turn[(at + 1) % len(turn)]))
    # Heading right, a cup turns anticlockwise; heading left, clockwise.
    cup = -np.sign(turn[at]) * np.cos(heading[at]) >= np.cos(tilt)
    lesser = np.minimum(
        abs(heading[at] - heading[starts - 1][run]), abs(heading[at] - heading[stops - 1][run])
    )
    found = peak & cup & (lesser >= side_turn)
    if not found.any():
        return at[found], at[found]
    best = np.argmax(lesser * found)
    return at[found], at[(run == run[best]) & (abs(heading[at] - heading[at[best]]) <= max(side_turn, 1.8))]


def trace_pseudoridges(pattern: Pattern, parameters: PseudoridgeParameters) -> Pseudoridges:
    flow = (smooth(pattern.field[..., :2], 0.8) * (pattern.field[..., 2:] > 0)).view(np.complex64)[..., 0]
    traces = np.empty((len(_STARTS), 2 * parameters.steps + 1, 3))
    ends = np.full((len(_STARTS), 2), parameters.steps)
    _trace(flow, _STARTS, math.radians(parameters.max_turn), traces, ends)
    pieces = [trace[first : last + 1] for trace, (first, last) in zip(traces, ends.tolist(), strict=True)]
    pieces = [piece for piece in pieces if len(piece) > 2]
    if not pieces:
        return Pseudoridges((), None, 0)
    joined, bounds = np.concatenate(pieces), np.cumsum([0, *map(len, pieces)])
    xy = (joined[:, :2] * CELL + (CELL - 1) / 2).astype(np.float32)
    sharpest, best = _lobes(joined[:, 2], bounds[:-1], parameters)
    lobe = xy[best] if len(best) else None
    with_lobe = len(set(np.searchsorted(bounds, sharpest, side="right").tolist()))
    return Pseudoridges(tuple(xy[start:stop] for start, stop in pairwise(bounds.tolist())), lobe, with_lobe)


def finding(pattern: Pattern, features: Features) -> int:
    """An index into `FINDINGS`."""
    return min((features.pseudoridges.lobes + 1) // 2, 2)
