"""The sentences that the page can show, each with the words that drove its verdict."""

import numpy as np

from spsa.report.packing import Packed, pack_lines, pack_numbers, size_of
from spsa.results.index import NEGATIVE, POSITIVE, Index, members, owners
from spsa.results.indexing import runs_of
from spsa.sentiment.model import SentimentModel
from spsa.text.corpus import Corpus
from spsa.text.markup import mask_all
from spsa.text.vocabulary import offsets_of
from spsa_kernels.text.codes import PUNCTUATION

_BYTES_PER_TOKEN = 3.1  # A first guess; the real size decides.
_FEWEST_USES_TO_COVER = 2
# A word drove a verdict if it moved the log-odds this far, and this much of the most that any did.
_LEAST_PULL, _LEAST_RELATIVE_PULL = 0.5, 0.4


def pack_quotes(
    index: Index, corpus: Corpus, model: SentimentModel, sentences: np.ndarray, budget: int
) -> tuple[dict[str, Packed], int]:
    """As many of the page's sentences as fit, and how many that is."""
    lengths = np.diff(index.sentence_tokens)[sentences]
    n_tokens = budget / _BYTES_PER_TOKEN
    order = None
    while True:
        quoted = np.ones(len(sentences), bool)
        if lengths.sum() > n_tokens:
            order = _by_usefulness(index, sentences) if order is None else order
            quoted[order[lengths[order].cumsum() > n_tokens]] = False
        columns = _pack(index, corpus, model, sentences[quoted], budget)
        columns["quoted"] = pack_numbers(quoted)
        if size_of(columns) <= budget or not quoted.any():
            return columns, int(quoted.sum())
        n_tokens = 0.98 * lengths[quoted].sum() * budget / size_of(columns)


def _by_usefulness(index: Index, sentences: np.ndarray) -> np.ndarray:
    """An order that soon has the best complaint and praise for each word, commonest word first.

    Every third place goes to a random sentence, which gives the common words more quotes.
    """
    clauses = members(index.sentence_offsets, sentences)
    lengths = np.diff(index.clause_offsets)[clauses]
    tokens = index.tokens
    if len(clauses) < len(index.verdicts):
        tokens = tokens[members(index.clause_offsets, clauses)]
    terms = index.forms.terms[tokens]
    merit = (index.quotability[clauses].astype(np.int64) << 32) - clauses
    best = np.full(4 * len(index.forms.terms), np.iinfo(np.int64).min)
    np.maximum.at(best, 4 * terms + index.verdicts[clauses].repeat(lengths), merit.repeat(lengths))
    uses = np.bincount(terms)
    common = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses >= _FEWEST_USES_TO_COVER)]
    merits = best.reshape(-1, 4)[common][:, [NEGATIVE, POSITIVE]].ravel()
    picked = -merits[merits > np.iinfo(np.int64).min] & 0xFFFFFFFF
    places = np.searchsorted(sentences, owners(index.sentence_offsets, picked))
    covering = places[np.sort(np.unique(places, return_index=True)[1])]
    turn = 2 * np.random.default_rng(0).permutation(len(sentences))
    turn[covering] = np.minimum(turn[covering], np.arange(len(covering)))
    return np.argsort(turn, kind="stable")


def _pack(
    index: Index, corpus: Corpus, model: SentimentModel, sentences: np.ndarray, budget: int
) -> dict[str, Packed]:
    chosen = runs_of(corpus, corpus.sentence_offsets, sentences)
    starts, ends = index.token_spans[members(index.sentence_tokens, sentences)].T.astype(np.int32)
    previous_ends = np.roll(ends, 1)
    previous_ends[chosen.sentence_offsets[:-1]] = index.sentence_spans[sentences, 0]
    clauses = members(index.sentence_offsets, sentences)
    clause_offsets = offsets_of(np.diff(index.clause_offsets)[clauses])
    # Compressing hard is slow, and only worth it when room is short.
    roomy = len(starts) * _BYTES_PER_TOKEN < budget / 2
    texts = mask_all(index.sentence_texts.take(sentences))
    return {
        "quotes": pack_lines(texts, level=1 if roomy else 5),
        "tokenGaps": pack_numbers(np.maximum(starts - previous_ends, 0)),
        "tokenLengths": pack_numbers(ends - np.maximum(starts, previous_ends)),
        "drivers": pack_numbers(_drivers(model, chosen, clause_offsets)),
        "quotability": pack_numbers(index.quotability[clauses]),
    }


def _drivers(model: SentimentModel, corpus: Corpus, clause_offsets: np.ndarray) -> np.ndarray:
    """By token: 1 if it pulled its clause towards negative, 2 towards positive, else 0."""
    contributions = model.token_contributions(corpus)
    pull = contributions[:, POSITIVE] - contributions[:, NEGATIVE]
    pull[corpus.vocabulary.kinds[corpus.tokens] == PUNCTUATION] = 0
    strongest = np.maximum.reduceat(np.abs(pull), clause_offsets[:-1])
    least = np.maximum(_LEAST_PULL, _LEAST_RELATIVE_PULL * strongest)
    return (np.abs(pull) >= least.repeat(np.diff(clause_offsets))) * (1 + (pull > 0))
