"""One impression of a finger: where it lands, how the skin stretches, and how it inks."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from workbench.errors import LimitError, WorkbenchError
from workbench.prints import CLASSES, MAX_PPI, MIN_PPI, WORKING_PPI, Array, Print, SingularPoint
from workbench.synthesis.finger import SIDE, grow_finger
from workbench.synthesis.noise import smooth_noise
from workbench.synthesis.patterns import Pattern

MAX_RENDERED_PIXELS = 40_000_000
MAX_RENDERED_SIDE = 30_000
ROLLED_SIZE, PLAIN_SIZE = (512, 512), (300, 400)  # px at 500 ppi


@dataclass(frozen=True, eq=False)
class Impression:
    """A synthetic print and its truth."""

    print: Print
    pattern: str  # its class
    singular_points: tuple[SingularPoint, ...]  # those that touched the paper, in the print's pixels


@dataclass(frozen=True, eq=False)
class _Placement:
    """Maps the paper to the skin. Both are complex, in pixels at 500 ppi from their middles."""

    turn: float
    shift: complex
    waves: Array  # (k,) complex wave vectors of the stretch, radians a pixel
    phases: Array  # (k,)
    pulls: Array  # (k,) complex amplitudes

    def to_skin(self, paper: Array) -> Array:
        along = (paper[..., None] * self.waves.conjugate()).real + self.phases
        return paper * np.exp(-1j * self.turn) + self.shift + np.sin(along) @ self.pulls

    def to_paper(self, skin: Array) -> Array:
        paper = np.zeros_like(skin)
        for _ in range(12):  # the stretch is slight, so each round gains about a digit
            paper += (skin - self.to_skin(paper)) * np.exp(1j * self.turn)
        return paper


def synthesise(
    pattern: str = "L",
    seed: int = 0,
    impression: int = 0,
    *,
    rolled: bool = True,
    size: tuple[int, int] | None = None,
    ppi: float = WORKING_PPI,
    wear: float = 0.3,
    offset: tuple[float, float] = (0, 0),
) -> Impression:
    """Make a print. One `pattern` (A, T, L, R or W) and `seed` are one finger, in every `impression`.

    `size` is the width and height in pixels. The finger keeps its true size, so a small image crops it.
    `wear`, from 0 to 1, raises the distortion, uneven pressure, smudging and noise.
    `offset` moves the touched part right and down from the middle of the fingertip, in pixels at 500 ppi.
    """
    _check(pattern, seed, impression, ppi, wear)
    usual = ROLLED_SIZE if rolled else PLAIN_SIZE
    width, height = size or (round(usual[0] * ppi / WORKING_PPI), round(usual[1] * ppi / WORKING_PPI))
    finer = max(WORKING_PPI / ppi, 1.0)  # a coarse print is drawn at 500 ppi and averaged down
    shape, zoom = (round(height * finer), round(width * finer)), finer * ppi / WORKING_PPI
    if min(shape) < 1 or max(shape) > MAX_RENDERED_SIDE or shape[0] * shape[1] > MAX_RENDERED_PIXELS:
        raise LimitError(
            f"A synthetic print has 1 to {MAX_RENDERED_SIDE:,} pixels a side and at most "
            f"{MAX_RENDERED_PIXELS:,} in all, counted at 500 ppi or more."
        )
    finger = grow_finger(pattern, seed)
    random = np.random.default_rng([CLASSES.index(pattern), seed, impression + 1, rolled])
    placement = _place(random, wear, complex(*offset))
    skin = _skin_under_pixels(placement, shape, zoom)
    relief = cv2.remap(finger.relief, skin + (SIDE - 1) / 2, None, cv2.INTER_CUBIC)
    contact = _contact(skin - np.array(offset, np.float32), rolled, zoom, random)
    grey = _ink(relief, contact, rolled, wear, zoom, random)
    pixels = np.clip(cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA), 0, 255).astype(np.uint8)
    touched = cv2.resize(contact, (width, height)) > 0.5
    points = _singular_points(finger.pattern, placement, touched, ppi / WORKING_PPI)
    return Impression(Print(pixels, float(ppi), label="synthetic"), pattern, points)


def _check(pattern: str, seed: int, impression: int, ppi: float, wear: float) -> None:
    if pattern not in CLASSES:
        raise WorkbenchError(f"The class must be one of {', '.join(CLASSES)}, not {pattern!r}.")
    if seed < 0 or impression < 0:
        raise WorkbenchError("The seed and the impression number cannot be negative.")
    if not 0 <= wear <= 1:
        raise WorkbenchError(f"Wear must be from 0 to 1, not {wear:g}.")
    if not MIN_PPI <= ppi <= MAX_PPI:
        raise LimitError(f"The resolution must be {MIN_PPI:g} to {MAX_PPI:g} ppi, not {ppi:g}.")


def _place(random: np.random.Generator, wear: float, offset: complex) -> _Placement:
    count = 4
    waves = 2 * np.pi / random.uniform(450, 900, count) * np.exp(2j * np.pi * random.random(count))
    pulls = (1.5 + 4 * wear) * np.exp(2j * np.pi * random.random(count))
    shift = offset + complex(*random.uniform(-22, 22, 2))
    return _Placement(np.radians(random.uniform(-10, 10)), shift, waves, random.uniform(0, 7, count), pulls)


def _skin_under_pixels(placement: _Placement, shape: tuple[int, int], zoom: float) -> Array:
    """(height, width, 2) float32 x and y on the skin, interpolated from every 8th pixel."""
    step = 8
    y, x = ((np.arange(-step, side + 2 * step, step) + (step - side) / 2) / zoom for side in shape)
    skin = placement.to_skin(x + 1j * y[:, None])
    coarse = np.dstack([skin.real, skin.imag]).astype(np.float32)
    return cv2.resize(coarse, None, fx=step, fy=step)[step : step + shape[0], step : step + shape[1]]


def _contact(skin: Array, rolled: bool, zoom: float, random: np.random.Generator) -> Array:
    """How firmly each pixel is touched, from 0 to 1. The outline is rounder at the tip."""
    half_width, half_height = np.array((262, 285) if rolled else (138, 190)) * random.uniform(0.92, 1.06, 2)
    x, y = (skin - random.uniform(-12, 12, 2).astype(np.float32)).transpose(2, 0, 1)
    x2, y2 = (x / float(half_width)) ** 2, (y / float(half_height)) ** 2
    outline = (
        x2 + y2 - np.where(y > 0, 0.8 if rolled else 0.3, 0.15).astype(np.float32) * np.minimum(x2 * y2, 1)
    )
    return np.clip((1.08 - outline + 0.04 * smooth_noise(random, x.shape, 45 * zoom)) / 0.22, 0, 1)


def _ink(
    relief: Array, contact: Array, rolled: bool, wear: float, zoom: float, random: np.random.Generator
) -> Array:
    """Grey levels. A rolled print is ink on card, and a plain one comes from a sensor."""

    def noise(grain: float) -> Array:
        return smooth_noise(random, relief.shape, grain * zoom)

    pressure = 0.1 + random.uniform(-0.6, 0.6) * wear + (0.08 + 0.4 * wear) * noise(80)
    broken = 4 * max(wear - 0.8, 0)  # very worn ridges fall apart into dashes
    speckle = (0.12 + 0.4 * wear) * noise(2.2) + (0.04 + 0.3 * wear + broken) * noise(6)
    ink = 0.5 + 0.5 * np.tanh(1.9 * (relief + pressure + speckle - 1.9 * (1 - contact) ** 2))
    smudge = np.clip(wear * (0.6 * noise(90) + 0.15), 0, 0.8)
    ink = (ink + (0.8 - ink) * smudge) * np.minimum(3 * contact, 1) * (0.9 + 0.06 * noise(60))
    paper, black = (random.uniform(212, 228), 30) if rolled else (random.uniform(240, 250), 15)
    return paper - (paper - black) * ink + 1.5 * noise(120) + 4 * wear * noise(1.5)


def _singular_points(
    pattern: Pattern, placement: _Placement, touched: Array, zoom: float
) -> tuple[SingularPoint, ...]:
    height, width = touched.shape
    kinds: dict[Literal["core", "delta"], tuple[complex, ...]] = {
        "core": pattern.cores,
        "delta": pattern.deltas,
    }
    found = []
    for kind, points in kinds.items():
        for point in points:
            at, ahead = placement.to_paper(np.array([point, point + np.exp(1j * pattern.direction(point))]))
            x, y = float(at.real * zoom + (width - 1) / 2), float(at.imag * zoom + (height - 1) / 2)
            if 0 <= x < width and 0 <= y < height and touched[int(y), int(x)]:
                found.append(SingularPoint(kind, x, y, float(np.angle(ahead - at) % (2 * np.pi))))
    return tuple(found)
