"""The documents' half of a sweep: draw each θ, then each token's class.

Chains run in groups of four. A vector over tokens holds four tokens of four chains; a vector over a
document holds three classes of four chains, and four idle lanes. `words.py` describes the tables.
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
    Scratch,
    draw_gammas,
    new_workspace,
)
from spsa_kernels.sampling.lanes import by_chain, evens, first_pair, odds, second_pair
from spsa_kernels.sampling.maths import (
    LANE_NUMBERS,
    LN2,
    MANTISSA_MASK,
    ONE_BITS,
    exp,
    log,
    maximum,
    random_bits,
    subkey,
    uniform,
)
from spsa_kernels.vectors import (
    Vector,
    convert,
    load,
    load8,
    quads,
    splat,
    store,
    view,
    where,
)

# Log-likelihoods are summed as whole multiples of this, so no order of addition changes them.
LOG_UNIT = LN2 / 2**20
_BLOCK = BATCH // 12

_join = quads(0, 1, 2, 3)
_low, _high = quads(0, 1), quads(2, 3)
_next_class, _last_class = quads(1, 2, 0, 0), quads(2, 0, 1, 1)
_shift_in = quads(0, 4, 5, 5)


@inline
def _draw_thetas(
    work: np.ndarray,
    scratch: Scratch,
    prior: np.ndarray,
    counts: np.ndarray,
    start: int,
    stop: int,
    scales: Vector,
    key: np.uint64,
    first_document: int,
) -> None:
    """Leave θ times `scales` in the workspace's SHAPES row, twelve values a document."""
    lanes = load(LANE_NUMBERS, 0)
    for document in range(start, stop):
        last = where(lanes < 8, prior[document, 1], splat(prior[document, 2], np.float32))
        shapes = where(lanes < 4, prior[document, 0], last)
        shapes += convert(load(counts, 12 * document), np.float32)
        store(work, SHAPES + 12 * (document - start), shapes)
    draw_gammas(work, scratch, 12 * (stop - start), key, 12 * (first_document + start))
    for place in range(0, 12 * (stop - start), 12):
        boosts = load(work, BOOSTS + place)
        others = maximum(_next_class(boosts, boosts), _last_class(boosts, boosts))
        draws = load(work, VALUES + place) * exp(boosts - maximum(boosts, others))
        theta = draws / (draws + _next_class(draws, draws) + _last_class(draws, draws))
        store(work, SHAPES + place, maximum(theta, LEAST_DRAW) * scales)


@inline
def _fold(left: Vector, right: Vector) -> Vector:
    """Each chain's total over its four lanes: those of left, of right, of left and of right."""
    halves = evens(left, right) + odds(left, right)
    return evens(halves, halves) + odds(halves, halves)


@inline
def _count(counts: np.ndarray, drawn: tuple[int, int, int, int, Vector, Vector]) -> None:
    """Add four tokens, one by one because they may be the same word."""
    a, b, c, d, first, second = drawn
    front, back = first_pair(first, second), second_pair(first, second)
    store(counts, a, load8(counts, a) + _low(front, front))
    store(counts, b, load8(counts, b) + _high(front, front))
    store(counts, c, load8(counts, c) + _low(back, back))
    store(counts, d, load8(counts, d) + _high(back, back))


