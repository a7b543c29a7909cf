"""Where a word ends, and its letters in normal form.

Here and in the sibling modules `chars` is one text's code points, `table` the character table and
`specials` the table of special words (see `codes`).
"""

import numpy as np

from spsa_kernels.jit import inline, int64
from spsa_kernels.keys import word_key
from spsa_kernels.text import codes

CYRILLIC, DEVANAGARI, THAI = 0x400, 0x900, 0xE00
_LONGEST_HOST = 64
_DEEPEST_MARK_STACK = 8
_DOT_ABOVE = 0x307


@inline
def class_at(chars: np.ndarray, position: int, table: np.ndarray) -> int:
    """The class of a character; both ends of the text read as a paragraph break."""
    if np.uint64(position) >= np.uint64(len(chars)):
        return codes.PARAGRAPH
    return int64(table[chars[np.uint64(position)], codes.CLASS])


@inline
def folded_at(chars: np.ndarray, position: int, table: np.ndarray) -> int:
    if np.uint64(position) >= np.uint64(len(chars)):
        return 0
    return int64(table[chars[np.uint64(position)], codes.FOLDED])


@inline
def is_in_block(chars: np.ndarray, position: int, block: int) -> bool:
    """Whether a character is among the 128 from `block` on."""
    return 0 <= position < len(chars) and block <= chars[position] < block + 128


@inline
def special_row(specials: np.ndarray, key: np.uint64) -> int:
    """The row of a special word. Row 0 is ordinary and stands for all others."""
    low, high = 0, len(specials)
    while high - low > 1:
        middle = (low + high) // 2
        if specials[middle, codes.KEY] <= key:
            low = middle
        else:
            high = middle
    return low if specials[low, codes.KEY] == key else 0


@inline
def role_of(specials: np.ndarray, key: np.uint64) -> int:
    return int64(specials[special_row(specials, key), codes.ROLE])


@inline
def append_folded(char: int, table: np.ndarray, letters: np.ndarray, start: int, end: int) -> int:
    """Add a character to the word in `letters[start:end]`, keeping marks in canonical order."""
    for column in range(codes.FOLDED, codes.CHARACTER_COLUMNS):
        letter = table[char, column]
        if letter == 0:
            break
        if letter == _DOT_ABOVE and end > start and letters[end - 1] == ord("i"):
            continue  # Turkish İ is a capital i, and i has its dot already.
        place = end
        rank = table[letter, codes.COMBINING]
        floor = max(start, end - _DEEPEST_MARK_STACK)
        while rank and place > floor and table[letters[place - 1], codes.COMBINING] > rank:
            letters[place] = letters[place - 1]
            place -= 1
        letters[place] = letter
        end += 1
    return end


@inline
def read_word(
    chars: np.ndarray,
    position: int,
    table: np.ndarray,
    specials: np.ndarray,
    letters: np.ndarray,
    start: int,
) -> tuple[int, int]:
    """Spell the word at `position` from `letters[start]` on; return where it ends in both."""
    end = start
    word_end = forced_until = position
    while position < len(chars):
        char = chars[np.uint64(position)]
        kind = table[char, codes.CLASS]
        if kind <= codes.DIGIT and char < 128:
            letters[np.uint64(end)] = table[char, codes.FOLDED]
            end += 1
        elif kind <= codes.MARK or position < forced_until:
            end = append_folded(char, table, letters, start, end)
        elif kind == codes.IGNORED:
            position += 1
            continue
        elif kind == codes.SPACE:
            # Treebank spelling: "was n't" reads like "wasn't".
            if folded_at(chars, position + 1, table) != ord("n") or not _is_apostrophe_t(
                chars, position + 2, table
            ):
                break
        elif kind == codes.APOSTROPHE:
            if letters[end - 1] != ord("n") or not _is_apostrophe_t(chars, position, table):
                break
        else:
            forced_until = _joined_until(chars, position, table, specials, letters, start, end)
            if forced_until <= position:
                break
            continue
        position += 1
        word_end = position
    return word_end, end


