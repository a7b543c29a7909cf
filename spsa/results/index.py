"""The scored reviews as flat arrays, which a search maps from disk instead of reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.classes import CLASSES
from spsa.core.files import replacing
from spsa.results.word_forms import WordForms

# A verdict is one of these or, where the model knows none of the words, NO_EVIDENCE.
VERDICTS = (*CLASSES, "no evidence")
NEGATIVE, NEUTRAL, POSITIVE, NO_EVIDENCE = range(len(VERDICTS))


class Texts(Sequence[str]):
    """Strings stored end to end as UTF-8, and decoded when asked for."""

    def __init__(self, data: np.ndarray, offsets: np.ndarray) -> None:
        self._data = data.data
        self._offsets = offsets

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, position: Any) -> Any:
        position = range(len(self))[position]
        if isinstance(position, range):
            return [self[one] for one in position]
        return str(self._data[self._offsets[position] : self._offsets[position + 1]], "utf-8")


class SentenceTexts(Sequence[str]):
    """Each sentence in its original wording."""

    def __init__(self, index: "Index") -> None:
        self._index = index

    def __len__(self) -> int:
        return len(self._index.sentence_spans)

    def __getitem__(self, position: Any) -> Any:
        position = range(len(self))[position]
        if isinstance(position, range):
            return self.take(np.array(position, np.int64))
        return self.take(np.array([position]))[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    def take(self, sentences: np.ndarray) -> list[str]:
        index = self._index
        reviews = owners(index.review_offsets, sentences).tolist()
        texts = {review: index.review_texts[review] for review in set(reviews)}
        starts, ends = index.sentence_spans[sentences].T.tolist()
        return [texts[r][start:end] for r, start, end in zip(reviews, starts, ends, strict=True)]


@dataclass(eq=False)
class Index:
    """R reviews of S sentences of C clauses of N tokens. Spans count characters in the review."""

    text: np.ndarray  # uint8
    text_offsets: np.ndarray  # (R + 1,)
    ratings: np.ndarray  # (R,) NaN where unrated
    dates: np.ndarray  # (R,) datetime64[D], NaT where undated
    review_groups: np.ndarray  # (R,) into group_names; 0 is no group
    source_rows: np.ndarray  # (R,)
    review_files: np.ndarray  # (R,) into the summary's files
    review_offsets: np.ndarray  # (R + 1,) into sentences
    sentence_offsets: np.ndarray  # (S + 1,) into clauses
    sentence_spans: np.ndarray  # (S, 2)
    probabilities: np.ndarray  # (S, 3)
    evidence: np.ndarray  # (S,)
    clause_offsets: np.ndarray  # (C + 1,) into tokens
    verdicts: np.ndarray  # (C,)
    quotability: np.ndarray  # (C,) uint8: higher for a confident verdict and a readable length
    tokens: np.ndarray  # (N,) into the words
    token_spans: np.ndarray  # (N, 2)
    group_text: np.ndarray  # uint8
    group_offsets: np.ndarray
    word_text: np.ndarray  # uint8: what WordForms.to_bytes gives

    @cached_property
    def review_texts(self) -> Texts:
        return Texts(self.text, self.text_offsets)

    @property
    def sentence_texts(self) -> SentenceTexts:
        return SentenceTexts(self)

    @cached_property
    def group_names(self) -> list[str]:
        return list(Texts(self.group_text, self.group_offsets))

    @cached_property
    def forms(self) -> WordForms:
        return WordForms.from_bytes(self.word_text.tobytes())

    @cached_property
    def review_clauses(self) -> np.ndarray:
        """(R + 1,) offsets into clauses."""
        return self.sentence_offsets[self.review_offsets]

    @cached_property
    def sentence_tokens(self) -> np.ndarray:
        """(S + 1,) offsets into tokens."""
        return self.clause_offsets[self.sentence_offsets]

    @property
    def n_reviews(self) -> int:
        return len(self.ratings)

    def save(self, folder: Path) -> None:
        for field in fields(self):
            with replacing(folder / f"{field.name}.npy") as file:
                np.save(file, getattr(self, field.name))

    @classmethod
    def open(cls, folder: Path) -> "Index":
        arrays = (np.load(folder / f"{field.name}.npy", mmap_mode="r") for field in fields(cls))
        return cls(*map(np.asarray, arrays))


def owners(offsets: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The row that holds each member, where row i runs from offsets[i] to offsets[i + 1]."""
    return np.searchsorted(offsets, members, side="right") - 1


def members(offsets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The members of these rows, one row after the other."""
    lengths = offsets[rows + 1] - offsets[rows]
    return np.repeat(offsets[rows + 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
