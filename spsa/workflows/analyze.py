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

import numpy as np

from spsa.core.errors import FitWarning, InputError
from spsa.core.files import replacing
from spsa.core.progress import progress
from spsa.core.shards import thread_count
from spsa.evaluation.answers import as_label_table, with_answers
from spsa.report.page import Report
from spsa.results import output_folder
from spsa.results.analysis import Analysis
from spsa.results.contradictions import find_contradictions
from spsa.results.descriptors import find_descriptors
from spsa.results.frames import review_batches, sentence_batches
from spsa.results.index import Index
from spsa.results.indexing import build_index
from spsa.results.languages import detect_language
from spsa.results.overview import describe_findings, describe_input
from spsa.results.scoring import Scoring
from spsa.results.storage import save_index
from spsa.results.topic_words import find_things
from spsa.results.topics import measure_topics
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.tables.output import write_batches
from spsa.tables.reviews import read_reviews
from spsa.text.scorer import Scorer
from spsa.workflows.arguments import read_options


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
    or a pair (sentences, labels). `model` is a saved model's path, a fitted classifier or a
    `Scorer`, to use in place of training.
    `choices` name the columns where the reader should not work them out (the
    fields of `ReadOptions`, such as `rating_column="stars"`). `title` heads the report, and `tell`
    receives what the reader chose.
    """
    options = read_options(analyze, choices)
    folder = Path(out)
    model_path = Path(model) if isinstance(model, str | os.PathLike) else None
    output_folder.check_destination(folder, model_path)
    reused = SentimentModel.load(model_path) if model_path else getattr(model, "model_", model)
    if reused is not None and not isinstance(reused, Scorer):
        raise InputError(
            "model must be the path of a saved model, a fitted classifier or a spsa.Scorer."
        )
    saved = model_path.read_bytes() if model_path else None
    table = read_reviews(source, options)
    described = describe_input(table)
    output_folder.check_sources(folder, described["files"])
    tell(table.describe())
    if examples := with_answers(as_label_table(labels), folder):
        tell(examples.describe())

    with output_folder.staged(folder, tell) as run:
        distinct = table.distinct()
        reviews = Reviews(distinct.texts, distinct.ratings, scale=distinct.scale)
        corpus = reviews.corpus(n_jobs)  # With spans, or the index would need a second reading.
        evaluation = None
        with _kept_warnings() as doubts:
            scorer = reused or train(Settings(random_state=seed, n_jobs=n_jobs), reviews=reviews)
            if examples:
                from spsa.evaluation.cross_validation import evaluate_model

                evaluation = evaluate_model(scorer, reviews, examples, seed=seed, n_jobs=n_jobs)
                scorer = scorer.with_labels(examples.texts, examples.codes)
        if model_file := saved if saved and not examples else scorer.to_bytes():
            _write(run / output_folder.MODEL, model_file)
        summary = {
            "format": output_folder.FORMAT_VERSION,
            "title": title,
            **described,
            "model_reused": reused is not None,
            "labels": len(examples.texts) if examples else 0,
            "warnings": doubts,
            "evaluation": evaluation and evaluation.to_dict(),
        }
        languages = np.full(reviews.count, "")
        scoring = Scoring(reviews.texts, corpus, languages, scorer, n_jobs)
        index = build_index(table, distinct.parts, scoring)
        _write_results(run, summary, index, scoring, reviews.rating_classes())
    return Analysis(folder)


def _write_results(
    run: Path, summary: dict[str, Any], index: Index, scoring: Scoring, rating_classes: np.ndarray
) -> None:
    with progress("Writing the report", 3) as advance, ThreadPoolExecutor(1) as aside:
        # Packing mostly runs outside the interpreter, and what follows mostly inside it.
        report = aside.submit(Report, index, scoring)
        if thread_count(scoring.n_jobs) == 1:
            wait([report])
        language = detect_language(scoring.corpus.vocabulary.words, scoring.corpus.token_counts())
        contradictions = find_contradictions(index, rating_classes)
        topics = measure_topics(index, find_things(index, language))
        describe = partial(find_descriptors, index, scoring, language)
        findings = describe_findings(index, contradictions, topics, describe)
        summary = summary | {"language": language.name} | findings
        advance(1)
        write_batches(sentence_batches(index), run / output_folder.SENTENCES)
        write_batches(review_batches(index, contradictions), run / output_folder.REVIEWS)
        advance(1)
        save_index(run, index, summary)
        as_json = json.dumps(summary, ensure_ascii=False, indent=1).encode(errors="replace")
        _write(run / output_folder.SUMMARY, as_json)
        _write(run / output_folder.REPORT, report.result().render(summary, contradictions, topics))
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
