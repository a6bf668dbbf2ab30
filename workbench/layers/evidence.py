"""Why each classifier voted as it did: shapes on the print, and the same in words."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.classify import TITLES, Classification
from workbench.classify.findings import Finding
from workbench.classify.network import Activation
from workbench.classify.pattern import CORE, SIDE
from workbench.classify.pnn import BLOCK, CENTRES, Registered
from workbench.layers.evidence_hmm import explain_hmm
from workbench.layers.evidence_parts import Explanation, favourite, listed
from workbench.layers.evidence_trees import explain_trees
from workbench.layers.geometry import chain, directions, edges
from workbench.layers.palette import BLUE, GREEN, GREY, ORANGE, SKY, VERMILION, faded, ramp, ramp_colour
from workbench.layers.shapes import Labels, Markers, Raster, Segments, Shape
from workbench.prints import CLASS_NAMES, CLASSES, Array, SingularPoint
from workbench.ridges.grids import grow, halved, length

__all__ = ["Explanation", "explain", "ridge_count_shapes"]

_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def explain(classification: Classification, name: str, tree: int = 0) -> Explanation:
    """The evidence of the classifier `name`. `tree` picks one of the explanation's `pages`."""
    if name not in classification.scores.evidence:
        return Explanation([], " ".join(classification.notes) or "No evidence was kept for this print.")
    found = _EXPLAINERS[name](classification, tree % _pages(classification, name))
    likelihoods = classification.likelihoods[name]
    best = max(likelihoods, key=lambda letter: likelihoods[letter])
    verdict = f"{TITLES[name]}: {CLASS_NAMES[best]} is likeliest ({min(likelihoods[best], 0.99):.0%})."
    return Explanation(found.shapes, f"{verdict}\n{found.text}", found.key, _pages(classification, name))


def _pages(classification: Classification, name: str) -> int:
    if name == "trees":
        return len(classification.scores.evidence[name].leaves)
    return 2 if name.startswith("hmm") else 1


def ridge_count_shapes(classification: Classification) -> list[Shape]:
    """A loop's line from core to delta, the ridges that it crosses, and their number."""
    return [] if classification.ridge_count is None else _counted_line(classification)


def _counted_line(classification: Classification) -> list[Shape]:
    counted, place = classification.scores.features.ridge_count, classification.scores.placement.to_original
    if counted is None:
        return []
    ends, crossings = (
        place(np.array([counted.core, counted.delta])),
        place(np.reshape(counted.crossings, (-1, 2))),
    )
    return [
        Segments(ends[None], ORANGE, 1.5),
        Markers(crossings, "diamond", ORANGE, 6, True, lambda i: f"Ridge {i + 1} of {counted.count}"),
        Labels(ends.mean(axis=0, keepdims=True), (f"ridge count {counted.count}",), ORANGE),
    ]


def _frequencies(found: Finding) -> str:
    shares = listed(found.shares, ".0%")
    return f"Found: {found.text}.\nShare of each class's training prints that gave this: {shares}."


def _describe_point(point: SingularPoint, _: int) -> str:
    return f"{point.kind.capitalize()}, certainty {point.certainty:.2f}"


def _rules(classification: Classification, _: int) -> Explanation:
    found: Finding = classification.scores.evidence["rules"]
    place, shapes = classification.scores.placement.to_original, _counted_line(classification)
    for point in found.singular_points:
        xy, describe = np.array([[point.x, point.y]]), partial(_describe_point, point)
        if point.kind == "core":
            axis = np.stack([xy, xy + 60 * directions(np.array(point.angle))], axis=1)
            shapes += [
                Segments(place(axis), VERMILION, 2),
                Markers(place(xy), "circle", VERMILION, 18, describe=describe),
            ]
        else:
            shapes.append(Markers(place(xy), "up", BLUE, 18, describe=describe))
    counted = classification.scores.features.ridge_count
    count = f"\nRidges between core and delta: {counted.count}." if counted else ""
    key = (("core and its axis", VERMILION), ("delta", BLUE), ("ridges counted", ORANGE))
    return Explanation(shapes, _frequencies(found) + count, key)


def _pseudoridge(classification: Classification, _: int) -> Explanation:
    traced, place = classification.scores.features.pseudoridges, classification.scores.placement.to_original
    pieces = np.concatenate([np.zeros((0, 2, 2)), *map(chain, traced.traces)])
    shapes: list[Shape] = [Segments(place(pieces), faded(SKY, 110))]
    if traced.lobe is not None:
        shapes.append(Segments(place(chain(traced.lobe)), VERMILION, 3.5))
    text = f"{traced.lobes} of {len(traced.traces)} traces curve upward on both sides, as only a whorl's do."
    found = _frequencies(classification.scores.evidence["pseudoridge"])
    return Explanation(shapes, f"{text}\n{found}", (("pseudoridge", SKY), ("deciding lobe", VERMILION)))


def _pnn(classification: Classification, _: int) -> Explanation:
    found: Registered = classification.scores.evidence["pnn"]
    place, strength = classification.scores.placement.to_original, length(found.grid)
    reach = directions(halved(found.grid)) * (strength * BLOCK / 2)[..., None]
    strokes, heavy = np.stack([CENTRES - reach, CENTRES + reach], axis=2), found.weights >= 0.25
    first, last = CENTRES[0, 0] - BLOCK / 2, CENTRES[-1, -1] + BLOCK / 2
    shapes: list[Shape] = [
        Segments(place(edges((first + _CORNERS * (last - first))[None])), GREY),
        Segments(place(strokes[~heavy & (strength > 0)]), SKY, 1.2),
        Segments(place(strokes[heavy & (strength > 0)]), ORANGE, 2.2),
        Markers(place(CORE[None]), "plus", GREEN, 22, describe=lambda _: "Registration point"),
    ]
    text = (
        "The 28 x 30 grid of directions, registered on the core, is compared with the training prints.\n"
        f"Distance to the nearest print of each class: {listed(found.nearest, '.1f')}."
    )
    key = (("weighs most", ORANGE), ("weighs little", SKY), ("registration point", GREEN))
    return Explanation(shapes, text, key)


def _over_pattern(classification: Classification, rgba: Array) -> Raster:
    placement = classification.scores.placement
    corners = placement.to_original(_CORNERS * SIDE - 0.5)
    box = (*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())
    return Raster(np.ascontiguousarray(np.rot90(rgba, -placement.quarter_turns)), box)


def _network(classification: Classification, _: int) -> Explanation:
    found: Activation = classification.scores.evidence["network"]
    best = favourite(classification, "network")
    heat = grow((found.maps[best] - found.maps.mean(axis=0)).clip(0), 8)
    heat /= heat.max() + 1e-9
    name = CLASS_NAMES[CLASSES[best]]
    text = (
        f"The class activation map shows how much each place adds to the score of {name}.\n"
        f"{np.sum(found.votes == best)} of the {len(found.votes)} networks rank it first."
    )
    key = ((f"strong evidence for {name}", ramp_colour(1)), ("some", ramp_colour(0.4)))
    return Explanation([_over_pattern(classification, ramp(heat, np.sqrt(heat) * 170))], text, key)


_EXPLAINERS: dict[str, Callable[[Classification, int], Explanation]] = {
    "hmm_horizontal": partial(explain_hmm, "horizontal"),
    "hmm_vertical": partial(explain_hmm, "vertical"),
    "trees": explain_trees,
    "pnn": _pnn,
    "pseudoridge": _pseudoridge,
    "network": _network,
    "rules": _rules,
}
