"""Marks on one print, and where each came from. Positions are in the original's pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import dist
from typing import Any, Literal

import cv2
import numpy as np

from workbench.layers.geometry import bearing
from workbench.prints import WORKING_PPI, Array, Minutiae, Print, SingularPoint
from workbench.ridges.records import Analysis

Point = tuple[float, float]
Kind = Literal["ending", "bifurcation", "minutia", "core", "delta"]  # "minutia": of unknown type
Origin = Literal["machine", "imported", "corrected", "manual"]
Confidence = Literal["green", "yellow", "red"]
Value = Literal["", "value for identification", "value for exclusion only", "no value"]

MINUTIA_KINDS: tuple[Kind, ...] = ("minutia", "ending", "bifurcation")  # in the order of `MinutiaKind`
RELIABILITY: dict[Confidence, float] = {"green": 1.0, "yellow": 0.7, "red": 0.4}
SAME_PLACE = 10.0  # px at 500 ppi, about one ridge


@dataclass(frozen=True)
class Mark:
    id: int
    kind: Kind
    x: float
    y: float
    angle: float
    origin: Origin = "manual"
    confidence: Confidence = "green"
    reliability: float = 1.0  # what the matcher is told
    in_comparison: bool = False  # first marked with the other print in view
    proposed: tuple[Kind, float, float, float] | None = None  # kind, x, y and angle before any correction

    def __post_init__(self) -> None:
        vars(self).update(x=float(self.x), y=float(self.y), angle=float(self.angle))  # as JSON returns them

    @property
    def xy(self) -> Point:
        return self.x, self.y

    @property
    def is_minutia(self) -> bool:
        return self.kind in MINUTIA_KINDS

    @property
    def is_own(self) -> bool:
        """Whether the examiner made or changed it."""
        return self.origin in ("corrected", "manual")

    @property
    def colour(self) -> str:
        """Its GYRO colour."""
        return "orange" if self.in_comparison else self.confidence

    def changed(self, **changes: Any) -> "Mark":
        """The mark after an examiner's edit. What was proposed is kept beside the correction."""
        mark = replace(self, **changes)
        if not self.is_own:
            mark = replace(mark, origin="corrected", proposed=(self.kind, self.x, self.y, self.angle))
        return replace(mark, angle=mark.angle % (2 * np.pi), reliability=RELIABILITY[mark.confidence])

    def __str__(self) -> str:
        return f"{self.kind} {self.id} at ({self.x:.0f}, {self.y:.0f}), {bearing(self.angle)}, {self.colour}"


@dataclass(frozen=True)
class Markup:
    """One examiner's analysis of one print."""

    marks: tuple[Mark, ...] | None = None  # None until first edited: the machine's proposals stand
    deleted: tuple[Mark, ...] = ()
    region: tuple[Point, ...] = ()  # corners of the region of interest
    pattern: Literal["", "A", "T", "L", "R", "W", "?"] = ""
    value: Value = ""
    notes: str = ""

    @property
    def next_id(self) -> int:
        return 1 + max((mark.id for mark in (*(self.marks or ()), *self.deleted)), default=0)

    def features(self) -> tuple[Minutiae, tuple[SingularPoint, ...]]:
        """The marks within the region, as the matcher and the classifiers take them."""
        marks = self.marks or ()
        if self.region:
            marks = tuple(compress(marks, _within(self.region, marks)))
        minutiae = [mark for mark in marks if mark.is_minutia]
        return Minutiae.of(
            [mark.xy for mark in minutiae],
            [mark.angle for mark in minutiae],
            [MINUTIA_KINDS.index(mark.kind) for mark in minutiae],
            [mark.reliability for mark in minutiae],
        ), tuple(
            SingularPoint("core" if mark.kind == "core" else "delta", *mark.xy, mark.angle, mark.reliability)
            for mark in marks
            if not mark.is_minutia
        )

    def renewed(self, proposals: Sequence[Mark], ppi: float, paired: Iterable[int]) -> "Markup":
        """With new proposals for the untouched ones, except where the examiner has marked or deleted."""
        held = set(paired)
        kept = [mark for mark in self.marks or () if mark.is_own or mark.id in held]
        taken = [(mark.is_minutia, mark.xy) for mark in (*kept, *self.deleted)]
        taken += [(mark.is_minutia, mark.proposed[1:3]) for mark in (*kept, *self.deleted) if mark.proposed]
        reach = SAME_PLACE * ppi / WORKING_PPI
        free = [
            mark
            for mark in proposals
            if not any(sort == mark.is_minutia and dist(xy, mark.xy) < reach for sort, xy in taken)
        ]
        return replace(self, marks=(*kept, *(replace(m, id=n) for n, m in enumerate(free, self.next_id))))


def marks_of(minutiae: Minutiae, origin: Origin, first_id: int = 1) -> list[Mark]:
    columns = (
        minutiae.kind.tolist(),
        minutiae.xy.tolist(),
        minutiae.angle.tolist(),
        minutiae.reliability.tolist(),
    )
    return [
        Mark(number, MINUTIA_KINDS[kind], x, y, angle, origin, _confidence(reliability), reliability)
        for number, (kind, (x, y), angle, reliability) in enumerate(zip(*columns, strict=True), first_id)
    ]


def proposals_of(analysis: Analysis) -> tuple[Mark, ...]:
    """The minutiae, cores and deltas that the software found, or that came with the file."""
    marks = marks_of(analysis.minutiae, "machine" if analysis.print.minutiae is None else "imported")
    for number, point in enumerate(analysis.singular_points, len(marks) + 1):
        sure = float(point.certainty)
        marks.append(
            Mark(number, point.kind, point.x, point.y, point.angle, "machine", _confidence(sure), sure)
        )
    return tuple(marks)


def _confidence(reliability: float) -> Confidence:
    return "green" if reliability >= 2 / 3 else "yellow" if reliability >= 1 / 3 else "red"


def nearest(marks: Iterable[Mark], xy: Point, reach: float) -> Mark | None:
    found = min(marks, key=lambda mark: dist(mark.xy, xy), default=None)
    return found if found and dist(found.xy, xy) <= reach else None


def machine_pairs(
    pairs: Array, minutiae: Sequence[Minutiae], marks: Sequence[Sequence[Mark]]
) -> list[tuple[int, int]]:
    """The matcher's (p, 2) indices into two prints' `minutiae`, as the ids of the marks in those places."""
    ids = []
    for side in (0, 1):
        candidates = [mark for mark in marks[side] if mark.is_minutia]
        if not candidates:
            return []
        places = np.array([mark.xy for mark in candidates])
        closest = np.linalg.norm(minutiae[side].xy[pairs[:, side], None] - places, axis=2).argmin(axis=1)
        ids.append([candidates[index].id for index in closest])
    return list(zip(*ids, strict=True))


def _within(region: Sequence[Point], marks: Sequence[Mark]) -> list[bool]:
    corners = np.array(region, np.float32)
    return [cv2.pointPolygonTest(corners, mark.xy, False) >= 0 for mark in marks]


def confined(region: Sequence[Point], whole: Print) -> Print:
    """A copy of the same size that is blank outside the region."""
    inside = cv2.fillPoly(np.zeros(whole.pixels.shape, np.uint8), [np.rint(region).astype(np.int32)], 1)
    pixels = np.where(inside, whole.pixels, np.uint8(cv2.mean(whole.pixels, inside)[0]))
    minutiae = whole.minutiae
    if minutiae is not None:
        minutiae = minutiae.select(np.array(_within(region, marks_of(minutiae, "imported")), bool))
    return replace(whole, pixels=pixels, minutiae=minutiae)
