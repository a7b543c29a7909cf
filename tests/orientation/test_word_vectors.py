import gzip
import sys

import numpy as np
import pytest
from scipy import sparse

from spsa import InputError, OrientationScorer
from spsa.orientation import glove
from spsa.orientation.vector_files import as_word_vectors
from tests.orientation import invented


def low_rank_counts(n=60):
    points = np.random.default_rng(0).normal(0, 0.6, (n, 3))
    return sparse.csr_array(np.exp(3 + points @ points.T).astype(np.float32))


def test_an_epoch_matches_plain_adagrad():
    counts = low_rank_counts(12)
    model = glove.GloVe(counts, 19, seed=0)
    sides = [side[:, :20].astype(float) for side in (model.words, model.contexts)]
    sums = [np.ones_like(side) for side in sides]
    losses = []
    for row, column in zip(*model.tiles[0][:2], strict=True):
        word, context, count = sides[0][row], sides[1][column], counts[row, column]
        weight = min(count / 100, 1) ** 0.75
        error = word[:-1] @ context[:-1] + word[-1] + context[-1] - np.log(count)
        losses.append(weight * error**2)
        gradients = [weight * error * np.r_[other[:-1], 1] for other in (context, word)]
        for side, total, at, gradient in zip(sides, sums, (row, column), gradients, strict=True):
            side[at] -= 0.05 * gradient / np.sqrt(total[at])
            total[at] += gradient**2
    assert len(losses) == counts.nnz
    assert model.run_epoch() == pytest.approx(np.mean(losses), rel=1e-4)
    np.testing.assert_allclose(model.vectors, (sides[0] + sides[1])[:, :-1], atol=1e-5)


def test_tiled_training_fits_the_counts_and_ignores_the_number_of_threads(monkeypatch):
    monkeypatch.setattr(glove, "_ENTRIES_PER_TILE", 100)
    counts = low_rank_counts()
    one, many = (glove.GloVe(counts, 10, seed=1) for _ in range(2))
    assert one.n_groups == 6
    assert sum(len(tile[0]) for tile in one.tiles) == counts.nnz
    losses = [one.run_epoch(1) for _ in range(60)]
    assert [many.run_epoch(3) for _ in range(60)] == losses
    assert losses[-1] < losses[0] / 200
    np.testing.assert_array_equal(one.vectors, many.vectors)
    words, contexts = one.words[:, :11], one.contexts[:, :11]
    fitted = words[:, :-1] @ contexts[:, :-1].T + words[:, -1:] + contexts[:, -1]
    assert np.median(abs(fitted - np.log(counts.toarray()))) < 0.1


@pytest.mark.parametrize("trainer", ["glove", "skipgram"])
def test_trainers_repeat_under_a_seed(trainer):
    if trainer == "skipgram":
        pytest.importorskip("gensim")
    texts, _ = invented.reviews(200)
    first, again, other = (
        OrientationScorer.paper(
            vectors=trainer, dimensions=8, epochs=3, cutoff=2, random_state=seed
        )
        .fit(texts)
        .lexicon_
        for seed in (3, 3, 4)
    )
    assert first == again != other


def test_skipgram_reads_past_gensims_limit_on_a_text():
    from spsa.orientation.skipgram import gensim_texts
    from spsa.orientation.word_vectors import word_sequence
    from spsa.orientation.words import common_words
    from spsa.text.corpus import tokenize

    corpus = tokenize(["one, two " * 6000, "", "two"])
    text = word_sequence(corpus, common_words(corpus, corpus.token_counts(), 1))
    assert [len(words) for words in gensim_texts(text)] == [10_000, 2000, 1]


def test_missing_gensim_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(InputError, match=r'needs gensim.*vectors="glove"'):
        OrientationScorer.paper().fit(invented.reviews(50)[0])


@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin", "v.bin.gz", "glove.txt", "object"])
def test_vectors_that_gensim_wrote_are_read(name, tmp_path):
    keyed = pytest.importorskip("gensim.models").KeyedVectors(6)
    vectors = invented.vectors() | {"café": np.arange(6.0)}
    keyed.add_vectors(list(vectors), np.array(list(vectors.values())))
    path = tmp_path / name
    keyed.save_word2vec_format(str(path), binary=".bin" in name, write_header="glove" not in name)
    space = as_word_vectors(keyed if name == "object" else path)
    assert space.vocabulary.words == list(vectors)
    np.testing.assert_allclose(space.vectors, keyed.vectors, atol=1e-6)


def test_a_text_file_may_have_a_bom_crlf_and_spaces_in_words(tmp_path):
    (tmp_path / "v.txt").write_bytes(b"\xef\xbb\xbfgood 1 2 \r\n. . . 0 0\r\n\r\nbad 3 4\r\n")
    space = as_word_vectors(tmp_path / "v.txt")
    assert (space.vocabulary.words, space.vectors.tolist()) == (["good", "bad"], [[1, 2], [3, 4]])


def test_words_of_vectors_go_through_the_tokenizer():
    space = as_word_vectors(
        {"Good": [1.0], "good": [2.0], "BAD": [3.0], "New_York": [4.0], ",": [5.0]}
    )
    assert (space.vocabulary.words, space.vectors.tolist()) == (["good", "bad"], [[2], [3]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", b""),
        ("v.txt", b"good 1 2\nbad 3\n"),
        ("v.txt", b"good 1 nan\n"),
        ("v.txt", b"3 2\ngood 1 2\n"),
        ("v.txt", b"just some prose\n"),
        ("v.bin", b"2 2\ngood " + bytes(8) + b"bad " + bytes(5)),
        ("v.bin", b"2 99999999999999\ngood "),
        ("v.bin", b"2 -1\ngood "),
        ("v.txt.gz", b"good 1 2\n"),
        ("v.txt.gz", gzip.compress(b"good 1 2\n" * 99)[:-9]),
    ],
)
def test_a_bad_file_is_refused(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="vector"):
        as_word_vectors(tmp_path / name)
