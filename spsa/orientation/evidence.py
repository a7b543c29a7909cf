"""What the texts show of each word before any has a side: how common it is and how it is used."""

import numpy as np

from spsa.core.vectors import unit_rows
from spsa.orientation.contexts import Profiles
from spsa.orientation.word_sets import WordSets
from spsa.orientation.words import CommonWords

_HALF_WEIGHT_RANK = 500  # The word at this rank of similarity is half as evaluative as the first.
# So is a word that makes up this share of the text, like "the", if that is this many times or more.
_FUNCTION_WORD_SHARE, _FUNCTION_WORD_COUNT = 0.005, 50
_PROFILE_MIN_TEXTS = 3  # The profile of a word in fewer texts is too thin to compare.
_RELIABLE_TEXTS = 50  # More texts than this make a word's log odds no more reliable.
_STRONGEST_TEXTS = 200  # More texts than this do not help a word to be among the strongest.


class WordEvidence:
    """The counts and profiles of V words, and the measures that every step takes from them."""

    def __init__(self, words: CommonWords, sets: WordSets, profiles: Profiles) -> None:
        self.words, self.sets, self.profiles = words, sets, profiles
        self.n_words = len(words.counts)
        self.document_frequency = sets.document_frequency[: self.n_words]
        self.evenness = sets.evenness()

    def support(self, half_texts: float) -> np.ndarray:
        """(V,) rises from 0 to 1 with the texts that hold a word, and is 0.5 at `half_texts`."""
        return self.document_frequency / (self.document_frequency + half_texts)

    def reliability(self, evaluativeness: np.ndarray) -> np.ndarray:
        """(V,) each word's weight where another measure is fitted to the words' log odds."""
        return evaluativeness * np.minimum(self.document_frequency, _RELIABLE_TEXTS)

    def strongest(self, scores: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of up to `size` negative and `size` positive words, favouring common ones."""
        strength = scores * np.clip(self.document_frequency, 0.5, _STRONGEST_TEXTS) ** 0.25
        size = min(size, self.n_words - 1)
        low, high = (np.argpartition(side, size)[:size] for side in (strength, -strength))
        return low[strength[low] < 0], high[strength[high] > 0]

    def joint_profile(self, rows: np.ndarray) -> np.ndarray:
        """The typical neighbours of these words taken together."""
        return unit_rows(self.profiles.matrix[rows].sum(axis=0))

    def evaluativeness(self, profile: np.ndarray) -> np.ndarray:
        """(V,) from 0 to 1: how surely each word gives an opinion, be it good or bad.

        It is high for a word that is used like the opinion words of `profile`, is not repeated
        within texts as a topic is, and is not as common as a function word.
        """
        comparable = self.document_frequency >= _PROFILE_MIN_TEXTS
        similarity = np.where(comparable, self.profiles.matrix @ profile, -1)
        ranks = quantile_ranks(-similarity) * self.n_words
        counts = self.words.counts
        commonness = counts / max(_FUNCTION_WORD_SHARE * counts.sum(), _FUNCTION_WORD_COUNT)
        return self.evenness**4 / (1 + (ranks / _HALF_WEIGHT_RANK) ** 2) / (1 + commonness**2)


def quantile_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks between 0 and 1, shared by equal values."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values))[which]


def safe_ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0
