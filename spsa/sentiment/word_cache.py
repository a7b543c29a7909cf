"""Remembering what has been worked out about each word, so that a word is looked up only once."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from spsa.core.memory import aligned
from spsa.text.corpus import Corpus, scan_block
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.keys import intern
from spsa_kernels.sentiment.cache import add_words, find_words

_MOST_WORDS = 250_000  # Past this a cache starts afresh, which bounds its memory.
Tables = tuple[np.ndarray, ...]


class Block(NamedTuple):
    """Some texts as the keys of their tokens, which need no vocabulary."""

    arrays: Tables  # the tokens' keys and kinds, the sentence offsets and the text offsets
    spellings: Vocabulary
    rows: np.ndarray | None  # each token's row in `spellings`; None if that has a row per token

    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> "Block":
        keys, kinds, _, letters, letter_offsets, sentences, _, documents = scan_block(texts)
        spellings = Vocabulary(keys, kinds, letters, letter_offsets)
        return cls((keys, kinds, sentences, documents), spellings, None)

    @classmethod
    def from_corpus(cls, corpus: Corpus) -> "Block":
        words, tokens = corpus.vocabulary, corpus.tokens
        offsets = corpus.sentence_offsets, corpus.document_offsets
        return cls((words.keys.take(tokens), words.kinds.take(tokens), *offsets), words, tokens)

    @property
    def n_texts(self) -> int:
        return len(self.arrays[3]) - 1


class WordCache(threading.local):
    """Tables with a row for each word met so far. Each thread has its own, and so needs no lock.

    `describe` gives the rows of some new words.
    """

    def __init__(self, describe: Callable[[Vocabulary], Tables]) -> None:
        self._describe = describe
        self._clear()

    def _clear(self) -> None:
        self._count = 0
        self._slots, self._keys = np.full(1, -1, np.int32), np.empty(0, np.uint64)
        self.tables: Tables = ()

    def all_rows(self, block: Block) -> np.ndarray:
        return self.rows(block, np.zeros(block.n_texts, np.int8), 0)

    def rows(self, block: Block, languages: np.ndarray, language: int) -> np.ndarray:
        """(N,) the row in `tables` of each token in the texts of one language."""
        if self._count > _MOST_WORDS:
            self._clear()
        rows = np.zeros(len(block.arrays[0]), np.int32)
        n_missing = find_words(self._slots, self._keys, block.arrays, languages, language, rows)
        if n_missing or not self.tables:
            missing = np.flatnonzero(rows < 0)
            numbers, firsts = intern(block.arrays[0][missing])
            rows[missing] = self._count + numbers
            places = missing[firsts]
            self._add(block.spellings.take(places if block.rows is None else block.rows[places]))
        return rows

    def _add(self, words: Vocabulary) -> None:
        described = self._describe(words)
        start, end = self._count, self._count + len(words)
        entered = start
        if end > len(self._keys) or not self.tables:
            room = 1 << max(end, 1024).bit_length()
            self._keys = aligned(self._keys, room)
            self.tables = tuple(aligned(table, room) for table in self.tables or described)
            self._slots, entered = np.full(4 * room, -1, np.int32), 0
        for table, new in zip((self._keys, *self.tables), (words.keys, *described), strict=True):
            table[start:end] = new
        add_words(self._slots, self._keys, entered, end)
        self._count = end
