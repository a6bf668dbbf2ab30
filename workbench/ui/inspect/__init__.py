"""Inspect: one print, its layers and stages, and the verdict on its class."""
