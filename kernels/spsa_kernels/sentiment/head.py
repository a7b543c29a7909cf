"""From tokens to a text's features, its class scores, and each token's part in them."""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.attribution import find_gains, note_details
from spsa_kernels.sentiment.signals import add_tuned, fetch_ahead, match_sentence, read_sentence
from spsa_kernels.text.codes import PUNCTUATION
from spsa_kernels.text.phrases import MOST_PARTIAL
from spsa_kernels.text.roles import CONTRAST
from spsa_kernels.vectors import convert, load, load4, shuffler, splat, store, where

# In a text of several sentences, one without polarity counts this much and a strong one 1 more.
BASE_ATTENTION = 0.15
# Unhappy reviewers still find things to praise, so a complaint says more about the whole.
COMPLAINT_ATTENTION = 1.3
# Evidence grows with the root of a sentence's length; past this it is a bounded average.
LONGEST_SENTENCE = 50.0
FIRST_OPINION = 2.0  # With this factor, one plain opinion in a short sentence nearly saturates.
_SCORES_WITHOUT_EVIDENCE = (0.0, 0.1, 0.0)  # All but even, and neutral for want of a reason.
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
    `notes`. `model` is the language's (phrases, learned tables, tuned class scores, head for
    a sentence, head for a long review).
    `details` takes what `spsa.sentiment.head.Details` describes.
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
    pooled = np.zeros((most_sentences, layout.POOLED_ROW), np.float32)
    features = np.empty(layout.POOLED_ROW, np.float32)
    scratch = found, np.empty(2 * MOST_PARTIAL, np.int64), signals, weights, pooled, features
    arrays = block, tokens, words, notes, model, scratch
    room = np.empty((layout.N_POOLED, 3), np.float32), np.empty(4), np.empty_like(model[3])
    _score_each(languages, language, arrays, room, probabilities, evidence, details)


@inline
def _score_each(
    languages: np.ndarray,
    language: int,
    arrays: tuple,
    room: tuple[np.ndarray, np.ndarray, np.ndarray],
    probabilities: np.ndarray,
    evidence: np.ndarray,
    details: tuple[np.ndarray, ...] | None,
) -> None:
    """The loop over the texts. It stands apart because here no array's references are counted."""
    block, tokens, words, notes, model, scratch = arrays
    text_offsets, pooled, features = block[3], scratch[4], scratch[5]
    (gains, scores, blended), (sentence_head, review_head) = room, model[3:]
    for text in range(len(languages)):
        if languages[text] == language:
            evidence[text] = _read_text(block, tokens, text, words, notes, model, scratch)
            n_sentences = text_offsets[text + 1] - text_offsets[text]
            polarity = _pool_text(pooled, n_sentences, sentence_head, features)
            head = sentence_head
            if features[layout.SEVERAL]:
                _blend(sentence_head, review_head, features[layout.SEVERAL], blended)
                head = blended
            _class_scores(features, head, evidence[text], scores)
            _softmax(scores, probabilities, text)
            if details is not None:
                find_gains(features, polarity, head, gains, n_sentences, evidence[text])
                note_details(block, text, scratch, scores, gains, details)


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
    _, kinds, sentence_offsets, text_offsets = block
    phrases, learned, tuned, head, _ = model
    found, partial, signals, weights, pooled, _ = scratch
    first, pack, evidence = text_offsets[text], (words, phrases), False
    start = sentence_offsets[first]
    own = tokens[start:]
    for sentence in range(first, text_offsets[text + 1]):
        a, b = sentence_offsets[sentence] - start, sentence_offsets[sentence + 1] - start
        later = min(sentence + 2, len(sentence_offsets) - 1)
        fetch_ahead(tokens, start + b, sentence_offsets[later], words, notes, learned)
        turns = match_sentence(own, a, b, pack, found, partial) & CONTRAST != 0
        evidence |= read_sentence(own, a, b, pack, notes, learned, found, turns, signals, weights)
        if len(tuned) > 1:
            evidence |= add_tuned(own, a, b, notes, tuned, found[3], signals, weights)
        _pool_sentence(signals[a:b], kinds[start + a : start + b], head, pooled[sentence - first])
    return evidence


@inline
def _blend(first: np.ndarray, second: np.ndarray, share: float, blended: np.ndarray) -> None:
    for place in range(0, 4 * layout.N_FEATURES, 4):
        row = load4(first, place)
        store(blended, place, row + (load4(second, place) - row) * share)


@inline
def _class_scores(
    features: np.ndarray, head: np.ndarray, evidence: bool, scores: np.ndarray
) -> None:
    """`scores` takes the three class scores, and a fourth number that means nothing."""
    totals = convert(load4(head, 0) * features[0], np.float64)
    for feature in range(1, layout.N_FEATURES):
        totals += convert(load4(head, 4 * feature) * features[feature], np.float64)
    store(scores, 0, totals)
    if not evidence:
        scores[0], scores[1], scores[2] = _SCORES_WITHOUT_EVIDENCE


@inline
def _softmax(scores: np.ndarray, probabilities: np.ndarray, text: int) -> None:
    highest = max(scores[0], scores[1], scores[2])
    a, b, c = np.exp(scores[0] - highest), np.exp(scores[1] - highest), np.exp(scores[2] - highest)
    probabilities[text, 0] = a / (a + b + c)
    probabilities[text, 1] = b / (a + b + c)
    probabilities[text, 2] = c / (a + b + c)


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
    pooled[layout.SCALE] = scale
    lean = _squash(_polarity(pooled, head))
    pooled[layout.ATTENTION] = BASE_ATTENTION + max(lean, -COMPLAINT_ATTENTION * lean)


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
        total += pooled[sentence, layout.ATTENTION]
    low = middle = high = splat(0, np.float32)
    length = 0.0
    for sentence in range(n_sentences):
        share, row = (
            np.float32(pooled[sentence, layout.ATTENTION] / total),
            sentence * layout.POOLED_ROW,
        )
        low, middle = low + share * load(pooled, row), middle + share * load(pooled, row + 16)
        high = high + share * load(pooled, row + 32)
        pooled[sentence, layout.ATTENTION] = share
        length += share * (1 - 4 * pooled[sentence, layout.SCALE])
    store(features, 0, low)
    store(features, 16, middle)
    store(features, 32, high)
    features[layout.LENGTH] = length
    if n_sentences > 1:
        for column in layout.OPINIONS:
            features[column] *= n_sentences**layout.AGREEMENT_POWER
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
