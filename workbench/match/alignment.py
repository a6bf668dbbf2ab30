"""Carries points from one print to the other through their paired minutiae."""

from dataclasses import dataclass

import numpy as np

from workbench.kernels import kernel
from workbench.prints import Array
from workbench.ridges.records import Frame

_REACH = 30.0  # px; how far one pair bends the alignment on its own
_STIFFNESS = 0.02  # the weight of the rigid motion, against 1 for a pair at no distance


@kernel
def rigid_motion(anchors: Array) -> tuple[float, float, float, float]:
    """cos, sin, x and y of the least-squares motion.

    A row of `anchors` is one pair: x and y in a, x and y in b, and the local cos and sin.
    """
    ax = ay = bx = by = cos = sin = 0.0
    share = 1 / len(anchors)
    for p in range(len(anchors)):
        ax, ay = ax + share * anchors[p, 0], ay + share * anchors[p, 1]
        bx, by = bx + share * anchors[p, 2], by + share * anchors[p, 3]
    for p in range(len(anchors)):
        ux, uy, vx, vy = anchors[p, 0] - ax, anchors[p, 1] - ay, anchors[p, 2] - bx, anchors[p, 3] - by
        cos += ux * vx + uy * vy + 400 * anchors[p, 4]  # directions count like a lever of 20 px
        sin += ux * vy - uy * vx + 400 * anchors[p, 5]
    norm = np.sqrt(cos * cos + sin * sin)
    cos, sin = cos / norm, sin / norm
    return cos, sin, bx - cos * ax + sin * ay, by - sin * ax - cos * ay


@kernel
def warp(anchors: Array, bend: bool, count: int, places: Array) -> None:
    """Carry the first `count` columns of `places` from a to b.

    Rows 0 and 1 give x and y. Rows 2 and 3 receive them, 4 and 5 the local cos and sin, 6 the total say.
    Each pair proposes its own rigid motion, and with `bend` the nearest pairs have the most say.
    """
    cos, sin, left, top = rigid_motion(anchors)
    x, y, u, v, c, s, total = places[0], places[1], places[2], places[3], places[4], places[5], places[6]
    for n in range(count):
        u[n], v[n] = (
            _STIFFNESS * (cos * x[n] - sin * y[n] + left),
            _STIFFNESS * (sin * x[n] + cos * y[n] + top),
        )
        c[n], s[n], total[n] = _STIFFNESS * cos, _STIFFNESS * sin, _STIFFNESS
    reach = np.float32(_REACH**2)
    for p in range(len(anchors) if bend else 0):
        ax, ay, bx, by, pc, ps = (
            anchors[p, 0],
            anchors[p, 1],
            anchors[p, 2],
            anchors[p, 3],
            anchors[p, 4],
            anchors[p, 5],
        )
        pc, ps = np.float32(0.5 * (pc + cos)), np.float32(0.5 * (ps + sin))
        for n in range(count):
            dx, dy = x[n] - ax, y[n] - ay
            weight = reach / (reach + dx * dx + dy * dy)
            weight *= weight
            u[n] += weight * (bx + pc * dx - ps * dy)
            v[n] += weight * (by + ps * dx + pc * dy)
            c[n] += weight * pc
            s[n] += weight * ps
            total[n] += weight
    for n in range(count):
        u[n], v[n], c[n], s[n] = u[n] / total[n], v[n] / total[n], c[n] / total[n], s[n] / total[n]


@dataclass(frozen=True, eq=False)
class Alignment:
    """The map that stage 2 uses, between the original pixels of two prints."""

    anchors: Array  # as for `rigid_motion`, from the first frame's template to the second's
    bend: bool
    frames: tuple[Frame, Frame]
    swapped: bool  # the anchors lead from b to a

    @property
    def rotation(self) -> float:
        """Radians that turn a to lie like b."""
        cos, sin, _, _ = rigid_motion(self.anchors)
        return float(np.arctan2(-sin if self.swapped else sin, cos))

    def a_to_b(self, xy: Array) -> Array:
        return self._backward(xy) if self.swapped else self._forward(xy)

    def b_to_a(self, xy: Array) -> Array:
        return self._forward(xy) if self.swapped else self._backward(xy)

    def _warp(self, xy: Array) -> Array:
        places = np.empty((7, len(xy)), np.float32)
        places[:2] = xy.T
        warp(self.anchors, self.bend, len(xy), places)
        return places[2:4].T

    def _forward(self, xy: Array) -> Array:
        return self.frames[1].to_original(self._warp(self.frames[0].to_working(xy)))

    def _backward(self, xy: Array) -> Array:
        """Invert the rigid part, then correct the guess until the bent map lands on `xy`."""
        cos, sin, left, top = rigid_motion(self.anchors)
        back, goal = np.array([[cos, -sin], [sin, cos]]), self.frames[1].to_working(xy)
        guess = (goal - (left, top)) @ back
        for _ in range(5):
            guess += (goal - self._warp(guess)) @ back
        return self.frames[0].to_original(guess)
