"""The classifier's kernels beside plain references."""

from dataclasses import replace
from itertools import pairwise, starmap, takewhile
from unittest import mock

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numba import njit

from spsa.core.shards import FIXED_POINT
from spsa.sentiment import word_cache
from spsa.sentiment.head import NO_TUNING
from spsa.sentiment.reading import apply_lists
from spsa.sentiment.term_sums import totals_by_run, totals_by_term
from spsa.sentiment.word_cache import Block, WordCache
from spsa.text.corpus import tokenize
from spsa.text.detection import language_codes, language_number
from spsa_kernels.sentiment import head as pooling
from spsa_kernels.sentiment import layout, signals
from spsa_kernels.sentiment.pairs import build_pair_table, pair_score
from spsa_kernels.sentiment.terms import adjacent_pairs
from spsa_kernels.text import codes, patterns, roles

WORDS = {
    "en": """the room was not no very clean dirty noise but could have been nicer front desk we
        ? ! . , too complaints well worth only without please add zxqv""",
    "fr": "la chambre ne est pas jamais très propre sale bruit mal mais . ,",
    "tr": "oda temiz kirli değil yok çok beğenmedim gelmedi sorun ama . ,",
    "zh": "房间 不 没有 很 干净 脏 错 好 但是 。",
}
any_text = st.sampled_from(list(WORDS)).flatmap(
    lambda code: st.tuples(
        st.just(language_number(code)),
        st.lists(st.sampled_from(WORDS[code].split()), max_size=25).map(" ".join),
    )
)
runs = st.lists(st.lists(st.integers(-2, 9), max_size=5), min_size=1, max_size=5)


