"""The recogniser of common problems, the bags that it reads, and how its guesses are weighed."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.problem_examples import read_examples
from spsa.results.problems import recogniser
from spsa.results.problems.bags import english_bags, read_bags
from spsa.results.problems.recogniser import Guesses, known_names, recognise
from spsa.results.problems.weighing import Signs, adapted, belonging, chances
from spsa.results.problems.word_vectors import vector_rows, vectors_in
from spsa.text.corpus import tokenize
from spsa.text.vocabulary import offsets_of
from spsa_kernels.results.bags import pool_bags

LINES = Path(__file__).with_name("problems_by_language.txt").read_text("utf-8").splitlines()[1:]
SAYINGS = {line[:2]: line[3:].split(" | ") for line in LINES}


def likeliest(texts, code="en"):
    """The first name of each text's likeliest problem, or None where none is likely."""
    corpus = tokenize(texts)
    offsets, rows = corpus.document_token_offsets, vector_rows(corpus.vocabulary)
    guesses = recognise(read_bags(corpus, offsets, np.arange(len(texts)), code, rows))
    found = [None] * len(texts)
    for bag, problem, probability, _ in sorted(zip(*guesses, strict=True), key=lambda one: one[2]):
        found[bag] = known_names()[problem][0] if probability >= 0.3 else None
    return found


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.integers(0, 5), max_size=5), max_size=5), st.integers(0, 19))
def test_pooling_against_numpy(bags, n_summed):
    features = np.random.default_rng(0).normal(size=(6, 19)).astype(np.float32)
    words = np.array([word for bag in bags for word in bag], np.int32)
    pooled = pool_bags(words, offsets_of(list(map(len, bags))), features, n_summed)
    assert len(pooled) == len(bags)
    for bag, row in zip(bags, pooled, strict=True):
        np.testing.assert_allclose(row[:n_summed], features[bag, :n_summed].sum(axis=0), atol=1e-5)
        assert np.array_equal(row[n_summed:], features[bag, n_summed:].max(axis=0, initial=0))


def test_the_weights_are_those_of_these_examples_and_vectors():
    assert known_names() == read_examples().names
    assert len(recogniser._weights()["own"]) == len(vectors_in(slice(None)))


def test_wordings_that_share_no_word_are_one_problem():
    found = likeliest(["Blocked plughole.", "Clogged sink.", "Our shower drained slowly."])
    assert found == ["drain is blocked"] * 3


def test_opposites_are_told_apart():
    texts = [
        "The room was far too hot.",
        "The room was far too cold.",
        "This game is way too easy.",
    ]
    assert likeliest(texts) == ["too hot inside", "too cold inside", "game is too easy"]


def test_verdicts_denied_faults_and_text_without_words_state_no_problem():
    texts = ["Terrible.", "Never again.", "The room was not noisy at all.", "7", ""]
    assert likeliest(texts) == [None] * len(texts)


def test_four_mentions_of_a_topic_in_five_state_no_problem():
    mentions = (
        "We took the lift to our floor.|The pool is on the roof.|I ordered the chicken.|"
        "It comes with a battery.|My manager is called Sam.|We parked behind the hotel.|"
        "The parcel came on Monday.|I played it on my laptop.|We paid by card.|There is a shower."
    ).split("|")
    assert likeliest(mentions).count(None) >= 0.8 * len(mentions)


def test_a_bag_is_read_the_same_whatever_is_beside_it(monkeypatch):
    texts = ["", *SAYINGS["en"], "zxqv", *SAYINGS["en"]]
    together = recognise(english_bags(texts))
    monkeypatch.setattr(recogniser, "_AT_A_TIME", 1)
    for whole, apart in zip(together, recognise(english_bags(texts), n_jobs=2), strict=True):
        np.testing.assert_allclose(whole, apart, atol=1e-4)


@pytest.mark.parametrize("code", SAYINGS)
def test_four_sayings_in_five_are_the_same_problem_as_in_english(code):
    found, wanted = likeliest(SAYINGS[code], code), likeliest(SAYINGS["en"])
    assert len(set(wanted) - {None}) == 5
    assert sum(one == other for one, other in zip(found, wanted, strict=True)) >= 4, found


def guessed(rows):
    """From rows of a clause, a problem, its probability and that of stating none."""
    return Guesses(*map(np.array, zip(*rows, strict=True)))


def in_export(rows):
    return adapted(guessed(rows)).probabilities


SURE = [(clause, 1, 0.9, 0.1) for clause in range(20)]


def test_a_doubt_between_two_problems_goes_to_the_one_that_the_export_states():
    *_, other, stated = in_export([*SURE, (20, 0, 0.5, 0.1), (20, 1, 0.4, 0.1)])
    assert stated > 0.8 > 0.2 > other


def test_a_guess_gains_more_from_unlikely_problems_than_from_stating_none():
    *_, some_problem, maybe_none = in_export([*SURE, (20, 1, 0.2, 0.01), (21, 1, 0.2, 0.8)])
    assert some_problem > maybe_none > 0.2


def test_one_clause_does_not_raise_its_own_problem():
    assert in_export([(0, 0, 0.6, 0.3)]) == pytest.approx([0.6], abs=1e-3)


def test_a_complaint_is_doubted_among_guesses_that_are_mostly_no_complaints():
    guesses, no = guessed(SURE), np.zeros(len(SURE), bool)
    among_complaints, among_mentions = (
        chances(guesses, guesses.probabilities, Signs(is_complaint, no, no, no, no))[0]
        for is_complaint in (~no, np.arange(len(SURE)) == 0)
    )
    assert among_complaints > among_mentions


def test_a_doubtful_clause_goes_into_an_entry_only_beside_sure_ones():
    assert belonging(np.array([0.95] * 5 + [0.5])).all()
    assert belonging(np.array([0.8] * 5 + [0.5])).tolist() == [True] * 5 + [False]
