"""The ridge flow of each class.

Points are complex numbers x + iy in pixels at 500 ppi, with the middle of the fingertip at 0.
The flow is arcs over the joint's crease, turned by a zero at each core and a pole at each delta,
each with its mirror image in the crease so that ridges there stay level.
"""

from dataclasses import dataclass, replace

import numpy as np

from workbench.prints import Array

_PARALLEL_REACH = 120.0  # px from a core within which the two sides of its loop run parallel
_TWIST_REACH = 70.0  # px from a whorl's middle within which it spirals


@dataclass(frozen=True)
class Pattern:
    cores: tuple[complex, ...] = ()
    deltas: tuple[complex, ...] = ()
    crease: float = 250.0  # y of the joint
    span: float = 420.0  # half the distance between the ends of the arcs
    hump: float = 0.0  # steepest slope of an arch's wave
    lean: float = 0.0  # x of that wave's crest
    twist: float = 0.0  # radians between a whorl's ridges and circles

    def orientation(self, z: Array) -> Array:
        """Radians along the ridges, modulo pi."""
        angle = self._free_flow(z)
        parallel = 0.0 if self.hump else 0.45  # a tent's sides spread
        for core in self.cores:
            turn = np.angle(z - core) - self.direction(core)
            angle -= parallel * np.sin(turn) * np.exp(-0.5 * (abs(z - core) / _PARALLEL_REACH) ** 2)
            angle += self.twist / 2 * np.exp(-0.5 * (abs(z - core) / _TWIST_REACH) ** 2)
        return angle

    def direction(self, point: complex) -> float:
        """Where the ridges run straight away from a core (its open side) or a delta (one arm)."""
        ring = np.linspace(0, 2 * np.pi, 360, endpoint=False)
        flow = self._free_flow if point in self.cores else self.orientation
        return float(ring[np.argmax(np.cos(2 * (flow(point + np.exp(1j * ring)) - ring)))])

    def mirrored(self) -> "Pattern":
        cores, deltas = (tuple(-p.conjugate() for p in points) for points in (self.cores, self.deltas))
        return replace(self, cores=cores, deltas=deltas, lean=-self.lean, twist=-self.twist)

    def _free_flow(self, z: Array) -> Array:
        above = z.real + 1j * np.minimum(z.imag - self.crease, -1.0)
        angle = np.angle(self.span**2 - above**2)
        for sign, points in ((0.5, self.cores), (-0.5, self.deltas)):
            for point in points:
                shifted = complex(point) - 1j * self.crease
                angle += sign * np.angle((above - shifted) * (above - shifted.conjugate()))
        rise = np.clip((self.crease - 70 - z.imag) / 200, 0, 1)
        across = (z.real - self.lean) / (45 + 55 * rise)
        return angle + np.arctan(self.hump * rise * across * np.exp(0.5 - across**2 / 2)) * (1 - 0.4 * rise)


def draw_pattern(letter: str, random: np.random.Generator) -> Pattern:
    """A random member of a class. A left loop opens to the left, and has its delta on the right."""
    between = random.uniform
    base = Pattern(crease=between(235, 275), span=between(380, 440))
    core = complex(between(-12, 12), between(-45, -15))
    if letter == "A":
        return replace(base, hump=between(0.5, 0.85), lean=between(-20, 20))
    if letter == "T":
        core += 45j
        delta = core + complex(between(-3, 3), between(35, 55))
        return replace(base, cores=(core,), deltas=(delta,), hump=between(0.5, 0.7), lean=core.real)
    if letter == "W":
        apart = between(10, 40) * np.exp(1j * np.radians(between(70, 110)))
        deltas = tuple(core + complex(side * between(125, 175), between(115, 160)) for side in (-1, 1))
        cores = (core + 15j - apart / 2, core + 15j + apart / 2)
        return replace(base, cores=cores, deltas=deltas, twist=between(-0.3, 0.3))
    delta = core + between(115, 185) * np.exp(1j * np.radians(between(48, 62)))
    loop = replace(base, cores=(core,), deltas=(delta,))
    return loop if letter == "L" else loop.mirrored()
