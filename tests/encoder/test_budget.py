"""The budget and the pupil, with the tiny random encoder."""

from dataclasses import replace

import numpy as np
import pytest

import spsa
from spsa.encoder.blend import Blend
from spsa.encoder.pupil import Lessons, Pupil
from spsa.sentiment import budget
from spsa.sentiment.model import SentimentModel
from spsa.text.corpus import tokenize
from spsa.text.scorer import Passages, run_passages
from spsa.text.vocabulary import keys_of
from tests.encoder.conftest import WORDS

BUDGET = 480


def sentences(n, seed):
    rng = np.random.default_rng(seed)
    return [" ".join(rng.choice(WORDS[:-2], rng.integers(4, 9))) for _ in range(n)]


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(budget, "BUDGET", BUDGET)


@pytest.fixture(scope="module")
def unlimited(tiny, reviews):
    return spsa.SPSAClassifier(encoder=tiny, random_state=0).fit(reviews=reviews).model_


def limited(model, texts):
    return budget.within_budget(model, Passages(texts), 0, 1)


def distance(model, other, texts):
    one, two = (each.score_texts(texts).probabilities for each in (model, other))
    return np.abs(one - two).mean()


def test_repeats_cost_nothing(unlimited):
    assert limited(unlimited, sentences(BUDGET // 2, 0) * 9) is unlimited


def test_the_budget_is_spent_and_counted(unlimited, read):
    texts = sentences(2000, 1)
    model = limited(unlimited, texts)
    model.score_texts(texts)
    assert len(set(read) & set(texts)) == budget.count_read(model, Passages(texts), 1) == BUDGET


def test_clauses_are_left_to_the_pupil(unlimited, read):
    model, texts = limited(unlimited, sentences(2000, 11)), sentences(200, 12)
    corpus, rows = tokenize(texts, spans=True), np.arange(len(texts))
    clauses = run_passages(texts, corpus, np.full(len(texts), "en"), corpus.sentence_offsets, rows)
    model.score_passages(clauses)
    assert not set(read) & set(texts)
    model.score_texts(texts)
    assert set(read) & set(texts)


def test_close_calls_get_the_encoders_own_answers(unlimited):
    texts = sentences(2000, 2)
    model = limited(unlimited, texts)
    whole, found, alone, fast = (
        one.score_texts(texts).probabilities
        for one in (unlimited, model, replace(model, close_call=0), model.fast)
    )
    ranked = np.sort(np.log(alone), axis=1)
    margins = (ranked[:, 2] - ranked[:, 1]) * [len(text.split()) + 2 for text in texts]
    close = (margins < model.close_call) & (alone != fast).any(axis=1)
    assert close.sum() > BUDGET / 2
    np.testing.assert_allclose(found, np.where(close[:, None], whole, alone), atol=1e-6)
    singly = [model.score_texts([text]).probabilities[0] for text in texts[:40]]
    np.testing.assert_allclose(singly, found[:40], atol=1e-6)


def test_the_pupil_is_nearer_to_the_encoder_on_new_text_than_the_default_is(unlimited):
    pupil, new = replace(limited(unlimited, sentences(2000, 3)), close_call=0), sentences(300, 4)
    # Much of what a random network says hangs on the words' places, which no pupil sees.
    assert distance(pupil, unlimited, new) < 0.7 * distance(unlimited.fast, unlimited, new)


def test_the_pupil_learns_words_also_those_that_are_in_no_lesson():
    rng, words = np.random.default_rng(0), [*WORDS[:-2], "unseen"]
    alone = rng.normal(size=(len(words), 3))
    said = dict(zip(words, alone, strict=True))
    texts = [*sentences(400, 0), "the unseen room is unseen"]
    logits = np.array([sum(map(said.get, t.split())) / len(t.split()) ** 0.5 for t in texts])
    lessons = Lessons(texts[:300], np.arange(300), logits[:300], keys_of(words), alone)
    corpus, fast = tokenize(texts), np.zeros_like(logits)
    pupil = Pupil.learn(lessons, corpus, fast)
    found = pupil.features(corpus, np.arange(300, 401), fast) @ pupil.head
    np.testing.assert_allclose(found, logits[300:], atol=0.1, rtol=0.15)  # a ridge shrinks


def test_a_taught_model_is_kept_unless_the_export_is_too_large_for_it(unlimited):
    model, larger = limited(unlimited, sentences(1500, 5)), sentences(6000, 6)
    assert limited(model, sentences(500, 7)) is model
    stricter = limited(model, larger)
    assert stricter.pupil is model.pupil
    assert budget.count_read(stricter, Passages(larger), 1) == BUDGET


def test_labels_reach_the_pupil_and_can_be_taken_back(unlimited, tmp_path):
    texts, examples, labels = sentences(2000, 8), sentences(60, 9), [0] * 50 + [1, 2] * 5
    plain, labelled = limited(unlimited, texts), unlimited.with_labels(examples, labels)
    for model in (plain.with_labels(examples, labels), limited(labelled, texts)):
        model = replace(model, close_call=0)
        deaf = replace(model, pupil=replace(model.pupil, head=plain.pupil.head))
        assert distance(model, labelled, texts[:300]) < distance(deaf, labelled, texts[:300])
        model.save(tmp_path / "m.spsa")
        assert distance(SentimentModel.load(tmp_path / "m.spsa"), model, texts[:300]) < 1e-6
    taken_back = plain.with_labels(examples, labels).with_labels([], [])
    assert distance(taken_back, plain, texts[:300]) < 1e-9


@pytest.mark.parametrize("readable", [0, 2000])
def test_a_pupil_has_no_say_on_a_script_that_the_encoder_cannot_read(unlimited, readable):
    strange = [f"ᏣᎳᎩ ᎦᏬᏂ {chr(0x13A0 + n % 80)}{chr(0x13A0 + n // 80)}ᎯᏍ ." for n in range(400)]
    model = limited(unlimited, strange + [f"{text} ." for text in sentences(readable, 10)])
    assert model.pupil
    assert not model.score_texts([*strange[:20], "", "12 ."]).evidence.any()
    assert model.score_texts([]).probabilities.shape == (0, 3)


def test_polarity_and_neutrality_are_weighed_apart():
    logits = np.array([[0.3, -1.0, 2.0], [1.0, 0.5, -0.5]])
    weighed = Blend(fast_polarity=2, fast_neutrality=0.25).fast_part(logits)
    np.testing.assert_allclose(weighed @ [-1, 0, 1], 2 * logits @ [-1, 0, 1])
    np.testing.assert_allclose(weighed @ [-1, 2, -1], 0.25 * logits @ [-1, 2, -1])
