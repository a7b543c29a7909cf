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
    places = firsts.cumsum(dtype=np.int32) - 1
    of_none, found = np.maximum(guesses.of_none[firsts], 1 - _SUREST), guesses.probabilities
    # What is left is spread over problems that are each too unlikely to be a guess.
    of_rest = (1 - np.bincount(places, found) - of_none).clip(0)
    for _ in range(2):
        counts = _by_problem(guesses, found * (found > 0.5))
        # One clause is no evidence for itself.
        counts = (counts - 1).clip(0) + _USUAL_CLAUSES * usual
        favour = np.minimum((counts / counts.sum() / usual) ** _SHIFT, _MOST_FAVOURED)
        found = guesses.probabilities * favour.astype(np.float32)[guesses.problems]
        sums = np.bincount(places, found) + np.median(favour) * of_rest + of_none
        found /= sums.astype(np.float32)[places]
    return guesses._replace(probabilities=found)


def chances(alone: Guesses, in_export: np.ndarray, signs: Signs) -> np.ndarray:
    """How likely a reader is to agree with each guess, given it before and after `adapted`."""
    # A gloss loses much, so there the recogniser counts for less and the labels for more.
    glossed = signs.is_glossed.astype(np.float32)
    log_odds = _log_odds(alone.probabilities) * (0.2 - 0.15 * glossed)
    log_odds += (_share_of_complaints(alone, signs) - 1) * (1.4 + 2.4 * glossed) - 0.3
    log_odds += 0.3 * _log_odds(in_export)
    log_odds -= 0.3 * _log_odds(alone.of_none)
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
    has_plain = np.zeros(guesses.bags.max(initial=0) + 1, bool)
    has_plain[guesses.bags[is_plain]] = True
    return has_plain[guesses.bags] & ~is_plain


def _share_of_complaints(guesses: Guesses, signs: Signs) -> np.ndarray:
    """Among the guesses for each one's problem. It is low where they mostly mention a topic."""
    clauses = _by_problem(guesses, guesses.probabilities) + _UNSEEN_CLAUSES
    complaints = _by_problem(guesses, guesses.probabilities * signs.is_complaint)
    return ((complaints + _UNSEEN_CLAUSES * _USUAL_COMPLAINTS) / clauses)[guesses.problems]


def _by_problem(guesses: Guesses, values: np.ndarray) -> np.ndarray:
    """Sums, without the two 64-bit copies of a large export's guesses that `bincount` makes."""
    sums = np.zeros(len(usual_shares()), values.dtype)
    np.add.at(sums, guesses.problems, values)
    return sums


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    odds = probabilities.clip(1 - _SUREST, _SUREST)
    odds /= 1 - odds
    return np.log(odds, out=odds)
