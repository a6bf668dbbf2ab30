"""The settings that change what the worker computes."""

from dataclasses import dataclass
from pathlib import Path

from workbench.classify import ClassifyParameters
from workbench.ridges import RidgeParameters


@dataclass(frozen=True)
class Options:
    ridges: RidgeParameters = RidgeParameters()
    classify: ClassifyParameters = ClassifyParameters()
    models: Path | None = None  # a model set's folder; None is the shipped set
