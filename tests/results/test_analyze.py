import csv
import json
import pickle
import re
import shutil
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import spsa
from spsa.cli import app
from spsa.core.errors import FitWarning
from spsa.example import LABELS, REVIEWS
from spsa.results.output_folder import OUTPUTS
from spsa.workflows.analyze import analyze


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_accounts_for_every_row(tmp_path):
    source = tmp_path / "export.csv"
    source.write_text(
        "name,review,stars,date,branch\n"
        "Xanthippe,Wonderful staff. Filthy bathroom.,4,2024-03-01,North\n"
        "Xanthippe,,2,2024-03-02,North\n"
        'Xanthippe,"=1+1 is what the awful manager said",1,2024-03-03,@South\n'
        "Xanthippe,The view from the terrace was lovely.,,2024-03-04,North\n"
    )
    out = tmp_path / "new" / "out"
    arguments = ["analyze", str(source), "--out", str(out), "--group-column", "branch"]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    assert {path.name for path in out.iterdir()} == {*OUTPUTS, ".spsa"}

    summary = json.loads((out / "summary.json").read_text())
    assert (summary["text_columns"], summary["rating_column"]) == (["review"], "stars")
    assert (summary["rating_scale"], summary["rows_read"], summary["rows_used"]) == ([1, 5], 4, 3)
    assert [row["row"] for row in summary["rows_skipped"]] == [3]
    sentences = rows_of(out / "sentences.csv")
    assert [(row["row"], row["text"], row["label"], row["group"]) for row in sentences] == [
        ("2", "Wonderful staff.", "positive", "North"),
        ("2", "Filthy bathroom.", "negative", "North"),
        ("4", "'=1+1 is what the awful manager said", "negative", "'@South"),
        ("5", "The view from the terrace was lovely.", "positive", "North"),
    ]
    assert sentences[0]["date"] == "2024-03-01"
    classes = ("negative", "neutral", "positive")
    assert sum(float(sentences[0][name]) for name in classes) == pytest.approx(1, abs=1e-3)
    first = rows_of(out / "reviews.csv")[0]
    assert [float(first[f"share_{name}"]) for name in classes] == [0.5, 0, 0.5]
    for path in out.rglob("*"):
        assert path.is_dir() or b"xanthippe" not in path.read_bytes().lower()


def test_a_frame_gives_what_its_file_gives(tmp_path):
    from_file = spsa.analyze(REVIEWS, tmp_path / "file")
    from_frame = spsa.analyze(pd.read_csv(REVIEWS), out=tmp_path / "frame", n_jobs=1)
    assert (from_file.probabilities == from_frame.probabilities).all()
    assert spsa.search(tmp_path / "file", "bed").shares == spsa.search(from_frame, "bed").shares


def test_the_saved_model_gives_the_tables_probabilities(demo):
    texts = list(demo.sentence_texts)
    # In an analysis a sentence takes its review's language, and these reviews are in English.
    again = spsa.load(demo.model_path).model_.in_language("en").score_texts(texts).probabilities
    assert again == pytest.approx(demo.probabilities, abs=1e-4)
    assert texts == [row["text"].lstrip("'") for row in rows_of(demo.folder / "sentences.csv")]


def test_a_review_that_contradicts_its_stars_is_marked(analysis_of):
    good, bad = "Wonderful staff and a perfect room.", "Filthy room and rude, awful staff."
    analysis = analysis_of([good, bad, good, bad, good], rating=[5, 5, 1, 1, None])
    marks = [row["contradicts_rating"] for row in rows_of(analysis.folder / "reviews.csv")]
    assert marks == ["false", "true", "true", "false", "false"]


@pytest.mark.parametrize("rating", [None, 5])
def test_missing_or_uniform_ratings_still_give_a_sound_analysis(tmp_path, rating, recwarn):
    frame = pl.read_csv(REVIEWS).select("review")
    analysis = analyze(frame.with_columns(rating=rating) if rating else frame, tmp_path)
    assert spsa.search(analysis, "filthy, rude").shares.negative.share > 0.7
    assert analysis.summary["complaints"]


