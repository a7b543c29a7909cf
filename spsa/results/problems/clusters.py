"""Clusters of complaints that are alike and unlike all others, found by mean shift from words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.index import Index
from spsa.results.problems.meanings import Meanings, in_blocks, unit
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import run_keys

_MOST_SAMPLED = 30_000  # clauses of any label
# Among fewer distinct wordings than this, the rim of any handful is empty by chance.
_FEWEST_SAMPLED = 5_000
# A word is a seed if it has so many uses outside compliments, if at least this share of all of its
# uses are in complaints, and if at most the last share are in compliments.
_FEWEST_USES, _SEED_COMPLAINTS, _SEED_COMPLIMENTS = 5, 0.35, 0.3
# So many seeds are followed: those nearest to their clauses, weighted by this power of their uses.
_SEEDS, _USES = 200, 0.25
# In each step a centre moves to the mean of the clauses within this cosine. It keeps this much of
# its seed, and turns away by this much from the compliments and from the clauses on its rim.
_STEPS, _WITHIN, _ANCHOR, _AWAY = 3, 0.33, 0.3, 0.2
_RIM = 0.1  # the width of the band of cosines just outside a cluster
# A cluster's edge is the lowest of these cosines at which it stands clear: for each member, there
# are at most so many clauses on its rim, and so many compliments inside.
_EDGES = (0.3, 0.325, 0.35, 0.375, 0.4, 0.425)
_ON_RIM, _COMPLIMENTS = 1.0, 0.12
_FEWEST_WORDINGS = 5


class Cluster(NamedTuple):
    centre: np.ndarray
    edge: float  # the least cosine of a member with the centre
    examples: np.ndarray  # a clause for each of its wordings in the sample
    repeats: np.ndarray  # how many of the export's clauses each example stands for


def find_clusters(index: Index, meanings: Meanings, clauses: np.ndarray) -> list[Cluster]:
    """The clusters among a sample of these clauses, the largest first. They may overlap."""
    if len(clauses) < _FEWEST_SAMPLED:
        return []
    sample = _Sample(index, meanings, clauses)
    if len(sample.clauses) < _FEWEST_SAMPLED:
        return []
    seeds, centres = sample.seeds()
    for _ in range(_STEPS):
        centres = sample.shifted(centres, seeds)
    return sorted(sample.clusters(centres), key=lambda one: -one.repeats.sum())


class _Sample:
    """Distinct wordings, so that one repeated sentence does not pass for many that are alike."""

    def __init__(self, index: Index, meanings: Meanings, clauses: np.ndarray) -> None:
        size, by_clause = min(len(clauses), _MOST_SAMPLED), index.tokens.by_clause
        some = clauses[np.arange(size) * len(clauses) // size]
        lengths = by_clause[some + 1] - by_clause[some]
        wordings, firsts = intern(run_keys(index.tokens.words, by_clause[some], lengths))
        self.meanings, self.clauses = meanings, some[firsts]
        self.repeats = np.bincount(wordings) * (len(clauses) / size)
        self.labels = index.clauses.labels[self.clauses]
        self.vectors = meanings.of_clauses(self.clauses)

    def seeds(self) -> tuple[np.ndarray, np.ndarray]:
        """The vectors of words that compliments seldom use, and the first centre for each."""
        counts, vectors = self.meanings.vocabulary_in(self.clauses)
        uses, complaints, compliments = (
            counts @ (self.repeats * chosen)
            for chosen in (1, self.labels == NEGATIVE, self.labels == POSITIVE)
        )
        is_seed = (complaints >= _SEED_COMPLAINTS * uses) & (uses - compliments >= _FEWEST_USES)
        chosen = np.flatnonzero(is_seed & (compliments <= _SEED_COMPLIMENTS * uses))
        counts, seeds = counts[chosen].multiply(self.labels != POSITIVE).tocsr(), vectors[chosen]
        sums = counts @ self.vectors
        nearness = np.vecdot(sums, seeds) / np.maximum(counts.sum(axis=1), 1)
        best = np.argsort(-nearness * uses[chosen] ** _USES, kind="stable")[:_SEEDS]
        return seeds[best], unit(seeds[best] + unit(sums[best]))

    def shifted(self, centres: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        rows, homes, cosines = self._near(centres, _WITHIN - _RIM)
        is_outside = (cosines < _WITHIN) | (self.labels[rows] == POSITIVE)
        cells = homes + len(centres) * is_outside, rows
        shape = 2 * len(centres), len(self.clauses)
        sums = csr_array((np.ones(len(rows), np.float32), cells), shape) @ self.vectors
        inside, outside = np.split(unit(sums), 2)
        return unit(inside + _ANCHOR * seeds - _AWAY * outside)

    def clusters(self, centres: np.ndarray) -> Iterator[Cluster]:
        all_rows, homes, all_cosines = self._near(centres, _EDGES[0] - _RIM)
        edges = np.array(_EDGES)[:, None]
        for place, centre in enumerate(centres):
            rows, cosines = all_rows[homes == place], all_cosines[homes == place]
            repeats, is_compliment = self.repeats[rows], self.labels[rows] == POSITIVE
            inside = cosines >= edges
            members = inside & ~is_compliment
            sizes, on_rim = members @ repeats, (~inside & (cosines >= edges - _RIM)) @ repeats
            is_clear = (on_rim < _ON_RIM * sizes) & (members.sum(axis=1) >= _FEWEST_WORDINGS)
            is_clear &= (inside & is_compliment) @ repeats <= _COMPLIMENTS * sizes
            if is_clear.any():
                own = rows[members[is_clear.argmax()]]
                yield Cluster(
                    centre, _EDGES[is_clear.argmax()], self.clauses[own], self.repeats[own]
                )

    def _near(self, centres: np.ndarray, least: float) -> tuple[np.ndarray, ...]:
        """The row, the centre and the cosine of each pair that is at least so near."""
        found = []
        for block in in_blocks(np.arange(len(self.clauses))):
            cosines = (self.vectors[block[0] : block[-1] + 1] @ centres.T).ravel()
            cells = np.flatnonzero(cosines >= least)
            rows, homes = np.divmod(cells, len(centres))
            found.append((block[rows], homes, cosines[cells]))
        return tuple(map(np.concatenate, zip(*found, strict=True)))
