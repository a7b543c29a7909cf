"""The innermost loop of a sweep: draw the class of each token of one document.

A vector is one register wide, and holds four chains for each of one, two or four tokens. The draws
are the same at every width. The table gives each word a row that fills one cache line: its eight
ratios and then its eight counts, both as `words.py` describes them.
"""

import numpy as np

from spsa_kernels.jit import inline
from spsa_kernels.sampling.lanes import QUADS, by_chain
from spsa_kernels.sampling.maths import (
    COUNTER_STEP,
    LANE_NUMBERS,
    LN2,
    MANTISSA_MASK,
    ONE_BITS,
    counters,
    log,
    scramble,
    uniform,
)
from spsa_kernels.vectors import (
    LANES,
    Vector,
    all_ones,
    convert,
    load4,
    load8,
    load_register,
    prefetch,
    quads,
    shuffler,
    splat_register,
    store,
    view,
    where,
)

# Log-likelihoods are summed as whole multiples of this, so no order of addition changes them.
LOG_UNIT = LN2 / 2**20
# A rare word's row is far from the processor, so it is asked for this many tokens early.
_LOOK_AHEAD = 16

# The code is written for four tokens. In a narrower register the compiler drops the spare ones.
Rows = tuple[int, int, int, int]
_pair, _fill_register = quads(0, 1), shuffler(range(LANES))
_of_a, _of_b, _of_c, _of_d = (quads(n % QUADS, n % QUADS + QUADS) for n in range(4))
_pad = shuffler(min(lane, LANES) for lane in range(16))
_low, _high = quads(0, 1), quads(2, 3)
_front, _back = quads(0), quads(1)


@inline
def _row(tokens: np.ndarray, position: int) -> int:
    return 16 * tokens[np.uint64(position)]  # Unsigned, so Numba adds no test for a negative index.


@inline
def _gather(table: np.ndarray, rows: Rows, place: int) -> Vector:
    a, b, c, d = rows
    front = _pair(load4(table, a + place), load4(table, b + place))
    back = _pair(load4(table, c + place), load4(table, d + place))
    return view(_fill_register(front, back), np.float32)


@inline
def _draw(
    table: np.ndarray, rows: Rows, weights: tuple[Vector, Vector, Vector], chance: Vector
) -> tuple[Vector, Vector, Vector]:
    """-1 where a token is drawn negative, -1 where it is not positive, and its likelihood."""
    negative, neutral, positive = weights
    first_edge = negative * _gather(table, rows, 0)
    second_edge = first_edge + neutral * _gather(table, rows, 4)
    total = second_edge + positive
    pick = chance * total
    return all_ones(pick < first_edge), all_ones(pick < second_edge), total


@inline
def _count(table: np.ndarray, drawn: tuple[Rows, Vector, Vector]) -> None:
    """Add the tokens one by one, because they may be the same word."""
    (a, b, c, d), first, second = drawn
    store(table, a + 8, load8(table, a + 8) - _of_a(first, second))
    if QUADS > 1:
        store(table, b + 8, load8(table, b + 8) - _of_b(first, second))
    if QUADS > 2:
        store(table, c + 8, load8(table, c + 8) - _of_c(first, second))
        store(table, d + 8, load8(table, d + 8) - _of_d(first, second))


@inline
def _multiply(product: tuple[Vector, Vector], factors: Vector) -> tuple[Vector, Vector]:
    """A running product that keeps its exponents apart, each 127 too high, against overflow."""
    mantissas, exponents = product
    bits = view(mantissas * factors, np.int32)
    return view((bits & MANTISSA_MASK) | ONE_BITS, np.float32), exponents + (bits >> 23)


@inline
def _by_chain_total(vector: Vector) -> Vector:
    padded = _pad(vector, vector ^ vector)
    halves = _low(padded, padded) + _high(padded, padded)
    return _front(halves, halves) + _back(halves, halves)


@inline
def draw_classes(
    tokens: np.ndarray,
    begin: int,
    end: int,
    thetas: np.ndarray,
    place: int,
    table: np.ndarray,
    key: np.uint64,
) -> tuple[Vector, Vector, Vector]:
    """By chain: the negative tokens, those not positive, and the log-likelihood."""
    weights = by_chain(thetas, place), by_chain(thetas, place + 4), by_chain(thetas, place + 8)
    lanes = load_register(LANE_NUMBERS, 0)
    counter = counters(key, lanes)
    n_first = n_second = splat_register(0, np.int32)
    product = splat_register(1, np.float32), n_first
    n_steps, n_left = (end - begin) // QUADS, (end - begin) % QUADS
    last = end - n_left
    ahead = _LOOK_AHEAD if end + _LOOK_AHEAD <= len(tokens) else 0
    # Words are counted a step late, so that the next step need not wait for this one's result.
    blank = len(table) - 16
    drawn = (blank, blank, blank, blank), n_first, n_second
    at = begin
    while at < last:
        for token in range(QUADS):
            prefetch(table, _row(tokens, at + ahead + token))
        rows = _row(tokens, at), _row(tokens, at + 1), _row(tokens, at + 2), _row(tokens, at + 3)
        first, second, total = _draw(table, rows, weights, uniform(scramble(key, counter)))
        counter += LANES * COUNTER_STEP
        _count(table, drawn)
        drawn = rows, first, second
        n_first, n_second = n_first - first, n_second - second
        product = _multiply(product, total)
        at += QUADS
    _count(table, drawn)
    if n_left:
        # The blank word fills the last vector. Its ratios are zero, so it is counted nowhere.
        second_row = _row(tokens, last + 1) if n_left > 1 else blank
        third_row = _row(tokens, last + 2) if n_left > 2 else blank
        rows = _row(tokens, last), second_row, third_row, blank
        first, second, total = _draw(table, rows, weights, uniform(scramble(key, counter)))
        _count(table, (rows, first, second))
        n_first, n_second = n_first - first, n_second - second
        product = _multiply(product, where(lanes < 4 * n_left, total, 1))
        n_steps += 1

    mantissas, exponents = product
    fractions = convert(log(mantissas) * (1 / LOG_UNIT) + 0.5, np.int32)
    whole = convert(_by_chain_total(exponents - 127 * n_steps), np.int64) << 20
    log_likelihood = whole + convert(_by_chain_total(fractions), np.int64)
    return _by_chain_total(n_first), _by_chain_total(n_second), log_likelihood
