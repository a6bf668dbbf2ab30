"""Builds the pieces of shapes."""

import numpy as np

from workbench.layers.shapes import Raster, Symbol
from workbench.prints import WORKING_PPI, Array
from workbench.ridges.records import Analysis

MM_PER_INCH = 25.4


def directions(angle: Array) -> Array:
    """(..., 2) unit vectors."""
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def chain(points: Array) -> Array:
    """(..., k, 2) polylines as (n, 2, 2) segments."""
    return np.stack([points[..., :-1, :], points[..., 1:, :]], axis=-2).reshape(-1, 2, 2)


def edges(corners: Array) -> Array:
    """(n, k, 2) closed polygons as (n * k, 2, 2) segments."""
    return chain(np.concatenate([corners, corners[:, :1]], axis=1))


def rays(analysis: Analysis, xy: Array, angle: Array, length: float) -> Array:
    """Segments from points of the original in their directions, `length` px long at 500 ppi."""
    reach = length * analysis.resolution.ppi / WORKING_PPI
    return np.stack([xy, xy + reach * directions(angle)], axis=1)


def over_working_image(analysis: Analysis, rgba: Array) -> Raster:
    """`rgba`, of any size, stretched over the part of the original that was analysed."""
    height, width = analysis.ridges.image.shape
    (left, top), (sx, sy) = analysis.frame.to_original(np.array([-0.5, -0.5])).tolist(), analysis.frame.scale
    return Raster(rgba, (left, top, width * sx, height * sy))


def place(xy: Array) -> str:
    return f"x {xy[0]:.0f}, y {xy[1]:.0f} px"


def bearing(angle: float) -> str:
    """A direction as examiners give it: degrees counter-clockwise from east."""
    return f"{round(-np.degrees(angle)) % 360}°"


def _polygon(corners: int, first_degrees: float, radius: float | Array) -> list[Array]:
    angle = np.radians(first_degrees) + np.linspace(0, 2 * np.pi, corners + 1)
    return [directions(angle) * np.reshape(radius, (-1, 1))]


OUTLINES: dict[Symbol, list[Array]] = {
    "circle": _polygon(20, 0, 0.5),
    "square": _polygon(4, 45, 0.64),
    "diamond": _polygon(4, 0, 0.62),
    "up": _polygon(3, -90, 0.66),
    "down": _polygon(3, 90, 0.66),
    "left": _polygon(3, 180, 0.66),
    "right": _polygon(3, 0, 0.66),
    "star": _polygon(10, -90, np.resize([0.68, 0.28], 11)),
    "cross": list(np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]]) * 0.45),
    "plus": list(np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]]) * 0.55),
}
"""The strokes of each marker of size 1, about its centre. A closed stroke repeats its first point."""
