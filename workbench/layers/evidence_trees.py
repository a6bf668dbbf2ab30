"""One decision tree's evidence: the questions on its path, and the points that satisfied them."""

from string import ascii_lowercase

import numpy as np

from workbench.classify import Classification
from workbench.classify.trees import BANDS, DIRECTIONS, Paths
from workbench.layers.evidence_parts import Explanation, listed
from workbench.layers.palette import SERIES
from workbench.layers.shapes import Labels, Markers, Segments, Shape
from workbench.layers.turning_points import LOOKS
from workbench.prints import WORKING_PPI, Array


def _relations(question: Array) -> Array:
    """(n, 2) numbers of a point and of the earlier point that it is related to."""
    return np.argwhere(np.tril(question >= 0, -1))


def in_words(question: Array) -> str:
    """Such as: "Is there a top turning point (a) and a curvature maximum (b), with b north of a?"."""
    kinds = [kind for kind in np.diagonal(question) if kind >= 0]
    points = [f"a {LOOKS[kind][0]} ({letter})" for kind, letter in zip(kinds, ascii_lowercase, strict=False)]
    clauses = []
    for i, j in _relations(question):
        band, direction = divmod(int(question[i, j]), len(DIRECTIONS))
        limit = f" within {BANDS[band] / WORKING_PPI:g} inch" if band else ""
        clauses.append(f"{ascii_lowercase[i]}{limit} {DIRECTIONS[direction]} of {ascii_lowercase[j]}")
    return f"Is there {_joined(points)}{', with ' + _joined(clauses) if clauses else ''}?"


def _joined(phrases: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), phrases[-1])))


def explain_trees(classification: Classification, tree: int) -> Explanation:
    scores = classification.scores
    paths: Paths = scores.evidence["trees"]
    points = scores.features.turning_points
    lines, key = [f"Tree {tree + 1} of {len(paths.leaves)} asked:"], []
    shapes: list[Shape] = []
    names: dict[int, list[str]] = {}
    for step, (question, witnesses) in enumerate(
        zip(paths.questions[tree], paths.witnesses[tree], strict=True), 1
    ):
        if question[0, 0] < 0:
            break
        used, colour = witnesses[witnesses >= 0], SERIES[(step - 1) % len(SERIES)]
        lines.append(f"{step}. {in_words(question)} {'Yes' if len(used) else 'No'}.")
        if len(used):
            xy = scores.placement.to_original(points.xy[used])
            shapes.append(Segments(xy[_relations(question)], colour, 2))
            for place, number, letter in zip(xy, used.tolist(), ascii_lowercase, strict=False):
                shapes.append(Markers(place[None], LOOKS[points.kind[number]][2], colour, 11, filled=True))
                names.setdefault(number, []).append(f"{step}{letter}")
            key.append((f"question {step}", colour))
    texts = tuple(" ".join(each) for each in names.values())
    shapes.append(Labels(scores.placement.to_original(points.xy[list(names)]), texts, SERIES[0]))
    lines.append(f"Its leaf gives {listed(paths.leaves[tree], '.2f')}.")
    return Explanation(shapes, "\n".join(lines), tuple(key))
