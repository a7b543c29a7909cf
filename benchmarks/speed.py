"""The default classifier's speed from raw strings, beside fastText and VADER."""

from functools import partial
from typing import Annotated

import typer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks import data as sets
from benchmarks import languages
from benchmarks.measure import median_seconds, print_table
from benchmarks.peers import FastText
from spsa import Reviews, SPSAClassifier

REPEATS = 7
BATCH = 50_000  # sentences
_SINGLES = 1000


def _row(job: str, mine: float, peer: str, theirs: float) -> tuple[str, ...]:
    return job, f"{mine:.3g}", peer, f"{theirs:.3g}", f"{theirs / mine:.1f}x"


def main(
    data: sets.DataOption = None,
    by_language: Annotated[bool, typer.Option(help="Also time each pack's language.")] = False,
) -> None:
    """Time fitting and predicting. Each figure is the median of seven runs, for the peer too."""
    texts, stars = sets.speed_reviews(data, 40_000)
    n = sets.PAPER_REVIEWS
    X, y = sets.speed_sentences(data, 192)
    unseen = sets.split_sentences(texts[n:])
    batches = [unseen[start : start + BATCH] for start in range(0, (REPEATS + 1) * BATCH, BATCH)]

    def fit(model):
        return model.fit(X, y, reviews=Reviews(texts[:n], stars[:n]))

    rows = []
    fit(SPSAClassifier()).predict(X)  # Loads the kernels.
    for threads, title in (2, "two threads"), (1, "one thread"):
        # The seed decides how many sweeps the chains need.
        ours = [SPSAClassifier(n_jobs=threads, random_state=seed) for seed in range(REPEATS)]
        peers = [FastText(threads) for _ in range(REPEATS)]
        mine, theirs = (median_seconds(partial(fit, one) for one in each) for each in (ours, peers))
        rows.append(_row(f"fit on {n:,} reviews, {title}", mine, "fastText", theirs))

    # fastText predicts on one thread only. No batch is seen twice, since spsa remembers words.
    mine, theirs = (
        median_seconds(partial(one.predict, batches[0]) for one in each) for each in (ours, peers)
    )
    rows.append(_row(f"predict a first {BATCH:,} sentences, one thread", mine, "fastText", theirs))
    mine, theirs = (
        median_seconds(partial(one.predict, batch) for batch in batches[1:])
        for one in (ours[0], peers[0])
    )
    rows.append(_row(f"predict each further {BATCH:,}, one thread", mine, "fastText", theirs))

    def one_by_one(predict, batch):
        return [predict(text) for text in batch[:_SINGLES]]

    mine, theirs = (
        median_seconds(partial(one_by_one, predict, batch) for batch in batches[1:]) / _SINGLES
        for predict in (
            lambda text: ours[1].predict([text]),
            SentimentIntensityAnalyzer().polarity_scores,
        )
    )
    rows.append(_row("predict one sentence", mine, "VADER", theirs))
    print_table("The classifier", ["job", "spsa, s", "peer", "peer, s", "speed-up"], rows)
    if by_language:
        print_table("By language, one thread", languages.SPEED_HEADER, languages.speed_rows(data))
