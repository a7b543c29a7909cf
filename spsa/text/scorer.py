"""All that an analysis, an evaluation or a report asks of a sentiment model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from spsa.core.classes import Scores
from spsa.core.ragged import members, owners
from spsa.text.corpus import Corpus, tokenize
from spsa.text.vocabulary import offsets_of


class Passages(Sequence[str]):
    """Stretches of some texts, such as the sentences of reviews. It reads as a list of strings.

    Passage i is `texts[owners[i]][start:end]`, where `start, end = spans[i]`. Without `owners` and
    `spans`, each text is one passage. `languages`, if known, holds the ISO 639-1 code of each
    passage's text, or an empty string.

    >>> list(Passages(["Great pool. Cold room."], np.array([0, 0]), np.array([[0, 11], [12, 22]])))
    ['Great pool.', 'Cold room.']
    """

    are_clauses = False  # A scorer that must save time may spend less on parts of sentences.

    def __init__(
        self,
        texts: Sequence[str],
        owners: np.ndarray | None = None,
        spans: np.ndarray | None = None,
        languages: np.ndarray | None = None,
        corpus: Corpus | None = None,
    ) -> None:
        self.texts = texts
        self.owners = np.arange(len(texts)) if owners is None else owners
        if spans is None:
            spans = np.zeros((len(texts), 2), np.int64)
            spans[:, 1] = list(map(len, texts))
        self.spans = spans
        self.languages = languages
        self._corpus = corpus

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[one] for one in range(len(self))[position]]
        start, end = self.spans[position]
        return self.texts[self.owners[position]][start:end]

    def __iter__(self) -> Iterator[str]:
        owner, text = -1, ""
        for row, start, end in zip(self.owners.tolist(), *self.spans.T.tolist(), strict=True):
            if row != owner:  # Stored texts are decoded each time that they are asked for.
                owner, text = row, self.texts[row]
            yield text[start:end]

    def corpus(self, n_jobs: int | None = None) -> Corpus:
        """spsa's tokens, with a document per passage and spans that count in the whole text.

        Whoever cut the passages usually has these already, which spares a second reading.
        """
        if self._corpus is None:
            corpus = self._corpus = tokenize(list(self), n_jobs, spans=True)
            lengths = np.diff(corpus.document_token_offsets)
            starts = self.spans[:, :1].astype(np.int32)
            corpus.token_spans = corpus.token_spans + starts.repeat(lengths, axis=0)
        return self._corpus


def run_passages(
    texts: Sequence[str],
    corpus: Corpus,
    languages: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
) -> Passages:
    """Some of the runs, such as clauses, that `offsets` cut the tokens of these texts into."""
    tokens = members(offsets, rows)
    chosen = replace(corpus, tokens=corpus.tokens[tokens])
    chosen = chosen.runs_as_documents(offsets_of(offsets[rows + 1] - offsets[rows]))
    chosen.token_spans = corpus.token_spans.take(tokens, axis=0)
    documents = owners(corpus.document_token_offsets, offsets[rows])
    spans = np.column_stack(
        [corpus.token_spans[offsets[rows], 0], corpus.token_spans[offsets[rows + 1] - 1, 1]]
    ).astype(np.int32)
    passages = Passages(texts, documents, spans, languages[documents], chosen)
    passages.are_clauses = True
    return passages


class WordWeights(NamedTuple):
    """The words that moved some passages' scores, in the order in which they stand."""

    passages: np.ndarray  # (n,) the passage that holds each word
    spans: np.ndarray  # (n, 2) its characters in the whole text
    weights: np.ndarray  # (n,) what it adds to the log odds of positive against negative


@runtime_checkable
class Scorer(Protocol):
    """A sentence sentiment model. Subclass it and write `score_passages`; the rest is optional."""

    def score_passages(self, passages: Passages, n_jobs: int | None = None) -> Scores:
        """Each passage's three probabilities, and whether it held anything to go by."""

    def weigh_words(self, passages: Passages, n_jobs: int | None = None) -> WordWeights:
        """The words behind the scores, which the report marks. By default there are none."""
        return WordWeights(np.empty(0, np.int64), np.empty((0, 2), np.int64), np.empty(0))

    def with_labels(self, sentences: Any, labels: Any) -> "Scorer":
        """A scorer that has learned from these labels (0 to 2), and from no earlier ones."""
        return self

    def to_bytes(self) -> bytes | None:
        """The content of a model file that `spsa.load` opens, or None if there can be none."""
        return None
