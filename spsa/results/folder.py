"""Opening the folder that `analyze` wrote."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.results.index import Index
from spsa.results.publishing import MODEL, REPORT, current_run

DETAILS = "details.json"


class Analysis:
    """A snapshot of an analysis folder: a later run into the folder does not change it.

    R reviews hold S sentences, which are those of `tokenize(review_texts)`.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.model_path = self.folder / MODEL
        self.report_path = self.folder / REPORT
        self.index, self.summary = _open(self.folder)
        self.review_texts = self.index.review_texts  # R strings
        self.ratings = self.index.ratings  # (R,) NaN where unrated
        self.source_rows = self.index.source_rows  # (R,)
        self.review_offsets = self.index.review_offsets  # (R + 1,) into sentences
        self.sentence_texts = self.index.sentence_texts  # S strings
        self.sentence_spans = self.index.sentence_spans  # (S, 2) characters in the review
        self.probabilities = self.index.probabilities  # (S, 3) negative, neutral, positive
        self.evidence = self.index.evidence  # (S,)

    @cached_property
    def sentence_reviews(self) -> np.ndarray:
        """(S,) the review of each sentence."""
        return np.repeat(np.arange(len(self.ratings)), np.diff(self.review_offsets))

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.ratings):,} reviews in {self.folder}>"


def _open(folder: Path) -> tuple[Index, dict[str, Any]]:
    run = current_run(folder)
    while True:
        try:
            return Index.open(run), json.loads((run / DETAILS).read_bytes())
        except (FileNotFoundError, EOFError, ValueError):
            # A newer run may have taken this one's place in the meantime.
            tried, run = run, current_run(folder)
            if run == tried:
                raise InputError(f"The index in {folder} is damaged; run analyze again.") from None
