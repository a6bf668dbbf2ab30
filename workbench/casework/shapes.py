"""How marks, pairs and regions are drawn, in the window and in the report.

The symbol gives the kind and the colour the confidence. A machine's mark is small and hollow, a corrected
one has a ring around it, and a manual one is filled. A letter beside the examiner's marks repeats the colour.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from workbench.casework.marks import Mark, Point
from workbench.layers import palette
from workbench.layers.geometry import bearing, directions, edges, place
from workbench.layers.minutiae import TAIL
from workbench.layers.shapes import Colour, Labels, Markers, Segments, Shape, Symbol
from workbench.prints import WORKING_PPI, Array

GYRO: dict[str, Colour] = {
    "green": palette.GREEN,
    "yellow": palette.YELLOW,
    "red": (220, 38, 50, 255),
    "orange": palette.ORANGE,
}
SYMBOLS: dict[str, Symbol] = {
    "ending": "circle",
    "bifurcation": "square",
    "minutia": "diamond",
    "core": "star",
    "delta": "up",
}
KEY = (
    "Circle: ending. Square: bifurcation. Diamond: type unknown. Star: core. Triangle: delta. "
    "Small and hollow: the machine's or the file's. Ringed: corrected. Filled: manual. "
    "Green, yellow (Y) and red (R): high, medium and low confidence. Orange (O): first marked in comparison."
)


def positions(marks: Iterable[Mark]) -> Array:
    return np.array([mark.xy for mark in marks], float).reshape(-1, 2)


def tail_ends(marks: Sequence[Mark], ppi: float) -> Array:
    reach = TAIL * ppi / WORKING_PPI
    return positions(marks) + reach * directions(np.array([mark.angle for mark in marks], float))


def _describe(marks: Sequence[Mark], index: int) -> str:
    mark = marks[index]
    when = ", first marked in comparison" if mark.in_comparison else ""
    return (
        f"{mark.kind.capitalize()} {mark.id}: {mark.origin}\n"
        f"{place(np.array(mark.xy))}, direction {bearing(mark.angle)}\nconfidence {mark.confidence}{when}"
    )


def mark_shapes(marks: Iterable[Mark], ppi: float) -> list[Shape]:
    groups: dict[tuple[str, str, str], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.kind, mark.colour, mark.origin].append(mark)
    shapes: list[Shape] = []
    for (kind, name, origin), group in groups.items():
        xy, colour, own = positions(group), GYRO[name], group[0].is_own
        size = (9 if origin == "manual" else 7) * (1 if group[0].is_minutia else 2)
        describe: Callable[[int], str] = partial(_describe, group)
        shapes.append(Segments(np.stack([xy, tail_ends(group, ppi)], axis=1), colour, 2 if own else 1.2))
        shapes.append(Markers(xy, SYMBOLS[kind], colour, size, origin == "manual", describe))
        if origin == "corrected":
            shapes.append(Markers(xy, "circle", colour, size + 9))
        if own and name != "green":
            shapes.append(Labels(xy, (name[0].upper(),) * len(group), colour))
    return shapes


def numbered(marks: Sequence[Mark]) -> list[Shape]:
    """One print's side of the charted pairs."""
    xy = positions(marks)
    texts = tuple(str(number) for number in range(1, len(marks) + 1))
    return [Markers(xy, "diamond", palette.SKY, 20), Labels(xy, texts, palette.SKY)]


def region_shapes(region: Sequence[Point]) -> list[Shape]:
    return [Segments(edges(np.array([region], float)), palette.SKY, 2)] if region else []
