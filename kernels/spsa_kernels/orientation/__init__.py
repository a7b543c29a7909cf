"""Loops behind word orientation."""
