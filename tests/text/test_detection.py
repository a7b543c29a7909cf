from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.text.corpus import tokenize
from spsa.text.detection import codes_of, detect_languages, settle
from spsa_kernels.text.detection import GRAM_BITS, LANE_STEP, count_grams, vote, vote_words


def detected(texts):
    return detect_languages(tokenize(texts))


@pytest.mark.parametrize(
    "text",
    [
        "A szoba nagyon tiszta volt, és a személyzet is kedves.",
        "החדר היה נקי מאוד",
        "Izba bola veľmi čistá a raňajky výborné, odporúčam.",
        "Soba je bila jako čista, a osoblje ljubazno.",
        "Стаята беше много чиста и закуската е вкусна.",
        "اتاق خیلی تمیز بود و صبحانه عالی است",
        "அறை மிகவும் சுத்தமாக இருந்தது",
        "Roedd yr ystafell yn lân iawn a'r staff yn gyfeillgar dros ben, byddwn yn dychwelyd eto.",
    ],
)
def test_a_language_without_a_pack_is_unknown(text):
    assert detected([text]).codes.tolist() == ["unknown"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("da", "Værelset var meget fint, og vi fik noget dejlig morgenmad."),
        ("no", "Rommet var veldig fint, og vi fikk mye deilig frokost."),
        ("fi", "Huone oli siisti ja henkilökunta ystävällistä."),
        ("ro", "Camera a fost foarte curată și personalul amabil."),
        ("el", "Το δωμάτιο ήταν καθαρό."),
        ("ko", "iPhone 15 Pro 케이스 좋아요"),
        ("zh", "WiFi很慢"),
        ("ja", "天麩羅の衣が"),
        ("en", "We loved the paella and the crème brûlée"),
    ],
)
def test_small_packs_and_mixed_scripts(code, text):
    assert detected([text]).codes.tolist() == [code]


def test_a_default_takes_only_the_texts_that_it_fits():
    found = detected(["", "👍 10/10", "Hotel", "Excelente", "Sehr schlecht"])
    assert found.codes.tolist() == ["undecided"] * 4 + ["de"]
    languages = codes_of(found.with_default("en")).tolist()
    assert languages[:3] == ["en"] * 3 and languages[3] in ("es", "pt") and languages[4] == "de"


@pytest.mark.parametrize(
    ("code", "review"),
    [("es", "La habitación estaba muy limpia y bien."), ("pt", "O quarto não estava muito limpo.")],
)
def test_an_export_settles_its_short_reviews(code, review):
    corpus = tokenize([review] * 20 + ["Excelente", "👍", "The room was filthy and cold"])
    assert codes_of(settle(corpus)).tolist() == [code] * 22 + ["en"]


def test_an_even_export_settles_by_its_own_words():
    spanish, portuguese = "Muy limpio y con un desayuno excelente", "Não gostei, mas é muito barato"
    corpus = tokenize([spanish, portuguese] * 20 + ["Excelente", "Barato"])
    assert codes_of(settle(corpus))[-2:].tolist() == ["es", "pt"]


def test_an_empty_export_settles():
    assert settle(tokenize([])).tolist() == []


@given(st.lists(st.text() | st.text("abdeinorstéšжи中の ", max_size=400), max_size=6))
def test_a_text_is_detected_alike_alone_and_in_a_batch(texts):
    together = detected(texts)
    for row, text in enumerate(texts):
        alone = detected([text])
        assert (alone.best[0], alone.leads[0]) == (together.best[row], together.leads[row])
        assert np.array_equal(alone.closeness[0], together.closeness[row])


def plain_chance(word, listed):
    """The smoothed trigram chance of a word's letters, learned from a list of words."""
    text = "".join(f"  {one} \n" for one in listed)

    def count(gram):
        if gram.isspace():
            return len(listed)
        return sum(text.startswith(gram, start) for start in range(len(text)))

    total, chance, padded = sum(len(one) + 1 for one in listed), 0.3, f"  {word} "
    for end in range(3, len(padded) + 1):
        run = padded[end - 3 : end]
        if len(set(run)) > 1:
            step = (count(run[2]) + 0.1) / (total + 6)
            step = (count(run[1:]) + 6 * step) / (count(run[1]) + 6)
            chance *= min(1, (count(run) + 6 * step) / (count(run[:2]) + 6))
    return chance


@given(st.lists(st.text("abc", min_size=1, max_size=6), min_size=1, max_size=8))
def test_votes_match_a_plain_reference(words):
    lists = [["ab", "abba", "cab"], ["cc", "acb", "bca", "b"]]
    grams = np.zeros((1 << GRAM_BITS, LANE_STEP), np.uint16)
    for lane, listed in enumerate(lists):
        own = tokenize([" ".join(listed)]).vocabulary
        count_grams(own.letters, own.letter_offsets, np.arange(len(own)), lane, grams)
    corpus = tokenize([" ".join(words)])
    own, nothing = corpus.vocabulary, tokenize([]).vocabulary
    abstaining = np.zeros((1, LANE_STEP), np.float32)
    head_starts = np.array([0, 0] + [-1e4] * (LANE_STEP - 2), np.float32)
    shape = len(own), LANE_STEP
    votes = np.zeros(len(own), np.int8), np.zeros(len(own), bool), np.zeros(shape, bool)
    votes += (np.zeros(shape, np.float32),)
    vocabulary = own.keys, own.kinds, own.letters, own.letter_offsets
    listed = nothing.index.slots, nothing.keys, abstaining > 0, abstaining
    vote_words(vocabulary, np.arange(len(own)), grams, listed, 2, votes)
    lanes = np.ones(1, np.float32), np.int8([[0] + [1] * (LANE_STEP - 1)]), head_starts[None]
    found = vote(corpus.tokens, corpus.sentence_offsets, corpus.document_offsets, votes, lanes, 2)
    words = [word for word, _ in groupby(words)]
    ratios = [plain_chance(word, lists[0]) / plain_chance(word, lists[1]) for word in words]
    expected = 0.6 * np.log2(ratios).clip(-9, 9).sum()
    lead = found[1][0] * (1 if found[0][0] == 0 else -1)
    assert lead == pytest.approx(expected, abs=0.13 + 0.06 * len(words))
