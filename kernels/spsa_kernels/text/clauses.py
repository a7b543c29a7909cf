"""Where a sentence turns."""

import numpy as np

from spsa_kernels.jit import inline, kernel

# After a BINDER a contrast is no turn: "nothing but trouble".
WORD, BINDER, COMMA, PUNCTUATION, CONTRAST, CONCESSION = range(6)
# Fewer words than this ahead of an aside are its subject: "The room, however, was dirty".
_SHORTEST_STATEMENT = 4


@kernel
def clause_offsets(
    tokens: np.ndarray, sentence_offsets: np.ndarray, roles: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Offsets of clauses into tokens, and of sentences into clauses.

    A turning word is a clause by itself, so that it weighs on neither side.
    """
    offsets = np.empty(len(tokens) + 1, np.int64)
    firsts = np.empty(len(sentence_offsets), np.int64)
    count = 0
    for sentence in range(len(sentence_offsets) - 1):
        firsts[sentence] = count
        start, end = sentence_offsets[sentence], sentence_offsets[sentence + 1]
        count = _cut_sentence(tokens, start, end, roles, offsets, count)
    firsts[-1] = count
    offsets[count] = len(tokens)
    return offsets[: count + 1], firsts


@inline
def _cut_sentence(
    tokens: np.ndarray, start: int, end: int, roles: np.ndarray, offsets: np.ndarray, count: int
) -> int:
    last_word = last_comma = start
    for position in range(start, end):
        if roles[tokens[position]] <= BINDER:
            last_word = position
        elif roles[tokens[position]] == COMMA:
            last_comma = position
    offsets[count] = start
    count += 1
    words = 0
    conceding = False
    for position in range(start, last_word):
        role = roles[tokens[position]]
        if role <= BINDER:
            words += 1
        elif role == COMMA and conceding and words:
            offsets[count] = position + 1
            count, words, conceding = count + 1, 0, False
        elif role >= CONTRAST:
            if words:
                before, after = roles[tokens[position - 1]], roles[tokens[position + 1]]
                aside = after == COMMA or (role == CONCESSION and last_comma > position)
                if before == BINDER or (aside and before == COMMA and words < _SHORTEST_STATEMENT):
                    continue
                offsets[count] = position
                count += 1
                conceding = False
            else:
                conceding = role == CONCESSION
            if words or conceding:
                offsets[count] = position + 1
                count, words = count + 1, 0
    return count
