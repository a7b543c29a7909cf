"""Problems that too few statements agree on, but whose clauses make a cluster by meaning."""

from dataclasses import replace

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.problems.clusters import Cluster, find_clusters
from spsa.results.problems.counting import best_rows, pair_numbers, totals
from spsa.results.problems.group import Group
from spsa.results.problems.meanings import directions, evenly, in_blocks, places_in
from spsa.results.problems.qualities import OTHER, VERDICT
from spsa.results.problems.statements import Statements
from spsa.results.problems.widening import PRAISE, Widening
from spsa.results.problems.words import Words
from spsa_kernels.results.statements import STEP

# A problem needs so many clauses, and this many for each review.
_FEWEST_CLAUSES, _LEAST_SHARE = 8, 0.004
# A cluster of verdicts has more than this share of them, or fewer tokens than this in a clause.
_VERDICTS, _FEWEST_TOKENS = 0.28, 4.5
# A cluster is a problem, and no topic or story, if this share of its clauses state one and the same
# quality, and the second share are complaints;
_ONE_QUALITY, _MOSTLY = 0.28, 0.6
# or if this share are complaints, and the next name its thing or the last state some quality.
_NEARLY_ALL, _WITH_THING, _WITH_QUALITY = 0.9, 0.6, 0.4
# From this cosine with its centre on, a word is to the point. A clause's key word is the most so.
_TO_THE_POINT = 0.25
# Less than this share of the key words may be vague or ambiguous. At most the second share may be
# one word, since the uses of a word, such as "wall" or "space", are alike whatever they say.
_UNCLEAR, _ONE_WORD = 0.2, 0.55
_FEWEST_STATEMENTS = 3  # of key words, for a name
# A key word makes a phrase with a neighbour that is so near to it, so many times.
_PHRASE_REACH, _FEWEST_PHRASES = 2 * STEP, 3
# It replaces the groups of whose statements it holds this share, if it is so many times as large.
_HOLDS, _OUTGROWS = 0.5, 1.7
# It takes its clauses from a group whose other clauses are further from it than this cosine, as
# "it leaks" does from "does not work". Nearer groups keep theirs, and must leave it this share.
_APART, _LEFT = 0.3, 0.8
_SAME = 0.8  # the share of its wordings in a larger cluster that makes it the same one
_MOST_EXAMPLES = 500  # for a group's centre


