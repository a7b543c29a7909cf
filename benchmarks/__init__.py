"""Measurements of speed and accuracy beside peers: `python -m benchmarks --help`."""
