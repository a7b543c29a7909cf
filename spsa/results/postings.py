"""The inverted index: for each term, the positions of the tokens that are a form of it."""

from dataclasses import dataclass

import numpy as np

from spsa.core.memory import set_aside


@dataclass(eq=False)
class Postings:
    by_term: np.ndarray  # (V + 1,) offsets into the places
    places: np.ndarray  # (N,) rising within each term

    @classmethod
    def of(cls, words: np.ndarray, word_terms: np.ndarray) -> "Postings":
        """`words` holds each token's word, and `word_terms` each word's term."""
        # Imported here, since a search that only reads the postings starts faster without Numba.
        from spsa_kernels.ragged import count_ids
        from spsa_kernels.results.postings import fill_postings

        uses = np.bincount(word_terms, count_ids(words, len(word_terms)), len(word_terms))
        by_term = np.append(0, uses.astype(np.int64).cumsum())
        places = np.empty(len(words), np.int32 if len(words) < 2**31 else np.int64)
        fill_postings(words, word_terms, by_term, places)
        return cls(by_term, set_aside(places))

    def of_term(self, term: int) -> np.ndarray:
        """The term -1, which no review uses, has no places."""
        return self.places[slice(*self.by_term[term : term + 2]) if term >= 0 else slice(0)]
