"""What `OrientationScorer` learns: a score for each word, and through those for each text."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from spsa.core.shards import thread_map
from spsa.orientation.words import look_up
from spsa.text.corpus import text_blocks, tokenize_block
from spsa.text.grammar import read_grammar
from spsa.text.vocabulary import Vocabulary, keys_of
from spsa_kernels.orientation import scoring

# More occurrences than this do not help a word to be listed among the strongest.
_COMMON_COUNT = 1000


@dataclass(eq=False)
class OrientationModel:
    """A word's score, or orientation, is above zero if the word is positive."""

    vocabulary: Vocabulary
    scores: np.ndarray  # (V, 2) float64: the word as it stands, and after a negator
    counts: np.ndarray  # (V,) occurrences in the fitted texts
    point_rows: np.ndarray  # (K,) the point words, which stand for the two sides
    point_map: np.ndarray  # (K, 2) their first two principal coordinates

    def score_words(self, words: Sequence[str]) -> np.ndarray:
        """NaN for an unknown word. One that the tokenizer cuts up gets the mean of its parts."""
        found = look_up(words, self.vocabulary)
        scores = self.scores[found.rows, found.negated.astype(int)]
        totals = np.bincount(found.owners, scores, len(words))
        return np.where(found.known, totals / np.maximum(found.lengths, 1), np.nan)

    def score_texts(
        self, texts: Sequence[str], *, negation: bool, contrast: bool, n_jobs: int | None
    ) -> np.ndarray:
        """The mean score of each text's known words, or NaN if it has none."""
        index = self.vocabulary.index

        def score(block: Sequence[str]) -> np.ndarray:
            corpus = tokenize_block(block)
            keys, grammar = corpus.vocabulary.keys, read_grammar(corpus)
            return scoring.mean_scores(
                corpus.tokens,
                grammar.negated & negation,
                corpus.sentence_offsets,
                corpus.document_offsets,
                index.find(keys),
                grammar.roles * contrast,
                keys == keys_of([","]),
                self.scores,
            )

        return np.concatenate(list(thread_map(score, text_blocks(texts, n_jobs), n_jobs)))

    def strongest(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to `n` rows of each side, positive first. Common words are preferred."""
        scores = self.scores[:, 0]
        strength = scores * np.minimum(self.counts, _COMMON_COUNT) ** 0.25
        order = np.argsort(strength, kind="stable")
        high, low = order[::-1][:n], order[:n]
        high, low = high[strength[high] > 0], low[strength[low] < 0]
        return high[np.argsort(-scores[high])], low[np.argsort(scores[low])]

    def to_arrays(self) -> dict[str, np.ndarray]:
        own = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return self.vocabulary.to_arrays() | own

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "OrientationModel":
        own = (arrays[field.name] for field in fields(cls)[1:])
        return cls(Vocabulary.from_arrays(arrays), *own)
