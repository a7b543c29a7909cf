"""Turney's (2002) PMI-IR, with the texts at hand in place of a search engine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spsa.core.errors import InputError
from spsa.orientation.phrases import Tagger, find_phrases
from spsa.orientation.words import SAME_SEEDS, present_seeds
from spsa.text.corpus import Corpus, tokenize
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.text import codes

_NO_WORD = 2**31 - 1  # The second half of a one-word query.


@dataclass(eq=False)
class PMIModel:
    """The scores of the queries (words and two-word phrases) that were near a seed often enough."""

    vocabulary: Vocabulary
    queries: np.ndarray  # (Q,) int64, sorted: two rows of the vocabulary each (see `_queries`)
    scores: np.ndarray  # (Q,) orientation in bits

    def word_scores(self) -> dict[str, float]:
        rows, seconds = np.divmod(self.queries, 2**32)
        alone = seconds == _NO_WORD
        words = self.vocabulary.take(rows[alone]).words
        return dict(zip(words, self.scores[alone].tolist(), strict=True))

    def score_words(self, terms: Sequence[str]) -> np.ndarray:
        """The orientation of each word or two-word phrase, or NaN."""
        corpus = tokenize(terms)
        rows, lengths = self._rows(corpus), np.diff(corpus.document_token_offsets)
        starts = corpus.document_token_offsets[:-1]
        rows = np.append(rows, [-1, -1])
        scores = self._query_scores(
            rows[starts], np.where(lengths == 1, _NO_WORD, rows[starts + 1])
        )
        return np.where((lengths == 1) | (lengths == 2), scores, np.nan)

    def score_phrases(self, corpus: Corpus, tagger: Tagger | None) -> tuple[np.ndarray, np.ndarray]:
        """The document and the orientation (or NaN) of each phrase that matches a pattern."""
        starts, rows = find_phrases(corpus, tagger).starts, self._rows(corpus)
        documents = np.searchsorted(corpus.document_token_offsets, starts, "right") - 1
        return documents, self._query_scores(rows[starts], rows[starts + 1])

    def score_texts(self, corpus: Corpus, tagger: Tagger | None) -> np.ndarray:
        """The mean orientation of each text's phrases, or NaN if none has one."""
        documents, scores = self.score_phrases(corpus, tagger)
        known = np.isfinite(scores)
        totals = np.bincount(documents[known], scores[known], corpus.n_documents)
        counts = np.bincount(documents[known], minlength=corpus.n_documents)
        return np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self.vocabulary.to_arrays() | {"queries": self.queries, "scores": self.scores}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "PMIModel":
        return cls(Vocabulary.from_arrays(arrays), arrays["queries"], arrays["scores"])

    def _rows(self, corpus: Corpus) -> np.ndarray:
        return self.vocabulary.index.find(corpus.vocabulary.keys)[corpus.tokens]

    def _query_scores(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        wanted = _queries(firsts, seconds)
        places = np.searchsorted(self.queries[:-1], wanted)
        return np.where(self.queries[places] == wanted, self.scores[places], np.nan)


def fit_pmi(
    corpus: Corpus,
    seeds: tuple[list[str], list[str]],
    near: int,
    min_hits: int,
    smoothing: float,
) -> PMIModel:
    """A query's hits are the texts in which it is near a seed, as Turney's were web pages."""
    text = _SearchableText(corpus)
    sides, seed_hits, places_found = [], [], []
    for side, terms in zip(("positive", "negative"), seeds, strict=True):
        spans = [text.find(term) for term in terms]
        present_seeds(terms, [len(found) > 0 for found in spans], side, "in the texts")
        places_found.append(np.unique(np.concatenate(spans), axis=0))
        queries, n_texts = text.queries_near(places_found[-1], near)
        sides.append(np.unique(queries, return_counts=True))
        seed_hits.append(n_texts)
    if np.array_equal(places_found[0], places_found[1]):
        raise InputError(SAME_SEEDS)
    queries = np.union1d(*(found[counts >= min_hits] for found, counts in sides))
    if not len(queries):
        raise InputError(f"No word is near a seed in {min_hits} texts (min_hits); more are needed.")
    rates = []
    for (found, counts), n_texts in zip(sides, seed_hits, strict=True):
        places = np.searchsorted(found[:-1], queries)
        rates.append(np.where(found[places] == queries, counts[places], smoothing) / n_texts)

    # Only the words of the stored queries are kept, renumbered in the same order.
    firsts, seconds = np.divmod(queries, 2**32)
    used = np.union1d(firsts, seconds[seconds != _NO_WORD])
    seconds = np.where(seconds == _NO_WORD, seconds, np.searchsorted(used, seconds))
    queries = _queries(np.searchsorted(used, firsts), seconds)
    return PMIModel(corpus.vocabulary.take(used), queries, np.log2(rates[0] / rates[1]))


class _SearchableText:
    """A corpus as a search engine reads it: distances count words and skip punctuation."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.positions = np.flatnonzero(_is_word(corpus))
        self.tokens = corpus.tokens[self.positions]
        self.offsets = np.searchsorted(self.positions, corpus.document_token_offsets)

    def find(self, term: str) -> np.ndarray:
        """(n, 3) the first word, the last word and the document of each occurrence."""
        parsed = tokenize([term])
        keys = parsed.vocabulary.keys[parsed.tokens[_is_word(parsed)]]
        wanted = self.corpus.vocabulary.index.find(keys)
        if not len(wanted):
            return np.empty((0, 3), np.int64)
        firsts = np.flatnonzero(self.tokens == wanted[0])
        documents = np.searchsorted(self.offsets, firsts, "right") - 1
        whole = firsts + len(wanted) <= self.offsets[documents + 1]
        for step, token in enumerate(wanted[1:], 1):
            whole &= self.tokens.take(firsts + step, mode="clip") == token
        return np.stack([firsts, firsts + len(wanted) - 1, documents], axis=1)[whole]

    def queries_near(self, spans: np.ndarray, near: int) -> tuple[np.ndarray, int]:
        """The queries near the spans, once per text, and the number of texts with a span."""
        firsts, lasts, documents = spans.T
        edges = np.zeros(len(self.tokens) + 2, np.int32)
        np.add.at(edges, np.maximum(firsts - near, self.offsets[documents]), 1)
        np.add.at(edges, np.minimum(lasts + near + 1, self.offsets[documents + 1]), -1)
        is_near = np.cumsum(edges, out=edges)[:-1] > 0
        words = np.flatnonzero(is_near)
        # A phrase is near if either word is, and nothing may stand between the two.
        pairs = np.flatnonzero((is_near[:-1] | is_near[1:])[:-1])
        pairs = pairs[self.positions[pairs + 1] == self.positions[pairs] + 1]
        pairs = pairs[~np.isin(self.positions[pairs + 1], self.corpus.sentence_offsets)]
        starts = np.append(words, pairs)
        seconds = np.append(np.full(len(words), _NO_WORD), self.tokens[pairs + 1])
        distinct, which = np.unique(_queries(self.tokens[starts], seconds), return_inverse=True)
        in_text = np.searchsorted(self.offsets, starts, "right") * len(distinct) + which
        return distinct[np.unique(in_text) % len(distinct)], len(np.unique(documents))


def _is_word(corpus: Corpus) -> np.ndarray:
    return (corpus.vocabulary.kinds != codes.PUNCTUATION)[corpus.tokens]


def _queries(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Two rows in one number, which is negative if either row is."""
    return firsts.astype(np.int64) << 32 | seconds.astype(np.int64)
