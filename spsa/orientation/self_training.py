"""The default method, "bootstrap": score texts by their words and words by their texts, in turn.

A word that shares texts with a seed tends to be on its side, but also on its topic, so repeating
that step alone drifts to topics. A word with the same neighbours as a seed tends to give an opinion
(it is "evaluative"), but may be on either side. So texts are scored by their evaluative words only.

The constants here, in `evidence.py` and in `smoothing.py` were chosen on development data in four
domains, from 400 to 50,000 reviews.
"""

import numpy as np

from spsa.orientation.evidence import WordEvidence, quantile_ranks, safe_ratio
from spsa.orientation.model import OrientationModel
from spsa.orientation.smoothing import smooth_scores
from spsa.orientation.word_sets import SMOOTHING_WORDS, WordSets
from spsa.orientation.word_vectors import principal_axes
from spsa.text.grammar import negation_roles
from spsa_kernels.text.negation import NEGATOR

_ROUNDS = 4
_EXAMPLE_WORDS = 30  # The strongest words of each side, which show what evaluative use looks like.
_MAP_WORDS = 40  # The strongest words of each side, which the map shows.
_NEGATOR_WEIGHT = 0.3  # In the first guess, what a text's negators count beside its seeds.
# How much of a rated text's side comes from its rating. Its words decide the rest.
_REVIEW_RATING_SHARE = 0.5
# The share of the mean score that is taken off. Most corpora really are more positive than not.
_CENTRING = 0.4
# The texts that must hold a rated word for half of each effect: its rating counts, it helps to tell
# whether the ratings suit this domain, and its own log odds count beside its rating.
_RATING_HALF_TEXTS, _AGREEMENT_HALF_TEXTS, _LOG_ODDS_HALF_TEXTS = 10, 200, 50
_MOST_LOG_ODDS_SHARE = 0.7  # The rest of a rated word's score always comes from its rating.


def fit_by_self_training(
    evidence: WordEvidence,
    seeds: np.ndarray,
    ratings: np.ndarray,
    vectors: np.ndarray | None,
    rated: np.ndarray | None = None,
) -> OrientationModel:
    """`seeds` and `ratings` give a value for some words and NaN for the others.

    `rated` is what `rated_positivity` makes of the reviews' own ratings.
    """
    sets, n_words = evidence.sets, evidence.n_words
    ratings = ratings / (abs(np.nan_to_num(ratings)).max() or 1)
    given = np.where(np.isfinite(seeds), seeds, np.nan_to_num(ratings))
    given_rows = np.concatenate(evidence.strongest(given, _EXAMPLE_WORDS))
    given_profile = evidence.joint_profile(given_rows)

    weights = evidence.evaluativeness(given_profile)
    positivity = _with_ratings(_first_positivity(evidence, given), rated)
    for round_ in range(_ROUNDS):
        scores = _word_scores(evidence, weights, positivity, ratings)
        if round_:
            low, high = evidence.strongest(scores[:n_words] * weights, _EXAMPLE_WORDS)
            weights = evidence.evaluativeness(
                evidence.joint_profile(low) + evidence.joint_profile(high) + given_profile
            )
        ranks = quantile_ranks(sets.mean(_centred(sets, scores, weights)))
        # The lowest quarter of the texts counts as wholly negative, the highest as wholly positive.
        positivity = _with_ratings(np.clip(2 * ranks - 0.5, 0, 1), rated)
    # The rounds find two sides; the user's words decide which of them is the positive one.
    if sets.log_odds(positivity)[:n_words] @ given < 0:
        positivity = 1 - positivity

    scores = _word_scores(evidence, weights, positivity, ratings)
    scores = smooth_scores(evidence, weights, scores, vectors)
    # Names and topics are weighed down, and a word that is not evaluative keeps half its score.
    final_weights = evidence.evenness**2 * (weights + 1) / 2
    return _as_model(evidence, _centred(sets, scores, final_weights, _CENTRING))


def _with_ratings(positivity: np.ndarray, rated: np.ndarray | None) -> np.ndarray:
    if rated is None:
        return positivity
    return positivity + _REVIEW_RATING_SHARE * np.nan_to_num(rated - positivity)


def _first_positivity(evidence: WordEvidence, given: np.ndarray) -> np.ndarray:
    """(T,) from 0 to 1: a text leans to the side whose given words it holds more than by chance."""
    sets, frequency = evidence.sets, evidence.sets.document_frequency
    # A common seed counts less each time, or its side would swamp that of a rare seed.
    pull = np.append(given / (evidence.document_frequency + 5) ** 0.75, np.zeros(evidence.n_words))
    from_seeds = sets.mean(pull - pull @ frequency / frequency.sum())
    from_seeds = _standardised(from_seeds * np.sqrt(sets.sizes + SMOOTHING_WORDS))
    # Complaints hold more negators, which steadies a start from a handful of seed hits.
    negators = negation_roles(evidence.words.vocabulary) == NEGATOR
    lean = from_seeds - _NEGATOR_WEIGHT * _standardised(sets.mean(np.tile(negators, 2)))
    return np.clip(0.5 + _standardised(lean) / 6, 0, 1)  # Three standard deviations reach an end.


def _word_scores(
    evidence: WordEvidence, weights: np.ndarray, positivity: np.ndarray, ratings: np.ndarray
) -> np.ndarray:
    """(2V,) log odds, with the user's ratings blended in on the same scale."""
    scores = evidence.sets.log_odds(positivity)
    rated = np.isfinite(ratings)
    if rated.any():
        log_odds, reliability = scores[: evidence.n_words], evidence.reliability(weights) * rated
        ratings = np.nan_to_num(ratings) * evidence.support(_RATING_HALF_TEXTS)
        ratings *= np.sqrt(safe_ratio(reliability @ log_odds**2, reliability @ ratings**2))
        # Ratings that disagree with the texts on common words come from another domain.
        reliability *= evidence.support(_AGREEMENT_HALF_TEXTS)
        norms = np.sqrt((reliability @ log_odds**2) * (reliability @ ratings**2))
        correlation = max(safe_ratio(reliability @ (log_odds * ratings), norms), 0)
        share = min(2 * (1 - correlation**2), _MOST_LOG_ODDS_SHARE)
        shares = share * evidence.support(_LOG_ODDS_HALF_TEXTS)
        log_odds[rated] = (shares * log_odds + (1 - shares) * ratings)[rated]
    return scores


def _centred(
    sets: WordSets, scores: np.ndarray, word_weights: np.ndarray, share: float = 1
) -> np.ndarray:
    """(2V,) weighted scores, less `share` of what would make the whole corpus score zero."""
    weights, frequency = np.tile(word_weights, 2), sets.document_frequency
    mean = (scores * weights) @ frequency / (weights @ frequency)
    return scores * weights - share * (weights * mean)


def _as_model(evidence: WordEvidence, scores: np.ndarray) -> OrientationModel:
    points = np.sort(np.concatenate(evidence.strongest(scores[: evidence.n_words], _MAP_WORDS)))
    profiles = evidence.profiles.matrix[points]
    used = profiles[:, np.unique(profiles.indices)].toarray()
    coordinates = principal_axes(used) if used.size else np.zeros((len(points), 2))
    table = np.ascontiguousarray(scores.reshape(2, -1).T)
    words = evidence.words
    return OrientationModel(words.vocabulary, table, words.counts, points, coordinates)


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)
