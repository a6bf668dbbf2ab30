"""Analysis -> likelihoods -> posterior -> back-off set."""

from pathlib import Path

from workbench.classify.deciding import decide
from workbench.classify.model_sets import ModelSet, model_set
from workbench.classify.parameters import TITLES, ClassifyParameters, Decision
from workbench.classify.records import Classification, Curve, Scores
from workbench.classify.scoring import score
from workbench.prints import Progress, no_progress
from workbench.ridges.records import Analysis

__all__ = [
    "TITLES",
    "Classification",
    "ClassifyParameters",
    "Curve",
    "Decision",
    "ModelSet",
    "Scores",
    "classify",
    "decide",
    "model_set",
    "score",
]


def classify(
    analysis: Analysis,
    parameters: ClassifyParameters | None = None,
    decision: Decision | None = None,
    *,
    models: Path | str | None = None,
    progress: Progress = no_progress,
) -> Classification:
    """The pattern class of one print: `score`, then `decide`. `models` is the folder of a model set."""
    return decide(score(analysis, parameters, models=models, progress=progress), decision)
