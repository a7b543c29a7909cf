"""The contract that both classifiers keep, as published and by default."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import spsa
from spsa import InputError, PSAClassifier, Reviews, SPSAClassifier
from spsa.sentiment import rated_text, training
from spsa.sentiment.priors import learn_posterior
from spsa.text.corpus import tokenize

pytestmark = pytest.mark.filterwarnings("ignore:The chains")

SHORT = {"burn_in": 40, "n_sweeps": 40, "random_state": 0}
ESTIMATORS = {
    "default": SPSAClassifier(random_state=0),
    "paper": SPSAClassifier.paper(**SHORT),
    "PSA": PSAClassifier.paper(**SHORT),
    "no head": SPSAClassifier(head=False, **SHORT),
}
TEXTS = ["The room wasn't clean.", "Lovely staff! Great pool. We came on Monday.", "", "zxqv"]
WORDS = "the room was not no very clean dirty but staff rude could have been better . ! , 😍 zxqv"
any_text = st.lists(st.sampled_from(WORDS.split()), max_size=30).map(" ".join)


@pytest.fixture(scope="module", params=ESTIMATORS)
def model(request, rated, labelled):
    return clone(ESTIMATORS[request.param]).fit(*labelled, reviews=Reviews(*rated))


def test_fitted_attributes(model):
    assert is_classifier(model)
    assert model.classes_.tolist() == ["negative", "neutral", "positive"]
    assert model.phi_.shape == model.phi_std_.shape == (3, len(model.vocabulary_))
    assert sorted(model.vocabulary_.values()) == list(range(model.phi_.shape[1]))
    assert np.allclose(model.phi_.sum(axis=1), 1)
    assert np.allclose(model.theta_.sum(axis=1), 1)
    assert model.phi_[0, model.vocabulary_["rude"]] > 0
    assert set(model.diagnostics_.r_hat) == set(model.diagnostics_.effective_sample_size)


@given(st.lists(any_text, min_size=1, max_size=6))
def test_a_text_scores_the_same_alone_or_in_a_batch(model, texts):
    together = model.predict_proba(texts)
    assert np.array_equal(together, [model.predict_proba([text])[0] for text in texts])
    assert np.array_equal(together, model.model_.score_documents(tokenize(texts)).probabilities)
    assert np.allclose(together.sum(axis=1), 1)
    assert (together > 0).all()


@given(any_text)
def test_an_explanation_adds_up(model, text):
    explanation = model.explain(text)
    total = explanation.bias + np.sum([span.scores for span in explanation.spans], axis=0)
    assert np.allclose(total, explanation.scores, atol=1e-5)
    assert np.array_equal(explanation.probabilities, model.predict_proba([text])[0])
    assert explanation.label == model.predict([text])[0]
    assert all(span.text == text[span.start : span.end] for span in explanation.spans)


def test_an_explanation_names_the_deciding_word(default):
    explanation = default.explain("On Monday the bathroom was FILTHY.")
    assert max(explanation.spans, key=lambda span: span.scores[0]).text == "FILTHY"
    assert "FILTHY" in str(explanation)


def test_spellings_of_a_negation_score_the_same(model):
    texts = ["wasn’t clean", "wasn't clean", "wasnt clean", "was n't clean", "WAS NOT CLEAN"]
    assert len(np.unique(model.predict_proba(texts), axis=0)) == 1


def test_texts_without_evidence(model):
    texts = ["", "...", None, np.nan, pd.NA, "zxqv blorft"]
    assert np.isfinite(model.predict_proba(texts)).all()
    assert not model.has_evidence(texts).any()
    assert set(model.predict(texts)) == {"neutral"}
    assert model.has_evidence(["None of it", "We came on Monday."]).all()


def test_no_texts_and_a_bare_string(model):
    assert model.predict_proba([]).shape == (0, 3)
    assert model.predict([]).shape == model.has_evidence([]).shape == (0,)
    with pytest.raises(InputError, match="not one string"):
        model.predict("Great pool.")


def test_the_longest_text_and_one_past_it(model):
    longest = "dirty rude " * 90_909
    assert np.isfinite(model.predict_proba([longest, "x" * 10**6])).all()
    with pytest.raises(InputError, match=r"texts\[1\] has 1,000,010 characters"):
        model.predict(["fine", longest + "dirty rude "])


@pytest.mark.parametrize(
    "column",
    [
        tuple,
        np.array,
        iter,
        pl.Series,
        lambda texts: pd.Series(texts, index=[9, 7, 5, 3]),
        lambda texts: pd.DataFrame({"text": texts}),
        lambda texts: pl.DataFrame({"text": texts}),
    ],
)
def test_columns_of_any_kind(default, column):
    assert np.array_equal(default.predict_proba(column(TEXTS)), default.predict_proba(TEXTS))


@pytest.mark.parametrize("column", [np.array, pd.Series, pl.Series])
def test_fit_takes_columns_of_any_kind(default, rated, labelled, column):
    refitted = clone(default).fit(*map(column, labelled), reviews=Reviews(*map(column, rated)))
    assert np.array_equal(refitted.predict_proba(TEXTS), default.predict_proba(TEXTS))


def test_pickle_and_files_keep_the_model(model, tmp_path):
    model.save(tmp_path / "model.spsa")
    loaded = spsa.load(tmp_path / "model.spsa")
    for copy in (loaded, pickle.loads(pickle.dumps(model))):
        assert type(copy) is type(model)
        assert copy.get_params() == model.get_params()
        assert copy.vocabulary_ == model.vocabulary_
        assert copy.diagnostics_ == model.diagnostics_
        assert np.array_equal(copy.phi_, model.phi_)
        assert np.array_equal(copy.predict_proba(TEXTS), model.predict_proba(TEXTS))
    assert not hasattr(loaded, "theta_")


@pytest.mark.parametrize(("n_jobs", "shard_tokens"), [(1, 10**6), (2, 3000), (3, 700)])
def test_threads_and_shards_change_nothing(
    model, rated, labelled, monkeypatch, n_jobs, shard_tokens
):
    monkeypatch.setattr(rated_text, "_MOST_TOKENS_PER_SHARD", shard_tokens)
    again = clone(model).set_params(n_jobs=n_jobs).fit(*labelled, reviews=Reviews(*rated))
    assert again.vocabulary_ == model.vocabulary_
    assert np.array_equal(again.phi_, model.phi_)
    assert np.array_equal(again.predict_proba(rated[0]), model.predict_proba(rated[0]))


def test_the_seed_matters(model, rated, labelled):
    other = clone(model).set_params(random_state=1).fit(*labelled, reviews=Reviews(*rated))
    assert not np.array_equal(other.phi_, model.phi_)


def test_many_threads_share_one_model(model, rated, tmp_path):
    # Each text brings new characters, which fill the shared character table as the threads run.
    texts = [f"{text} {chr(0x4E00 + row)}{chr(0x1200 + row)}" for row, text in enumerate(rated[0])]
    model.save(tmp_path / "model.spsa")
    shared = spsa.load(tmp_path / "model.spsa")
    with ThreadPoolExecutor(16) as pool:
        found = list(pool.map(shared.predict_proba, [texts * 3] * 32))
    assert all(np.array_equal(result, model.predict_proba(texts * 3)) for result in found)


@pytest.mark.parametrize("name", ["default", "PSA"])
def test_model_selection_in_two_processes(name, rated, labelled):
    X, y = labelled
    # As many reviews as sentences, which cross-validation would slice if it could.
    reviews = Reviews(*(column[: len(X)] for column in rated))
    serial, parallel = (
        cross_val_score(ESTIMATORS[name], X, y, cv=3, n_jobs=n, params={"reviews": reviews})
        for n in (1, 2)
    )
    assert np.array_equal(serial, parallel)
    pipeline = make_pipeline(FunctionTransformer(np.char.strip), ESTIMATORS[name])
    step = pipeline.steps[-1][0]
    search = GridSearchCV(
        pipeline, {f"{step}__beta": [0.5, 2]}, cv=3, n_jobs=2, scoring="neg_log_loss"
    )
    search.fit(X, y, **{f"{step}__reviews": reviews})
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()
    assert search.predict(TEXTS).shape == (4,)


def test_an_unfitted_model_says_so(tmp_path):
    assert not hasattr(SPSAClassifier(), "phi_")
    for use in (SPSAClassifier().predict, SPSAClassifier().explain, PSAClassifier().save):
        with pytest.raises(NotFittedError):
            use(tmp_path / "model.spsa")


def test_paper_only_sets_parameters():
    parameters = SPSAClassifier.paper(thin=5).get_params()
    published = {"alpha": 0.1, "beta": 0.2, "review_gamma": 3, "sentence_gamma": 1, "n_chains": 3}
    assert (
        parameters.items() >= (published | {"burn_in": 2500, "n_sweeps": 5000, "thin": 5}).items()
    )
    assert repr(SPSAClassifier(beta=1)) == "SPSAClassifier(beta=1)"


def test_cloning_keeps_a_fitted_word_scorer(labelled):
    scorer = spsa.OrientationScorer().fit(["Excellent, zorbly room.", "Poor, grundy room."] * 50)
    estimator = SPSAClassifier(word_lists=[scorer], random_state=0)
    found = clone(estimator).fit(*labelled).predict(["Zorbly.", "Grundy."])
    assert found.tolist() == ["positive", "negative"]
    assert cross_val_score(estimator, *labelled, cv=2, error_score="raise").min() > 0.5


@pytest.mark.parametrize("classes", [["negative", "positive"], [0, 1], [-1, 1]], ids=str)
def test_two_classes_give_two_columns(labelled, classes, tmp_path):
    X, y = zip(*(row for row in zip(*labelled, strict=True) if row[1] != "neutral"), strict=True)
    y = [classes[label == "positive"] for label in y]
    estimator = SPSAClassifier(classes=classes, random_state=0)
    assert cross_val_score(estimator, X, y, cv=2, scoring="roc_auc").min() > 0.85
    probabilities = cross_val_predict(estimator, X, y, cv=2, method="predict_proba")
    assert probabilities.shape == (len(X), 2)
    assert np.allclose(probabilities.sum(axis=1), 1)
    estimator.fit(X, y).save(tmp_path / "model.spsa")
    assert spsa.load(tmp_path / "model.spsa").predict(["Filthy.", "Superb."]).tolist() == classes
    with pytest.raises(InputError, match="row 1 is 'neutral'"):
        estimator.fit(X[:2], [classes[0], "neutral"])


@pytest.mark.parametrize("with_labels", [True, False])
def test_the_papers_classes_are_named_after_sampling(rated, labelled, monkeypatch, with_labels):
    def fit():
        estimator = SPSAClassifier.paper(review_gamma=0, **SHORT)
        return estimator.fit(*labelled[: 2 * with_labels], reviews=Reviews(*rated))

    def swapped(*arguments):
        found, wrong = learn_posterior(*arguments), [0, 2, 1]
        return replace(found, phi=found.phi[wrong], theta=found.theta.map(np.take, wrong, 1))

    upright = fit()
    monkeypatch.setattr(training, "learn_posterior", swapped)
    renamed = fit()
    assert np.array_equal(renamed.phi_, upright.phi_)
    assert np.array_equal(renamed.theta_, upright.theta_)
