"""Data sets, metrics, training and benchmarks."""
