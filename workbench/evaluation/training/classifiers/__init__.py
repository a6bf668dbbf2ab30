"""Trains the classifiers and their fusion. `run.py` calls the steps in order."""

from workbench.evaluation.training.classifiers.run import train_classifiers

__all__ = ["train_classifiers"]
