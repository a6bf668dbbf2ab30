"""An HMM's evidence: its crossings, by the class that they favour and by their state."""

from functools import partial

import numpy as np

from workbench.classify import Classification
from workbench.classify.hmm import STATES, Alignment
from workbench.layers.evidence_parts import Explanation, favourite, listed
from workbench.layers.palette import BLUE, GREEN, GREY, ORANGE, PURPLE, VERMILION, faded, ramp_colour
from workbench.layers.shapes import Colour, Markers, Segments, Shape, Symbol
from workbench.prints import CLASS_NAMES, CLASSES, Array

Look = tuple[str, Colour, Symbol]
_CLASS_LOOKS: tuple[tuple[Colour, Symbol], ...] = (
    (GREEN, "square"),
    (PURPLE, "up"),
    (BLUE, "left"),
    (ORANGE, "right"),
    (VERMILION, "circle"),
)
_MARGIN = 0.2  # in log likelihood, by which a crossing's class must beat the next


def _describe(found: Alignment, best: int, numbers: Array, index: int) -> str:
    at = numbers[index]
    where = f"Row model {found.row_model[best, at] + 1}, state {found.state[best, at] + 1}"
    return f"{where} of {CLASS_NAMES[CLASSES[best]]}\nLog likelihood: {listed(found.fit[:, at], '.1f')}"


def _by_class(found: Alignment) -> tuple[Array, list[Look], str]:
    ranked = np.sort(found.fit, axis=0)
    group = np.where(ranked[-1] - ranked[-2] >= _MARGIN, found.fit.argmax(axis=0), len(CLASSES))
    looks: list[Look] = [(CLASS_NAMES[c], *look) for c, look in zip(CLASSES, _CLASS_LOOKS, strict=True)]
    counts = np.bincount(group, minlength=len(CLASSES))[: len(CLASSES)]
    text = f"Each crossing shows the class whose model fits it best: {listed(counts, 'd')} of {len(group)}."
    return group, [*looks, ("no preference", GREY, "plus")], f"{text}\nThe next page shows their states."


def _by_state(found: Alignment, best: int) -> tuple[Array, list[Look], str]:
    looks: list[Look] = [
        (f"state {state + 1}", ramp_colour(state / (STATES - 1)), "square" if state % 2 else "circle")
        for state in range(STATES)
    ]
    text = f"Each crossing shows its state on the best path through the {CLASS_NAMES[CLASSES[best]]} model."
    return found.state[best], looks, text


def explain_hmm(direction: str, classification: Classification, page: int) -> Explanation:
    scores, name = classification.scores, f"hmm_{direction}"
    found, best, lines = (
        scores.evidence[name],
        favourite(classification, name),
        getattr(scores.features, direction),
    )
    group, looks, text = _by_state(found, best) if page else _by_class(found)
    shapes: list[Shape] = [Segments(scores.placement.to_original(lines.lines), faded(GREY, 120))]
    for number, (_, colour, symbol) in enumerate(looks):
        members = np.flatnonzero(group == number)
        xy = scores.placement.to_original(lines.xy[members])
        shapes.append(Markers(xy, symbol, colour, 6, True, partial(_describe, found, best, members)))
    return Explanation(shapes, text, tuple((label, colour) for label, colour, _ in looks))
