"""Gathering the statements that are paraphrases of one another."""

from dataclasses import dataclass

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.problems.counting import split_by
from spsa.results.problems.patterns import find_patterns
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words

_OWN_SHARE = 0.004
LOW, HIGH = -1.2, 0.4


@dataclass(eq=False)
class Group:
    """The statements of one problem or strength."""

    statements: Statements
    things: np.ndarray  # the terms that its name may speak of


def group_statements(words: Words, said: Statements, label: int, least: int) -> list[Group]:
    rules = quality_rules()
    enough = max(least, _OWN_SHARE * len(words.index.reviews))
    general = words.is_general
    said = said.take((said.evidence >= LOW) & ((said.qualities != OTHER) | (words.labels[said.opinions] == label) | (words.scores[said.opinions] < 0)))
    n_said = len(said.opinions)
    agreeing, contrary = words.uses_by_label[:, label], words.uses_by_label[:, POSITIVE + NEGATIVE - label]
    if label == NEGATIVE:
        counts = np.bincount(said.things + 1, minlength=len(general) + 1)[1:]
        more = find_patterns(words, (counts >= enough / 4) & ~general & words.is_thing & (agreeing >= 0.7 * contrary))
        in_pattern = np.append(np.isin(said.subjects, more.subjects), np.ones(len(more.subjects), bool))
        said = Statements(*map(np.concatenate, zip(said, more)))
    else:
        in_pattern = np.zeros(n_said, bool)
    is_pattern = np.arange(len(said.opinions)) >= n_said
    things, qualities, together, lift = said.things, said.qualities, said.together, said.lifts
    listed = qualities > VERDICT
    facets = rules.kin[qualities]
    sure = said.evidence >= HIGH
    pools = np.where(listed & sure & ~rules.partial[qualities], qualities.astype(np.int64), -1)
    pools += np.where(rules.broad[qualities] & (pools >= 0), words.terms[said.opinions].astype(np.int64) << 8, 0)
    is_noun = np.append(words.is_thing, False)[things]
    pool_sizes = np.bincount(qualities[sure], minlength=256)
    of_things = np.bincount(qualities[is_noun], minlength=256)
    inner = words.inner_things[words.wordings[said.opinions]] >= 0
    groups = []
    main_things = {}

    def mentions(rows):
        return len(np.unique(words.clauses[said.subjects[rows]]))

    for rows in split_by(things, least):
        thing = things[rows[0]]
        own = rows[listed[rows]]
        counts = np.bincount(facets[own], minlength=MISSING + 1)
        lead, n_listed = counts.argmax(), counts.sum()
        unlisted = rows[~listed[rows]]
        unlisted = unlisted[~is_pattern[unlisted] | ~np.isin(said.subjects[unlisted], said.subjects[own])]
        recurs = (together[unlisted] >= 3) & (lift[unlisted] >= 30) & (qualities[unlisted] == OTHER)
        recurring = unlisted[recurs & ~is_pattern[unlisted]]
        verdicts = unlisted[(qualities[unlisted] == VERDICT) & (said.evidence[unlisted] > -0.3)]
        wider = np.union1d(verdicts, unlisted[in_pattern[unlisted] | recurs])
        cells = {f: own[(facets[own] == f) & ((said.evidence[own] > -0.4) | in_pattern[own])] for f in np.flatnonzero(counts)}
        failing = cells.pop(MISSING, rows[:0])
        if not words.is_thing[thing]:
            cells = {f: c for f, c in cells.items() if words.is_vague[thing] and len(c) >= 0.1 * agreeing[thing] and lift[c].mean() >= 20}
            failing = np.append(recurring, failing[lift[failing] >= 20])
            if mentions(failing) >= 0.45 * agreeing[thing] and len(recurring) and (words.is_vague[thing] or words.negated[said.opinions[failing]].mean() > 0.5):
                cells[MISSING] = failing
        elif n_listed and lead != MISSING and counts[lead] >= 0.55 * n_listed and counts[lead] >= 0.3 * mentions(wider):
            if not general[thing] or inner[cells[lead]].mean() > 0.2:
                cells[lead] = np.append(cells[lead], wider)
        elif agreeing[thing] >= 2 * contrary[thing] and len(verdicts) >= 0.1 * agreeing[thing] or label == POSITIVE and len(verdicts) >= 0.25 * agreeing[thing] and not general[thing]:
            cells[MISSING] = np.append(failing, wider if not general[thing] else verdicts)
        elif not general[thing]:
            stray = own[in_pattern[own] & (counts[facets[own]] < 0.3 * n_listed) & (facets[own] != MISSING)]
            whole = np.concatenate([failing, wider, stray])
            troubled = agreeing[thing] >= 2 * contrary[thing]
            faults = mentions(whole[~is_pattern[whole]])
            if troubled and mentions(whole) >= 0.5 * agreeing[thing] and faults >= 0.2 * agreeing[thing]:
                cells = {f: np.setdiff1d(c, stray) for f, c in cells.items()} | {MISSING: whole}
            elif mentions(np.append(failing, recurring)) >= 0.3 * agreeing[thing]:
                cells[MISSING] = np.append(failing, recurring)
        for cell in cells.values():
            if not len(cell):
                continue
            tally = np.bincount(qualities[cell], minlength=VERDICT + 2)
            tally[: VERDICT + 1] = 0
            quality = tally.argmax()
            stands_alone = tally[quality] and not rules.partial[quality] and not rules.broad[quality]
            stands_alone = stands_alone and (rules.kin[quality] != MISSING or tally[quality] >= 0.5 * len(cell))
            leads = stands_alone and words.is_thing[thing] and (tally[quality] >= 0.4 * of_things[quality] or inner[cell].sum() >= 0.1 * len(cell))
            apart = not words.is_thing[thing] and tally[quality] >= 0.2 * pool_sizes[quality]
            if stands_alone and not apart and (leads or general[thing] or rules.whole[quality] or not words.is_thing[thing]):
                if leads:
                    pools[cell] = quality
                    main_things.setdefault(quality, []).append(thing)
            elif mentions(cell) >= enough and not (rules.broad[quality] and tally[quality] >= 0.5 * len(cell)):
                groups.append(Group(said.take(cell), np.array([thing])))
                pools[cell] = -1
    for rows in split_by(pools, least):
        quality = pools[rows[0]] & 255
        main = np.append(np.flatnonzero(general), main_things.get(quality, [])).astype(int)
        if pool_sizes[quality] < 0.3 * (qualities == quality).sum():
            continue
        groups.append(Group(said.take(rows), main))
    return groups
