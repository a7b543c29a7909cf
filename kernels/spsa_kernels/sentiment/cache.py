"""A table of word keys that grows as new words are met."""

import numpy as np

from spsa_kernels.jit import kernel
from spsa_kernels.keys import find_slot, home_slot


@kernel
def find_words(
    slots: np.ndarray,
    known_keys: np.ndarray,
    block: tuple[np.ndarray, ...],
    languages: np.ndarray,
    language: int,
    tokens: np.ndarray,
) -> int:
    """Set `tokens` to each word's row, or -1, in one language's texts. Return how many are -1."""
    keys, _, sentence_offsets, text_offsets = block
    n_missing = text = 0
    while text < len(languages):
        first = text
        while text < len(languages) and languages[text] == language:
            text += 1
        start, end = sentence_offsets[text_offsets[first]], sentence_offsets[text_offsets[text]]
        # A first guess has no branch, so the processor waits for many words' slots at once.
        for token in range(np.uint64(start), np.uint64(end)):
            tokens[token] = slots[home_slot(slots, keys[token])]
        for token in range(np.uint64(start), np.uint64(end)):
            if tokens[token] < 0 or known_keys[np.uint64(tokens[token])] != keys[token]:
                tokens[token] = slots[find_slot(slots, known_keys, keys[token])]
                n_missing += tokens[token] < 0
        while text < len(languages) and languages[text] != language:
            text += 1
    return n_missing


@kernel
def add_words(slots: np.ndarray, keys: np.ndarray, start: int, end: int) -> None:
    """Enter `keys[start:end]`, which are new and distinct, into `slots`, which has room."""
    for row in range(start, end):
        slots[find_slot(slots, keys, keys[row])] = row
