"""Whether the chains can be trusted: R-hat, effective sample size and agreement on the classes."""

from dataclasses import dataclass

import numpy as np

from spsa.sampling.renaming import totals_by_naming

R_HAT_LIMIT = 1.05
TRACES = ("log_likelihood", "negative_share", "neutral_share", "positive_share")
_FEWEST_DRAWS = 4


@dataclass
class Diagnostics:
    """R-hat and effective sample size by trace; None where there are too few draws to tell."""

    r_hat: dict[str, float | None]
    effective_sample_size: dict[str, float | None]
    burn_in: int
    n_sweeps: int  # after the burn-in
    n_chains: int
    chains_agree: bool  # on which class is which

    @property
    def converged(self) -> bool:
        return all(value is not None and value < R_HAT_LIMIT for value in self.r_hat.values())


def by_trace(values: np.ndarray) -> dict[str, float | None]:
    pairs = zip(TRACES, values, strict=True)
    return {name: float(value) if np.isfinite(value) else None for name, value in pairs}


def r_hat(draws: np.ndarray) -> np.ndarray:
    """Split R-hat of each trace in `draws`, which is (draws, chains, traces)."""
    if len(draws) < _FEWEST_DRAWS:
        return np.full(draws.shape[2], np.nan)
    within, pooled = _variances(_halves(draws))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(pooled > 0, np.sqrt(pooled / within), 1.0)


def effective_sample_size(draws: np.ndarray) -> np.ndarray:
    """Over all chains, by Geyer's initial monotone sequence. `draws` is as for `r_hat`."""
    if len(draws) < _FEWEST_DRAWS:
        return np.full(draws.shape[2], np.nan)
    halves = _halves(draws)
    length, total = len(halves), halves[..., 0].size
    within, pooled = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=0), 2 * length, axis=0)
    covariance = np.fft.irfft((np.abs(spectrum) ** 2).mean(axis=1), axis=0)[:length] / length
    correlation = 1 - (within - covariance) / np.where(pooled > 0, pooled, 1)
    correlation[0] = 1
    pairs = correlation[: length - 1 : 2] + correlation[1::2]
    time = 2 * np.minimum.accumulate(pairs).clip(0).sum(axis=0) - 1
    return np.where(pooled > 0, total / np.maximum(time, 1 / np.log10(total)), total)


def _halves(draws: np.ndarray) -> np.ndarray:
    """Each chain as two, so that drift shows as disagreement. A constant trace becomes zero."""
    half = len(draws) // 2
    return np.concatenate([draws[:half], draws[-half:]], axis=1) - draws[0, 0]


def _variances(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    within = draws.var(axis=0, ddof=1).mean(axis=0)
    return within, within * (1 - 1 / len(draws)) + draws.mean(axis=0).var(axis=0, ddof=1)


def chains_agree(word_counts: np.ndarray) -> bool:
    """Whether no chain fits the first one clearly better once its classes are renamed.

    `word_counts` is (chains, 3, words): each chain's mean counts.
    """
    roots = np.sqrt(word_counts)
    sizes = word_counts.sum(axis=2)
    for chain, size in zip(roots[1:], sizes[1:], strict=True):
        distances = sizes[0, :, None] + size - 2 * np.einsum("kw,lw->kl", roots[0], chain)
        costs = totals_by_naming(distances)
        # The margin ignores classes that differ by no more than sampling noise.
        if costs[0] > 1.25 * costs.min() + 1:
            return False
    return True
