"""Gathering the statements that are paraphrases of one another."""

from dataclasses import dataclass

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import is_first
from spsa.results.problems.patterns import find_patterns
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.statements import Statements, attraction
from spsa.results.problems.words import Words

_GENERAL_SHARE = 0.35
_OWN_SHARE = 0.004


@dataclass(eq=False)
class Group:
    """The statements of one problem or strength."""

    statements: Statements
    things: np.ndarray  # the terms that its name may speak of


def count_reviews(words: Words, chosen: np.ndarray) -> int:
    return int(is_first(np.sort(words.reviews[chosen])).sum())


def split_by(keys: np.ndarray, least: float) -> list[np.ndarray]:
    """The rows of each key that at least so many rows have. Keys below zero are left out."""
    rows = np.flatnonzero(keys >= 0)
    order = rows[np.argsort(keys[rows], kind="stable")]
    cuts = np.append(np.flatnonzero(is_first(keys[order])), len(order))
    return [order[cuts[at] : cuts[at + 1]] for at in np.flatnonzero(np.diff(cuts) >= least)]


def group_statements(words: Words, said: Statements, label: int, n_reviews: int, least: int) -> list[Group]:
    rules = quality_rules()
    enough = max(least, _OWN_SHARE * n_reviews)
    uses = words.count_terms()
    general = words.is_thing & (uses >= _GENERAL_SHARE * uses[words.is_thing].max(initial=0))
    if label == NEGATIVE:
        counts = np.bincount(said.things + 1, minlength=words.n_terms + 1)[1:]
        subjects, partners = find_patterns(words, np.flatnonzero((counts >= enough / 3) & ~general & words.is_thing))
        new = ~np.isin(subjects, said.subjects)
        subjects, partners = subjects[new], partners[new]
        more = Statements(partners, subjects, words.terms[subjects], np.zeros(len(subjects), np.uint8))
        n_said = len(said.opinions)
        together, lift = (np.append(one, np.zeros(len(subjects))) for one in attraction(words, said))
        said = Statements(*map(np.concatenate, zip(said, more)))
    else:
        together, lift = attraction(words, said)
        n_said = len(said.opinions)
    is_pattern = np.arange(len(said.opinions)) >= n_said
    things, qualities = said.things, said.qualities
    listed = qualities > VERDICT
    facets = rules.kin[qualities]
    agreeing = words.count_terms(words.labels == label)
    contrary = words.count_terms(words.labels == POSITIVE + NEGATIVE - label)
    pools = np.where(listed & ~rules.partial[qualities], qualities.astype(np.int64), -1)
    pools += np.where(rules.broad[qualities], words.terms[said.opinions].astype(np.int64) << 8, 0)
    is_noun = np.append(words.is_thing, False)[things]
    pool_sizes = np.bincount(qualities)
    of_things = np.bincount(qualities[is_noun], minlength=len(pool_sizes))
    groups = []
    main_things = {}
    for rows in split_by(things, least):
        thing = things[rows[0]]
        counts = np.bincount(facets[rows[listed[rows]]], minlength=MISSING + 1)
        lead, n_listed = counts.argmax(), counts.sum()
        unlisted = rows[~listed[rows]]
        recurring = unlisted[(together[unlisted] >= 3) & (lift[unlisted] >= 40) & (qualities[unlisted] == OTHER)]
        if not words.is_thing[thing]:
            cells = [rows[(facets[rows] == f) & listed[rows] & (lift[rows] >= 20)] for f in np.flatnonzero(counts >= enough) if f != MISSING] if words.is_vague[thing] else []
            loose = np.append(recurring, rows[(facets[rows] == MISSING) & (lift[rows] >= 20)])
            cells += [loose] if len(loose) >= 0.4 * agreeing[thing] else []
        else:
            cells = {f: rows[listed[rows] & (facets[rows] == f)] for f in np.flatnonzero(counts)}
            none = rows[:0]
            verdicts = unlisted[qualities[unlisted] == VERDICT]
            if lead != MISSING and counts[lead] >= 0.6 * n_listed and counts[lead] >= 0.25 * len(unlisted):
                if not general[thing] or rules.whole[lead] and label == NEGATIVE and lift[cells[lead]].mean()>15:
                    cells[lead] = np.append(cells[lead], unlisted)
            elif agreeing[thing] >= 2 * contrary[thing] and len(verdicts) >= 0.1 * agreeing[thing]:
                cells[MISSING] = np.append(cells.get(MISSING, none), unlisted)
            elif general[thing]:
                cells.pop(MISSING, None)
            elif counts[MISSING] >= 0.5 * n_listed:
                cells[MISSING] = np.append(cells.get(MISSING, none), unlisted)
            else:
                cells[MISSING] = np.append(cells.get(MISSING, none), recurring)
            if MISSING in cells and (~is_pattern[cells[MISSING]]).sum() < 0.3 * agreeing[thing] and not general[thing]:
                del cells[MISSING]
            cells = list(cells.values())
        for cell in cells:
            if not len(cell):
                continue
            tally = np.bincount(qualities[cell], minlength=VERDICT + 2)
            tally[: VERDICT + 1] = 0
            quality = tally.argmax()
            stands_alone = tally[quality] and not rules.partial[quality] and not rules.broad[quality]
            stands_alone = stands_alone and (rules.kin[quality] != MISSING or tally[quality] >= 0.5 * len(cell))
            leads = stands_alone and tally[quality] >= 0.45 * of_things[quality] and words.is_thing[thing]
            apart = not words.is_thing[thing] and tally[quality] >= 0.25 * pool_sizes[quality]
            if stands_alone and not apart and (leads or general[thing] or rules.whole[quality] or not words.is_thing[thing]):
                if words.is_thing[thing]:
                    pools[cell] = quality
                if leads:
                    main_things[quality] = thing
            elif len(cell) >= enough and not rules.broad[quality]:
                groups.append(Group(said.take(cell), np.array([thing])))
                pools[cell] = -1
    for rows in split_by(pools, least):
        quality = pools[rows[0]] & 255
        main = np.append(np.flatnonzero(general), main_things.get(quality, -1))
        implicit = ~is_noun[rows] | np.isin(things[rows], main)
        if not rules.whole[quality] and implicit.mean() < 0.4:
            rows = rows[implicit | (lift[rows] >= 10) & (together[rows] >= 3)]
        groups.append(Group(said.take(rows), main[main >= 0]))
    return groups
