"""Other languages: accuracy on six of them, whole reviews against their stars, and speed."""

import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import data as sets
from benchmarks.measure import best_seconds
from benchmarks.peers import FastText, MultilingualBERT, macro_f1
from spsa import FitWarning, Reviews, SPSAClassifier
from spsa.languages.pack import load_pack, pack_codes

TEST_ROWS = 1000
# Each sentence set, with the reviews that it pairs with. Russian has none.
SIX = {
    "fr_restaurant": "fr_restaurant",
    "es_hotel": "es_hotel",
    "de_restaurant_mt": "de_restaurant",
    "id_mixed": "id_restaurant",
    "zh_restaurant": "zh_restaurant",
    "ru_restaurant": None,
}
SIX_HEADER = ["", *(name[:2] for name in SIX), "mean", "sentences/s"]
RATED_SETS = """hotel yelp movie product employer game fr_restaurant es_hotel de_restaurant tr_hotel
    id_restaurant id_product zh_restaurant ar_restaurant ko_restaurant""".split()
ENDS_HEADER = [
    "% negative: top-rated / bottom-rated",
    *("whole", "whole, unseen", "200", "200, unseen"),
    *("whole, mixed", "whole, mixed, unseen", "200, mixed", "200, mixed, unseen"),
]
SPEED_HEADER = ["language", "text", "spsa, sentences/s", "fastText", "speed-up"]
_FEW_REVIEWS, _ENGLISH_REVIEWS = 200, 3000
_SPEED_SENTENCES = 30_000


def _fit(texts, stars=None, **parameters) -> SPSAClassifier:
    with warnings.catch_warnings(action="ignore", category=FitWarning):
        return SPSAClassifier(random_state=0, **parameters).fit(reviews=Reviews(texts, stars))


def six_language_rows(data: Path, transformers: bool) -> Iterator[list]:
    """Fit without labels, and test on each set's first 1,000 sentences."""

    def row(title: str, fit) -> list:
        scores, seconds = [], 0.0
        for name, paired in SIX.items():
            texts, labels = sets.sentences(data, name, TEST_ROWS)
            model, start = fit(list(texts), paired), time.perf_counter()
            predicted = model.predict(list(texts))
            seconds += time.perf_counter() - start
            scores.append(macro_f1(labels, predicted))
        return [title, *scores, np.mean(scores), f"{len(SIX) * TEST_ROWS / seconds:,.0f}"]

    def ours(n_reviews: int, rated: bool):
        def fit(sentences: list[str], paired: str | None) -> SPSAClassifier:
            texts, stars = sets.reviews(data, paired, n_reviews) if paired else (sentences, None)
            return _fit(texts, stars if rated else None)

        return fit

    yield row("3,565 reviews", ours(sets.PAPER_REVIEWS, True))
    yield row("300 reviews", ours(300, True))
    yield row("3,565 reviews without ratings", ours(sets.PAPER_REVIEWS, False))
    if transformers:
        yield row("nlptown's multilingual BERT", lambda *_: MultilingualBERT())


def rating_end_rows(data: Path) -> Iterator[list]:
    """How many of the best and the worst rated reviews are negative, when each is scored whole.

    "Whole" fits on the first four fifths of a set. "Unseen" is the last fifth. "Mixed" adds 3,000
    English hotel reviews to the fit (restaurant reviews, for the hotel set).
    """
    for name in RATED_SETS:
        texts, stars = sets.reviews(data, name)
        positions = (stars - stars.min()) / np.ptp(stars)
        english = sets.reviews(data, "yelp" if name == "hotel" else "hotel", _ENGLISH_REVIEWS)
        held_out, cells = slice(len(texts) * 4 // 5, None), []
        for more_texts, more_stars in (([], []), english):
            for seen in (slice(held_out.start), slice(_FEW_REVIEWS)):
                model = _fit(
                    texts[seen] + more_texts, np.append(1 + 4 * positions[seen], more_stars)
                )
                for rows in (seen, held_out):
                    negative = model.predict(texts[rows]) == "negative"
                    ends = (negative[positions[rows] == end] for end in (1, 0))
                    cells.append(
                        " / ".join(f"{100 * e.mean():.0f}" if len(e) else "-" for e in ends)
                    )
        yield [name, *cells]


def speed_rows(data: Path | None) -> Iterator[list]:
    """Predicting on one thread in each pack's language, with the language detected.

    Where there are no public reviews, the sentences are random words of the pack.
    """
    for code in pack_codes():
        if not load_pack(code).opinions:
            continue
        names = [name for name in RATED_SETS if data and name.startswith(f"{code}_")]
        names += ["hotel"] * (code == "en" and data is not None)
        texts, stars = sets.reviews(data, names[0], 6000) if names else _pack_reviews(code)
        half = len(texts) // 2
        unseen = np.resize(np.array(sets.split_sentences(texts[half:]), object), _SPEED_SENTENCES)
        ours = _fit(texts[:half], stars[:half], n_jobs=1)
        # fastText reads words between spaces. It is given spaced characters, at no cost in time.
        spaced = " ".join if _is_unspaced(code) else str
        peer = FastText().fit(reviews=Reviews(list(map(spaced, texts[:half])), stars[:half]))
        sentences = unseen.tolist()
        mine = best_seconds(partial(ours.predict, sentences))
        theirs = best_seconds(partial(peer.predict, list(map(spaced, sentences))))
        rates = (f"{len(sentences) / seconds:,.0f}" for seconds in (mine, theirs))
        yield [code, names[0] if names else "random words", *rates, f"{theirs / mine:.1f}x"]


def _is_unspaced(code: str) -> bool:
    return load_pack(code).scripts[0] in ("Han", "Thai")


def _pack_reviews(code: str, n: int = 3000) -> tuple[list[str], np.ndarray]:
    """Reviews of five sentences, each of nine common words, two nouns and an opinion."""
    pack, rng = load_pack(code), np.random.default_rng(0)
    lists = pack.words("grammar", "common"), pack.words("topics", "things")
    lists += ([opinion.entry for opinion in pack.opinions],)
    pools = [[word.split("/")[0].replace("=", "").strip("*") for word in own] for own in lists]
    words = np.hstack([rng.choice(p, (5 * n, k)) for p, k in zip(pools, (9, 2, 1), strict=True)])
    space = "" if _is_unspaced(code) else " "
    sentences = [space.join(row) + "!" for row in rng.permuted(words, axis=1).tolist()]
    return [" ".join(sentences[row::n]) for row in range(n)], rng.integers(1, 6, n)
