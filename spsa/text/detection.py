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

from dataclasses import dataclass
from functools import cache

import numpy as np

from spsa.languages.pack import pack_codes
from spsa.text import characters
from spsa.text.corpus import Corpus
from spsa.text.profiles import families, load_profiles
from spsa_kernels.ragged import count_ids, take_rows
from spsa_kernels.text.codes import WORD
from spsa_kernels.text.detection import (
    CLOSENESS_PER_BIT,
    NO_SCRIPT,
    WITHIN_REACH,
    main_families,
    script_families,
    vote,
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
        bonuses = np.zeros(self.closeness.shape[1])
        for place, code in reversed(list(enumerate(codes))):
            bonuses[language_number(code)] = _DEFAULT_BONUS - place / len(codes)
        return self.with_bonuses(bonuses)

    def with_bonuses(self, bonuses: np.ndarray) -> np.ndarray:
        """(D,) numbers, given further bits for each language, or for each of `open_texts` too."""
        languages, texts = self.best.copy(), self.open_texts
        closeness = self.closeness[texts] / CLOSENESS_PER_BIT
        languages[texts] = np.where(closeness > 0, closeness + bonuses, -np.inf).argmax(axis=1)
        return languages


def detect_languages(corpus: Corpus) -> Detection:
    """The language of each document."""
    words, offsets = corpus.vocabulary, corpus.document_token_offsets
    vocabulary = words.keys, words.kinds, words.letters, words.letter_offsets
    scripts, script_owners, weights, members = families()
    word_families = script_families(vocabulary, characters.TABLE, scripts, script_owners)
    text_families = main_families(corpus.tokens, offsets, word_families, weights)
    unknown, wordless = language_number(UNKNOWN), text_families == NO_SCRIPT
    best = np.full(corpus.n_documents, language_number(UNDECIDED), np.int8)
    leads = np.where(wordless, np.float32(0), np.float32(np.inf))
    closeness = np.zeros((corpus.n_documents, unknown + 1), np.uint8)
    closeness[wordless] = 1
    for family in np.flatnonzero(np.bincount(text_families - NO_SCRIPT)[1:]).tolist():
        texts = np.flatnonzero(text_families == family)
        if len(members[family]) > 1:
            arrays = corpus.tokens, offsets, texts, vocabulary, word_families == family
            vote(*arrays, *load_profiles(family), unknown, (best, leads, closeness))
        else:
            code = members[family][0].code if members[family] else UNKNOWN
            best[texts] = language_number(code) if code in pack_codes() else unknown
    return Detection(best, leads, closeness)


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
