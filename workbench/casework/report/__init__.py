"""The PDF report of a case."""

from workbench.casework.report.sections import write_report

__all__ = ["write_report"]
