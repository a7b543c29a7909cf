"""The documents' half of a sweep: draw each θ, then each token's class.

Chains run in groups of four. A vector over a document holds three classes of four chains, and four
idle lanes.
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
    aligned_memory,
    draw_boosts,
    draw_gammas,
    new_workspace,
)
from spsa_kernels.sampling.maths import LANE_NUMBERS, exp, maximum, subkey
from spsa_kernels.sampling.tokens import LOG_UNIT, draw_classes
from spsa_kernels.vectors import (
    Vector,
    convert,
    load,
    load4,
    load8,
    quads,
    splat,
    splat8,
    store,
    view,
    where,
)

_BLOCK = BATCH // 12
_next_class, _last_class = quads(1, 2, 0, 0), quads(2, 0, 1, 1)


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
    first_position = 12 * (first_document + start)
    draw_gammas(work, scratch, 12 * (stop - start), key, first_position)
    draw_boosts(work, 12 * (stop - start), key, first_position)
    for place in range(0, 12 * (stop - start), 12):
        boosts = load(work, BOOSTS + place)
        others = maximum(_next_class(boosts, boosts), _last_class(boosts, boosts))
        draws = load(work, VALUES + place) * exp(boosts - maximum(boosts, others))
        theta = draws / (draws + _next_class(draws, draws) + _last_class(draws, draws))
        store(work, SHAPES + place, maximum(theta, LEAST_DRAW) * scales)


@inline
def _add(totals: np.ndarray, place: int, by_chain: Vector) -> None:
    store(totals, place, load4(totals, place) + by_chain)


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
    counts: np.ndarray,
    word_counts: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Fill the last three arrays. Each array from `old_counts` on has a row per group of chains.

    Counts are (document, class, chain), flat, with four values of slack. A row of `totals` is
    (class, chain) token counts, then by chain the documents' part of the log-likelihood.
    """
    work, scratch = new_workspace()
    table = aligned_memory(2 * ratios.shape[1]).view(np.int32)
    for group in range(len(ratios)):
        theta_key, token_key = subkey(subkey(key, group), 0), subkey(subkey(key, group), 1)
        before, after = old_counts[group], counts[group]
        group_ratios, group_word_counts = ratios[group], word_counts[group]
        for place in range(0, len(group_ratios), 8):
            store(table, 2 * place, view(load8(group_ratios, place), np.int32))
            store(table, 2 * place + 8, splat8(0, np.int32))
        store(totals, 16 * group, splat(0, np.int64))
        for start in range(0, len(prior), _BLOCK):
            stop = min(start + _BLOCK, len(prior))
            if offsets[start] == offsets[stop]:  # Without tokens, θ bears on nothing.
                after[12 * start : 12 * stop] = 0
                continue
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
                begin, end = offsets[document], offsets[document + 1]
                first, second, log_likelihood = draw_classes(
                    tokens,
                    begin,
                    end,
                    work,
                    SHAPES + 12 * (document - start),
                    table,
                    subkey(token_key, first_document + document),
                )
                for k, drawn in enumerate((first, second - first, end - begin - second)):
                    store(after, 12 * document + 4 * k, drawn)
                    _add(totals, 16 * group + 4 * k, convert(drawn, np.int64))
                _add(totals, 16 * group + 12, log_likelihood)
        for place in range(0, len(group_word_counts), 8):
            store(group_word_counts, place, load8(table, 2 * place + 8))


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
