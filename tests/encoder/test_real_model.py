"""With the real encoder. Every sentence here is model-written."""

import io
import pickle
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from scipy.special import softmax
from sklearn.base import clone

import spsa
from spsa.core import model_file
from spsa.encoder.source import DEFAULT
from spsa.sentiment import budget
from spsa.sentiment.model import SentimentModel

# No pack covers these languages.
UNLISTED = {
    "Kedden vonattal érkeztünk.": "neutral",
    "A szoba koszos volt, a személyzet pedig udvariatlan.": "negative",
    "Csodálatos hely, nagyon finom ételek.": "positive",
    "Kambarys buvo nešvarus ir labai triukšmingas.": "negative",
    "החדר היה נפלא והצוות מקסים.": "positive",
}
UNSURE = "The room was nice but a bit small."
TEXTS = [*UNLISTED, UNSURE, "Dirty room and rude staff.", "", "12345", "It was a room. " * 60]


def command(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "spsa", *map(str, arguments)], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_reads_what_the_default_cannot(model, reviews):
    plain = spsa.SPSAClassifier(random_state=0).fit(reviews=reviews)
    assert list(model.predict(list(UNLISTED))) == list(UNLISTED.values())
    assert list(plain.predict(list(UNLISTED))) != list(UNLISTED.values())


def test_no_words_and_unknown_scripts_are_no_evidence(model):
    assert not model.has_evidence(["", None, "12345", "ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ"]).any()
    assert model.predict_proba([]).shape == (0, 3)


def test_it_is_asked_only_where_the_default_is_unsure_and_once(model, read):
    sure, unsure = "Awful, dirty and rude, a terrible room.", "The lift was nice but a bit small."
    found = model.predict_proba([sure, unsure, "The  lift was nice but a bit small ."])
    model.predict([unsure])
    assert read == [unsure]
    assert (found[0] == model.model_.fast.score_texts([sure]).probabilities[0]).all()


def test_a_text_scores_the_same_alone_and_in_a_batch(model, encoder):
    texts = [
        f"The {thing} was {how}." for thing in ("room", "bed", "pool") for how in ("ok", "old")
    ]
    together = encoder.network().run(texts + list(UNLISTED))
    alone = [encoder.network().run([text])[0] for text in texts + list(UNLISTED)]
    np.testing.assert_allclose(together, alone, atol=1e-4)
    singly = np.vstack([model.predict_proba([text]) for text in TEXTS])
    np.testing.assert_allclose(model.predict_proba(TEXTS), singly, atol=1e-5)


@pytest.mark.parametrize("text", TEXTS[:8])
def test_explain_adds_up_and_shows_the_encoders_part(model, text):
    found = model.explain(text)
    total = sum(np.array(span.scores) for span in found.spans) + found.bias + found.encoder
    np.testing.assert_allclose(total, found.scores, atol=1e-4)
    assert ("(encoder)" in str(found)) == (text in (*UNLISTED, UNSURE))
    if text:
        np.testing.assert_allclose(softmax(total), model.predict_proba([text])[0], atol=1e-4)


def test_labels_reach_other_wordings_and_languages_and_are_saved(model, reviews, tmp_path):
    things = ("pool", "lobby", "bar", "beach", "terrace", "lift", "garden", "gym", "spa", "hall")
    texts = [f"There were many children in the {thing}." for thing in things]
    texts += [f"The {thing} is on the first floor." for thing in things]
    taught = clone(model).fit(texts, ["negative"] * 10 + ["neutral"] * 10, reviews=reviews)
    other = ["Sok gyerek volt a medencében."]
    assert taught.predict_proba(other)[0, 0] > model.predict_proba(other)[0, 0] + 0.1

    taught.save(tmp_path / "m.spsa")
    named = model_file.read(tmp_path / "m.spsa").header["encoder"]
    assert (named["name"], named["revision"]) == DEFAULT[:2]
    for copy in (spsa.load(tmp_path / "m.spsa"), pickle.loads(pickle.dumps(taught))):
        assert copy.encoder is True
        np.testing.assert_array_equal(copy.predict_proba(TEXTS), taught.predict_proba(TEXTS))
    forgotten = taught.model_.with_labels([], []).score_texts(other).probabilities
    np.testing.assert_allclose(forgotten, model.predict_proba(other), atol=1e-6)


def test_a_dask_column(model):
    dd, pd = pytest.importorskip("dask.dataframe"), pytest.importorskip("pandas")
    column = dd.from_pandas(pd.Series(TEXTS), npartitions=3)
    assert list(model.predict(column).compute(scheduler="threads")) == list(model.predict(TEXTS))


