"""E[θ | words] with φ fixed, by Gaussian quadrature on the simplex.

The likelihood of n tokens is a polynomial of degree n in θ, so a grid of n/2 + 1 nodes a side gives
the exact answer. Longer texts keep a grid of fixed size, moved to where their posterior lies.
"""

from functools import lru_cache

import numpy as np

from spsa.core.errors import InputError
from spsa.core.shards import thread_map
from spsa_kernels.sampling.quadrature import integrate

# Nodes a side, and the most tokens each serves: exactly up to 46, and to 1e-5 beyond.
_SIDES = (4, 8, 12, 16, 24, 32, 48)
_MOST_TOKENS = np.array([6, 14, 22, 30, 80, 130, 280])
_ZOOM_SIDES = (20, 48)  # A coarse grid finds the place cheaply.
_NEGLIGIBLE_MASS = 1e-12
_EDGE = 1e-9  # No node is nearer 0 or 1, which keeps the kernel's products in range.
_TOKENS_PER_TASK = 50_000

Interval = tuple[float, float]
Rule = tuple[np.ndarray, np.ndarray]  # nodes, and the binary logarithms of their weights
_WHOLE = (0.0, 1.0)


def expected_theta(
    tokens: np.ndarray,
    offsets: np.ndarray,
    phi: np.ndarray,
    alpha: float,
    n_jobs: int | None = None,
) -> np.ndarray:
    """(texts, 3) posterior means of θ under a Dirichlet(alpha) prior. Ids of -1 are skipped."""
    return _posterior(tokens, offsets, phi, float(alpha), np.empty((0, 3)), n_jobs)


def token_sentiments(
    tokens: np.ndarray, offsets: np.ndarray, phi: np.ndarray, alpha: float
) -> np.ndarray:
    """(tokens, 3) probabilities of each token's class given its text; zeros for an id of -1.

    Over a text's n known tokens, `(alpha + their sum) / (3 * alpha + n)` is its `expected_theta`.
    """
    sentiments = np.zeros((len(tokens), 3))
    _posterior(tokens, offsets, phi, float(alpha), sentiments, 1)
    return sentiments


