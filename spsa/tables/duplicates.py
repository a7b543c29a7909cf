"""Telling a review that was exported twice from two people who wrote the same words."""

import numpy as np
import polars as pl

from spsa.tables.names import WORD

# Two people do not write the same text of this many words by chance...
_WORDS_ON_ANY_DAY = 14
# ...nor one of this many words about the same thing, on the same day and with the same rating.
_WORDS_ON_ONE_DAY = 4
# A name with more different texts than this is shared, as "Anonymous" is.
_MAX_TEXTS_OF_AUTHOR = 10
# With fewer different rows than this, short stock answers may all repeat equally often by chance.
_MANY_ROWS = 30


def find_originals(reviews: pl.DataFrame) -> pl.Series:
    """For each duplicate, the position of the first row that is the same review; else null.

    `reviews` has text, rating, date, group, id, and `author` and `time` (of day) as hashes.
    """
    first = np.arange(reviews.height)
    hashed = reviews.with_columns(position=first, words=pl.col("text").hash())
    twins = hashed.filter(pl.col("words").is_duplicated())
    if twins.height:
        content = pl.struct("words", "rating", "date", "time", "author", "group").hash()
        contents = hashed.select(content).to_series().to_numpy()
        hashed = hashed.with_columns(content=contents, n_words=_word_counts(hashed, twins))
        first = _repeats_of_whole_export(hashed)
        rest = hashed.filter(first == np.arange(len(first)))
        positions = rest["position"].to_numpy()
        among_rest = _extend_copied_runs(_proven_repeats(rest), contents[positions])
        first[positions] = positions[among_rest]
        while not np.array_equal(first, first[first]):
            first = first[first]
    return pl.Series("original", first).set(pl.Series(first == np.arange(len(first))), None)


def _word_counts(reviews: pl.DataFrame, twins: pl.DataFrame) -> pl.Expr:
    texts = twins.unique("words")
    counts = texts["text"].str.head(400).str.count_matches(WORD)
    return pl.col("words").replace_strict(texts["words"], counts, default=0)


def _repeats_of_whole_export(reviews: pl.DataFrame) -> np.ndarray:
    """If every row occurs a multiple of n times, the export was repeated n times over."""
    position = pl.col("position")
    counts = reviews["content"].unique_counts().to_numpy()
    times = int(np.gcd.reduce(counts))
    in_place = times > 1 and (reviews["content"].rle().struct["len"] % times == 0).all()
    plain = (
        in_place
        or len(counts) >= _MANY_ROWS
        or (counts == times).sum() * times >= 0.8 * len(reviews)
    )
    if (
        times == 1
        or len(counts) < 3
        or not (plain or (reviews["n_words"] >= _WORDS_ON_ANY_DAY).any())
    ):
        return reviews["position"].to_numpy(writable=True)
    nth = pl.int_range(pl.len())
    source = nth // times * times if in_place else nth % (pl.len() // times)
    return (
        reviews.select(position.gather(source).over("content")).to_series().to_numpy(writable=True)
    )


def _proven_repeats(reviews: pl.DataFrame) -> np.ndarray:
    """The first row that one of the rules shows to be the same review."""
    position = pl.col("position")
    dated = pl.col("date").is_not_null()
    person = pl.col("author").is_not_null() & (
        pl.col("words").n_unique().over("author") <= _MAX_TEXTS_OF_AUTHOR
    )
    alike = ["words", "rating", "date", "time", "author"]
    long, timed = pl.col("n_words") >= _WORDS_ON_ANY_DAY, pl.col("time").is_not_null()
    # Each rule: when it applies, and what two rows must then have in common.
    rules = [
        (pl.col("id").is_not_null(), ["words", "rating", "id"]),
        (long | (person & dated), alike),
        (timed & dated, [*alike, "id"]),
        (person | (dated & (pl.col("n_words") >= _WORDS_ON_ONE_DAY)), [*alike, "id", "group"]),
    ]
    firsts = [pl.when(applies).then(position.min().over(keys)) for applies, keys in rules]
    numbered = reviews.with_columns(position=pl.int_range(pl.len()))
    return numbered.select(pl.min_horizontal(position, *firsts)).to_series().to_numpy()


def _extend_copied_runs(first: np.ndarray, contents: np.ndarray) -> np.ndarray:
    """A page that was scraped twice holds short reviews too, between and beside the proven ones."""
    positions = np.arange(len(first))
    proven, extended = first != positions, first.copy()
    for step in (1, -1):
        order = positions[::step]
        # For each row, the nearest proven duplicate on one side, and how far back its original is.
        nearest = np.maximum.accumulate(np.where(proven[order], positions, 0))
        distance = (positions - first)[order[nearest]]
        source = np.maximum(order - distance, 0)
        breaks = np.cumsum(contents[order] != contents[source])
        copied = (breaks == breaks[nearest]) & ~proven[order] & (distance > 1)
        extended[order[copied]] = source[copied]
    return extended
