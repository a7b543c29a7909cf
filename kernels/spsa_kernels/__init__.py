"""Compiled loops over flat arrays. Nothing here checks bounds: callers validate."""
