"""The default method's last step: a rare word borrows its score from words that are like it."""

import numpy as np

from spsa.orientation.evidence import WordEvidence, safe_ratio
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.keys import intern, word_keys

_PASSES = 2  # The second pass borrows from scores that the first has improved.
_LENDING_WORDS = 100  # The strongest words of each side, from which similar words borrow.
_STEM_LETTERS = 5  # Words that agree in this many first letters count as forms of one word.
_STEM_HALF_TEXTS = 30  # A form found in this many texts lends with half weight.
_STEM_SMOOTHING = 0.5  # Weight of an extra form with score zero, so one rare form lends little.
# Profiles are noise in a small corpus and beat the counts in a large one. Their weight grows with
# the (text, word) pairs, by this power, and reaches its most at this many.
_PROFILE_WEIGHT, _PROFILE_POWER, _PROFILE_FULL_PAIRS = 2, 0.2, 7e6
_HINT_GAIN = 2.4  # Regression on noisy log odds shrinks the hints; this scales their mean back.
_BORROWED_CAP = 1.5  # The most that a word can borrow, in root mean squares of what all borrow.
# A negated word starts from the opposite of the plain word's score: by this share if it was never
# seen negated, and by half as much once it was in this many texts.
_NEGATED_SHARE, _NEGATED_HALF_TEXTS = 0.5, 10


def smooth_scores(
    evidence: WordEvidence, weights: np.ndarray, scores: np.ndarray, vectors: np.ndarray | None
) -> np.ndarray:
    """(2V,) `scores`, plus what similar words, neighbouring words and other forms suggest.

    `weights` is each word's evaluativeness. `vectors`, a row per word, also tell which are similar.
    """
    sets = evidence.sets
    log_odds, negated = np.split(scores, 2)
    rarity = 1 - evidence.support(np.sqrt(len(sets.sizes)))
    corpus_size = min(sets.matrix.nnz / _PROFILE_FULL_PAIRS, 1)
    profile_weight = _PROFILE_WEIGHT * corpus_size**_PROFILE_POWER
    stems = _stems(evidence.words.vocabulary)
    plain = log_odds
    for _ in range(_PASSES):
        borrowed = _borrowed(evidence, weights, plain, log_odds, vectors)
        plain = log_odds + profile_weight * rarity * borrowed
        plain += rarity * _stem_means(stems, plain, evidence.support(_STEM_HALF_TEXTS))
    negated_texts = sets.document_frequency[evidence.n_words :]
    opposite = (
        plain * (_NEGATED_SHARE * _NEGATED_HALF_TEXTS) / (negated_texts + _NEGATED_HALF_TEXTS)
    )
    return np.append(plain, negated - opposite)


def _borrowed(
    evidence: WordEvidence,
    weights: np.ndarray,
    scores: np.ndarray,
    log_odds: np.ndarray,
    vectors: np.ndarray | None,
) -> np.ndarray:
    """(V,) what the other words' `scores` suggest for each word, on the scale of the log odds."""
    profiles, context_rows = evidence.profiles
    sides = np.zeros(evidence.n_words, np.float32)
    negative, positive = evidence.strongest(scores * np.sqrt(weights), _LENDING_WORDS)
    sides[negative], sides[positive] = -1, 1
    # A common word's profile overlaps more with any other, which says nothing about its side.
    fullness = np.minimum(evidence.document_frequency + 3, 500) ** 0.25
    from_similar = (profiles @ (profiles.T @ sides) - sides) / fullness
    from_neighbours = profiles @ np.append(scores * weights, 0).astype(np.float32)[context_rows]
    hints = [from_similar, from_neighbours]
    if vectors is not None:
        hints.append(vectors @ (sides @ vectors))
    reliability = evidence.reliability(weights)
    slopes = [safe_ratio((reliability * hint) @ log_odds, reliability @ hint**2) for hint in hints]
    borrowed = np.array(slopes) @ np.array(hints) * _HINT_GAIN / len(hints)
    # Without a cap, a tight group of near-synonyms would lift itself above all other words.
    cap = _BORROWED_CAP * np.sqrt(reliability @ borrowed**2 / reliability.sum())
    return cap * np.tanh(borrowed / (cap or 1))


def _stems(vocabulary: Vocabulary) -> np.ndarray:
    """(V,) a number shared by the words that begin with the same letters; a short one is alone."""
    long = np.flatnonzero(np.diff(vocabulary.letter_offsets) >= _STEM_LETTERS)
    letters = vocabulary.letters[vocabulary.letter_offsets[long, None] + np.arange(_STEM_LETTERS)]
    keys = vocabulary.keys.copy()
    keys[long] = word_keys(letters.ravel(), np.arange(len(long) + 1) * _STEM_LETTERS)
    return intern(keys)[0]


def _stem_means(stems: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(V,) the smoothed, weighted mean score of the other words with the same stem."""
    totals, sizes = (np.bincount(stems, part)[stems] - part for part in (scores * weights, weights))
    return totals / (sizes + _STEM_SMOOTHING)
