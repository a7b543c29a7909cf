"""The listed words and phrases in runs of tokens, and which of them are negated.

`words` is the result of `match_words`. `phrases` is (slots, keys, table, scores): a trie in which
the key of a phrase is made of the node that it extends and a pattern, and each entry's score. Nodes
number the patterns first and the phrases after them. `found` is (entries, roles, lengths, negated),
each with an item per token.
"""

import numpy as np

from spsa_kernels.jit import helper, inline, int64, kernel
from spsa_kernels.keys import find_slot
from spsa_kernels.text import patterns as layout
from spsa_kernels.text import roles
from spsa_kernels.text.negation import REACH

# How many partial phrases are followed at once. Each is a node, doubled, plus 1 if it is negated.
MOST_PARTIAL = 16
# A negator's reach counts in words. A lone character without spaces is half a word.
_WORD, _CHARACTER = 2, 1
_BACKWARD_REACH = 2
_NEGATES = roles.NEGATOR | roles.NEGATING_AFFIX | roles.HOLDS_NEGATOR
_ENDS_REACH = roles.BARRIER | roles.NEGATOR | roles.HOLDS_NEGATOR
_LONGEST_MATCH = 255


@kernel
def match_runs(
    tokens: np.ndarray,
    offsets: np.ndarray,
    runs: np.ndarray,
    words: np.ndarray,
    phrases: tuple[np.ndarray, ...],
    entry_qualities: np.ndarray,
    found: tuple[np.ndarray, ...],
) -> None:
    """Fill in `found` for the chosen runs, with two more arrays: the scores and the qualities."""
    partial = np.empty(2 * MOST_PARTIAL, np.int64)
    entries, token_roles, lengths, negated, scores, qualities = found
    own = (entries, token_roles, lengths, negated)
    for run in runs:
        match_run(tokens, offsets[run], offsets[run + 1], words, phrases, own, partial)
        for position in range(np.uint64(offsets[run]), np.uint64(offsets[run + 1])):
            entry = np.uint64(entries[position])
            scores[position], qualities[position] = phrases[3][entry], entry_qualities[entry]


@inline
def match_run(
    tokens: np.ndarray,
    start: int,
    end: int,
    words: np.ndarray,
    phrases: tuple[np.ndarray, ...],
    found: tuple[np.ndarray, ...],
    partial: np.ndarray,
) -> int:
    """Fill in `found[...][start:end]`, and return all the roles that were seen.

    `partial` is scratch space of 2 MOST_PARTIAL int64.
    """
    entries, token_roles, lengths, negated = found
    seen = 0
    position = start
    while position < end:
        at = np.uint64(position)
        word = np.uint64(tokens[at])
        following = np.uint64(tokens[np.uint64(min(position + 1, end - 1))])
        entry, bits = int64(words[word, layout.ENTRY]), int64(words[word, layout.ROLES])
        length = int64(1)
        if bits & layout.UNSPACED:
            entry, bits, length = _unspaced_match(tokens, position, end, words, phrases, partial)
        elif words[word, layout.FOLLOWERS] & words[following, layout.SIGNATURE]:
            entry, bits, length = _longest_match(tokens, position, end, words, phrases, partial)
        entries[at], token_roles[at], lengths[at] = entry, bits & roles.ALL, length
        negated[at] = False
        for inside in range(position + 1, position + length):
            entries[inside], token_roles[inside], lengths[inside], negated[inside] = 0, 0, 0, False
        seen |= bits
        position += length
    if seen & _NEGATES:
        _mark_negated(tokens, start, end, words, phrases[3], found)
    return seen


@inline
def _can_part(tokens: np.ndarray, position: int, end: int, words: np.ndarray) -> bool:
    """Whether a word may end before `position`."""
    if position == end:
        return True
    before, after = words[tokens[position - 1], layout.ROLES], words[tokens[position], layout.ROLES]
    binds = before & layout.BINDS_NEXT or after & layout.BINDS_PREVIOUS
    return not (after & layout.UNSPACED and (binds or before & after & layout.KATAKANA))


@inline
def _longest_match(
    tokens: np.ndarray,
    position: int,
    end: int,
    words: np.ndarray,
    phrases: tuple[np.ndarray, ...],
    partial: np.ndarray,
) -> tuple[int, int, int]:
    """The entry, roles and length of the longest phrase at `position`, or else of the word."""
    slots, keys, table, _ = phrases
    n_patterns = len(table) - len(keys)
    word = tokens[position]
    entry, bits = int64(words[word, layout.ENTRY]), int64(words[word, layout.ROLES])
    length, count = int64(1), int64(words[word, layout.N_MATCHED])
    for place in range(count):
        partial[place] = words[word, layout.FIRST_MATCHED + place]
    old, new = 0, MOST_PARTIAL
    for following in range(position + 1, end):
        word, n_new = tokens[following], 0
        for place in range(old, old + count):
            if not table[partial[place] >> 1, layout.FOLLOWERS] & words[word, layout.SIGNATURE]:
                continue
            for column in range(words[word, layout.N_MATCHED]):
                matched = words[word, layout.FIRST_MATCHED + column]
                key = np.uint64(partial[place] >> 1 << 32 | matched >> 1)
                phrase = slots[find_slot(slots, keys, key)]
                if phrase < 0:
                    continue
                node, negates = n_patterns + phrase, (partial[place] | matched) & 1
                if table[node, layout.FOLLOWERS] and n_new < MOST_PARTIAL:
                    partial[new + n_new] = 2 * node + negates
                    n_new += 1
                is_listed = table[node, layout.ENTRY] or table[node, layout.ROLES]
                if is_listed and _can_part(tokens, following + 1, end, words):
                    if following + 1 - position > length:
                        entry, bits, length = 0, 0, following + 1 - position
                    if not entry:
                        entry = table[node, layout.ENTRY]
                        bits = bits & ~roles.NEGATING_AFFIX | roles.NEGATING_AFFIX * negates
                    bits |= table[node, layout.ROLES]
        if n_new == 0:
            break
        old, new, count = new, old, n_new
    return entry, bits, length


