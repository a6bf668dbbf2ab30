"""The match-ready form of an analysis: minutiae with their codes, and four bytes for each cell of ridges."""

import io
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from workbench.errors import FormatError
from workbench.match import descriptor
from workbench.match.rings import ring_layout
from workbench.models import SHIPPED, model_version
from workbench.prints import Array
from workbench.ridges import Analysis, network_flow
from workbench.ridges.records import CELL, Ridges

MOST_MINUTIAE = 200  # the most reliable ones are matched
NEIGHBOURS = 12  # a framework grows from a minutia to this many nearest ones
PERIOD_STEPS = 12  # a cell's period byte counts twelfths of a pixel
# Pressure turns an ending into a bifurcation a little way behind it. This many px bring the kinds together.
_TO_MIDDLE = np.array([0, -2, 1], np.float32)
_FORMAT = 1
_HEADER = struct.Struct("<HHHHiif?")  # format, minutiae, rows, columns, origin, ring width, has ridges


@dataclass(frozen=True, eq=False)
class Template:
    """Positions are working pixels, less `origin`."""

    points: Array  # (n, 7) float32: x, y, cos, sin, reliability, kind, distance to a core
    codes: Array  # (n, 2) uint64
    source: Array  # (n,) uint16: each one's index in the analysis; they are sorted by falling reliability
    neighbours: Array  # (n, NEIGHBOURS) uint8, nearest first; filled up with the minutia itself
    cells: Array  # (rows, columns, 4) uint8: orientation (256 to pi), weight (0 outside), period, phase
    origin: tuple[int, int]
    ring_width: float
    has_ridges: bool

    def __len__(self) -> int:
        return len(self.points)

    @property
    def xy(self) -> Array:
        return self.points[:, :2]

    @property
    def angle(self) -> Array:
        return np.arctan2(self.points[:, 3], self.points[:, 2])

    @cached_property
    def summary(self) -> tuple[int, ...]:
        """Minutiae, rows, columns, cells in the mask, ring width, an ordering key, and `has_ridges`."""
        key = blake2b(self.points.tobytes() + self.codes.tobytes(), digest_size=7).digest()
        area = int(np.count_nonzero(self.cells[..., 1]))
        return (
            len(self),
            *self.cells.shape[:2],
            area,
            round(self.ring_width),
            int.from_bytes(key),
            self.has_ridges,
        )

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(
            _FORMAT, len(self), *self.cells.shape[:2], *self.origin, self.ring_width, self.has_ridges
        )
        arrays = (self.points, self.codes, self.source, self.neighbours, self.cells)
        return header + b"".join(array.tobytes() for array in arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Kernels do not check their indices, so this refuses whatever could lead them astray."""
        try:
            version, n, rows, columns, left, top, ring_width, has_ridges = _HEADER.unpack_from(data)
            stream = io.BytesIO(data[_HEADER.size :])
            points = np.frombuffer(stream.read(28 * n), "<f4").reshape(n, 7)
            codes = np.frombuffer(stream.read(16 * n), "<u8").reshape(n, 2)
            source = np.frombuffer(stream.read(2 * n), "<u2").reshape(n)
            neighbours = np.frombuffer(stream.read(NEIGHBOURS * n), "u1").reshape(n, NEIGHBOURS)
            cells = np.frombuffer(stream.read(), "u1").reshape(rows, columns, 4)
        except (struct.error, ValueError) as error:
            raise FormatError("A stored template is damaged.") from error
        in_range = n <= MOST_MINUTIAE and (neighbours < n).all() and (np.abs(points) < 1e6).all()
        if version != _FORMAT or not in_range or not 1 <= ring_width < 1e6:
            raise FormatError("A stored template is damaged, or is from another version.")
        return cls(points, codes, source, neighbours, cells, (left, top), ring_width, has_ridges)


class Pack(NamedTuple):
    """Many templates end to end, for the kernels."""

    points: Array
    codes: Array
    neighbours: Array
    cells: Array  # (all cells, 4)
    table: Array  # (templates, 9) int64: the first minutia, the first cell, then `Template.summary`


def pack(templates: Sequence[Template]) -> Pack:
    table, minutiae, cells = [], 0, 0
    for t in templates:
        table.append((minutiae, cells, *t.summary))
        minutiae, cells = minutiae + len(t.points), cells + t.cells.size // 4
    return Pack(
        np.concatenate([t.points for t in templates]),
        np.concatenate([t.codes for t in templates]),
        np.concatenate([t.neighbours for t in templates]),
        np.concatenate([t.cells.reshape(-1, 4) for t in templates]),
        np.array(table, np.int64),
    )


def _cells(ridges: Ridges, rows: slice, columns: slice) -> Array:
    """The phase is that of the ridge wave at the cell's centre, advancing to the right of the flow."""
    flow = ridges.flow
    steps = np.rint(flow.orientation[rows, columns] * (256 / np.pi)) % 256
    orientation, period = steps * np.float32(np.pi / 256), flow.period[rows, columns]
    middle = (CELL // 2 - 1, CELL // 2)
    a, b, c, d = (
        ridges.enhanced[y::CELL, x::CELL][rows, columns].astype(np.float32) for y in middle for x in middle
    )
    slope = (c + d - a - b) * np.cos(orientation) - (b + d - a - c) * np.sin(orientation)
    phase = np.arctan2(-slope * period / np.pi, a + b + c + d) * (128 / np.pi)
    clear = ridges.quality if ridges.quality.any() else flow.coherence * 0.2  # a template has no ridges
    weight = (1 + 254 * clear[rows, columns]) * flow.mask[rows, columns]
    return np.dstack([steps, weight, period * PERIOD_STEPS + 0.5, np.rint(phase) % 256]).astype(np.uint8)


def _neighbours(xy: Array) -> Array:
    count = len(xy)
    apart = np.subtract.outer(xy[:, 0], xy[:, 0]) ** 2 + np.subtract.outer(xy[:, 1], xy[:, 1]) ** 2
    nearest = np.argsort(apart, axis=1)[:, 1 : NEIGHBOURS + 1]
    neighbours = np.arange(count, dtype=np.uint8).repeat(NEIGHBOURS).reshape(count, NEIGHBOURS)
    neighbours[:, : nearest.shape[1]] = nearest
    return neighbours


def make_template(ridges: Ridges, folder: Path = SHIPPED) -> Template:
    """`folder` holds the descriptor network."""
    source = np.argsort(-ridges.minutiae.reliability, kind="stable")[:MOST_MINUTIAE]
    minutiae = ridges.minutiae.select(source)
    left, top, width, height = cv2.boundingRect(ridges.flow.mask.view(np.uint8))
    origin = (left * CELL, top * CELL)
    *_, to_core, ring_width = ring_layout(ridges.singular_points, minutiae.xy)
    heading = np.column_stack([np.cos(minutiae.angle), np.sin(minutiae.angle)])
    xy = minutiae.xy + _TO_MIDDLE[minutiae.kind, None] * heading - origin
    points = np.column_stack([xy, heading, minutiae.reliability, minutiae.kind, to_core])
    return Template(
        points.astype(np.float32),
        descriptor.describe(minutiae, ridges.flow, folder),
        source.astype(np.uint16),
        _neighbours(minutiae.xy),
        _cells(ridges, slice(top, top + height), slice(left, left + width)),
        origin,
        ring_width,
        has_ridges=bool(ridges.quality.any()),
    )


_made: WeakKeyDictionary[Analysis, Template] = WeakKeyDictionary()


def template(analysis: Analysis) -> Template:
    """The template of an analysis, made once."""
    if analysis not in _made:
        _made[analysis] = make_template(analysis.ridges)
    return _made[analysis]


def template_version() -> str:
    """Templates can be compared only with those of the same version."""
    return f"{_FORMAT}-{model_version(SHIPPED / network_flow.MODEL, SHIPPED / descriptor.MODEL)}"
