"""The default read-out: a small softmax head over what a text's words and phrases signal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spsa.core.classes import Scores
from spsa.sentiment.scores import Parts
from spsa.sentiment.terms import TermIndex
from spsa.text.corpus import Corpus, scan_block
from spsa.text.vocabulary import KeyIndex
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.head import score_texts, spread_over_tokens
from spsa_kernels.sentiment.signals import LISTED_LENGTH


class Reading(NamedTuple):
    """The results of `score_texts`, which describes them."""

    probabilities: np.ndarray
    evidence: np.ndarray
    scores: np.ndarray
    features: np.ndarray
    heads: np.ndarray
    parts: np.ndarray
    notes: np.ndarray
    weights: np.ndarray


@dataclass(eq=False)
class Head:
    """The arrays' columns are in `spsa_kernels.sentiment.layout`."""

    terms: TermIndex
    word_flags: np.ndarray
    word_scores: np.ndarray
    word_traits: np.ndarray
    phrase_codes: np.ndarray
    phrase_scores: np.ndarray
    heads: np.ndarray  # (2, features, 4) before any label
    # What liked and disliked parts taught about their words.
    side_keys: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    side_weights: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.float32))
    # What labels have added: a change to both heads, and weights for the words in them.
    head_change: np.ndarray = field(default_factory=lambda: np.zeros((layout.N_FEATURES, 3)))
    taught_keys: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    taught_weights: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.float32))

    @cached_property
    def _tables(self) -> tuple[Any, Any, Any, np.ndarray]:
        words = self.terms.vocabulary.index
        keys, rows = np.unique(np.append(self.side_keys, self.taught_keys), return_inverse=True)
        weights = np.zeros((len(keys), 3), np.float32)
        np.add.at(weights, rows, np.vstack([self.side_weights, self.taught_weights]))
        phrases, taught = KeyIndex(self.phrase_codes), KeyIndex(keys)
        heads = self.heads.copy()
        heads[..., :3] += self.head_change
        return (
            (words.slots, words.keys, self.word_flags, self.word_scores, self.word_traits),
            (phrases.slots, phrases.keys, self.phrase_scores),
            (taught.slots, taught.keys, weights),
            heads,
        )

    def read(self, corpus: Corpus, detailed: bool = True) -> Reading:
        vocabulary = corpus.vocabulary
        keys, kinds = vocabulary.keys.take(corpus.tokens), vocabulary.kinds.take(corpus.tokens)
        sentences, documents = corpus.sentence_offsets, corpus.document_offsets
        return Reading(*score_texts(keys, kinds, sentences, documents, *self._tables, detailed))

    def score_corpus(self, corpus: Corpus) -> Scores:
        return Scores(*self.read(corpus, detailed=False)[:2])

    def score_block(self, texts: Sequence[str]) -> Scores:
        # The model looks words up by key, so new text needs no vocabulary of its own.
        keys, kinds, _, _, _, sentences, _, documents = scan_block(texts)
        return Scores(*score_texts(keys, kinds, sentences, documents, *self._tables, False)[:2])

    def parts(self, corpus: Corpus) -> Parts:
        reading = self.read(corpus)
        n = len(corpus.tokens)
        lengths = [np.ones(n, int), np.full(n, 2), reading.notes[:n, LISTED_LENGTH]]
        tokens = np.repeat(np.arange(n), 3)
        return Parts(
            reading.scores, tokens, np.column_stack(lengths).ravel(), reading.parts.reshape(-1, 3)
        )

    def token_contributions(self, corpus: Corpus) -> np.ndarray:
        reading = self.read(corpus)
        return spread_over_tokens(reading.parts, reading.notes)
