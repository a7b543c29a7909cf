"""Liked and disliked columns, reversed scales and swapped labels."""

import numpy as np
import polars as pl
import pytest

import spsa
from spsa import InputError, Reviews, SPSAClassifier, analyze, example
from spsa.core.classes import CLASSES
from spsa.sentiment import rated_text
from spsa.sentiment.sides import ratings_run_backwards, with_side_prior
from spsa.tables.reviews import read_reviews

LIKED = ["The zorbly desk", "zorbly rooms. And the lift", None, "It is zorbly"] * 20
DISLIKED = ["The grundy desk", "", "grundy rooms", "It is grundy"] * 20
SWAPPED = {"negative": "positive", "neutral": "neutral", "positive": "negative"}


def test_parts_are_joined_and_found_again():
    reviews = Reviews(["Our stay", ""], liked=["pool. Bar", None], disliked=["noise", "bed"])
    assert reviews.texts == ["Our stay\n\npool. Bar\n\nnoise", "bed"]
    assert reviews.parts.sentence_sides(reviews.corpus()).tolist() == [0, 1, 1, -1, -1]
    with pytest.raises(InputError, match="liked has 1, disliked has 2"):
        Reviews(None, liked=["pool"], disliked=["noise", "bed"])


@pytest.mark.filterwarnings("ignore::spsa.FitWarning")
def test_sides_teach_words_whatever_the_shards(tmp_path, monkeypatch, labelled):
    def fit():
        reviews = Reviews(None, liked=LIKED, disliked=DISLIKED)
        return SPSAClassifier(random_state=0).fit(*labelled, reviews=reviews)

    texts = ["Zorbly.", "Grundy.", "We came by train."]
    fit().save(tmp_path / "model.spsa")
    model = spsa.load(tmp_path / "model.spsa")
    assert model.predict(texts).tolist() == ["positive", "negative", "neutral"]
    assert model.model_.with_labels([], []).score_texts(texts).codes.tolist() == [2, 0, 1]
    monkeypatch.setattr(rated_text, "_MOST_TOKENS_PER_SHARD", 50)
    assert np.array_equal(fit().predict_proba(texts), model.predict_proba(texts))


def test_a_side_decides_unless_the_wording_is_clear(rated):
    cases = [
        ("Parking", -1, "negative"),
        ("Would have loved a fridge", -1, "negative"),
        ("Everything", -1, "negative"),
        ("zxqv", 1, "positive"),
        ("Location", 1, "positive"),
        ("It was all absolutely wonderful, we loved it!", -1, "positive"),
        ("Terrible place, filthy and rude.", 1, "negative"),
        ("We came by train.", 0, "neutral"),
    ]
    texts, sides, labels = zip(*cases, strict=True)
    plain = SPSAClassifier(random_state=0).fit(reviews=Reviews(*rated)).model_.score_texts(texts)
    scores = with_side_prior(plain, np.array(sides))
    assert tuple(CLASSES[code] for code in scores.codes) == labels
    assert scores.evidence.all()
    assert np.array_equal(scores.probabilities[-1], plain.probabilities[-1])


def test_a_backward_scale_is_recognised(rated):
    texts, stars = rated[0], np.array(rated[1])
    assert ratings_run_backwards(Reviews(texts, 6 - stars))
    shuffled = np.random.default_rng(0).permutation(stars)
    for sound in (stars, shuffled, None, [5] * len(texts)):
        assert not ratings_run_backwards(Reviews(texts, sound))


def test_swapped_labels_are_refused_and_noisy_ones_are_not(rated, labelled):
    def fit(texts, labels):
        return SPSAClassifier(random_state=0).fit(texts, labels, reviews=Reviews(*rated))

    texts, labels = labelled
    swapped = texts[:30], [SWAPPED[label] for label in labels[:30]]
    with pytest.raises(InputError, match=r"run against the reviews.*swapped"):
        fit(*swapped)
    with pytest.raises(InputError, match=r"run against the reviews.*swapped"):
        analyze(example.REVIEWS, labels=swapped)
    noisy = [SWAPPED[label] if row % 5 < 2 else label for row, label in enumerate(labels)]
    assert fit(texts, noisy).predict(["Filthy."]) == ["negative"]
    fit(["Filthy.", "Superb."], ["positive", "negative"])


@pytest.mark.filterwarnings("ignore::spsa.FitWarning")
def test_the_readers_columns_become_sides():
    frame = pl.DataFrame({"pros": ["Pool. The bar", "Lovely bed"], "cons": ["the noise", None]})
    reviews = Reviews.from_table(read_reviews(frame))
    assert reviews.parts.sentence_sides(reviews.corpus()).tolist() == [1, 1, -1, 1]
