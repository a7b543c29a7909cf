"""Clauses of any language with a glossary, as bags of the English words that have vectors."""

from functools import cache
from typing import NamedTuple

import numpy as np

from spsa.core.ragged import members
from spsa.languages.pack import load_pack, pack_codes
from spsa.results.problems.word_vectors import vector_rows
from spsa.text.corpus import Corpus, tokenize
from spsa.text.glossary import load_glossary
from spsa.text.vocabulary import offsets_of
from spsa_kernels.ragged import take_rows


class Bags(NamedTuple):
    words: np.ndarray  # twice the row of the word's vector, plus 1 if it is negated
    offsets: np.ndarray  # into `words`, by bag

    def take(self, bags: np.ndarray) -> "Bags":
        return Bags(*take_rows(self.words, self.offsets, bags))


@cache
def can_be_bagged(code: str) -> bool:
    return code == "en" or (code in pack_codes() and load_pack(code).has_glossary)


def read_bags(
    corpus: Corpus, offsets: np.ndarray, runs: np.ndarray, code: str, rows: np.ndarray
) -> Bags:
    """A bag for each of these runs of tokens. `rows` is the vocabulary's `vector_rows`."""
    glosses, negated = load_glossary(code).read(corpus, offsets, runs)
    if code == "en":
        own = 2 * rows[corpus.tokens[members(offsets, runs)]]
        counts, own = (own >= 0).astype(np.int64), own[own >= 0]
    else:
        own, by_token = _glosses(code).take(glosses.astype(np.int64))
        counts = np.diff(by_token)
    by_run = offsets_of(counts)[offsets_of(offsets[runs + 1] - offsets[runs])]
    return Bags(own | negated.repeat(counts), by_run)


def english_bags(texts: list[str]) -> Bags:
    corpus = tokenize(texts, 1)
    offsets, rows = corpus.document_token_offsets, vector_rows(corpus.vocabulary)
    return read_bags(corpus, offsets, np.arange(len(texts)), "en", rows)


@cache
def _glosses(code: str) -> Bags:
    return english_bags(load_glossary(code).english)
