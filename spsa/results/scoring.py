"""Putting parts of the reviews to a `Scorer`. No other module here speaks to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from spsa.core.classes import Scores
from spsa.core.errors import InputError
from spsa.core.ragged import members
from spsa.results.listed import ListedTokens
from spsa.text.corpus import Corpus, cut_rows
from spsa.text.detection import UNKNOWN, language_number
from spsa.text.lexicon import Matches
from spsa.text.scorer import Passages, Scorer, run_passages

# Scoring takes some 60 bytes a token while it lasts, so it goes by blocks of this many.
_BLOCK_TOKENS = 2_000_000


@dataclass(eq=False)
class Scoring:
    """The distinct reviews, tokenized with spans, and the scorer that reads them."""

    texts: Sequence[str]
    corpus: Corpus
    languages: np.ndarray  # (R,) ISO 639-1 codes
    scorer: Scorer
    n_jobs: int | None = None

    @cached_property
    def blocks(self) -> list[tuple[int, int]]:
        """Runs of reviews that are short enough to be worked on at once."""
        return cut_rows(self.corpus.document_token_offsets, _BLOCK_TOKENS, 1)

    def block(self, start: int, stop: int) -> "Scoring":
        rows, corpus = slice(start, stop), self.corpus.documents(start, stop)
        return replace(self, texts=self.texts[rows], corpus=corpus, languages=self.languages[rows])

    @cached_property
    def listed_tokens(self) -> ListedTokens:
        codes, places = np.unique(self.languages, return_inverse=True)
        numbers = np.array([language_number(code or UNKNOWN) for code in codes.tolist()])[places]
        return ListedTokens.of((self.corpus.documents(a, b), numbers[a:b]) for a, b in self.blocks)

    @property
    def listed(self) -> Matches:
        """What each review's pack says of its tokens. The columns can only be indexed."""
        return Matches(*map(self.listed_tokens.column, self.listed_tokens.table))

    @property
    def opens_word(self) -> np.ndarray:
        """(N,) False for a token inside a word of a script without spaces."""
        return self.listed_tokens.column(self.listed_tokens.opens_word)

    def score_reviews(self) -> Scores:
        return self._score(Passages(self.texts, languages=self.languages, corpus=self.corpus))

    def score_sentences(self) -> Scores:
        return self._score(self.sentences())

    def sentences(self) -> Passages:
        corpus = self.corpus
        reviews = corpus.sentence_documents
        sentences = replace(corpus.runs_as_documents(), token_spans=corpus.token_spans)
        languages = self.languages[reviews]
        return Passages(self.texts, reviews, corpus.sentence_spans, languages, sentences)

    def score_runs(self, offsets: np.ndarray, rows: np.ndarray) -> Scores:
        """Scores for some of the runs, such as clauses, that `offsets` cut the tokens into."""
        return self._score(self._runs(offsets, rows))

    def token_weights(self, offsets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """For each token of these runs, how far it moves its run towards positive."""
        passages = self._runs(offsets, rows)
        weighed, spans, weights = self.scorer.weigh_words(passages, self.n_jobs)
        corpus = passages.corpus()
        # One number for a run and a character in it lets a single search place every word.
        places = corpus.sentence_documents.repeat(np.diff(corpus.sentence_offsets)) << 32
        places |= corpus.token_spans[:, 0]
        first, stop = (
            np.searchsorted(places, weighed.astype(np.int64) << 32 | end) for end in spans.T
        )
        by_token = np.zeros(len(places), np.float32)
        covered = members(np.column_stack([first, stop]).ravel(), 2 * np.arange(len(first)))
        by_token[covered] = np.repeat(weights, stop - first)
        return by_token

    def _runs(self, offsets: np.ndarray, rows: np.ndarray) -> Passages:
        return run_passages(self.texts, self.corpus, self.languages, offsets, rows)

    def _score(self, passages: Passages) -> Scores:
        n = len(passages)
        if not n:
            return Scores(np.empty((0, 3)), np.empty(0, bool))
        probabilities, evidence = map(np.asarray, self.scorer.score_passages(passages, self.n_jobs))
        if (probabilities.shape, evidence.shape) != ((n, 3), (n,)) or not probabilities.min() >= 0:
            raise InputError(
                f"For {n:,} passages, {type(self.scorer).__name__}.score_passages must give"
                f" probabilities of the shape ({n}, 3) and evidence of the shape ({n},)."
            )
        return Scores(probabilities, evidence.astype(bool, copy=False))
