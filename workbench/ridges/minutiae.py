"""Finds ridge endings and bifurcations on the skeleton, drops the false ones and rates the rest."""

import cv2
import numpy as np

from workbench.kernels import kernel
from workbench.prints import MAX_MINUTIAE, Array, Minutiae, MinutiaKind
from workbench.ridges.grids import depth, doubled, halved, sample
from workbench.ridges.parameters import MinutiaeParameters
from workbench.ridges.records import Flow

_AROUND = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_CLEAR = 0.65  # below this quality, reliability falls faster
_REACH = 20  # px followed along each branch to find its direction


def _branch_table() -> Array:
    """For each pattern of 8 neighbours: how many branches leave, then the first step of each."""
    table = np.zeros((256, 5), np.int64)
    for pattern in range(256):
        on = [pattern >> (k % 8) & 1 for k in range(10)]
        starts = [k for k in range(8) if on[k] and not on[(k - 1) % 8]]
        steps = [(k + 1) % 8 if k % 2 and on[k + 1] else k for k in starts]  # a side before a corner
        table[pattern, : 1 + len(steps)] = [len(steps), *steps]
    return table


_BRANCHES = _branch_table()


@kernel
def _pattern(skeleton: Array, at: int, around: Array) -> int:
    pattern = 0
    for k in range(8):
        pattern |= skeleton[np.uint64(at + around[k])] << k
    return pattern


@kernel
def _trace(skeleton: Array, pixels: Array, around: Array, table: Array, reach: int, out: Array) -> int:
    """Follow the branches of each ending and fork. Rows of `out`: the pixel, its branch count, and for
    each branch where it stopped, after how many steps, and the branch count there."""
    found = 0
    for start in pixels:
        leaving = table[_pattern(skeleton, start, around)]
        if leaving[0] != 1 and leaving[0] != 3:
            continue
        out[found, 0], out[found, 1] = start, leaving[0]
        for branch in range(leaving[0]):
            heading, at, steps, count = leaving[1 + branch], start, 0, 2
            while count == 2 and steps < reach:
                at, steps = at + around[heading], steps + 1
                ways = table[_pattern(skeleton, at, around)]
                count = ways[0]
                first, second = abs((ways[1] - heading + 4) % 8 - 4), abs((ways[2] - heading + 4) % 8 - 4)
                heading = ways[1] if first <= second else ways[2]
            out[found, 2 + branch], out[found, 5 + branch], out[found, 8 + branch] = at, steps, count
        found += 1
    return found


def _candidates(skeleton: Array, shortest: int) -> tuple[Array, Array, Array]:
    """Position, kind and (n, 3, 2) unit branch vectors of the endings and forks with no short branch."""
    framed = cv2.copyMakeBorder(skeleton.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    stride = framed.shape[1]
    pixels = np.flatnonzero(framed.view(bool))
    out = np.empty((len(pixels), 11), np.int32)
    out = out[: _trace(framed.ravel(), pixels, _AROUND @ (1, stride), _BRANCHES, _REACH, out)]
    used = np.arange(3) < out[:, 1:2]
    keep = ~(used & (out[:, 5:8] < shortest)).any(axis=1)
    out, used = out[keep], used[keep]
    places = np.stack(np.divmod(out[:, [0, 2, 3, 4]], stride)[::-1], axis=-1).astype(np.float32) - 1
    branches = (places[:, 1:] - places[:, :1]) * used[..., None]
    branches /= np.maximum(np.linalg.norm(branches, axis=2, keepdims=True), 1)
    return places[:, 0], np.where(out[:, 1] == 1, MinutiaKind.ENDING, MinutiaKind.BIFURCATION), branches


def _directions(orientation: Array, branches: Array) -> Array:
    """The flow's orientation, turned the way that the branches lean. The flow is steadier than they are."""
    lean = branches.sum(axis=1)
    return orientation + np.pi * (lean[:, 0] * np.cos(orientation) + lean[:, 1] * np.sin(orientation) < 0)


@kernel
def _measure_crowding(xy: Array, angle: Array, crowding: Array) -> None:
    """Noise makes close, opposed minutiae: the two ends of a break or a spur. `xy` is sorted by y."""
    for i in range(len(xy)):
        for k in range(i + 1, len(xy)):
            dx, dy = xy[k, 0] - xy[i, 0], xy[k, 1] - xy[i, 1]
            if dy > 36:
                break
            if abs(dx) < 36:
                near = np.exp(-(dx * dx + dy * dy) / 18**2) * (0.3 - 0.2 * np.cos(angle[i] - angle[k]))
                crowding[i], crowding[k] = crowding[i] + near, crowding[k] + near


def find_minutiae(skeleton: Array, flow: Flow, quality: Array, parameters: MinutiaeParameters) -> Minutiae:
    """The minutiae in working pixels, most reliable first."""
    xy, kind, branches = _candidates(skeleton, parameters.shortest)
    planes = [doubled(flow.orientation) * flow.coherence[..., None], quality, depth(flow.mask)]
    local = sample(np.dstack(planes), xy)
    angle, inside = _directions(halved(local), branches), local[:, 3]
    crowding = np.zeros(len(xy))
    _measure_crowding(np.ascontiguousarray(xy), angle, crowding)
    reliability = np.sqrt(local[:, 2] * np.minimum(inside / 20, 1)) * np.exp(-crowding)
    reliability *= np.minimum(local[:, 2] / _CLEAR, 1) ** 0.5
    found = Minutiae.of(xy, angle, kind, reliability)
    order = np.argsort(-reliability, kind="stable")
    keep = (inside > parameters.margin) & (reliability >= parameters.reliability)
    return found.select(order[keep[order]][:MAX_MINUTIAE])
