"""The names that release 0.1.0's manual gives in its prose and tables are all still there."""

import json
from importlib import import_module
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import typer
from sklearn.model_selection import cross_val_score

import spsa
from spsa.cli import app
from tests.orientation import invented

MODULES = {
    "spsa": "Analysis FitWarning InputError Explanation OrientationScorer PMIScorer PSAClassifier"
    " Reviews SPSAClassifier add_labels analyze evaluate label load search write_sheet",
    "spsa.baselines": "SVMClassifier LexiconClassifier LexiconSVMClassifier SLexiconSVMClassifier"
    " VaderClassifier",
    "spsa.tables.reviews": "read_reviews",
    "spsa.tables.options": "ReadOptions",
}
READING = "text-column title-column worksheet encoding"
RATINGS = f"{READING} rating-column rating-scale"
OPTIONS = {
    "analyze": f"out labels model title seed jobs {RATINGS} date-column date-order group-column",
    "search": "group since until split quotes json",
    "evaluate": f"labels json seed {RATINGS}",
    "label": "count sheet labels seed",
    "train": f"out labels word-list paper seed jobs scheduler {RATINGS}",
    "predict": f"out format keep no-text jobs scheduler {READING}",
    "lexicon": "out map positive negative word-ratings top min-count paper cutoff vectors seed jobs"
    f" {READING}",
}
SIDES = "negative neutral positive"


def lacking(names, found):
    return set(names.split()) - set(found)


@pytest.mark.parametrize("module", MODULES)
def test_module_paths(module):
    assert all(callable(getattr(import_module(module), name)) for name in MODULES[module].split())


@pytest.mark.parametrize("command", OPTIONS)
def test_options(command):
    parameters = typer.main.get_command(app).commands[command].params
    flags = [flag[2:] for one in parameters for flag in one.opts + one.secondary_opts]
    assert not lacking(OPTIONS[command], flags)


def test_the_reader(given):
    from spsa.tables.options import ReadOptions
    from spsa.tables.reviews import read_reviews

    options = ReadOptions(text_columns=["review"], title_column="none", rating_scale=(1, 5))
    for source in ("reviews.csv", given["frame"], given["frame"].to_pandas()):
        table = read_reviews(source, options)
        assert (list(table.texts), list(table.ratings)) == (given["texts"], given["stars"])


def test_the_files_of_an_analysis():
    columns = {
        "sentences.csv": f"row sentence text label {SIDES} rating date group",
        "reviews.csv": f"row label {SIDES} sentences share_negative share_neutral share_positive"
        " contradicts_rating rating date group text",
    }
    for name, documented in columns.items():
        found = pl.read_csv(Path("spsa-demo", name)).columns
        assert found[: len(documented.split())] == documented.split()
    summary = json.loads(Path("spsa-demo/summary.json").read_bytes())
    keys = (
        "text_columns rating_column rating_scale rows_read rows_used rows_skipped overall"
        " complaints praise trend groups warnings evaluation"
    )
    assert not lacking(keys, summary)
    assert not lacking("topic effect_per_review effect_on_mean words", summary["complaints"][0])
    evaluation = summary["evaluation"]
    keys = "verdicts methods classes confusion learning_curve mistakes n_labels n_scored"
    assert not lacking(f"{keys} class_counts n_folds", evaluation)
    assert not lacking("macro_f1 lead n_scored", evaluation["methods"][1])


def test_the_fields_of_a_search():
    result = spsa.search(spsa.Analysis("spsa-demo"), "renovation", split="2025-04")
    fields = "query forms reviews_searched reviews sentences shares period trend groups comparison"
    assert not lacking(f"{fields} quotes", dir(result)) | lacking(fields, result.to_dict())
    assert not lacking(f"reviews {SIDES}", dir(result.shares))
    assert not lacking("share low high", dir(result.shares.neutral))
    assert not lacking("date before after negative_change positive_change", dir(result.comparison))
    assert not lacking("text highlights label file row rating date group", dir(result.quotes[0]))


def test_the_fields_of_a_question():
    asked = []
    spsa.label("spsa-demo", asked.append)
    assert not lacking("text before after review_id", dir(asked[0]))


