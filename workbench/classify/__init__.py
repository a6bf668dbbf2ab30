"""Analysis -> likelihoods -> posterior -> back-off set."""

from workbench.classify.parameters import TITLES, ClassifyParameters, Decision
from workbench.classify.records import Classification, Curve, Scores

__all__ = ["TITLES", "Classification", "ClassifyParameters", "Curve", "Decision", "Scores"]
