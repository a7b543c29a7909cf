"""From a review export to an analysis."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from spsa.core.errors import FitWarning, InputError
from spsa.core.memory import release_memory, set_aside
from spsa.evaluation.answers import as_label_table, with_answers
from spsa.results import output_folder
from spsa.results.analysis import Analysis
from spsa.results.columns import Texts
from spsa.results.filters import NO_DATES, Day, day_range, within_dates
from spsa.results.indexing import build_index
from spsa.results.periods import Periods, check_unit
from spsa.results.scoring import Scoring
from spsa.results.summary import describe_input
from spsa.results.topics.widening import check_topics
from spsa.sentiment.label_check import check_labels
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings, check_language
from spsa.sentiment.sides import ratings_run_backwards
from spsa.sentiment.training import train
from spsa.tables.labels import LabelTable
from spsa.tables.reviews import ReviewTable, read_reviews
from spsa.tables.topic_lists import read_topics
from spsa.text.corpus import Corpus
from spsa.text.detection import UNKNOWN
from spsa.text.scorer import Scorer
from spsa.workflows.arguments import read_options
from spsa.workflows.encoding import Choice, describe_encoder, keep_to_budget, with_encoder
from spsa.workflows.further_columns import FurtherColumns
from spsa.workflows.writing import add_findings, write_file, write_results

_TURNED_ROUND = (
    "The ratings run against the text: reviews with lower ratings sound more pleased. The scale"
    " was turned round, so in all results a higher rating is better."
)


def analyze(
    source: Any,
    out: str | os.PathLike[str] | None = None,
    *,
    labels: Any = None,
    model: Any = None,
    word_lists: Any = None,
    topics: Any = None,
    encoder: Choice = False,
    language: str | None = None,
    filter_columns: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    since: Day = None,
    until: Day = None,
    split: Day = None,
    period: str | None = None,
    title: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    tell: Callable[[str], None] = lambda message: None,
    **choices: Any,
) -> Analysis:
    """Read reviews, score every sentence, and find the problems, the changes and the stand-outs.

    Parameters
    ----------
    source : a path, a pandas or polars frame, or a list of those
    out : path, optional
        The folder for the report and the tables. Without it nothing is written.
    labels : a path, a frame or a pair (sentences, labels), optional
    model : a saved model's path, a fitted classifier or a `Scorer`, optional
        To use in place of training.
    word_lists, encoder : as in `SPSAClassifier`, optional
    topics : a path, or a dict from names to words, optional
        Your own topics, in place of those that would be found.
    language : str, optional
        The ISO 639-1 code of every review's language, in place of detecting each.
    filter_columns, keep : column names
        To filter the report and searches by, and to carry into the tables.
    since, until : a date, "2024-03-15", "2024-03" or "2024", optional
        Only reviews between these, both included, are analysed.
    split : the same, optional
        Changes are sought either side of this date, in place of in the latest periods.
    period : "day", "week", "month", "quarter" or "year", optional
    title : str, optional
        A heading for the report.
    tell : callable
        Receives what the reader chose.
    **choices
        The fields of `ReadOptions`, such as `rating_column="stars"`. If `group_column` is a list,
        the first is the group and the others are filters.
    """
    further = FurtherColumns.of(filter_columns, keep, choices.get("group_column"))
    options = read_options(analyze, choices | {"group_column": further.group})
    check_unit(period)
    split_day = str(day_range(split)[0]) if split else None
    check_language(language)
    own_topics = {} if topics is None else read_topics(topics)
    check_topics(own_topics)
    folder = None if out is None else Path(out)
    model_path = Path(model) if isinstance(model, str | os.PathLike) else None
    if folder:
        output_folder.check_destination(folder, model_path)
    reused = _given_scorer(model, word_lists)
    saved = model_path.read_bytes() if model_path else None

    table, filters = further.named_in(read_reviews(source, options, keep=further.to_read))
    if (since or until or split or period) and not table.frame["date"].count():
        raise InputError(NO_DATES)
    table = _between(table, since, until)
    examples = as_label_table(labels)
    if folder:
        output_folder.check_sources(folder, table.frame["file"].unique().to_list())
        examples = with_answers(examples, folder)

    with _kept_warnings() as doubts:
        distinct = table.distinct()
        if ratings_run_backwards(Reviews.from_table(distinct), language):
            table, distinct = table.with_reversed_ratings(), distinct.with_reversed_ratings()
            warnings.warn(_TURNED_ROUND, FitWarning, stacklevel=2)
        tell(table.describe())
        if examples:
            tell(examples.describe())
        periods = Periods.covering(distinct.frame["date"].to_numpy(), period)
        reviews = Reviews.from_table(distinct)
        table, distinct = table.without_texts(), distinct.without_texts()
        corpus = _tokenize_and_pack(reviews, n_jobs)
        settings = Settings(
            word_lists=word_lists or True, language=language, random_state=seed, n_jobs=n_jobs
        )
        settings.encoder = encoder
        scorer = with_encoder(reused, encoder) if reused else train(settings, reviews=reviews)
        release_memory()
        stated = "" if language == UNKNOWN else language
        languages = reviews.languages(n_jobs) if stated is None else np.full(reviews.count, stated)
        scoring = Scoring(reviews.texts, corpus, languages, scorer, n_jobs)
        scorer = keep_to_budget(scoring, seed)
        scoring.scorer, evaluation = _learn_from_labels(scorer, reviews, examples, seed, n_jobs)
        if examples:  # Labels change which sentences the encoder is asked about.
            scoring.scorer = keep_to_budget(scoring, seed)
        scorer = scoring.scorer

    summary = {
        "format": output_folder.FORMAT_VERSION,
        "title": title,
        **describe_input(table),
        "filters": filters,
        "model_reused": reused is not None,
        "encoder": describe_encoder(scoring),
        "labels": len(examples.texts) if examples else 0,
        "warnings": doubts,
        "evaluation": evaluation,
        "period": periods.unit or None,
        "change_unit": period or periods.change_unit,
        "split": split_day,
    }
    index = build_index(table, distinct.parts, scoring, reviews.rating_classes())
    analysis = Analysis.in_memory(index, summary)
    release_memory()
    add_findings(analysis, scoring, own_topics)
    if folder:
        with output_folder.staged(folder, tell) as run:
            if model_file := saved if saved and scorer is reused else scorer.to_bytes():
                write_file(run / output_folder.MODEL, model_file)
            write_results(run, analysis, scoring)
        release_memory()
        analysis = Analysis(folder)
    analysis.source_index = _pandas_index(source, table, index.reviews.positions)
    return analysis


def _tokenize_and_pack(reviews: Reviews, n_jobs: int | None) -> Corpus:
    """The reviews' tokens. They, their spans and the texts take memory only while they are read."""
    corpus = reviews.corpus(n_jobs)
    corpus.tokens, corpus.token_spans = set_aside(corpus.tokens), set_aside(corpus.token_spans)
    reviews.texts = Texts.of(reviews.texts)
    release_memory()
    return corpus


