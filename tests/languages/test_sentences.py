"""Each language's sentences, through detection, matching and negation."""

from pathlib import Path

import numpy as np
import pytest

from spsa.languages.pack import load_pack, pack_codes
from spsa.text.corpus import tokenize
from spsa.text.detection import codes_of, detect_languages
from spsa.text.lexicon import match_corpus


def read_sentences():
    rows, code = [], ""
    for line in Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            code = line.strip("[]")
        elif not line.startswith("#"):
            rows.append((code, *line.split(" ", 1)))
    return rows


SENTENCES = read_sentences()


def test_every_language_with_opinions_has_a_dozen():
    codes = [code for code, _, _ in SENTENCES]
    assert all(codes.count(code) >= 12 for code in pack_codes() if load_pack(code).opinions)


@pytest.mark.parametrize(("code", "mark", "text"), SENTENCES, ids=[row[0] for row in SENTENCES])
def test_a_sentence_is_read_as_marked(code, mark, text):
    corpus = tokenize([text])
    detected = detect_languages(corpus)
    assert codes_of(detected.best).tolist() == [code]
    found = match_corpus(corpus, code)
    total = np.where(found.negated, -found.scores, found.scores).sum()
    assert np.sign(total) == {"+": 1, "-": -1, "0": 0}[mark[0]]
    if mark.endswith("!"):
        assert found.scores[found.negated].any()


def test_nearly_every_sentence_is_decided():
    detected = detect_languages(tokenize([text for _, _, text in SENTENCES]))
    assert np.mean(detected.codes == [code for code, _, _ in SENTENCES]) > 0.98


def test_a_batch_of_all_languages_reads_as_each_sentence_alone():
    corpus = tokenize([text for _, _, text in SENTENCES])
    detected = detect_languages(corpus)
    alone = [tokenize([text]) for _, _, text in SENTENCES]
    assert detected.leads.tolist() == [detect_languages(one).leads[0] for one in alone]
    together = match_corpus(corpus, detected.languages)
    apart = [match_corpus(one, detect_languages(one).languages) for one in alone]
    for whole, parts in zip(together, zip(*apart, strict=True), strict=True):
        assert np.array_equal(whole, np.concatenate(parts))
