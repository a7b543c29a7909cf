"""Loops over a scored corpus: where sentences turn, and how each word is spoken of."""
