"""Trained models, synthetic samples and icons, installed as `workbench_resources`."""
