"""Measuring the model on a user's own labels, and collecting those labels."""
