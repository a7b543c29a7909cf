"""A sample of the reviews as whole words, each with the part that it plays for its neighbours."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from spsa.core.ragged import members, owners
from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa.results.topics.listed import VAGUE, keys_of, listed_topics
from spsa.text.markup import plain_text
from spsa.text.vocabulary import offsets_of
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import run_keys
from spsa_kernels.text import codes, roles

# The parts. A NOUN is in its pack's lists of topics, and an UNLISTED word is in no list at all.
BREAK, UNLISTED, NOUN, OPINION, DETERMINER, COPULA, DEGREE, BEFORE_VERB, JOINER, OTHER = range(10)
# Of two that fit a word, the later counts.
_PARTS = [
    (OTHER, roles.COMMON | roles.STORY | roles.REQUEST | roles.EXCEPTION),
    (JOINER, roles.JOINER),
    (BEFORE_VERB, roles.WE | roles.YOU | roles.WISH | roles.NEGATOR),
    (DEGREE, roles.INTENSIFIER | roles.DIMINISHER | roles.EXCESS | roles.MIDDLING),
    (COPULA, roles.COPULA),
    (DETERMINER, roles.DETERMINER),
    (BREAK, roles.CONJUNCTION | roles.CONTRAST | roles.CONCESSION),
    (NOUN, roles.THING),
]
_SAMPLE_TOKENS = 1_000_000
# A word must be used this often, or once in so many words, to be more than chance.
_LEAST_USES, _WORDS_PER_USE = 4, 40_000
# Two unlisted words are one name, as "ear pad" is, if that is this share of the uses of either.
_COMPOUND_SHARE = 0.45
_SPELLINGS_READ = 10


@dataclass(eq=False)
class Sample:
    """W words in the order of the text. Those that have the same tokens share a wording."""

    index: Index
    tokens: np.ndarray  # those of all the words
    starts: np.ndarray  # (W,) in tokens
    lengths: np.ndarray
    parts: np.ndarray
    clauses: np.ndarray

    def __post_init__(self) -> None:
        self.least_uses = max(_LEAST_USES, len(self.starts) // _WORDS_PER_USE)
        keys = run_keys(self.index.tokens.words, self.starts, self.lengths)
        self.wordings, self.firsts = intern(keys)
        self.uses = np.bincount(self.wordings)
        self.spellings = cache(self._spellings)

    def count(self, chosen: np.ndarray) -> np.ndarray:
        """For each wording, how many of its uses are among the marked words."""
        return np.bincount(self.wordings[chosen], minlength=len(self.uses))

    def neighbours(self, step: int) -> np.ndarray:
        """(W,) the part of the word so many places on, or BREAK if that is in another clause."""
        same = np.roll(self.clauses, -step) == self.clauses
        same[slice(-step, None) if step > 0 else slice(-step)] = False
        return np.roll(self.parts, -step) * same

    def words_of(self, wordings: np.ndarray) -> list[tuple[str, ...]]:
        tokens, firsts = self.index.tokens, self.firsts[wordings]
        runs = zip(self.starts[firsts].tolist(), self.lengths[firsts].tolist(), strict=True)
        spell = tokens.forms.words.__getitem__
        return [tuple(map(spell, tokens.words[at : at + n].tolist())) for at, n in runs]

    @cached_property
    def unspaced_text(self) -> str:
        return "".join(map(self.index.tokens.forms.words.__getitem__, self.tokens.tolist()))

    @cached_property
    def _by_wording(self) -> tuple[np.ndarray, np.ndarray]:
        small = self.wordings.astype(np.min_scalar_type(len(self.uses)))  # which sort faster
        return np.argsort(small, kind="stable"), offsets_of(self.uses)

    def _spellings(self, wording: int) -> Counter[str]:
        """How some of a wording's uses are written, in mid-sentence if any stands there."""
        order, offsets = self._by_wording
        words = order[offsets[wording] : offsets[wording + 1]]
        words = words[:: 1 + len(words) // (4 * _SPELLINGS_READ)]
        index, starts = self.index, self.starts[words]
        sentences = owners(index.tokens_by_sentence, starts)
        inner = starts > index.tokens_by_sentence[sentences]
        rows = np.flatnonzero(inner) if inner.any() else np.arange(len(words))
        rows = rows[:: 1 + len(rows) // _SPELLINGS_READ]
        begins = index.tokens.spans[starts[rows], 0].tolist()
        ends = index.tokens.spans[starts[rows] + self.lengths[words[rows]] - 1, 1].tolist()
        reviews = owners(index.sentences.by_review, sentences[rows]).tolist()
        written = (
            " ".join(plain_text(index.reviews.texts[review][begin:end]).split())
            for review, begin, end in zip(reviews, begins, ends, strict=True)
        )
        return Counter(written if inner.any() else map(str.lower, written))


def sample_words(index: Index, scoring: Scoring) -> Sample:
    """The words of evenly spread sentences."""
    listed, offsets = scoring.listed, index.tokens_by_sentence
    sentences = np.arange(0, len(offsets) - 1, 1 + len(index.tokens) // _SAMPLE_TOKENS)
    tokens = members(offsets, sentences)
    is_inner_noun = _nouns_that_end_opinions(scoring, tokens)
    opens = np.flatnonzero(
        scoring.opens_word[tokens] & (listed.lengths[tokens] > 0) | is_inner_noun
    )
    starts, lengths = tokens[opens], np.diff(opens, append=len(tokens)).astype(np.int32)
    # In a script without spaces, a listed character may only begin a word.
    is_whole = listed.lengths[starts] == lengths
    bit_sets, places = _distinct(listed.roles[starts] * is_whole)
    parts = np.array(list(map(_part_of, bit_sets.tolist())), np.uint8)[places]
    judges = (listed.scores[starts] != 0) & is_whole
    parts[judges & ((parts == UNLISTED) | (parts == OTHER))] = OPINION
    # A pack lists idioms such as "pretty much" only so that they pass for no opinion.
    phrases = np.flatnonzero((parts == UNLISTED) & (listed.entries[starts] > 0) & (lengths > 1))
    parts[phrases] = OTHER
    inner = np.flatnonzero(is_inner_noun[opens])
    parts[inner - 1], parts[inner] = DETERMINER, NOUN
    kinds = scoring.corpus.vocabulary.kinds[index.tokens.words[starts]]
    parts[kinds == codes.NUMBER] = OTHER
    parts[kinds >= codes.SYMBOL] = BREAK
    clauses = index.clauses_at(starts)
    sample = Sample(index, index.tokens.words[tokens], starts, lengths, parts, clauses)
    # Without a pack, function words pass for unlisted ones and would be joined to their nouns.
    return _with_compounds(sample) if (scoring.languages != "").any() else sample


def _nouns_that_end_opinions(scoring: Scoring, tokens: np.ndarray) -> np.ndarray:
    """For each of these tokens, whether it is a listed noun such as that of "too many ads"."""
    listed, corpus = scoring.listed, scoring.corpus
    phrases = np.flatnonzero(listed.lengths[tokens] > 1)
    own = tokens[phrases]
    phrases = phrases[(listed.scores[own] != 0) & (listed.roles[own] & roles.THING == 0)]
    lasts = phrases + listed.lengths[tokens[phrases]] - 1
    lasts = lasts[scoring.opens_word[tokens[lasts]]]
    words = corpus.tokens[tokens[lasts]]
    languages = scoring.languages[owners(corpus.document_token_offsets, tokens[lasts])]
    found = np.zeros(len(tokens), bool)
    for code in np.unique(languages).tolist():
        distinct = np.unique(words[languages == code])
        keys = keys_of([[corpus.vocabulary.words[word]] for word in distinct.tolist()], code)
        is_noun = [listed_topics(code).entry(key) not in (None, VAGUE) for key in keys]
        found[lasts[(languages == code) & np.isin(words, distinct[is_noun])]] = True
    return found


def _distinct(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places, firsts = intern(numbers.astype(np.uint64))
    return numbers[firsts], places


def _part_of(bits: int) -> int:
    return next((part for part, wanted in reversed(_PARTS) if bits & wanted), UNLISTED)


def _with_compounds(sample: Sample) -> Sample:
    """Join unlisted words that mostly come together, with or without a word such as "de"."""
    following, is_unlisted = sample.neighbours(1), sample.parts == UNLISTED
    is_bridged = (following == JOINER) & (sample.neighbours(2) == UNLISTED)
    firsts = np.flatnonzero(is_unlisted & ((following == UNLISTED) | is_bridged))
    lasts = firsts + 1 + is_bridged[firsts]
    lengths = (sample.starts[lasts] + sample.lengths[lasts] - sample.starts[firsts]).astype(
        np.int32
    )
    pairs = intern(run_keys(sample.index.tokens.words, sample.starts[firsts], lengths))[0]
    uses = np.bincount(pairs)[pairs]
    alone = sample.uses[sample.wordings[firsts]], sample.uses[sample.wordings[lasts]]
    # "Room in hotel" is no name, so across a joiner both words must keep to each other.
    needed = np.where(is_bridged[firsts], np.maximum(*alone), np.minimum(*alone))
    joined = np.flatnonzero((uses >= sample.least_uses) & (uses >= _COMPOUND_SHARE * needed))
    joined = joined[~np.isin(firsts[joined], lasts[joined])]
    kept, all_lengths = np.ones(len(sample.starts), bool), sample.lengths.copy()
    kept[firsts[joined] + 1] = kept[lasts[joined]] = False
    all_lengths[firsts[joined]] = lengths[joined]
    columns = sample.starts, all_lengths, sample.parts, sample.clauses
    return Sample(sample.index, sample.tokens, *(column[kept] for column in columns))
