"""From files of reviews to a word list for their domain, and a map of its words."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from spsa.core.errors import InputError
from spsa.orientation.drawing import check_drawable, save_map
from spsa.orientation.fitting import fit_orientation
from spsa.orientation.model import OrientationModel
from spsa.orientation.parameters import OrientationParameters, check_parameters
from spsa.tables.destination import check_destination
from spsa.tables.options import ReadOptions
from spsa.tables.output import output_format, write_table
from spsa.tables.reviews import read_reviews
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
    table = read_reviews(files, choices, roles).distinct()
    tell(table.describe())
    model = fit_orientation(parameters, tokenize(table.texts, parameters.n_jobs), ratings)

    if out:
        write_table(_word_table(model), out)
        tell(f"Wrote {len(model.counts):,} words to {out}.")
    if map_path:
        save_map(model, map_path)
        tell(f"Drew the point words in {map_path}.")
    return model


def _word_table(model: OrientationModel) -> pl.DataFrame:
    scores = model.scores[:, 0].round(4)
    words = pl.DataFrame({"word": model.vocabulary.words, "score": scores, "count": model.counts})
    return words.sort("score", descending=True, maintain_order=True)
