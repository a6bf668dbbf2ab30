"""What classification finds.

Every classifier reads the same square of the working image, upright and centred on the pattern.
Evidence is in that square's pixels, and `Placement.to_original` maps it to the original image.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.classify.parameters import ClassifyParameters, Decision
from workbench.prints import Array

TURNING_KINDS = ("left", "right", "top", "bottom", "curvature")
_LYING = {1: "lies on its side", 2: "is upside down", 3: "lies on its side"}
_TURNED = {1: "90 degrees anticlockwise", 2: "180 degrees", 3: "90 degrees clockwise"}


@dataclass(frozen=True, eq=False)
class Placement:
    """Where the classified square lies in the original image."""

    matrix: Array  # (2, 3): original = matrix @ (x, y, 1)
    quarter_turns: int  # anticlockwise, that brought the print upright

    def to_original(self, xy: Array) -> Array:
        """Map points of any shape (..., 2)."""
        return (np.asarray(xy) @ self.matrix[:, :2].T + self.matrix[:, 2]).astype(np.float32)

    def to_pattern(self, xy: Array) -> Array:
        return (np.asarray(xy) - self.matrix[:, 2]) @ np.linalg.inv(self.matrix[:, :2]).T


@dataclass(frozen=True, eq=False)
class Fiducials:
    """Where one set of parallel lines crosses the skeleton: n crossings, line by line and in order."""

    lines: Array  # (rows, 2, 2): each line's first and last crossing
    starts: Array  # (rows + 1,) int: line i has crossings starts[i] to starts[i + 1]
    xy: Array  # (n, 2)
    frames: Array  # (n, 4): px since the last crossing, angle to the line, its change, curvature (rad/px)


@dataclass(frozen=True, eq=False)
class TurningPoints:
    xy: Array  # (n, 2), sorted by kind
    kind: Array  # (n,) index into TURNING_KINDS


@dataclass(frozen=True, eq=False)
class Pseudoridges:
    traces: tuple[Array, ...]  # each (n, 2)
    lobe: Array | None  # (n, 2): the concave-upward part of a trace, which is evidence for a whorl
    lobes: int  # how many traces have such a part


@dataclass(frozen=True)
class RidgeCount:
    """The ridges between a loop's core and its delta."""

    core: tuple[float, float]
    delta: tuple[float, float]
    crossings: tuple[tuple[float, float], ...]

    @property
    def count(self) -> int:
        return len(self.crossings)


@dataclass(frozen=True, eq=False)
class Features:
    """What the classifiers measured on the ridges, before any model."""

    horizontal: Fiducials
    vertical: Fiducials
    turning_points: TurningPoints
    pseudoridges: Pseudoridges
    ridge_count: RidgeCount | None  # where the singular points are those of a loop


_NO_LINES = Fiducials(np.zeros((0, 2, 2)), np.zeros(1, int), np.zeros((0, 2)), np.zeros((0, 4)))
_NO_POINTS = TurningPoints(np.zeros((0, 2)), np.zeros(0, int))
_NO_FEATURES = Features(_NO_LINES, _NO_LINES, _NO_POINTS, Pseudoridges((), None, 0), None)


@dataclass(frozen=True, eq=False)
class Scores:
    """Every classifier's output for one print. `decide` needs only the fields that have no default."""

    likelihoods: dict[str, dict[str, float]]  # classifier -> class -> value; each row sums to 1
    raw: Array = field(repr=False)  # (classifiers, classes) log scores before calibration
    quality: Array = field(repr=False)  # the four measures that the neural fusion reads
    partial: bool  # it shows no more than a plain impression does
    unknown: str  # why the print cannot be classified, or ""
    models: Path  # the model set's folder
    as_trained: bool = True  # False if the parameters differ from those that the models were trained with
    parameters: ClassifyParameters = field(default=ClassifyParameters(), repr=False)
    placement: Placement = field(default=Placement(np.eye(2, 3), 0), repr=False)
    features: Features = field(default=_NO_FEATURES, repr=False)
    evidence: dict[str, Any] = field(default_factory=dict, repr=False)  # classifier -> its own record

    def without_evidence(self) -> "Scores":
        """A copy of a few kilobytes that can be decided again, but not drawn."""
        features = replace(_NO_FEATURES, ridge_count=self.features.ridge_count)
        return replace(self, features=features, evidence={})


@dataclass(frozen=True)
class OperatingPoint:
    """What a back-off setting costs, measured on prints that the models were not fitted on."""

    threshold: float
    error: float  # weighted share of prints whose set misses their class
    efficiency: float  # 1 / the mean share of a database searched


@dataclass(frozen=True, eq=False)
class Curve:
    """Operating points as parallel arrays, from the narrowest sets (most error) to the widest."""

    threshold: Array
    error: Array
    efficiency: Array

    def at(self, accepted_error: float) -> OperatingPoint:
        """The most efficient point within the accepted error."""
        index = int(np.argmax(self.error <= accepted_error))
        return OperatingPoint(*(float(axis[index]) for axis in (self.threshold, self.error, self.efficiency)))


@dataclass(frozen=True, eq=False)
class Classification:
    """The verdict on one print. "Don't know" has no top class, and every class in its back-off set."""

    posterior: dict[str, float]
    top: str | None
    backoff: tuple[str, ...]  # most probable first
    searched: float  # share of a database that the back-off set covers
    unknown: str  # why there is no top class, or ""
    curve: Curve = field(repr=False)
    operating_point: OperatingPoint
    decision: Decision = field(repr=False)
    scores: Scores = field(repr=False)

    @property
    def likelihoods(self) -> dict[str, dict[str, float]]:
        return self.scores.likelihoods

    @property
    def ridge_count(self) -> int | None:
        """From core to delta, for a loop that shows both."""
        counted = self.scores.features.ridge_count
        return counted.count if counted and self.top in ("L", "R") else None

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences to show beside the verdict."""
        scores, notes = self.scores, []
        if self.unknown:
            return (f"Don't know: {self.unknown}.",)
        if turns := scores.placement.quarter_turns:
            notes.append(f"The print {_LYING[turns]}: turned {_TURNED[turns]} for classification.")
        if len(self.backoff) == len(self.posterior):
            notes.append("Don't know: no class can be ruled out at this accepted error.")
        if scores.partial:
            notes.append("A plain or partial impression: back-off is set as measured on cropped prints.")
        if not scores.as_trained:
            notes.append("The models were trained with other parameters, so the stated error may not hold.")
        return tuple(notes)
