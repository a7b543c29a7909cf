import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from spsa.evaluation import bootstrap


def stack(labels, answers, groups=None):
    groups = np.arange(len(labels)) if groups is None else groups
    return bootstrap.resample_confusions(labels, answers[None], groups, seed=0)[0]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=30))
def test_scores_match_scikit_learn(pairs):
    labels, answers = np.array(pairs).T
    confusion = metrics.confusion_matrix(labels, answers, labels=[0, 1, 2])
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        labels, answers, labels=[0, 1, 2], average=None, zero_division=np.nan
    )
    np.testing.assert_allclose(bootstrap.precision(confusion), precision)
    np.testing.assert_allclose(bootstrap.recall(confusion), recall)
    expected = metrics.f1_score(labels, answers, labels=np.unique(labels), average="macro")
    assert bootstrap.macro_f1(confusion) == pytest.approx(expected)


def test_rows_without_an_answer_are_left_out():
    confusions = stack(np.array([0, 1, 2, 2]), np.array([0, 2, -1, 2]))
    assert confusions[0].tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]


def test_intervals_cover_the_truth_about_as_often_as_they_say(monkeypatch):
    monkeypatch.setattr(bootstrap, "REPLICATES", 400)
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(150):
        labels = rng.integers(3, size=150)
        answers = np.where(rng.random(150) < 0.4, labels, rng.integers(3, size=150))
        found = bootstrap.estimate(bootstrap.macro_f1(stack(labels, answers)))
        covered.append(found.low <= 0.6 <= found.high)
    assert 0.89 <= np.mean(covered) < 1


def test_repeats_within_a_group_do_not_narrow_the_interval():
    labels, answers = np.random.default_rng(0).integers(3, size=(2, 50))
    repeated = stack(labels.repeat(9), answers.repeat(9), np.arange(50).repeat(9))
    np.testing.assert_allclose(
        bootstrap.macro_f1(repeated), bootstrap.macro_f1(stack(labels, answers))
    )
