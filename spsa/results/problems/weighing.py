"""Correcting the recogniser's guesses by what else is known of the clauses and of the export."""

from typing import NamedTuple

import numpy as np

from spsa.core.ragged import is_first
from spsa.results.problems.recogniser import Guesses, usual_shares

# The export's mix of problems counts as if it had this many more clauses of the usual mix. It
# changes a problem's odds by this power of how much commoner it is here, up to so many times.
_USUAL_CLAUSES, _SHIFT, _MOST_FAVOURED = 200, 0.75, 15
_SUREST = 0.999
# A clause belongs to an entry from the first chance on. The entry takes in less likely ones, down
# to the second, as long as the last share of all of its clauses can be expected to belong.
_LIKELY, LEAST_CHANCE, _PRECISION = 0.66, 0.45, 0.84


class Signs(NamedTuple):
    """What is known of each guess's clause without the recogniser."""

    is_complaint: np.ndarray
    has_statement: np.ndarray
    is_confirmed: np.ndarray  # its statement is in a group that is about the guessed problem
    is_glossed: np.ndarray
    is_two_sided: np.ndarray  # it has a word that is as often praise as blame: "cheap"


def adapted(guesses: Guesses) -> Guesses:
    """Fitted to the export's own mix of problems: in a hotel, "no signal" is about the wifi."""
    places, usual = is_first(guesses.bags).cumsum() - 1, usual_shares()
    of_none = np.maximum(1 - np.bincount(places, guesses.probabilities), 1 - _SUREST)
    found = guesses.probabilities
    for _ in range(2):
        counts = np.bincount(guesses.problems, found * (found > 0.5), len(usual))
        # One clause is no evidence for itself.
        counts = (counts - 1).clip(0) + _USUAL_CLAUSES * usual
        favour = np.minimum((counts / counts.sum() / usual) ** _SHIFT, _MOST_FAVOURED)
        found = guesses.probabilities * favour.astype(np.float32)[guesses.problems]
        found /= (np.bincount(places, found) + of_none).astype(np.float32)[places]
    return guesses._replace(probabilities=found)


def chances(alone: np.ndarray, in_export: np.ndarray, signs: Signs) -> np.ndarray:
    """How likely a reader is to agree with each guess, given it before and after `adapted`."""
    log_odds = 0.25 * _log_odds(alone) + 0.3 * _log_odds(in_export)
    for weight, has in [
        (1.3, signs.is_confirmed),
        (-0.5, ~signs.is_complaint),
        (-0.2, ~signs.has_statement),
        (-0.5, signs.is_glossed),
        (-0.6, signs.is_glossed & ~signs.has_statement),
        (-1.5, signs.is_two_sided & ~signs.is_confirmed),
    ]:
        log_odds[has] += weight
    return 1 / (1 + np.exp(-log_odds))


def belonging(chances: np.ndarray) -> np.ndarray:
    """Which clauses go into a problem's entry, of those that have at least the least chance."""
    ordered = np.sort(chances)[::-1]
    means = ordered.cumsum(dtype=float) / np.arange(1, len(ordered) + 1)
    return chances >= ordered[means >= _PRECISION].min(initial=_LIKELY)


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    probabilities = probabilities.clip(1 - _SUREST, _SUREST)
    return np.log(probabilities / (1 - probabilities))
