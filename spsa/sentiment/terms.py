"""The terms that a model counts: words, negated words and pairs of neighbours."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spsa.core.shards import Shards
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.settings import Settings
from spsa.text.corpus import Corpus
from spsa.text.function_words import negated_tokens
from spsa.text.vocabulary import KeyIndex, Vocabulary, merge_vocabularies
from spsa_kernels.keys import intern
from spsa_kernels.ragged import count_ids
from spsa_kernels.sentiment.terms import adjacent_pairs, term_columns
from spsa_kernels.text.codes import PUNCTUATION

# Pairs are made of the commonest words only, which bounds their number at any corpus size.
_PAIRED_WORDS = 4096
_FEWEST_PAIR_SIGHTINGS = 3
# Rarer ones add no accuracy, and would push the sampler's tables out of the cache.
_MOST_WORDS = _MOST_PAIRS = 60_000
_FEWEST_TOKENS_TO_PRUNE = 200


@dataclass(eq=False)
class TermIndex:
    """Maps text to the columns of φ: first the words, plain or negated, and then the pairs."""

    vocabulary: Vocabulary  # commonest first; may end in listed words that have no column
    word_columns: np.ndarray  # (2 V,) int32, by term (2 * word + negated); -1 for none
    pair_codes: np.ndarray  # (P,) uint64, the two words' ids
    negation: bool

    @cached_property
    def n_word_columns(self) -> int:
        return int((self.word_columns >= 0).sum())

    @property
    def n_columns(self) -> int:
        return self.n_word_columns + len(self.pair_codes)

    @cached_property
    def pair_index(self) -> KeyIndex:
        return KeyIndex(self.pair_codes)

    def pair_words(self) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(self.pair_codes.astype(np.int64), 1 << 32)

    def names(self) -> list[str]:
        """Each column's name, such as "clean", "NOT_clean" or "front desk"."""
        words = self.vocabulary.words
        terms = np.flatnonzero(self.word_columns >= 0).tolist()
        firsts, seconds = (ids.tolist() for ids in self.pair_words())
        return ["NOT_" * (term & 1) + words[term >> 1] for term in terms] + [
            f"{words[first]} {words[second]}" for first, second in zip(firsts, seconds, strict=True)
        ]

    def columns(self, terms: np.ndarray, sentence_offsets: np.ndarray) -> np.ndarray:
        """(N, 2) the column of each token and of the pair that ends on it, or -1."""
        pairs = self.pair_index
        return term_columns(
            terms, sentence_offsets, self.word_columns, pairs.slots, pairs.keys, self.n_word_columns
        )

    def read(self, corpus: Corpus) -> np.ndarray:
        """`columns` for new text."""
        terms = encode_terms(corpus, self.vocabulary.index, self.negation)
        return self.columns(terms, corpus.sentence_offsets)


class TermText(NamedTuple):
    """A shard as terms of the common vocabulary."""

    terms: np.ndarray  # (N,) int32
    sentence_offsets: np.ndarray
    document_offsets: np.ndarray

    @property
    def document_token_offsets(self) -> np.ndarray:
        return self.sentence_offsets[self.document_offsets]


def encode_terms(corpus: Corpus, words: KeyIndex, negation: bool) -> np.ndarray:
    terms = (2 * words.find(corpus.vocabulary.keys)).take(corpus.tokens)
    return terms + negated_tokens(corpus) if negation else terms


def learn_terms(
    shards: Shards, listed: Vocabulary | None, settings: Settings
) -> tuple[TermIndex, Shards]:
    """The terms, and the shards of `RatedText` as `TermText`."""
    tally = shards.sum(_tally_words)
    order = np.lexsort((tally.vocabulary.keys, -tally.counts))
    # A handful of texts may repeat no word at all.
    few = settings.head and tally.counts.sum() < _FEWEST_TOKENS_TO_PRUNE
    min_count = 1 if few else settings.min_count
    wanted = tally.counts >= min_count
    if not settings.head:  # The paper's models read words alone.
        wanted &= tally.vocabulary.kinds != PUNCTUATION
    vocabulary = tally.vocabulary.take(
        order[wanted[order]][: _MOST_WORDS if settings.head else None]
    )
    n_paired = min(len(vocabulary), _PAIRED_WORDS) if settings.bigrams else 0
    if listed is not None:
        vocabulary, _ = merge_vocabularies([vocabulary, listed])

    texts = shards.map(_as_terms, vocabulary.index, settings.negation)
    term_counts, pairs = texts.sum(_tally_terms, 2 * len(vocabulary), n_paired)
    counted = term_counts >= min_count
    word_columns = np.where(counted, np.cumsum(counted) - 1, -1).astype(np.int32)
    common = np.flatnonzero(pairs.counts >= max(settings.min_count, _FEWEST_PAIR_SIGHTINGS))
    common = common[np.lexsort((pairs.codes[common], -pairs.counts[common]))[:_MOST_PAIRS]]
    terms = TermIndex(vocabulary, word_columns, pairs.codes[common], bool(settings.negation))
    return terms, texts


def _counts_by(ids: np.ndarray, counts: list[np.ndarray]) -> np.ndarray:
    return np.bincount(ids, np.concatenate(counts)).astype(np.int64)


@dataclass
class _WordTally:
    vocabulary: Vocabulary
    counts: np.ndarray

    def __add__(self, other: "_WordTally") -> "_WordTally":
        vocabulary, ids = merge_vocabularies([self.vocabulary, other.vocabulary])
        return _WordTally(vocabulary, _counts_by(np.concatenate(ids), [self.counts, other.counts]))


@dataclass
class _PairTally:
    codes: np.ndarray
    counts: np.ndarray

    def __add__(self, other: "_PairTally") -> "_PairTally":
        codes = np.concatenate([self.codes, other.codes])
        ids, firsts = intern(codes)
        return _PairTally(codes[firsts], _counts_by(ids, [self.counts, other.counts]))


def _tally_words(shard: RatedText) -> _WordTally:
    counts = shard.corpus.token_counts()
    present = np.flatnonzero(counts)
    return _WordTally(shard.corpus.vocabulary.take(present), counts[present])


def _as_terms(shard: RatedText, words: KeyIndex, negation: bool) -> TermText:
    corpus = shard.corpus
    terms = encode_terms(corpus, words, negation)
    return TermText(terms, corpus.sentence_offsets, corpus.document_offsets)


def _tally_terms(text: TermText, n_terms: int, n_paired: int) -> tuple[np.ndarray, _PairTally]:
    codes = adjacent_pairs(text.terms, text.sentence_offsets, n_paired)
    ids, firsts = intern(codes)
    return count_ids(text.terms, n_terms), _PairTally(codes[firsts], count_ids(ids, len(firsts)))
