"""What each token of a sentence signals, read in its context."""

import numpy as np

from spsa_kernels.jit import inline, int64
from spsa_kernels.keys import find_slot
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.terms import phrase_code
from spsa_kernels.text.negation import NEGATOR, advance_negation
from spsa_kernels.vectors import convert, load8, splat, store

BEFORE_CONTRAST, AFTER_CONTRAST = np.float32(0.55), np.float32(1.35)
# Negation turns a listed score around and weakens it.
NEGATED_POSITIVE, NEGATED_NEGATIVE = np.float32(-0.7), np.float32(-0.65)
LEAST_RELIEF = np.float32(2.0)  # Even a mild fault, once denied, is praise: "no noise".
WISH_REACH = 6
_CUE_BITS = (1 << layout.CUE_SHIFT + np.arange(layout.N_CUES)).astype(np.int32)

# Columns of the notes that are kept on each token.
WORD, FLAGS, NEGATED, LISTED_LENGTH, N_NOTES = range(5)


@inline
def _add_split(signals: np.ndarray, token: int, column: int, value: np.float32) -> None:
    signals[token, column] = max(value, np.float32(0))
    signals[token, column + 1] = max(-value, np.float32(0))


@inline
def _longest_phrase(
    phrases: tuple[np.ndarray, ...], n_words: int, previous: int, prefix: int, word: int
) -> tuple[int, int]:
    """The pair that ends on `word`, and the longest phrase that does; -1 where there is none."""
    slots, codes, _ = phrases
    if previous < 0 or word < 0:
        return -1, -1
    pair = int64(slots[find_slot(slots, codes, phrase_code(previous, word))])
    if prefix >= 0:
        longer = int64(slots[find_slot(slots, codes, phrase_code(n_words + prefix, word))])
        if longer >= 0:
            return pair, longer
    return pair, pair


@inline
def read_sentence(
    start: int,
    end: int,
    head: int,
    words: tuple[np.ndarray, ...],
    phrases: tuple[np.ndarray, ...],
    notes: np.ndarray,
    signals: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Fill in `signals`, `weights` and the rest of `notes`, given each token's word and flags."""
    word_scores, traits = words[3], words[4]
    phrase_scores = phrases[2]
    turn = -1
    for token in range(start, end):
        if notes[token, FLAGS] & layout.CONTRAST:
            turn = token
    remaining = int64(0)
    previous = prefix = last_wish = last_negator = int64(-1)
    relieved = False  # The last negator denies a fault, as in "no noise from the street".
    for token in range(start, end):
        word, flags = int64(notes[token, WORD]), notes[token, FLAGS]
        negated, remaining = advance_negation(remaining, flags & layout.ROLE_BITS)
        weight = np.float32(1) if turn < 0 else BEFORE_CONTRAST if token < turn else AFTER_CONTRAST
        notes[token, NEGATED], notes[token, LISTED_LENGTH], weights[token] = negated, 1, weight
        row = token * layout.ROW
        store(signals, row, splat(0, np.float32))
        store(signals, row + 16, splat(0, np.float32))
        pair, phrase = _longest_phrase(phrases, len(word_scores), previous, prefix, word)
        previous, prefix = word, -1
        if word < 0:
            continue

        if flags & layout.ROLE_BITS == NEGATOR:
            last_negator, relieved = token, False
        form = int(negated and not relieved)
        store(signals, row + layout.FIRST_TRAIT, weight * load8(traits, (2 * word + form) * 8))
        cues = load8(_CUE_BITS, 0) & flags
        store(signals, row + layout.FIRST_CUE, convert(convert(cues > 0, np.int32), np.float32))
        listed, first = word_scores[word, head], token
        if pair >= 0:
            learned = weight * phrase_scores[pair, layout.PHRASE_SCORE]
            _add_split(signals, token, layout.PHRASE_POSITIVE, learned)
        if phrase >= 0:
            if phrase_scores[phrase, layout.PHRASE_CONTINUES]:
                prefix = phrase
            if not np.isnan(phrase_scores[phrase, head]):  # It speaks for all of its words.
                length = int(phrase_scores[phrase, layout.PHRASE_LENGTH])
                listed, first = phrase_scores[phrase, head], token + 1 - length
                notes[token, LISTED_LENGTH] = length
                for covered in range(first, token):
                    _add_split(signals, covered, layout.LISTED_POSITIVE, np.float32(0))
                    signals[covered, layout.WISHED] = signals[covered, layout.INTENSIFIED] = 0
        if listed != 0:
            if notes[first, NEGATED]:
                # A negator counts as a complaint ("no towels") unless it has an opinion to turn.
                signals[last_negator, layout.LISTED_NEGATIVE] *= (
                    notes[last_negator, LISTED_LENGTH] > 1
                )
                listed *= NEGATED_POSITIVE if listed > 0 else NEGATED_NEGATIVE
            if listed > 0 and (notes[first, NEGATED] or last_negator >= first) and not relieved:
                # What ratings teach about negation, that it is bad news, does not hold here.
                relieved = True
                for muted in range(last_negator, token + 1):
                    for column in range(layout.LEARNED_NEGATIVE, layout.FIRST_TAUGHT):
                        signals[muted, column] *= column == layout.PHRASE_POSITIVE
                listed = max(listed, LEAST_RELIEF)
            listed *= weight
            _add_split(signals, token, layout.LISTED_POSITIVE, listed)
            if listed > 0 and 0 <= last_wish < first and token - last_wish <= WISH_REACH:
                signals[token, layout.WISHED] = listed
            if first > start and notes[first - 1, FLAGS] & layout.INTENSIFIER:
                signals[token, layout.INTENSIFIED] = listed
        if flags & layout.WISH:
            last_wish = token