@inline
def _draw_classes(
    tokens: np.ndarray,
    begin: int,
    end: int,
    weights: np.ndarray,
    place: int,
    ratios: np.ndarray,
    word_counts: np.ndarray,
    key: np.uint64,
    measure: bool,
) -> tuple[Vector, Vector]:
    """Resample one document's tokens. Returns its class counts and its log-likelihood by lane."""
    negative = by_chain(weights, place)
    neutral = by_chain(weights, place + 4)
    positive = by_chain(weights, place + 8)
    blank = len(ratios) - 8
    positions = load(LANE_NUMBERS, 0)
    n_first = n_second = exponents = splat(0, np.int32)
    mantissas = splat(1, np.float32)
    # Random numbers are made a step early and words counted a step late, so that less has to wait.
    chance = uniform(random_bits(key, positions))
    drawn = blank, blank, blank, blank, n_first, n_second
    for position in range(begin, end, 4):
        at = np.uint64(position)  # Unsigned, so that Numba adds no test for a negative index.
        a = 8 * tokens[at]
        if position + 4 <= end:
            b = 8 * tokens[at + np.uint64(1)]
            c = 8 * tokens[at + np.uint64(2)]
            d = 8 * tokens[at + np.uint64(3)]
        else:
            b = 8 * tokens[position + 1] if position + 1 < end else blank
            c = 8 * tokens[position + 2] if position + 2 < end else blank
            d = blank
        front = _join(load8(ratios, a), load8(ratios, b))
        back = _join(load8(ratios, c), load8(ratios, d))
        negative_ratios = evens(front, back)
        first_edge = negative * negative_ratios
        second_edge = first_edge + neutral * odds(front, back)
        total = second_edge + positive
        pick = chance * total
        positions += 16
        chance = uniform(random_bits(key, positions))
        first = view(pick - first_edge, np.int32) >> 31
        second = view(pick - second_edge, np.int32) >> 31
        n_first += first
        n_second += second
        _count(word_counts, drawn)
        drawn = a, b, c, d, first, second
        if measure:
            # The likelihood is a running product, its exponent moved out before it overflows.
            product = view(mantissas * where(negative_ratios > 0, total, 1), np.int32)
            exponents += product >> 23
            mantissas = view((product & MANTISSA_MASK) | ONE_BITS, np.float32)
    _count(word_counts, drawn)

    running = where(load(LANE_NUMBERS, 0) < 8, _fold(n_first, n_second), end - begin)
    exponents -= 127 * ((end - begin + 3) // 4)
    fractions = convert(convert(log(mantissas) * (1 / LOG_UNIT) + 0.5, np.int32), np.int64)
    counts = running - _shift_in(splat(0, np.int32), running)
    return counts, (convert(exponents, np.int64) << 20) + fractions


@kernel
def sweep_documents(
    tokens: np.ndarray,
    offsets: np.ndarray,
    prior: np.ndarray,
    first_document: int,
    old_counts: np.ndarray,
    ratios: np.ndarray,
    scales: np.ndarray,
    key: np.uint64,
    measure: bool,
    counts: np.ndarray,
    word_counts: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Fill the last three arrays. Each array from `old_counts` on has a row per group of chains.

    Counts are (document, class, chain), flat, with four values of slack. A row of `totals` is
    (class, chain) token counts, then by chain, if `measure`, the documents' part of the
    log-likelihood.
    """
    work, scratch = new_workspace()
    for group in range(len(ratios)):
        theta_key, token_key = subkey(subkey(key, group), 0), subkey(subkey(key, group), 1)
        before, after = old_counts[group], counts[group]
        group_ratios, group_word_counts = ratios[group], word_counts[group]
        for place in range(0, len(group_word_counts), 16):
            store(group_word_counts, place, splat(0, np.int32))
        class_totals = log_likelihood = splat(0, np.int64)
        for start in range(0, len(prior), _BLOCK):
            stop = min(start + _BLOCK, len(prior))
            _draw_thetas(
                work,
                scratch,
                prior,
                before,
                start,
                stop,
                load(scales, 16 * group),
                theta_key,
                first_document,
            )
            for document in range(start, stop):
                drawn, logs = _draw_classes(
                    tokens,
                    offsets[document],
                    offsets[document + 1],
                    work,
                    SHAPES + 12 * (document - start),
                    group_ratios,
                    group_word_counts,
                    subkey(token_key, first_document + document),
                    measure,
                )
                store(after, 12 * document, drawn)
                class_totals += convert(drawn, np.int64)
                log_likelihood += logs
        log_likelihood = _fold(log_likelihood, log_likelihood)
        idle = load(LANE_NUMBERS, 0) > 11
        store(totals, 16 * group, where(idle, log_likelihood, class_totals))


@kernel
def add_counts(sums: np.ndarray, counts: np.ndarray, n_chains: int) -> np.ndarray:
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


@kernel
def naming_weights(prior: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """(group, chain, new class, old class): in LOG_UNITs, how well those counts suit that prior."""
    weights = np.zeros((len(counts), 4, 3, 3), np.int64)
    for group in range(len(counts)):
        for document in range(len(prior)):
            for new in range(3):
                shape = np.float64(prior[document, new])
                base = math.lgamma(shape)
                for lane in range(12):
                    gain = math.lgamma(shape + counts[group, 12 * document + lane]) - base
                    weights[group, lane % 4, new, lane // 4] += np.int64(gain / LOG_UNIT)
    return weights
