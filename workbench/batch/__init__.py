"""Runs one function over many items or prints, on this machine's cores or on a Dask cluster."""

from workbench.batch.files import Outcome, each_print
from workbench.batch.workers import Workers

__all__ = ["Outcome", "Workers", "each_print"]
