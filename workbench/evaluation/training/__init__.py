"""Rebuilds every shipped model from prints and a seed."""
