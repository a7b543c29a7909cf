"""What earlier releases wrote must open and answer as it did. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import spsa
from spsa import example
from spsa.evaluation.answers import read_answers

FORMAT_1 = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text(encoding="utf-8"))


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
