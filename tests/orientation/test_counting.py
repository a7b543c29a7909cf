from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.orientation import contexts, word_sets
from spsa.orientation.glove import cooccurrences
from spsa.orientation.word_vectors import word_sequence
from spsa.orientation.words import common_words
from spsa.text.corpus import tokenize
from spsa.text.grammar import negated_tokens

TEXTS = st.lists(
    st.lists(st.sampled_from("cat dog fish bird eel not , .".split()), max_size=20).map(" ".join),
    max_size=8,
).map(lambda texts: [*texts, "cat dog rare cat dog"])


def read(texts):
    corpus = tokenize(texts)
    offsets = corpus.document_token_offsets
    documents = [corpus.tokens[start:stop].tolist() for start, stop in pairwise(offsets)]
    return corpus, common_words(corpus, corpus.token_counts(), 2), documents


@given(TEXTS, st.integers(1, 5))
def test_glove_counts_match_a_plain_loop(texts, reach):
    corpus, words, documents = read(texts)
    expected = np.zeros((len(words.counts),) * 2)
    for document in documents:
        rows = [row for row in words.row_of[document] if row >= 0]
        for i, word in enumerate(rows):
            for j, other in enumerate(rows):
                if 0 < abs(i - j) <= reach:
                    expected[word, other] += 1 / abs(i - j)
    counts = cooccurrences(word_sequence(corpus, words), reach)
    np.testing.assert_allclose(counts.toarray(), expected, rtol=1e-6)
    assert counts.nnz == np.count_nonzero(expected)


@given(TEXTS, st.integers(1, 6))
def test_profiles_match_plain_pmi_of_evenly_spaced_occurrences(texts, most):
    corpus, words, documents = read(texts)
    frequencies = corpus.token_counts()
    order = np.argsort(-frequencies, kind="stable").tolist()
    counts = np.zeros((len(words.counts), 3, len(order)))
    seen = Counter()
    for document in documents:
        for i, row in enumerate(words.row_of[document]):
            seen[row] += 1
            if row >= 0 and (seen[row] - 1) % np.ceil(words.counts[row] / most) == 0:
                for j, token in enumerate(document):
                    if 0 < abs(i - j) <= 3:
                        counts[row, {-1: 0, 1: 1}.get(j - i, 2), order.index(token)] += 1
    counts = counts.reshape(len(counts), -1)
    chance = np.concatenate([frequencies[order] * places for places in (1, 1, 4)]) ** 0.75
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    expected = np.log(np.maximum(shares / (chance / chance.sum()), 1))
    expected /= np.maximum(np.linalg.norm(expected, axis=1, keepdims=True), 1e-6)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contexts, "_PROFILE_OCCURRENCES", most)
        patch.setattr(contexts, "_OCCURRENCES_PER_TASK", 5)
        profiles = contexts.word_profiles(corpus, frequencies, words, 2)
    np.testing.assert_allclose(profiles.matrix.toarray(), expected, atol=1e-4)


@given(TEXTS)
def test_word_sets_hold_the_plain_and_negated_words(texts):
    corpus, words, _ = read(texts)
    rows = words.row_of[corpus.tokens]
    features = np.where(rows < 0, -1, rows + len(words.counts) * negated_tokens(corpus))
    sets = [set(features[a:b]) - {-1} for a, b in pairwise(corpus.document_token_offsets)]
    found = word_sets.read_word_sets(corpus, words, negation=True)
    assert [set(np.flatnonzero(row)) for row in found.matrix.toarray()] == [s for s in sets if s]
    assert found.matrix.toarray().max() == 1
    expected = np.bincount(features[features >= 0], minlength=len(found.counts))
    assert found.counts.tolist() == expected.tolist()


def test_a_long_text_is_read_in_pieces():
    corpus, words, _ = read(["", "cat " * 900 + "dog " * 900 + "eel " * 900, "cat dog"])
    found = word_sets.read_word_sets(corpus, words, negation=False)
    assert found.sizes.tolist() == [1, 1, 1, 2]


def test_a_word_that_its_texts_repeat_is_uneven():
    corpus, words, _ = read(["name " * 10 + "and so on"] * 4 + ["fine and so on"] * 40)
    evenness = word_sets.read_word_sets(corpus, words, negation=False).evenness()
    by_word = dict(zip(words.vocabulary.words, evenness, strict=True))
    assert by_word["name"] < 0.3
    assert by_word["fine"] == 1