class Discovery:
    """Adds clusters to the widened problems, as new ones or in place of their small beginnings."""

    def __init__(self, words: Words, said: Statements, widening: Widening) -> None:
        self.words, self.said, self.widening = words, said, widening
        self.meanings, self.labels = widening.meanings, widening.labels
        self.least = max(_FEWEST_CLAUSES, _LEAST_SHARE * len(words.index.reviews))
        # (C,) whether each clause has a verdict, and whether it may state a quality.
        self.has_verdict = np.zeros(len(self.labels), bool)
        self.has_verdict[words.clauses[said.opinions[said.qualities == VERDICT]]] = True
        self.has_quality = np.zeros(len(self.labels), bool)
        self.has_quality[words.clauses[said.opinions[said.qualities > VERDICT]]] = True

    def added_to(self, groups: list[Group]) -> list[Group]:
        clusters: list[Cluster] = []
        for cluster in find_clusters(self.words.index, self.meanings, self.widening.candidates):
            # Many seeds end at nearly the same centre.
            is_known = any(
                np.isin(cluster.examples, one.examples).mean() > _SAME for one in clusters
            )
            if not is_known and self._is_problem(cluster):
                clusters.append(cluster)
        for cluster, clauses in zip(clusters, self._members(clusters), strict=True):
            if len(clauses) >= self.least:
                groups = self._placed(cluster.centre, clauses, groups)
        return groups

    def _is_problem(self, cluster: Cluster) -> bool:
        examples, size = cluster.examples, cluster.repeats.sum()
        shares, by_clause = cluster.repeats / size, self.words.index.tokens.by_clause
        if (
            size < self.least
            or shares @ self.has_verdict[examples] > _VERDICTS
            or shares @ (by_clause[examples + 1] - by_clause[examples]) < _FEWEST_TOKENS
            or not self._are_telling(self._key_words(cluster.centre, examples))
        ):
            return False
        complaints = shares @ (self.labels[examples] == NEGATIVE)
        qualities = np.bincount(self.widening.qualities[examples], shares)[VERDICT + 1 :]
        if complaints >= _MOSTLY and qualities.max(initial=0) >= _ONE_QUALITY:
            return True
        things = shares @ (self.meanings.of_nouns(examples) @ cluster.centre >= _TO_THE_POINT)
        is_specific = things >= _WITH_THING or shares @ self.has_quality[examples] >= _WITH_QUALITY
        return bool(complaints >= _NEARLY_ALL and is_specific)

    def _are_telling(self, keys: np.ndarray) -> bool:
        words, terms = self.words, self.words.terms[keys]
        unclear = np.count_nonzero(words.is_vague[terms] | words.is_ambiguous[words.wordings[keys]])
        return bool(unclear < _UNCLEAR * len(keys) and totals(terms).max() <= _ONE_WORD * len(keys))

    def _members(self, clusters: list[Cluster]) -> list[np.ndarray]:
        """Each cluster's clauses in the whole export, without praise and denied faults."""
        if not clusters:
            return []
        clauses = self.widening.candidates
        is_doubted = self.widening.doubts[clauses] >= np.float16(PRAISE)
        centres = np.array([one.centre for one in clusters])
        members: list[list[np.ndarray]] = [[clauses[:0]] for _ in clusters]
        for block in in_blocks(clauses[(self.labels[clauses] != POSITIVE) & ~is_doubted]):
            cosines = centres @ self.meanings.of_clauses(block).T
            for own, cluster, row in zip(members, clusters, cosines, strict=True):
                own.append(block[row >= cluster.edge])
        return list(map(np.concatenate, members))

    def _placed(self, centre: np.ndarray, clauses: np.ndarray, groups: list[Group]) -> list[Group]:
        """The groups with one for these clauses, or as they were if it would add little."""
        is_member = np.zeros(len(self.labels), bool)
        is_member[clauses] = True
        held, others, left = [], [], is_member.copy()
        for group in groups:
            shared, said = is_member[group.clauses], group.statements
            is_taken = is_member[self.words.clauses[said.opinions]]
            if is_taken.mean() >= _HOLDS:
                held.append(group)
            elif shared.any() and self._cosine(group.clauses[~shared], centre) < _APART:
                paraphrases = group.paraphrases[~is_member[group.paraphrases]]
                others.append(
                    replace(group, statements=said.take(~is_taken), paraphrases=paraphrases)
                )
            else:
                left[group.clauses] = False
                others.append(group)
        new = self._group(centre, clauses[left[clauses]], held)
        is_worth = (
            len(new.clauses) >= _OUTGROWS * max(len(one.clauses) for one in held)
            if held
            else len(new.statements.opinions) >= _FEWEST_STATEMENTS
        )
        return [*others, new] if is_worth and left[clauses].mean() >= _LEFT else groups

    def _cosine(self, clauses: np.ndarray, centre: np.ndarray) -> float:
        return directions([evenly(clauses, _MOST_EXAMPLES)], self.meanings.of_clauses)[0] @ centre

    def _group(self, centre: np.ndarray, clauses: np.ndarray, held: list[Group]) -> Group:
        """These groups and clauses as one. The statements of its key words will name it."""
        known = np.concatenate([clauses[:0], *(one.clauses for one in held)])
        keys = self._key_words(centre, np.setdiff1d(clauses, known))
        said = self.said.take(np.isin(self.said.opinions, keys) | np.isin(self.said.subjects, keys))
        # A pairing that only one statement makes would be a chance name.
        said = said._replace(
            subjects=np.where(said.together > 1, said.subjects, said.opinions),
            things=np.where(said.together > 1, said.things, -1),
        ).take((said.together > 1) | np.isin(said.opinions, keys))
        phrases = _phrases_around(self.words, keys)
        group = Group(self.words, said.joined(phrases), np.unique(phrases.things), clauses)
        for one in held:
            group = group.joined(one)
        return group

    def _key_words(self, centre: np.ndarray, clauses: np.ndarray) -> np.ndarray:
        """The word of each clause that is most to the point, if any is."""
        starts, by_clause, keys = self.words.starts, self.words.index.tokens.by_clause, []
        for block in in_blocks(clauses):
            bounds = by_clause[np.array([block, block + 1])]
            # With bounds of another type, the search would copy all of `starts`.
            firsts, ends = starts.searchsorted(bounds.astype(starts.dtype))
            chosen = places_in(firsts, ends - firsts)
            cosines = self.meanings.of_words(chosen) @ centre
            best = best_rows(self.words.clauses[chosen], cosines)
            keys.append(chosen[best[cosines[best] >= _TO_THE_POINT]])
        return np.concatenate(keys)


def _phrases_around(words: Words, keys: np.ndarray) -> Statements:
    """Each of these words with the neighbour that it often has: "constant change"."""
    subjects = np.repeat(keys, 2)
    partners = (subjects + np.tile([-1, 1], len(keys))).clip(0, len(words.terms) - 1)
    gaps = np.abs(words.places[partners].astype(np.int64) - words.places[subjects])
    is_close = (gaps > 0) & (gaps <= _PHRASE_REACH)
    subjects, partners = subjects[is_close], partners[is_close]
    together = totals(pair_numbers(words.terms[subjects], words.terms[partners]))
    kept = best_rows(subjects, together)
    kept = kept[together[kept] >= _FEWEST_PHRASES]
    subjects, unknown = subjects[kept], np.full(len(kept), np.nan)
    qualities = np.full(len(kept), OTHER, np.uint8)
    return Statements(
        partners[kept], subjects, words.terms[subjects], qualities, together[kept], unknown, unknown
    )
