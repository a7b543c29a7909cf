import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from spsa.cli import app
from spsa.sentiment.model import SentimentModel

# Invented words, so that only the ratings can teach them.
REVIEWS = pl.DataFrame(
    {
        "review": ["The room was zorby. Good bed.", "The room was grelch. Bad bed."] * 60,
        "stars": [9, 2] * 60,
    }
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    REVIEWS.write_csv("reviews.csv")


def train(*arguments, **more):
    return CliRunner().invoke(app, ["train", *arguments], catch_exceptions=False, **more)


def lean(text, path="m.spsa"):
    negative, _, positive = SentimentModel.load(path).score_texts([text]).probabilities[0]
    return positive - negative


@pytest.mark.parametrize("flags", [[], ["--paper"]])
def test_it_learns_from_the_ratings_and_says_what_it_read(flags):
    result = train("reviews.csv", "--out", "m.spsa", *flags)
    assert result.exit_code == 0
    assert "text: 'review', rating: 'stars' (1 to 10)" in result.stderr
    assert SentimentModel.load("m.spsa").settings.head == (not flags)
    if not flags:
        assert lean("It was zorby.") > lean("It was grelch.")


def test_a_seed_gives_one_model_from_any_format_and_any_threads():
    train("reviews.csv", "--out", "a.spsa", "--seed", "3", "--jobs", "1")
    train("-", "--out", "b.spsa", "--seed", "3", "--jobs", "2", input=REVIEWS.write_ndjson())
    first, second = SentimentModel.load("a.spsa"), SentimentModel.load("b.spsa")
    assert first.settings.random_state == 3
    np.testing.assert_array_equal(first.phi, second.phi)


def test_labels_and_word_lists_reach_the_model(tmp_path):
    (tmp_path / "labels.csv").write_text("text,label\n" + "Very flurb.,neg\nSo snazz.,pos\n" * 20)
    (tmp_path / "words.csv").write_text("word,score\nquibby,2\nmorf,-2\n")
    result = train("reviews.csv", "-o", "m.spsa", "--labels", "labels.csv")
    assert "Read 40 labels" in result.stderr
    assert lean("So snazz.") > lean("Very flurb.")
    train("reviews.csv", "-o", "m.spsa", "--word-list", "words.csv")
    assert lean("It was quibby.") > lean("It was morf.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reviews.csv --out ./reviews.csv", "is also an input"),
        ("missing.csv --out reviews.csv", "reviews.csv is not an spsa model file"),
        (". --out reviews.csv", "reviews.csv is not an spsa model file"),
        ("missing.csv --out no/m.spsa", "does not exist"),
        ("missing.csv --out .", "is a folder"),
        ("missing.csv --out m.spsa", "no file or folder missing.csv"),
        ("reviews.csv --out m.spsa --rating-scale 1-5", "row 2: the rating '9' is outside"),
        ("reviews.csv --out m.spsa --rating-scale five", "two numbers"),
        ("reviews.csv --out m.spsa --rating-scale 5-1", "a low and a higher number"),
        ("reviews.csv --out m.spsa --encoding klingon", "not the name of a text encoding"),
        ("reviews.csv --out m.spsa --labels reviews.csv", "no column of labels"),
        ("reviews.csv --out m.spsa --paper --word-list w.csv", "uses no word list"),
    ],
)
def test_bad_arguments_get_one_line_and_change_nothing(tmp_path, arguments, message):
    result = train(*arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert [path.read_text() for path in tmp_path.iterdir()] == [REVIEWS.write_csv()]


def test_a_stated_language_is_saved_and_can_be_overridden():
    assert train("reviews.csv", "--out", "m.spsa", "--language", "fr").exit_code == 0
    for flags, label in (([], "negative"), (["--language", "de"], "neutral")):
        result = CliRunner().invoke(app, ["predict", "m.spsa", *flags], input="Sale\n")
        assert f"Sale,{label}" in result.stdout
