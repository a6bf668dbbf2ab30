"""Gabor filtering along the flow, split into one-dimensional passes.

Smoothing along the ridges twice, with the band-pass across them in between, follows their curves.
"""

from functools import lru_cache

import cv2
import numpy as np

from workbench.kernels import kernel
from workbench.prints import Array
from workbench.ridges.grids import doubled, grow, halved, shrink, smooth
from workbench.ridges.parameters import EnhanceParameters
from workbench.ridges.records import CELL, Flow

_TILE = 4  # px; one filter serves a square of this side. The kernel is unrolled for it
_ANGLES = 48
_PERIODS = np.geomspace(5.5, 15.0, 12)  # px
_PAD = 16  # px; more than the longest filter's reach
FULL_SCALE = 64  # the int8 value of a unit response


@lru_cache(8)
def _filters(sigma: float, across: bool) -> tuple[Array, Array]:
    """Whole-pixel steps (filters, taps, 2) and weights (filters, taps), by angle and then by period."""
    angle = np.arange(_ANGLES) * np.pi / _ANGLES + across * np.pi / 2
    direction = np.stack([np.cos(angle), np.sin(angle)], axis=1)
    reach = round(2.1 * sigma)
    unit = direction / np.abs(direction).max(axis=1, keepdims=True)
    steps = np.rint(np.arange(-reach, reach + 1)[None, :, None] * unit[:, None]).astype(np.int64)
    distance = np.einsum("atk,ak->at", steps, direction)[:, None]
    if not across:
        weights = np.exp(-0.5 * (distance[:, 0] / sigma) ** 2)
        return steps, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    period = _PERIODS[:, None]
    envelope = np.exp(-0.5 * (distance / (sigma * np.sqrt(period / 9))) ** 2)
    wave = np.cos(2 * np.pi * distance / period)
    weights = envelope * (wave - np.average(wave, axis=2, weights=envelope, keepdims=True))
    weights /= (weights * wave).sum(axis=2, keepdims=True)
    return steps.repeat(len(_PERIODS), axis=0), weights.reshape(-1, 2 * reach + 1).astype(np.float32)


@kernel
def _filter_tiles(
    source: Array, target: Array, stride: int, starts: Array, choice: Array, offsets: Array, weights: Array
) -> None:
    """Filter 4 x 4 tiles of a flattened image, two rows at a time. Unsigned indices skip a sign test."""
    one, two, three, down = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(stride)
    for tile in range(len(starts)):
        chosen = choice[tile]
        for start in (starts[tile], starts[tile] + 2 * stride):
            a = b = c = d = e = f = g = h = np.float32(0)
            for tap in range(offsets.shape[1]):
                weight, i = weights[chosen, tap], np.uint64(start + offsets[chosen, tap])
                j = i + down
                a, b = a + weight * source[i], b + weight * source[i + one]
                c, d = c + weight * source[i + two], d + weight * source[i + three]
                e, f = e + weight * source[j], f + weight * source[j + one]
                g, h = g + weight * source[j + two], h + weight * source[j + three]
            i = np.uint64(start)
            j = i + down
            target[i], target[i + one], target[i + two], target[i + three] = a, b, c, d
            target[j], target[j + one], target[j + two], target[j + three] = e, f, g, h


def enhance(normalised: Array, flow: Flow, parameters: EnhanceParameters) -> Array:
    """The float32 filter response: about 1.3 on the crest of a clear ridge, 0 outside the mask."""
    split = CELL // _TILE
    inside = flow.mask.repeat(split, axis=0).repeat(split, axis=1)
    row, column = np.nonzero(inside)
    angle = halved(grow(doubled(flow.orientation) * (flow.coherence[..., None] + np.float32(0.01)), split))
    angle = np.rint(angle[inside] * (_ANGLES / np.pi)).astype(np.int64) % _ANGLES
    band = np.interp(flow.period, _PERIODS, np.arange(len(_PERIODS))).round().astype(np.int64)
    band = band[row // split, column // split]

    source = cv2.copyMakeBorder(normalised, _PAD, _PAD, _PAD, _PAD, cv2.BORDER_CONSTANT, value=0)
    stride = source.shape[1]
    starts = (row * _TILE + _PAD) * stride + column * _TILE + _PAD
    along = (angle, *_filters(parameters.along / np.sqrt(2), across=False))
    across = (angle * len(_PERIODS) + band, *_filters(parameters.across, across=True))
    for choice, steps, weights in (along, across, along):
        target = np.zeros_like(source)
        offsets = steps[..., 1] * stride + steps[..., 0]
        _filter_tiles(source.ravel(), target.ravel(), stride, starts, choice, offsets, weights)
        source = target
    return source[_PAD:-_PAD, _PAD:-_PAD]


def to_int8(response: Array) -> Array:
    return cv2.addWeighted(response, FULL_SCALE, response, 0, 0, dtype=cv2.CV_8S)


def clarity(response: Array, flow: Flow) -> Array:
    """Each cell's quality in [0, 1]: how much of the image's contrast passed the filter."""
    inside = flow.mask.astype(np.float32)
    power = smooth(shrink(response * response, CELL), 0.7) / np.maximum(smooth(inside, 0.7), 0.1)
    return np.clip((np.sqrt(power) - 0.15) / 0.7, 0, 1) * np.sqrt(flow.coherence) * inside
