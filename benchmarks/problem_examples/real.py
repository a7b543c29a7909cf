"""Clauses of the public English reviews, and model-made judgements of which problems they state.

A line of judgements.tsv has a problem's first name, the hashes of the clauses that were judged to
state it, and those of the clauses that were judged not to.
"""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import xxhash

import spsa
from benchmarks.data import PAPER_REVIEWS, rows
from spsa.core.errors import FitWarning
from spsa.results.index import LANGUAGE

JUDGEMENTS = Path(__file__).with_name("judgements.tsv")
_ALL = 10_000
# Each file's rows, which `benchmarks problems` plants nothing in, and the most negative, neutral
# and positive clauses that it gives.
SOURCES = {
    "reviews/hotel": (PAPER_REVIEWS, PAPER_REVIEWS + 9_000, (30_000, 10_000, 2_000)),
    "reviews/yelp": (PAPER_REVIEWS, None, (22_000, 9_000, 2_000)),
    "reviews/product": (PAPER_REVIEWS, None, (_ALL, _ALL, 600)),
    "reviews/movie": (PAPER_REVIEWS, PAPER_REVIEWS + 2_000, (7_000, 5_000, 1_500)),
    "sentences/product": (3_000, None, (_ALL, _ALL, 600)),
    "aspects/app": (1_826, None, (_ALL, _ALL, 600)),
    "aspects/course": (4_491, None, (_ALL, _ALL, 600)),
}
CLAUSE_TOKENS = (2, 30)


class Judgements(NamedTuple):
    clauses: np.ndarray
    problems: np.ndarray
    agree: np.ndarray  # whether the clause states the problem


def real_clauses(data: Path) -> tuple[list[str], np.ndarray]:
    """Distinct clauses, and the label that the default model gives each."""
    labels: dict[str, int] = {}
    for name, (first, stop, limits) in SOURCES.items():
        frame = pl.DataFrame(
            rows(data / f"{name}.jsonl.gz", stop)[first:], infer_schema_length=None
        )
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            index = spsa.analyze(frame.select(pl.col("^(text|rating)$"))).index
        languages = index.reviews.columns[LANGUAGE]
        is_english = np.array(languages.values)[languages.codes[index.clause_reviews]] == "en"
        sizes, (shortest, longest) = np.diff(index.tokens.by_clause), CLAUSE_TOKENS
        fits = is_english & index.clauses.says_something & (shortest <= sizes) & (sizes <= longest)
        for label, most in enumerate(limits):
            chosen = np.flatnonzero(fits & (index.clauses.labels == label))[:most]
            for text in index.clause_texts(chosen):
                labels.setdefault(" ".join(text.lower().split()).strip(" ,;:-.!"), label)
    return list(labels), np.array(list(labels.values()))


def clause_hash(clause: str) -> str:
    return xxhash.xxh3_64_hexdigest(clause.encode())[:10]


def read_judgements(clauses: list[str], names: list[list[str]]) -> Judgements:
    """Those that are about these clauses."""
    places = {clause_hash(clause): place for place, clause in enumerate(clauses)}
    problems = {own[0]: number for number, own in enumerate(names)}
    found = []
    for line in JUDGEMENTS.read_text("utf-8").splitlines():
        name, *hashes = line.split("\t")
        for agree, own in zip((True, False), hashes, strict=True):
            found += [(places[one], problems[name], agree) for one in own.split() if one in places]
    return Judgements(*map(np.array, zip(*found, strict=True)))
