"""From tokens to a text's features, its class scores, and each token's part in them."""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.keys import find_slot
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.signals import (
    FLAGS,
    LISTED_LENGTH,
    N_NOTES,
    NEGATED,
    WORD,
    read_sentence,
)
from spsa_kernels.text.codes import PUNCTUATION
from spsa_kernels.text.negation import BARRIER
from spsa_kernels.vectors import load, shuffler, splat, store, where

NEGATED_KEY = np.uint64(0x5851F42D4C957F2D)  # XORed into the key of a negated taught word.
# In a text of several sentences, one without polarity counts this much and a strong one 1 more.
BASE_ATTENTION = 0.15
# Unhappy reviewers still find things to praise, so a complaint says more about the whole.
COMPLAINT_ATTENTION = 1.3
# Several sentences that agree are surer than one, by their number to this power.
AGREEMENT_POWER = 0.3
# Evidence grows with the root of a sentence's length; past this it is a bounded average.
LONGEST_SENTENCE = 50.0
_SCORES_WITHOUT_EVIDENCE = (0.0, 0.1, 0.0)  # All but even, and neutral for want of a reason.
_N_POOLED = layout.FIRST_PEAK + layout.N_PEAKS
_SCALE, _ATTENTION = _N_POOLED, _N_POOLED + 1
_first_four = shuffler(range(4))


@kernel
def score_texts(
    keys: np.ndarray,
    kinds: np.ndarray,
    sentence_offsets: np.ndarray,
    text_offsets: np.ndarray,
    words: tuple[np.ndarray, ...],
    phrases: tuple[np.ndarray, ...],
    taught: tuple[np.ndarray, ...],
    heads: np.ndarray,
    detailed: bool,
) -> tuple[np.ndarray, ...]:
    """Score texts, each a run of sentences.

    `words` is (slots, keys, flags, scores, traits), `phrases` is (slots, codes, scores) and
    `taught` is (slots, keys, weights). Returns each text's probabilities, whether it holds
    evidence, and its class scores. If `detailed`, the other results are filled too: each text's
    features and head; each token's part in the scores as a word, a learned pair and a listed word
    or phrase (tokens, 3, 3); its notes; and the factor by which its taught weights count.
    """
    n_texts = len(text_offsets) - 1
    most_tokens = most_sentences = 0
    for text in range(n_texts):
        first, last = text_offsets[text], text_offsets[text + 1]
        most_tokens = max(most_tokens, sentence_offsets[last] - sentence_offsets[first])
        most_sentences = max(most_sentences, last - first)
    n_detailed = len(keys) if detailed else 0
    scores = np.empty((n_texts, 3), np.float64)
    probabilities = np.empty((n_texts, 3), np.float64)
    evidence = np.empty(n_texts, np.bool_)
    features = np.empty((n_texts if detailed else 1, layout.N_FEATURES), np.float32)
    chosen = np.empty(n_texts, np.int32)
    parts = np.empty((n_detailed, 3, 3), np.float32)
    all_notes = np.empty((max(n_detailed, most_tokens), N_NOTES), np.int32)
    all_weights = np.empty(len(all_notes), np.float32)
    signals = np.empty((most_tokens, layout.ROW), np.float32)
    pooled = np.empty((most_sentences, layout.ROW), np.float32)
    gains = np.empty((_N_POOLED, 3), np.float32)

    for text in range(n_texts):
        offsets = sentence_offsets[text_offsets[text] : text_offsets[text + 1] + 1]
        start, end = offsets[0], offsets[-1]
        notes, weights = all_notes[start * detailed :], all_weights[start * detailed :]
        found = features[text * detailed]
        chosen[text], evidence[text] = _find_words(keys[start:end], kinds[start:end], words, notes)
        head = heads[chosen[text]]
        for sentence in range(len(offsets) - 1):
            a, b = offsets[sentence] - start, offsets[sentence + 1] - start
            read_sentence(a, b, chosen[text], words, phrases, notes, signals, weights)
            if len(taught[1]):
                evidence[text] |= _add_taught(keys[start:], a, b, taught, notes, weights, signals)
            _pool_sentence(signals[a:b], kinds[start + a : start + b], head, pooled[sentence])
        polarity = _pool_text(pooled[: len(offsets) - 1], head, found)
        for label in range(3):
            total = 0.0
            for feature in range(layout.N_FEATURES):
                total += found[feature] * head[feature, label]
            scores[text, label] = total if evidence[text] else _SCORES_WITHOUT_EVIDENCE[label]
        _softmax(scores[text], probabilities[text])
        if detailed:
            _find_gains(found, polarity, head, gains, len(offsets) - 1, evidence[text])
            for sentence in range(len(offsets) - 1):
                a, b = offsets[sentence] - start, offsets[sentence + 1] - start
                _attribute(signals[a:b], pooled[sentence], gains, parts[start + a :], weights[a:b])
    return probabilities, evidence, scores, features, chosen, parts, all_notes, all_weights


