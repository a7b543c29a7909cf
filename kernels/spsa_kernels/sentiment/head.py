"""From tokens to a text's features, its class scores, and each token's part in them."""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.keys import find_slot
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.signals import match_sentence, read_sentence
from spsa_kernels.text.codes import PUNCTUATION
from spsa_kernels.text.phrases import MOST_PARTIAL
from spsa_kernels.vectors import load, shuffler, splat, store, where

NEGATED_KEY = np.uint64(0x5851F42D4C957F2D)  # XORed into the key of a negated tuned word.
# In a text of several sentences, one without polarity counts this much and a strong one 1 more.
BASE_ATTENTION = 0.15
# Unhappy reviewers still find things to praise, so a complaint says more about the whole.
COMPLAINT_ATTENTION = 1.3
# Several sentences that agree are surer than one, by their number to this power.
AGREEMENT_POWER = 0.3
# Evidence grows with the root of a sentence's length; past this it is a bounded average.
LONGEST_SENTENCE = 50.0
FIRST_OPINION = 2.0  # With this factor, one plain opinion in a short sentence nearly saturates.
_SCORES_WITHOUT_EVIDENCE = (0.0, 0.1, 0.0)  # All but even, and neutral for want of a reason.
_N_POOLED = layout.FIRST_PEAK + layout.N_PEAKS
_SCALE, _ATTENTION = _N_POOLED, _N_POOLED + 1
_POOLED_ROW = 48  # three whole vectors
_first_four = shuffler(range(4))


@kernel
def score_texts(
    block: tuple[np.ndarray, ...],
    tokens: np.ndarray,
    languages: np.ndarray,
    language: int,
    words: np.ndarray,
    notes: np.ndarray,
    model: tuple,
    probabilities: np.ndarray,
    evidence: np.ndarray,
    details: tuple[np.ndarray, ...] | None,
) -> None:
    """Fill in the probabilities and evidence of the texts that are in one language.

    `block` is (keys, kinds, sentence offsets, text offsets). `tokens` are rows of `words` and
    `notes`. `model` is the language's (phrases, learned tables, tuned tables,
    salt, head). `details` takes what `spsa.sentiment.head.Details` describes.
    """
    sentence_offsets, text_offsets = block[2:]
    most_tokens = most_sentences = 0
    for text in range(len(languages)):
        first, last = text_offsets[text], text_offsets[text + 1]
        most_tokens = max(most_tokens, sentence_offsets[last] - sentence_offsets[first])
        most_sentences = max(most_sentences, last - first)
    found = (
        np.empty(most_tokens, np.int32),
        np.empty(most_tokens, np.int32),
        np.empty(most_tokens, np.uint8),
        np.empty(most_tokens, np.bool_),
    )
    signals = np.empty((most_tokens, layout.N_SIGNALS), np.float32)
    weights = np.empty(most_tokens, np.float32)
    pooled = np.empty((most_sentences, _POOLED_ROW), np.float32)
    features = np.empty(_POOLED_ROW, np.float32)
    scratch = found, np.empty(2 * MOST_PARTIAL, np.int64), signals, weights, pooled, features
    gains, scores = np.empty((_N_POOLED, 3), np.float32), np.empty(3)
    for text in range(len(languages)):
        if languages[text] == language:
            evidence[text] = _read_text(block, tokens, text, words, notes, model, scratch)
            n_sentences = text_offsets[text + 1] - text_offsets[text]
            polarity = _pool_text(pooled, n_sentences, model[4], features)
            _class_scores(features, model[4], evidence[text], scores)
            _softmax(scores, probabilities, text)
            if details is not None:
                _find_gains(features, polarity, model[4], gains, n_sentences, evidence[text])
                _note_details(block, text, scratch, scores, gains, details)


@inline
def _read_text(
    block: tuple[np.ndarray, ...],
    tokens: np.ndarray,
    text: int,
    words: np.ndarray,
    notes: np.ndarray,
    model: tuple,
    scratch: tuple,
) -> bool:
    """Pool each sentence's signals, and return whether the text holds evidence."""
    keys, kinds, sentence_offsets, text_offsets = block
    phrases, learned, tuned, salt, head = model
    found, partial, signals, weights, pooled, _ = scratch
    first, pack, evidence = text_offsets[text], (words, phrases), False
    start = sentence_offsets[first]
    own = tokens[start:]
    for sentence in range(first, text_offsets[text + 1]):
        a, b = sentence_offsets[sentence] - start, sentence_offsets[sentence + 1] - start
        match_sentence(own, a, b, pack, found, partial)
        evidence |= read_sentence(own, a, b, pack, notes, learned, found, signals, weights)
        if len(tuned[1]):
            evidence |= _add_tuned(keys[start:], a, b, tuned, salt, found[3], weights, signals)
        _pool_sentence(signals[a:b], kinds[start + a : start + b], head, pooled[sentence - first])
    return evidence


