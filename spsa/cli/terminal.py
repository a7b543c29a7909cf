"""Printing in which users' text stays text."""

import re
import sys

# Control characters drive the terminal, and direction overrides reorder what it shows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def say(message: str) -> None:
    """Tell the user something on standard error, which leaves standard output to results."""
    print(printable(message), file=sys.stderr)