@given(runs)
def test_sums_between_terms_and_runs(rows):
    terms = np.array([term for row in rows for term in row], np.int32)
    offsets = np.cumsum([0, *map(len, rows)])
    counts = np.array([[row.count(term) for term in range(10)] for row in rows])
    per_term, per_run = (
        np.arange(40).reshape(4, 10) / 4,
        np.arange(4 * len(rows)).reshape(4, -1) / 8,
    )
    assert np.array_equal(totals_by_run(terms, offsets, *per_term), per_term @ counts.T)
    assert np.array_equal(
        totals_by_term(terms, offsets, 10, *per_run).T / FIXED_POINT, per_run @ counts
    )
    pairs = [(a // 2, b // 2) for row in rows for a, b in pairwise(row)]
    expected = [a << 32 | b for a, b in pairs if 0 <= a < 4 and 0 <= b < 4]
    assert adjacent_pairs(terms, offsets, 4).tolist() == expected


@given(st.lists(st.text("abc ", max_size=12), max_size=8))
def test_a_cache_gives_each_word_its_own_row(texts):
    cache = WordCache(lambda words: (words.keys.copy(),))
    many = " ".join(f"w{number}" for number in range(3000))
    with mock.patch.object(word_cache, "_MOST_WORDS", 3002):
        for text in [*texts, many, *texts]:
            block = Block.from_texts(["unread", text])
            rows = cache.rows(block, np.array([1, 0], np.int8), 0)[1:]
            assert np.array_equal(cache.tables[0][rows], block.arrays[0][1:])


def read_plainly(head, language, text):
    """The corpus, the pack's matches, each token's own roles, and which tokens are negated."""
    corpus = tokenize([f"Room {text}"])
    bound = head.reader.lists.lexicon(language_codes()[language]).bind(corpus.vocabulary)
    found = bound.match(corpus.tokens, corpus.sentence_offsets)
    own, negated = bound.words[corpus.tokens, patterns.ROLES], found.negated.copy()
    for first in np.flatnonzero(found.roles & roles.HOLDS_NEGATOR):
        for token in range(first + 1, first + found.lengths[first]):
            negated[token] |= (own[first:token] & roles.FORWARD_NEGATOR).any()
    return corpus, found, np.where(own & patterns.UNSPACED, 0, own & roles.ALL), negated


def turn(score):
    return score * (signals.NEGATED_POSITIVE if score > 0 else signals.NEGATED_NEGATIVE)


def split(value):
    return max(value, 0), max(-value, 0)


@given(any_text)
def test_listed_sums_and_columns(default, case):
    head, language = default.model_.readout, case[0]
    corpus, found, _, negated = read_plainly(head, *case)
    scores = [turn(s) if n else s for s, n in zip(found.scores, negated, strict=True)]
    marked, sums = apply_lists(corpus, np.array([language]), head.reader.lists)
    assert np.array_equal(marked, negated)
    assert np.allclose(sums, np.add.reduceat(scores, corpus.sentence_offsets[:-1]), atol=1e-5)

    words, terms = [corpus.vocabulary.words[token] for token in corpus.tokens], head.reader.terms
    expected = []
    for place, word in enumerate(words):
        pair = "" if place in corpus.sentence_offsets else f"{words[place - 1]} {word}"
        names = "NOT_" * int(negated[place]) + word, pair
        expected.append([default.vocabulary_.get(name, -1) for name in names])
    keys = corpus.vocabulary.keys[corpus.tokens] ^ terms.salts[language_number("en")]
    encoded = 2 * terms.vocabulary.index.find(keys) + negated
    assert terms.columns(encoded, corpus.sentence_offsets).tolist() == expected


def word_signals(head, learned, bits, negated, weights):
    """A row for each token of one sentence, with what was learned of it and its cues."""
    pairs = dict(zip(head.reader.terms.pair_codes.tolist(), head.pair_scores, strict=True))
    rows = np.zeros((len(learned), layout.N_SIGNALS))
    for t, word in enumerate(learned):
        rows[t, 16 : 16 + layout.N_CUES] = [bool(bits[t] & cue) for cue in layout.CUES.values()]
        if word >= 0:
            rows[t, 2:10] = weights[t] * head.word_traits[word, int(negated[t])]
            rows[t, 10:12] = split(weights[t] * pairs.get(learned[t - 1] << 32 | word, 0) * (t > 0))
    return rows


def add_opinions(rows, found, negated, weights, plain_traits):
    """Add one sentence's listed signals to its rows."""

    def mute(start, end):
        rows[start:end, 3:10] = rows[start:end, 11 : layout.FIRST_TUNED] = 0

    negator = wish = turned = -99
    relieved, earlier = False, [0, 0]
    for first in np.flatnonzero(found.lengths).tolist():
        last, bits = first + int(found.lengths[first]) - 1, int(found.roles[first])
        listed, entry, holds = found.scores[first], found.entries[first], bits & roles.HOLDS_NEGATOR
        second_before, before = earlier[-2:]
        earlier.append(bits)
        if bits & (roles.NEGATOR | roles.NEGATING_AFFIX) and not (holds or bits & roles.EXCEPTION):
            if bits & roles.BACKWARD_NEGATOR and first - turned <= signals.DOUBLED_NEGATOR_REACH:
                mute(turned + 1, (last + 1) * relieved)
                continue
            if first - negator <= signals.DOUBLED_NEGATOR_REACH and not found.entries[negator]:
                rows[negator, layout.LISTED_NEGATIVE] = 0
            negator, relieved = -99 if bits & roles.NEGATING_AFFIX and entry else last, False
            rows[last, layout.LISTED_NEGATIVE] = (
                0 if entry else -signals.BARE_NEGATOR * weights[last]
            )
        if listed:
            reached = 0 <= negator < first and negated[negator + 1 : first + 1].all()
            if reached:
                rows[negator, layout.LISTED_NEGATIVE] = 0
            if negated[first]:
                listed, turned = turn(listed), last
            if listed > 0 and (holds or (negated[first] and not (relieved and reached))):
                relieved, listed = True, max(listed, signals.LEAST_RELIEF)
                mute(negator if reached else first, last + 1)
                for after in takewhile(negated.__getitem__, range(last + 1, len(rows))):
                    rows[after, 2:10] = weights[after] * plain_traits[after]
            listed *= weights[last]
            rows[last, :2] = split(listed)
            rows[last, layout.WISHED] = max(listed, 0) * (last - wish <= signals.WISH_REACH)
            rows[last, layout.INTENSIFIED] = listed * bool(before & roles.INTENSIFIER)
            rows[last, layout.PREDICATED] = listed * bool((before | second_before) & roles.COPULA)
            rows[last, layout.NAMED] = min(listed, 0) * bool(before & roles.DETERMINER)
        wish = last if bits & (roles.WISH | roles.REQUEST) else wish


def squash(values):
    return values / np.sqrt(1 + values**2)


def plain_features(head, language, text):
    corpus, found, own, negated = read_plainly(head, language, text)
    words, terms = corpus.vocabulary, head.reader.terms
    learned = terms.vocabulary.index.find(words.keys ^ terms.salts[language])[corpus.tokens]
    marks = {"?": layout.QUESTION_MARK, "!": layout.EXCLAMATION_MARK}
    bits = own | found.roles | [marks.get(words.words[token], 0) for token in corpus.tokens]
    plain_traits = head.word_traits[learned, 0] * (learned >= 0)[:, None]
    pooled, scales = [], []
    for part in starmap(slice, pairwise(corpus.sentence_offsets)):
        matches = found._make(column[part] for column in found)
        weights = np.ones(len(matches.roles))
        for place in np.flatnonzero(matches.roles & roles.CONTRAST)[-1:]:
            weights[:place], weights[place:] = signals.BEFORE_CONTRAST, signals.AFTER_CONTRAST
        rows = word_signals(head, learned[part].tolist(), bits[part], negated[part], weights)
        add_opinions(rows, matches, negated[part], weights, plain_traits[part])
        length = (words.kinds[corpus.tokens[part]] != codes.PUNCTUATION).sum() + 3
        scales.append(np.sqrt(min(length, pooling.LONGEST_SENTENCE)) / length)
        pooled.append([*rows.sum(axis=0) * scales[-1], *rows[:, :4].max(axis=0)])
    polarity_weights = head.weights[
        head.reader.places[language], : layout.STRENGTH, layout.POLARITY
    ]
    leans = squash(pooled @ polarity_weights)
    attention = pooling.BASE_ATTENTION + np.maximum(leans, -pooling.COMPLAINT_ATTENTION * leans)
    features = np.average(pooled, 0, attention)
    features[list(layout.OPINIONS)] *= len(pooled) ** layout.AGREEMENT_POWER
    polarity = features @ polarity_weights
    return [
        *features,
        *(abs(polarity), squash(polarity), abs(squash(polarity)), min(features[:2])),
        *squash(pooling.FIRST_OPINION * features[:2]),
        *(1 - 4 * np.average(scales, 0, attention), 1, max(0, 1 - 2 / len(pooled))),
    ]


@settings(max_examples=300)
@given(any_text)
def test_features_and_scores_match_a_plain_reference(default, case):
    head, (language, text) = replace(default.model_.readout, tuning=NO_TUNING), case
    scores, details = head.read(Block.from_texts([f"Room {text}"]), np.array([language], np.int8))
    assert np.allclose(details.features[0], plain_features(head, language, text), atol=1e-5)
    if scores.evidence[0]:
        weights = head.weights[head.reader.places[language], :, :3]
        assert np.allclose(details.scores, details.features @ weights, atol=1e-5)
    assert np.allclose(scores.probabilities, np.exp(details.scores) / np.exp(details.scores).sum())


@given(any_text)
def test_the_tokens_carry_all_of_the_score_but_length_and_bias(default, case):
    head, corpus, languages = default.model_.readout, tokenize([case[1]]), np.int8([case[0]])
    scores, details = head.read(Block.from_corpus(corpus), languages)
    assume(scores.evidence[0])
    several, tuning = details.features[0, layout.SEVERAL], head.tuning
    change = (1 - several) * tuning.change + several * tuning.review_change
    weights = head.weights[head.reader.places[case[0]], :, :3] + change
    assert np.allclose(details.features[0] @ weights, details.scores[0], atol=1e-4)
    rest = details.features[0, layout.LENGTH :] @ weights[layout.LENGTH :]
    for shares in (details.parts.sum(axis=1), head.token_contributions(corpus, languages)):
        assert np.allclose(shares.sum(axis=0) + rest, details.scores[0], atol=1e-4)


@njit
def scores_of_pairs(table, codes):
    return [pair_score(table, code) for code in codes]


def test_the_pair_table_answers_as_a_dictionary_does():
    rng = np.random.default_rng(0)
    firsts, seconds = np.divmod(rng.permutation(100 * 100).astype(np.uint64), np.uint64(100))
    codes = np.append(firsts << np.uint64(32) | seconds, np.uint64(2**64 - 1))
    scores = rng.normal(size=2700).astype(np.float32)
    table = build_pair_table(codes[: len(scores)], scores.view(np.uint32))
    assert scores_of_pairs(table, codes) == [*scores, *[0] * (len(codes) - len(scores))]
