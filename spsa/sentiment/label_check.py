"""Refusing labels in which negative and positive are swapped.

The check is made once, on all of a user's labels. Made on every fold of an evaluation, it would
sooner or later refuse one by luck.
"""

import numpy as np

from spsa.core.classes import CLASSES, NEUTRAL
from spsa.core.errors import InputError
from spsa.text.scorer import Passages, Scorer

# Labels are refused as swapped if over three quarters oppose what the model is sure of, and tossing
# a coin would do so less than once in a thousand times. Noisy labels oppose well under half.
_SURE, _MOST_OPPOSED_SHARE, _CHANCE = 0.6, 0.75, 0.001


def check_labels(scorer: Scorer, texts: list[str], codes: np.ndarray) -> None:
    """Refuse labels that mostly say the opposite of what the scorer is sure of: swapped ones."""
    from scipy.special import bdtrc

    before = scorer.with_labels([], []).score_passages(Passages(texts))
    clear = (before.codes != NEUTRAL) & (before.probabilities.max(axis=1) > _SURE)
    judged = clear & (codes != NEUTRAL)
    opposed = np.flatnonzero(judged & (codes != before.codes))
    n, n_opposed = int(judged.sum()), len(opposed)
    if n_opposed > _MOST_OPPOSED_SHARE * n and bdtrc(n_opposed - 1, n, 0.5) < _CHANCE:
        row = opposed[before.probabilities[opposed].max(axis=1).argmax()]
        raise InputError(
            f"The labels run against the reviews: {n_opposed:,} of the {n:,} labelled sentences"
            f" that clearly praise or complain have the opposite label, such as {texts[row]!r:.80},"
            f" labelled {CLASSES[codes[row]]}. Check whether negative and positive are swapped."
        )