def test_a_doubt_about_the_ratings_reaches_the_caller_and_the_report(tmp_path):
    frame = pl.read_csv(REVIEWS).with_columns(rating=6 - pl.col("rating"))
    with pytest.warns(FitWarning, match="turned round"):
        analysis = analyze(frame, tmp_path)
    plain = analyze(pl.read_csv(REVIEWS)).summary
    for key in ("overall", "complaints", "problems", "contradictions", "groups"):
        assert analysis.summary[key] == plain[key]
    assert "Take care." in analysis.report_path.read_text()


@pytest.mark.parametrize("texts", [["..."], ["zxqv"], ["Good."], ["word " * 30_000, "!"]])
def test_the_least_and_the_longest_input(analysis_of, texts):
    analysis = analysis_of(texts)
    assert pl.read_csv(analysis.folder / "reviews.csv").height == len(texts)
    assert spsa.search(analysis, "word").reviews == (len(texts) > 1)


def test_the_folders_answers_are_kept_and_trained_with(tmp_path):
    from spsa.evaluation.answers import Answer, editing_answers

    before = analyze(REVIEWS, tmp_path)
    with editing_answers(tmp_path) as answers:
        answers += [Answer(text, "neutral", True) for text in before.sentence_texts[:40]]
    kept = (tmp_path / "answers.json").read_bytes()
    after = analyze(REVIEWS, tmp_path)
    assert (tmp_path / "answers.json").read_bytes() == kept
    assert after.summary["evaluation"]["n_labels"] == after.summary["labels"] > 0
    assert after.probabilities[:40, 1].mean() > before.probabilities[:40, 1].mean()


def test_the_demo_says_that_it_is_invented(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["demo"])
    assert result.exit_code == 0, result.output
    assert "invented" in result.stdout
    assert "[renovation]" in result.stdout
    assert re.search(r"rising +.*lift", result.stdout)
    assert re.search(r"Gullhaven Bay Hotel: .*lift", result.stdout)
    assert "invented" in Path("spsa-demo/report.html").read_text()


def test_a_pickled_analysis_needs_no_folder(tmp_path):
    analysis = analyze(REVIEWS, tmp_path / "out")
    expected, pickled = spsa.search(analysis, "bed"), pickle.dumps(analysis)
    shutil.rmtree(tmp_path / "out")
    assert spsa.search(pickle.loads(pickled), "bed") == expected


def test_a_wrong_argument_is_explained_in_the_functions_own_terms(tmp_path):
    with pytest.raises(TypeError, match=r"analyze\(\) has no .*'stars'.* labels.* rating_column"):
        analyze(REVIEWS, tmp_path, stars=1)


def test_six_labels_move_the_headline_little(tmp_path):
    def negative(analysis):
        return analysis.summary["overall"]["shares"]["negative"]["share"]

    plain = analyze(REVIEWS, tmp_path)
    for seed in range(5):
        six = pl.read_csv(LABELS).sample(6, seed=seed)
        taught = analyze(REVIEWS, model=plain.model_path, labels=six)
        assert negative(taught) == pytest.approx(negative(plain), abs=0.025)


def test_a_problem_opens_exactly_its_reviews_in_the_search_and_the_tables(demo):
    mentions, groups = demo.mentions, demo.groups
    for problem in demo.summary["problems"]:
        name, reviews = problem["name"], problem["reviews"]
        assert spsa.search(demo, problem=name.upper()).reviews == reviews
        own = mentions.filter(problem=name)
        assert (own["row"].n_unique(), set(own["label"])) == (reviews, {"negative"})
        assert groups.filter(problem=name)["reviews"].sum() == reviews
        assert sum(period["reviews"] for period in problem["trend"].values()) == reviews
    assert (
        demo.problems["name"].to_list() == [one["name"] for one in demo.summary["problems"]] != []
    )
    assert all(text in demo.review_texts[row - 2] for row, text in mentions["row", "text"].rows())
    with pytest.raises(spsa.InputError, match=r"nearest: '.*lift"):
        spsa.search(demo, problem="lifts out of order!")
