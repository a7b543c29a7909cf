"""A review's text from its parts: the cells of its title, text, liked and disliked columns."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from spsa.languages.pack import words_of_all_packs
from spsa.tables import names
from spsa.tables.ratings import BLANKS

# A batch holds each part under this prefix and its column's name; null where it says nothing.
PART = "part:"
_MARKS = " .,;:!?…。！-–—*_'\"()[]"
_MAX_FILLER_BYTES = 200


def says_nothing(name: str, is_title: bool) -> pl.Expr:
    """Whether a cell of this column is a site's placeholder, or a writer's "nothing to say"."""
    answer = bool(names.fit(name, "side") or names.is_question(name))
    entries = _stock_cells("titles" if is_title else "fillers" if answer else "placeholders")
    short = pl.when(pl.col(name).str.len_bytes() < _MAX_FILLER_BYTES).then(pl.col(name))
    return bare(short).is_in(entries.implode()).fill_null(False)


def bare(texts: pl.Expr) -> pl.Expr:
    """Texts without their case, or the punctuation around them."""
    return texts.str.to_lowercase().str.strip_chars(_MARKS).str.replace_all("’", "'", literal=True)


@cache
def _stock_cells(key: str) -> pl.Series:
    entries = words_of_all_packs("exports", key) | words_of_all_packs("exports", "placeholders")
    # In the main text, "None" and a row of question marks are what someone wrote.
    blanks = ("n/a", "#n/a", "nan", "#name?") if key == "placeholders" else BLANKS
    return pl.select(bare(pl.lit(pl.Series([*entries, *blanks])))).to_series()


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
