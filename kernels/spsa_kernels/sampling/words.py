"""The words' half of a sweep: draw φ from the word counts.

Each φ is a row of gamma draws over their sum. Only ratios matter to a token, so both tables that
tokens touch take 32 bytes a word for a group of four chains:

    ratios        (word, 2, chain) float32: negative's and neutral's draws over positive's
    word counts   (word, 2, chain) integers: tokens in negative, and in negative or neutral

The sums come back as `scales`, by which θ is multiplied instead. The tables end in at least one
blank word, whose ratios are zero. A vector here holds four words of four chains.
"""

import math

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.sampling.gamma import (
    BATCH,
    BOOSTS,
    LEAST_DRAW,
    SHAPES,
    VALUES,
    draw_gammas,
    new_workspace,
)
from spsa_kernels.sampling.lanes import by_chain, by_word, evens, first_pair, odds, second_pair
from spsa_kernels.sampling.maths import LANE_NUMBERS, exp, log, maximum, subkey
from spsa_kernels.vectors import (
    Vector,
    convert,
    load,
    shuffler,
    splat,
    store,
    where,
)

BLOCK = BATCH // 12  # words; threads share the vocabulary out in whole blocks
N_SUMS = 7  # of a block: each class's draws, each class's greatest boost, the log-likelihood's part

_even_lanes, _odd_lanes = shuffler(range(0, 32, 2)), shuffler(range(1, 32, 2))


@inline
def _class_counts(
    word_counts: np.ndarray, frequencies: np.ndarray, word: int
) -> tuple[Vector, Vector, Vector]:
    front, back = load(word_counts, 8 * word), load(word_counts, 8 * word + 16)
    first, second = evens(front, back), odds(front, back)
    return first, second - first, by_word(frequencies, word) - second


@inline
def _draw(work: np.ndarray, place: int, shift: Vector, real: Vector) -> tuple[Vector, Vector]:
    boosts = where(real, load(work, BOOSTS + place), -np.inf)
    draws = maximum(load(work, VALUES + place) * exp(boosts - shift), LEAST_DRAW)
    return where(real, draws, 0), boosts


