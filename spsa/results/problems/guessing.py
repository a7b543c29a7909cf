"""Putting an export's clauses to the recogniser of common problems."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spsa.core.classes import POSITIVE
from spsa.core.memory import release_memory, set_aside
from spsa.core.ragged import all_owners, owners
from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.problems.bags import Bags, can_be_bagged, read_bags
from spsa.results.problems.recogniser import Guesses, recognise
from spsa.results.scoring import Scoring

_LONGEST = 45  # words; so many could be about anything


@dataclass(eq=False)
class ClauseReader:
    """Reads clauses, and runs of their tokens, in every language that has a glossary."""

    index: Index
    scoring: Scoring
    rows: np.ndarray  # the vocabulary's `vector_rows`

    def guesses(self) -> Guesses:
        """For each clause that is no compliment. `bags` holds the clauses."""
        found = []
        for start, stop in self.scoring.blocks:
            guesses = Guesses.joined(self._guesses_in(start, stop))
            found.append(guesses.take(np.argsort(guesses.bags, kind="stable")))
            release_memory()
        return Guesses(*map(set_aside, Guesses.joined(found)))

    def stating(self, problem: int, runs: Matches, code: str) -> np.ndarray:
        """The probability that each run of tokens, read alone, states the problem."""
        bounds = np.column_stack([runs.starts, runs.starts + runs.lengths]).ravel().astype(np.int64)
        guesses = recognise(self._bags(bounds, np.arange(0, len(bounds), 2), code))
        guesses = guesses.take(guesses.problems == problem)
        return np.bincount(guesses.bags, guesses.probabilities, len(runs.starts))

    def commonest_language(self, clauses: np.ndarray) -> tuple[np.ndarray, str]:
        """Those of some clauses that are in the commonest language that it reads, and its code."""
        codes = self.scoring.languages[owners(self.index.clauses_by_review, clauses)]
        code = Counter(filter(can_be_bagged, codes.tolist())).most_common(1)[0][0]
        return clauses[codes == code], code

    @cached_property
    def is_read(self) -> np.ndarray:
        """(C,) whether each clause is in a language that it reads."""
        codes, places = np.unique(self.scoring.languages, return_inverse=True)
        by_review = np.array(list(map(can_be_bagged, codes.tolist())))[places]
        return by_review.repeat(np.diff(self.index.clauses_by_review))

    def _bags(self, offsets: np.ndarray, runs: np.ndarray, code: str) -> Bags:
        return read_bags(self.scoring.corpus, offsets, runs, code, self.rows)

    def _guesses_in(self, start: int, stop: int) -> Iterator[Guesses]:
        index, languages = self.index, self.scoring.languages[start:stop]
        by_review = index.clauses_by_review[start : stop + 1]
        clauses, reviews = np.arange(by_review[0], by_review[-1]), all_owners(by_review)
        is_open = index.clauses.labels[clauses] != POSITIVE
        is_open &= index.clauses.says_something[clauses]
        for code in filter(can_be_bagged, np.unique(languages).tolist()):
            own = clauses[is_open & (languages == code)[reviews]]
            bags = self._bags(index.tokens.by_clause, own, code)
            short = np.flatnonzero(np.diff(bags.offsets) <= _LONGEST)
            guesses = recognise(bags.take(short), self.scoring.n_jobs)
            yield guesses._replace(bags=own[short].astype(np.int32)[guesses.bags])
