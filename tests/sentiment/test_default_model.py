"""What the default learns from each kind of training data."""

import codecs

import numpy as np
import pytest

import spsa
from benchmarks.peers import macro_f1
from spsa import FitWarning, Reviews, SPSAClassifier
from spsa.sentiment.model import SentimentModel

PLAIN = ["The bathroom was filthy.", "We arrived on Tuesday by train.", "The staff were wonderful."]
CLASSES = ["negative", "neutral", "positive"]


def fit(*labelled, reviews=None, **parameters):
    return SPSAClassifier(random_state=0, **parameters).fit(*labelled, reviews=reviews)


def foreign(texts):
    """English in a cipher: a language that no word list covers."""
    return [codecs.encode(text, "rot13") for text in texts]


def polar_accuracy(model, texts, labels):
    polar = np.array(labels) != "neutral"
    return np.mean((model.predict(texts) == labels)[polar])


def test_it_fits_on_any_kind_of_training_data(rated, labelled):
    texts, stars = rated
    probabilities = np.eye(3)[Reviews(texts, stars).rating_classes()] * 0.7 + 0.1
    for reviews in [
        Reviews(texts, stars),
        Reviews(texts),
        Reviews(texts, probabilities=probabilities),
        Reviews(texts[:30], stars[:30]),
        Reviews(["Great stay."], [5]),
        Reviews(texts, [star if row % 3 else None for row, star in enumerate(stars)]),
    ]:
        assert fit(reviews=reviews).predict(PLAIN).tolist() == CLASSES, reviews
    assert fit(*labelled).predict(PLAIN).tolist() == CLASSES


def test_the_scale_does_not_matter(rated):
    texts, stars = rated
    five, fifty = (fit(reviews=Reviews(texts, np.array(stars) * k)) for k in (1, 10))
    assert np.array_equal(five.predict_proba(texts), fifty.predict_proba(texts))
    assert list(fifty.star_noise_) == [10, 20, 30, 40, 50]


def test_it_converges_and_learns_each_stars_noise(default):
    assert default.diagnostics_.converged
    shares = np.array(list(default.star_noise_.values()))
    assert np.allclose(shares.sum(axis=1), 1)
    assert shares.argmax(axis=1).tolist() == [0, 0, 1, 2, 2]
    assert shares[-1, 1] > 0.05, "five-star reviews hold neutral sentences too"


def test_reversed_stars_give_the_same_model(rated):
    texts, stars = rated
    with pytest.warns(FitWarning, match="run against the text"):
        reversed_ = fit(reviews=Reviews(texts, 6 - np.array(stars)))
    upright = fit(reviews=Reviews(texts, stars))
    assert np.array_equal(reversed_.predict_proba(texts), upright.predict_proba(texts))
    assert reversed_.star_noise_[1] == upright.star_noise_[5]


@pytest.mark.parametrize("english_copies", [0, 2])
def test_another_language_is_learned_from_the_stars(rated, labelled, english_copies):
    texts, stars = rated
    model = fit(
        reviews=Reviews(foreign(texts) + texts * english_copies, stars * (1 + english_copies))
    )
    found, labels = model.predict(foreign(labelled[0])), np.array(labelled[1])
    both_polar = (found != "neutral") & (labels != "neutral")
    assert both_polar.sum() > (labels != "neutral").sum() / 2
    assert np.mean((found == labels)[both_polar]) > 0.75
    assert model.predict(["😍", "🤮"]).tolist() == ["positive", "negative"]


def test_another_language_is_learned_from_labels_alone(labelled):
    texts, labels = foreign(labelled[0]), labelled[1]
    assert macro_f1(labels, fit(texts, labels).predict(texts)) > 0.9


def test_chinese_is_learned_from_the_stars():
    things = ["房间", "早餐", "服务", "位置", "床"]
    good = [f"{a}很好。{b}很干净。" for a in things for b in things]
    bad = [f"{a}不好。{b}很脏。" for a in things for b in things]
    model = fit(reviews=Reviews(good + bad, [5] * 25 + [1] * 25))
    assert model.predict(["早餐很干净。", "早餐不好！"]).tolist() == ["positive", "negative"]


def test_nothing_to_learn_from_is_said_and_marked(rated):
    with pytest.warns(FitWarning, match="no usable ratings and no labels"):
        model = fit(reviews=Reviews(foreign(rated[0])))
    assert model.has_evidence(foreign(PLAIN)).tolist() == [False] * 3


