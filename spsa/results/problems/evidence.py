"""Whether an opinion word is meant as its pack lists it: "old carpets", but not "my old phone"."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from spsa.core.memory import release_memory
from spsa.results.problems.counting import pair_numbers, totals
from spsa.results.problems.words import Words
from spsa_kernels.text import roles

GRADING = roles.INTENSIFIER | roles.DIMINISHER | roles.EXCESS
# A pack gives at least this score to a plain opinion, and less to a word that only leans one way.
PLAIN_SCORE = 2
# The least evidence for a statement that a pattern backs, one that its thing backs, and any other.
POSSIBLE, LIKELY, SURE = -1.2, -0.4, 0.5
_WITHOUT_SIGNS = -2.4
# A share counts as if this many more uses had its usual value, so that rare wordings stay modest.
_UNSEEN_USES = 2


def weigh_opinions(
    words: Words, opinions: np.ndarray, kinds: np.ndarray, typical: np.ndarray, label: int
) -> np.ndarray:
    """Roughly the log odds of each. `typical` marks those said of a thing that often draws them."""
    tokens, usages, used = words.index.tokens, words.usages, words.usage_numbers[opinions]
    wordings = 2 * words.usage_wordings + usages.negated
    own, starts, clauses = wordings[used], words.starts[opinions], words.clauses[opinions]
    uses = words.count(wordings, 0)
    is_compared = np.isin(tokens.words[starts - 1], words.comparing)
    release_memory()

    def share_of_uses(marked: np.ndarray, usual: float) -> np.ndarray:
        counts = words.count(wordings, len(uses), marked)
        return ((counts + _UNSEEN_USES * usual) / (uses + _UNSEEN_USES))[own]

    def mean_by(keys: np.ndarray, values: np.ndarray, usual: float) -> np.ndarray:
        return (totals(keys, values) + _UNSEEN_USES * usual) / (totals(keys) + _UNSEEN_USES)

    agrees, earlier = usages.labels == label, words.earlier_roles[opinions]
    is_graded = usages.roles_before & (GRADING | roles.COPULA) > 0
    is_ambiguous = words.is_ambiguous[words.wordings[opinions]]
    closings, reviews = tokens.by_clause[clauses + 1], words.reviews(opinions)
    sizes = np.log(closings - tokens.by_clause[clauses])
    sizes -= sizes.sum() / max(len(sizes), 1)
    is_reworded = totals(pair_numbers(reviews, kinds)) > totals(pair_numbers(reviews, own))
    is_doubted = (earlier & (roles.WISH | roles.NEGATOR) > 0) & ~words.negated[opinions]

    def signs() -> Iterator[tuple[float, np.ndarray]]:
        # What the packs know of the wording.
        yield 0.6, np.abs(words.scores[opinions]) >= PLAIN_SCORE
        yield 0.5, (words.lengths[opinions] > 1) & ~is_ambiguous
        yield -0.6, is_ambiguous
        yield -1.0, is_ambiguous & ~typical & ~is_graded[used]
        # How these reviews use it: opinions are graded, and come in short clauses of their label.
        yield 1.5, share_of_uses(agrees, 0.5)
        yield 1.6, np.sqrt(share_of_uses(is_graded, 0.1))
        yield -1.2, mean_by(own, sizes, 0)
        yield 1.5, mean_by(kinds, typical, 0.2)
        # This use of it.
        yield 0.6, agrees[used]
        yield 0.7, typical
        yield 0.8, is_reworded
        yield 0.5, starts + words.lengths[opinions] >= closings - 1
        yield -0.6, earlier & (roles.WE | roles.YOU) > 0
        yield -1.0, is_doubted
        yield -1.5, is_compared

    return _WITHOUT_SIGNS + reduce(np.add, (weight * sign for weight, sign in signs()))
