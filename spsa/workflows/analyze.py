"""From a review export to an analysis folder."""

import json
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from spsa.core.errors import FitWarning, InputError
from spsa.core.files import replacing
from spsa.core.progress import progress
from spsa.core.shards import thread_count
from spsa.evaluation.answers import as_label_table, with_answers
from spsa.report.page import Report
from spsa.results import publishing
from spsa.results.descriptors import find_descriptors
from spsa.results.exports import ReviewScores, write_reviews, write_sentences
from spsa.results.folder import DETAILS, Analysis
from spsa.results.indexing import build_index
from spsa.results.languages import detect_language
from spsa.results.overview import describe_findings, describe_input
from spsa.results.things import find_things
from spsa.results.topics import measure_topics
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.tables.options import ReadOptions
from spsa.tables.reviews import ReviewTable, read_reviews


def analyze(
    source: Any,
    out: str | os.PathLike[str],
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

    `source` is a path, a pandas or polars frame, or a list of those. `labels` is a path, a frame
    or a pair (sentences, labels). `model` is a saved model's path or a fitted classifier, to use
    in place of training. `choices` name the columns where the reader should not work them out (the
    fields of `ReadOptions`, such as `rating_column="stars"`). `title` heads the report, and `tell`
    receives what the reader chose.
    """
    folder = Path(out)
    model_path = Path(model) if isinstance(model, str | os.PathLike) else None
    publishing.check_destination(folder, model_path)
    reused = SentimentModel.load(model_path) if model_path else getattr(model, "model_", model)
    if not isinstance(reused, SentimentModel | None):
        raise InputError("model must be the path of a saved model, or a fitted classifier.")
    saved = model_path.read_bytes() if model_path else None
    table = read_reviews(source, ReadOptions(**choices))
    described = describe_input(table)
    publishing.check_sources(folder, described["files"])
    tell(table.describe())
    if examples := with_answers(as_label_table(labels), folder):
        tell(examples.describe())

    with publishing.staged(folder, tell) as run:
        reviews = Reviews(table.texts, table.ratings, scale=table.scale)
        reviews.corpus(n_jobs)  # With spans, or the index would need a second reading.
        evaluation = None
        with _kept_warnings() as doubts:
            fitted = reused or train(Settings(random_state=seed, n_jobs=n_jobs), reviews=reviews)
            if examples:
                from spsa.evaluation.cross_validation import evaluate_model

                evaluation = evaluate_model(fitted, reviews, examples, seed=seed, n_jobs=n_jobs)
                fitted = fitted.with_labels(examples.texts, examples.codes)
        if saved and not examples:
            _write(run / publishing.MODEL, saved)
        else:
            fitted.save(run / publishing.MODEL)
        summary = {
            "format": publishing.FORMAT_VERSION,
            "title": title,
            **described,
            "model_reused": reused is not None,
            "labels": len(examples.texts) if examples else 0,
            "warnings": doubts,
            "evaluation": evaluation and evaluation.to_dict(),
        }
        _write_results(run, summary, table, reviews, fitted, n_jobs)
    return Analysis(folder)


def _write_results(
    run: Path,
    summary: dict[str, Any],
    table: ReviewTable,
    reviews: Reviews,
    model: SentimentModel,
    n_jobs: int | None,
) -> None:
    with progress("Writing the report", 4) as advance, ThreadPoolExecutor(1) as aside:
        corpus = reviews.corpus(n_jobs)
        language = detect_language(corpus.vocabulary.words, corpus.token_counts())
        index = build_index(table, corpus, model, language, n_jobs)
        advance(1)
        # Packing mostly runs outside the interpreter, and what follows mostly inside it.
        report = aside.submit(Report, index, corpus, model)
        if thread_count(n_jobs) == 1:
            wait([report])
        overall = model.score_documents(corpus, n_jobs=n_jobs)
        scores = ReviewScores.of(index, *overall, reviews.rating_classes())
        topics = measure_topics(index, find_things(index, language))
        describe = partial(find_descriptors, index, corpus, model, language)
        findings = describe_findings(index, summary["files"], scores, topics, describe)
        summary = summary | {"language": language.name} | findings
        advance(1)
        write_sentences(run / publishing.SENTENCES, table, index)
        write_reviews(run / publishing.REVIEWS, table, index, scores)
        advance(1)
        index.save(run)
        as_json = json.dumps(summary, ensure_ascii=False, indent=1).encode(errors="replace")
        _write(run / publishing.SUMMARY, as_json)
        _write(run / DETAILS, as_json)
        _write(run / publishing.REPORT, report.result().render(summary, scores, topics))
        advance(1)


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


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
