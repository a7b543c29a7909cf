"""Each text as the set of words in it, and the statistics that the default method takes of them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from spsa.orientation.contexts import sparse_rows
from spsa.orientation.words import CommonWords
from spsa.text.corpus import Corpus
from spsa.text.grammar import negated_tokens
from spsa_kernels.orientation.counting import distinct_features

# A text of more tokens holds words of both sides whatever its sentiment, so it counts as several.
_LONGEST_TEXT = 1000
# A mean over a text counts this many extra words of value zero, so short texts stay near zero.
SMOOTHING_WORDS = 10
# Every word counts as seen in this many extra texts, so a rare word's figures stay moderate.
_SMOOTHING_TEXTS = 3
# Text lengths are summed up by this many quantiles.
_N_LENGTHS = 16


class WordSets(NamedTuple):
    """Which features each of T texts holds. Feature v is word v, and V + v is that word negated."""

    matrix: sparse.sparray  # (T, 2V) 1 where the text holds the feature
    sizes: np.ndarray  # (T,) features per text
    document_frequency: np.ndarray  # (2V,) texts per feature
    counts: np.ndarray  # (2V,) occurrences per feature
    documents: np.ndarray  # (T,) the document of the corpus that each text is, or is a piece of

    def mean(self, values: np.ndarray) -> np.ndarray:
        """(T,) the smoothed mean, in each text, of a value per feature."""
        return self.matrix @ values.astype(np.float32) / (self.sizes + SMOOTHING_WORDS)

    def log_odds(self, positivity: np.ndarray) -> np.ndarray:
        """(2V,) how much likelier each feature is in positive texts than in negative ones.

        `positivity` says, from 0 to 1, how much of each text counts as positive.
        """
        in_positive = self.matrix.T @ positivity.astype(np.float32)
        in_negative = np.maximum(self.document_frequency - in_positive, 0)
        share = np.clip(positivity @ self.sizes / self.sizes.sum(), 0.01, 0.99)
        prior = 2 * _SMOOTHING_TEXTS
        return np.log((in_positive / share + prior) / (in_negative / (1 - share) + prior))

    def evenness(self) -> np.ndarray:
        """(V,) the texts that hold each word, over those that would if it fell at random; up to 1.

        It is low for names and topics, which a text repeats, and near 1 for words of opinion.
        """
        n_words = len(self.counts) // 2
        counts, which = np.unique(self.counts[:n_words], return_inverse=True)
        sizes = np.quantile(self.sizes, (np.arange(_N_LENGTHS) + 0.5) / _N_LENGTHS)
        rates = np.outer(counts, sizes / sizes.mean() / len(self.sizes))
        expected = len(self.sizes) * -np.expm1(-rates).mean(axis=1)
        observed = self.document_frequency[:n_words]
        return np.minimum((observed + _SMOOTHING_TEXTS) / (expected[which] + _SMOOTHING_TEXTS), 1)


def read_word_sets(corpus: Corpus, words: CommonWords, negation: bool) -> WordSets:
    """Long texts are cut into equal pieces, and texts without a common word are left out."""
    documents = corpus.document_token_offsets
    lengths = np.diff(documents)
    pieces = -(-lengths // _LONGEST_TEXT)
    owners = np.repeat(np.arange(len(pieces)), pieces)
    places = np.arange(len(owners)) - (np.cumsum(pieces) - pieces)[owners]
    starts = documents[owners] + places * lengths[owners] // pieces[owners]
    negated = negated_tokens(corpus) if negation else np.zeros(len(corpus.tokens), bool)
    features, offsets, counts = distinct_features(
        corpus.tokens, negated, np.append(starts, documents[-1]), words.row_of, len(words.counts)
    )
    owners = owners[np.diff(offsets) > 0]
    offsets = offsets[np.diff(offsets, prepend=-1) > 0]
    matrix = sparse_rows(np.ones(len(features), np.float32), features, offsets, len(counts))
    document_frequency = matrix.T @ np.ones(matrix.shape[0], np.float32)
    return WordSets(matrix, np.diff(offsets), document_frequency.astype(np.float64), counts, owners)