def _given_scorer(model: Any, word_lists: Any) -> Scorer | None:
    if model is None:
        return None
    if word_lists:
        raise InputError("A word list is used in training, so it cannot go with --model.")
    if isinstance(model, str | os.PathLike):
        return SentimentModel.load(model)
    scorer = getattr(model, "model_", model)
    if not isinstance(scorer, Scorer):
        raise InputError(
            "model must be the path of a saved model, a fitted classifier or a spsa.Scorer."
        )
    return scorer


def _between(table: ReviewTable, since: Day, until: Day) -> ReviewTable:
    if not (since or until):
        return table
    # A duplicate goes by the date of its original, so that the two stay or go together.
    originals = table.frame["original"].fill_null(pl.Series(np.arange(len(table))))
    inside = within_dates(table.frame["date"].gather(originals).to_numpy(), since, until)
    if not inside.any():
        dates = table.frame["date"]
        raise InputError(
            f"No review is in that span; they run from {dates.min()!s} to {dates.max()!s}."
        )
    return table.without(~inside, "undated, or outside --since and --until")


def _learn_from_labels(
    scorer: Scorer, reviews: Reviews, examples: LabelTable | None, seed: int, n_jobs: int | None
) -> tuple[Scorer, dict[str, Any] | None]:
    """The scorer once it has learned from the labels, and how well it does on them unseen."""
    if not examples:
        return scorer, None
    from spsa.evaluation.cross_validation import evaluate_model

    check_labels(scorer, examples.texts, examples.codes)
    evaluation = evaluate_model(scorer, reviews, examples, seed=seed, n_jobs=n_jobs)
    return scorer.with_labels(examples.texts, examples.codes), evaluation.to_dict()


def _pandas_index(source: Any, table: ReviewTable, positions: np.ndarray) -> Any:
    """The index of each analysed row in the source, or None unless that is all pandas frames."""
    frames = source if isinstance(source, list | tuple) else [source]
    if not all(hasattr(frame, "iloc") for frame in frames):
        return None
    if table.positions is None:  # Several frames have no index in common.
        return sys.modules["pandas"].Index(positions)
    return frames[0].index[table.positions[positions]]


@contextmanager
def _kept_warnings() -> Iterator[list[str]]:
    """Note the doubts that fitting raises, for the report, and still let the caller see them."""
    doubts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", FitWarning)
        yield doubts
    for warning in caught:
        if warning.category is FitWarning:
            doubts.append(str(warning.message))
        warnings.warn(warning.message, stacklevel=4)
