"""Fitting the verdict on whole reviews to the ends of the rating scale.

The built-in heads were fitted on single sentences. In some domains a whole review reads darker than
it is meant, as when a film's admirer retells a grim plot, and in others complaints are put mildly.
So each language's negative score is shifted, no further than its own ratings call for.
"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from spsa.core.classes import NEGATIVE
from spsa.core.shards import Shards
from spsa.sentiment.head import Head
from spsa.sentiment.rating_check import ScoredText, spread_evenly
from spsa.text.corpus import Corpus
from spsa.text.vocabulary import offsets_of
from spsa_kernels.sentiment import layout

# Some reviews belie their rating, so errors up to these shares call for no shift: of the reviews
# with the best rating called negative, and of those with the worst one called anything else.
# They are low because the model has seen these reviews, and will err more on new ones.
_ALLOWED_ERRORS = np.array([0.02, 0.1])
_SMOOTHING = 20  # An error rate is half trusted once it rests on this many reviews.
# The shifts to choose from: one for reviews of several sentences, and one for every text. The
# second also moves single sentences, so it costs more and may only make complaints count more.
_SHIFTS = np.array(list(product(np.linspace(-1.2, 0.6, 13), np.linspace(0, 0.45, 4))))
_SHIFT_COSTS = np.abs(_SHIFTS) @ [0.15, 0.5]
_HALF_SHIFT = 250  # With this many reviews at the ends of the scale, half of the shift is made.
_MOST_REVIEWS = 400  # that are scored, of each language at each end


def calibrate(head: Head, shards: Shards) -> Head:
    """The head with each language's shift, from shards of `ScoredText`."""
    at_ends = shards.sum(_count_ends, head)
    errors, counts = shards.sum(_count_errors, head, _MOST_REVIEWS / at_ends.clip(1))
    allowed = counts * _ALLOWED_ERRORS
    # Only errors beyond what chance would add to the allowed ones count.
    excess = (errors - allowed - np.sqrt(allowed)).clip(0) / (
        allowed + _SMOOTHING * _ALLOWED_ERRORS
    )
    shifts = _SHIFTS[(excess.sum(axis=2) + _SHIFT_COSTS).argmin(axis=1)]
    n_reviews = at_ends.sum(axis=1, keepdims=True)
    shifts *= n_reviews / (n_reviews + _HALF_SHIFT)
    weights = head.weights.copy()
    weights[:-1, [layout.SEVERAL, layout.BIAS], NEGATIVE] += shifts[:-1]
    return replace(head, weights=weights)


def _at_ends(shard: ScoredText) -> np.ndarray:
    # The author of liked and disliked parts was asked for both, whatever the rating.
    sided = np.bincount(
        shard.rated.corpus.sentence_documents, shard.rated.sides != 0, len(shard.languages)
    )
    return np.isin(shard.rated.positions, (0, 1)) & (sided == 0)


def _count_ends(shard: ScoredText, head: Head) -> np.ndarray:
    """(languages, 2) the reviews at the best and at the worst end."""
    cells = 2 * head.reader.places[shard.languages] + (shard.rated.positions == 0)
    return np.bincount(cells[_at_ends(shard)], minlength=2 * len(head.weights)).reshape(-1, 2)


def _count_errors(
    shard: ScoredText, head: Head, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(languages, shifts, 2) errors at the best and the worst end; (languages, 1, 2) reviews."""
    places = head.reader.places[shard.languages]
    is_worst = shard.rated.positions == 0
    is_drawn = spread_evenly(shard) < shares[places, is_worst.astype(int)]
    chosen = _at_ends(shard) & is_drawn & (places < len(shares) - 1)
    corpus = _documents(shard.rated.corpus, chosen)
    probabilities, evidence = head.score_corpus(corpus, shard.languages[chosen])
    margins = np.log(probabilities[:, NEGATIVE] / probabilities[:, 1:].max(axis=1))
    several = 1 - 2 / np.diff(corpus.document_offsets).clip(2)
    negative = (margins + _SHIFTS[:, 1:] + _SHIFTS[:, :1] * several > 0).T[evidence]
    worst = is_worst[chosen][evidence]
    cells: Any = places[chosen][evidence], slice(None), worst.astype(int)
    errors, counts = (np.zeros((len(shares), n, 2), np.int64) for n in (len(_SHIFTS), 1))
    np.add.at(errors, cells, negative != worst[:, None])
    np.add.at(counts, cells, 1)
    return errors, counts


def _documents(corpus: Corpus, chosen: np.ndarray) -> Corpus:
    n_sentences, n_tokens = np.diff(corpus.document_offsets), np.diff(corpus.sentence_offsets)
    sentences = np.repeat(chosen, n_sentences)
    return replace(
        corpus,
        tokens=corpus.tokens[np.repeat(sentences, n_tokens)],
        sentence_offsets=offsets_of(n_tokens[sentences]),
        document_offsets=offsets_of(n_sentences[chosen]),
    )
