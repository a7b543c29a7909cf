"""Whether an opinion word is meant as its pack lists it: "old carpets", but not "my old phone"."""

import numpy as np

from spsa.results.problems.counting import pair_numbers, totals
from spsa.results.problems.wordings import listed
from spsa.results.problems.words import Words
from spsa_kernels.text import roles

GRADING = roles.INTENSIFIER | roles.DIMINISHER | roles.EXCESS
# The least evidence for a statement that a pattern backs, that its thing backs, and that stands alone.
POSSIBLE, LIKELY, SURE = -1.2, -0.4, 0.5
PLAIN_SCORE = 2


def weigh_opinions(
    words: Words, opinions: np.ndarray, kinds: np.ndarray, typical: np.ndarray, label: int
) -> np.ndarray:
    """Log odds for each opinion. `typical` marks those said of a thing that often draws them."""
    tokens = words.index.tokens
    starts, clauses, negated = (
        words.starts[opinions],
        words.clauses[opinions],
        words.negated[opinions],
    )
    wordings = 2 * words.wordings + words.negated
    own = wordings[opinions]
    uses = np.bincount(wordings)[own]

    def usual(marked: np.ndarray, prior: float) -> np.ndarray:
        """The share of all uses of each opinion's wording that are marked."""
        counts = np.bincount(wordings[marked], minlength=own.max(initial=0) + 1)
        return (counts[own] + 2 * prior) / (uses + 2)

    is_graded = words.roles_before & (GRADING | roles.COPULA) > 0
    earlier = words.earlier_roles[opinions]
    is_ambiguous = words.is_ambiguous[words.wordings[opinions]]
    is_sure = typical | is_graded[opinions]
    comparing = {
        word
        for code in words.index.reviews.columns["language"].names
        if code
        for word in listed(code, "comparing")
    }
    is_compared = np.isin(
        tokens.words[starts - 1], [tokens.forms.ids.get(word, -1) for word in comparing]
    )
    sizes = np.log(np.diff(tokens.by_clause))
    return (
        -2.4
        + 0.6 * (words.labels[opinions] == label)
        + 0.6 * (np.abs(words.scores[opinions]) >= PLAIN_SCORE)
        + 1.5 * usual(words.labels == label, 0.5)
        + 1.6 * np.sqrt(usual(is_graded, 0.1))
        - 1.2 * (totals(own, sizes[clauses] - sizes[clauses].mean()) / (totals(own) + 3))
        + 1.5 * (totals(kinds, typical) + 0.6) / (totals(kinds) + 3)
        + 0.7 * typical
        + 0.5 * ((words.lengths[opinions] > 1) & ~is_ambiguous)
        + 0.8
        * (
            totals(pair_numbers(words.reviews(opinions), kinds))
            > totals(pair_numbers(words.reviews(opinions), own))
        )
        + 0.5 * (starts + words.lengths[opinions] >= tokens.by_clause[clauses + 1] - 1)
        - 0.6 * (earlier & (roles.WE | roles.YOU) > 0)
        - 1.0 * ((earlier & (roles.WISH | roles.NEGATOR) > 0) & ~negated)
        - 1.5 * is_compared
        - is_ambiguous * np.where(is_sure, 0.6, 1.6)
    )
