import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from spsa import InputError, OrientationScorer, PMIScorer, load
from tests.orientation import invented

TEXTS, LABELS = invented.reviews()
SCORERS = {
    "default": OrientationScorer(
        ["excellent", "lovely"], np.array(["poor"]), min_count=np.int64(2)
    ),
    "paper": OrientationScorer.paper(vectors=invented.vectors(), cutoff=2),
    "pmi": PMIScorer(near=20, min_hits=1),
}


@pytest.fixture(params=SCORERS)
def scorer(request):
    return clone(SCORERS[request.param])


@pytest.mark.parametrize("generator", [np.random.RandomState, np.random.default_rng])
def test_a_generator_seeds_the_vectors_and_survives_saving(generator, tmp_path):
    first, again, other = (
        OrientationScorer(vectors="glove", epochs=2, random_state=generator(seed)).fit(TEXTS)
        for seed in (0, 0, 1)
    )
    assert first.lexicon_ == again.lexicon_ != other.lexicon_
    first.save(tmp_path / "words.spsa")
    assert invented.separates(load(tmp_path / "words.spsa").fit(TEXTS))


def test_an_unfitted_scorer_says_so(scorer):
    for method in (scorer.predict, scorer.score_words, scorer.has_evidence, scorer.save):
        with pytest.raises(NotFittedError):
            method(["text"])


@pytest.mark.filterwarnings("ignore::spsa.FitWarning")
def test_scikit_learn_can_score_and_search(scorer):
    assert cross_val_score(scorer, TEXTS, LABELS, cv=2, scoring="roc_auc").min() > 0.7
    search = GridSearchCV(scorer, {"positive_seeds": ["dirty", "lovely"]}, cv=2).fit(TEXTS, LABELS)
    assert search.best_params_ == {"positive_seeds": "lovely"}


def test_texts_without_evidence_get_a_row(scorer):
    scorer.fit(pl.Series([*TEXTS, None]))
    blanks = ["", "...", None, float("nan"), "zxqv blorft"]
    assert scorer.decision_function(blanks).tolist() == [0] * 5
    assert not scorer.has_evidence(blanks).any()
    assert scorer.predict([]).shape == scorer.score_words([]).shape == (0,)
    with pytest.raises(InputError, match="not one string"):
        scorer.predict("lovely")


def test_a_saved_or_pickled_scorer_gives_the_same_scores(scorer, tmp_path):
    scorer.fit(TEXTS).save(tmp_path / "words.spsa")
    for copy in (load(tmp_path / "words.spsa"), pickle.loads(pickle.dumps(scorer))):
        assert type(copy) is type(scorer)
        assert copy.lexicon_ == scorer.lexicon_
        texts = [*TEXTS, "Not lovely but rude."]
        np.testing.assert_array_equal(
            copy.decision_function(texts), scorer.decision_function(texts)
        )


def test_what_a_file_cannot_hold_is_asked_for_again(tmp_path):
    def tagger(tokens):
        return ["NN" if token == "room" else "JJ" for token in tokens]

    scorer = PMIScorer(tagger=tagger).fit(TEXTS)
    scorer.save(tmp_path / "pmi.spsa")
    copy = load(tmp_path / "pmi.spsa")
    with pytest.raises(InputError, match=r"set_params\(tagger="):
        copy.predict(TEXTS)
    assert (copy.set_params(tagger=tagger).predict(TEXTS) == scorer.predict(TEXTS)).all()
    clone(SCORERS["paper"]).fit(TEXTS).save(tmp_path / "paper.spsa")
    with pytest.raises(InputError, match=r"set_params\(vectors="):
        load(tmp_path / "paper.spsa").fit(TEXTS)


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        (OrientationScorer(method="pca"), "method must be"),
        (OrientationScorer(method="references"), "needs vectors"),
        (OrientationScorer(vectors="word2vec"), "'word2vec' is not"),
        (OrientationScorer(vectors=3), "not int"),
        (OrientationScorer(random_state=-1), "random_state"),
        (OrientationScorer(window=0), "window must be"),
        (OrientationScorer(min_count=1.5), "min_count must be"),
        (OrientationScorer(min_count=10**6), "Too little text"),
        (OrientationScorer(tagger="nltk"), "tagger must be"),
        (OrientationScorer([]), "at least one word"),
        (OrientationScorer("Poor"), "the same words"),
        (PMIScorer("Poor"), "the same words"),
        (PMIScorer(smoothing=0), "smoothing must be"),
        (PMIScorer(min_hits=10**6), "min_hits"),
    ],
)
def test_bad_parameters_are_named_when_fitting(scorer, message):
    with pytest.raises(InputError, match=message):
        scorer.fit(TEXTS)


def test_misplaced_fit_arguments_are_explained():
    with pytest.raises(InputError, match="word_ratings="):
        OrientationScorer().fit(TEXTS, {"lovely": 1})
    with pytest.raises(InputError, match="point_texts"):
        OrientationScorer().fit(TEXTS, point_texts=TEXTS)


@pytest.mark.parametrize("texts", [[], ["", None], ["..."]])
@pytest.mark.parametrize("kind", [OrientationScorer, PMIScorer])
def test_no_text_is_refused(kind, texts):
    with pytest.raises(InputError):
        kind().fit(texts)
