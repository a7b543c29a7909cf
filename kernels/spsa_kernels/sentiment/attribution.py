"""Sharing a text's class scores out among its tokens, for explanations."""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.sentiment import layout


@inline
def note_details(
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
def find_gains(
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
        for column in range(layout.N_POOLED):
            gains[column, label] = (
                head[column, label] + per_polarity * head[column, layout.POLARITY]
            )
        gains[layout.LISTED_POSITIVE + weaker, label] += head[layout.MIXED, label]
        for side in range(2):
            if features[layout.LISTED_POSITIVE + side]:
                whole = features[layout.ANY_PRAISE + side] * head[layout.ANY_PRAISE + side, label]
                gains[side, label] += whole / features[layout.LISTED_POSITIVE + side]
        for column in range(layout.N_POOLED):
            gains[column, label] *= evidence
        if n_sentences > 1:
            for column in layout.OPINIONS:
                gains[column, label] *= n_sentences**layout.AGREEMENT_POWER


@inline
def _attribute(
    signals: np.ndarray,
    pooled: np.ndarray,
    gains: np.ndarray,
    parts: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Share one sentence's part of the scores out among its tokens."""
    scale = pooled[layout.SCALE] * pooled[layout.ATTENTION]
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
                    part = pooled[layout.ATTENTION] * pooled[column] * gains[column, label]
                    parts[token, _source(peak), label] += part
                break


@inline
def _source(signal: int) -> int:
    if signal < layout.FIRST_TRAIT or layout.WISHED <= signal < layout.FIRST_CUE:
        return 2
    return int(layout.PAIR_POSITIVE <= signal <= layout.PAIR_NEGATIVE)