def test_the_classifiers_members(given):
    reviews = spsa.Reviews(given["texts"], given["stars"], scale=(1, 5))
    model = spsa.SPSAClassifier(random_state=0).fit(reviews=reviews)
    assert list(model.has_evidence(["Lovely.", "zxqv"])) == [True, False]
    text = "Lovely view but the bed was awful."
    explanation = model.explain(text)
    total = np.sum([span.scores for span in explanation.spans], axis=0) + explanation.bias
    np.testing.assert_allclose(total, explanation.scores, atol=1e-4)
    softmax = np.exp(total) / np.exp(total).sum()
    np.testing.assert_allclose(softmax, model.predict_proba([text])[0], atol=1e-4)
    assert [len(model.top_terms(3)[side]) for side in ("negative", "positive")] == [3, 3]
    assert sum(model.star_noise_[5]) == pytest.approx(1, abs=1e-3)
    assert "clean" in model.vocabulary_
    assert model.phi_.shape == model.phi_std_.shape == (3, len(model.vocabulary_))
    assert model.theta_.shape == (280, 3)
    taught = model.model_.with_labels(given["sentences"], given["labels"])
    assert type(taught) is type(model.model_)
    scores = cross_val_score(
        model, given["sentences"], given["labels"], cv=2, params={"reviews": reviews}
    )
    assert scores.min() > 0.5


def test_the_classifiers_parameters():
    names = (
        "graded_stars anchor negation bigrams sampler refine word_lists head alpha beta n_trials"
        " review_gamma sentence_gamma min_count n_chains burn_in n_sweeps thin classes n_jobs"
    )
    assert not lacking(names, spsa.SPSAClassifier().get_params())
    paper = spsa.SPSAClassifier.paper(negation=True)
    assert (paper.negation, paper.head, paper.beta, paper.burn_in) == (True, False, 0.2, 2500)


@pytest.mark.filterwarnings("ignore::spsa.FitWarning")
def test_what_the_classifier_learns_from(given):
    texts = given["texts"]
    opinions = np.eye(3)[np.sign(np.array(given["stars"]) - 3) + 1]
    Path("words.csv").write_text("word,score\nzxqv,-2\nocean view,1\n")
    scorer = spsa.OrientationScorer().fit(invented.reviews()[0])
    for reviews, word_lists in [
        (spsa.Reviews(texts, probabilities=opinions), {"zxqv": -2, "ocean view": 1}),
        (spsa.Reviews(texts), "words.csv"),
        (spsa.Reviews(texts, given["stars"], gamma=[1] * 280), [scorer, "words.csv"]),
    ]:
        model = spsa.SPSAClassifier(word_lists=word_lists, random_state=0).fit(reviews=reviews)
        assert list(model.predict(["It was zxqv.", "Wonderful."])) == ["negative", "positive"]


def test_the_baselines(given):
    from spsa import baselines

    words, reviews = {"clean": 1, "dirty": -1}, spsa.Reviews(given["texts"], given["stars"])
    for baseline in (
        baselines.SVMClassifier(),
        baselines.LexiconClassifier(words),
        baselines.LexiconSVMClassifier(words, share=0.4),
        baselines.SLexiconSVMClassifier(words, share=0.2),
        baselines.VaderClassifier(cut=0.05),
    ):
        baseline.fit(given["sentences"], given["labels"], reviews=reviews)
        assert baseline.predict(["Excellent, lovely and clean."])[0] == "positive"


def test_the_orientation_scorers_members():
    texts, _ = invented.reviews()
    scorer = spsa.OrientationScorer().fit(texts, word_ratings={"superb": 1.4, "dirty": -1.2})
    assert scorer.point_map_.shape == (len(scorer.point_words_), 2)
    assert scorer.counts_["superb"] == " ".join(texts).count("superb")
    for fitted in (scorer, spsa.PMIScorer(min_hits=1).fit(texts)):
        fitted.save("words.spsa")
        loaded = spsa.load("words.spsa")
        assert loaded.lexicon_["superb"] > 0 > loaded.decision_function(["A poor room."])[0]
        assert list(loaded.has_evidence(["A poor room.", "zxqv"])) == [True, False]
