"""The sentences that best show a label, with the match marked.

The report's quotes.js chooses by the same rule: the clauses with the highest `quotability`, which
the index holds, in the order of the reviews where that ties, and no review or wording twice.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from spsa.results.index import FILE, GROUP, LABELS, Index
from spsa.results.matching import Matches
from spsa.text.markup import mask_markup, plain_text

# Of a longer sentence, a quote shows this many characters on each side of the match.
QUOTE_REACH = 300
# The search for quotes that differ gives up after this many repeats.
MOST_REPEATS = 1000


@dataclass(frozen=True)
class Quote:
    text: str
    highlights: list[tuple[int, int]]  # characters of `text`
    label: str  # of the clause that holds the match
    file: str | None
    row: int
    rating: float | None
    date: str | None
    group: str | None


def pieces(text: str, highlights: Sequence[Sequence[int]]) -> list[tuple[str, bool]]:
    """A quote's text in runs, each with whether it is a match."""
    cuts = [0, *(end for span in highlights for end in span), len(text)]
    return [(text[cuts[at] : cuts[at + 1]], at % 2 == 1) for at in range(len(cuts) - 1)]


def best_clauses(index: Index, clauses: np.ndarray, count: int) -> list[int]:
    """The most quotable of these clauses."""
    best: list[int] = []
    seen: set[int | bytes] = set()
    for clause in islice(_most_quotable_first(index, clauses), count + MOST_REPEATS):
        if len(best) == count:
            break
        review = int(index.clause_reviews[clause])
        start, end = index.tokens.by_clause[clause : clause + 2].tolist()
        wording = index.tokens.words[start:end].tobytes()
        if review not in seen and wording not in seen:
            seen |= {review, wording}
            best.append(clause)
    return best


def _most_quotable_first(index: Index, clauses: np.ndarray) -> Iterator[int]:
    """A level at a time, which spares sorting them all when the first few will do."""
    levels = index.clauses.quotability.take(clauses).astype(np.int16)
    while (highest := levels.max(initial=-1)) >= 0:
        places = (levels == highest).nonzero()[0]
        yield from clauses[places].tolist()
        levels[places] = -1


def quote(index: Index, clause: int, matches: Matches, rows: np.ndarray | None = None) -> Quote:
    """The sentence around a clause, with the matches that begin in the clause marked.

    A review that stands in several rows is cited from the first that `rows` marks.
    """
    sentence = index.clause_sentences[clause]
    review = row = int(index.clause_reviews[clause])
    reviews = index.reviews
    if rows is not None and not rows[review]:
        row = int(np.argmax(rows & (reviews.row_reviews == review)))
    first, last = matches.starts.searchsorted(index.tokens.by_clause[clause : clause + 2])
    starts, lengths = matches.starts[first:last], matches.lengths[first:last]
    begins = index.tokens.spans[starts, 0].tolist()
    ends = index.tokens.spans[starts + lengths - 1, 1].tolist()

    source = mask_markup(reviews.texts[review])
    opening, closing = index.sentences.spans[sentence].tolist()
    at, stop = max(opening, begins[0] - QUOTE_REACH), min(closing, ends[0] + QUOTE_REACH)
    text = "…" if at > opening else ""
    highlights = []
    for begin, end in zip(begins, ends, strict=True):
        if at < end <= stop:
            text += plain_text(source[at:begin])
            match = plain_text(source[max(at, begin) : end])
            highlights.append((len(text), len(text) + len(match)))
            text, at = text + match, end
    text += plain_text(source[at:stop]) + ("…" if stop < closing else "")

    rating, date = float(reviews.ratings[review]), reviews.dates[review]
    return Quote(
        text=text,
        highlights=highlights,
        label=LABELS[index.clauses.labels[clause]],
        file=reviews.columns[FILE].name_at(row),
        row=int(reviews.source_rows[row]),
        rating=None if math.isnan(rating) else rating,
        date=None if np.isnat(date) else str(date),
        group=reviews.columns[GROUP].name_at(row),
    )
