"""Stage 1's evidence: what a framework pairs, and what it leaves unexplained where the prints overlap."""

import numpy as np

from workbench.kernels import kernel
from workbench.match.alignment import rigid_motion
from workbench.match.seeds import likeness
from workbench.prints import Array

# Each term's name, and whether more of it speaks for (+1) or against (-1) the pair.
SIGNS = {
    "Likeness of the pairs": 1,
    "Strong likenesses": 1,
    "Fit of the triangles": 1,
    "Reliability of the pairs": 1,
    "Minutiae in the overlap": 1,
    "Unpaired in the overlap": -1,
    "Unpaired on the cleaner print": -1,
    "Unpaired among the paired": -1,
    "Minutiae across the flow": -1,
    "Strain of the framework": -1,
    "Number of minutiae": 1,
    "Likeness by chance": -1,
}
CHANCE_TERMS = [10, 11]  # these depend on the two prints, but not on the framework
_AMID = 50.0  # px from a paired minutia within which a partner is expected even on bent skin
_TURN = np.arange(256) * np.pi / 256
_FLOW = np.column_stack([np.cos(_TURN), np.sin(_TURN)]).astype(np.float32)


@kernel
def cell_at(x: float, y: float, rows: int, columns: int) -> int:
    """The index of the 8 px cell at a template position, or -1."""
    if not (0 <= x + 0.5 < 8 * columns and 0 <= y + 0.5 < 8 * rows):
        return -1
    return int((y + 0.5) / 8) * columns + int((x + 0.5) / 8)


@kernel
def _survey(
    points: Array,
    state: Array,
    cells: Array,
    rows: int,
    columns: int,
    motion: tuple[float, float, float, float],
    paired: Array,
) -> tuple[float, float, float, float, float]:
    """Lay minutiae on the other print. `state` is 2 if paired, and becomes 1 for others that land on it.

    Returns how many land, and the weight of: those, the unpaired, the unpaired near the `paired` positions,
    and those that cross its flow.
    """
    cos, sin, left, top = motion
    count = seen = unpaired = amid = crossing = 0.0
    for i in range(len(points)):
        x, y, dx, dy = points[i, 0], points[i, 1], points[i, 2], points[i, 3]
        cell = cell_at(cos * x - sin * y + left, sin * x + cos * y + top, rows, columns)
        if cell < 0 or not cells[cell, 1]:
            count += state[i] == 2
            continue
        weight = points[i, 4] * cells[cell, 1] / 255
        across = (cos * dx - sin * dy) * _FLOW[cells[cell, 0], 1] - (sin * dx + cos * dy) * _FLOW[
            cells[cell, 0], 0
        ]
        count, seen, crossing = count + 1, seen + weight, crossing + weight * min(abs(across), 0.6)
        if state[i] != 2:
            state[i], unpaired = 1, unpaired + weight
            nearest = np.float32(1e9)
            for p in range(len(paired)):
                nearest = min(nearest, (paired[p, 0] - x) ** 2 + (paired[p, 1] - y) ** 2)
            amid += weight / (1 + (nearest / _AMID**2) ** 2)
    return count, seen, unpaired, amid, crossing


@kernel
def minutiae_terms(
    a: Array,
    codes_a: Array,
    cells_a: Array,
    shape_a: tuple[int, int],
    b: Array,
    codes_b: Array,
    cells_b: Array,
    shape_b: tuple[int, int],
    rows: Array,
    fits: Array,
    usual_likeness: float,
    anchors: Array,
    states: Array,
    terms: Array,
) -> float:
    """Fill `anchors`, `states` and `terms` for the framework in `rows`. Returns the overlap in minutiae."""
    size = len(rows)
    for i in range(max(len(a), len(b))):
        states[0, i] = states[1, i] = 0
    alike = strong = fit = sure = strain = 0.0
    for p in range(size):
        i, j = rows[p, 0], rows[p, 1]
        states[0, i] = states[1, j] = 2
        anchors[p, 0], anchors[p, 1], anchors[p, 2], anchors[p, 3] = a[i, 0], a[i, 1], b[j, 0], b[j, 1]
        anchors[p, 4], anchors[p, 5] = fits[p, 0], fits[p, 1]
        code = likeness(codes_a, i, codes_b, j) / 20
        alike, strong = alike + max(code, 0), strong + max(code, 0) ** 2
        fit, sure = fit + (1 - fits[p, 2]) ** 2, sure + a[i, 4] * b[j, 4]
    cos, sin, left, top = rigid_motion(anchors)
    for p in range(size):
        x, y = anchors[p, 0], anchors[p, 1]
        strain += np.sqrt(
            (cos * x - sin * y + left - anchors[p, 2]) ** 2 + (sin * x + cos * y + top - anchors[p, 3]) ** 2
        )
    back = (cos, -sin, -cos * left - sin * top, sin * left - cos * top)
    one = _survey(a, states[0], cells_b, shape_b[0], shape_b[1], (cos, sin, left, top), anchors[:, :2])
    two = _survey(b, states[1], cells_a, shape_a[0], shape_a[1], back, anchors[:, 2:4])
    terms[0] = np.sqrt(alike)
    terms[1] = np.sqrt(strong)
    terms[2] = np.sqrt(fit)
    terms[3] = np.sqrt(sure)
    terms[4] = np.sqrt(one[0] + two[0])
    terms[5] = np.sqrt(one[2] + two[2])
    terms[6] = np.sqrt(min(one[2], two[2]))
    terms[7] = np.sqrt(one[3] + two[3])
    terms[8] = (one[4] + two[4] + 0.3) / (one[1] + two[1] + 2)
    terms[9] = strain / size
    terms[10] = np.log(len(a) * len(b))
    terms[11] = usual_likeness
    return min(one[0], two[0])
