import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from benchmarks.data import reviews, sentences
from spsa import FitWarning, InputError, OrientationScorer
from tests.orientation import invented

TEXTS, LABELS = invented.reviews()


@pytest.fixture(scope="module")
def scorer():
    return OrientationScorer().fit(TEXTS)


def test_two_seeds_find_the_other_words_and_leave_topics_alone(scorer):
    assert invented.separates(scorer)
    topics = scorer.score_words([noun for topic in invented.TOPICS for noun in topic])
    assert abs(topics).max() < scorer.score_words(invented.ENGLISH["positive"]).min() / 2
    assert scorer.score(*invented.reviews(seed=1)) > 0.9


def test_seeds_in_another_language_go_through_the_tokenizer():
    texts, _ = invented.reviews(language=invented.RUSSIAN)
    scorer = OrientationScorer(" ОТЛИЧНЫЙ!", ["Плохой"]).fit(texts)
    assert invented.separates(scorer, invented.RUSSIAN)


def test_seeds_in_a_script_without_spaces():
    chinese = {
        "positive": "干净 舒适 漂亮 热情 完美".split(),
        "negative": "肮脏 吵闹 糟糕 破旧 冷漠".split(),
        "frames": ["{noun}很{adjective}。"],
    }
    scorer = OrientationScorer("很干净", "很糟糕").fit(invented.reviews(language=chinese)[0])
    assert invented.separates(scorer, chinese)


def test_swapped_seeds_swap_the_sides():
    scorer = OrientationScorer("poor", "excellent").fit(TEXTS)
    assert scorer.predict(["dirty", "lovely"]).tolist() == ["positive", "negative"]


def test_missing_seeds_are_named():
    with pytest.raises(InputError, match=r"No negative seed .*'schlecht', 'mies'"):
        OrientationScorer(negative_seeds=["schlecht", "mies"]).fit(TEXTS)
    with pytest.warns(FitWarning, match="'prima'") as caught:
        assert invented.separates(OrientationScorer(["prima", "lovely"]).fit(TEXTS))
    assert "lovely" not in str(caught[0].message)


def test_a_seed_that_the_texts_contradict_is_named():
    with pytest.warns(FitWarning, match="other side: 'rude'"):
        OrientationScorer(["excellent", "lovely", "rude"], ["poor", "dirty"]).fit(TEXTS)


def test_ratings_stand_in_for_the_seeds():
    texts, _ = invented.reviews(language=invented.RUSSIAN)
    scorer = OrientationScorer().fit(
        texts, word_ratings={"Чистый": 1.4, "не уютный": -1, "тесный": -1}
    )
    assert invented.separates(scorer, invented.RUSSIAN)


def test_a_rating_decides_a_word_that_the_texts_leave_open():
    texts = [*TEXTS, "The room was quirky.", "The bar was quirky."]
    scores = [
        OrientationScorer()
        .fit(texts, word_ratings={"lovely": 1, "rude": -1, "quirky": rating})
        .lexicon_["quirky"]
        for rating in (-1, 1)
    ]
    assert scores[0] < 0 < scores[1]


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        ({"lovely": 5, "rude": 1}, "Zero must mean neutral"),
        ({"zxqv": 1, "blorft": -1}, "None of the rated words"),
        ({}, "None of the rated words"),
        ({"lovely": float("nan")}, "'lovely' to nan"),
        ({"lovely": "1"}, "'lovely' to '1'"),
        (["lovely"], "must map words"),
    ],
)
def test_bad_ratings_are_refused(ratings, message):
    with pytest.raises(InputError, match=message):
        OrientationScorer().fit(TEXTS, word_ratings=ratings)


def test_a_users_vectors_add_to_the_default(scorer):
    helped = OrientationScorer(vectors=invented.vectors()).fit(TEXTS)
    assert invented.separates(helped)
    assert helped.lexicon_ != scorer.lexicon_


def test_words_are_looked_up_as_the_tokenizer_reads_them(scorer):
    lovely, rude = scorer.lexicon_["lovely"], scorer.lexicon_["rude"]
    scores = scorer.score_words(["LOVELY", "lovely-rude", "zxqv", "lovely zxqv", "", "?", None])
    np.testing.assert_allclose(scores, [lovely, (lovely + rude) / 2, *[np.nan] * 5])
    assert scorer.score_words(["not lovely"]) < 0


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("Lovely, rude.", [1, 1]),
        ("Lovely but rude.", [0.4, 1]),
        ("Although lovely, rude.", [0.4, 1]),
        ("Lovely, although rude.", [1, 0.4]),
        ("Lovely. But rude.", [1, 1]),
        ("Although lovely. Rude.", [0.4, 1]),
    ],
)
def test_a_text_is_a_mean_weighted_by_clause(scorer, text, weights):
    expected = np.average(scorer.score_words(["lovely", "rude"]), weights=weights)
    assert scorer.decision_function([text]) == pytest.approx([expected])


def test_negation_turns_a_text(scorer):
    labels = scorer.predict(["It wasn’t lovely.", "Never rude."])
    assert labels.tolist() == ["negative", "positive"]


def test_threads_do_not_change_the_result():
    one, many = (OrientationScorer(n_jobs=jobs).fit(TEXTS * 3).lexicon_ for jobs in (1, 3))
    assert one == many


def test_few_texts_get_a_warning():
    with pytest.warns(FitWarning, match="30 texts are too few"):
        OrientationScorer().fit(TEXTS[:30])


@given(
    st.lists(
        st.lists(st.sampled_from("excellent poor not fine bed but .".split()), max_size=6),
        max_size=8,
    ),
    st.sampled_from([None, {"fine": 1e300, "poor": -1e-300}]),
)
def test_any_tiny_corpus_gives_finite_scores_or_a_message(documents, ratings):
    texts = [*map(" ".join, documents), "excellent", "poor"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", FitWarning)
        try:
            scorer = OrientationScorer(min_count=1).fit(texts, word_ratings=ratings)
        except InputError:
            assert ratings
        else:
            assert np.isfinite(scorer.model_.scores).all()
            assert np.isfinite(scorer.point_map_).all()


@pytest.mark.parametrize("name", ["hotel", "yelp", "movie", "product"])
def test_a_few_hundred_real_reviews_are_ranked_by_their_unseen_stars(data, name):
    texts, stars = reviews(data, name, 600)
    scores = OrientationScorer().fit(texts).decision_function(texts)
    assert roc_auc_score(stars[stars != 3] > 3, scores[stars != 3]) > 0.75


def test_real_hotel_sentences(data):
    scorer = OrientationScorer().fit(reviews(data, "hotel", 8000)[0])
    texts, labels = sentences(data, "hotel_dev")
    polar = labels != "neutral"
    assert roc_auc_score(labels[polar] == "positive", scorer.decision_function(texts[polar])) > 0.9
