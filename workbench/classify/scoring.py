"""Analysis -> Scores: every classifier in turn."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.classify.classifiers import CLASSIFIERS, features_of
from workbench.classify.fusion import log_likelihoods
from workbench.classify.model_sets import UPRIGHT, ModelSet, model_set
from workbench.classify.parameters import ClassifyParameters
from workbench.classify.pattern import Pattern, field_of, pattern_of
from workbench.classify.priors import by_class
from workbench.classify.records import Scores
from workbench.classify.upright import find_way_up, overview, why_unknown
from workbench.formats import fingers
from workbench.prints import CLASSES, Progress, no_progress
from workbench.ridges.records import Analysis


def score(
    analysis: Analysis,
    parameters: ClassifyParameters | None = None,
    *,
    models: Path | str | None = None,
    progress: Progress = no_progress,
) -> Scores:
    """Run every classifier. The parameters are by default those that the model set was trained with."""
    trained = model_set(models)
    parameters = parameters or trained.parameters
    progress("Finding the pattern", 0.0)
    way_up = find_way_up(trained.folder / UPRIGHT, overview(field_of(analysis.ridges)))
    pattern = pattern_of(analysis, way_up.quarter_turns if parameters.turn_upright else 0)
    features = features_of(pattern, parameters)
    unknown = _not_one_finger(analysis, pattern) or why_unknown(pattern, way_up)

    raw, evidence = np.zeros((len(CLASSIFIERS), len(CLASSES))), {}
    likelihoods = np.full(raw.shape, 1 / len(CLASSES))
    if not unknown:
        for row, (name, classifier) in enumerate(CLASSIFIERS.items()):
            progress("Classifying", (row + 1) / (len(CLASSIFIERS) + 1))
            raw[row], evidence[name] = classifier.read(trained.models[name], pattern, features)
        likelihoods = np.exp(log_likelihoods(trained.fusion, raw))
    return Scores(
        likelihoods=dict(zip(CLASSIFIERS, map(by_class, likelihoods), strict=True)),
        unknown=unknown,
        placement=pattern.placement,
        parameters=parameters,
        models=trained.folder,
        as_trained=_as_trained(trained, analysis, parameters),
        partial=pattern.partial,
        features=features,
        evidence=evidence,
        raw=raw,
        quality=pattern.quality,
    )


def _not_one_finger(analysis: Analysis, pattern: Pattern) -> str:
    if not analysis.print.has_image:
        return "a template has no image"
    mostly_outside = np.count_nonzero(pattern.field[..., 2]) < 0.62 * np.count_nonzero(
        analysis.ridges.flow.mask
    )
    if mostly_outside and (count := len(fingers(analysis.print))) > 1:
        return f"the image holds {count} fingers, which `workbench.fingers` takes apart"
    return ""


def _as_trained(trained: ModelSet, analysis: Analysis, parameters: ClassifyParameters) -> bool:
    """No classifier reads the minutiae, and training takes every print as upright."""
    ridges = replace(analysis.parameters, minutiae=trained.ridge_parameters.minutiae)
    own = replace(parameters, turn_upright=trained.parameters.turn_upright)
    return (ridges, own) == (trained.ridge_parameters, trained.parameters)