def test_train_and_predict_here_and_on_workers(encoder, reviews, tmp_path):
    rated, texts, saved = (tmp_path / name for name in ("r.csv", "t.csv", "m.spsa"))
    pl.DataFrame({"text": reviews.texts, "rating": [5, 5, 5, 1, 1, 1] * 10}).write_csv(rated)
    pl.DataFrame({"text": list(UNLISTED) * 100}).write_csv(texts)
    command("train", rated, "--out", saved, "--encoder")
    here = command("predict", saved, texts)
    assert pl.read_csv(io.StringIO(here))["label"].to_list() == list(UNLISTED.values()) * 100
    pytest.importorskip("distributed")
    assert command("predict", saved, texts, "--scheduler", "local", "--jobs", 1) == here


LIFTS = [
    "The elevator was broken.",
    "The elevator did not work.",
    "The lift was broken.",
    "A lift nem működött.",
    "Liftas neveikė.",
    "L'ascenseur était en panne.",
    "Der Aufzug war kaputt.",
    "El ascensor no funcionaba.",
]


def export():
    others = ["The breakfast was delicious.", "The staff were rude.", "It was terrible."]
    texts = LIFTS + others * 8
    ratings = [2] * len(LIFTS) + [5, 1, 1] * 8
    return pl.DataFrame({"text": [f"{t} {n}." for n, t in enumerate(texts)], "rating": ratings})


def test_a_problem_merges_across_wordings_and_languages(encoder):
    def most_in_one_problem(**options):
        found = spsa.analyze(export(), **options).mentions.drop_nulls("problem")
        lifts = found.filter(pl.col("text").str.contains("(?i)elevator|lift|ascens|aufzug"))
        assert not set(lifts["problem"]) & set(
            found.filter(pl.col("text").str.contains("rude"))["problem"]
        )
        return max(lifts.unique(["row", "problem"])["problem"].value_counts()["count"], default=0)

    assert most_in_one_problem(encoder=True) >= 7 > most_in_one_problem()


def test_shares_that_the_default_withholds(encoder):
    things = "החדר המלון האוכל השירות הקפה החוף".split()
    frame = pl.DataFrame({"text": [f"{thing} היה נורא ומגעיל" for thing in things]})
    with pytest.warns(spsa.FitWarning):
        assert "--encoder" in spsa.analyze(frame).summary["overall"]["withheld"]
    summary = spsa.analyze(frame, encoder=True).summary
    assert summary["overall"]["shares"]["negative"]["share"] == 1
    assert (summary["encoder"]["sentences_read"], summary["encoder"]["taught"]) == (6, False)


def test_past_the_budget_a_sample_teaches_the_fast_model(encoder, read, monkeypatch, tmp_path):
    monkeypatch.setattr(budget, "BUDGET", 96)
    monkeypatch.setattr("spsa.workflows.writing.merge_by_meaning", lambda *given: (given[2], None))
    verdicts = {"Borzalmas és undorító": "negative", "Csodálatos és gyönyörű": "positive"}
    texts = [f"{verdict} a {'szoba ' * (n % 9)}{n}" for n in range(100) for verdict in verdicts]
    found = spsa.analyze(pl.DataFrame({"text": texts}), tmp_path / "a", encoder=True)
    assert 12 <= len(set(read) & set(texts)) == found.summary["encoder"]["sentences_read"] <= 96
    told = f"read {found.summary['encoder']['sentences_read']} sentences"
    assert told in found._repr_html_()
    assert told in (tmp_path / "a" / "report.html").read_text("utf-8")
    assert found.sentences["label"].to_list() == list(verdicts.values()) * 100
    saved = SentimentModel.load(found.model_path)
    np.testing.assert_allclose(saved.score_texts(texts).probabilities, found.probabilities, 1e-4)


def test_analyze_and_evaluate_take_the_switch(encoder, tmp_path):
    export().write_csv(source := tmp_path / "r.csv")
    assert "The encoder read" in command("analyze", source, "--out", tmp_path / "a", "--encoder")
    things = "szoba étterem szálloda medence terasz reggeli vacsora ágy kert strand".split()
    wordings = {"Borzalmas": "negative", "Csodálatos": "positive", "Ez egy": "neutral"}
    rows = [(f"{word} {thing}.", label) for thing in things for word, label in wordings.items()]
    labels = tuple(map(list, zip(*rows, strict=True)))
    plain, blended = (
        spsa.evaluate(source, labels, encoder=on).learning_curve[0].macro_f1.value
        for on in (False, True)
    )
    assert blended > plain + 0.2
