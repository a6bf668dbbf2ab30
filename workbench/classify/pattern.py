"""The pattern area: the square of the print that every classifier reads, upright and centred on the core."""

import math
from dataclasses import dataclass, replace

import numpy as np

from workbench.classify.grain import grain_of
from workbench.classify.records import Placement, RidgeCount
from workbench.prints import Array, SingularPoint
from workbench.ridges.count import ridge_count
from workbench.ridges.grids import doubled, length, smooth
from workbench.ridges.records import CELL, Analysis, Ridges

CELLS = 64
SIDE = CELLS * CELL  # px
CORE_CELL = (32, 28)  # the core lies at this cell's top left corner
CORE = np.array(CORE_CELL) * CELL - 0.5
NEAR_CORE = np.s_[20:44, 20:44]  # cells: the core, and below it the place of a near delta
MIRROR_SIGNS = np.array([1, -1, 1], np.float32)  # of a field's channels
_PLAIN_AREA = 0.48  # of the square; a 300 x 400 impression fills 0.46
_PAIR = 45  # px; a core and a delta this close cancel
_FURTHEST_CORE = 220  # px from the main one
_CLEAR = 0.25  # certainty times clarity


@dataclass(frozen=True, eq=False)
class Pattern:
    field: Array  # (64, 64, 3) float32, as `field_of` gives it
    grain: Array  # (64, 64, 3) float32, as `grain_of` gives it
    skeleton: Array  # (512, 512) bool
    singular_points: tuple[SingularPoint, ...]
    ridge_count: RidgeCount | None  # where there is just one core and one delta
    quality: Array  # (4,): share of the square filled, ridge clarity overall and at the core, coherence
    placement: Placement

    @property
    def partial(self) -> bool:
        return bool(self.quality[0] < _PLAIN_AREA)

    def mirrored(self) -> "Pattern":
        """The other hand's pattern, for training. It has no place in the original image."""
        points = tuple(replace(p, x=SIDE - 1 - p.x, angle=np.pi - p.angle) for p in self.singular_points)
        return replace(
            self,
            field=_mirrored(self.field),
            grain=_mirrored(self.grain),
            skeleton=np.ascontiguousarray(self.skeleton[:, ::-1]),
            singular_points=points,
        )


def _mirrored(field: Array) -> Array:
    return np.ascontiguousarray(field[:, ::-1] * MIRROR_SIGNS)


def field_of(ridges: Ridges) -> Array:
    """(rows, columns, 3) float32: cos 2t and sin 2t, both times the coherence, and how clear the ridges are.

    The last is 0 outside the print, and at least 0.25 inside.
    """
    flow = ridges.flow
    clarity = flow.mask * (0.25 + 0.75 * ridges.quality)
    return np.dstack([doubled(flow.orientation) * flow.coherence[..., None], clarity]).astype(np.float32)


def turned(field: Array, quarter_turns: int) -> Array:
    """A field turned anticlockwise. A quarter turn reverses a doubled angle."""
    sign = (-1) ** quarter_turns
    return np.rot90(field, quarter_turns) * np.array([sign, sign, 1], np.float32)


