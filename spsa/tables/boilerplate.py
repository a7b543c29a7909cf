"""Finding what a site adds to its reviews, by the packs' lists and by how it repeats."""

import re
from collections.abc import Sequence

import polars as pl

from spsa.core.phrasing import counted
from spsa.languages.pack import load_pack, pack_codes, words_of_all_packs
from spsa.tables.columns import WORD
from spsa.tables.parts import PART, is_listed
from spsa.tables.table import listed

_SAMPLED_REVIEWS = 2_000
# Boilerplate is in at least this share of the reviews, and this many times as common as the usual
# line. That takes enough different lines to say what is usual.
_MIN_SHARE, _MIN_TIMES_USUAL, _MIN_LINES = 0.02, 10, 20
# Shorter lines ("Work life balance") may be what many people wrote; longer ones are copied reviews.
_WORDS = (5, 20)
_STRONG_OPINION = 2
# Ratings whose spread is under this share of all ratings' show that a line expresses an opinion.
_MIN_SPREAD = 0.6
# Besides a whole line: something in brackets, or the "Read more" after a text that was cut short.
_INSERT = r"(?m)[(\[][^)\]\n]{1,200}[)\]]|(?:…|\.\.\.) ?[\pL ]{1,20}$"


def without_boilerplate(
    reviews: pl.DataFrame, columns: Sequence[str]
) -> tuple[pl.DataFrame, list[str]]:
    """The reviews with stock lines taken out of their parts, and notes on those lines."""
    notes = []
    for name in (PART + column for column in columns):
        if stock := _stock_lines(reviews.select("rating", piece=name)):
            # A line goes only where it stands alone: the same words in a sentence stay.
            pattern = "|".join(
                pl.escape_regex(line) if line[0] in "([…." else f"^ *{pl.escape_regex(line)} *$"
                for line in stock
            )
            cleaned = pl.col(name).str.replace_all(f"(?m){pattern}", "").str.strip_chars()
            before, reviews = reviews[name], reviews.with_columns(cleaned.replace("", None))
            n_reviews = counted(int(before.ne_missing(reviews[name]).sum()), "review")
            notes.append(f"the site's own words were left out of {n_reviews}: {listed(stock)}")
    return reviews, notes


def _stock_lines(cells: pl.DataFrame) -> list[str]:
    sample = cells.gather_every(cells.height // _SAMPLED_REVIEWS + 1)
    piece = pl.col("piece")
    found = pl.concat_list(piece.str.split("\n"), piece.str.extract_all(_INSERT))
    pieces = sample.select("rating", piece=found.list.unique()).explode("piece")
    short = pieces.filter(piece.str.len_bytes().is_between(2, 300))
    counts = short.group_by(piece.str.strip_chars()).agg(pl.len(), spread=pl.std("rating"))
    counts = counts.sort("len", "piece", descending=True)
    stock = list(words_of_all_packs("exports", "stock"))
    spelled = piece.str.to_lowercase().str.replace(r"^(…|\.\.\.) ?", "… ")
    known = counts.filter(
        (is_listed(counts["piece"], ("stock",)) & (piece.str.count_matches(WORD) > 1))
        | spelled.is_in(stock)
    )
    texts = sample["piece"].drop_nulls().unique_counts()
    if len(texts) < _MIN_LINES:
        return known["piece"].to_list()
    common = counts.filter(
        pl.col("len") >= max(_MIN_SHARE * sample.height, _MIN_TIMES_USUAL * texts.median()),  # type: ignore[operator]
        pl.col("piece").str.count_matches(WORD).is_between(*_WORDS),
        pl.col("spread").fill_null(0) >= _MIN_SPREAD * (sample["rating"].std() or 0),
    )
    return [*known["piece"], *(line for line in common["piece"] if not _holds_opinion(line))]


def _holds_opinion(line: str) -> bool:
    """Whether a line has a plain opinion word in the language whose common words it has most."""
    text = " " + re.sub(r"[\s.,;:!?()\[\]]+", " ", line.lower()) + " "
    packs = [load_pack(code) for code in pack_codes()]
    keys = ("common", "determiners", "copulas", "we")
    hits = [sum(f" {w} " in text for key in keys for w in p.words("grammar", key)) for p in packs]
    return any(
        # The start of a long entry stands for its inflections. Chinese has no spaces to look for.
        (entry if entry > "\u0e00" else f" {entry[:-1]}" if len(entry) > 4 else f" {entry} ")
        in text
        for pack, n_hits in zip(packs, hits, strict=True)
        if n_hits == max(hits)
        for opinion in pack.opinions
        if abs(opinion.score) >= _STRONG_OPINION and (entry := re.sub("[=*]", "", opinion.entry))
    )
