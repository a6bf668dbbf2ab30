"""The list of classifiers, and the features that they share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.classify import hmm, network, pnn, pseudoridges, rules, trees
from workbench.classify.fiducials import find_fiducials
from workbench.classify.findings import Findings
from workbench.classify.parameters import ClassifyParameters
from workbench.classify.pattern import Pattern
from workbench.classify.records import Features
from workbench.classify.turning import find_turning_points
from workbench.prints import Array


@dataclass(frozen=True)
class Classifier:
    file: str  # in a model set
    read: Callable[[Any, Pattern, Features], tuple[Array, Any]]  # to (classes,) log scores, and evidence


CLASSIFIERS = {
    "hmm_horizontal": Classifier("hmm-horizontal.npz", lambda model, _, f: hmm.read(model, f.horizontal)),
    "hmm_vertical": Classifier("hmm-vertical.npz", lambda model, _, f: hmm.read(model, f.vertical)),
    "trees": Classifier("trees.npz", lambda model, _, f: trees.read(model, f.turning_points)),
    "pnn": Classifier("pnn.npz", lambda model, pattern, _: pnn.read(model, pattern.field)),
    "pseudoridge": Classifier("pseudoridge.npz", Findings(pseudoridges.FINDINGS, pseudoridges.finding)),
    "network": Classifier("classifier.onnx", lambda model, pattern, _: network.read(model, pattern)),
    "rules": Classifier("rules.npz", Findings(rules.FINDINGS, rules.finding)),
}
"""By the names, and in the order, of `parameters.Switches`."""


def features_of(pattern: Pattern, parameters: ClassifyParameters) -> Features:
    return Features(
        *find_fiducials(pattern, parameters.fiducials),
        find_turning_points(pattern, parameters.turning),
        pseudoridges.trace_pseudoridges(pattern, parameters.pseudoridge),
        pattern.ridge_count,
    )
