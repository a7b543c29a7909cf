import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from spsa import InputError, Reviews
from spsa.baselines import (
    LexiconClassifier,
    LexiconSVMClassifier,
    SLexiconSVMClassifier,
    SVMClassifier,
    VaderClassifier,
)

WORDS = {"Great": 1, "lovely": 2.5, "awful": -1, "dirty": -0.1, "two words": 1}
TEXTS = ["Great pool.", "Lovely staff.", "Awful smell.", "Dirty sheets.", "We came by train."] * 3
LABELS = ["positive", "positive", "negative", "negative", "neutral"] * 3
BASELINES = [
    VaderClassifier(),
    SVMClassifier(),
    LexiconClassifier(WORDS),
    LexiconSVMClassifier(WORDS, share=1),
    SLexiconSVMClassifier(WORDS),
]


@pytest.mark.parametrize("baseline", BASELINES, ids=lambda baseline: type(baseline).__name__)
class TestEveryBaseline:
    @pytest.mark.parametrize("coding", [("negative", "neutral", "positive"), (-1, 0, 1), (0, 1, 2)])
    def test_answers_in_the_coding_of_its_labels(self, baseline, coding):
        y = [coding[sorted(set(LABELS)).index(label)] for label in LABELS]
        fitted = pickle.loads(pickle.dumps(clone(baseline).fit(TEXTS, y)))
        assert fitted.classes_.tolist() == list(coding)
        assert fitted.predict(["Awful smell.", "Great pool."]).tolist() == [coding[0], coding[2]]

    def test_cross_validates_with_reviews(self, baseline):
        params = {"reviews": Reviews(["Great great.", "Awful."], [5, 1])}
        assert cross_val_score(baseline, TEXTS, LABELS, cv=3, params=params).min() >= 0.8

    def test_takes_empty_input(self, baseline):
        fitted = clone(baseline).fit(TEXTS, LABELS)
        assert fitted.predict([]).shape == (0,)
        assert fitted.predict(["", None]).shape == (2,)

    def test_refuses_misuse(self, baseline):
        with pytest.raises(NotFittedError):
            clone(baseline).predict(TEXTS)
        with pytest.raises(InputError, match="15 sentences but 2 labels"):
            clone(baseline).fit(TEXTS, LABELS[:2])


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Lovely view, dirty and awful room.", "negative"),
        ("Lovely view, dirty room.", "neutral"),
        ("It wasn’t dirty.", "positive"),
        ("Not cheap. GREAT though.", "positive"),
        ("Two words.", "neutral"),
    ],
)
def test_lexicon_counts_signs(text, label):
    assert LexiconClassifier(WORDS).fit().predict([text])[0] == label


def test_svm_learns_from_stars_and_passes_over_unrated_reviews():
    reviews = Reviews(["blip", "blop", "blup", "blip"], [5, 1, 3, np.nan])
    answers = SVMClassifier().fit(reviews=reviews).predict(["blop", "blup", "blip"])
    assert answers.tolist() == ["negative", "neutral", "positive"]


def test_svm_with_one_class_or_no_words_gives_the_commonest_label():
    assert SVMClassifier().fit(["nice"], ["positive"]).predict(["bad"])[0] == "positive"
    assert SVMClassifier().fit(["!", "?", "."], [-1, -1, 1]).predict(["bad"])[0] == -1


def test_lexicon_svm_learns_new_words_and_ignores_labels():
    inverted = LABELS[::-1]
    fitted = LexiconSVMClassifier(WORDS, share=1).fit(TEXTS, inverted)
    assert fitted.predict(["pool", "sheets"]).tolist() == ["positive", "negative"]


def test_s_lexicon_svm_reads_the_surest_reviews_and_not_their_stars():
    texts = ["great lovely sauna", "awful dirty lift", *["great but long wait at the bar"] * 8]
    fitted = SLexiconSVMClassifier(WORDS).fit(TEXTS, LABELS, Reviews(texts, [1, 5] + [3] * 8))
    assert fitted.predict(["great sauna", "lift"]).tolist() == ["positive", "negative"]
    learned = fitted.pipeline_[0].vocabulary_
    assert "sauna" in learned
    assert "bar" not in learned


def test_bad_parameters_are_named():
    with pytest.raises(InputError, match="word_list must be a dict"):
        LexiconClassifier(["good"]).fit()
    with pytest.raises(InputError, match="share must be"):
        LexiconSVMClassifier(WORDS, share=40).fit(TEXTS)
    with pytest.raises(InputError, match="needs the sentences' labels"):
        SVMClassifier().fit(TEXTS)
