"""Negation and the other roles of tokens in any language, for models that use no opinions."""

from functools import cache
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import load_pack
from spsa.text.corpus import Corpus
from spsa.text.detection import UNKNOWN, detect_languages, language_number
from spsa.text.lexicon import match_corpus
from spsa.text.patterns import role_entries
from spsa.text.vocabulary import KeyIndex, Vocabulary, keys_of
from spsa_kernels.text import codes, negation, roles

_ENGLISH = "en"


class Grammar(NamedTuple):
    roles: np.ndarray  # (N,) int32 bits of `spsa_kernels.text.roles`
    negated: np.ndarray  # (N,) whether a negator reaches the token, or it has a negating affix


def read_grammar(corpus: Corpus) -> Grammar:
    """Read each document in its own language.

    English is read word by word, so that "not worth" negates "worth" though the pack lists the
    phrase: stored models learned their negated words so.
    """
    found = Grammar(word_roles(corpus.vocabulary)[corpus.tokens], _negated_words(corpus))
    languages = detect_languages(corpus).with_default(_ENGLISH)
    languages[languages == language_number(_ENGLISH)] = language_number(UNKNOWN)
    is_other = languages != language_number(UNKNOWN)
    if is_other.any():
        matches = match_corpus(corpus, languages)
        tokens = np.repeat(is_other, np.diff(corpus.document_token_offsets))
        found.roles[tokens], found.negated[tokens] = matches.roles[tokens], matches.negated[tokens]
    return found


def negated_tokens(corpus: Corpus) -> np.ndarray:
    """(N,) whether each token stands within reach of a negator in its clause."""
    return read_grammar(corpus).negated


def word_roles(vocabulary: Vocabulary) -> np.ndarray:
    """(V,) the roles that each token has in English."""
    index, bits = _english_words()
    return bits[index.find(vocabulary.keys)]


def negation_roles(vocabulary: Vocabulary) -> np.ndarray:
    """(V,) what each token does to a negation in English (see `spsa_kernels.text.negation`)."""
    bits = word_roles(vocabulary)
    is_barrier = (bits & roles.BARRIER > 0) | (vocabulary.kinds == codes.PUNCTUATION)
    found = np.select(
        [is_barrier, bits & roles.NEGATOR > 0, bits & roles.SKIPPED > 0],
        [negation.BARRIER, negation.NEGATOR, negation.FILLER],
        negation.PLAIN,
    )
    return found.astype(np.uint8)


def _negated_words(corpus: Corpus) -> np.ndarray:
    kinds = negation_roles(corpus.vocabulary)
    return negation.mark_negated(corpus.tokens, corpus.sentence_offsets, kinds)


@cache
def _english_words() -> tuple[KeyIndex, np.ndarray]:
    entries = role_entries(load_pack(_ENGLISH))
    return KeyIndex(keys_of(list(entries))), np.array([*entries.values(), 0], np.int32)
