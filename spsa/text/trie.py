"""A pack's patterns and phrases while they are gathered, and as the arrays that kernels search."""

import numpy as np

from spsa.text.characters import code_points
from spsa.text.vocabulary import KeyIndex, offsets_of
from spsa_kernels.keys import word_keys
from spsa_kernels.text import patterns as layout

Pattern = tuple[int, str]  # Its kind and its letters.
_LONGEST_PHRASE = 255  # In tokens. The length of a match is one byte.


class Trie:
    """Rows of PATTERN_COLUMNS for each pattern, and for each start of a phrase."""

    def __init__(self) -> None:
        self.patterns: dict[Pattern, list[int]] = {}
        self.phrases: dict[tuple[Pattern, ...], list[int]] = {}
        self.listed: set[tuple[Pattern, ...]] = set()

    def row(self, pattern: Pattern) -> list[int]:
        return self.patterns.setdefault(pattern, [0] * layout.PATTERN_COLUMNS)

    def add(self, path: tuple[Pattern, ...], entry: int, bits: int) -> None:
        if len(path) > _LONGEST_PHRASE:
            return
        row = self.row(path[0])
        for length in range(2, len(path) + 1):
            following = self.row(path[length - 1])
            self.row(path[0])[layout.IN_PHRASE] = following[layout.IN_PHRASE] = 1
            if not following[layout.SIGNATURE]:
                following[layout.SIGNATURE] = 1 << len(self.phrases) % 31
            row[layout.FOLLOWERS] |= following[layout.SIGNATURE]
            row = self.phrases.setdefault(path[:length], [0] * layout.PATTERN_COLUMNS)
        row[layout.ENTRY] = row[layout.ENTRY] or entry
        row[layout.ROLES] |= bits
        self.listed.add(path)

    def tables(self) -> list[np.ndarray]:
        """The patterns' four arrays, the phrases' slots and keys, and `longest`."""
        paths = [*((pattern,) for pattern in self.patterns), *self.phrases]
        nodes = dict(zip(paths, range(len(paths)), strict=True))
        rows = [*self.patterns.values(), *self.phrases.values()]
        table = np.array(rows, np.int32).reshape(-1, layout.PATTERN_COLUMNS)
        kinds = np.array([kind for kind, _ in self.patterns], np.uint64)
        letters, offsets = ragged([letters for _, letters in self.patterns])
        patterns = KeyIndex(word_keys(letters, offsets) + kinds)
        edges = [nodes[path[:-1]] << 32 | nodes[path[-1:]] for path in self.phrases]
        phrases = KeyIndex(np.array(edges, np.uint64))
        longest = np.zeros(layout.N_KINDS, np.int64)
        np.maximum.at(longest, kinds.astype(np.int64), np.diff(offsets))
        sieve = layout.build_sieve(kinds, letters, offsets)
        return [patterns.slots, patterns.keys, table, sieve, phrases.slots, phrases.keys, longest]


def ragged(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    return code_points("".join(words)), offsets_of(list(map(len, words)))
