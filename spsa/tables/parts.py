"""A review's text from its parts: the cells of its title, text, liked and disliked columns."""

import re
from collections.abc import Sequence
from functools import cache

import polars as pl

from spsa.languages.pack import words_of_all_packs
from spsa.tables import names
from spsa.tables.ratings import BLANKS

# A batch holds each part under this prefix and its column's name; null where it says nothing.
PART = "part:"
_MARKS = " .,;:!?…。！-–—*_'\"()[]"


def says_nothing(cells: pl.Series, is_title: bool) -> pl.Series:
    """Whether each cell is a site's placeholder, or a writer's "nothing to say"."""
    answer = names.fit(cells.name, "side") or names.is_question(cells.name)
    if is_title or answer:
        return is_listed(cells, ("placeholders", "titles" if is_title else "fillers"), BLANKS)
    # In the main text, "None" and a row of question marks are what someone wrote.
    return is_listed(cells, ("placeholders",), ("n/a", "#n/a", "nan", "#name?"))


def is_listed(cells: pl.Series, keys: tuple[str, ...], more: tuple[str, ...] = ()) -> pl.Series:
    """Whether each cell, but for its case and punctuation, is in one of these [exports] lists."""
    return cells.str.contains(_pattern(keys, more))


@cache
def _pattern(keys: tuple[str, ...], more: tuple[str, ...]) -> str:
    """Anchored, so that the search leaves almost every review after a letter or two."""
    entries = [*more, *(word for key in keys for word in words_of_all_packs("exports", key))]
    bare = sorted({entry.lower().strip(_MARKS) for entry in entries})
    choice = re.sub("['’]", "['’]", "|".join(map(pl.escape_regex, bare)))
    marks = f"[{pl.escape_regex(_MARKS)}]*"
    return f"(?i)^{marks}(?:{choice}){marks}$"


def joined(columns: Sequence[str]) -> pl.Expr:
    """The parts, a line each."""
    pieces = [piece for pair in _pieces(columns) for piece in pair]
    return pl.concat_str(pieces, ignore_nulls=True) if len(columns) > 1 else pieces[1].fill_null("")


def part_spans(reviews: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """A row for each part of each review: review, column, side, and start and end in its text."""
    spans, end = [], pl.lit(0, pl.Int64)
    for name, (gap, part) in zip(columns, _pieces(columns), strict=True):
        start = end + gap.str.len_chars().fill_null(0)
        end = start + part.str.len_chars().fill_null(0)
        found = reviews.select(
            review=pl.int_range(pl.len()),
            column=pl.lit(name),
            side=pl.lit(names.side_of(name), pl.Int8),
            start=start,
            end=end,
        )
        spans.append(found.filter(pl.col("start") < pl.col("end")))
    return pl.concat(spans).sort("review", maintain_order=True)


def _pieces(columns: Sequence[str]) -> list[tuple[pl.Expr, pl.Expr]]:
    """Each part, after the line break that sets it off from the parts before it."""
    pieces: list[tuple[pl.Expr, pl.Expr]] = []
    follows = pl.lit(False)
    for name in columns:
        part = pl.col(PART + name)
        # One line break before a lower-case letter may be a wrapped line, which ends no sentence.
        gap = pl.when(part.str.contains(r"^[\p{Ll}&]")).then(pl.lit("\n\n")).otherwise(pl.lit("\n"))
        pieces.append((pl.when(follows & part.is_not_null()).then(gap), part))
        follows = follows | part.is_not_null()
    return pieces
