"""Stage 2's evidence: how the orientations and the ridges themselves agree once the prints are aligned."""

import numpy as np

from workbench.kernels import kernel
from workbench.match.alignment import warp
from workbench.match.minutiae_terms import cell_at
from workbench.prints import Array

SIGNS = {
    "Orientations agree": 1,
    "Area compared": 1,
    "Ridge lies on ridge": 1,
    "Ridges in step over 0.4 mm": 1,
    "Ridges in step over 1.2 mm": 1,
}
_PERIOD_STEPS = 12  # as in the template; kernels cannot follow a constant of another module
_CIRCLE = np.exp(2j * np.pi * np.arange(512) / 512).astype(np.complex64)
_ACUTE = np.minimum(np.arange(256), 256 - np.arange(256)) * np.pi / 256
_AGREEMENT = np.exp(-_ACUTE / np.radians(15))  # Zhao's exp(-d / k); the paper gives no k


@kernel
def _in_step(waves: Array, normals: Array, columns: int, lag: int) -> float:
    """How alike the phase difference is in cells `lag` apart. It stays level where ridge follows ridge."""
    total, weight = 0.0, 3.0
    for step in (lag, lag * columns):
        for cell in range(len(waves) - step):
            here, there = waves[cell], waves[cell + step]
            if here.real == 0 or there.real == 0:
                continue
            # Phase runs along a cell's normal, so it changes sign where the normal flips.
            facing = (normals[cell] * normals[cell + step].conjugate()).real
            total += here.real * there.real + (
                here.imag * there.imag if facing > 0 else -here.imag * there.imag
            )
            weight += np.sqrt((here.real**2 + here.imag**2) * (there.real**2 + there.imag**2))
    return total / weight


@kernel
def ridge_terms(
    cells_a: Array,
    shape_a: tuple[int, int],
    cells_b: Array,
    shape_b: tuple[int, int],
    anchors: Array,
    bend: bool,
    places: Array,
    waves: Array,
    terms: Array,
) -> tuple[float, int]:
    """Fill `terms`, and return Zhao's Mo and the number of overlapping cells.

    That many columns of `places` are left holding x, y in a and the acute angle. `waves` is scratch.
    """
    count, columns = 0, shape_a[1]
    for row in range(shape_a[0]):
        for column in range(columns):
            waves[0, row * columns + column] = 0
            if cells_a[row * columns + column, 1]:
                places[0, count], places[1, count] = 8 * column + 3.5, 8 * row + 3.5
                count += 1
    warp(anchors, bend, count, places)

    overlap = 0
    mo = total = agree = on_ridge = 0.0
    for n in range(count):
        x, y, u, v = places[0, n], places[1, n], places[2, n], places[3, n]
        here, there = cell_at(x, y, shape_a[0], columns), cell_at(u, v, shape_b[0], shape_b[1])
        if there < 0 or not cells_b[there, 1]:
            continue
        flow_a, flow_b = _CIRCLE[cells_a[here, 0]], _CIRCLE[cells_b[there, 0]]
        between = flow_a * complex(places[4, n], places[5, n]) * flow_b.conjugate()
        turn = int(np.arctan2(between.imag, between.real) * (256 / np.pi) + 512.5) & 255
        weight = np.sqrt(cells_a[here, 1] / 255 * cells_b[there, 1] / 255)
        weight *= places[6, n] / (places[6, n] + 0.3)  # far from any pair, the alignment is a guess
        mo, total = mo + _AGREEMENT[turn], total + weight
        agree += weight * _AGREEMENT[turn]

        off_centre = ((v + 0.5) % 8 - 4) * flow_b.real - ((u + 0.5) % 8 - 4) * flow_b.imag
        phase_b = 2 * np.int64(cells_b[there, 3]) + int(
            off_centre * (512 * _PERIOD_STEPS) / max(cells_b[there, 2], 1)
        )
        wave = _CIRCLE[(2 * np.int64(cells_a[here, 3]) - (phase_b if between.real > 0 else -phase_b)) & 511]
        waves[0, here], waves[1, here] = weight * wave, flow_a
        on_ridge += weight * wave.real
        places[0, overlap], places[1, overlap], places[2, overlap] = x, y, _ACUTE[turn]
        overlap += 1

    terms[0] = (agree + 5) / (total + 10)  # a small overlap is drawn towards what chance gives
    terms[1] = np.sqrt(total) / 20
    terms[2] = abs(on_ridge) / (total + 10)  # either sign, as one print may be tone-reversed
    terms[3] = _in_step(waves[0, : len(cells_a)], waves[1], columns, 1)
    terms[4] = _in_step(waves[0, : len(cells_a)], waves[1], columns, 3)
    return mo / max(overlap, 1), overlap
