"""The words that drove each clause's label, which the page marks in its quotes."""

import numpy as np

from spsa.core.ragged import members
from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa.text.vocabulary import offsets_of

# Weighing words takes time, so past this many only the most quotable sentences are weighed.
_MOST_TOKENS_WEIGHED = 1_500_000
# A word drove a label if it moved the log-odds this far, and this much of the most that any did.
_LEAST_PULL, _LEAST_RELATIVE_PULL = 0.5, 0.4


def find_drivers(index: Index, scoring: Scoring, sentences: np.ndarray) -> np.ndarray:
    """By token of these sentences: 1 if it pulled towards negative, 2 towards positive, else 0."""
    lengths = np.diff(index.tokens_by_sentence)[sentences]
    drivers = np.zeros(lengths.sum(), np.uint8)
    merits = np.maximum.reduceat(index.clauses.quotability, index.clauses.by_sentence[:-1])
    order = np.argsort(~merits[sentences], kind="stable")
    weighed = np.sort(order[lengths[order].cumsum() <= _MOST_TOKENS_WEIGHED])
    if len(weighed):
        pull = scoring.token_weights(index.tokens_by_sentence, sentences[weighed])
        clauses = members(index.clauses.by_sentence, sentences[weighed])
        sizes = np.diff(index.tokens.by_clause)[clauses]
        strongest = np.maximum.reduceat(np.abs(pull), offsets_of(sizes)[:-1])
        least = np.maximum(_LEAST_PULL, _LEAST_RELATIVE_PULL * strongest).repeat(sizes)
        drivers[members(offsets_of(lengths), weighed)] = (np.abs(pull) >= least) * (1 + (pull > 0))
    return drivers
