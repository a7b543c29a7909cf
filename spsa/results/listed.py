"""What the packs say of every token of the reviews, in two bytes a token.

A lexicon's `Matches` take fifteen, though only some thousands of their rows differ.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from spsa.text.corpus import Corpus
from spsa.text.lexicon import Matches, match_corpus
from spsa.text.word_breaks import word_starts
from spsa_kernels.keys import intern
from spsa_kernels.results.listed import match_keys


@dataclass(eq=False)
class CodedColumn:
    """Stands for the array `values[codes]` wherever that is only indexed."""

    values: np.ndarray
    codes: np.ndarray

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, places: Any) -> np.ndarray:
        return self.values[self.codes[places]]


@dataclass(eq=False)
class ListedTokens:
    rows: np.ndarray  # (N,) each token's row in the two tables below
    table: Matches
    opens_word: np.ndarray

    @classmethod
    def of(cls, blocks: Iterable[tuple[Corpus, np.ndarray]]) -> "ListedTokens":
        """From runs of documents, each with its documents' languages."""
        rows, tables, keys = zip(*(_coded(*block) for block in blocks), strict=True)
        numbers, firsts = intern(np.concatenate(keys))
        numbers = numbers.astype(np.uint16 if len(firsts) <= 1 << 16 else np.uint32)
        by_block = np.split(numbers, np.cumsum(list(map(len, keys)))[:-1])
        *table, opens_word = (np.concatenate(own)[firsts] for own in zip(*tables, strict=True))
        return cls(np.concatenate(list(map(np.take, by_block, rows))), Matches(*table), opens_word)

    def column(self, values: np.ndarray) -> np.ndarray:
        """A column of the tables by token, which can be indexed and nothing else."""
        return cast(np.ndarray, CodedColumn(values, self.rows))

    def matches(self, tokens: slice) -> Matches:
        rows = self.rows[tokens].astype(np.intp)
        return Matches(*(values.take(rows) for values in self.table))


def _coded(corpus: Corpus, languages: np.ndarray) -> tuple[np.ndarray, list, np.ndarray]:
    """Each token's row, the distinct rows as columns, and their keys."""
    found = match_corpus(corpus, languages)
    opens_word = word_starts(corpus, found)
    keys = match_keys(tuple(found), opens_word)
    rows, firsts = intern(keys)
    columns = [column[firsts] for column in (*found, opens_word)]
    return rows.astype(np.min_scalar_type(len(firsts))), columns, keys[firsts]
