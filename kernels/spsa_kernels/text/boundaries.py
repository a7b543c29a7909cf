"""Whether a sentence ends at a stop or a line break."""

import numpy as np

from spsa_kernels.jit import helper, inline, int64
from spsa_kernels.keys import word_key
from spsa_kernels.text import codes
from spsa_kernels.text.words import (
    CYRILLIC,
    THAI,
    append_folded,
    class_at,
    folded_at,
    is_in_block,
    role_of,
)

_SHORTEST_WRAPPED_LINE = 60
_SHORTEST_SURNAME = 4  # Shorter words after an initial are nearly all "It", "We" or "The".
_SHORTEST_THAI_SENTENCE, _SHORTEST_THAI_SEQUEL = 12, 8  # In characters.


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


@helper
def is_abbreviation_period(
    chars: np.ndarray, position: int, table: np.ndarray, role: int, word_start: int
) -> bool:
    """Whether the lone period at `position`, right after a word of this role, is part of it."""
    if role & codes.TITLE or (
        role & codes.NAMING and class_at(chars, word_start, table) == codes.UPPER
    ):
        return True
    ahead = skip_blanks(chars, position + 1, table)
    following = class_at(chars, ahead, table)
    goes_on = (
        following != codes.UPPER and following != codes.NEWLINE and following != codes.PARAGRAPH
    )
    if role & codes.NUMBERING and following == codes.DIGIT:
        return True
    if role & codes.ABBREVIATION and goes_on:
        return True
    before = class_at(chars, position - 2, table)
    letter = class_at(chars, position - 1, table)
    if letter > codes.UPPER or before <= codes.MARK or before == codes.APOSTROPHE:
        return False
    if following <= codes.UPPER and class_at(chars, ahead + 1, table) == codes.PERIOD:
        return True  # The first period of "U.S." or "z. B."
    if class_at(chars, position + 1, table) <= codes.UPPER:
        return class_at(chars, position + 2, table) > codes.MARK
    if before == codes.PERIOD or class_at(chars, position - 3, table) == codes.PERIOD:
        # Their last, which may end the sentence too, as in "at 5 p.m. We" and "и т.д. Мы".
        ends = folded_at(chars, position - 1, table) == ord("m")
        return goes_on or not (ends or is_in_block(chars, position - 1, CYRILLIC))
    if letter != codes.UPPER or chars[position - 1] == ord("I"):
        return False
    return goes_on or _is_initial(chars, position - 1, ahead, table)


@inline
def _is_initial(chars: np.ndarray, capital: int, ahead: int, table: np.ndarray) -> bool:
    """Whether a lone capital is part of a name: "John F. Kennedy", but not "in wing B. It"."""
    previous = capital - 1
    while class_at(chars, previous - 1, table) <= codes.MARK:
        previous -= 1
    length = 0
    while length < _SHORTEST_SURNAME and class_at(chars, ahead + length, table) <= codes.MARK:
        length += 1
    return length == _SHORTEST_SURNAME and class_at(chars, previous, table) != codes.LOWER


@helper
def is_ordinal_period(
    chars: np.ndarray, position: int, table: np.ndarray, specials: np.ndarray, scratch: np.ndarray
) -> bool:
    """Whether the period after a number makes an ordinal of it, as in German "im 3. Stock"."""
    position, length = skip_blanks(chars, position + 1, table), int64(0)
    while class_at(chars, position, table) <= codes.MARK:
        length = append_folded(chars[position], table, scratch, int64(0), length)
        position += 1
    return role_of(specials, word_key(scratch, int64(0), length)) & codes.COUNTED > 0


@helper
def is_thai_sentence_break(chars: np.ndarray, position: int, n_tokens: int) -> bool:
    """Thai has spaces between sentences and list items; a short stretch is taken for an item."""
    if n_tokens < _SHORTEST_THAI_SENTENCE or not is_in_block(chars, position - 1, THAI):
        return False
    for ahead in range(position + 1, position + 1 + _SHORTEST_THAI_SEQUEL):
        if not is_in_block(chars, ahead, THAI):
            return False
    return True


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
