"""A finger's skin: ridges grown along a pattern by repeated Gabor filtering, as in SFinGe."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from workbench.kernels import kernel
from workbench.prints import CLASSES, Array
from workbench.synthesis.noise import smooth_noise
from workbench.synthesis.patterns import Pattern, draw_pattern

SIDE = 768
"""The skin's width and height in pixels at 500 ppi. The pattern's origin is in its middle."""

_GROWN = SIDE // 2  # ridges grow at half size, which is a sixteenth of the work
_TAPS = 16
_ANGLES = 48
_PERIODS = np.linspace(3.8, 6.2, 13)  # px at half size
_ROUNDS = 10


@dataclass(frozen=True, eq=False)
class Finger:
    pattern: Pattern
    relief: Array  # (SIDE, SIDE) float32: about 1 on a ridge and -1 in a valley


@lru_cache(maxsize=8)
def grow_finger(letter: str, seed: int) -> Finger:
    random = np.random.default_rng([CLASSES.index(letter), seed])
    pattern = draw_pattern(letter, random)
    ridges = _grow_ridges(_choose_filters(pattern, random), random)
    relief = cv2.resize(ridges, (SIDE, SIDE), interpolation=cv2.INTER_LANCZOS4)
    relief += 0.13 * smooth_noise(random, relief.shape, 5)
    return Finger(pattern, relief - _pores(relief, random) - _creases(pattern, random))


def _choose_filters(pattern: Pattern, random: np.random.Generator) -> Array:
    """The index into `_filters` of each pixel. Ridges are finer at the tip than at the joint."""
    axis = ((np.arange(_GROWN) - (_GROWN - 1) / 2) * 2).astype(np.float32)
    z = axis + 1j * axis[:, None]
    angle = pattern.orientation(z) + 0.04 * smooth_noise(random, z.shape, 45)
    period = random.uniform(4.5, 5.0) + 0.4 * np.tanh(z.imag / 200) + 0.14 * smooth_noise(random, z.shape, 22)
    period_step = np.rint(np.interp(period, _PERIODS, np.arange(len(_PERIODS))))
    return (period_step * _ANGLES + np.rint(angle / np.pi * _ANGLES) % _ANGLES).astype(np.int32)


@cache
def _filters() -> Array:
    """(periods * angles, taps * taps) Gabor filters, column by column, that pass their own wave unchanged."""
    x, y = np.mgrid[:_TAPS, :_TAPS] - _TAPS // 2
    angle = (np.arange(_ANGLES) * np.pi / _ANGLES)[:, None, None]
    period = _PERIODS[:, None, None, None]
    wave = np.cos(2 * np.pi * (y * np.cos(angle) - x * np.sin(angle)) / period)
    window = np.exp(-0.5 * (x**2 + y**2) / (0.48 * period) ** 2)
    bank = window * (wave - (window * wave).sum((2, 3), keepdims=True) / window.sum((2, 3), keepdims=True))
    bank /= (bank * wave).sum((2, 3), keepdims=True)
    return bank.reshape(-1, _TAPS * _TAPS).astype(np.float32)


@kernel
def _filter(padded: Array, choice: Array, bank: Array, out: Array) -> None:
    strip = np.empty(padded.shape[1] * _TAPS, np.float32)  # column by column, so each window is contiguous
    for y in range(out.shape[0]):
        for x in range(padded.shape[1]):
            for row in range(_TAPS):
                strip[x * _TAPS + row] = padded[y + row, x]
        for x in range(out.shape[1]):
            taps, window, total = bank[choice[y, x]], strip[x * _TAPS :], np.float32(0)
            for i in range(len(taps)):
                total += taps[i] * window[i]
            out[y, x] = total


def _grow_ridges(choice: Array, random: np.random.Generator) -> Array:
    """Patches of ridges spread from scattered seeds. Minutiae form where they meet out of step."""
    ridges = np.zeros(choice.shape, np.float32)
    seeds = random.integers(_GROWN, size=(2, 420))
    ridges[seeds[0], seeds[1]] = random.choice([-1, 1], seeds.shape[1])
    for _ in range(_ROUNDS):
        _filter(np.pad(ridges, _TAPS // 2), choice, _filters(), ridges)
        ridges /= np.sqrt(2 * cv2.GaussianBlur(ridges**2, (9, 9), 2.0) + 1e-10)
        np.clip(ridges, -1.1, 1.1, out=ridges)
    return ridges


def _pores(relief: Array, random: np.random.Generator) -> Array:
    pores = (relief > 0.85) & (random.random(relief.shape, np.float32) < 0.03)
    return 7 * cv2.GaussianBlur(pores.astype(np.float32), (7, 7), 1.1)


def _creases(pattern: Pattern, random: np.random.Generator) -> Array:
    """The joint's crease, and a few wrinkles."""
    depth = np.zeros((SIDE, SIDE), np.float32)
    x = np.arange(0, SIDE + 1, 32)
    joint = np.column_stack([x, SIDE / 2 + pattern.crease + random.normal(0, 2.5, len(x))])
    cv2.polylines(depth, [joint.astype(np.int32)], False, 2.5, 9)
    for _ in range(random.integers(2, 7)):
        heading = random.normal(0, 0.6) + random.normal(0, 0.12, 6).cumsum()
        steps = random.uniform(8, 24) * np.column_stack([np.cos(heading), np.sin(heading)])
        wrinkle = random.uniform(0.2, 0.8, 2) * SIDE + steps.cumsum(axis=0)
        cv2.polylines(depth, [wrinkle.astype(np.int32)], False, random.uniform(0.7, 1.4), 2)
    return cv2.GaussianBlur(depth, (7, 7), 1.2)
