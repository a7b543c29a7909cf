"""The language of each text, from the votes of its script, its words and its spelling.

>>> from spsa.text.corpus import tokenize
>>> corpus = tokenize(["La chambre était sale.", "החדר היה מלוכלך", "👍"])
>>> found = detect_languages(corpus)
>>> found.codes.tolist()
['fr', 'unknown', 'undecided']
>>> codes_of(found.with_default("en")).tolist()
['fr', 'unknown', 'en']

Languages travel as int8 numbers, which are places in `language_codes()`. They change when a pack is
added, so store the codes. A text gets the same result alone or in any batch, except from `settle`,
which is for the reviews of one export. Detection works on a `Corpus`, so a token costs no look-up
of its own: it and every later step go by the token's id.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import pack_codes
from spsa.text import characters
from spsa.text.corpus import Corpus
from spsa.text.profiles import families, lanes, load_profiles
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.ragged import count_ids, take_rows
from spsa_kernels.text.codes import WORD
from spsa_kernels.text.detection import (
    CLOSENESS_PER_BIT,
    NO_SCRIPT,
    WITHIN_REACH,
    script_families,
    vote,
    vote_words,
)

UNKNOWN = "unknown"  # A language that has no pack.
UNDECIDED = "undecided"  # A text that several languages fit, or that has no words.

# In bits: the lead that decides a text, and the head start of a caller's default language.
_DECIDED, _DEFAULT_BONUS = 3, 5
# What an export is taken to hold of a language, and of a word in it, that it shows no sign of.
_UNSEEN, _UNSEEN_RATE = 0.2, 1e-4
_MOST_SURE_REVIEWS = 10_000  # So many show which words a language uses.


@cache
def language_codes() -> tuple[str, ...]:
    """The codes of the packs, then UNKNOWN and UNDECIDED."""
    return (*pack_codes(), UNKNOWN, UNDECIDED)


def language_number(code: str) -> int:
    return language_codes().index(code)


def codes_of(languages: np.ndarray) -> np.ndarray:
    return np.array(language_codes())[languages]


@dataclass(eq=False)
class Detection:
    best: np.ndarray  # (D,) int8 the likeliest language; UNDECIDED only for a text without words
    leads: np.ndarray  # (D,) float32 by how many bits of evidence it leads
    # (D, languages) uint8, for texts with a small lead: how far each language is within reach.
    closeness: np.ndarray

    @property
    def languages(self) -> np.ndarray:
        """(D,) each text's number, which may stand for UNKNOWN or UNDECIDED."""
        return np.where(self.leads >= _DECIDED, self.best, np.int8(language_number(UNDECIDED)))

    @property
    def codes(self) -> np.ndarray:
        return codes_of(self.languages)

    @property
    def open_texts(self) -> np.ndarray:
        return np.flatnonzero(self.leads < WITHIN_REACH)

    def count_decided(self) -> np.ndarray:
        """How many texts are clearly in each language."""
        return np.bincount(self.best[self.leads >= _DECIDED], minlength=self.closeness.shape[1])

    def with_default(self, *codes: str) -> np.ndarray:
        """(D,) numbers, none UNDECIDED. A close call goes to the first of `codes` that fits."""
        return self.with_bonuses(_default_bonuses(codes))

    def with_bonuses(self, bonuses: np.ndarray) -> np.ndarray:
        """(D,) numbers, given further bits for each language, or for each of `open_texts` too."""
        languages, texts = self.best.copy(), self.open_texts
        closeness = self.closeness[texts] / CLOSENESS_PER_BIT
        languages[texts] = np.where(closeness > 0, closeness + bonuses, -np.inf).argmax(axis=1)
        return languages


@cache
def _default_bonuses(codes: tuple[str, ...]) -> np.ndarray:
    bonuses = np.zeros(len(pack_codes()) + 1)
    for place, code in reversed(list(enumerate(codes))):
        bonuses[language_number(code)] = _DEFAULT_BONUS - place / len(codes)
    return bonuses


