"""Whether a sentence ends at a stop or a line break."""

import numpy as np

from spsa_kernels.jit import inline
from spsa_kernels.text import codes
from spsa_kernels.text.words import class_at, folded_at

_SHORTEST_WRAPPED_LINE = 60


@inline
def skip_blanks(chars: np.ndarray, position: int, table: np.ndarray) -> int:
    while codes.IGNORED <= class_at(chars, position, table) <= codes.SPACE:
        position += 1
    return position


@inline
def list_marker_length(chars: np.ndarray, position: int, table: np.ndarray) -> int:
    """The length of a marker such as "1." or "12)" that has an item after it, else 0."""
    digits = 2 if class_at(chars, position + 1, table) == codes.DIGIT else 1
    mark = folded_at(chars, position + digits, table)
    item = class_at(chars, skip_blanks(chars, position + digits + 1, table), table)
    is_marker = (mark == ord(".") or mark == ord(")")) and (
        item <= codes.UPPER or item == codes.SOLO
    )
    return digits + 1 if is_marker else 0


@inline
def is_abbreviation_period(chars: np.ndarray, position: int, table: np.ndarray, role: int) -> bool:
    """Whether the lone period at `position`, right after a word of this role, is part of it."""
    if role == codes.TITLE:
        return True
    following = class_at(chars, skip_blanks(chars, position + 1, table), table)
    goes_on = (
        following != codes.UPPER and following != codes.NEWLINE and following != codes.PARAGRAPH
    )
    if role == codes.ABBREVIATION:
        return goes_on
    before = class_at(chars, position - 2, table)
    letter = class_at(chars, position - 1, table)
    if letter > codes.UPPER or before <= codes.MARK or before == codes.APOSTROPHE:
        return False
    if class_at(chars, position + 1, table) <= codes.UPPER:  # The first period of "U.S."
        return class_at(chars, position + 2, table) > codes.MARK
    if before == codes.PERIOD:  # Its last, which may end the sentence too, as in "at 5 p.m. We".
        return goes_on or folded_at(chars, position - 1, table) != ord("m")
    return letter == codes.UPPER and chars[position - 1] != ord("I")  # An initial.


@inline
def read_stops(chars: np.ndarray, position: int, table: np.ndarray) -> tuple[int, int, int, bool]:
    """Read a run such as `?!"`: its token, where the run and its closers end, and if it closes."""
    token, end = ord("."), position
    while codes.PERIOD <= class_at(chars, end, table) <= codes.STOP:
        char = folded_at(chars, end, table)
        if char == ord("?") or (char == ord("!") and token != ord("?")):
            token = char
        end += 1
    trails_off = token == ord(".") and (end - position > 1 or chars[position] == 0x2026)
    closed = end
    while codes.APOSTROPHE <= class_at(chars, closed, table) <= codes.CLOSER:
        closed += 1
    if closed > end and class_at(chars, closed, table) <= codes.DIGIT:
        closed = end  # The quote opens what follows.
    following = class_at(chars, skip_blanks(chars, closed, table), table)
    goes_on = (trails_off or (closed > end and token != ord("."))) and (
        following == codes.LOWER or following == codes.OTHER_PUNCTUATION
    )
    return 0x2026 if trails_off else token, end, closed, not goes_on


@inline
def is_wrapped_line(chars: np.ndarray, line_start: int, position: int, table: np.ndarray) -> bool:
    """Whether the line break at `position` only folds a long line in mid-sentence."""
    if chars[position] == ord("\r") and folded_at(chars, position + 1, table) == ord("\n"):
        return True  # The line feed decides.
    return (
        position - line_start >= _SHORTEST_WRAPPED_LINE
        and class_at(chars, position + 1, table) == codes.LOWER
    )