@helper
def _whole_match(
    tokens: np.ndarray,
    position: int,
    end: int,
    words: np.ndarray,
    phrases: tuple[np.ndarray, ...],
    partial: np.ndarray,
) -> tuple[int, int, int]:
    """The longest match, or else the unlisted characters up to where a word may next begin."""
    entry, bits, length = _longest_match(tokens, position, end, words, phrases, partial)
    while length < _LONGEST_MATCH and not _can_part(tokens, position + length, end, words):
        entry, bits, length = 0, 0, length + 1
    return entry, bits, length


@helper
def _unspaced_match(
    tokens: np.ndarray,
    position: int,
    end: int,
    words: np.ndarray,
    phrases: tuple[np.ndarray, ...],
    partial: np.ndarray,
) -> tuple[int, int, int]:
    """The longest match, unless that would take the first character of a better one."""
    entry, bits, length = _whole_match(tokens, position, end, words, phrases, partial)
    # 很热情 is 很 and 热情, and 是非常 is 是 and 非常, though 很热 and 是非 are listed too.
    last, scores = position + length - 1, phrases[3]
    if length > 1 and last + 1 < end and _can_part(tokens, last, end, words):
        inner, inner_bits, reach = _whole_match(tokens, last, end, words, phrases, partial)
        is_idle = entry > 0 and scores[entry] == 0
        matters = scores[inner] != 0 or (is_idle and inner_bits & roles.FUNCTION_WORD > 0)
        if matters and reach > _whole_match(tokens, last + 1, end, words, phrases, partial)[2]:
            shorter = _whole_match(tokens, position, last, words, phrases, partial)
            if shorter[2] == length - 1 and (is_idle or shorter[1] & roles.FUNCTION_WORD):
                return shorter
    return entry, bits, length


@helper
def _mark_negated(
    tokens: np.ndarray,
    start: int,
    end: int,
    words: np.ndarray,
    scores: np.ndarray,
    found: tuple[np.ndarray, ...],
) -> None:
    entries, token_roles, lengths, negated = found
    for position in range(start, end):
        bits = token_roles[np.uint64(position)]
        if not bits & _NEGATES:
            continue
        after = position + lengths[position]
        if bits & roles.NEGATING_AFFIX:
            # Languages with such affixes double their negators: "nijak nefunguje" negates once.
            for inside in range(position, after):
                negated[inside] = True
        score = scores[entries[position]]
        if bits & roles.EXCEPTION or (lengths[position] > 1 and score != 0 and score != -1):
            continue
        # A negator that reaches both ways looks back only if no opinion follows it.
        reached = False
        if bits & roles.FORWARD_NEGATOR or (
            bits & roles.HOLDS_NEGATOR and score == -1 and not bits & roles.NEGATOR
        ):
            reached = _reach_forward(tokens, after, end, words, scores, found)
        if bits & roles.BACKWARD_NEGATOR and not reached:
            reached = _reach_backward(tokens, start, position, words, scores, found)
        if reached and score < 0:
            # "No hay" is a complaint, but in "no hay ruido" it is only a negator.
            entries[position] = 0
            token_roles[position] = bits if bits & roles.NEGATOR else roles.FORWARD_NEGATOR


@inline
def _cost(word: int, length: int, bits: int, words: np.ndarray) -> int:
    """How much of a negator's reach a word or phrase uses up."""
    if bits & roles.SKIPPED:
        return 0
    return _CHARACTER if words[word, layout.ROLES] & layout.UNSPACED and length == 1 else _WORD


@inline
def _reach_forward(
    tokens: np.ndarray,
    position: int,
    end: int,
    words: np.ndarray,
    scores: np.ndarray,
    found: tuple[np.ndarray, ...],
) -> bool:
    """Negate what follows a negator; return whether that holds an opinion."""
    entries, token_roles, lengths, negated = found
    remaining, reached = REACH * _WORD, False
    while position < end and remaining > 0:
        bits = token_roles[position]
        if bits & _ENDS_REACH:
            return reached or bits & roles.HOLDS_NEGATOR > 0
        remaining -= _cost(tokens[position], lengths[position], bits, words)
        reached |= scores[entries[position]] != 0
        for inside in range(position, position + lengths[position]):
            negated[inside] = True
        position += lengths[position]
    return reached


@inline
def _reach_backward(
    tokens: np.ndarray,
    start: int,
    end: int,
    words: np.ndarray,
    scores: np.ndarray,
    found: tuple[np.ndarray, ...],
) -> bool:
    """Negate what stands before a negator, as far as the first opinion; return if there is one."""
    entries, token_roles, lengths, negated = found
    remaining = _BACKWARD_REACH * _WORD
    while end > start and remaining > 0:
        position = end - 1
        while lengths[position] == 0:
            position -= 1
        bits = token_roles[position]
        if bits & _ENDS_REACH:
            break
        for inside in range(position, end):
            negated[inside] = True
        if scores[entries[position]] != 0:
            return True
        if not bits & roles.FUNCTION_WORD:
            remaining -= _cost(tokens[position], lengths[position], bits, words)
        end = position
    return False
