"""The ways in which a large analysis saves memory change none of its results."""

import pickle
import tempfile

import numpy as np

import spsa
from spsa import example
from spsa.core import memory
from spsa.results import scoring
from spsa.results.listed import ListedTokens
from spsa.text.corpus import tokenize
from spsa.text.detection import detect_languages
from spsa.text.lexicon import match_corpus
from spsa.text.word_breaks import word_starts


def test_blocks_and_arrays_set_aside_give_the_same_files(tmp_path, monkeypatch):
    spsa.analyze(example.REVIEWS, tmp_path / "whole")
    monkeypatch.setattr(scoring, "_BLOCK_TOKENS", 1000)
    monkeypatch.setattr(memory, "_LEAST_BYTES_SET_ASIDE", 1000)
    spsa.analyze(example.REVIEWS, tmp_path / "blocks")
    for name in ("summary.json", "sentences.csv", "reviews.csv", "mentions.csv", "report.html"):
        whole, blocks = ((tmp_path / kind / name).read_bytes() for kind in ("whole", "blocks"))
        assert whole == blocks, name
    in_memory = spsa.analyze(example.REVIEWS)
    assert len(memory._set_aside) >= 3
    assert pickle.loads(pickle.dumps(in_memory)).sentences.equals(in_memory.sentences)


def test_an_array_stays_in_memory_without_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_LEAST_BYTES_SET_ASIDE", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    array = np.arange(10)
    assert memory.set_aside(array) is array


def test_listed_tokens_hold_what_the_packs_find():
    texts = [
        "The staff were not friendly.",
        "服务员很热情",
        "Ce n'était pas mal.",
        "Not bad, staff!",
    ]
    corpus = tokenize(texts)
    languages = detect_languages(corpus).with_default("en")
    listed = ListedTokens.of(
        (corpus.documents(at, at + 2), languages[at : at + 2]) for at in (0, 2)
    )
    found = match_corpus(corpus, languages)
    assert all(map(np.array_equal, listed.matches(slice(None)), found))
    assert np.array_equal(listed.column(listed.opens_word)[:], word_starts(corpus, found))
    assert len(listed.opens_word) < len(corpus.tokens)
