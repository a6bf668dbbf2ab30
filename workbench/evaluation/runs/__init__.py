"""Evaluation runs: measure labelled folders once, then read figures off the stored scores."""

from workbench.evaluation.runs.measuring import evaluate
from workbench.evaluation.runs.records import Run, RunSettings
from workbench.evaluation.runs.report import Report, report_of

__all__ = ["Report", "Run", "RunSettings", "evaluate", "report_of"]
