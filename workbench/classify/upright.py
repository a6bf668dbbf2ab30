"""Which way up a print lies, and whether it can be classified at all."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.classify.pattern import Pattern, centroid, cut, turned
from workbench.classify.priors import log_normalised
from workbench.models import run_network
from workbench.prints import Array
from workbench.ridges.grids import shrink

CELLS = 80
NOT_A_PRINT = 4  # the network's last output; the others are the quarter turns that the print needs
_AS_GIVEN = np.log([20.0, 1.0, 1.0, 1.0])  # odds: most prints are scanned upright
_FOREIGN = 0.35  # probability of "not a print" from which the answer is "don't know"
_GUESS, _UNSURE = 0.25, 0.7  # sureness of the way up: at chance, and below that of 99% of rolled prints
_MURKY = 0.45  # clarity times coherence, likewise
_FRAGMENT = 0.1  # of the pattern area: about 160 x 160 px, or 8 x 8 mm


@dataclass(frozen=True)
class WayUp:
    quarter_turns: int  # anticlockwise, that bring the print upright
    sureness: float  # probability of the likeliest turn
    foreign: float  # probability that the lines are not a print's


def overview(field: Array) -> Array:
    """(40, 40, 3): the field around the middle of the print, in 16 px blocks."""
    left, top = (round(middle + 0.5) - CELLS // 2 for middle in centroid(field))
    return shrink(cut(field, left, top, CELLS), 2)


def find_way_up(model: Path, overview: Array) -> WayUp:
    """The network sees all four turns, so that its answer turns with the print."""
    views = np.stack([turned(overview, turns).transpose(2, 0, 1) for turns in range(4)])
    (logits,) = run_network(model, np.ascontiguousarray(views))
    votes = log_normalised(logits)
    needed = np.mean([np.roll(votes[turns, :NOT_A_PRINT], turns) for turns in range(4)], axis=0)
    foreign = float(np.exp(votes[:, NOT_A_PRINT]).mean())
    return WayUp(int(np.argmax(needed + _AS_GIVEN)), float(np.exp(needed.max())), foreign)


def is_fragment(pattern: Pattern) -> bool:
    return bool(pattern.quality[0] < _FRAGMENT)


def why_unknown(pattern: Pattern, way_up: WayUp) -> str:
    """The reason to answer "don't know", or ""."""
    _, clarity, _, coherence = pattern.quality
    if is_fragment(pattern):
        return "too little ridge skin shows for a pattern class"
    if way_up.foreign > _FOREIGN or way_up.sureness < _GUESS:
        return "the lines do not flow as a finger's pattern does"
    if way_up.sureness < _UNSURE and clarity * coherence < _MURKY:
        return "no pattern can be made out in the unclear lines"
    return ""
