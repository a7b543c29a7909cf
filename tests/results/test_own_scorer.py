"""Analysis, search, evaluation and the report ask nothing of a model but the `Scorer` protocol."""

import re

import numpy as np
import pytest

import spsa
from spsa.example import LABELS, REVIEWS


class BreakfastHater(spsa.Scorer):
    def score_passages(self, passages, n_jobs=None):
        hated = np.array(["breakfast" in text.lower() for text in passages])
        probabilities = np.where(hated[:, None], [0.8, 0.1, 0.1], [0.1, 0.1, 0.8])
        return spsa.Scores(probabilities, np.ones(len(passages), bool))


class ExplainedHater(BreakfastHater):
    def weigh_words(self, passages, n_jobs=None):
        found = [
            (row, *(passages.spans[row, 0] + match.span()))
            for row, text in enumerate(passages)
            for match in re.finditer("(?i)breakfast", text)
        ]
        found = np.array(found, int).reshape(-1, 3)
        return spsa.WordWeights(found[:, 0], found[:, 1:], np.full(len(found), -2.0))


def test_its_labels_reach_the_tables_the_search_and_the_evaluation(tmp_path):
    spsa.analyze(REVIEWS, tmp_path)
    analysis = spsa.analyze(REVIEWS, tmp_path, model=BreakfastHater(), labels=LABELS)
    assert spsa.search(tmp_path, "breakfast").shares.negative.share == 1
    assert spsa.search(tmp_path, "shuttle + airport").shares.positive.share == 1
    assert analysis.summary["complaints"][0]["topic"] == "breakfast"
    assert not any(row[1] for row in analysis.summary["evaluation"]["confusion"])
    assert not analysis.model_path.exists()  # The earlier model did not make these results.


def test_an_answer_of_the_wrong_shape_is_explained(tmp_path):
    class Short(spsa.Scorer):
        def score_passages(self, passages, n_jobs=None):
            return spsa.Scores(np.ones((1, 3)), np.ones(1, bool))

    with pytest.raises(spsa.InputError, match=r"Short\.score_passages must give"):
        spsa.analyze(REVIEWS, tmp_path, model=Short())
