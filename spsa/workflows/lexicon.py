"""From files of reviews to a word list for their domain, and a map of its words."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.orientation.drawing import check_drawable, save_map
from spsa.orientation.fitting import fit_orientation
from spsa.orientation.model import OrientationModel
from spsa.orientation.parameters import OrientationParameters, check_parameters
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.sides import ratings_run_backwards
from spsa.tables.destination import check_destination
from spsa.tables.options import ReadOptions
from spsa.tables.output import output_format, write_table
from spsa.tables.reviews import ReviewTable, read_reviews
from spsa.tables.word_lists import read_word_list
from spsa.text.corpus import tokenize


def learn_lexicon(
    files: Sequence[str],
    parameters: OrientationParameters,
    *,
    choices: ReadOptions,
    roles: Sequence[str],
    word_ratings: Path | None,
    out: Path | None,
    map_path: Path | None,
    tell: Callable[[str], None],
) -> OrientationModel:
    """Score the words of the reviews in `files`, and write the list and the map if they are named.

    `tell` receives what the reader chose and what was written.
    """
    inputs = [*files, word_ratings, parameters.vectors]
    if out:
        check_destination(out, inputs)
        output_format(out)
    if map_path:
        check_drawable(map_path)
        check_destination(map_path, inputs, option="--map")
        if out and out.resolve() == map_path.resolve():
            raise InputError("--out and --map name the same file.")
    check_parameters(parameters)
    ratings = read_word_list(word_ratings) if word_ratings else None
    table = _read(files, choices, roles, tell).distinct()
    tell(table.describe())
    corpus = tokenize(table.texts, parameters.n_jobs)
    model = fit_orientation(parameters, corpus, ratings, review_ratings=_review_ratings(table))

    if out:
        write_table(_word_table(model), out)
        tell(f"Wrote {len(model.counts):,} words to {out}.")
    if map_path:
        save_map(model, map_path)
        tell(f"Drew the point words in {map_path}.")
    return model


def _read(
    files: Sequence[str], choices: ReadOptions, roles: Sequence[str], tell: Callable[[str], None]
) -> ReviewTable:
    """A lexicon can do without ratings, so a doubt about a column of them stops nothing."""
    try:
        return read_reviews(files, choices, roles)
    except InputError as error:
        is_asked_for = choices.rating_column or choices.rating_scale
        if is_asked_for or "-" in files or "rating" not in roles:
            raise
        table = read_reviews(files, choices, [role for role in roles if role != "rating"])
        tell(f"The ratings are not used. {error}")
        return table


def _review_ratings(table: ReviewTable) -> np.ndarray | None:
    """Higher is better, whichever way the file's scale runs."""
    if not table.scale:
        return None
    reviews = Reviews.from_table(table)
    return -reviews.positions() if ratings_run_backwards(reviews) else reviews.positions()


def _word_table(model: OrientationModel) -> pl.DataFrame:
    scores = model.scores[:, 0].round(4)
    words = pl.DataFrame({"word": model.vocabulary.words, "score": scores, "count": model.counts})
    return words.sort("score", descending=True, maintain_order=True)
