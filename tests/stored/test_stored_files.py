"""What earlier releases wrote must open and answer as it did. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import spsa
from spsa import example
from spsa.evaluation.answers import read_answers
from tests.encoder.conftest import encoder  # noqa: F401

FORMAT_1 = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text(encoding="utf-8"))
FORMAT_2 = Path(__file__).with_name("format-2")
EXPECTED_2 = json.loads((FORMAT_2 / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED["answers"])
def test_models(name):
    model = spsa.load(FORMAT_1 / f"{name}.spsa")
    answer = getattr(model, "predict_proba", None) or model.decision_function
    assert np.allclose(answer(EXPECTED["texts"]), EXPECTED["answers"][name], atol=1e-5)


def test_an_analysis_and_its_answers(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "analysis", tmp_path / "analysis")
    assert spsa.search(folder, "rooms").reviews == 5
    assert read_answers(folder).texts == ["It's an airport hotel", "We had a flight at six."]
    assert spsa.analyze(example.REVIEWS, folder).summary["labels"] == 2


def test_a_format_1_folder_opens_whole_and_is_not_changed(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "analysis", tmp_path / "analysis")
    (run,) = (folder / ".spsa").glob("run-*")
    analysis, stored = spsa.Analysis(folder), json.loads((run / "details.json").read_bytes())
    assert stored.items() <= analysis.summary.items()
    assert (analysis.probabilities == np.load(run / "probabilities.npy")).all()
    assert analysis.sentences["text"].to_list() == list(analysis.sentence_texts)
    assert analysis.reviews["language"].to_list() == ["en"] * 8
    assert analysis.reviews["group"].unique().sort().to_list() == sorted(stored["groups"])
    for topic in stored["complaints"] + stored["praise"]:
        assert spsa.search(analysis, topic["query"]).to_dict()["shares"] == topic["shares"]
    assert json.loads((folder / ".spsa" / "manifest.json").read_bytes())["format"] == 1


def test_a_format_1_folder_takes_its_review_labels_from_reviews_csv(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "analysis", tmp_path / "analysis")
    rows = spsa.Analysis(folder).source_rows
    lines = [f"{row},neutral,0.2,0.7,0.1,true" for row in rows]
    header = "row,label,negative,neutral,positive,contradicts_rating"
    (folder / "reviews.csv").write_text("\n".join([header, *lines]), "utf-8-sig")
    reviews = spsa.Analysis(folder).reviews
    assert set(reviews.select("label", "neutral", "contradicts_rating").rows()) == {
        ("neutral", 0.7, True)
    }


def test_a_model_of_format_2_and_tokenizer_2():
    probabilities = spsa.load(FORMAT_2 / "default.spsa").predict_proba(EXPECTED_2["texts"])
    assert np.allclose(probabilities, EXPECTED_2["answers"]["default"], atol=1e-5)


def test_an_analysis_of_format_2(tmp_path):
    analysis = spsa.Analysis(shutil.copytree(FORMAT_2 / "analysis", tmp_path / "analysis"))
    found = spsa.search(analysis, "rooms", filters={"traveller": "Couple"})
    assert {"reviews": found.reviews, "sentences": found.sentences} == EXPECTED_2["search"]
    problems = {one["name"]: one["reviews"] for one in analysis.overview()["problems"]}
    assert problems == EXPECTED_2["problems"] != {}
    assert analysis.reviews["duplicate_of"].count() == 1
    assert set(analysis.reviews["language"]) == {"en", "fr"}


@pytest.mark.usefixtures("encoder")
def test_a_model_with_the_encoder():
    expected = EXPECTED_2["encoder"]
    probabilities = spsa.load(FORMAT_2 / "encoder.spsa").predict_proba(expected["texts"])
    # Processors round int8 products differently.
    assert np.allclose(probabilities, expected["answers"], atol=0.03)
