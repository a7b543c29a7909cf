"""The paper's read-out: a text's expected θ, with φ held fixed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spsa.core.classes import Scores
from spsa.core.shards import thread_map
from spsa.sampling.prediction import expected_theta, token_sentiments
from spsa.sentiment.reading import apply_lists
from spsa.sentiment.scores import Parts, joined_scores
from spsa.sentiment.terms import encode_terms
from spsa.sentiment.text_reader import TextReader
from spsa.sentiment.word_cache import Block
from spsa.text.corpus import Corpus, text_blocks, tokenize_block
from spsa_kernels.ragged import drop_missing


@dataclass(eq=False)
class Mixture:
    reader: TextReader
    phi: np.ndarray
    alpha: float

    def score_corpus(self, corpus: Corpus, languages: np.ndarray | None = None) -> Scores:
        columns, offsets = self._known(self.columns(corpus, languages), corpus)
        theta = expected_theta(columns, offsets, self.phi, self.alpha, n_jobs=1)
        return Scores(theta, np.diff(offsets) > 0)

    def score_texts(self, texts: Sequence[str], n_jobs: int | None) -> Scores:
        def score(block: Sequence[str]) -> Scores:
            return self.score_corpus(tokenize_block(block))

        return joined_scores(list(thread_map(score, text_blocks(texts, n_jobs), n_jobs)))

    def columns(self, corpus: Corpus, languages: np.ndarray | None = None) -> np.ndarray:
        """(N, 2) the column in φ of each token and of the pair that ends on it, or -1."""
        terms, lists = self.reader.terms, self.reader.lists
        negated: np.ndarray | bool = False
        if lists.negation:
            if languages is None:
                languages = self.reader.languages(Block.from_corpus(corpus))
            negated = apply_lists(corpus, languages, lists)[0]
        encoded = encode_terms(corpus, terms.vocabulary.index, negated)
        return terms.columns(encoded, corpus.sentence_offsets)

    def parts(self, corpus: Corpus, languages: np.ndarray | None = None) -> Parts:
        table = self.columns(corpus, languages)
        columns, offsets = self._known(table, corpus)
        lengths = np.diff(offsets)
        sentiments = token_sentiments(columns, offsets, self.phi, self.alpha)
        tokens, is_pair = np.nonzero(table >= 0)
        contributions = sentiments / np.repeat(3 * self.alpha + lengths, lengths)[:, None]
        scores = self.score_corpus(corpus, languages).probabilities
        return Parts(scores, tokens, 1 + is_pair, contributions)

    def token_contributions(
        self, corpus: Corpus, languages: np.ndarray | None = None
    ) -> np.ndarray:
        parts = self.parts(corpus, languages)
        shares = np.zeros((len(corpus.tokens), 3), np.float32)
        for end in (parts.last_tokens, parts.last_tokens + 1 - parts.lengths):
            np.add.at(shares, end, parts.contributions / 2)
        return shares

    @staticmethod
    def _known(table: np.ndarray, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        return drop_missing(table.reshape(-1), 2 * corpus.document_token_offsets)
