"""Word orientation: Kim and Shin's tables and figures, the default beside VADER, and speed."""

import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy import sparse
from sklearn.metrics import roc_auc_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks import orientation_paper
from benchmarks.data import RESULTS, DataOption, OutOption, require, reviews, rows, sentences
from benchmarks.measure import best_seconds, print_table, process_cost
from spsa import OrientationScorer, PMIScorer
from spsa.orientation.fitting import fit_orientation
from spsa.orientation.glove import GloVe, cooccurrences
from spsa.orientation.parameters import OrientationParameters
from spsa.orientation.skipgram import gensim_texts
from spsa.orientation.word_vectors import word_sequence
from spsa.orientation.words import common_words
from spsa.text.corpus import tokenize

HELD_OUT_SST_ROWS = 6000
THREADS = 2
_FIT_ALONE = """
import sys, pathlib, spsa, benchmarks.data as data
spsa.OrientationScorer().fit(data.reviews(pathlib.Path(sys.argv[1]), "movie", int(sys.argv[2]))[0])
"""


class Part(StrEnum):
    all = "all"
    default = "default"
    paper = "paper"
    speed = "speed"


def main(
    data: DataOption = None,
    part: Annotated[
        Part, typer.Option(help="The default's accuracy, the paper's tables, or speed.")
    ] = Part.all,
    n_reviews: Annotated[int, typer.Option("--reviews", help="Reviews to fit on.")] = 50_000,
    cache: Annotated[
        Path | None, typer.Option(help="Folder that keeps the paper's eight trained spaces.")
    ] = None,
    out: OutOption = RESULTS,
) -> None:
    """Word orientation beside its paper, VADER, gensim and a compiled GloVe."""
    data = require(data)
    movies = reviews(data, "movie", n_reviews)[0]
    words, ratings = (
        (data / "words" / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")
        for name in ("imdb.vocab", "imdbEr.txt")
    )
    expected_ratings = dict(zip(words, map(float, ratings), strict=True))
    sst_words = {row["word"]: row["label5"] for row in rows(data / "words" / "sst.jsonl.gz")}
    sst, labels = polar(data, "sst")
    if part in (Part.all, Part.default):
        sst_accuracy(data, movies, expected_ratings, sst_words)
        other_domains(data, n_reviews)
    if part in (Part.all, Part.paper):
        treebank = sentences(data, "sst")[0].tolist()
        orientation_paper.repeat(
            movies, treebank, sst, labels, expected_ratings, sst_words, cache, out
        )
    if part in (Part.all, Part.speed):
        speed(data, movies, sst)


def polar(data, name, limit=None):
    texts, labels = sentences(data, name, limit)
    return texts[labels != "neutral"].tolist(), labels[labels != "neutral"]


def vader_scores(texts):
    analyzer = SentimentIntensityAnalyzer()
    return np.array([analyzer.polarity_scores(text)["compound"] for text in texts])


def vader_accuracy(texts, labels):
    """VADER often scores zero; such texts all go to whichever side suits it better."""
    scores, positive = vader_scores(texts), labels == "positive"
    return max(np.mean((scores >= 0) == positive), np.mean((scores > 0) == positive))


def sst_accuracy(data, movies, expected_ratings, sst_words):
    tests = polar(data, "sst"), polar(data, "sst", HELD_OUT_SST_ROWS)
    words = [word for word, label in sst_words.items() if label != 2]
    positive = np.array([sst_words[word] > 2 for word in words])

    def word_results(scores):
        known = np.isfinite(scores)
        areas = (
            roc_auc_score(positive[known], scores[known]),
            roc_auc_score(positive, np.nan_to_num(scores)),
        )
        return f"{known.sum():,}", *areas

    table = []
    for name, ratings in (("default, two seeds", None), ("default, imdbEr.txt", expected_ratings)):
        scorer = OrientationScorer().fit(movies, word_ratings=ratings)
        accuracies = (scorer.score(*test) for test in tests)
        table.append([name, *accuracies, *word_results(scorer.score_words(words))])
    vader = vader_scores(words)
    accuracies = (vader_accuracy(*test) for test in tests)
    table.append(["VADER", *accuracies, *word_results(np.where(vader == 0, np.nan, vader))])
    header = [f"all {len(tests[0][0]):,} sentences", f"first {HELD_OUT_SST_ROWS:,} rows"]
    header += [f"words scored, of {len(words):,}", "AUC on those", "AUC, unscored as zero"]
    print_table(f"Polar SST, fitted on {len(movies):,} movie reviews", ["", *header], table)


def other_domains(data, n_reviews):
    table = []
    for name in ("hotel", "yelp"):
        (texts, stars), test = reviews(data, name, n_reviews), polar(data, name)
        sizes = (400, 3565, len(texts))
        ours = [OrientationScorer().fit(texts[:size]).score(*test) for size in sizes]
        rated = [rated_accuracy(texts[:size], stars[:size], *test) for size in sizes]
        share = np.mean(test[1] == "positive")
        others = vader_accuracy(*test), max(share, 1 - share)
        table.append([f"{name}, two seeds", f"{len(test[0]):,}", *ours, *others])
        table.append([f"{name}, ratings", f"{len(test[0]):,}", *rated, *others])
    header = ["sentences", "400 reviews", "3,565 reviews", "all reviews", "VADER", "larger class"]
    print_table("Accuracy on polar sentences", ["", *header], table)


def rated_accuracy(texts, stars, tested, labels):
    """Of the lexicon that `spsa lexicon` learns from a file with ratings."""
    model = fit_orientation(OrientationParameters(), tokenize(texts), review_ratings=stars)
    scores = model.score_texts(tested, negation=True, contrast=True, n_jobs=None)
    return np.mean((np.nan_to_num(scores) >= 0) == (labels == "positive"))


def speed(data, movies, sst):
    from gensim.models import Word2Vec

    corpus = tokenize(movies)
    text = word_sequence(corpus, common_words(corpus, corpus.token_counts(), 5))
    prepared = gensim_texts(text)
    model = Word2Vec(sg=1, vector_size=100, window=3, epochs=5, workers=THREADS)
    model.build_vocab(prepared)
    skipgram = best_seconds(
        lambda: model.train(prepared, total_examples=len(prepared), epochs=5), 1
    )

    scorer = OrientationScorer(n_jobs=THREADS)
    # The trained peers are too slow to repeat, so these run once too, after loading the kernels.
    for warming in scorer, PMIScorer(n_jobs=THREADS):
        warming.fit(movies[:2000]).decision_function(sst)
    fit = best_seconds(lambda: scorer.fit(movies), 1)
    pmi = best_seconds(lambda: PMIScorer(n_jobs=THREADS).fit(movies).decision_function(sst), 1)
    scoring = best_seconds(lambda: scorer.decision_function(sst))
    table = [
        ("default, fit from raw text", fit, "gensim skip-gram, training alone", skipgram),
        ("PMI-IR, from raw text to every SST phrase", pmi, "the same", skipgram),
        ("default, scoring SST", scoring, "VADER", best_seconds(lambda: vader_scores(sst))),
        *glove_speed(cooccurrences(text, 10, THREADS)),
    ]
    print_table(
        f"Seconds on {len(movies):,} movie reviews, with {THREADS} threads (VADER has one)",
        ["spsa", "seconds", "peer", "seconds", "times faster"],
        [(*row, f"{row[3] / row[1]:.1f}") for row in table],
    )
    cost = process_cost(sys.executable, "-c", _FIT_ALONE, data, str(len(movies)))
    print(
        f"\nA process that reads the reviews and fits the default peaks at {cost.peak_mb:.0f} MB."
    )


def glove_speed(counts):
    try:
        from glove import Glove
    except ImportError:
        print("\nThe GloVe comparison is skipped: bicleaner-ai-glove is not installed.")
        return []
    GloVe(counts, 100, 0).run_epoch(THREADS)  # Loads the kernel.
    start = time.perf_counter()
    ours = GloVe(counts, 100, 0)
    setup = time.perf_counter() - start
    epoch = best_seconds(lambda: ours.run_epoch(THREADS), 1)
    entries = sparse.coo_matrix(counts, dtype=np.float64)
    peer = best_seconds(lambda: Glove(100, random_state=0).fit(entries, 1, THREADS), 1)
    return [
        (f"GloVe, an epoch over {counts.nnz:,} counts", epoch, "bicleaner-ai-glove", peer),
        ("GloVe, set-up and the first epoch", setup + epoch, "the same", peer),
    ]