@inline
def _note_details(
    block: tuple[np.ndarray, ...],
    text: int,
    scratch: tuple,
    scores: np.ndarray,
    gains: np.ndarray,
    details: tuple[np.ndarray, ...],
) -> None:
    sentence_offsets, text_offsets = block[2:]
    found, _, signals, weights, pooled, features = scratch
    all_scores, all_features, parts, lengths, negated, factors = details
    for label in range(3):
        all_scores[text, label] = scores[label]
    for feature in range(layout.N_FEATURES):
        all_features[text, feature] = features[feature]
    first = text_offsets[text]
    start = sentence_offsets[first]
    for sentence in range(first, text_offsets[text + 1]):
        a, b = sentence_offsets[sentence] - start, sentence_offsets[sentence + 1] - start
        _attribute(signals[a:b], pooled[sentence - first], gains, parts[start + a :], weights[a:b])
        for token in range(a, b):
            negated[start + token], factors[start + token] = found[3][token], weights[token]
            if found[2][token]:
                lengths[start + token + found[2][token] - 1] = found[2][token]


@kernel
def spread_over_tokens(parts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(tokens, 3) the parts from `score_texts`, with each phrase's shared among its tokens."""
    shares = np.empty((len(parts), 3), np.float32)
    for token in range(len(parts)):
        length = lengths[token]
        for label in range(3):
            shares[token, label] = parts[token, 0, label] + parts[token, 1, label] / 2
            if token:
                shares[token - 1, label] += parts[token, 1, label] / 2
            for covered in range(token + 1 - length, token + 1):
                shares[covered, label] += parts[token, 2, label] / length
    return shares


@inline
def _class_scores(
    features: np.ndarray, head: np.ndarray, evidence: bool, scores: np.ndarray
) -> None:
    negative = neutral = positive = 0.0
    for feature in range(np.uint64(layout.N_FEATURES)):
        negative += features[feature] * head[feature, 0]
        neutral += features[feature] * head[feature, 1]
        positive += features[feature] * head[feature, 2]
    scores[0], scores[1], scores[2] = (
        (negative, neutral, positive) if evidence else _SCORES_WITHOUT_EVIDENCE
    )


@inline
def _softmax(scores: np.ndarray, probabilities: np.ndarray, text: int) -> None:
    highest = max(scores[0], scores[1], scores[2])
    a, b, c = np.exp(scores[0] - highest), np.exp(scores[1] - highest), np.exp(scores[2] - highest)
    probabilities[text, 0] = a / (a + b + c)
    probabilities[text, 1] = b / (a + b + c)
    probabilities[text, 2] = c / (a + b + c)


@inline
def _add_tuned(
    keys: np.ndarray,
    start: int,
    end: int,
    tuned: tuple[np.ndarray, ...],
    salt: np.uint64,
    negated: np.ndarray,
    weights: np.ndarray,
    signals: np.ndarray,
) -> bool:
    slots, tuned_keys, tuned_weights = tuned
    any_tuned = False
    for token in range(np.uint64(start), np.uint64(end)):
        key = keys[token] ^ salt ^ NEGATED_KEY * np.uint64(negated[token])
        row = slots[find_slot(slots, tuned_keys, key)]
        if row >= 0:
            any_tuned = True
            for label in range(3):
                value = weights[token] * tuned_weights[np.uint64(row), label]
                signals[token, layout.FIRST_TUNED + label] = value
    return any_tuned


@inline
def _polarity(features: np.ndarray, head: np.ndarray) -> float:
    total = 0.0
    for signal in range(layout.FIRST_CUE):
        total += features[signal] * head[signal, layout.POLARITY]
    return total


@inline
def _pool_sentence(
    signals: np.ndarray, kinds: np.ndarray, head: np.ndarray, pooled: np.ndarray
) -> None:
    low = high = peaks = splat(0, np.float32)
    length = 3
    for token in range(len(signals)):
        length += kinds[token] != PUNCTUATION
        first_half = load(signals, token * layout.N_SIGNALS)
        low, high = low + first_half, high + load(signals, token * layout.N_SIGNALS + 16)
        peaks = where(first_half > peaks, first_half, peaks)
    scale = np.sqrt(min(length, LONGEST_SENTENCE)) / length
    store(pooled, 0, low * scale)
    store(pooled, 16, high * scale)
    store(pooled, layout.FIRST_PEAK, _first_four(peaks, peaks))
    pooled[_SCALE] = scale
    lean = _squash(_polarity(pooled, head))
    pooled[_ATTENTION] = BASE_ATTENTION + max(lean, -COMPLAINT_ATTENTION * lean)


@inline
def _squash(value: float) -> float:
    return value / np.sqrt(1 + value * value)


@inline
def _pool_text(
    pooled: np.ndarray, n_sentences: int, head: np.ndarray, features: np.ndarray
) -> float:
    """Average the sentences by attention, which is rescaled in place; return the net polarity."""
    total = 0.0
    for sentence in range(n_sentences):
        total += pooled[sentence, _ATTENTION]
    for feature in range(layout.N_FEATURES):
        features[feature] = 0
    for sentence in range(n_sentences):
        share = pooled[sentence, _ATTENTION] / total
        pooled[sentence, _ATTENTION] = share
        for column in range(_N_POOLED):
            features[column] += pooled[sentence, _ATTENTION] * pooled[sentence, column]
        features[layout.LENGTH] += share * (1 - 4 * pooled[sentence, _SCALE])
    if n_sentences > 1:
        for column in layout.OPINIONS:
            features[column] *= n_sentences**AGREEMENT_POWER
    polarity = _polarity(features, head)
    features[layout.STRENGTH] = abs(polarity)
    features[layout.SIGN] = _squash(polarity)
    features[layout.SATURATION] = abs(features[layout.SIGN])
    features[layout.MIXED] = min(features[layout.LISTED_POSITIVE], features[layout.LISTED_NEGATIVE])
    features[layout.ANY_PRAISE] = _squash(FIRST_OPINION * features[layout.LISTED_POSITIVE])
    features[layout.ANY_COMPLAINT] = _squash(FIRST_OPINION * features[layout.LISTED_NEGATIVE])
    features[layout.BIAS] = 1
    features[layout.SEVERAL] = 1 - 2 / max(n_sentences, 2)
    return polarity


@inline
def _find_gains(
    features: np.ndarray,
    polarity: float,
    head: np.ndarray,
    gains: np.ndarray,
    n_sentences: int,
    evidence: bool,
) -> None:
    """Each pooled feature's weight, with its share in the features that follow from it."""
    weaker = int(features[layout.LISTED_NEGATIVE] < features[layout.LISTED_POSITIVE])
    for label in range(3):
        derived = 0.0
        for feature in range(layout.STRENGTH, layout.MIXED):
            derived += features[feature] * head[feature, label]
        per_polarity = derived / polarity if polarity != 0 else 0.0
        for column in range(_N_POOLED):
            gains[column, label] = (
                head[column, label] + per_polarity * head[column, layout.POLARITY]
            )
        gains[layout.LISTED_POSITIVE + weaker, label] += head[layout.MIXED, label]
        for side in range(2):
            if features[layout.LISTED_POSITIVE + side]:
                whole = features[layout.ANY_PRAISE + side] * head[layout.ANY_PRAISE + side, label]
                gains[side, label] += whole / features[layout.LISTED_POSITIVE + side]
        for column in range(_N_POOLED):
            gains[column, label] *= evidence
        if n_sentences > 1:
            for column in layout.OPINIONS:
                gains[column, label] *= n_sentences**AGREEMENT_POWER


@inline
def _attribute(
    signals: np.ndarray,
    pooled: np.ndarray,
    gains: np.ndarray,
    parts: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Share one sentence's part of the scores out among its tokens."""
    scale = pooled[_SCALE] * pooled[_ATTENTION]
    for token in range(len(signals)):
        weights[token] *= scale
        for source in range(3):
            for label in range(3):
                parts[token, source, label] = 0
        for signal in range(layout.N_SIGNALS):
            if signals[token, signal] != 0:
                for label in range(3):
                    part = scale * signals[token, signal] * gains[signal, label]
                    parts[token, _source(signal), label] += part
    for peak in range(layout.N_PEAKS):
        column = layout.FIRST_PEAK + peak
        for token in range(len(signals)):
            if signals[token, peak] == pooled[column]:
                for label in range(3):
                    part = pooled[_ATTENTION] * pooled[column] * gains[column, label]
                    parts[token, _source(peak), label] += part
                break


@inline
def _source(signal: int) -> int:
    if signal < layout.FIRST_TRAIT or layout.WISHED <= signal < layout.FIRST_CUE:
        return 2
    return int(layout.PAIR_POSITIVE <= signal <= layout.PAIR_NEGATIVE)
