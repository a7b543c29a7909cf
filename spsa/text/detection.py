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
from spsa_kernels.text.detection import NO_SCRIPT, main_families, script_families, vote

UNKNOWN = "unknown"  # A language that has no pack.
UNDECIDED = "undecided"  # A text that several languages fit, or that has no words.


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
    contenders: np.ndarray  # (D,) uint64 a bit for each language that fits about as well

    @property
    def is_decided(self) -> np.ndarray:
        return np.bitwise_count(self.contenders) == 1

    @property
    def languages(self) -> np.ndarray:
        """(D,) each text's number, which may stand for UNKNOWN or UNDECIDED."""
        return np.where(self.is_decided, self.best, np.int8(language_number(UNDECIDED)))

    @property
    def codes(self) -> np.ndarray:
        return codes_of(self.languages)

    def with_default(self, *codes: str) -> np.ndarray:
        """(D,) numbers. An undecided text takes the first of `codes` that fits, else its best."""
        languages = self.best.copy()
        for number in map(language_number, reversed(codes)):
            languages[self.contenders & np.uint64(1 << number) != 0] = number
        return languages


def detect_languages(corpus: Corpus) -> Detection:
    """The language of each document."""
    words, offsets = corpus.vocabulary, corpus.document_token_offsets
    vocabulary = words.keys, words.kinds, words.letters, words.letter_offsets
    scripts, script_owners, weights, members = families()
    word_families = script_families(vocabulary, characters.TABLE, scripts, script_owners)
    text_families = main_families(corpus.tokens, offsets, word_families, weights)
    unknown = language_number(UNKNOWN)
    best = np.full(corpus.n_documents, language_number(UNDECIDED), np.int8)
    contenders = np.full(corpus.n_documents, (2 << unknown) - 1, np.uint64)
    for family in np.flatnonzero(np.bincount(text_families - NO_SCRIPT)[1:]).tolist():
        texts = np.flatnonzero(text_families == family)
        if len(members[family]) > 1:
            arrays = corpus.tokens, offsets, texts, vocabulary, word_families == family
            vote(*arrays, *load_profiles(family), unknown, best, contenders)
        else:
            number = language_number(members[family][0].code) if members[family] else unknown
            best[texts], contenders[texts] = number, 1 << number
    return Detection(best, contenders)


def settle(corpus: Corpus, found: Detection | None = None, default: str = "en") -> np.ndarray:
    """(D,) numbers for the reviews of one export, none of them UNDECIDED.

    An undecided review takes the language that fits it and is commonest in the export.
    """
    found = found or detect_languages(corpus)
    counts = np.bincount(found.best[found.is_decided], minlength=1)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return found.with_default(*codes_of(commonest).tolist(), default)