def test_a_users_word_list_adds_and_overrides(rated, tmp_path):
    own = {"Zorbly": -1, "wicked": 1, "flim and flam": -1}
    (tmp_path / "words.csv").write_text(
        "word,score\n" + "".join(f"{w},{s}\n" for w, s in own.items())
    )
    texts = ["It was zorbly.", "A wicked bar.", "All flim and flam.", "It was not zorbly."]
    for word_lists in (own, [own], tmp_path / "words.csv"):
        fit(reviews=Reviews(*rated), word_lists=word_lists).save(tmp_path / "model.spsa")
        found = spsa.load(tmp_path / "model.spsa").predict(texts)
        assert found.tolist() == ["negative", "positive", "negative", "positive"]


def test_a_lexicon_of_every_word_does_not_drown_the_general_lists(rated):
    words = {word for text in rated[0] for word in text.lower().split() if word.isalpha()}
    noise = dict(
        zip(sorted(words), np.random.default_rng(0).uniform(-1, 1, len(words)), strict=True)
    )
    model = fit(reviews=Reviews(*rated), word_lists=noise | {"filthy": 1, "zorbly": -1})
    assert model.predict(["Filthy.", "Zorbly."]).tolist() == ["negative", "negative"]


def test_a_users_list_rates_reviews_in_another_language(rated):
    own = dict(
        zip(
            foreign(["great", "lovely", "clean", "dirty", "rude", "noise"]),
            [1] * 3 + [-1] * 3,
            strict=True,
        )
    )
    model = fit(reviews=Reviews(foreign(rated[0])), word_lists=own)
    assert model.predict(foreign(["Lovely.", "Dirty."])).tolist() == ["positive", "negative"]
    assert model.has_evidence(foreign(["The breakfast."]))


def test_labels_teach_new_words_and_can_be_taken_back(rated, tmp_path):
    untaught = fit(reviews=Reviews(*rated)).model_
    examples = [f"The {thing} was grundy." for thing in ("bed", "bar", "pool", "lift")] * 3
    untaught.with_labels(examples + PLAIN * 4, ["negative"] * 12 + CLASSES * 4).save(tmp_path / "m")
    taught = SentimentModel.load(tmp_path / "m")
    assert taught.score_texts(["Grundy!"]).codes == 0
    assert not untaught.score_texts(["Grundy!"]).evidence
    forgotten = taught.with_labels([], [])
    assert np.array_equal(forgotten.score_texts(PLAIN)[0], untaught.score_texts(PLAIN)[0])


def test_taking_labels_back_leaves_no_trace_of_them(labelled):
    texts, labels = labelled
    one, other = (fit(texts, y).model_.with_labels([], []) for y in (labels, labels[::-1]))
    assert np.array_equal(
        one.score_texts(texts).probabilities, other.score_texts(texts).probabilities
    )


def test_stronger_words_never_weaken_the_verdict(default):
    for words, label in (
        (["nice", "great", "absolutely wonderful"], 2),
        (["dated", "dirty", "vile"], 0),
    ):
        found = default.predict_proba(
            [f"It was {word}." for word in words] + [f"{words[-1]} " * 300]
        )
        assert found[0, label] < found[-2, label] < found[-1, label]


def test_top_terms(default):
    top = default.top_terms(30)
    assert all(odds < 0 for _, odds in top["negative"])
    assert all(odds > 0 for _, odds in top["positive"])
    assert {"great", "lovely", "perfect", "excellent"} & dict(top["positive"]).keys()


@pytest.mark.parametrize(
    "switch",
    [
        {name: False}
        for name in (
            "graded_stars",
            "negation",
            "bigrams",
            "sampler",
            "refine",
            "word_lists",
            "anchor",
        )
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:The chains")
def test_each_stage_can_be_switched_off(rated, labelled, default, switch):
    model = fit(*labelled, reviews=Reviews(*rated), **switch)
    assert not np.allclose(model.predict_proba(PLAIN), default.predict_proba(PLAIN))
    assert polar_accuracy(model, *labelled) > 0.6


def test_labelled_sentences_hardly_move_long_reviews_but_labelled_reviews_do(rated):
    model = fit(reviews=Reviews(*rated)).model_
    short = "The room was lovely but the bed was poor"

    def shifts(texts, labels):
        """Of the log odds against neutral, for one sentence and for sixteen."""
        before, after = (
            np.log(one.score_texts([short, f"{short}\n\n" * 16]).probabilities)
            for one in (model, model.with_labels(texts * 40, labels * 40))
        )
        change = after - before
        return np.abs(change - change[:, [1]]).max(axis=1)

    # No word of these labels is in the review, so only the head can carry anything over.
    of_sentence, of_review = shifts(["Superb", "Tuesday", "Friday"], ["positive"] * 3)
    assert of_review < of_sentence / 3
    of_sentence, of_review = shifts(["Superb! Tuesday! Friday! Sunday!"], ["positive"])
    assert of_review > of_sentence / 2 > 0.05
