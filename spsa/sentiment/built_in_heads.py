"""The weights that turn features into class scores before any label is seen.

`python -m benchmarks heads` refits them.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from spsa_kernels.sentiment import layout

PATH = Path(__file__).with_name("built_in_heads.json")
# One head for each kind of evidence that there may be: word lists, ratings, or both.
KINDS = ("lists", "ratings", "both")
LISTED_FEATURES = [
    *(layout.LISTED_POSITIVE, layout.LISTED_NEGATIVE, layout.WISHED, layout.INTENSIFIED),
    *(layout.FIRST_PEAK + layout.LISTED_POSITIVE, layout.FIRST_PEAK + layout.LISTED_NEGATIVE),
    *(layout.PREDICATED, layout.NAMED, layout.MIXED, layout.ANY_PRAISE, layout.ANY_COMPLAINT),
]
LEARNED_FEATURES = [
    *range(layout.FIRST_TRAIT, layout.PAIR_NEGATIVE + 1),
    *(layout.FIRST_PEAK + layout.LEARNED_POSITIVE, layout.FIRST_PEAK + layout.LEARNED_NEGATIVE),
]
TUNED_FEATURES = [*range(layout.FIRST_TUNED, layout.FIRST_TUNED + 3)]
# Which way each feature may move the odds of negative, and of positive, against neutral; 0: any.
DIRECTIONS = np.zeros((layout.N_FEATURES, 2))
for _positive in (
    *(layout.LISTED_POSITIVE, layout.ANY_PRAISE, layout.LEARNED_POSITIVE, layout.PAIR_POSITIVE),
    *(layout.FIRST_PEAK + layout.LISTED_POSITIVE, layout.FIRST_PEAK + layout.LEARNED_POSITIVE),
):
    DIRECTIONS[_positive : _positive + 2] = [[-1, 1], [1, -1]]
DIRECTIONS[[layout.SIGN, layout.INTENSIFIED, layout.PREDICATED]] = -1, 1
DIRECTIONS[[layout.STRENGTH, layout.SATURATION]] = 1
# What a listed score, a word's learned score and a pair's add to the net polarity.
_POLARITY_WEIGHTS = {"lists": (1.0, 0.0, 0.0), "ratings": (0.8, 1.5, 0.7), "both": (0.8, 1.0, 0.5)}
# In a whole review praise and complaints can cancel out, which single sentences do not teach.
_NEUTRAL_BONUS_OF_A_REVIEW = 0.1
# The largest share of the "both" head in a blend with the "lists" head. A blend carries over to a
# new domain better than either head alone.
MOST_FROM_RATINGS = 0.7


@cache
def built_in_weights() -> dict[str, np.ndarray]:
    """(features, 3) for each kind."""
    return {kind: np.array(rows) for kind, rows in json.loads(PATH.read_text()).items()}


def assemble_heads(
    weights: dict[str, np.ndarray], trusts: Iterable[float], covered: Sequence[bool]
) -> np.ndarray:
    """(languages, features, 4) each language's head, given whether a pack's opinions cover it.

    The less that the ratings taught in a language, the more its pack counts.
    """
    heads = {}
    for kind in KINDS:
        head = heads[kind] = np.column_stack([weights[kind], np.zeros(layout.N_FEATURES)])
        head[TUNED_FEATURES, :3] = np.eye(3)
        head[layout.SEVERAL, :3] = 0, _NEUTRAL_BONUS_OF_A_REVIEW, 0
        positives = [layout.LISTED_POSITIVE, layout.LEARNED_POSITIVE, layout.PAIR_POSITIVE]
        for feature, weight in zip(positives, _POLARITY_WEIGHTS[kind], strict=True):
            head[feature : feature + 2, layout.POLARITY] = weight, -weight
    # Emoji and the user's own list speak in any language.
    heads["ratings"][LISTED_FEATURES] = heads["both"][LISTED_FEATURES]
    gain = MOST_FROM_RATINGS * (heads["both"] - heads["lists"])
    blends = [
        heads["lists"] + trust * gain if has_pack else heads["ratings"]
        for trust, has_pack in zip(trusts, covered, strict=True)
    ]
    return np.array(blends, np.float32)
