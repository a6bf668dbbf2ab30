"""Senior's fiducial features: what the ridges do where they cross a set of parallel lines."""

from functools import lru_cache

import numpy as np

from workbench.classify.bending import bend_vectors, unit_flow
from workbench.classify.parameters import FiducialParameters
from workbench.classify.pattern import SIDE, Pattern
from workbench.classify.records import Fiducials
from workbench.prints import Array
from workbench.ridges.grids import sample

_FEWEST = 6  # crossings; a line with fewer only grazes the print
_SMOOTHING = 4.0  # px


@lru_cache(8)
def _lines(spacing: int, degrees: float, vertical: bool) -> tuple[Array, Array, Array]:
    """(lines, steps, 2) points; for each the flat indices of the pixels beside it; whether it is inside."""
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).round(9)
    across = np.array([-along[1], along[0]]) * (-1 if vertical else 1)  # to the right, or downward
    half = int(SIDE / 2 * abs(along).sum())
    offsets = np.arange(-(half // spacing), half // spacing + 1) * spacing
    steps = np.arange(-half, half) / abs(along).max()
    points = SIDE // 2 + offsets[:, None, None] * across + steps[:, None] * along
    inside = ((points >= 0) & (points <= SIDE - 1)).all(axis=2)
    # A slanted line one pixel wide could slip between the pixels of an 8-connected ridge.
    aside = np.eye(2)[abs(along).argmin()] * along.all()
    beside = (np.stack([points, points + aside]) + 1e-6).clip(0, SIDE - 1).astype(np.intp)
    return points.astype(np.float32), beside @ (1, SIDE), inside


def find_fiducials(pattern: Pattern, parameters: FiducialParameters) -> tuple[Fiducials, Fiducials]:
    """The crossings of the horizontal lines, and of the vertical ones."""
    unit = unit_flow(pattern.field, _SMOOTHING)
    shape = np.dstack([unit, bend_vectors(unit)])
    spacing, angle = parameters.spacing, parameters.angle
    horizontal = _cross(pattern.skeleton, shape, spacing, angle, vertical=False)
    return horizontal, _cross(pattern.skeleton, shape, spacing, angle + 90, vertical=True)


def _crossings(on_ridge: Array) -> tuple[Array, Array]:
    """Line and step of the middle of each run of true values, on the lines that have enough of them."""
    framed = np.zeros((len(on_ridge), on_ridge.shape[1] + 2), bool)
    framed[:, 1:-1] = on_ridge
    enter, leave = np.flatnonzero(np.diff(framed.ravel())).reshape(-1, 2).T
    line, step = np.divmod((enter + leave - 1) // 2, framed.shape[1])
    kept = np.bincount(line)[line] >= _FEWEST
    return line[kept], step[kept]


def _cross(skeleton: Array, shape: Array, spacing: int, degrees: float, vertical: bool) -> Fiducials:
    points, beside, inside = _lines(spacing, degrees, vertical)
    line, step = _crossings(skeleton.ravel().take(beside).any(axis=0) & inside)
    xy = points[line, step]
    starts = np.append(np.flatnonzero(np.diff(line, prepend=-1)), len(line))

    cos, sin, bend_x, bend_y = sample(shape, xy).T
    angle = (np.arctan2(sin, cos) / 2 - np.radians(degrees)) % np.pi
    direction = angle + np.radians(degrees)
    curvature = bend_y * np.cos(direction) - bend_x * np.sin(direction)
    distance, change = np.zeros((2, len(xy)))
    distance[1:] = np.hypot(*np.diff(xy, axis=0).T)
    change[1:] = (np.diff(angle) + np.pi / 2) % np.pi - np.pi / 2
    for difference in (distance, change):  # a line's first crossing has none before it
        difference[starts[:-1]] = difference[starts[:-1] + 1]
    frames = np.stack([distance, angle, change, curvature], axis=1, dtype=np.float32)
    return Fiducials(np.stack([xy[starts[:-1]], xy[starts[1:] - 1]], axis=1), starts, xy, frames)
