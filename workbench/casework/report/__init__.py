"""The PDF report of a case."""

from workbench.casework.report.sections import prepare_report, write_report

__all__ = ["prepare_report", "write_report"]
