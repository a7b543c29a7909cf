"""The sentences that the page can show, each with the words that drove its label."""

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import members, owners
from spsa.report.packing import Packed, pack_lines, pack_numbers, size_of
from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa.text.markup import mask_all
from spsa.text.vocabulary import offsets_of

_BYTES_PER_TOKEN = 3.1  # A first guess; the real size decides.
_FEWEST_USES_TO_COVER = 2
# A word drove a label if it moved the log-odds this far, and this much of the most that any did.
_LEAST_PULL, _LEAST_RELATIVE_PULL = 0.5, 0.4


def pack_quotes(
    index: Index, scoring: Scoring, sentences: np.ndarray, budget: int
) -> tuple[dict[str, Packed], int]:
    """As many of the page's sentences as fit, and how many that is."""
    lengths = np.diff(index.tokens_by_sentence)[sentences]
    n_tokens = budget / _BYTES_PER_TOKEN
    order = None
    while True:
        quoted = np.ones(len(sentences), bool)
        if lengths.sum() > n_tokens:
            order = _by_usefulness(index, sentences) if order is None else order
            quoted[order[lengths[order].cumsum() > n_tokens]] = False
        columns = _pack(index, scoring, sentences[quoted], budget)
        columns["quoted"] = pack_numbers(quoted)
        if size_of(columns) <= budget or not quoted.any():
            return columns, int(quoted.sum())
        n_tokens = 0.98 * lengths[quoted].sum() * budget / size_of(columns)


def _by_usefulness(index: Index, sentences: np.ndarray) -> np.ndarray:
    """An order that soon has the best complaint and praise for each word, commonest word first.

    Every third place goes to a random sentence, which gives the common words more quotes.
    """
    clauses = members(index.clauses.by_sentence, sentences)
    lengths = np.diff(index.tokens.by_clause)[clauses]
    tokens = index.tokens.words
    if len(clauses) < len(index.clauses.labels):
        tokens = tokens[members(index.tokens.by_clause, clauses)]
    terms = index.tokens.forms.terms[tokens]
    merit = (index.clauses.quotability[clauses].astype(np.int64) << 32) - clauses
    best = np.full(4 * len(index.tokens.forms.terms), np.iinfo(np.int64).min)
    np.maximum.at(
        best, 4 * terms + index.clauses.labels[clauses].repeat(lengths), merit.repeat(lengths)
    )
    uses = np.bincount(terms)
    common = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses >= _FEWEST_USES_TO_COVER)]
    merits = best.reshape(-1, 4)[common][:, [NEGATIVE, POSITIVE]].ravel()
    picked = -merits[merits > np.iinfo(np.int64).min] & 0xFFFFFFFF
    places = np.searchsorted(sentences, owners(index.clauses.by_sentence, picked))
    covering = places[np.sort(np.unique(places, return_index=True)[1])]
    turn = 2 * np.random.default_rng(0).permutation(len(sentences))
    turn[covering] = np.minimum(turn[covering], np.arange(len(covering)))
    return np.argsort(turn, kind="stable")


def _pack(index: Index, scoring: Scoring, sentences: np.ndarray, budget: int) -> dict[str, Packed]:
    sentence_offsets = offsets_of(np.diff(index.tokens_by_sentence)[sentences])
    starts, ends = index.tokens.spans[members(index.tokens_by_sentence, sentences)].T.astype(
        np.int32
    )
    previous_ends = np.roll(ends, 1)
    previous_ends[sentence_offsets[:-1]] = index.sentences.spans[sentences, 0]
    clauses = members(index.clauses.by_sentence, sentences)
    clause_offsets = offsets_of(np.diff(index.tokens.by_clause)[clauses])
    weights = scoring.token_weights(index.tokens_by_sentence, sentences)
    # Compressing hard is slow, and only worth it when room is short.
    roomy = len(starts) * _BYTES_PER_TOKEN < budget / 2
    texts = mask_all(index.sentence_texts(sentences))
    return {
        "quotes": pack_lines(texts, level=1 if roomy else 5),
        "tokenGaps": pack_numbers(np.maximum(starts - previous_ends, 0)),
        "tokenLengths": pack_numbers(ends - np.maximum(starts, previous_ends)),
        "drivers": pack_numbers(_drivers(weights, clause_offsets)),
        "quotability": pack_numbers(index.clauses.quotability[clauses]),
    }


def _drivers(pull: np.ndarray, clause_offsets: np.ndarray) -> np.ndarray:
    """By token: 1 if it pulled its clause towards negative, 2 towards positive, else 0."""
    strongest = np.maximum.reduceat(np.abs(pull), clause_offsets[:-1])
    least = np.maximum(_LEAST_PULL, _LEAST_RELATIVE_PULL * strongest)
    return (np.abs(pull) >= least.repeat(np.diff(clause_offsets))) * (1 + (pull > 0))
