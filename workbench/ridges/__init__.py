"""Print -> Analysis. `pipeline.py` calls the stages in order."""

from workbench.ridges.parameters import RidgeParameters
from workbench.ridges.pipeline import analyse, with_minutiae
from workbench.ridges.records import Analysis

__all__ = ["Analysis", "RidgeParameters", "analyse", "with_minutiae"]
