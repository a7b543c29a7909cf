"""What `analyze` returns, and what opens the folder that it wrote."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.results.index import Index
from spsa.results.output_folder import MODEL, REPORT, current_run
from spsa.results.storage import open_index


class SentenceTexts(Sequence[str]):
    """Each sentence in its original wording."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def __len__(self) -> int:
        return len(self._index.sentences)

    def __getitem__(self, position: Any) -> Any:
        position = range(len(self))[position]
        if isinstance(position, range):
            return self._index.sentence_texts(np.array(position, np.int64))
        return self._index.sentence_texts(np.array([position]))[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])


class Analysis:
    """A snapshot of an analysis folder: a later run into the folder does not change it.

    R distinct reviews hold S sentences. It can be pickled, and the copy holds all its data.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.model_path = self.folder / MODEL
        self.report_path = self.folder / REPORT
        self.index, self.summary = _open(self.folder)

    @property
    def review_texts(self) -> Sequence[str]:
        return self.index.reviews.texts

    @property
    def ratings(self) -> np.ndarray:
        """(R,) NaN where a review is unrated."""
        return self.index.reviews.ratings

    @property
    def source_rows(self) -> np.ndarray:
        """(R,) each review's number in its file."""
        return self.index.reviews.source_rows[: len(self.index.reviews)]

    @property
    def sentence_texts(self) -> Sequence[str]:
        return SentenceTexts(self.index)

    @property
    def sentence_reviews(self) -> np.ndarray:
        """(S,) the review of each sentence."""
        return self.index.sentences.reviews

    @property
    def probabilities(self) -> np.ndarray:
        """(S, 3) each sentence's probabilities of negative, neutral and positive."""
        return self.index.sentences.probabilities

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.ratings):,} reviews in {self.folder}>"


def _open(folder: Path) -> tuple[Index, dict[str, Any]]:
    run = current_run(folder)
    while True:
        try:
            if run.format_version == 1:
                from spsa.results.migration import open_format_1

                return open_format_1(run.path)
            return open_index(run.path)
        except (FileNotFoundError, EOFError, ValueError):
            # A newer run may have taken this one's place in the meantime.
            tried, run = run, current_run(folder)
            if run == tried:
                raise InputError(f"The index in {folder} is damaged; run analyze again.") from None