@kernel
def spread_over_tokens(parts: np.ndarray, notes: np.ndarray) -> np.ndarray:
    """(tokens, 3) the parts from `score_texts`, with each phrase's shared among its tokens."""
    shares = np.empty((len(parts), 3), np.float32)
    for token in range(len(parts)):
        length = notes[token, LISTED_LENGTH]
        for label in range(3):
            shares[token, label] = parts[token, 0, label] + parts[token, 1, label] / 2
            if token:
                shares[token - 1, label] += parts[token, 1, label] / 2
            for covered in range(token + 1 - length, token + 1):
                shares[covered, label] += parts[token, 2, label] / length
    return shares


@inline
def _softmax(scores: np.ndarray, probabilities: np.ndarray) -> None:
    highest = max(scores[0], scores[1], scores[2])
    for label in range(3):
        probabilities[label] = np.exp(scores[label] - highest)
    total = probabilities[0] + probabilities[1] + probabilities[2]
    for label in range(3):
        probabilities[label] /= total


@inline
def _find_words(
    keys: np.ndarray, kinds: np.ndarray, words: tuple[np.ndarray, ...], notes: np.ndarray
) -> tuple[int, bool]:
    """Note each token's word and flags; return the head for the text, and if it has evidence."""
    slots, known_keys, word_flags, word_scores, _ = words
    foreignness = np.float32(0)
    seen = 0
    for token in range(len(keys)):
        word = slots[find_slot(slots, known_keys, keys[token])]
        flags = BARRIER if kinds[token] == PUNCTUATION else 0
        if word >= 0:
            flags = word_flags[word]
            foreignness += word_scores[word, layout.FOREIGNNESS]
        notes[token, WORD], notes[token, FLAGS] = word, flags
        seen |= flags
    return layout.FOREIGN if foreignness > 0 else layout.COVERED, seen & layout.EVIDENCE != 0


@inline
def _add_taught(
    keys: np.ndarray,
    start: int,
    end: int,
    taught: tuple[np.ndarray, ...],
    notes: np.ndarray,
    weights: np.ndarray,
    signals: np.ndarray,
) -> bool:
    slots, taught_keys, taught_weights = taught
    any_taught = False
    for token in range(start, end):
        key = keys[token] ^ NEGATED_KEY if notes[token, NEGATED] else keys[token]
        row = slots[find_slot(slots, taught_keys, key)]
        if row >= 0:
            any_taught = True
            for label in range(3):
                value = weights[token] * taught_weights[row, label]
                signals[token, layout.FIRST_TAUGHT + label] = value
    return any_taught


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
        first_half = load(signals, token * layout.ROW)
        low, high = low + first_half, high + load(signals, token * layout.ROW + 16)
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
def _pool_text(pooled: np.ndarray, head: np.ndarray, features: np.ndarray) -> float:
    """Average the sentences by attention, which is rescaled in place; return the net polarity."""
    total = 0.0
    for sentence in range(len(pooled)):
        total += pooled[sentence, _ATTENTION]
    for feature in range(layout.N_FEATURES):
        features[feature] = 0
    for sentence in range(len(pooled)):
        share = pooled[sentence, _ATTENTION] / total
        pooled[sentence, _ATTENTION] = share
        for column in range(_N_POOLED):
            features[column] += pooled[sentence, _ATTENTION] * pooled[sentence, column]
        features[layout.LENGTH] += share * (1 - 4 * pooled[sentence, _SCALE])
    if len(pooled) > 1:
        for column in layout.OPINIONS:
            features[column] *= len(pooled) ** AGREEMENT_POWER
    polarity = _polarity(features, head)
    features[layout.STRENGTH] = abs(polarity)
    features[layout.SIGN] = _squash(polarity)
    features[layout.SATURATION] = abs(features[layout.SIGN])
    features[layout.MIXED] = min(features[layout.LISTED_POSITIVE], features[layout.LISTED_NEGATIVE])
    features[layout.BIAS] = 1
    features[layout.SEVERAL] = 1 - 2 / max(len(pooled), 2)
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
    if signal < layout.FIRST_TRAIT or layout.WISHED <= signal <= layout.INTENSIFIED:
        return 2
    return int(layout.PHRASE_POSITIVE <= signal <= layout.PHRASE_NEGATIVE)
