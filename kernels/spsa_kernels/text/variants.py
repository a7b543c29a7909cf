"""The spellings under which a word may be listed: respelled, unstretched, without its affixes.

`longest[kind]` is the length of the longest pattern of each kind, and 0 where there is none.
"""

import numpy as np

from spsa_kernels.jit import helper, inline, int64, kernel
from spsa_kernels.text import codes, roles
from spsa_kernels.text import patterns as layout
from spsa_kernels.text.patterns import find_pattern

# Columns of a variant: its word, its place in the letters, whether a negating affix was cut, and
# whether it goes to the stemmer.
WORD, START, END, NEGATED, STEMMED, VARIANT_COLUMNS = range(6)
SHORTEST_HEAD, LONGEST_HEAD = 2, 6
_MOST_VARIANTS = 24
_LONGEST_WORD = 48  # Longer tokens are links or noise, and are matched as they are.
# Shorter words that differ by an accent or a doubled last letter are usually different words.
_SHORTEST_MISSPELLED = 5
_LINE_BREAK = 10


@kernel
def spell_variants(
    lines: np.ndarray,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
    standards: tuple[np.ndarray, np.ndarray],
    table: np.ndarray,
    loose_accents: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The variants of words that each end in a line break: their letters, likewise, and columns.

    A word's variants are adjacent, and the first is its standard spelling.
    """
    room = _MOST_VARIANTS * (_LONGEST_WORD + 1)
    letters = np.empty(2 * len(lines) + 2 * room, np.uint32)
    variants = np.empty((len(lines) // 4 + 2 * _MOST_VARIANTS, VARIANT_COLUMNS), np.int32)
    n_variants = n_letters = word = start = int64(0)
    for end in range(len(lines)):
        if lines[end] != _LINE_BREAK:
            continue
        if n_letters + end - start + room > len(letters):
            letters = np.concatenate((letters, letters))
        if n_variants + _MOST_VARIANTS > len(variants):
            variants = np.concatenate((variants, variants))
        own = variants[n_variants : n_variants + _MOST_VARIANTS]
        spelling = lines[start:end]
        if end - start <= longest[layout.RESPELLED]:
            pattern = find_pattern(patterns, layout.RESPELLED, lines, start, end)
            if pattern >= 0:
                standard = patterns[2][pattern, layout.STANDARD]
                spelling = standards[0][standards[1][standard] : standards[1][standard + 1]]
        _write(spelling, letters, n_letters, own[0], False)
        count = _vary(letters, own, patterns, longest, table, loose_accents)
        for variant in range(count):
            own[variant, WORD] = word
        n_variants, n_letters = n_variants + count, int64(own[count - 1, END]) + 1
        word, start = word + 1, end + 1
    return letters[:n_letters], variants[:n_variants]


@kernel
def choose_for_stemming(
    letters: np.ndarray,
    variants: np.ndarray,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    """Mark the variants that have a listed head, or all if there are no heads; give their lines."""
    lines = np.empty(len(letters), np.uint32)
    head = np.empty(LONGEST_HEAD, np.uint32)
    n_letters = 0
    for variant in variants:
        if not longest[layout.STEM]:
            variant[STEMMED] = False
            continue
        start, end = variant[START], variant[END]
        chosen = longest[layout.HEAD] == 0 or end - start < SHORTEST_HEAD
        for length in range(1, min(end - start, longest[layout.HEAD]) + 1):
            head[length - 1] = table[letters[start + length - 1], codes.BARE]
            chosen = chosen or find_pattern(patterns, layout.HEAD, head, int64(0), length) >= 0
        variant[STEMMED] &= chosen and end - start <= _LONGEST_WORD
        if variant[STEMMED]:
            for position in range(start, end + 1):
                lines[n_letters] = letters[position]
                n_letters += 1
    return lines[:n_letters]


@inline
def _write(
    spelling: np.ndarray, letters: np.ndarray, start: int, variant: np.ndarray, negated: bool
) -> None:
    for position in range(len(spelling)):
        letters[start + position] = spelling[position]
    letters[start + len(spelling)] = _LINE_BREAK
    variant[START], variant[END], variant[NEGATED] = start, start + len(spelling), negated
    variant[STEMMED] = True


@helper
def _vary(
    letters: np.ndarray,
    own: np.ndarray,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
    table: np.ndarray,
    loose_accents: bool,
) -> int:
    """Add variants after a word's first; return how many it has."""
    word = letters[own[0, START] : own[0, END]]
    count = int64(1)
    if len(word) > _LONGEST_WORD or table[word[0], codes.CLASS] > codes.UPPER:
        return count
    exact = find_pattern(patterns, layout.EXACT, word, int64(0), len(word))
    if exact >= 0:
        listed = patterns[2][exact]
        if listed[layout.ENTRY] or listed[layout.ROLES] & (roles.FUNCTION_WORD | roles.THING):
            return count
    accented = False
    stretched = len(word) >= _SHORTEST_MISSPELLED and word[-1] == word[-2]
    for position in range(len(word)):
        accented |= table[word[position], codes.BARE] != word[position]
        stretched |= position > 1 and word[position] == word[position - 1] == word[position - 2]
    if stretched:
        count = _add_unstretched(word, int64(2), letters, own, count)
        count = _add_unstretched(word, int64(1), letters, own, count)
    if accented and loose_accents and len(word) >= _SHORTEST_MISSPELLED:
        start = int64(own[count - 1, END]) + 1
        _write(word, letters, start, own[count], False)
        for position in range(start, start + len(word)):
            letters[position] = table[letters[position], codes.BARE]
        own[count, STEMMED] = False  # Two guesses at once would match almost anything.
        count += 1
    # Two rounds at each end, since affixes stack: Korean 직원-들-이, Czech nej-ne-příjemnější.
    for at_end in (True, False):
        first = int64(0)
        for repeated in (False, True):
            last = count
            for variant in range(first, last):
                # One-letter prefixes would peel any word, so a pack lists their combinations.
                clitics = at_end or not repeated or own[variant, NEGATED] > 0
                count = _add_stripped(
                    variant, at_end, clitics, letters, own, count, patterns, longest
                )
            first = last
    return count


@helper
def _add_unstretched(
    word: np.ndarray, kept: int, letters: np.ndarray, own: np.ndarray, count: int
) -> int:
    """Shorten each run of three or more like letters, or a final pair, to `kept` letters."""
    start = end = int64(own[count - 1, END]) + 1
    position = 0
    while position < len(word):
        run = 1
        while position + run < len(word) and word[position + run] == word[position]:
            run += 1
        position += run
        for _ in range(min(run, kept) if run > 2 or position == len(word) else run):
            letters[end] = word[position - 1]
            end += 1
    _write(letters[start:end], letters, start, own[count], False)
    return count + (end - start < len(word))


@helper
def _add_stripped(
    variant: int,
    at_end: bool,
    clitics: bool,
    letters: np.ndarray,
    own: np.ndarray,
    count: int,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
) -> int:
    """Add what is left of a variant without each listed affix at one of its ends."""
    word = letters[own[variant, START] : own[variant, END]]
    clitic = int64(layout.CLITIC_SUFFIX if at_end else layout.CLITIC_PREFIX)
    negating = clitic + 1
    most = max(longest[clitic], longest[negating])
    if at_end and longest[negating]:
        most = len(word)
    for length in range(1, min(most + 1, len(word))):
        affix = word[len(word) - length :] if at_end else word[:length]
        rest = word[: len(word) - length] if at_end else word[length:]
        if count == _MOST_VARIANTS or not can_stand_alone(rest[0], len(rest), length):
            break
        negates = not own[variant, NEGATED] and (
            is_negating_suffix(affix, patterns, longest)
            if at_end
            else length <= longest[negating]
            and find_pattern(patterns, negating, affix, int64(0), length) >= 0
        )
        if negates or (
            clitics
            and length <= longest[clitic]
            and find_pattern(patterns, clitic, affix, int64(0), length) >= 0
        ):
            start = int64(own[count - 1, END]) + 1
            _write(rest, letters, start, own[count], negates or own[variant, NEGATED] > 0)
            count += 1
    return count


@inline
def can_stand_alone(first_letter: int, length: int, affix_length: int) -> bool:
    """Whether what an affix leaves is long enough to be a word. One Hangul syllable is."""
    return 0xAC00 <= first_letter <= 0xD7A3 or length >= (3 if affix_length == 1 else 2)


@inline
def is_negating_suffix(
    ending: np.ndarray, patterns: tuple[np.ndarray, ...], longest: np.ndarray
) -> bool:
    """Whether the end of a word begins with a negating suffix, which other endings may follow."""
    for length in range(1, min(len(ending), longest[layout.NEGATING_SUFFIX]) + 1):
        if find_pattern(patterns, layout.NEGATING_SUFFIX, ending, int64(0), length) >= 0:
            return True
    return False
