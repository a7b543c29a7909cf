"""Negative, neutral or positive: PSA, S-PSA and the default model built on them."""
