"""Loops over the words of clauses, for finding problems and strengths."""

import numpy as np

from spsa_kernels.jit import kernel
from spsa_kernels.keys import KEY_START, extend_key, mix
from spsa_kernels.text import codes, roles

# How far each word sets its neighbours apart. "Room was very small" is almost as close as
# "small room", and words of two clauses are out of any reach.
LIGHT_STEP, STEP, CONJUNCTION_STEP, PUNCTUATION_STEP, CLAUSE_STEP = 1, 4, 8, 12, 64
LIGHT = roles.COPULA | roles.INTENSIFIER | roles.DIMINISHER | roles.EXCESS | roles.NEGATOR


@kernel
def content_words(
    tokens: np.ndarray,
    by_clause: np.ndarray,
    kinds: np.ndarray,
    rows: np.ndarray,
    opens_word: np.ndarray,
    found: tuple[np.ndarray, ...],
) -> tuple[np.ndarray, ...]:
    """The words and phrases that are no mere function words.

    `rows` holds each token's row in `opens_word` and in `found`, which is a lexicon's `Matches`.
    The results are each word's `starts`, `lengths`, `places`, `clauses`, `negated` and
    `earlier_roles`, as `spsa.results.problems.usages` describes them.
    """
    _, token_roles, spans, reached, scores, qualities = found
    most = by_clause[-1] - by_clause[0]
    starts, places = np.empty(most, np.int64), np.empty(most, np.int64)
    lengths, clauses = np.empty(most, np.int32), np.empty(most, np.int32)
    negated, earlier_roles = np.empty(most, np.bool_), np.empty(most, np.int32)
    count = place = 0
    for clause in range(len(by_clause) - 1):
        place += CLAUSE_STEP
        earlier, is_spent, is_content = 0, False, False
        for token in range(np.uint64(by_clause[clause]), np.uint64(by_clause[clause + 1])):
            at = rows[token]
            if not (opens_word[at] and spans[at]):
                if is_content:
                    lengths[count - 1] += 1
                continue
            bits, kind = token_roles[at], kinds[tokens[token]]
            if kind == codes.PUNCTUATION:
                place += PUNCTUATION_STEP
            elif bits & roles.CONJUNCTION:
                place += CONJUNCTION_STEP
            else:
                place += LIGHT_STEP if bits & LIGHT else STEP
            is_content = (
                (kind == codes.WORD and not bits & roles.FUNCTION_WORD)
                or qualities[at] > 0
                or (scores[at] != 0 and spans[at] > 1)
                or bits & (roles.THING | roles.REQUEST) > 0
            )
            is_spent &= reached[at]
            if is_content:
                starts[count], lengths[count], places[count] = token, 1, place
                clauses[count], earlier_roles[count] = clause, earlier
                negated[count] = reached[at] and not is_spent
                is_spent = reached[at]
                count += 1
            earlier |= bits
    return (
        starts[:count],
        lengths[:count],
        places[:count],
        clauses[:count],
        negated[:count],
        earlier_roles[:count],
    )


@kernel
def run_keys(ids: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A key for each run `ids[start : start + length]`, which is the same for equal runs."""
    keys = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        key = KEY_START
        for position in range(starts[run], starts[run] + lengths[run]):
            key = mix(extend_key(key, ids[position]))
        keys[run] = key
    return keys


@kernel
def neighbours(
    chosen: np.ndarray, wanted: np.ndarray, places: np.ndarray, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a chosen word and another, wanted one whose place is within `reach` of its own.

    `places` rise from word to word. The first array holds positions in `chosen`.
    """
    found = np.empty((2, 0), np.int32)
    for filling in (False, True):
        count = 0
        for number in range(len(chosen)):
            word = other = chosen[number]
            while other > 0 and places[word] - places[other - 1] <= reach:
                other -= 1
            while other < len(places) and places[other] - places[word] <= reach:
                if wanted[other] and other != word:
                    if filling:
                        found[0, count], found[1, count] = number, other
                    count += 1
                other += 1
        if not filling:
            found = np.empty((2, count), np.int32)
    return found[0], found[1]
