"""The default method: rank the texts by their evaluative words, and the words by their texts.

Sharing texts with a seed tells a word's side, but also its topic, and repeating that step drifts
to topics. Sharing neighbours with a seed tells that a word is evaluative, but hardly its side.
So only evaluative words may rank the texts. Constants were chosen on development data in four
domains, from 400 to 50,000 reviews.
"""

import numpy as np

from spsa.orientation.contexts import Profiles
from spsa.orientation.lexicon import Lexicon
from spsa.orientation.passages import Passages
from spsa.orientation.space import principal_axes, unit_rows
from spsa.orientation.words import CommonWords
from spsa.text.function_words import negation_roles
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.text.negation import NEGATOR

ROUNDS = 6
POLE_WORDS = 40  # on each side
EVALUATIVE_WORDS = 500  # The word at this rank has half the say of the first.
STEM_LETTERS = 5


class Bootstrap:
    """One fit. `seeds` and `ratings` give a value for some words and NaN for the others."""

    def __init__(
        self,
        words: CommonWords,
        passages: Passages,
        profiles: Profiles,
        seeds: np.ndarray,
        ratings: np.ndarray,
    ) -> None:
        self.words, self.passages, self.profiles = words, passages, profiles
        self.n_words = len(words.counts)
        self.spread = passages.spread[: self.n_words]
        self.evenness = passages.evenness()
        self.rated = np.isfinite(ratings)
        self.ratings = np.nan_to_num(ratings)
        self.ratings /= abs(self.ratings).max() or 1
        self.given = np.where(np.isfinite(seeds), seeds, self.ratings)
        self.given_profile = self._profile(np.concatenate(self._poles(self.given)))
        self.say = self._evaluativeness(self.given_profile)

    def fit(self, vectors: np.ndarray | None = None) -> Lexicon:
        """`vectors`, a row per word, are one more measure of which words are alike."""
        positive = self._first_guess()
        for round_ in range(ROUNDS):
            scores = self._word_scores(positive)
            if round_:
                low, high = self._poles(scores[: self.n_words] * self.say)
                self.say = self._evaluativeness(
                    self._profile(low) + self._profile(high) + self.given_profile / 2
                )
            say = np.tile(self.say, 2)
            ranks = _quantiles(self.passages.mean(scores * say - self._offset(scores, say)))
            positive = np.clip(2 * ranks - 0.5, 0, 1)
        # The rounds find the axis; the user's words have the last say on its direction.
        if self.passages.log_odds(positive)[: self.n_words] @ self.given < 0:
            positive = 1 - positive
        return self._lexicon(self._smoothed(self._word_scores(positive), vectors))

    def _first_guess(self) -> np.ndarray:
        """Passages lean towards the given words that they hold more often than chance has it."""
        passages = self.passages
        pull = np.append(self.given / (self.spread + 5) ** 0.75, np.zeros(self.n_words))
        lean = passages.mean(pull - pull @ passages.spread / passages.spread.sum())
        # Complaints hold more negators, which steadies a start from a handful of seed hits.
        negators = negation_roles(self.words.vocabulary) == NEGATOR
        hint = passages.mean(np.tile(negators, 2))
        lean = _standardised(lean * np.sqrt(passages.sizes + 10)) - 0.3 * _standardised(hint)
        return np.clip(0.5 + _standardised(lean) / 6, 0, 1)

    def _word_scores(self, positive: np.ndarray) -> np.ndarray:
        """(2V,) log odds, with the user's ratings in their place on the same scale."""
        scores = self.passages.log_odds(positive)
        if self.rated.any():
            own, trust = scores[: self.n_words], self._trust() * self.rated
            ratings = self.ratings * self.spread / (self.spread + 10)
            scale = np.sqrt(_ratio(trust @ own**2, trust @ ratings**2))
            own[self.rated] = scale * ratings[self.rated]
        return scores

    def _trust(self) -> np.ndarray:
        return self.say * np.minimum(self.spread, 50)

    def _poles(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The strongest negative and positive words, favouring the well attested."""
        strength = scores * np.clip(self.spread, 0.5, 200) ** 0.25
        size = min(POLE_WORDS, self.n_words - 1)
        low, high = (np.argpartition(side, size)[:size] for side in (strength, -strength))
        return low[strength[low] < 0], high[strength[high] > 0]

    def _profile(self, rows: np.ndarray) -> np.ndarray:
        return unit_rows(self.profiles.matrix[rows].sum(axis=0))

    def _evaluativeness(self, profile: np.ndarray) -> np.ndarray:
        """(V,) from 0 to 1: how far a word is used like those of this profile."""
        likeness = np.where(self.spread >= 3, self.profiles.matrix @ profile, -1)
        ranks = _quantiles(-likeness) * self.n_words
        return self.evenness**4 / (1 + (ranks / EVALUATIVE_WORDS) ** 2)

    def _offset(self, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """What to take from `scores * weights` for the corpus as a whole to score zero."""
        spread = self.passages.spread
        return weights * ((scores * weights) @ spread / (weights @ spread))

    def _smoothed(self, scores: np.ndarray, vectors: np.ndarray | None) -> np.ndarray:
        """Rare words borrow from similar words, from their neighbours and from their stem."""
        own, negated = np.split(scores, 2)
        matrix = self.profiles.matrix
        sides = np.zeros(self.n_words, np.float32)
        low, high = self._poles(own * np.sqrt(self.say))
        sides[low], sides[high] = -1, 1
        neighbours = np.append(own * self.say, 0).astype(np.float32)[self.profiles.context_rows]
        hints = [matrix @ (matrix.T @ sides) - sides, matrix @ neighbours]
        if vectors is not None:
            hints.append(vectors @ (sides @ vectors))
        trust = self._trust()
        borrowed = sum(hint * _ratio((trust * hint) @ own, trust @ hint**2) for hint in hints)
        doubt = 200 / (self.spread + 200)
        own = own + 1.5 * doubt * borrowed
        own += doubt * _stem_means(self.words.vocabulary, own, self.spread / (self.spread + 30))
        negated = negated - own * 5 / (self.passages.spread[self.n_words :] + 10)
        return np.append(own, negated)

    def _lexicon(self, scores: np.ndarray) -> Lexicon:
        weights = np.tile(self.evenness**2 * (self.say + 0.5), 2)
        # Part of the way only: most corpora really are more positive than negative.
        scores = scores * weights - 0.4 * self._offset(scores, weights)
        points = np.sort(np.concatenate(self._poles(scores[: self.n_words])))
        profiles = self.profiles.matrix[points]
        used = profiles[:, np.unique(profiles.indices)].toarray()
        coordinates = principal_axes(used) if used.size else np.zeros((len(points), 2))
        table = np.ascontiguousarray(scores.reshape(2, -1).T)
        return Lexicon(self.words.vocabulary, table, self.words.counts, points, coordinates)


def _stem_means(vocabulary: Vocabulary, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean score of the other words that begin with the same letters, pulled to zero."""
    long = np.flatnonzero(np.diff(vocabulary.letter_offsets) >= STEM_LETTERS)
    letters = vocabulary.letters[vocabulary.letter_offsets[long, None] + np.arange(STEM_LETTERS)]
    _, stems = np.unique(letters.view(f"U{STEM_LETTERS}").ravel(), return_inverse=True)
    totals, sizes = (
        np.bincount(stems, values)[stems] - values
        for values in ((scores * weights)[long], weights[long])
    )
    means = np.zeros(len(scores))
    means[long] = totals / (sizes + 0.5)
    return means


def _quantiles(values: np.ndarray) -> np.ndarray:
    """Ranks between 0 and 1, shared by equal values."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values))[which]


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0
