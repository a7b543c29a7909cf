"""Sums over the kept sweeps, from which the posterior means of the counts and of φ follow."""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.vectors import Vector, convert, load4, load8, quads, shuffler, store

_negative, _not_positive = quads(0), quads(1)
# These four transpose each half of four vectors of eight, in steps that a processor has.
_low_lanes = shuffler((0, 8, 1, 9, 4, 12, 5, 13))
_high_lanes = shuffler((2, 10, 3, 11, 6, 14, 7, 15))
_low_pairs = shuffler((0, 1, 8, 9, 4, 5, 12, 13))
_high_pairs = shuffler((2, 3, 10, 11, 6, 7, 14, 15))


@inline
def _counts_by_chain(word_counts: np.ndarray, word: int) -> tuple[Vector, Vector, Vector, Vector]:
    """For each chain, four words' tokens in negative, and then in negative or neutral."""
    a, b = load8(word_counts, 8 * word), load8(word_counts, 8 * word + 8)
    c, d = load8(word_counts, 8 * word + 16), load8(word_counts, 8 * word + 24)
    low, high = (_low_lanes(a, b), _low_lanes(c, d)), (_high_lanes(a, b), _high_lanes(c, d))
    return (
        _low_pairs(low[0], low[1]),
        _high_pairs(low[0], low[1]),
        _low_pairs(high[0], high[1]),
        _high_pairs(high[0], high[1]),
    )


@inline
def _add(
    sums: tuple[Vector, Vector, Vector], n: Vector, beta: float, factors: np.ndarray, place: int
) -> tuple[Vector, Vector, Vector]:
    counts, means, squares = sums
    shapes = n + beta
    once, to_mean, to_square = factors[place], factors[place + 1], factors[place + 2]
    return (
        counts + n * once,
        means + shapes * to_mean,
        squares + (shapes * shapes + shapes) * to_square,
    )


@inline
def _load_sums(moments: np.ndarray, place: int) -> tuple[Vector, Vector, Vector]:
    return load4(moments, place), load4(moments, place + 4), load4(moments, place + 8)


@inline
def _store_sums(moments: np.ndarray, place: int, sums: tuple[Vector, Vector, Vector]) -> None:
    store(moments, place, sums[0])
    store(moments, place + 4, sums[1])
    store(moments, place + 8, sums[2])


@kernel
def add_word_moments(
    word_counts: np.ndarray,
    frequencies: np.ndarray,
    n_words: int,
    beta: float,
    totals: np.ndarray,
    n_chains: int,
    first_word: int,
    last_word: int,
    moments: np.ndarray,
) -> None:
    """Add every chain's count, E[φ | counts] and E[φ² | counts] to a run of words in `moments`.

    That is (four words, class, 3 moments, word), flat. The run starts and ends on a multiple of 4.
    """
    factors = np.empty(36)  # (class, chain, moment); zero for a chain that only fills its group
    for group in range(len(word_counts)):
        for lane in range(12):
            mass = totals[group, lane] + n_words * beta
            once = 1.0 if 4 * group + lane % 4 < n_chains else 0.0
            factors[3 * lane], factors[3 * lane + 1] = once, once / mass
            factors[3 * lane + 2] = once / (mass * (mass + 1))
        counts = word_counts[group]
        for word in range(first_word, last_word, 4):
            place = 9 * word
            negative = _load_sums(moments, place)
            neutral, positive = _load_sums(moments, place + 12), _load_sums(moments, place + 24)
            frequency = convert(load4(frequencies, word), np.float64)
            by_chain = _counts_by_chain(counts, word)
            for chain in range(4):
                drawn = by_chain[chain]
                first = convert(_negative(drawn, drawn), np.float64)
                second = convert(_not_positive(drawn, drawn), np.float64)
                negative = _add(negative, first, beta, factors, 3 * chain)
                neutral = _add(neutral, second - first, beta, factors, 12 + 3 * chain)
                positive = _add(positive, frequency - second, beta, factors, 24 + 3 * chain)
            _store_sums(moments, place, negative)
            _store_sums(moments, place + 12, neutral)
            _store_sums(moments, place + 24, positive)


@kernel
def add_document_counts(sums: np.ndarray, counts: np.ndarray, n_chains: int) -> np.ndarray:
    """`sums`, which is flat (document, class), plus every chain's counts."""
    new_sums = np.empty(len(sums), np.int64)
    for group in range(len(counts)):
        source, row = (new_sums if group else sums), counts[group]
        used = min(4, n_chains - 4 * group)
        for place in range(len(sums)):
            total = source[place]
            for chain in range(4):
                total += row[4 * place + chain] * (chain < used)
            new_sums[place] = total
    return new_sums