def cut(image: Array, left: int, top: int, side: int) -> Array:
    """A square of the image, with zeros past its edges."""
    square = np.zeros((side, side, *image.shape[2:]), image.dtype)
    part = image[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    square[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return square


def centroid(field: Array) -> tuple[float, float]:
    """Column and row of the middle of the print."""
    rows, columns = np.nonzero(field[..., 2])
    return (float(columns.mean()), float(rows.mean())) if len(rows) else (0.0, 0.0)


def find_core(field: Array) -> tuple[int, int]:
    """Column and row of the cell at whose top left corner the ridges arch most. Plain arches have one too.

    Arching is d(sin 2t)/dx - d(cos 2t)/dy, measured inside the print so that its edge adds nothing.
    A core that opens sideways counts too, for less.
    """
    padded = np.pad(field, ((1, 0), (1, 0), (0, 0)))
    a, b, c, d = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    inside = np.sqrt(np.sqrt((a * b * c * d)[..., 2]))
    along_x, along_y = (b + d - a - c)[..., :2], (c + d - a - b)[..., :2]
    bends = (
        np.dstack([along_x[..., 1] - along_y[..., 0], along_x[..., 0] + along_y[..., 1]]) * inside[..., None]
    )
    bends = smooth(bends, 1.5) + 2 * smooth(bends, 4.0)
    arching = 0.6 * bends[..., 0] + 0.4 * length(bends)
    x, y = centroid(field)
    rows, columns = np.ogrid[: field.shape[0], : field.shape[1]]
    central = np.exp(-((columns - x - 0.5) ** 2 + (rows - y - 0.5) ** 2) / (2 * 26**2))
    row, column = np.unravel_index(np.argmax((arching + 0.02 * inside) * central), arching.shape)
    return int(column), int(row)


def pattern_of(analysis: Analysis, quarter_turns: int = 0) -> Pattern:
    """The pattern area of the print after `quarter_turns` anticlockwise."""
    ridges = analysis.ridges
    whole = turned(field_of(ridges), quarter_turns)
    column, row = np.subtract(find_core(whole), CORE_CELL).tolist()
    field = cut(whole, column, row, CELLS)
    skeleton = cut(np.rot90(ridges.skeleton, quarter_turns), column * CELL, row * CELL, SIDE)
    rows, columns = (slice(max(first, 0), first + CELLS) for first in (row, column))
    pixels = tuple(slice(cells.start * CELL, cells.stop * CELL) for cells in (rows, columns))
    grain = grain_of(np.rot90(ridges.image, quarter_turns)[pixels], whole[rows, columns, 2] > 0)
    grain = cut(grain, min(column, 0), min(row, 0), CELLS)

    placement = _placement(analysis, quarter_turns, column * CELL, row * CELL)
    points = of_the_pattern(_singular_points(analysis, placement), field)
    return Pattern(
        field, grain, skeleton, points, _ridge_count(analysis, placement, points), _quality(field), placement
    )


def _placement(analysis: Analysis, quarter_turns: int, left: int, top: int) -> Placement:
    height, width = analysis.ridges.skeleton.shape
    (sx, sy), (x0, y0) = analysis.frame.scale, analysis.frame.offset
    matrix = np.array([[sx, 0, x0], [0, sy, y0]])
    for _ in range(quarter_turns):
        matrix = matrix @ [[0, -1, width - 1], [1, 0, 0], [0, 0, 1]]
        height, width = width, height
    return Placement(matrix @ [[1, 0, left], [0, 1, top], [0, 0, 1]], quarter_turns)


def _singular_points(analysis: Analysis, placement: Placement) -> tuple[SingularPoint, ...]:
    points = []
    for point in analysis.ridges.singular_points:
        x, y = placement.to_pattern(analysis.frame.to_original(np.array([point.x, point.y]))).tolist()
        points.append(replace(point, x=x, y=y, angle=point.angle - placement.quarter_turns * np.pi / 2))
    return tuple(points)


def of_the_pattern(points: tuple[SingularPoint, ...], field: Array) -> tuple[SingularPoint, ...]:
    """The cores and deltas that an examiner would count, and not those that a crease or smudge makes.

    Beside the main core and the first delta, a point must lie in clear ridges. A core far from the main one,
    and a delta above it, belong to no pattern; nor does a core and delta pair that cancels further out.
    """

    def apart(point: SingularPoint, xy: Array | tuple[float, float]) -> float:
        return math.dist((point.x, point.y), xy)

    def clarity(point: SingularPoint) -> float:
        around = cut(field[..., 2], round(point.x / CELL) - 2, round(point.y / CELL) - 2, 4)
        return float(around.mean()) * point.certainty if around.any() else point.certainty * _CLEAR

    cores = sorted((p for p in points if p.kind == "core"), key=lambda p: apart(p, CORE))
    deltas = [
        p
        for p in points
        if p.kind == "delta" and CORE[1] - _PAIR < p.y < SIDE and apart(p, CORE) < SIDE * 0.7
    ]
    for core in [p for p in cores if apart(p, CORE) > 2 * _PAIR]:
        nearest = min(deltas, key=lambda p: apart(p, (core.x, core.y)), default=None)
        if nearest and apart(nearest, (core.x, core.y)) < _PAIR:
            cores.remove(core)
            deltas.remove(nearest)
    cores = [p for p in cores if apart(p, CORE) < _FURTHEST_CORE]
    deltas.sort(key=clarity, reverse=True)
    return (*cores[:1], *deltas[:1], *(p for p in cores[1:] + deltas[1:] if clarity(p) >= _CLEAR))


def _ridge_count(
    analysis: Analysis, placement: Placement, points: tuple[SingularPoint, ...]
) -> RidgeCount | None:
    if sorted(point.kind for point in points) != ["core", "delta"]:
        return None
    core, delta = ((point.x, point.y) for point in sorted(points, key=lambda point: point.kind))
    crossings = placement.to_pattern(ridge_count(analysis, *placement.to_original(np.array([core, delta]))))
    return RidgeCount(core, delta, tuple(map(tuple, crossings.tolist())))


def _quality(field: Array) -> Array:
    clarity = field[..., 2]
    cells = np.count_nonzero(clarity)
    at_core = clarity[NEAR_CORE].mean()
    overall, coherence = (total.sum() / max(cells, 1) for total in (clarity, length(field)))
    return np.array([cells / CELLS**2, overall, at_core, coherence], np.float32)
