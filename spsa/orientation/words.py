"""Which tokens get a score, and how a user's own words are found among them."""

import math
import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from spsa.core.errors import FitWarning, InputError
from spsa.text.corpus import Corpus, tokenize
from spsa.text.grammar import read_grammar
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.text import codes, roles

SAME_SEEDS = "The positive and the negative seeds are the same words."


class CommonWords(NamedTuple):
    """A corpus's tokens without punctuation and rare words, the most frequent first."""

    vocabulary: Vocabulary
    counts: np.ndarray  # (V,) int64
    row_of: np.ndarray  # int32: for each token of the corpus's vocabulary its row, or -1


def common_words(corpus: Corpus, counts: np.ndarray, min_count: int) -> CommonWords:
    kept = np.flatnonzero((counts >= min_count) & (corpus.vocabulary.kinds != codes.PUNCTUATION))
    if len(kept) < 2:
        raise InputError(
            f"Too little text: fewer than two words occur at least {min_count} times (min_count)."
        )
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    return CommonWords(corpus.vocabulary.take(kept), counts[kept], positions_in(kept, len(counts)))


def positions_in(kept: np.ndarray, size: int) -> np.ndarray:
    """For each number below `size`, its place in `kept`, or -1."""
    places = np.full(size, -1, np.int32)
    places[kept] = np.arange(len(kept))
    return places


class Lookup(NamedTuple):
    """Where the tokens of a user's words and phrases ("terms") are in a vocabulary."""

    owners: np.ndarray  # per token: the term that it belongs to
    rows: np.ndarray  # per token: its row in the vocabulary, or -1
    negated: np.ndarray  # per token: whether it follows a negator
    lengths: np.ndarray  # per term: its number of tokens

    @property
    def known(self) -> np.ndarray:
        """Per term, whether it has tokens and every one of them has a row."""
        missing = np.bincount(self.owners[self.rows < 0], minlength=len(self.lengths))
        return (missing == 0) & (self.lengths > 0)


def look_up(terms: Sequence[str], vocabulary: Vocabulary) -> Lookup:
    """Tokenize terms. A negator that has a word to negate ("not good") only marks that word."""
    corpus = tokenize(terms)
    token_roles, negated = read_grammar(corpus)
    kept = corpus.vocabulary.kinds[corpus.tokens] != codes.PUNCTUATION
    negators = token_roles & roles.FORWARD_NEGATOR > 0
    kept[:-1] &= ~(negators[:-1] & negated[1:])
    owners = np.repeat(np.arange(len(terms)), np.diff(corpus.document_token_offsets))[kept]
    rows = vocabulary.index.find(corpus.vocabulary.keys)[corpus.tokens[kept]]
    return Lookup(owners, rows, negated[kept], np.bincount(owners, minlength=len(terms)))


def ratings_by_row(ratings: Mapping[str, float], vocabulary: Vocabulary) -> np.ndarray:
    """(V,) each word's rating, or NaN. A word with no entry of its own takes its phrases' mean."""
    terms = look_up(list(ratings), vocabulary)
    values = np.fromiter(ratings.values(), float, len(ratings))[terms.owners]
    values[terms.negated] *= -1
    usable = terms.known[terms.owners]
    alone = (terms.lengths[terms.owners] == 1) & ~terms.negated
    rated = np.full(len(vocabulary), np.nan)
    for chosen in (usable & ~alone, usable & alone):
        entries = np.bincount(terms.rows[chosen], minlength=len(rated))
        totals = np.bincount(terms.rows[chosen], values[chosen], len(rated))
        np.divide(totals, entries, out=rated, where=entries > 0)
    return rated


def checked_ratings(ratings: Any, vocabulary: Vocabulary) -> np.ndarray:
    """`ratings_by_row` of a user's `word_ratings`, which must cover both sides."""
    if not hasattr(ratings, "items"):
        raise InputError(
            f"word_ratings must map words to numbers, as in {{'superb': 1.4, 'dull': -1.2}};"
            f" it is {type(ratings).__name__}."
        )
    ratings = dict(ratings.items())
    for word, rating in ratings.items():
        if not (isinstance(word, str) and isinstance(rating, Real) and math.isfinite(rating)):
            raise InputError(
                f"word_ratings must map words to finite numbers, not {word!r} to {rating!r}."
            )
    rated = ratings_by_row(ratings, vocabulary)
    if np.isnan(rated).all():
        raise InputError("None of the rated words occurs often enough in the texts.")
    for side, found in (("above", rated > 0), ("below", rated < 0)):
        if not found.any():
            raise InputError(
                f"No rated word in the texts is {side} zero. Zero must mean neutral:"
                " subtract the middle of your scale from every rating."
            )
    return rated


def present_seeds(seeds: Sequence[str], found: Sequence[bool], side: str, where: str) -> list[str]:
    """The seeds that were found. The others are named: in an error, if that leaves none."""
    present = [seed for seed, known in zip(seeds, found, strict=True) if known]
    missing = ", ".join(repr(seed) for seed in seeds if seed not in present)
    if not present:
        raise InputError(
            f"No {side} seed was found {where}: {missing}."
            f" Give {side} seed words that are common in your texts, in their language."
        )
    if missing:
        warnings.warn(f"Not found {where}, so not used as a seed: {missing}.", FitWarning, 4)
    return present


def known_seeds(seeds: Sequence[str], vocabulary: Vocabulary, side: str, where: str) -> list[str]:
    return present_seeds(seeds, look_up(seeds, vocabulary).known.tolist(), side, where)
