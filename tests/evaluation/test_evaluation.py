import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import spsa
from spsa import example
from spsa.baselines import VaderClassifier
from spsa.cli import app
from spsa.evaluation import results
from spsa.evaluation.answers import as_label_table
from spsa.evaluation.cross_validation import evaluate_model
from spsa.sentiment.model import SentimentModel


def methods(evaluation):
    return {method.name: method for method in evaluation.methods}


def test_a_full_evaluation_adds_up(model, reviews, labels):
    evaluation = evaluate_model(model, reviews, labels)
    assert [method.n_scored for method in evaluation.methods] == [150] * 6
    assert np.sum(evaluation.confusion, axis=1).tolist() == np.bincount(labels.codes).tolist()
    assert methods(evaluation)[results.CHANCE].lead.low > 0
    assert [point.n_labels for point in evaluation.learning_curve] == [0, 15, 30, 60, 120]
    assert evaluation.learning_curve[-1].macro_f1 == evaluation.methods[0].macro_f1
    confidence = [mistake.probability for mistake in evaluation.mistakes]
    assert confidence == sorted(confidence, reverse=True) != []
    assert all(mistake.label != mistake.predicted for mistake in evaluation.mistakes)


def test_shuffled_labels_score_at_chance(model, reviews, labels):
    rng = np.random.default_rng(0)
    shuffles = [replace(labels, codes=rng.permutation(labels.codes)) for _ in range(8)]
    # The model has even been fitted on the labels that it is tested on.
    found = [evaluate_model(model.with_labels(s.texts, s.codes), reviews, s) for s in shuffles]
    assert abs(np.mean([methods(e)[results.CHANCE].lead.value for e in found])) < 0.035
    assert np.mean([e.methods[0].macro_f1.value for e in found]) < 0.37
    assert sum("than chance" in e.verdicts[1] for e in found) >= 7


def test_no_fold_trains_on_a_review_that_it_tests(model, reviews, labels, monkeypatch):
    trained, splits = [], []
    with_labels, score_passages = SentimentModel.with_labels, SentimentModel.score_passages

    def note_training(self, texts, codes):
        refitted = with_labels(self, texts, codes)
        trained.append(texts)
        return refitted

    def note_test(self, texts, n_jobs=None):
        if trained:
            splits.append((trained.pop(), list(texts)))
        return score_passages(self, texts, n_jobs)

    monkeypatch.setattr(SentimentModel, "with_labels", note_training)
    monkeypatch.setattr(SentimentModel, "score_passages", note_test)
    doubled = as_label_table((labels.texts * 2, np.tile(labels.codes, 2)))
    evaluate_model(model, reviews, doubled)

    def owners(texts):
        return {n for n, review in enumerate(reviews.texts) for text in texts if text in review}

    assert len(splits) == 25
    for training, test in splits:
        assert not set(training) & set(test)
        assert not owners(training) & owners(text for text in test if len(text.split()) > 3)


def test_labels_that_the_model_has_seen_change_nothing(model, reviews, labels):
    seen = model.with_labels(labels.texts, labels.codes)
    assert evaluate_model(seen, reviews, labels) == evaluate_model(model, reviews, labels)


def test_says_so_when_it_loses(model, reviews, labels):
    vaders = as_label_table((labels.texts, VaderClassifier().fit().predict(labels.texts)))
    verdicts = evaluate_model(model, reviews, vaders).verdicts
    assert verdicts[1].startswith("spsa loses to VADER")


def test_only_random_sentences_are_scored_but_all_train(model, reviews, labels):
    random = np.arange(150) < 50
    evaluation = evaluate_model(model, reviews, replace(labels, random=random))
    assert np.sum(evaluation.confusion, axis=1).tolist() == np.bincount(labels.codes[:50]).tolist()
    assert evaluation.learning_curve[-1].n_labels > 120
    assert "only the 50 drawn at random" in evaluation.verdicts[-1]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"random": np.zeros(150, bool)}, "0 can be scored"),
        ({"random": np.arange(150) < 19}, "at least 20"),
        ({"review_ids": ["one"] * 150}, "these come from 1"),
        ({"codes": np.zeros(150, np.int8)}, "all of one class"),
    ],
)
def test_too_few_labels_give_a_reason_and_no_figure(model, reviews, labels, change, reason):
    evaluation = evaluate_model(model, reviews, replace(labels, **change))
    assert not evaluation.methods
    assert reason in evaluation.verdicts[0]


def test_a_missing_class_is_left_out(model, reviews, labels):
    polar = labels.codes != 1
    table = as_label_table((np.array(labels.texts)[polar], labels.codes[polar]))
    evaluation = evaluate_model(model, reviews, table)
    assert evaluation.classes[1].recall is None
    assert evaluation.methods[0].macro_f1.value > 2 / 3
    assert "No scored sentence is neutral" in evaluation.verdicts[-1]
    json.dumps(evaluation.to_dict(), allow_nan=False)


def test_sentences_from_elsewhere_are_not_compared_with_stars(model, reviews, labels):
    table = replace(labels, texts=[f"Zork says {text}" for text in labels.texts])
    assert results.STARS not in methods(evaluate_model(model, reviews, table))


def test_python_the_command_and_the_analysis_agree(reviews, labels, folder):
    expected = spsa.evaluate(reviews, (labels.texts, labels.codes))
    for source in (example.REVIEWS, folder):
        arguments = ["evaluate", str(source), "--labels", str(example.LABELS)]
        result = CliRunner().invoke(app, [*arguments, "--json"])
        assert json.loads(result.stdout) == expected.to_dict()
    printed = CliRunner().invoke(app, arguments).stdout
    for part in (*expected.verdicts, expected.mistakes[0].text, "Precision", "Training labels"):
        assert part in printed


def test_without_labels_the_command_says_how_to_get_some(folder):
    result = CliRunner().invoke(app, ["evaluate", str(folder)])
    assert result.exit_code == 1
    assert "spsa label" in result.stderr


def test_reading_options_are_not_silently_ignored_for_an_analysis(folder):
    with pytest.raises(spsa.InputError, match="read already"):
        spsa.evaluate(folder, example.LABELS, rating_scale=(1, 10))
