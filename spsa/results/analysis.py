"""What `analyze` returns, and what opens the folder that it wrote."""

import html
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.core.forking import check_polars_usable
from spsa.results.filters import NO_DATES, Day, day_range, select_reviews
from spsa.results.headlines import headlines
from spsa.results.index import GROUP, Index
from spsa.results.output_folder import MODEL, REPORT, current_run
from spsa.results.periods import Periods
from spsa.results.storage import open_index
from spsa.results.view import View


class NoFolderError(InputError, AttributeError):
    """Also an AttributeError, so that tools which inspect an `Analysis` pass over it."""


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
    """The results of `analyze`. Opened on a folder it is a snapshot, which no later run changes.

    R distinct reviews hold S sentences. It can be pickled, and the copy holds all its data.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder: Path | None = Path(folder)
        self.index, self.summary = _open(Path(folder))
        # The pandas label of each row of `index.reviews`, if the source was a pandas frame.
        self.source_index: Any = None

    @classmethod
    def in_memory(cls, index: Index, summary: dict[str, Any]) -> "Analysis":
        analysis = cls.__new__(cls)
        analysis._folder, analysis.source_index = None, None
        analysis.index, analysis.summary = index, summary
        return analysis

    @property
    def folder(self) -> Path:
        if self._folder is None:
            raise NoFolderError("This analysis has no folder; give analyze one with out=...")
        return self._folder

    @property
    def model_path(self) -> Path:
        return self.folder / MODEL

    @property
    def report_path(self) -> Path:
        return self.folder / REPORT

    @property
    def reviews(self) -> Any:
        """reviews.csv as a frame."""
        from spsa.results.frames import review_batches

        return self._frame(review_batches(self.index), np.argsort(self.index.reviews.positions))

    @property
    def sentences(self) -> Any:
        """sentences.csv as a frame."""
        from spsa.results.frames import sentence_batches

        return self._frame(sentence_batches(self.index), self.sentence_reviews)

    @property
    def mentions(self) -> Any:
        """mentions.csv as a frame."""
        from spsa.results.finding_frames import mention_batches, opinions

        found = opinions(self.index)
        rows = self.index.clause_reviews[found.clauses]
        return self._frame(mention_batches(self.index, found), rows)

    @property
    def problems(self) -> Any:
        """A frame with a row for each problem, the commonest first."""
        from spsa.results.finding_frames import problem_frame

        return self._frame([problem_frame(self.summary)])

    @property
    def groups(self) -> Any:
        """groups.csv as a frame."""
        from spsa.results.finding_frames import group_frame

        return self._frame([group_frame(self.view())])

    def overview(self, **choices: Any) -> dict[str, Any]:
        """The summary's figures for some of the reviews, chosen as in `spsa.search`."""
        return self.view(**choices).describe()

    def view(
        self,
        *,
        group: str | Sequence[str] | None = None,
        filters: Mapping[str, Any] | None = None,
        since: Day = None,
        until: Day = None,
        split: Day = None,
    ) -> View:
        reviews, summary = self.index.reviews, self.summary
        if split and not summary["period"]:
            raise InputError(NO_DATES)
        values = {GROUP: group} | dict(filters or {})
        split = split or summary["split"]
        if group is None and not (filters or since or until) and split == summary["split"]:
            return self._whole_view
        return replace(
            self._whole_view,
            chosen=select_reviews(reviews, values, since, until),
            split=day_range(split)[0] if split else None,
        )

    @cached_property
    def _whole_view(self) -> View:
        """Kept, so that a search need not count all the reviews by period and group again."""
        reviews, summary = self.index.reviews, self.summary
        return View(
            self.index,
            select_reviews(reviews, {}),
            Periods.covering(reviews.dates, summary["period"]),
            summary["change_unit"],
            day_range(summary["split"])[0] if summary["split"] else None,
        )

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

    def _frame(self, batches: Iterable[Any], rows: np.ndarray | None = None) -> Any:
        """In the library that the source came in. `rows` are the source's, for a pandas index."""
        import polars as pl

        check_polars_usable()
        frame = pl.concat(batches)
        if self.source_index is None:
            return frame
        import pandas as pd

        # Column by column, since `to_pandas` would need pyarrow.
        columns = {column.name: column.to_numpy(writable=True) for column in frame}
        return pd.DataFrame(columns, None if rows is None else self.source_index[rows])

    def __repr__(self) -> str:
        place = f" in {self._folder}" if self._folder else ""
        return f"<Analysis of {len(self.ratings):,} reviews{place}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        lines = html.escape("\n".join(headlines(self.summary)))
        return f'<pre style="white-space: pre-wrap">{lines}</pre>'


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
