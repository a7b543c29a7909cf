"""Learning from labelled sentences: the head shifts, and their words get weights of their own."""

from dataclasses import replace
from typing import Any

import numpy as np

from spsa.sentiment.built_in_heads import DIRECTIONS, TUNED_FEATURES
from spsa.sentiment.head import NEGATED_KEY, NO_TUNING, Head, Tuning
from spsa.sentiment.word_cache import Block
from spsa.text.corpus import tokenize
from spsa.text.detection import codes_of
from spsa_kernels.sentiment import layout
from spsa_kernels.text.codes import PUNCTUATION

# Rare classes count more, but not as if all were even: that would cost calibration.
BALANCE = 0.6
# Precisions of the Gaussian priors around the built-in head. Words get less room the more that
# word lists and ratings already say about them.
_HEAD_PRECISION, _BIAS_PRECISION = 18.0, 6.0
_WORD_PRECISION, _MORE_FOR_LISTS, _MORE_FOR_RATINGS = 0.05, 1.2, 1.2
_NEW_WORD_FACTOR = 0.4  # A word that the reviews never used has more room.
# Fewer labels than this hardly move the head, whose weights bear on every text. Which classes so
# few happen to be of is luck, and would swing the shares of a whole export.
_FEW_LABELS = 30
# The cues are rare and so small on average; this lets them move as freely as the rest.
CUE_PRECISION_FACTOR = 1 / 9
# The fit moves negative and positive against neutral; this spreads that over three centred scores.
_FROM_CONTRASTS = np.eye(3)[[0, 2]] - 1 / 3


def fine_tune(head: Head, texts: list[str], codes: np.ndarray) -> Head:
    """A head that has learned from these labels, and from no earlier ones."""
    untuned, corpus = replace(head, tuning=NO_TUNING), tokenize(texts, 1)
    if not len(corpus.tokens):
        return untuned
    from scipy import sparse

    block = Block.from_corpus(corpus)
    languages = head.reader.languages(block)
    _, details = untuned.read(block, languages)
    lengths = np.diff(corpus.document_token_offsets)
    keys = block.arrays[0] ^ np.repeat(head.reader.terms.salts[languages], lengths)
    is_word = block.arrays[1] != PUNCTUATION
    keys, columns = np.unique((keys ^ NEGATED_KEY * details.negated)[is_word], return_inverse=True)
    rows = np.repeat(np.arange(len(codes)), lengths)[is_word]
    words = sparse.csr_array((details.factors[is_word], (rows, columns)), (len(codes), len(keys)))

    places = head.reader.places[languages]
    covered = np.mean([head.reader.lists.covers(code) for code in codes_of(languages)])
    precisions = np.full(layout.N_FEATURES + len(keys), _HEAD_PRECISION)
    precisions[layout.FIRST_CUE : layout.FIRST_CUE + layout.N_CUES] *= CUE_PRECISION_FACTOR
    precisions[layout.BIAS] = _BIAS_PRECISION
    precisions[: layout.N_FEATURES] *= 1 + (_FEW_LABELS / len(codes)) ** 2
    precisions[layout.N_FEATURES :] = (
        _WORD_PRECISION + _MORE_FOR_LISTS * covered + _MORE_FOR_RATINGS * head.trusts[places].mean()
    )
    is_new = head.reader.terms.vocabulary.index.find(np.append(keys, keys ^ NEGATED_KEY)) < 0
    precisions[layout.N_FEATURES :][is_new.reshape(2, -1).all(axis=0)] *= _NEW_WORD_FACTOR
    prior_scores = np.einsum("nf,nfk->nk", details.features, head.weights[places, :, :3])
    details.features[:, TUNED_FEATURES] = 0  # Their weights stay at one.
    # Sentences teach that a text with an opinion is not neutral, which is untrue of a review whose
    # praise and complaints cancel out. So what they teach fades as a text grows longer.
    several = details.features[:, [layout.SEVERAL]]
    are_reviews = np.median(several) > 0
    details.features[:] *= 1 if are_reviews else 1 - several
    design = sparse.hstack([sparse.csr_array(details.features), words], "csr", np.float64)
    start = head.weights[np.bincount(places).argmax(), :, :3]
    change = fit_softmax(design, codes, class_weights(codes), precisions, prior_scores, start)
    n = layout.N_FEATURES
    tuning = Tuning(change[:n], change[:n] * are_reviews, keys, change[n:].astype(np.float32))
    return replace(head, tuning=tuning)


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

    Any first columns that are the head's features have their present weights in `start`. They keep
    the signs in `DIRECTIONS`, so that more praise can never make a text less positive.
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

    n = len(start)
    zero_at = (start[:, [1]] - start[:, [0, 2]]) / units[:n]
    lowest, highest = np.full((2, len(units), 2), [[[-np.inf]], [[np.inf]]])
    lowest[:n][DIRECTIONS[:n] > 0] = zero_at[DIRECTIONS[:n] > 0].clip(max=0)
    highest[:n][DIRECTIONS[:n] < 0] = zero_at[DIRECTIONS[:n] < 0].clip(min=0)
    found = minimize(
        loss_and_gradient,
        np.zeros(lowest.size),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(lowest.ravel(), highest.ravel()),
        options={"ftol": 1e-6, "maxcor": 5},
    )
    return (found.x.reshape(-1, 2) * units) @ _FROM_CONTRASTS
