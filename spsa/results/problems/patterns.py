"""Pairs of words that complaints keep putting together, whether or not a pack lists them."""

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.memory import release_memory
from spsa.results.problems.counting import best_rows, pair_numbers, totals
from spsa.results.problems.qualities import OTHER, VERDICT
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words
from spsa_kernels.results.statements import STEP, neighbours

_REACH = 7 * STEP
# A pair is a pattern if it is in so many complaints, and in this share of those about its thing;
_FEWEST_COMPLAINTS, _SHARE_OF_THING = 3, 0.025
# if this share of its uses are complaints; and if it is this many times as common as by chance.
_COMPLAINT_SHARE, _LIFT = 0.75, 12


def find_patterns(words: Words, is_sought: np.ndarray) -> Statements:
    """The uses of the sought terms that stand near a word with which they make a complaint."""
    negated = words.usages.negated
    chosen = words.where(is_sought[words.usage_terms] & (words.absent_usages | ~negated))
    release_memory()
    rows, partners = neighbours(chosen, np.ones(len(words.terms), bool), words.places, _REACH)
    uses = chosen[rows]
    forms = 2 * words.usage_terms + negated
    things, others, labels = words.terms[uses], words.by_word(forms)[partners], words.labels[uses]
    pairs = pair_numbers(things, others)
    together, complaints = totals(pairs), totals(pairs, labels == NEGATIVE)
    lifts = together / (totals(things) * words.count(forms, 0)[others] / len(words.terms))
    least = np.maximum(_FEWEST_COMPLAINTS, _SHARE_OF_THING * words.uses_by_label[:, NEGATIVE])
    is_pattern = (complaints >= least[things]) & (complaints >= _COMPLAINT_SHARE * together)
    is_pattern &= (lifts >= _LIFT) & (things != others // 2) & (labels != POSITIVE)
    kept = np.flatnonzero(is_pattern)
    kept = kept[words.found.qualities[words.starts[partners[kept]]] != VERDICT]
    kept = kept[best_rows(uses[kept], complaints[kept])]
    qualities, evidence = np.full(len(kept), OTHER, np.uint8), np.full(len(kept), np.nan)
    return Statements(
        partners[kept], uses[kept], things[kept], qualities, together[kept], lifts[kept], evidence
    )