@kernel
def draw_words(
    word_counts: np.ndarray,
    frequencies: np.ndarray,
    n_words: int,
    beta: float,
    key: np.uint64,
    shifts: np.ndarray,
    first_block: int,
    last_block: int,
    ratios: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Fill a run of blocks in `ratios`, and in `sums`, which is (group, block, N_SUMS, lane).

    Each class's draws are divided by exp of its entry in `shifts`, a flat (group, class, chain).
    """
    work, scratch = new_workspace()
    for group in range(len(ratios)):
        counts, table = word_counts[group], ratios[group]
        for block in range(first_block, last_block):
            start = block * BLOCK
            size = min(BLOCK, len(frequencies) - start)
            for word in range(0, size, 4):
                n0, n1, n2 = _class_counts(counts, frequencies, start + word)
                store(work, SHAPES + 12 * word, convert(n0, np.float32) + beta)
                store(work, SHAPES + 12 * word + 16, convert(n1, np.float32) + beta)
                store(work, SHAPES + 12 * word + 32, convert(n2, np.float32) + beta)
            draw_gammas(work, scratch, 12 * size, subkey(subkey(key, group), 2), 12 * start)

            sum0 = sum1 = sum2 = splat(0, np.float32)
            top0 = top1 = top2 = splat(-np.inf, np.float32)
            logs = splat(0, np.float64)
            for word in range(0, size, 4):
                real = load(LANE_NUMBERS, 0) < 4 * (n_words - start - word)
                g0, boost0 = _draw(work, 12 * word, by_chain(shifts, 16 * group), real)
                g1, boost1 = _draw(work, 12 * word + 16, by_chain(shifts, 16 * group + 4), real)
                g2, boost2 = _draw(work, 12 * word + 32, by_chain(shifts, 16 * group + 8), real)
                sum0, sum1, sum2 = sum0 + g0, sum1 + g1, sum2 + g2
                top0, top1 = maximum(top0, boost0), maximum(top1, boost1)
                top2 = maximum(top2, boost2)
                g2 = where(real, g2, 1)
                inverse = 1 / g2
                store(table, 8 * (start + word), first_pair(g0 * inverse, g1 * inverse))
                store(table, 8 * (start + word) + 16, second_pair(g0 * inverse, g1 * inverse))
                frequency = convert(by_word(frequencies, start + word), np.float32)
                logs += convert(frequency * log(g2), np.float64)
            place = 16 * N_SUMS * (group * sums.shape[1] + block)
            for part in (sum0, sum1, sum2, top0, top1, top2):
                store(sums, place, convert(part, np.float64))
                place += 16
            store(sums, place, logs)


@kernel
def normalise(
    sums: np.ndarray, n_tokens: int, shifts: np.ndarray, scales: np.ndarray, log_terms: np.ndarray
) -> bool:
    """Fill `scales` and each chain's part of the log-likelihood, from `draw_words`'s sums.

    Where all of a class's draws were tiny, this sets its shift and returns False: draw again.
    """
    sound = True
    merged = np.empty((N_SUMS, 16))
    masses = np.empty(3)
    for group in range(len(sums)):
        for row in range(N_SUMS):
            first = 16 * (group * sums.shape[1] * N_SUMS + row)
            total = load(sums, first)
            for block in range(1, sums.shape[1]):
                part = load(sums, first + 16 * N_SUMS * block)
                total = maximum(total, part) if 3 <= row < 6 else total + part
            store(merged, 16 * row, total)
        for chain in range(4):
            for k in range(3):
                masses[k], top = 0, -np.inf
                for lane in range(chain, 16, 4):
                    masses[k] += merged[k, lane]
                    top = max(top, merged[3 + k, lane])
                if top < shifts[group, 4 * k + chain] - 8:
                    shifts[group, 4 * k + chain] = top
                    sound = False
            least = min(masses[0], masses[1], masses[2])
            for k in range(4):
                scales[group, 4 * k + chain] = least / masses[min(k, 2)]
            log_terms[4 * group + chain] = -n_tokens * math.log(least)
            for lane in range(chain, 16, 4):
                log_terms[4 * group + chain] += merged[6, lane]
    return sound


@inline
def _add_neighbours(left: Vector, right: Vector) -> Vector:
    return _even_lanes(left, right) + _odd_lanes(left, right)


@inline
def _add_class(
    moments: np.ndarray, place: int, counts: Vector, beta: float, once: Vector, mass: Vector
) -> None:
    shapes = counts + beta
    mean = shapes * (once / mass)
    square = mean * (shapes + 1) * (1 / (mass + 1))
    folded = _add_neighbours(_add_neighbours(counts * once, mean), _add_neighbours(square, square))
    store(moments, place, load(moments, place) + folded)


@kernel
def add_moments(
    word_counts: np.ndarray,
    frequencies: np.ndarray,
    n_words: int,
    beta: float,
    totals: np.ndarray,
    n_chains: int,
    first_block: int,
    last_block: int,
    moments: np.ndarray,
) -> None:
    """Add every chain's count, E[φ | counts] and E[φ² | counts] to a run of blocks in `moments`.

    That is (four words, class, 3 moments, word), flat, with 4 values of slack after each class.
    """
    for group in range(len(word_counts)):
        counts = word_counts[group]
        used = (load(LANE_NUMBERS, 0) & 3) < n_chains - 4 * group
        once = convert(convert(used, np.int32), np.float64)
        mass0 = convert(by_chain(totals, 16 * group), np.float64) + n_words * beta
        mass1 = convert(by_chain(totals, 16 * group + 4), np.float64) + n_words * beta
        mass2 = convert(by_chain(totals, 16 * group + 8), np.float64) + n_words * beta
        for word in range(first_block * BLOCK, min(last_block * BLOCK, len(frequencies)), 4):
            n0, n1, n2 = _class_counts(counts, frequencies, word)
            _add_class(moments, 12 * word, convert(n0, np.float64), beta, once, mass0)
            _add_class(moments, 12 * word + 16, convert(n1, np.float64), beta, once, mass1)
            _add_class(moments, 12 * word + 32, convert(n2, np.float64), beta, once, mass2)
