"""Liked and disliked columns, on employer reviews: as a prior, and as labels for training."""

from pathlib import Path

import numpy as np

from benchmarks import data as sets
from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.languages.pack import load_pack
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.sides import with_side_prior
from spsa.sentiment.training import train

HEADER = ["", "pros positive", "pros negative", "cons negative", "cons positive"]


def side_rows(data: Path, development: bool = False) -> list[list]:
    """The later half by date is the test. For development, the earlier half is halved again."""
    rows = sorted(sets.rows(data / "reviews" / "employer.jsonl.gz"), key=lambda row: row["date"])
    rows = rows[: len(rows) // 2] if development else rows
    earlier, later = _reviews(rows[: len(rows) // 2]), _reviews(rows[len(rows) // 2 :])
    whole, settings = _reviews(rows), Settings(random_state=0)
    plain = train(settings, reviews=Reviews(earlier.texts, earlier.stars))
    return [
        _row("all sentences, columns known", train(settings, reviews=whole), whole, prior=True),
        _row("later half, columns hidden; trained without them", plain, later),
        _row(
            "later half, columns hidden; trained with them", train(settings, reviews=earlier), later
        ),
    ]


def _reviews(rows: list[dict]) -> Reviews:
    stars, pros, cons = ([row[key] for row in rows] for key in ("rating", "pros", "cons"))
    return Reviews(None, stars, liked=pros, disliked=cons)


def _row(title: str, model, reviews: Reviews, prior: bool = False) -> list:
    sentences = sets.split_sentences(reviews.texts)
    sides, scores = reviews.parts.sentence_sides(reviews.corpus()), model.score_texts(sentences)
    codes = (with_side_prior(scores, sides) if prior else scores).codes
    fillers = set(load_pack("en").words("exports", "fillers"))
    sides = sides * [sentence.lower().strip(" .!") not in fillers for sentence in sentences]
    cells = (1, POSITIVE), (1, NEGATIVE), (-1, NEGATIVE), (-1, POSITIVE)
    return [title, *(np.mean(codes[sides == side] == code) for side, code in cells)]
