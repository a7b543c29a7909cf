"""The paper's uncollapsed Gibbs sampler, from documents and a schedule to a posterior."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from spsa.core.arguments import check_whole
from spsa.core.errors import FitWarning, InputError
from spsa.core.progress import progress
from spsa.core.shards import Shards
from spsa.sampling import diagnostics
from spsa.sampling.chains import Chains
from spsa.sampling.diagnostics import R_HAT_LIMIT, Diagnostics
from spsa.sampling.shard_steps import Documents

__all__ = ["Documents", "Posterior", "Schedule", "sample_posterior"]

_SWEEPS_PER_RENAMING = 50  # in the burn-in

# The limits of an automatic run. A draw is a sweep that thinning keeps.
_FIRST_BURN_IN = range(8, 49)
_SWEEPS_OF_NO_RISE = 3
_FEWEST_DRAWS = 16
_MOST_DRAWS = (128, 512, 2048)


@dataclass
class Schedule:
    """How long to sample. None picks that length: until R-hat is under 1.05, or up to a cap."""

    n_chains: int = 4
    burn_in: int | None = None
    n_sweeps: int | None = None  # after the burn-in
    thin: int = 1

    def __post_init__(self) -> None:
        for name, least in ("n_chains", 1), ("burn_in", 0), ("n_sweeps", 1), ("thin", 1):
            value = getattr(self, name)
            if value is None and name in ("burn_in", "n_sweeps"):
                continue
            check_whole(name, value, least)
            setattr(self, name, int(value))


@dataclass(eq=False)
class Posterior:
    phi: np.ndarray  # (3, V) means
    phi_std: np.ndarray  # (3, V) standard deviations
    word_counts: np.ndarray  # (3, V) mean number of each word's tokens in each class
    theta: Shards  # (D, 3) means a shard
    diagnostics: Diagnostics


def sample_posterior(
    shards: Shards,
    n_words: int,
    beta: float,
    schedule: Schedule,
    seed: int,
    *,
    n_jobs: int | None = None,
    verbose: bool | None = None,
) -> Posterior:
    """Sample φ and θ given shards of `Documents`. Neither the cuts nor `n_jobs` change a bit."""
    if not isinstance(beta, Real) or not 1e-9 <= beta <= 1e9:
        raise InputError(f"beta must be a positive number, from 1e-9 to 1e9, not {beta!r}.")
    if n_words < 1:
        raise InputError("There are no words to learn from.")
    chains = Chains(shards, int(n_words), float(beta), schedule.n_chains, seed, n_jobs)
    burn_in, n_sweeps = schedule.burn_in, schedule.n_sweeps
    total = None if burn_in is None or n_sweeps is None else burn_in + n_sweeps
    with progress("Sampling", total, verbose) as advance:
        burn_in = _follow(schedule, chains, advance)

    traces = chains.traces()
    report = Diagnostics(
        diagnostics.by_trace(diagnostics.r_hat(traces)),
        diagnostics.by_trace(diagnostics.effective_sample_size(traces)),
        burn_in,
        chains.n_sweeps - burn_in,
        schedule.n_chains,
        diagnostics.chains_agree(chains.word_counts_by_chain()),
    )
    _warn_of_doubts(report)
    word_counts, phi, squares = chains.word_moments()
    return Posterior(phi, np.sqrt((squares - phi**2).clip(0)), word_counts, chains.theta(), report)


def _follow(schedule: Schedule, chains: Chains, advance: Callable[[float], None]) -> int:
    """Run the chains to the end of the schedule, and return the length of the burn-in."""
    thin = schedule.thin

    def run(n_sweeps: int, keep: bool) -> None:
        for sweep in range(n_sweeps):
            chains.sweep(keep and (n_sweeps - 1 - sweep) % thin == 0)
            if not keep and sweep and sweep % _SWEEPS_PER_RENAMING == 0:
                chains.rename_classes()
            advance(1)

    def converges(most_draws: int) -> bool:
        while chains.n_kept < most_draws:
            more = max(_FEWEST_DRAWS - chains.n_kept, chains.n_kept // 8)
            run(thin * min(more, most_draws - chains.n_kept), keep=True)
            if np.all(diagnostics.r_hat(chains.traces()) < R_HAT_LIMIT):
                return True
        return False

    if schedule.burn_in is None:
        _settle(chains, advance)
        # A stretch that fails to converge becomes burn-in for a longer one.
        for most_draws in _MOST_DRAWS:
            if chains.n_kept:
                chains.rename_classes()
            burn_in = chains.n_sweeps
            chains.forget()
            if converges(most_draws):
                break
    else:
        run(burn_in := schedule.burn_in, keep=False)
        if schedule.n_sweeps is None:
            converges(_MOST_DRAWS[-1])
    if schedule.n_sweeps is not None:
        burn_in = chains.n_sweeps
        chains.forget()
        run(schedule.n_sweeps, keep=True)
    return burn_in


def _settle(chains: Chains, advance: Callable[[float], None]) -> None:
    """Sweep until the log-likelihood has stopped rising by more than the chains differ."""
    means = []
    while chains.n_sweeps < _FIRST_BURN_IN[-1]:
        by_chain = chains.sweep(keep=False)
        means.append(by_chain.mean())
        advance(1)
        if chains.n_sweeps in _FIRST_BURN_IN and (
            means[-1] - means[-1 - _SWEEPS_OF_NO_RISE] <= by_chain.std(ddof=1)
        ):
            return


def _warn_of_doubts(report: Diagnostics) -> None:
    worst = max((value for value in report.r_hat.values() if value is not None), default=1)
    if not report.chains_agree:
        message = (
            "The chains disagree on which class is which, so the model is a blur of them. The "
            "labels and ratings are too weak to hold the classes: try a lower gamma."
        )
    elif worst >= R_HAT_LIMIT:
        message = (
            f"The chains did not converge in {report.burn_in + report.n_sweeps:,} sweeps: R-hat "
            f"is {worst:.2f}, and should be under {R_HAT_LIMIT}. Try more burn_in and n_sweeps."
        )
    else:
        return
    warnings.warn(message, FitWarning, stacklevel=3)
