"""What each token of a sentence signals, read in its context.

`found` is (entries, roles, lengths, negated), as `spsa_kernels.text.phrases.match_run` fills it.
"""

import numpy as np

from spsa_kernels.jit import inline, int64, kernel
from spsa_kernels.keys import home_slot
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.pairs import pair_score
from spsa_kernels.sentiment.terms import pair_code
from spsa_kernels.text import patterns, roles
from spsa_kernels.text.phrases import MOST_PARTIAL, match_run
from spsa_kernels.vectors import convert, load, load4, load8, prefetch, splat, store

# The weights of the words before and after a sentence's last "but".
BEFORE_CONTRAST, AFTER_CONTRAST = np.float32(0.55), np.float32(1.35)
# Negation turns a listed score around and weakens it.
NEGATED_POSITIVE, NEGATED_NEGATIVE = np.float32(-0.7), np.float32(-0.65)
LEAST_RELIEF = np.float32(2.0)  # Even a mild fault, once denied, is praise: "no noise".
# A negator that turns no opinion is a mild complaint ("no towels"), unless its pack scores it.
BARE_NEGATOR = np.float32(-1.0)
WISH_REACH = 6  # tokens
# Negators this many tokens apart, or fewer, work as one: French "ne ... pas".
DOUBLED_NEGATOR_REACH = 3
_FAR = 99  # further than any reach
_NEGATES = roles.NEGATOR | roles.NEGATING_AFFIX
_WISHES = roles.WISH | roles.REQUEST  # "Please add French, thanks" is no praise.
_EVIDENCE = layout.KNOWN | roles.ALL & ~roles.BARRIER  # Punctuation is a barrier.
_CUE_MASKS = np.array([*layout.CUES.values(), *[0] * (16 - layout.N_CUES)], np.int32)


@inline
def match_sentence(
    tokens: np.ndarray,
    start: int,
    end: int,
    pack: tuple,
    found: tuple[np.ndarray, ...],
    partial: np.ndarray,
) -> int:
    """Fill in `found`, and return the roles seen. `pack` is (its rows for the words, its phrases).

    In a listed phrase such as "not recommend", the words after the negator are marked negated too,
    so that the ratings teach them apart from their plain use.
    """
    words = pack[0]
    seen = match_run(tokens, start, end, words, pack[1], found, partial)
    if not seen & roles.HOLDS_NEGATOR:
        return seen
    _, token_roles, lengths, negated = found
    for first in range(np.uint64(start), np.uint64(end)):
        if token_roles[first] & roles.HOLDS_NEGATOR:
            negates = False
            for token in range(int64(first), int64(first) + lengths[first]):
                negated[token] |= negates
                negates |= words[tokens[token], patterns.ROLES] & roles.FORWARD_NEGATOR != 0
    return seen


@kernel
def list_sentences(
    tokens: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    pack: tuple,
    found: tuple[np.ndarray, ...],
    polarities: np.ndarray,
) -> None:
    """For the chosen sentences, fill in `found` and the plain sum of their listed scores."""
    entries, _, _, negated = found
    partial = np.empty(2 * MOST_PARTIAL, np.int64)
    for sentence in sentences:
        match_sentence(tokens, offsets[sentence], offsets[sentence + 1], pack, found, partial)
        total = np.float32(0)
        for token in range(np.uint64(offsets[sentence]), np.uint64(offsets[sentence + 1])):
            score = pack[1][3][np.uint64(entries[token])]
            total += _negate(score) if negated[token] else score
        polarities[sentence] = total


@inline
def _negate(score: np.float32) -> np.float32:
    return score * (NEGATED_POSITIVE if score > 0 else NEGATED_NEGATIVE)


@inline
def _add_split(signals: np.ndarray, token: int, column: int, value: np.float32) -> None:
    signals[token, column] = max(value, np.float32(0))
    signals[token, column + 1] = max(-value, np.float32(0))


