"""From reviews and labels, in any form that users have them, to an evaluation."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.evaluation.answers import as_analysis, as_label_table, is_analysis, with_answers
from spsa.evaluation.cross_validation import evaluate_model
from spsa.evaluation.results import Evaluation
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.tables.reviews import read_reviews
from spsa.workflows.arguments import read_options
from spsa.workflows.encoding import Choice, with_encoder


def evaluate(
    reviews: Any,
    labels: Any = None,
    *,
    encoder: Choice = False,
    seed: int = 0,
    n_jobs: int | None = None,
    tell: Callable[[str], None] = lambda line: None,
    **choices: Any,
) -> Evaluation:
    """Measure spsa on labelled sentences, by cross-validation.

    `reviews` is a `Reviews`, a file, a frame, or an analysis, whose model and answers are used.
    `labels` is a file, a frame, a pair (sentences, labels), or an analysis with answers.
    `encoder` is as in `SPSAClassifier`.
    `choices` say how to read a file of reviews, such as `rating_column="stars"`, and
    `tell` receives what the readers chose.
    """
    options = read_options(evaluate, choices)
    analysis = as_analysis(reviews) if is_analysis(reviews) else None
    if (analysis is not None or isinstance(reviews, Reviews)) and any(choices.values()):
        raise InputError("These reviews have been read already, so reading options cannot apply.")
    table = as_label_table(labels)
    if analysis is not None:
        table = with_answers(table, analysis.folder)
    if table is None:
        raise InputError("There are no labels: give --labels, or collect some with `spsa label`.")
    tell(table.describe())

    if analysis is not None:
        scale = analysis.summary["rating_scale"]
        reviews = _as_reviews(list(analysis.review_texts), analysis.ratings, scale)
        model = SentimentModel.load(analysis.model_path)
    else:
        if not isinstance(reviews, Reviews):
            read = read_reviews(reviews, options, ("title", "rating"))
            tell(read.describe())
            read = read.distinct()
            reviews = _as_reviews(read.texts, read.ratings, read.scale)
        model = train(Settings(random_state=seed, n_jobs=n_jobs), reviews=reviews)
    return evaluate_model(with_encoder(model, encoder), reviews, table, seed=seed, n_jobs=n_jobs)


def _as_reviews(texts: list[str], ratings: np.ndarray, scale: Sequence[float] | None) -> Reviews:
    return Reviews(texts) if scale is None else Reviews(texts, ratings, scale=(scale[0], scale[1]))
