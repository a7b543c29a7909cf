"""From a review export to an analysis folder."""

import json
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from spsa.analysis import publishing as files
from spsa.analysis.descriptors import find_descriptors
from spsa.analysis.exports import ReviewScores, write_reviews, write_sentences
from spsa.analysis.folder import DETAILS, Analysis
from spsa.analysis.indexing import build_index
from spsa.analysis.languages import detect_language
from spsa.analysis.overview import describe_findings, describe_input
from spsa.analysis.things import find_things
from spsa.analysis.topics import measure_topics
from spsa.checking.answers import as_label_table, with_answers
from spsa.errors import FitWarning
from spsa.files import replacing
from spsa.progress import progress
from spsa.report.page import render_report
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.tables.options import ReadOptions
from spsa.tables.reviews import read_reviews

Location = str | os.PathLike[str]


def analyze(
    source: Any,
    out: Location,
    *,
    labels: Any = None,
    model: Any = None,
    title: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    tell: Callable[[str], None] = lambda message: None,
    **choices: Any,
) -> Analysis:
    """Read reviews, score every sentence, and write the report and its tables into `out`.

    `source` is a path, a pandas or polars frame, or a list of those, and `labels` a path or a
    frame of labelled sentences. `model` is a saved model's path or a fitted classifier, to use in
    place of training. `choices` name the columns where the reader should not work them out (the
    fields of `ReadOptions`, such as `rating_column="stars"`). `title` heads the report, and `tell`
    receives what the reader chose.
    """
    folder = Path(out)
    model_path = Path(model) if isinstance(model, str | os.PathLike) else None
    files.check_destination(folder, model_path)
    reused = SentimentModel.load(model_path) if model_path else getattr(model, "model_", model)
    saved = model_path.read_bytes() if model_path else None
    table = read_reviews(source, ReadOptions(**choices))
    examples = with_answers(as_label_table(labels), folder)
    tell(table.describe())
    if examples:
        tell(examples.describe())

    with files.publishing(folder, tell) as run, progress("Analysing", 6) as advance:
        with _kept_warnings() as doubts:
            reviews = Reviews(table.texts, table.ratings, scale=table.scale)
            corpus = reviews.corpus(n_jobs)
            advance(1)
            fitted = reused or train(Settings(random_state=seed, n_jobs=n_jobs), reviews=reviews)
            evaluation = None
            if examples:
                from spsa.checking.evaluation import evaluate_model

                evaluation = evaluate_model(fitted, reviews, examples, seed=seed, n_jobs=n_jobs)
                fitted = fitted.with_labels(examples.texts, examples.codes)
            advance(1)
        if saved and not examples:
            with replacing(run / files.MODEL) as file:
                file.write(saved)
        else:
            fitted.save(run / files.MODEL)

        language = detect_language(corpus.vocabulary.words, corpus.token_counts())
        index = build_index(table, corpus, fitted, language, n_jobs)
        overall = fitted.score_documents(corpus, n_jobs=n_jobs)
        scores = ReviewScores.of(index, *overall, reviews.rating_classes())
        advance(1)
        topics = measure_topics(index, find_things(index, language))
        describe = partial(find_descriptors, index, corpus, fitted, language)
        summary = {"format": files.FORMAT_VERSION, "title": title, **describe_input(table)}
        summary |= {
            "language": language.name,
            "model_reused": reused is not None,
            "labels": len(examples.texts) if examples else 0,
            "warnings": doubts,
            **describe_findings(index, summary["files"], scores, topics, describe),
            "evaluation": evaluation and evaluation.to_dict(),
        }
        advance(1)
        with replacing(run / files.REPORT) as file:
            file.write(render_report(summary, index, corpus, fitted, scores, topics))
        advance(1)
        write_sentences(run / files.SENTENCES, table, index)
        write_reviews(run / files.REVIEWS, table, index, scores)
        index.save(run)
        for name in (files.SUMMARY, DETAILS):
            with replacing(run / name) as file:
                file.write(json.dumps(summary, ensure_ascii=False, indent=1).encode())
    return Analysis(folder)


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
