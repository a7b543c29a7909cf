"""Telling a review that was exported twice from two people who wrote the same words."""

import numpy as np
import polars as pl

from spsa.tables.columns import WORD

# Two people do not write the same text of this many words by chance...
_WORDS_ON_ANY_DAY = 14
# ...nor one of this many words about the same thing, on the same day and with the same rating.
_WORDS_ON_ONE_DAY = 4
_MAX_TEXTS_OF_AUTHOR = 10  # A name with more different texts is shared, as "Anonymous" is.
# In a file of fewer different rows, short stock answers may all repeat equally often by chance.
_MANY_ROWS = 30
# What shows which review a row is, besides its text. An export may have none of it.
EVIDENCE = dict.fromkeys(["group", "id", "author", "written_date"], pl.String) | {
    "rating": pl.Float64,
    "date": pl.Date,
}
_ALIKE = ["words", "rating", "written_date", "author"]
_POSITION = pl.col("position")


def find_originals(reviews: pl.DataFrame) -> pl.Series:
    """For each duplicate, the position of the first row that is the same review; else null."""
    first = np.arange(reviews.height)
    hashed = pl.concat([pl.DataFrame(schema=EVIDENCE), reviews], how="diagonal").with_columns(
        pl.col("id", "author").replace("", None), position=first, words=pl.col("text").hash()
    )
    twins = hashed.filter(pl.col("words").is_duplicated()).with_columns(
        content=pl.struct(*_ALIKE, "group").hash(),
        n_words=pl.col("text").str.head(200).str.count_matches(WORD),
    )
    if twins.height == reviews.height > 0:
        first = _copies_of_whole_export(twins).to_numpy(writable=True)
    # The other rules see the export as it was before any copying, so they find the same in both.
    left = np.flatnonzero(first == np.arange(len(first)))
    twins = twins.filter((first == np.arange(len(first)))[twins["position"]])
    twins = twins.with_columns(position=np.searchsorted(left, twins["position"]))
    among_left, contents = np.arange(len(left)), np.arange(len(left), dtype=np.uint64)
    among_left[twins["position"]] = twins.select(_first_by_evidence()).to_series()
    contents[twins["position"]] = twins["content"]
    first[left] = left[_with_copied_neighbours(among_left, contents)]
    while not np.array_equal(first, first[first]):
        first = first[first]
    return pl.Series("original", first).set(pl.Series(first == np.arange(len(first))), None)


def _copies_of_whole_export(rows: pl.DataFrame) -> pl.Series:
    """If every row occurs a multiple of n times, the export was repeated n times over."""
    counts = rows["content"].unique_counts().to_numpy()
    times = int(np.gcd.reduce(counts))
    side_by_side = (rows["content"].rle().struct["len"] % times == 0).all()
    mostly_single = (counts == times).sum() * times >= 0.8 * rows.height
    has_long = (rows["n_words"] >= _WORDS_ON_ANY_DAY).any()
    if len(counts) < 3 or not (
        side_by_side or mostly_single or has_long or len(counts) >= _MANY_ROWS
    ):
        return rows["position"]
    nth = pl.int_range(pl.len())
    copied_from = nth // times * times if side_by_side else nth % (pl.len() // times)
    return rows.select(_POSITION.gather(copied_from).over("content")).to_series()


def _first_by_evidence() -> pl.Expr:
    dated = pl.col("date").is_not_null()
    timed = pl.col("written_date").str.contains(r":\d\d:(0[1-9]|[1-5])|^\d{10}")
    n_texts = pl.col("words").n_unique().over("author")
    signed = pl.col("author").is_not_null() & (n_texts <= _MAX_TEXTS_OF_AUTHOR)
    # Each rule: when it applies, and what two rows must then have in common.
    rules = [
        (pl.col("id").is_not_null(), ["words", "rating", "id"]),
        ((pl.col("n_words") >= _WORDS_ON_ANY_DAY) | (signed & dated), _ALIKE),
        (timed, [*_ALIKE, "id"]),
        (signed | (dated & (pl.col("n_words") >= _WORDS_ON_ONE_DAY)), ["content", "id"]),
    ]
    firsts = [pl.when(applies).then(_POSITION.min().over(keys)) for applies, keys in rules]
    return pl.min_horizontal(_POSITION, *firsts)


def _with_copied_neighbours(first: np.ndarray, contents: np.ndarray) -> np.ndarray:
    """A page that was scraped twice holds short reviews too, between and beside the proven ones."""
    positions, extended = np.arange(len(first)), first.copy()
    for rows in (positions, positions[::-1]):
        # For each row, the nearest proven duplicate on one side, and how far back its original is.
        nearest = np.maximum.accumulate(np.where(first[rows] != rows, positions, 0))
        distance = (positions - first)[rows[nearest]]
        source = np.maximum(rows - distance, 0)
        breaks = np.cumsum(contents[rows] != contents[source])
        copied = (breaks == breaks[nearest]) & (first[rows] == rows) & (distance > 1)
        extended[rows[copied]] = source[copied]
    return extended
