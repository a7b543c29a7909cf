"""The words' half of a sweep: draw φ from the word counts.

Each φ is a row of gamma draws over their sum. Only ratios matter to a token, so each of two tables
takes 32 bytes a word for a group of four chains:

    ratios        (word, 2, chain) float32: negative's and neutral's draws over positive's
    word counts   (word, 2, chain) integers: tokens in negative, and in negative or neutral

The sums come back as `scales`, by which θ is multiplied instead. The tables end in at least one
blank word, whose ratios are zero. A vector holds four chains for each of a few words.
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
    draw_boosts,
    draw_gammas,
    new_workspace,
)
from spsa_kernels.sampling.lanes import QUADS, by_chain, by_word, evens, interleave, odds
from spsa_kernels.sampling.maths import LANE_NUMBERS, exp, log, maximum, subkey
from spsa_kernels.vectors import (
    LANES,
    Vector,
    convert,
    load_register,
    splat_register,
    store,
    where,
)

BLOCK = BATCH // 12  # words; threads share the vocabulary out in whole blocks
N_SUMS = 7  # of a block: each class's draws, each class's greatest boost, the log-likelihood's part


@inline
def _class_counts(
    word_counts: np.ndarray, frequencies: np.ndarray, word: int
) -> tuple[Vector, Vector, Vector]:
    front, back = load_register(word_counts, 8 * word), load_register(word_counts, 8 * word + LANES)
    first, second = evens(front, back), odds(front, back)
    return first, second - first, by_word(frequencies, word) - second


@inline
def _apply_boosts(work: np.ndarray, start: int, stop: int, shift: Vector) -> Vector:
    """Turn one class's values into draws over exp(shift). Returns the greatest boost by lane."""
    top = splat_register(-np.inf, np.float32)
    for place in range(start, stop, LANES):
        real = load_register(LANE_NUMBERS, 0) < stop - place
        boosts = where(real, load_register(work, BOOSTS + place), -np.inf)
        store(work, VALUES + place, load_register(work, VALUES + place) * exp(boosts - shift))
        top = maximum(top, boosts)
    return top


@inline
def _draws(work: np.ndarray, place: int, real: Vector) -> Vector:
    return where(real, maximum(load_register(work, VALUES + place), LEAST_DRAW), 0)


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
    has_boosts = beta < 1  # No shape is less than beta.
    for group in range(len(ratios)):
        counts, table = word_counts[group], ratios[group]
        phi_key = subkey(subkey(key, group), 2)
        for block in range(first_block, last_block):
            start = block * BLOCK
            size = min(BLOCK, len(frequencies) - start)
            # The workspace holds the block's draws as (class, word, chain).
            for word in range(0, size, QUADS):
                for k, n in enumerate(_class_counts(counts, frequencies, start + word)):
                    store(work, SHAPES + 4 * (k * size + word), convert(n, np.float32) + beta)
            draw_gammas(work, scratch, 12 * size, phi_key, 12 * start)
            if has_boosts:
                draw_boosts(work, 12 * size, phi_key, 12 * start)

            n_real = min(size, n_words - start)
            place = LANES * N_SUMS * (group * sums.shape[1] + block)
            for k in range(3):
                top = splat_register(0, np.float32)
                if has_boosts:
                    shift = by_chain(shifts, 16 * group + 4 * k)
                    top = _apply_boosts(work, 4 * k * size, 4 * (k * size + n_real), shift)
                store(sums, place + LANES * (3 + k), convert(top, np.float64))

            sum0 = sum1 = sum2 = splat_register(0, np.float32)
            logs = splat_register(0, np.float64)
            for word in range(0, size, QUADS):
                real = load_register(LANE_NUMBERS, 0) < 4 * (n_real - word)
                g0, g1 = _draws(work, 4 * word, real), _draws(work, 4 * (size + word), real)
                g2 = _draws(work, 4 * (2 * size + word), real)
                sum0, sum1, sum2 = sum0 + g0, sum1 + g1, sum2 + g2
                g2 = where(real, g2, 1)
                inverse = 1 / g2
                store(table, 8 * (start + word), interleave(g0 * inverse, g1 * inverse))
                frequency = convert(by_word(frequencies, start + word), np.float32)
                logs += convert(frequency * log(g2), np.float64)
            for k, part in enumerate((sum0, sum1, sum2)):
                store(sums, place + LANES * k, convert(part, np.float64))
            store(sums, place + LANES * 6, logs)


@kernel
def normalise(
    sums: np.ndarray, n_tokens: int, shifts: np.ndarray, scales: np.ndarray, log_terms: np.ndarray
) -> bool:
    """Fill `scales` and each chain's part of the log-likelihood, from `draw_words`'s sums.

    Where all of a class's draws were tiny, this sets its shift and returns False: draw again.
    """
    sound = True
    merged = np.empty((N_SUMS, LANES))
    masses = np.empty(3)
    for group in range(len(sums)):
        for row in range(N_SUMS):
            first = LANES * (group * sums.shape[1] * N_SUMS + row)
            total = load_register(sums, first)
            for block in range(1, sums.shape[1]):
                part = load_register(sums, first + LANES * N_SUMS * block)
                total = maximum(total, part) if 3 <= row < 6 else total + part
            store(merged, LANES * row, total)
        for chain in range(4):
            for k in range(3):
                masses[k], top = 0, -np.inf
                for lane in range(chain, LANES, 4):
                    masses[k] += merged[k, lane]
                    top = max(top, merged[3 + k, lane])
                if top < shifts[group, 4 * k + chain] - 8:
                    shifts[group, 4 * k + chain] = top
                    sound = False
            least = min(masses[0], masses[1], masses[2])
            for k in range(4):
                scales[group, 4 * k + chain] = least / masses[min(k, 2)]
            log_terms[4 * group + chain] = -n_tokens * math.log(least)
            for lane in range(chain, LANES, 4):
                log_terms[4 * group + chain] += merged[6, lane]
    return sound
