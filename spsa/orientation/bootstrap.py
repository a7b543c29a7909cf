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
from spsa_kernels.keys import intern, word_keys
from spsa_kernels.text.negation import NEGATOR

ROUNDS = 4
# Words on each side: that define evaluative use, that others borrow from, and on the map.
POLE_WORDS, LENDING_WORDS, MAP_WORDS = 30, 100, 40
EVALUATIVE_WORDS = 500  # The word at this rank has half the say of the first.
FUNCTION_WORD_SHARE = 0.005  # So has a word that makes up this much of the text.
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
        self.stems = _stems(words.vocabulary)
        self.rated = np.isfinite(ratings)
        self.ratings = np.nan_to_num(ratings)
        self.ratings /= abs(self.ratings).max() or 1
        self.given = np.where(np.isfinite(seeds), seeds, self.ratings)
        self.given_profile = self._profile(np.concatenate(self._poles(self.given, POLE_WORDS)))
        # How much say each word has in ranking the passages.
        self.say = self._evaluativeness(self.given_profile)

    def fit(self, vectors: np.ndarray | None = None) -> Lexicon:
        """`vectors`, a row per word, are one more measure of which words are alike."""
        positive = self._first_guess()
        for round_ in range(ROUNDS):
            scores = self._word_scores(positive)
            if round_:
                low, high = self._poles(scores[: self.n_words] * self.say, POLE_WORDS)
                self.say = self._evaluativeness(
                    self._profile(low) + self._profile(high) + self.given_profile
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
        """(2V,) log odds, with the user's ratings blended in on the same scale."""
        scores = self.passages.log_odds(positive)
        if self.rated.any():
            own, trust = scores[: self.n_words], self._trust() * self.rated
            ratings = self.ratings * self._attested(10)
            ratings *= np.sqrt(_ratio(trust @ own**2, trust @ ratings**2))
            # Ratings that disagree with the texts on common words come from another domain.
            trust *= self._attested(200)
            sizes = np.sqrt((trust @ own**2) * (trust @ ratings**2))
            agreement = max(_ratio(trust @ (own * ratings), sizes), 0)
            kept = min(2 * (1 - agreement**2), 0.7) * self._attested(50)
            own[self.rated] = (kept * own + (1 - kept) * ratings)[self.rated]
        return scores

    def _attested(self, half: float) -> np.ndarray:
        """(V,) from 0 to 1, and a half for a word found in `half` passages."""
        return self.spread / (self.spread + half)

    def _trust(self) -> np.ndarray:
        return self.say * np.minimum(self.spread, 50)

    def _poles(self, scores: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The strongest negative and positive words, favouring the well attested."""
        strength = scores * np.clip(self.spread, 0.5, 200) ** 0.25
        size = min(size, self.n_words - 1)
        low, high = (np.argpartition(side, size)[:size] for side in (strength, -strength))
        return low[strength[low] < 0], high[strength[high] > 0]

    def _profile(self, rows: np.ndarray) -> np.ndarray:
        return unit_rows(self.profiles.matrix[rows].sum(axis=0))

    def _evaluativeness(self, profile: np.ndarray) -> np.ndarray:
        """(V,) from 0 to 1: how far a word is used like those of this profile."""
        likeness = np.where(self.spread >= 3, self.profiles.matrix @ profile, -1)
        ranks = _quantiles(-likeness) * self.n_words
        commonness = self.words.counts / max(FUNCTION_WORD_SHARE * self.words.counts.sum(), 50)
        return self.evenness**4 / (1 + (ranks / EVALUATIVE_WORDS) ** 2) / (1 + commonness**2)

    def _offset(self, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """What to take from `scores * weights` for the corpus as a whole to score zero."""
        spread = self.passages.spread
        return weights * ((scores * weights) @ spread / (weights @ spread))

    def _smoothed(self, scores: np.ndarray, vectors: np.ndarray | None) -> np.ndarray:
        """Rarer words borrow from similar words, from their neighbours and from their stem."""
        counted, negated = np.split(scores, 2)
        doubt = 1 - self._attested(np.sqrt(len(self.passages.sizes)))
        # Profiles are noise in a small corpus, and worth more than the counts in a large one.
        worth = 2 * min(self.passages.holds.nnz / 7e6, 1) ** 0.2
        own = counted
        for _ in range(2):
            own = counted + worth * doubt * self._borrowed(own, counted, vectors)
            own += doubt * _stem_means(self.stems, own, self._attested(30))
        negated = negated - own * 5 / (self.passages.spread[self.n_words :] + 10)
        return np.append(own, negated)

    def _borrowed(
        self, scores: np.ndarray, counted: np.ndarray, vectors: np.ndarray | None
    ) -> np.ndarray:
        """What the other words' `scores` suggest for each word, regressed on the log odds."""
        matrix = self.profiles.matrix
        sides = np.zeros(self.n_words, np.float32)
        low, high = self._poles(scores * np.sqrt(self.say), LENDING_WORDS)
        sides[low], sides[high] = -1, 1
        # Fuller profiles overlap more with any other, which says nothing about their side.
        alike = (matrix @ (matrix.T @ sides) - sides) / np.minimum(self.spread + 3, 500) ** 0.25
        neighbours = np.append(scores * self.say, 0).astype(np.float32)[self.profiles.context_rows]
        hints = [alike, matrix @ neighbours]
        if vectors is not None:
            hints.append(vectors @ (sides @ vectors))
        trust = self._trust()
        slopes = [_ratio((trust * hint) @ counted, trust @ hint**2) for hint in hints]
        borrowed = np.array(slopes) @ np.array(hints) * 2.4 / len(hints)
        # Capped, or a tight group of near-synonyms would lift itself above all other words.
        cap = 1.5 * np.sqrt(trust @ borrowed**2 / trust.sum())
        return cap * np.tanh(borrowed / (cap or 1))

    def _lexicon(self, scores: np.ndarray) -> Lexicon:
        weights = np.tile(self.evenness**2 * (self.say + 1) / 2, 2)
        # Part of the way only: most corpora really are more positive than negative.
        scores = scores * weights - 0.4 * self._offset(scores, weights)
        points = np.sort(np.concatenate(self._poles(scores[: self.n_words], MAP_WORDS)))
        profiles = self.profiles.matrix[points]
        used = profiles[:, np.unique(profiles.indices)].toarray()
        coordinates = principal_axes(used) if used.size else np.zeros((len(points), 2))
        table = np.ascontiguousarray(scores.reshape(2, -1).T)
        return Lexicon(self.words.vocabulary, table, self.words.counts, points, coordinates)


def _stems(vocabulary: Vocabulary) -> np.ndarray:
    """(V,) a number shared by the words that begin with the same letters; a short one is alone."""
    long = np.flatnonzero(np.diff(vocabulary.letter_offsets) >= STEM_LETTERS)
    letters = vocabulary.letters[vocabulary.letter_offsets[long, None] + np.arange(STEM_LETTERS)]
    keys = vocabulary.keys.copy()
    keys[long] = word_keys(letters.ravel(), np.arange(len(long) + 1) * STEM_LETTERS)
    return intern(keys)[0]


def _stem_means(stems: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean score of the other words with the same stem, pulled to zero."""
    totals, sizes = (np.bincount(stems, part)[stems] - part for part in (scores * weights, weights))
    return totals / (sizes + 0.5)


def _quantiles(values: np.ndarray) -> np.ndarray:
    """Ranks between 0 and 1, shared by equal values."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values))[which]


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0
