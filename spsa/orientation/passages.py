"""Which words each text holds, and what that says once the texts are ranked."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from spsa.orientation.contexts import csr
from spsa.orientation.words import CommonWords
from spsa.text.corpus import Corpus
from spsa.text.function_words import negated_tokens
from spsa_kernels.orientation.counting import distinct_features

# A longer text holds words of both sides whatever its verdict, so it is read in pieces.
LONGEST_PASSAGE = 1000
_PRIOR_PASSAGES = 3


class Passages(NamedTuple):
    """Texts as sets of features. Feature v is word v, and V + v is that word negated."""

    holds: sparse.sparray  # (P, 2V) ones
    sizes: np.ndarray  # (P,) features per passage
    spread: np.ndarray  # (2V,) passages per feature
    counts: np.ndarray  # (2V,) occurrences per feature

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Each passage's mean value of its features, pulled to zero where it has few."""
        return self.holds @ values.astype(np.float32) / (self.sizes + 10)

    def log_odds(self, positive: np.ndarray) -> np.ndarray:
        """How much likelier each feature is on the positive side, given each passage's share."""
        for_it = self.holds.T @ positive.astype(np.float32)
        against = np.maximum(self.spread - for_it, 0)
        share = np.clip(positive @ self.sizes / self.sizes.sum(), 0.01, 0.99)
        prior = 2 * _PRIOR_PASSAGES
        return np.log((for_it / share + prior) / (against / (1 - share) + prior))

    def evenness(self) -> np.ndarray:
        """(V,) 1 for a word scattered as by chance; less for one that its texts repeat.

        Names and topics are repeated. Verdicts seldom are.
        """
        n_words = len(self.counts) // 2
        counts, which = np.unique(self.counts[:n_words], return_inverse=True)
        sizes = np.quantile(self.sizes, (np.arange(16) + 0.5) / 16)
        rates = np.outer(counts, sizes / sizes.mean() / len(self.sizes))
        expected = len(self.sizes) * -np.expm1(-rates).mean(axis=1)
        return np.minimum((self.spread[:n_words] + 3) / (expected[which] + 3), 1)


def read_passages(corpus: Corpus, words: CommonWords, negation: bool) -> Passages:
    documents = corpus.document_token_offsets
    lengths = np.diff(documents)
    pieces = -(-lengths // LONGEST_PASSAGE)
    owners = np.repeat(np.arange(len(pieces)), pieces)
    places = np.arange(len(owners)) - (np.cumsum(pieces) - pieces)[owners]
    starts = documents[owners] + places * lengths[owners] // pieces[owners]
    negated = negated_tokens(corpus) if negation else np.zeros(len(corpus.tokens), bool)
    features, offsets, counts = distinct_features(
        corpus.tokens, negated, np.append(starts, documents[-1]), words.row_of, len(words.counts)
    )
    offsets = offsets[np.diff(offsets, prepend=-1) > 0]  # Passages without known words say nothing.
    holds = csr(np.ones(len(features), np.float32), features, offsets, len(counts))
    spread = holds.T @ np.ones(holds.shape[0], np.float32)
    return Passages(holds, np.diff(offsets), spread.astype(np.float64), counts)