@inline
def fetch_ahead(
    tokens: np.ndarray,
    start: int,
    end: int,
    words: np.ndarray,
    notes: np.ndarray,
    learned: tuple[np.ndarray, ...],
) -> None:
    """Ask for the rows that a later sentence needs. Waiting for each in turn doubles the time."""
    traits, pairs = learned
    previous = int64(-1)
    for token in range(np.uint64(start), np.uint64(end)):
        word = tokens[token]
        current = int64(notes[np.uint64(word), layout.LEARNED_WORD])
        prefetch(words, word * patterns.WORD_COLUMNS + patterns.ROLES)
        prefetch(traits, 2 * current * layout.N_TRAITS)
        prefetch(pairs, 2 * int64(home_slot(pairs, pair_code(previous, current))))
        previous = current


@inline
def read_sentence(
    tokens: np.ndarray,
    start: int,
    end: int,
    pack: tuple,
    notes: np.ndarray,
    learned: tuple[np.ndarray, ...],
    found: tuple[np.ndarray, ...],
    has_contrast: bool,
    signals: np.ndarray,
    weights: np.ndarray,
) -> bool:
    """Fill in each token's signals and weight, and return whether any token is known.

    `learned` is (the words' traits, the pairs' table).
    """
    traits, pairs = learned
    entries, token_roles, _, negated = found
    turn = -1
    for token in range(start, end if has_contrast else start):
        turn = token if token_roles[np.uint64(token)] & roles.CONTRAST else turn
    previous, seen, any_entry = int64(-1), int64(0), int64(0)
    for token in range(start, end):
        at, row = np.uint64(token), token * layout.N_SIGNALS
        word = np.uint64(tokens[at])
        # A word keeps its roles inside a phrase, but one character of a longer word has none.
        own = pack[0][word, patterns.ROLES]
        own = 0 if own & patterns.UNSPACED else own & roles.ALL
        bits = own | token_roles[at] | notes[word, layout.MARKS]
        seen, any_entry = seen | bits, any_entry | entries[at]
        weight = np.float32(1) if turn < 0 else BEFORE_CONTRAST if token < turn else AFTER_CONTRAST
        weights[at] = weight
        store(signals, row, splat(0, np.float32))
        cues = load(_CUE_MASKS, 0) & np.int32(bits)
        store(signals, row + layout.FIRST_CUE, convert(convert(cues > 0, np.int32), np.float32))
        current = int64(notes[word, layout.LEARNED_WORD])
        if current >= 0:
            _set_traits(signals, token, traits, 2 * current + negated[at], weight)
        score = pair_score(pairs, pair_code(previous, current))  # No pair has a word of -1.
        _add_split(signals, token, layout.PAIR_POSITIVE, weight * score)
        previous = current
    if any_entry or seen & _NEGATES:
        _read_opinions(tokens, start, end, pack[1][3], notes, traits, found, signals, weights)
    return any_entry != 0 or seen & _EVIDENCE != 0


@inline
def add_tuned(
    tokens: np.ndarray,
    start: int,
    end: int,
    notes: np.ndarray,
    tuned: np.ndarray,
    negated: np.ndarray,
    signals: np.ndarray,
    weights: np.ndarray,
) -> bool:
    """Add the class scores that the tokens have of their own, and return whether any has some.

    A row of `tuned` is a zero, for the unused signal before them, and then the three scores.
    """
    any_row = 0
    for token in range(np.uint64(start), np.uint64(end)):
        row = notes[np.uint64(tokens[token]), np.uint64(layout.TUNED_PLAIN + negated[token])]
        any_row |= row
        place = int64(token) * layout.N_SIGNALS + layout.FIRST_TUNED - 1
        store(signals, place, weights[token] * load4(tuned, 4 * row))
    return any_row != 0


@inline
def _set_traits(
    signals: np.ndarray, token: int, traits: np.ndarray, term: int, weight: np.float32
) -> None:
    values = weight * load8(traits, term * layout.N_TRAITS)
    store(signals, token * layout.N_SIGNALS + layout.FIRST_TRAIT, values)


