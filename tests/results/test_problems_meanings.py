"""The word vectors that ship for finding problems."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.vectors import unit_rows
from spsa.results.problems.meanings import directions, evenly
from spsa.results.problems.word_vectors import vector_rows, vectors_in
from spsa.text.corpus import tokenize


def rows_of(words: list[str]) -> np.ndarray:
    corpus = tokenize(words)
    return vector_rows(corpus.vocabulary)[corpus.tokens]


def vectors(words: list[str]) -> np.ndarray:
    return unit_rows(vectors_in(rows_of(words)))


def test_synonyms_are_nearer_to_each_other_than_to_other_words():
    left = vectors(["curtains", "stench", "wages", "chilly", "elevator"])
    right = vectors(["drapes", "odour", "salary", "cold", "lift"])
    assert (left @ right.T).argmax(axis=1).tolist() == [0, 1, 2, 3, 4]


def test_an_unknown_form_has_the_vector_of_its_stem_and_nonsense_has_none():
    known, form, nonsense = rows_of(["curtain", "curtainings", "zxqv"])
    assert form == known >= 0
    assert nonsense == -1


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=4), min_size=1, max_size=4))
def test_directions_are_those_of_the_sums(parts):
    table = np.random.default_rng(0).normal(size=(6, 3))
    sums = [table[part].sum(axis=0) for part in parts]
    found = directions(list(map(np.array, parts)), lambda rows: table[rows])
    np.testing.assert_allclose(found, [one / np.linalg.norm(one) for one in sums])


@given(st.integers(0, 100), st.integers(1, 20))
def test_an_even_sample_keeps_to_its_limit(n, most):
    assert min(n, most // 2) <= len(evenly(np.arange(n), most)) <= most
