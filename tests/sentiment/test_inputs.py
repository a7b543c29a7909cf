"""Labels, ratings and parameters: the ones that are understood and the ones that are refused."""

import numpy as np
import pandas as pd
import pytest

import spsa
from spsa import InputError, PSAClassifier, Reviews, SPSAClassifier
from spsa.sentiment.priors import pseudo_counts
from spsa.sentiment.settings import Settings

X = ["Awful bed.", "We came by train.", "Lovely pool."]
Y = ["negative", "neutral", "positive"]


@pytest.mark.parametrize("coding", [Y, [-1, 0, 1], [0, 1, 2]])
def test_predictions_come_in_the_coding_of_the_labels(coding, tmp_path):
    SPSAClassifier().fit(X, coding).save(tmp_path / "model.spsa")
    model = spsa.load(tmp_path / "model.spsa")
    assert model.classes_.tolist() == model.predict(X).tolist() == coding


def test_zero_and_one_need_the_classes():
    with pytest.raises(InputError, match="only 0 and 1, which is ambiguous"):
        SPSAClassifier().fit(X[1:], [0, 1])
    assert SPSAClassifier(classes=(-1, 0, 1)).fit(X[1:], [0, 1]).predict(X).tolist() == [-1, 0, 1]


@pytest.mark.parametrize("estimator", [SPSAClassifier(), PSAClassifier(random_state=0)])
def test_a_missing_class_leaves_three_columns(estimator):
    model = estimator.fit(X[::2] * 5, Y[::2] * 5)
    assert model.predict_proba(X).shape == (3, 3)
    assert model.predict(X[::2]).tolist() == Y[::2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, ["negative", "neutral", "postive"]), "row 2 is 'postive'"),
        ((X, ["negative", None, "positive"]), "row 1 is None"),
        ((X, [-1, 0, 2]), "row 2 is 2"),
        ((X, [1, 3, 5]), r"reviews=Reviews\(texts, stars\)"),
        ((X, [1.0, 1.5, 4.5]), r"reviews=Reviews\(texts, stars\)"),
        ((X,), r"reviews=Reviews\(texts, stars\)"),
        ((Reviews(X, [1, 3, 5]),), r"reviews=Reviews\(texts, stars\)"),
        ((X, Y[:2]), "3 sentences but 2 labels"),
        (([X[0], 7, X[2]], Y), r"sentences\[1\] is int"),
        (("Awful bed.", Y), "not one string"),
        ((), "nothing to learn from"),
        ((["", "..."], Y[:2]), "no words"),
    ],
)
def test_bad_training_data(arguments, message):
    with pytest.raises(InputError, match=message):
        SPSAClassifier().fit(*arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stars": [1, 2]}, "3 texts but 2 values of stars"),
        ({"stars": [1, "five", 2]}, r"stars\[1\] is 'five'"),
        ({"stars": [1, 2, np.inf]}, r"stars\[2\] is infinite"),
        ({"stars": [1, 2, 7], "scale": (1, 5)}, r"stars\[2\] is 7, outside the scale of 1 to 5"),
        ({"stars": [1, 2, 700]}, "no usual rating scale"),
        ({"stars": [1, 2, 3], "scale": (5, 1)}, "low below high"),
        ({"gamma": [0, 1, 10 / 3]}, r"gamma\[2\] .* under 10/3"),
        ({"probabilities": np.ones((3, 3))}, r"probabilities\[0\]"),
        ({"probabilities": np.ones((3, 2))}, "shape"),
        ({"probabilities": np.eye(3), "stars": [1, 2, 3]}, "not both"),
    ],
)
def test_bad_reviews(options, message):
    with pytest.raises(InputError, match=message):
        Reviews(X, **options)


@pytest.mark.parametrize(
    "parameter",
    [
        {"alpha": 0},
        {"beta": np.nan},
        {"review_gamma": 3.4},
        {"sentence_gamma": -1},
        {"sentence_gamma": [1, 1]},
        {"anchor": "much"},
        {"n_chains": 0},
        {"thin": 1.5},
        {"min_count": 0},
        {"head": "yes"},
        {"n_jobs": 0},
        {"word_lists": 3},
        {"classes": (2, 1, 0)},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(parameter):
    with pytest.raises(InputError, match=next(iter(parameter))):
        SPSAClassifier(**parameter).fit(X, Y)


@pytest.mark.parametrize(
    ("stars", "scale", "classes"),
    [
        ([2.5, 3, 3.5], (1, 5), [0, 1, 2]),
        ([4, 6, 7], (1, 10), [0, 1, 2]),
        ([10, 30, 40], (10, 50), [0, 1, 2]),
        ([8.0, 9.5, 10], (1, 10), [2, 2, 2]),
        (pd.Series([1, None, 5], dtype="Int64"), (1, 5), [0, -1, 2]),
    ],
)
def test_scales(stars, scale, classes):
    reviews = Reviews(X, stars)
    assert (reviews.scale, reviews.rating_classes().tolist()) == (scale, classes)


def test_the_papers_pseudo_counts():
    def counts(**options):
        settings = Settings.paper()
        shard = Reviews(X, **options).rated_text(settings)
        return pseudo_counts(shard, np.array([500, 5, 5]), settings)

    assert np.allclose(counts(stars=[2, 3, 4]), [[4, 3, 3], [3, 4, 3], [3, 3, 4]])
    assert np.allclose(
        counts(stars=[5, 5, None], gamma=[0, 1, 1]), [[0, 0, 10], [1, 1, 8], [0, 0, 0]]
    )
    assert np.allclose(counts(probabilities=[[0.5, 0.2, 0.3]] * 3, gamma=0), [[5, 2, 3]] * 3)