def _posterior(
    tokens: np.ndarray,
    offsets: np.ndarray,
    phi: np.ndarray,
    alpha: float,
    sentiments: np.ndarray,
    n_jobs: int | None,
) -> np.ndarray:
    tokens = np.ascontiguousarray(tokens, np.int32)
    offsets = np.ascontiguousarray(offsets, np.int64)
    phi = np.ascontiguousarray(phi, np.float64)
    if phi.shape[0] != 3 or tokens.max(initial=-1) >= phi.shape[1]:
        raise InputError("phi must have three rows, and a column for every token id.")
    if offsets[0] < 0 or offsets[-1] > len(tokens) or np.any(offsets[1:] < offsets[:-1]):
        raise InputError("The offsets must rise, and stay within the tokens.")
    if not 0 < alpha < np.inf:
        raise InputError(f"alpha must be a positive number, not {alpha!r}.")
    lengths = np.diff(np.append(0, np.cumsum(tokens >= 0))[offsets])
    sizes = np.searchsorted(_MOST_TOKENS, lengths)
    theta = np.full((len(lengths), 3), 1 / 3)

    def fill(texts: np.ndarray, grid: np.ndarray) -> np.ndarray:
        return integrate(tokens, offsets, texts, phi, grid, theta, sentiments)

    def fill_long(text: np.ndarray) -> None:
        box = _WHOLE, _WHOLE
        for side in _ZOOM_SIDES:
            last_box = None
            while box != last_box:
                last_box = box
                neutral = _partial_rule(alpha, 2 * alpha, side, box[0])
                split = _partial_rule(alpha, alpha, side, box[1])
                mass = fill(text, _grid(neutral, split)).reshape(side, side)
                held = mass > _NEGLIGIBLE_MASS * mass.max()
                box = (
                    _shrink(box[0], neutral[0], held.any(axis=1)),
                    _shrink(box[1], split[0], held.any(axis=0)),
                )

    def work(texts: np.ndarray) -> None:
        if sizes[texts[0]] < len(_SIDES):
            fill(texts, _whole_grid(alpha, _SIDES[sizes[texts[0]]]))
        else:
            for text in texts[:, None]:
                fill_long(text)

    tasks = []
    for size in set(sizes[lengths > 0].tolist()):
        texts = np.flatnonzero((sizes == size) & (lengths > 0))
        n_tasks = min(len(texts), 1 + lengths[texts].sum() // _TOKENS_PER_TASK)
        tasks += np.array_split(texts, n_tasks)
    list(thread_map(work, tasks, n_jobs if len(tokens) > _TOKENS_PER_TASK else 1))
    return theta


def _shrink(interval: Interval, nodes: np.ndarray, held: np.ndarray) -> Interval:
    """The part of `interval` around the nodes that hold mass, if that is much smaller."""
    first, last = np.flatnonzero(held)[[0, -1]]
    if last - first > 0.6 * len(nodes):
        return interval
    low = nodes[first - 2] if first > 1 else interval[0]
    high = nodes[last + 2] if last + 2 < len(nodes) else interval[1]
    # Just off an end, the prior is too steep for a rule that does not know of it.
    near = 0.05 * (high - low)
    smaller = (0.0 if low < near else low, 1.0 if 1 - high < near else high)
    return smaller if 1e-9 < smaller[1] - smaller[0] < 0.9 * np.ptp(interval) else interval


@lru_cache(64)
def _whole_grid(alpha: float, side: int) -> np.ndarray:
    return _grid(_gauss_jacobi(alpha, 2 * alpha, side), _gauss_jacobi(alpha, alpha, side))


def _grid(neutral_rule: Rule, split_rule: Rule) -> np.ndarray:
    """Under the prior, neutral's share and the split of the rest are independent Beta variables."""
    neutral, split = neutral_rule[0][:, None], split_rule[0]
    exponents, fractions = np.divmod(neutral_rule[1][:, None] + split_rule[1], 1)
    rows = (1 - neutral) * (1 - split), neutral, (1 - neutral) * split, 2**fractions, exponents
    return np.array(np.broadcast_arrays(*rows)).reshape(5, -1)


def _partial_rule(a: float, b: float, size: int, interval: Interval) -> Rule:
    """For the Beta(a, b) density on part of its range, with nodes spread over all of that part."""
    low, high = interval
    # The rule absorbs the density's pole at each end that the interval reaches.
    rule_a, rule_b = (min(a, 1) if low == 0 else 1), (min(b, 1) if high == 1 else 1)
    nodes, log_weights = _gauss_jacobi(rule_a, rule_b, size)
    nodes = (low + (high - low) * nodes).clip(_EDGE, 1 - _EDGE)
    return nodes, log_weights + (a - rule_a) * np.log2(nodes) + (b - rule_b) * np.log2(1 - nodes)


@lru_cache(256)
def _gauss_jacobi(a: float, b: float, size: int) -> Rule:
    """By Golub and Welsch's method. SciPy's overflows at large shapes, and is slow to import."""
    n, total = np.arange(1, size), a + b
    # The terms of the continued fraction for the Beta distribution's moments.
    odd = np.append(a, (n + a) * (n + total - 1) / (2 * n + total - 1)) / (
        2 * np.arange(size) + total
    )
    even = n * (n + b - 1) / ((2 * n + total - 2) * (2 * n + total - 1))
    matrix = np.diag(odd + np.append(0, even)) + np.diag(np.sqrt(odd[:-1] * even), -1)
    nodes, vectors = np.linalg.eigh(matrix)
    return nodes.clip(_EDGE, 1 - _EDGE), np.log2(vectors[0] ** 2 + 1e-300)
