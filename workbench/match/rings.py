"""Zhao's belief rings: circles around a core, wider the less certain that core is.

The paper leaves the certainty and all three constants open. Ours is `SingularPoint.certainty`.
"""

from dataclasses import dataclass

import numpy as np

from workbench.prints import Array, SingularPoint
from workbench.ridges import Analysis

DOUBTFUL, CERTAIN = 0.3, 0.8  # Ts and Td
RADIUS = 40.0  # r0, in working px
NO_BELIEF = 0.01


@dataclass(frozen=True)
class Ring:
    """The rings of one core, in the original's pixels."""

    x: float
    y: float
    radii: tuple[float, ...]


def belief(certainty: float) -> float:
    return NO_BELIEF if certainty <= DOUBTFUL else min(certainty / CERTAIN, 1.0)


def ring_layout(points: tuple[SingularPoint, ...], xy: Array) -> tuple[Array, Array, Array, float]:
    """The (k, 2) believed cores; for each of `xy` its nearest and how far that is; the ring width."""
    cores = [p for p in points if p.kind == "core" and belief(p.certainty) > NO_BELIEF]
    if not cores:
        return np.zeros((0, 2)), np.zeros(len(xy), int), np.zeros(len(xy)), RADIUS / NO_BELIEF
    centres = np.array([(p.x, p.y) for p in cores])
    distance = np.linalg.norm(xy[:, None] - centres, axis=2)
    width = RADIUS / min(belief(p.certainty) for p in cores)
    return centres, distance.argmin(axis=1), distance.min(axis=1), width


def belief_rings(analysis: Analysis) -> list[Ring]:
    """Each believed core's rings, out to the farthest minutia that they hold."""
    ridges, frame = analysis.ridges, analysis.frame
    centres, nearest, distance, width = ring_layout(ridges.singular_points, ridges.minutiae.xy)
    rings = []
    for core, (x, y) in enumerate(frame.to_original(centres).tolist()):
        count = int(distance[nearest == core].max(initial=0) // width) + 1
        rings.append(Ring(x, y, tuple(n * width * frame.scale[0] for n in range(1, count + 1))))
    return rings
