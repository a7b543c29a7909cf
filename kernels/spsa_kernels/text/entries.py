"""Which entry of a pack each word of a vocabulary matches, given its variants."""

import numpy as np

from spsa_kernels.jit import helper, inline, int64, kernel
from spsa_kernels.text import codes, roles
from spsa_kernels.text import patterns as layout
from spsa_kernels.text.patterns import find_pattern
from spsa_kernels.text.variants import END, NEGATED, START, STEMMED, WORD, is_negating_suffix

# The match that accounts for most of a word's letters wins. Each letter counts this much, and the
# bonuses settle ties: the word as written, then an exact spelling, then a beginning, then a stem.
_LETTER, _AS_WRITTEN, _EXACT, _BEGINNING = 8, 4, 2, 1
# What is remembered of a word's best matches while its variants are tried.
_OPINION_FIT, _OPINION_KIND, _OPINION_NEGATED, _ROLE_FIT, _ROLE_NEGATED, _N_BEST = range(6)
_LONGEST_ENDING = 2
_LINE_BREAK = 10


@kernel
def match_words(
    kinds: np.ndarray,
    letters: np.ndarray,
    variants: np.ndarray,
    stem_lines: np.ndarray,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    """(V, WORD_COLUMNS) what a pack says of each word. `stem_lines` has the STEMMED variants."""
    words = np.zeros((len(kinds), layout.WORD_COLUMNS), np.int32)
    best = np.empty(_N_BEST, np.int64)
    variant = stem_start = int64(0)
    for word in range(len(kinds)):
        first, found = variant, words[word]
        for column in range(_N_BEST):
            best[column] = 0
        while variant < len(variants) and variants[variant, WORD] == word:
            stem_end, is_stemmed = stem_start, variants[variant, STEMMED]
            while is_stemmed and stem_lines[stem_end] != _LINE_BREAK:
                stem_end += 1
            spelling = letters[variants[variant, START] : variants[variant, END]]
            stem = stem_lines[stem_start:stem_end]
            negated = variants[variant, NEGATED] > 0
            _try_variant(spelling, stem, negated, variant == first, patterns, longest, found, best)
            variant, stem_start = variant + 1, stem_end + is_stemmed
        spelling = letters[variants[first, START] : variants[first, END]]
        _settle(spelling, patterns, longest, found, best)
        if kinds[word] == codes.PUNCTUATION:
            found[layout.ROLES] |= roles.BARRIER
        elif table[spelling[0], codes.CLASS] == codes.SOLO:
            found[layout.ROLES] |= layout.UNSPACED | _binding(spelling)
    return words


@helper
def _try_variant(
    spelling: np.ndarray,
    stem: np.ndarray,
    negated: bool,
    as_written: bool,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
    found: np.ndarray,
    best: np.ndarray,
) -> None:
    start = int64(0)
    exact = find_pattern(patterns, layout.EXACT, spelling, start, len(spelling))
    if exact >= 0:
        fit = _LETTER * len(spelling) + _EXACT + _AS_WRITTEN * as_written
        _note(exact, layout.EXACT, fit, negated, patterns[2], found, best)
    for length in range(min(len(spelling), longest[layout.BEGINNING]), 0, -1):
        beginning = find_pattern(patterns, layout.BEGINNING, spelling, start, length)
        if beginning >= 0:
            denied = negated or _is_negated_after(spelling, length, patterns, longest)
            is_whole = as_written and length == len(spelling)
            fit = _LETTER * length + (_EXACT + _AS_WRITTEN if is_whole else _BEGINNING)
            _note(beginning, layout.BEGINNING, fit, denied, patterns[2], found, best)
    stemmed = find_pattern(patterns, layout.STEM, stem, start, len(stem)) if len(stem) else -1
    if stemmed >= 0:
        # A fit of 0 leaves the word to phrases, which are too long to be met by chance.
        fit = 0 if _is_other_word(len(spelling), patterns[2][stemmed]) else _LETTER * len(stem)
        denied = negated or _is_negated_after(spelling, len(stem), patterns, longest)
        _note(stemmed, layout.STEM, fit, denied, patterns[2], found, best)


@inline
def _is_other_word(length: int, stem: np.ndarray) -> bool:
    """Whether a word only shares an opinion's stem. Its forms are about as long as it is."""
    if length < stem[layout.OPINION_LENGTH] - _LONGEST_ENDING:
        return True  # German "Lachs" has the stem of "lächerlich".
    to_noun = abs(length - stem[layout.NOUN_LENGTH])
    to_opinion = abs(length - stem[layout.OPINION_LENGTH])
    return stem[layout.NOUN_LENGTH] > 0 and to_noun <= min(to_opinion, _LONGEST_ENDING)


@helper
def _is_negated_after(
    spelling: np.ndarray, length: int, patterns: tuple[np.ndarray, ...], longest: np.ndarray
) -> bool:
    """Whether a negating suffix starts anywhere after a word's first `length` letters."""
    if longest[layout.NEGATING_SUFFIX]:
        for start in range(length, len(spelling)):
            if is_negating_suffix(spelling[start:], patterns, longest):
                return True
    return False


@helper
def _note(
    pattern: int,
    kind: int,
    fit: int,
    negated: bool,
    pattern_table: np.ndarray,
    found: np.ndarray,
    best: np.ndarray,
) -> None:
    """Take in one pattern that a word matches."""
    listed = pattern_table[pattern]
    if listed[layout.ENTRY] and fit > best[_OPINION_FIT]:
        found[layout.ENTRY] = listed[layout.ENTRY]
        best[_OPINION_FIT], best[_OPINION_KIND], best[_OPINION_NEGATED] = fit, kind, negated
    if listed[layout.ROLES] and fit > best[_ROLE_FIT]:
        found[layout.ROLES] = listed[layout.ROLES]
        best[_ROLE_FIT], best[_ROLE_NEGATED] = fit, negated
    if listed[layout.IN_PHRASE]:
        end = layout.FIRST_MATCHED + found[layout.N_MATCHED]
        for column in range(layout.FIRST_MATCHED, end):
            if found[column] // 2 == pattern:
                return
        if end < layout.WORD_COLUMNS:
            found[end] = 2 * pattern + negated
            found[layout.N_MATCHED] += 1
            found[layout.FOLLOWERS] |= listed[layout.FOLLOWERS]
            found[layout.SIGNATURE] |= listed[layout.SIGNATURE]


@helper
def _settle(
    spelling: np.ndarray,
    patterns: tuple[np.ndarray, ...],
    longest: np.ndarray,
    found: np.ndarray,
    best: np.ndarray,
) -> None:
    """Choose between a word's best opinion and its best role, and add the roles of its ending."""
    if best[_ROLE_FIT] > best[_OPINION_FIT]:
        # "Terribly" and "cleaning" only share a stem with an opinion.
        by_stem = best[_OPINION_KIND] == layout.STEM
        blockers = roles.FUNCTION_WORD | (roles.THING if by_stem else 0)
        if found[layout.ROLES] & blockers:
            found[layout.ENTRY] = 0
    elif best[_ROLE_FIT] < best[_OPINION_FIT] - _AS_WRITTEN - _EXACT:
        found[layout.ROLES] = 0
    if found[layout.ENTRY]:
        negated = best[_OPINION_NEGATED] > 0
    elif best[_ROLE_FIT]:
        negated = best[_ROLE_NEGATED] > 0
    else:
        negated = _is_negated_after(spelling, int64(2), patterns, longest)
    found[layout.ROLES] |= roles.NEGATING_AFFIX * negated
    for length in range(1, min(len(spelling), longest[layout.ENDING]) + 1):
        start = len(spelling) - length
        ending = find_pattern(patterns, layout.ENDING, spelling, start, len(spelling))
        if ending >= 0:
            found[layout.ROLES] |= patterns[2][ending, layout.ROLES]


@inline
def _binding(spelling: np.ndarray) -> int:
    """Which neighbours a character of a script without spaces cannot be parted from."""
    first = spelling[0]
    if 0x30A1 <= first <= 0x30FC:
        return layout.KATAKANA
    # Thai has vowels that are written before their consonant, after it, or above it with a final
    # consonant to come.
    if 0x0E40 <= first <= 0x0E44 or (len(spelling) > 1 and spelling[1] == 0x0E31):
        return layout.BINDS_NEXT
    if first == 0x0E30 or first == 0x0E32 or first == 0x0E4D or spelling[-1] == 0x0E4C:
        return layout.BINDS_PREVIOUS
    return 0
