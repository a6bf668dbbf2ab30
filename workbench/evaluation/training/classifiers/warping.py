"""Random changes to a batch of orientation fields: how else the same finger might have been printed.

Positions are complex numbers x + iy, in px from the middle of the pattern area.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from workbench.prints import Array
from workbench.ridges.grids import grow


def positions(count: int, step: float) -> Array:
    """(count, count) centres of the cells of a square grid."""
    axis = (np.arange(count) - (count - 1) / 2) * step
    return (axis + 1j * axis[:, None]).astype(np.complex64)


def _normal(rng: np.random.Generator, count: int, sigma: float) -> Array:
    return (rng.normal(0, sigma, (count, 1, 1, 2)) @ (1, 1j)).astype(np.complex64)


@dataclass(frozen=True)
class Warps:
    """For each sample, source = shift + turn u + shear u* + bend u^2 + bulge u u*."""

    shift: Array
    turn: Array
    shear: Array
    bend: Array
    bulge: Array

    @classmethod
    def random(cls, rng: np.random.Generator, count: int, shift: float) -> Self:
        tilt = rng.normal(0, np.radians(np.where(rng.random(count) < 0.85, 9, 28))).clip(-0.9, 0.9)
        turn = np.exp(rng.normal(0, 0.09, count) + 1j * tilt).astype(np.complex64).reshape(-1, 1, 1)
        shear, bend, bulge = (_normal(rng, count, sigma) for sigma in (0.04, 1.2e-4, 1.2e-4))
        misplaced = np.where(rng.random((count, 1, 1)) < 0.1, 5, 1).astype(
            np.float32
        )  # the core was not found
        return cls(_normal(rng, count, shift) * misplaced, turn, shear, bend, bulge)

    def fields(self, fields: list[Array], step: float) -> tuple[Array, Array]:
        """The warped fields as complex doubled angles, which turn with the skin, and their clarity."""
        u = positions(len(fields[0]), step)
        source = (
            self.shift + self.turn * u + self.shear * u.conj() + self.bend * u**2 + self.bulge * abs(u) ** 2
        )
        maps = (source / step + (len(u) - 1) / 2 * (1 + 1j))[..., None].view(np.float32)
        moved = np.stack(
            [cv2.remap(x, at, None, cv2.INTER_LINEAR) for x, at in zip(fields, maps, strict=True)]
        )
        z = moved[..., 0] + 1j * moved[..., 1]
        p, q = (self.turn + 2 * self.bend * u + self.bulge * u.conj()).conj(), self.shear + self.bulge * u
        size = abs(z)
        z = p * p * z - 2 * p * q * size + q * q * z.conj()
        return z * (size / (abs(z) + 1e-6)), moved[..., 2]


def smooth_noise(rng: np.random.Generator, count: int, side: int, knots: int) -> Array:
    """(count, side, side) values of about unit size, with `knots` independent ones along each side."""
    return np.stack([grow(x, side // knots) for x in rng.standard_normal((count, knots, knots), np.float32)])


def outlines(rng: np.random.Generator, count: int, u: Array, share: float, shift: float = 40) -> Array:
    """(count, ...) bool: for a `share` of the samples, the rounded box that a plain impression shows."""
    offset = u - _normal(rng, count, shift)
    width, height = (
        rng.uniform(*limits, (count, 1, 1)).astype(np.float32) for limits in ((90, 220), (110, 260))
    )
    x, y = (offset.real / width) ** 2, (offset.imag / height) ** 2
    square = rng.random((count, 1, 1), np.float32)
    return (x + y - square * np.minimum(x, y) < 1) | (rng.random((count, 1, 1)) >= share)


def as_channels(z: Array, mask: Array) -> Array:
    return np.stack([z.real, z.imag, mask], axis=-1, dtype=np.float32)
