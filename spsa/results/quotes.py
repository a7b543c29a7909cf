"""The sentences that best show a verdict, with the match marked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spsa.results.index import VERDICTS, Index, owners
from spsa.results.query import Matches
from spsa.text.markup import mask_markup, plain_text

# Of a longer sentence, a quote shows this much on each side of the match.
QUOTE_REACH = 300
_MOST_REPEATS = 1000


@dataclass(frozen=True)
class Quote:
    text: str
    highlights: list[tuple[int, int]]  # characters of `text`
    label: str  # of the clause that holds the match
    file: str
    row: int
    rating: float | None
    date: str | None
    group: str | None


def pieces(text: str, highlights: Sequence[Sequence[int]]) -> list[tuple[str, bool]]:
    """A quote's text in runs, each with whether it is a match."""
    cuts = [0, *(end for span in highlights for end in span), len(text)]
    return [(text[cuts[at] : cuts[at + 1]], at % 2 == 1) for at in range(len(cuts) - 1)]


def best_clauses(index: Index, clauses: np.ndarray, verdict: int, count: int) -> list[int]:
    """The most quotable of these clauses with this verdict: no review or wording twice."""
    clauses = clauses[index.verdicts[clauses] == verdict]
    best: list[int] = []
    seen: set[int | bytes] = set()
    ranking = np.argsort(~index.quotability[clauses], kind="stable")
    for clause in clauses[ranking[: count + _MOST_REPEATS]]:
        if len(best) == count:
            break
        review = int(owners(index.review_clauses, clause))
        start, end = index.clause_offsets[clause : clause + 2]
        wording = index.tokens[start:end].tobytes()
        if review not in seen and wording not in seen:
            seen |= {review, wording}
            best.append(int(clause))
    return best


def quote(index: Index, files: Sequence[str], clause: int, matches: Matches) -> Quote:
    """The sentence around a clause, with the matches that begin in the clause marked."""
    sentence = owners(index.sentence_offsets, np.array(clause))
    review = int(owners(index.review_offsets, sentence))
    first, last = np.searchsorted(matches.starts, index.clause_offsets[clause : clause + 2])
    starts, lengths = matches.starts[first:last], matches.lengths[first:last]
    begins = index.token_spans[starts, 0].tolist()
    ends = index.token_spans[starts + lengths - 1, 1].tolist()

    source = mask_markup(index.review_texts[review])
    opening, closing = index.sentence_spans[sentence].tolist()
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

    rating, date = float(index.ratings[review]), index.dates[review]
    return Quote(
        text=text,
        highlights=highlights,
        label=VERDICTS[index.verdicts[clause]],
        file=files[index.review_files[review]],
        row=int(index.source_rows[review]),
        rating=None if math.isnan(rating) else rating,
        date=None if np.isnat(date) else str(date),
        group=index.group_names[index.review_groups[review]] or None,
    )
