"""The default classifier's speed from raw strings, beside fastText and VADER."""

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks import data as sets
from benchmarks import languages
from benchmarks.measure import best_seconds, print_table
from benchmarks.peers import FastText
from spsa import Reviews, SPSAClassifier


def main(data: sets.DataOption = None) -> None:
    """Time fit, batch prediction single predictions and each language."""
    texts, stars = sets.speed_reviews(data, sets.PAPER_REVIEWS)
    X, y = sets.speed_sentences(data, 192)
    unseen = sets.split_sentences(sets.speed_reviews(data, 14_000)[0][sets.PAPER_REVIEWS :])[
        :100_000
    ]
    few = unseen[:2000]
    ours, one_thread, fasttext = (
        SPSAClassifier(random_state=0),
        SPSAClassifier(n_jobs=1),
        FastText(),
    )
    vader = SentimentIntensityAnalyzer()

    def fit(model):
        return lambda: model.fit(X, y, reviews=Reviews(texts, stars))

    def row(job, our_job, peer, peer_job, per=1):
        mine, theirs = (best_seconds(job, 5) / per for job in (our_job, peer_job))
        return job, f"{mine:.3g}", peer, f"{theirs:.3g}", f"{theirs / mine:.1f}x"

    fit(one_thread)()
    batch = f"predict {len(unseen):,} sentences"
    rows = [
        row(f"fit on {len(texts):,} reviews", fit(ours), "fastText", fit(fasttext)),
        row(batch, lambda: ours.predict(unseen), "fastText", lambda: fasttext.predict(unseen)),
        row(
            f"{batch}, one thread",
            lambda: one_thread.predict(unseen),
            "fastText",
            lambda: fasttext.predict(unseen),
        ),
        row(
            "predict one sentence",
            lambda: [ours.predict([text]) for text in few],
            "VADER",
            lambda: [vader.polarity_scores(text) for text in few],
            per=len(few),
        ),
    ]
    print_table("The classifier", ["job", "spsa, s", "peer", "peer, s", "speed-up"], rows)
    print_table("By language, one thread", languages.SPEED_HEADER, languages.speed_rows(data))