@inline
def _is_apostrophe_t(chars: np.ndarray, position: int, table: np.ndarray) -> bool:
    while class_at(chars, position, table) == codes.IGNORED:
        position += 1
    if class_at(chars, position, table) != codes.APOSTROPHE:
        return False
    position += 1
    while class_at(chars, position, table) == codes.IGNORED:
        position += 1
    return (
        folded_at(chars, position, table) == ord("t")
        and class_at(chars, position + 1, table) > codes.MARK
    )


@inline
def _joined_until(
    chars: np.ndarray,
    position: int,
    table: np.ndarray,
    specials: np.ndarray,
    letters: np.ndarray,
    start: int,
    end: int,
) -> int:
    """How far punctuation inside a number or an address carries the word on."""
    char = folded_at(chars, position, table)
    following = class_at(chars, position + 1, table)
    if following == codes.DIGIT and class_at(chars, position - 1, table) == codes.DIGIT:
        in_number = char == ord(".") or char == ord(",") or char == ord(":") or char == ord("/")
        return position + 1 if in_number else position
    dotted = char == ord(".") and following <= codes.DIGIT
    if not (dotted or char == ord("@") or folded_at(chars, position + 1, table) == ord("/")):
        return position
    if end - start <= 5 and role_of(specials, word_key(letters, start, end)) & codes.LINK_START:
        return _link_end(chars, position, table)
    if following > codes.DIGIT:
        return position
    host_end = _host_end(chars, position, table, specials, letters, end)
    if host_end > position and folded_at(chars, host_end, table) == ord("/"):
        return _link_end(chars, host_end, table)
    return host_end


@inline
def _link_end(chars: np.ndarray, position: int, table: np.ndarray) -> int:
    end = position
    while position < len(chars) and 32 < chars[position] < 127:
        position += 1
        if class_at(chars, position - 1, table) <= codes.DIGIT:
            end = position
    return end


@inline
def _host_end(
    chars: np.ndarray,
    position: int,
    table: np.ndarray,
    specials: np.ndarray,
    letters: np.ndarray,
    scratch: int,
) -> int:
    """The end of the last top-level domain in the dotted name ahead, or `position`."""
    host_end = position
    shouted = class_at(chars, position - 1, table) == codes.UPPER
    limit = min(len(chars), position + _LONGEST_HOST)
    while position < limit and (chars[position] == ord(".") or chars[position] == ord("@")):
        position += 1
        if class_at(chars, position, table) == codes.UPPER and not shouted:
            break
        length = 0
        while position < limit and class_at(chars, position, table) <= codes.DIGIT:
            letters[scratch + length] = folded_at(chars, position, table)
            length += 1
            position += 1
        if length == 0:
            break
        if role_of(specials, word_key(letters, scratch, scratch + length)) & codes.DOMAIN:
            host_end = position
    return host_end


@inline
def emoticon_length(chars: np.ndarray, position: int, table: np.ndarray) -> int:
    """The length of a face such as :) ;-) or :D at `position`, else 0."""
    bracket = chars[position]
    if (bracket == ord(")") or bracket == ord("(")) and is_in_block(chars, position - 1, CYRILLIC):
        length = 1  # After a Cyrillic word, two or more brackets are a face without eyes.
        while folded_at(chars, position + length, table) == bracket:
            length += 1
        return length if length > 1 else 0
    if chars[position] != ord(":") and chars[position] != ord(";"):
        return 0
    length = 3 if folded_at(chars, position + 1, table) == ord("-") else 2
    mouth = folded_at(chars, position + length - 1, table)
    is_mouth = mouth == ord(")") or mouth == ord("(") or mouth == ord("d") or mouth == ord("p")
    return length if is_mouth and class_at(chars, position + length, table) > codes.SOLO else 0