class WordVotes(NamedTuple):
    """What each word says of its text's language. A lane is a language of the word's script."""

    families: np.ndarray  # (V,) int8 its family of scripts
    in_any_list: np.ndarray  # (V,) bool
    in_list: np.ndarray  # (V, lanes) bool
    votes: np.ndarray  # (V, lanes) float32, in bits


def word_votes(words: Vocabulary) -> WordVotes:
    vocabulary = words.keys, words.kinds, words.letters, words.letter_offsets
    scripts, script_owners, _, members = families()
    owners = script_families(vocabulary, characters.TABLE, scripts, script_owners)
    shape = len(words), lanes()[1].shape[1]
    found = owners, np.zeros(len(words), bool), np.zeros(shape, bool), np.zeros(shape, np.float32)
    for family in set(owners.tolist()) - {NO_SCRIPT}:
        if len(members[family]) > 1:
            grams, listed, n_lanes = load_profiles(family)
            vote_words(vocabulary, np.flatnonzero(owners == family), grams, listed, n_lanes, found)
    return WordVotes(*found)


def count_votes(
    tokens: np.ndarray, sentences: np.ndarray, documents: np.ndarray, words: Sequence[np.ndarray]
) -> tuple[Detection, int]:
    """Each document's language and the number of open ones, from offsets as a `Corpus` has them."""
    best, leads, closeness, n_open = vote(
        tokens, sentences, documents, tuple(words), lanes(), len(pack_codes())
    )
    return Detection(best, leads, closeness), n_open


def detect_languages(corpus: Corpus) -> Detection:
    """The language of each document."""
    offsets = corpus.sentence_offsets, corpus.document_offsets
    return count_votes(corpus.tokens, *offsets, word_votes(corpus.vocabulary))[0]


def settle(corpus: Corpus, found: Detection | None = None, default: str = "en") -> np.ndarray:
    """(D,) numbers for the reviews of one export, none of them UNDECIDED.

    A close call goes to the language that is common in the export, and whose reviews use its words.
    """
    found = found or detect_languages(corpus)
    bonuses = language_priors(found.count_decided(), default)
    return found.with_bonuses(bonuses + _votes_of_own_words(corpus, found))


def language_priors(counts: np.ndarray, default: str) -> np.ndarray:
    """In bits, how common each language is in an export with so many decided reviews in each."""
    reviews = counts + _UNSEEN
    reviews[language_number(default)] += 1
    return np.log2(reviews / reviews.sum())


def _votes_of_own_words(corpus: Corpus, found: Detection) -> np.ndarray:
    """(open texts, languages) bits, by how much each language's sure reviews use a text's words."""
    offsets, texts = corpus.document_token_offsets, found.open_texts
    is_sure = found.leads >= WITHIN_REACH
    tokens, text_offsets = take_rows(corpus.tokens, offsets, texts)
    words, places = np.unique(tokens, return_inverse=True)
    votes = np.zeros((len(texts), found.closeness.shape[1]))
    present = np.unique(found.best[is_sure])
    if len(present) < 2:
        return votes
    rates = np.empty((len(present), len(words)))
    for rate, language in zip(rates, present, strict=True):
        sample = np.flatnonzero(is_sure & (found.best == language))[:_MOST_SURE_REVIEWS]
        counts = count_ids(take_rows(corpus.tokens, offsets, sample)[0], len(corpus.vocabulary))
        rate[:] = counts[words] / counts.sum() + _UNSEEN_RATE
    losses = np.log2(rates / rates.max(axis=0)) * (corpus.vocabulary.kinds[words] == WORD)
    owners = np.repeat(np.arange(len(texts)), np.diff(text_offsets))
    for loss, language in zip(losses, present, strict=True):
        votes[:, language] = np.bincount(owners, loss[places].clip(-_DECIDED), len(texts))
    absent = np.setdiff1d(np.arange(votes.shape[1]), present)
    votes[:, absent] = votes[:, present].min(axis=1, keepdims=True)
    return votes
