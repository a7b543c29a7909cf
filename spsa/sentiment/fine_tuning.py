"""Learning from labelled sentences: the head shifts, and their words get weights of their own."""

from dataclasses import replace
from typing import Any

import numpy as np

from spsa.core.classes import CLASSES, NEUTRAL, Scores
from spsa.core.errors import InputError
from spsa.sentiment.built_in_heads import DIRECTIONS, TAUGHT_FEATURES
from spsa.sentiment.head import Head
from spsa.text.corpus import Corpus
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.head import NEGATED_KEY
from spsa_kernels.sentiment.signals import NEGATED
from spsa_kernels.text.codes import PUNCTUATION

# Rare classes count more, but not as if all were even: that would cost calibration.
BALANCE = 0.6
# Precisions of the Gaussian priors around the built-in head. Words get less room the more that
# word lists and ratings already say about them.
_HEAD_PRECISION, _BIAS_PRECISION = 12.0, 6.0
_WORD_PRECISION, _MORE_FOR_LISTS, _MORE_FOR_RATINGS = 0.05, 1.2, 1.2
# The cues are rare and so small on average; this lets them move as freely as the rest.
CUE_PRECISION_FACTOR = 1 / 9
# The fit moves negative and positive against neutral; this spreads that over three centred scores.
_FROM_CONTRASTS = np.eye(3)[[0, 2]] - 1 / 3
# Labels are refused as swapped if over two thirds oppose what the model is sure of, and tossing a
# coin would do so less than once in a hundred times. Noisy labels oppose well under half.
_SURE, _MOST_OPPOSED_SHARE, _CHANCE = 0.6, 2 / 3, 0.01


def fine_tune(
    head: Head, texts: list[str], corpus: Corpus, codes: np.ndarray, trust: float, general: bool
) -> Head:
    """A head that has learned from these labels, and from no earlier ones."""
    arrays: tuple[np.ndarray, ...] = (head.word_flags, head.word_scores, head.word_traits)
    arrays += (head.phrase_codes, head.phrase_scores, head.heads, head.side_keys, head.side_weights)
    untaught = Head(head.terms, *arrays)
    if not len(corpus.tokens):
        return untaught
    from scipy import sparse

    reading = untaught.read(corpus)
    check_labels(texts, codes, Scores(reading.probabilities, reading.evidence))
    n_tokens = len(corpus.tokens)
    worded = corpus.vocabulary.kinds[corpus.tokens] != PUNCTUATION
    keys = corpus.vocabulary.keys[corpus.tokens]
    keys = np.where(reading.notes[:n_tokens, NEGATED], keys ^ NEGATED_KEY, keys)[worded]
    taught_keys, columns = np.unique(keys, return_inverse=True)
    rows = np.repeat(np.arange(len(codes)), np.diff(corpus.document_token_offsets))[worded]
    words = sparse.csr_array(
        (reading.weights[:n_tokens][worded], (rows, columns)), (len(codes), len(taught_keys))
    )

    covered = general * np.mean(reading.heads == layout.COVERED)
    precisions = np.full(layout.N_FEATURES + len(taught_keys), _HEAD_PRECISION)
    precisions[layout.FIRST_CUE : layout.FIRST_CUE + layout.N_CUES] *= CUE_PRECISION_FACTOR
    precisions[layout.BIAS] = _BIAS_PRECISION
    precisions[layout.N_FEATURES :] = (
        _WORD_PRECISION + _MORE_FOR_LISTS * covered + _MORE_FOR_RATINGS * trust
    )
    prior_scores = np.einsum("nf,nfk->nk", reading.features, head.heads[reading.heads, :, :3])
    reading.features[:, TAUGHT_FEATURES] = 0
    design = sparse.hstack([sparse.csr_array(reading.features), words], "csr", np.float64)
    start = head.heads[np.bincount(reading.heads).argmax(), :, :3]
    change = fit_softmax(design, codes, class_weights(codes), precisions, prior_scores, start)
    return replace(
        untaught,
        head_change=change[: layout.N_FEATURES],
        taught_keys=taught_keys,
        taught_weights=change[layout.N_FEATURES :].astype(np.float32),
    )


def check_labels(texts: list[str], codes: np.ndarray, before: Scores) -> None:
    """Refuse labels that mostly say the opposite of what `before` is sure of: swapped ones."""
    from scipy.special import bdtrc

    clear = (before.codes != NEUTRAL) & (before.probabilities.max(axis=1) > _SURE)
    judged = clear & (codes != NEUTRAL)
    opposed = np.flatnonzero(judged & (codes != before.codes))
    n, n_opposed = int(judged.sum()), len(opposed)
    if n_opposed > _MOST_OPPOSED_SHARE * n and bdtrc(n_opposed - 1, n, 0.5) < _CHANCE:
        row = opposed[before.probabilities[opposed].max(axis=1).argmax()]
        raise InputError(
            f"The labels run against the reviews: {n_opposed:,} of the {n:,} labelled sentences"
            f" that clearly praise or complain have the opposite label, such as {texts[row]!r:.80},"
            f" labelled {CLASSES[codes[row]]}. Check whether negative and positive are swapped."
        )


def class_weights(codes: np.ndarray) -> np.ndarray:
    weights = (np.bincount(codes, minlength=3) + 1.0)[codes] ** -BALANCE
    return weights / weights.mean()


def fit_softmax(
    design: Any,
    codes: np.ndarray,
    weights: np.ndarray,
    precisions: np.ndarray,
    offset: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """(columns, 3) the MAP change to a softmax regression whose scores are now `offset`.

    The first columns are the head's features, whose present weights are `start`. They keep the
    signs in `DIRECTIONS`, so that more praise can never make a text less positive.
    """
    from scipy.optimize import Bounds, minimize

    # In units of the curvature, so that dense features and rare words converge together.
    units = (0.2 * (design * design).T @ weights + precisions)[:, None] ** -0.5
    transposed, targets = design.T, np.eye(3)[codes] * weights[:, None]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = (flat.reshape(-1, 2) * units) @ _FROM_CONTRASTS
        scores = offset + design @ change
        scores -= scores.max(axis=1, keepdims=True)
        log_probabilities = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
        pull = precisions[:, None] * change
        gradient = transposed @ (np.exp(log_probabilities) * weights[:, None] - targets) + pull
        loss = (pull * change).sum() / 2 - (targets * log_probabilities).sum()
        return loss, (gradient @ _FROM_CONTRASTS.T * units).ravel()

    n = layout.N_FEATURES
    zero_at = (start[:, [1]] - start[:, [0, 2]]) / units[:n]
    lowest, highest = np.full((2, len(units), 2), [[[-np.inf]], [[np.inf]]])
    lowest[:n][DIRECTIONS > 0] = zero_at[DIRECTIONS > 0].clip(max=0)
    highest[:n][DIRECTIONS < 0] = zero_at[DIRECTIONS < 0].clip(min=0)
    found = minimize(
        loss_and_gradient,
        np.zeros(lowest.size),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(lowest.ravel(), highest.ravel()),
        options={"ftol": 1e-6, "maxcor": 5},
    )
    return (found.x.reshape(-1, 2) * units) @ _FROM_CONTRASTS
