"""The terms that a model counts: words, negated words and pairs of neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from spsa.core.shards import Shards
from spsa.sentiment.reading import ReadText
from spsa.sentiment.settings import Settings
from spsa.text.corpus import Corpus
from spsa.text.detection import language_codes
from spsa.text.vocabulary import KeyIndex, Vocabulary, keys_of, merge_vocabularies
from spsa_kernels.keys import intern, word_keys
from spsa_kernels.ragged import count_ids
from spsa_kernels.sentiment.terms import adjacent_pairs, term_columns
from spsa_kernels.text.codes import PUNCTUATION

# Pairs are made of the commonest words of each language, which bounds their number.
_PAIRED_WORDS = 4096
_FEWEST_PAIR_SIGHTINGS = 3
# Rarer ones add no accuracy, and would push the sampler's tables out of the cache.
_MOST_WORDS = _MOST_PAIRS = 60_000
_FEWEST_TOKENS_TO_PRUNE = 200


@dataclass(eq=False)
class TermIndex:
    """Maps text to the columns of φ: first the words, plain or negated, and then the pairs.

    If `by_language`, a word is learned apart in each language: its key is XORed with that
    language's salt. "Hotel" in French reviews is then another word than "hotel" in English ones.
    """

    vocabulary: Vocabulary  # the words that can be paired come first
    word_columns: np.ndarray  # (2 V,) int32, by term (2 * word + negated); -1 for none
    pair_codes: np.ndarray  # (P,) uint64, the two words' ids
    by_language: bool

    @property
    def salts(self) -> np.ndarray:
        """What each language's keys are XORed with."""
        return _salts() * np.uint64(self.by_language)

    @cached_property
    def word_languages(self) -> np.ndarray:
        """(V,) each word's language, as `spsa.text.detection` numbers them; -1 if it has none."""
        return _languages_of(self.vocabulary)

    @cached_property
    def column_languages(self) -> np.ndarray:
        words = np.flatnonzero(self.word_columns >= 0) >> 1
        return self.word_languages[np.concatenate([words, self.pair_words()[0]])]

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
        """The columns' names: "clean", "NOT_clean", "front desk"; "fr:sale" in another language."""
        words = self.vocabulary.words
        terms = np.flatnonzero(self.word_columns >= 0).tolist()
        firsts, seconds = (ids.tolist() for ids in self.pair_words())
        names = ["NOT_" * (term & 1) + words[term >> 1] for term in terms] + [
            f"{words[first]} {words[second]}" for first, second in zip(firsts, seconds, strict=True)
        ]
        for column in np.flatnonzero(self.column_languages != self.word_languages[0]).tolist():
            names[column] = f"{language_codes()[self.column_languages[column]]}:{names[column]}"
        return names

    def columns(self, terms: np.ndarray, sentence_offsets: np.ndarray) -> np.ndarray:
        """(N, 2) the column of each token and of the pair that ends on it, or -1."""
        pairs = self.pair_index
        return term_columns(
            terms, sentence_offsets, self.word_columns, pairs.slots, pairs.keys, self.n_word_columns
        )


class TermText(NamedTuple):
    """A shard as terms of the common vocabulary."""

    terms: np.ndarray  # (N,) int32
    sentence_offsets: np.ndarray
    document_offsets: np.ndarray

    @property
    def document_token_offsets(self) -> np.ndarray:
        return self.sentence_offsets[self.document_offsets]


def encode_terms(corpus: Corpus, words: KeyIndex, negated: np.ndarray | bool) -> np.ndarray:
    """(N,) each token's term: twice its word's number, plus 1 if it is negated."""
    return (2 * words.find(corpus.vocabulary.keys)).take(corpus.tokens) + negated


def within_languages(
    function: Callable[..., np.ndarray], languages: np.ndarray, *arrays: np.ndarray
) -> np.ndarray:
    """`function` of each language's part of the arrays, so that languages are never compared."""
    result = np.zeros(len(languages))
    for language in np.unique(languages):
        own = np.flatnonzero(languages == language)
        result[own] = function(*(array[own] for array in arrays))
    return result


def learn_terms(shards: Shards, settings: Settings) -> tuple[TermIndex, Shards]:
    """The terms, and the shards of `ReadText` as `TermText`."""
    if settings.head:
        shards = shards.map(_salted)
    tally = shards.sum(_tally_words)
    order = np.lexsort((tally.vocabulary.keys, -tally.counts))
    # A handful of texts may repeat no word at all.
    few = settings.head and tally.counts.sum() < _FEWEST_TOKENS_TO_PRUNE
    min_count = 1 if few else settings.min_count
    wanted = tally.counts >= min_count
    if not settings.head:  # The paper's models read words alone.
        wanted &= tally.vocabulary.kinds != PUNCTUATION
    kept = order[wanted[order]][: _MOST_WORDS if settings.head else None]
    languages = _languages_of(tally.vocabulary)[kept]
    is_paired = within_languages(np.argsort, languages, np.arange(len(kept))) < _PAIRED_WORDS
    vocabulary = tally.vocabulary.take(kept[np.argsort(~is_paired, kind="stable")])
    n_paired = int(is_paired.sum()) if settings.bigrams else 0

    texts = shards.map(_as_terms, vocabulary.index)
    term_counts, pairs = texts.sum(_tally_terms, 2 * len(vocabulary), n_paired)
    counted = term_counts >= min_count
    word_columns = np.where(counted, np.cumsum(counted) - 1, -1).astype(np.int32)
    common = np.flatnonzero(pairs.counts >= max(settings.min_count, _FEWEST_PAIR_SIGHTINGS))
    common = common[np.lexsort((pairs.codes[common], -pairs.counts[common]))[:_MOST_PAIRS]]
    return TermIndex(vocabulary, word_columns, pairs.codes[common], bool(settings.head)), texts


@cache
def _salts() -> np.ndarray:
    return keys_of([f"language {code}" for code in language_codes()])


def _languages_of(words: Vocabulary) -> np.ndarray:
    return KeyIndex(_salts()).find(words.keys ^ word_keys(words.letters, words.letter_offsets))


def _salted(shard: ReadText) -> ReadText:
    """The shard with a vocabulary that tells each language's words apart."""
    corpus = shard.rated.corpus
    salts = np.repeat(_salts()[shard.languages], np.diff(corpus.document_token_offsets))
    keys = corpus.vocabulary.keys.take(corpus.tokens) ^ salts
    tokens, firsts = intern(keys)
    words = replace(corpus.vocabulary.take(corpus.tokens[firsts]), keys=keys[firsts])
    corpus = replace(corpus, tokens=tokens, vocabulary=words)
    return replace(shard, rated=replace(shard.rated, corpus=corpus))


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


def _tally_words(shard: ReadText) -> _WordTally:
    corpus = shard.rated.corpus
    counts = corpus.token_counts()
    present = np.flatnonzero(counts)
    return _WordTally(corpus.vocabulary.take(present), counts[present])


def _as_terms(shard: ReadText, words: KeyIndex) -> TermText:
    corpus = shard.rated.corpus
    terms = encode_terms(corpus, words, shard.negated)
    return TermText(terms, corpus.sentence_offsets, corpus.document_offsets)


def _tally_terms(text: TermText, n_terms: int, n_paired: int) -> tuple[np.ndarray, _PairTally]:
    codes = adjacent_pairs(text.terms, text.sentence_offsets, n_paired)
    ids, firsts = intern(codes)
    return count_ids(text.terms, n_terms), _PairTally(codes[firsts], count_ids(ids, len(firsts)))
