"""The examiner's rules: count the cores and deltas, then see which side a loop's delta lies on."""

import math
from bisect import bisect

from workbench.classify.pattern import Pattern
from workbench.classify.records import Features

_SIDES = ("on the left of the core's axis", "on the core's axis", "on the right of the core's axis")
_COUNTS = ("at most one ridge", "2 or 3 ridges", "4 to 6 ridges", "7 or more ridges")
_COUNT_STEPS = (2, 4, 7)
_OPENINGS = ("to the left", "straight down", "to the right")
_ON_AXIS = math.radians(20)
_STRAIGHT_DOWN = math.radians(8)

FINDINGS = (
    "no core and no delta",
    "one delta and no core",
    "two cores",
    "two deltas",
    "two cores and two deltas",
    "more cores or deltas than any pattern has",
    "one core, which opens upward",
    *(f"no delta, and one core that opens {opening}" for opening in _OPENINGS),
    *(f"one core and one delta {side}, with {count} between" for side in _SIDES for count in _COUNTS),
)


def _describe(pattern: Pattern) -> str:
    cores, deltas = ([p for p in pattern.singular_points if p.kind == kind] for kind in ("core", "delta"))
    if max(len(cores), len(deltas)) > 2:
        return "more cores or deltas than any pattern has"
    if twos := [name for name, found in (("two cores", cores), ("two deltas", deltas)) if len(found) == 2]:
        return " and ".join(twos)
    if not cores:
        return "one delta and no core" if deltas else "no core and no delta"
    core = cores[0]
    if math.sin(core.angle) < -0.3:
        return "one core, which opens upward"
    if pattern.ridge_count is None:
        lean = math.remainder(math.pi / 2 - core.angle, math.tau)
        return (
            f"no delta, and one core that opens {_OPENINGS[bisect((-_STRAIGHT_DOWN, _STRAIGHT_DOWN), lean)]}"
        )
    bearing = math.atan2(deltas[0].y - core.y, deltas[0].x - core.x)
    side = _SIDES[bisect((-_ON_AXIS, _ON_AXIS), math.remainder(core.angle - bearing, math.tau))]
    count = _COUNTS[bisect(_COUNT_STEPS, pattern.ridge_count.count)]
    return f"one core and one delta {side}, with {count} between"


def finding(pattern: Pattern, features: Features) -> int:
    """An index into `FINDINGS`."""
    return FINDINGS.index(_describe(pattern))
