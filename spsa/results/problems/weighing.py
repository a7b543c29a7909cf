"""Correcting the recogniser's guesses by what else is known of the clauses and of the export."""

from typing import NamedTuple

import numpy as np

from spsa.core.ragged import is_first
from spsa.results.problems.recogniser import Guesses, usual_shares

# The export's mix of problems counts as if it had this many more clauses of the usual mix. It
# changes a problem's odds by this power of how much commoner it is here, up to so many times.
_USUAL_CLAUSES, _SHIFT, _MOST_FAVOURED = 100, 0.6, 40
_PLAIN, _SUREST = 0.8, 0.999
# A problem's share of complaints counts as if it had so many more clauses, with the usual share.
_UNSEEN_CLAUSES, _USUAL_COMPLAINTS = 3, 0.7
# A clause belongs to an entry from the first chance on. The entry takes in less likely ones, down
# to the second, as long as the last share of all of its clauses can be expected to belong.
_LIKELY, LEAST_CHANCE, _PRECISION = 0.75, 0.5, 0.86


class Signs(NamedTuple):
    """What is known of each guess's clause without the recogniser."""

    is_complaint: np.ndarray
    has_statement: np.ndarray
    is_confirmed: np.ndarray  # its statement is in a group that is about the guessed problem
    is_glossed: np.ndarray
    is_two_sided: np.ndarray  # it has a word that is as often praise as blame: "cheap"


def adapted(guesses: Guesses) -> Guesses:
    """Fitted to the export's own mix of problems: in a hotel, "no signal" is about the wifi."""
    firsts, usual = is_first(guesses.bags), usual_shares()
    places = firsts.cumsum() - 1
    of_none, found = np.maximum(guesses.of_none[firsts], 1 - _SUREST), guesses.probabilities
    # What is left is spread over problems that are each too unlikely to be a guess.
    of_rest = (1 - np.bincount(places, found) - of_none).clip(0)
    for _ in range(2):
        counts = np.bincount(guesses.problems, found * (found > 0.5), len(usual))
        # One clause is no evidence for itself.
        counts = (counts - 1).clip(0) + _USUAL_CLAUSES * usual
        favour = np.minimum((counts / counts.sum() / usual) ** _SHIFT, _MOST_FAVOURED)
        found = guesses.probabilities * favour.astype(np.float32)[guesses.problems]
        sums = np.bincount(places, found) + np.median(favour) * of_rest + of_none
        found /= sums.astype(np.float32)[places]
    return guesses._replace(probabilities=found)


def chances(alone: Guesses, in_export: np.ndarray, signs: Signs) -> np.ndarray:
    """How likely a reader is to agree with each guess, given it before and after `adapted`."""
    own, complaints = _log_odds(alone.probabilities), _share_of_complaints(alone, signs)
    log_odds = 0.2 * own + 0.3 * _log_odds(in_export) - 0.3 * _log_odds(alone.of_none)
    log_odds += 1.4 * complaints - 1.7
    # A gloss loses much, so there the recogniser counts for less and the labels for more.
    log_odds += signs.is_glossed * (2.4 * (complaints - 1) - 0.15 * own)
    for weight, has in [
        (1.35, signs.is_confirmed),
        (-0.3, ~signs.is_complaint),
        (-0.6, signs.is_glossed & ~signs.has_statement),
        (-0.9, signs.is_two_sided & ~signs.is_confirmed),
        (-1.5, _is_outdone(alone) & ~signs.is_confirmed),
    ]:
        log_odds[has] += weight
    return 1 / (1 + np.exp(-log_odds))


def belonging(chances: np.ndarray) -> np.ndarray:
    """Which clauses go into a problem's entry, of those that have at least the least chance."""
    ordered = np.sort(chances)[::-1]
    means = ordered.cumsum(dtype=float) / np.arange(1, len(ordered) + 1)
    return chances >= ordered[means >= _PRECISION].min(initial=_LIKELY)


def _is_outdone(guesses: Guesses) -> np.ndarray:
    """Whether the clause plainly states another problem. Opposites always get a little."""
    is_plain = guesses.probabilities >= _PLAIN
    return np.isin(guesses.bags, guesses.bags[is_plain]) & ~is_plain


def _share_of_complaints(guesses: Guesses, signs: Signs) -> np.ndarray:
    """Among the guesses for each one's problem. It is low where they mostly mention a topic."""
    clauses = np.bincount(guesses.problems, guesses.probabilities) + _UNSEEN_CLAUSES
    complaints = np.bincount(guesses.problems, guesses.probabilities * signs.is_complaint)
    shares = (complaints + _UNSEEN_CLAUSES * _USUAL_COMPLAINTS) / clauses
    return shares.astype(np.float32)[guesses.problems]


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    probabilities = probabilities.clip(1 - _SUREST, _SUREST)
    return np.log(probabilities / (1 - probabilities))
