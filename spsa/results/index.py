"""The scored reviews as tables of flat arrays. Search, topics, the report and the CSV files all
read these, and nothing else.

R distinct reviews hold S sentences, which hold C clauses, which hold N tokens. Spans count
characters in the review's text.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from spsa.core.classes import CLASSES
from spsa.core.ragged import OwnerTable, all_owners, is_first, owners
from spsa.results.columns import Category, Texts
from spsa.results.postings import Postings
from spsa.results.word_forms import WordForms

# Text is labelled with a class or, where the model has nothing to go by, as NO_EVIDENCE.
LABELS = (*CLASSES, "no evidence")
NO_EVIDENCE = len(CLASSES)
# The columns that every table of reviews has. Those that the user adds keep their own names.
FILE, ID, GROUP, LANGUAGE, RATING = OWN_COLUMNS = ("file", "id", "group", "language", "rating")


def label_codes(probabilities: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Each text's place in `LABELS`."""
    return np.where(evidence, probabilities.argmax(axis=1), NO_EVIDENCE).astype(np.uint8)


def rating_column(ratings: np.ndarray) -> Category:
    """Ratings as values to filter by, from the lowest to the highest."""
    values, codes = np.unique(ratings, return_inverse=True)
    return Category.of(["" if np.isnan(value) else f"{value:g}" for value in values]).take(codes)


@dataclass(eq=False)
class ReviewRows:
    """The rows of the source: first the R distinct reviews, and then D rows that repeat one.

    Only the distinct reviews are scored, so that each counts once in every figure. A repeat
    keeps its own cells, through which its review can belong to several groups.
    """

    texts: Texts  # R
    probabilities: np.ndarray  # (R, 3) of the review as a whole
    labels: np.ndarray  # (R,)
    contradictions: np.ndarray  # (R,) whether its words say the opposite of its rating
    repeated: np.ndarray  # (D,) the review that each repeat is a copy of
    positions: np.ndarray  # (R + D,) the row's place among those that the reader used
    source_rows: np.ndarray  # (R + D,) its number in its file
    row_ratings: np.ndarray  # (R + D,) NaN where unrated
    row_dates: np.ndarray  # (R + D,) datetime64[D], NaT where undated
    columns: dict[str, Category]  # R + D rows each: OWN_COLUMNS, and then the user's

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def ratings(self) -> np.ndarray:
        return self.row_ratings[: len(self)]

    @property
    def dates(self) -> np.ndarray:
        return self.row_dates[: len(self)]

    @cached_property
    def row_reviews(self) -> np.ndarray:
        """(R + D,) the review in each row."""
        return np.concatenate([np.arange(len(self)), self.repeated])

    def memberships(self, column: str, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of a review and a value of the column, each once, in rows that `rows` marks."""
        reviews, codes = self.row_reviews[rows], self.columns[column].codes[rows]
        if not len(self.repeated):
            return reviews, codes
        pairs = np.sort(reviews << 32 | codes)
        pairs = pairs[is_first(pairs)]
        return pairs >> 32, pairs & 0xFFFFFFFF


@dataclass(eq=False)
class Sentences:
    by_review: np.ndarray  # (R + 1,) offsets into the sentences
    spans: np.ndarray  # (S, 2)
    probabilities: np.ndarray  # (S, 3)
    evidence: np.ndarray  # (S,)
    source_columns: Category  # the column of the export that each came from

    def __len__(self) -> int:
        return len(self.evidence)

    @cached_property
    def reviews(self) -> np.ndarray:
        """(S,) the review of each sentence."""
        return np.repeat(np.arange(len(self.by_review) - 1), np.diff(self.by_review))

    @cached_property
    def labels(self) -> np.ndarray:
        return label_codes(self.probabilities, self.evidence)


@dataclass(eq=False)
class Clauses:
    by_sentence: np.ndarray  # (S + 1,) offsets into the clauses
    labels: np.ndarray  # (C,)
    quotability: np.ndarray  # (C,) uint8: higher for a confident label and a readable length
    says_something: np.ndarray  # (C,) False for a lone "but", or an unticked option

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(eq=False)
class Tokens:
    by_clause: np.ndarray  # (C + 1,) offsets into the tokens
    words: np.ndarray  # (N,) into `forms.words`
    spans: np.ndarray  # (N, 2)
    forms: WordForms
    postings: Postings

    def __len__(self) -> int:
        return len(self.words)


@dataclass(eq=False)
class FindingTable:
    """The topics, problems and strengths, which `findings.findings_of` reads."""

    entries: list[list] = field(default_factory=list)  # kind, name and topic
    offsets: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int64))  # into the matches
    starts: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # in tokens
    lengths: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))


@dataclass(eq=False)
class Index:
    reviews: ReviewRows
    sentences: Sentences
    clauses: Clauses
    tokens: Tokens
    findings: FindingTable = field(default_factory=FindingTable)

    @cached_property
    def clauses_by_review(self) -> np.ndarray:
        """(R + 1,) offsets into the clauses."""
        return self.clauses.by_sentence[self.sentences.by_review]

    @cached_property
    def tokens_by_sentence(self) -> np.ndarray:
        """(S + 1,) offsets into the tokens."""
        return self.tokens.by_clause[self.clauses.by_sentence]

    @cached_property
    def clause_reviews(self) -> np.ndarray:
        """(C,) the review of each clause."""
        return all_owners(self.clauses_by_review)

    @cached_property
    def clause_sentences(self) -> np.ndarray:
        """(C,) the sentence of each clause."""
        return all_owners(self.clauses.by_sentence)

    def clauses_at(self, positions: np.ndarray) -> np.ndarray:
        """The clause of each of these tokens."""
        return self._clause_table.owners(positions)

    def sentences_at(self, positions: np.ndarray) -> np.ndarray:
        return self.clause_sentences.take(self.clauses_at(positions))

    @cached_property
    def _clause_table(self) -> OwnerTable:
        return OwnerTable(self.tokens.by_clause)

    def sentence_texts(self, sentences: np.ndarray) -> list[str]:
        """These sentences in their original wording."""
        reviews = owners(self.sentences.by_review, sentences)
        return self._excerpts(reviews, *self.sentences.spans[sentences].T)

    def clause_texts(self, clauses: np.ndarray) -> list[str]:
        """These clauses in their original wording."""
        first, stop = self.tokens.by_clause[clauses], self.tokens.by_clause[clauses + 1]
        starts, ends = self.tokens.spans[first, 0], self.tokens.spans[stop - 1, 1]
        return self._excerpts(self.clause_reviews[clauses], starts, ends)

    def _excerpts(self, reviews: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        distinct, rows = np.unique(reviews, return_inverse=True)
        texts = self.reviews.texts.take(distinct)
        places = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return [texts[row][start:end] for row, start, end in places]