@inline
def _read_opinions(
    tokens: np.ndarray,
    start: int,
    end: int,
    scores: np.ndarray,
    notes: np.ndarray,
    traits: np.ndarray,
    found: tuple[np.ndarray, ...],
    signals: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Add the signals of listed words and phrases. Those of a phrase stand on its last token."""
    entries, token_roles, lengths, negated = found
    # The last tokens of the latest negator, wish word and negated opinion.
    negator = wish = turned = int64(-_FAR)
    relieved = False  # The latest negator denies a fault, as in "no noise from the street".
    for first in range(start, end):
        entry, bits = entries[np.uint64(first)], token_roles[np.uint64(first)]
        if not entry | bits & (_NEGATES | _WISHES):
            continue
        last = first + lengths[first] - 1
        listed, weight = scores[np.uint64(entry)], weights[last]
        if bits & _NEGATES and not bits & (roles.EXCEPTION | roles.HOLDS_NEGATOR):
            if bits & roles.BACKWARD_NEGATOR and first - turned <= DOUBLED_NEGATOR_REACH:
                if relieved:  # It follows the opinion that it turned.
                    _mute(signals, turned + 1, last + 1)
                continue
            if first - negator <= DOUBLED_NEGATOR_REACH and not entries[negator]:
                signals[negator, layout.LISTED_NEGATIVE] = 0
            negator, relieved = last, False
            if not entry:
                signals[last, layout.LISTED_NEGATIVE] = -BARE_NEGATOR * weight
            if bits & roles.NEGATING_AFFIX and entry:
                negator = -_FAR
        if listed != 0:
            holds_negator = bits & roles.HOLDS_NEGATOR != 0
            is_reached = negated[first] and _reaches(negator, first, negated)
            if negated[first]:
                if is_reached:  # The negator is no complaint now that it has an opinion to turn.
                    signals[negator, layout.LISTED_NEGATIVE] = 0
                listed, turned = _negate(listed), last
            if listed > 0 and (holds_negator or (negated[first] and not (relieved and is_reached))):
                relieved, listed = True, max(listed, LEAST_RELIEF)
                _mute(signals, negator if is_reached else first, last + 1)
                for after in range(last + 1, end):
                    word = notes[tokens[after], layout.LEARNED_WORD]
                    if not negated[after]:
                        break
                    if word >= 0:
                        _set_traits(signals, after, traits, 2 * word, weights[after])
            listed *= weight
            _add_split(signals, last, layout.LISTED_POSITIVE, listed)
            if listed > 0 and last - wish <= WISH_REACH:
                signals[last, layout.WISHED] = listed
            before, second_before = _roles_before(first, start, found)
            signals[last, layout.INTENSIFIED] = listed * (before & roles.INTENSIFIER != 0)
            signals[last, layout.PREDICATED] = listed * (
                (before | second_before) & roles.COPULA != 0
            )
            signals[last, layout.NAMED] = min(listed, 0) * (before & roles.DETERMINER != 0)
        if bits & _WISHES:
            wish = last


@inline
def _reaches(negator: int, token: int, negated: np.ndarray) -> bool:
    """Whether every token between a negator and a later token is negated."""
    while token > negator + 1 and negator >= 0 and negated[token - 1]:
        token -= 1
    return token == negator + 1


@inline
def _roles_before(token: int, start: int, found: tuple[np.ndarray, ...]) -> tuple[int, int]:
    """The roles of the word or phrase just before a token, and of the one before that."""
    _, token_roles, lengths, _ = found
    nearest = int64(-1)
    for before in range(token - 1, start - 1, -1):
        if lengths[before]:
            if nearest >= 0:
                return nearest, int64(token_roles[before])
            nearest = int64(token_roles[before])
    return max(nearest, 0), int64(0)


@inline
def _mute(signals: np.ndarray, start: int, end: int) -> None:
    """Ratings teach that negation is bad news. Take that back where it denies a fault."""
    for token in range(start, end):
        for column in range(layout.LEARNED_NEGATIVE, layout.FIRST_TUNED):
            signals[token, column] *= column == layout.PAIR_POSITIVE
