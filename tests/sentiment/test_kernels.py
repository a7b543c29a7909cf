"""The classifier's kernels beside plain references."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.shards import FIXED_POINT
from spsa.sentiment.term_sums import totals_by_run, totals_by_term
from spsa.text.corpus import tokenize
from spsa.text.function_words import negated_tokens
from spsa_kernels.sentiment import head as pooling
from spsa_kernels.sentiment import layout, signals
from spsa_kernels.sentiment.terms import adjacent_pairs
from spsa_kernels.text import codes, negation

WORDS = """the room was not no very clean dirty noise but could have been nicer front desk we
? . , too complaints well worth zxqv""".split()
any_text = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)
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


@given(any_text)
def test_columns_are_the_named_terms(default, text):
    corpus = tokenize([text])
    words = [corpus.vocabulary.words[token] for token in corpus.tokens]
    expected = []
    for place, negated in enumerate(negated_tokens(corpus)):
        pair = "" if place in corpus.sentence_offsets else f"{words[place - 1]} {words[place]}"
        expected.append(
            [
                default.vocabulary_.get(name, -1)
                for name in ("NOT_" * int(negated) + words[place], pair)
            ]
        )
    assert default.model_.terms.read(corpus).tolist() == expected


def plain_signals(head, words, negated, which):
    """A row of signals for each token of one sentence; `words` are ids, -1 for an unknown one."""
    phrase_rows = {code: row for row, code in enumerate(head.phrase_codes.tolist())}
    flags = [int(head.word_flags[word]) if word >= 0 else 0 for word in words]
    turn = max((t for t in range(len(words)) if flags[t] & layout.CONTRAST), default=None)
    rows, lengths = np.zeros((len(words), layout.N_SIGNALS)), [1] * len(words)
    negator, wish, relieved, phrase = -1, -99, False, None
    for t, word in enumerate(words):
        if word < 0:
            phrase = None
            continue
        weight = (
            1 if turn is None else signals.BEFORE_CONTRAST if t < turn else signals.AFTER_CONTRAST
        )
        if flags[t] & layout.ROLE_BITS == negation.NEGATOR:
            negator, relieved = t, False
        rows[t, 2:10] = weight * head.word_traits[word, int(negated[t] and not relieved)]
        rows[t, 14:22] = [flags[t] >> (layout.CUE_SHIFT + cue) & 1 for cue in range(8)]
        pair = phrase_rows.get(words[t - 1] << 32 | word) if t else None
        if pair is not None:
            rows[t, 10:12] = (
                weight * head.phrase_scores[pair, layout.PHRASE_SCORE] * np.array([1, -1])
            ).clip(0)
        longer = None if phrase is None else (len(head.word_flags) + phrase) << 32 | word
        phrase = phrase_rows.get(longer, pair)
        listed = head.word_scores[word, which]
        if phrase is not None and not np.isnan(head.phrase_scores[phrase, which]):
            listed, lengths[t] = (
                head.phrase_scores[phrase, which],
                int(head.phrase_scores[phrase, layout.PHRASE_LENGTH]),
            )
        first = t + 1 - lengths[t]
        rows[first:t, [0, 1, layout.WISHED, layout.INTENSIFIED]] = 0
        if listed and negated[first]:
            rows[negator, layout.LISTED_NEGATIVE] *= lengths[negator] > 1
            listed *= signals.NEGATED_POSITIVE if listed > 0 else signals.NEGATED_NEGATIVE
        if listed > 0 and (negated[first] or negator >= first) and not relieved:
            relieved, listed = True, max(listed, signals.LEAST_RELIEF)
            rows[negator : t + 1, 3:10] = rows[negator : t + 1, 11:22] = 0
        listed *= weight
        rows[t, :2] = max(listed, 0), max(-listed, 0)
        rows[t, layout.WISHED] = max(listed, 0) * (t - signals.WISH_REACH <= wish < first)
        rows[t, layout.INTENSIFIED] = listed * bool(first and flags[first - 1] & layout.INTENSIFIER)
        wish = t if flags[t] & layout.WISH else wish
    return rows


def plain_features(head, corpus):
    words = head.terms.vocabulary.index.find(corpus.vocabulary.keys)[corpus.tokens]
    which = int(head.word_scores[words[words >= 0], layout.FOREIGNNESS].sum() > 0)
    polarity_weights = head.heads[which, :29, layout.POLARITY]
    negated, worded = (
        negated_tokens(corpus),
        corpus.vocabulary.kinds[corpus.tokens] != codes.PUNCTUATION,
    )
    pooled, scales = [], []
    for start, end in pairwise(corpus.sentence_offsets):
        rows = plain_signals(head, words[start:end].tolist(), negated[start:end], which)
        length = worded[start:end].sum() + 3
        scales.append(np.sqrt(min(length, pooling.LONGEST_SENTENCE)) / length)
        pooled.append([*rows.sum(axis=0) * scales[-1], *rows[:, :4].max(axis=0)])
    leans = pooled @ polarity_weights
    leans /= np.sqrt(1 + leans**2)
    attention = pooling.BASE_ATTENTION + np.maximum(leans, -pooling.COMPLAINT_ATTENTION * leans)
    features = np.average(pooled, 0, attention)
    features[list(layout.OPINIONS)] *= len(pooled) ** pooling.AGREEMENT_POWER
    polarity = features @ polarity_weights
    sign = polarity / np.sqrt(1 + polarity**2)
    length = 1 - 4 * np.average(scales, 0, attention)
    return [
        *features,
        abs(polarity),
        sign,
        abs(sign),
        min(features[:2]),
        length,
        1,
        max(0, 1 - 2 / len(pooled)),
    ]


@given(any_text)
def test_features_and_scores_match_a_plain_reference(default, text):
    head = default.model_.with_labels([], []).readout
    corpus = tokenize([f"Room {text}"])
    reading = head.read(corpus)
    assert np.allclose(reading.features[0], plain_features(head, corpus), atol=1e-5)
    assert np.allclose(
        reading.scores, reading.features @ head.heads[reading.heads[0], :, :3], atol=1e-5
    )
    assert np.allclose(reading.probabilities, np.exp(reading.scores) / np.exp(reading.scores).sum())


@given(any_text)
def test_the_tokens_carry_all_of_the_score_but_length_and_bias(default, text):
    head = default.model_.readout
    corpus = tokenize([f"Room {text}"])
    reading = head.read(corpus)
    weights = head.heads[reading.heads[0], :, :3] + head.head_change
    rest = reading.features[0, layout.LENGTH :] @ weights[layout.LENGTH :]
    for shares in (reading.parts.sum(axis=1), head.token_contributions(corpus)):
        assert np.allclose(shares.sum(axis=0) + rest, reading.scores[0], atol=1e-4)
