"""Cutting sentences into clauses, each of which can hold an opinion of its own."""

import numpy as np

from spsa.text.corpus import Corpus
from spsa.text.function_words import CONCESSIONS, CONTRASTS
from spsa.text.vocabulary import Vocabulary, keys_of
from spsa_kernels.text import clauses, codes

_BINDERS = ["nothing", "anything", "everything", "all", "none", "help", "不"]


def split_clauses(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Offsets of clauses into tokens, and of sentences into clauses."""
    roles = _roles(corpus.vocabulary)
    offsets, firsts = clauses.clause_offsets(corpus.tokens, corpus.sentence_offsets, roles)
    return offsets.copy(), firsts


def is_connective(corpus: Corpus, offsets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Whether each of these clauses is only a word such as "but", and so says nothing itself."""
    joins = _roles(corpus.vocabulary)[corpus.tokens[offsets[rows]]] >= clauses.CONTRAST
    return joins & (offsets[rows + 1] - offsets[rows] == 1)


def _roles(vocabulary: Vocabulary) -> np.ndarray:
    roles = np.full(len(vocabulary), clauses.WORD, np.uint8)
    roles[vocabulary.kinds == codes.PUNCTUATION] = clauses.PUNCTUATION
    for role, words in [
        (clauses.BINDER, _BINDERS),
        (clauses.COMMA, [","]),
        (clauses.CONTRAST, [*CONTRASTS, ";"]),
        (clauses.CONCESSION, CONCESSIONS),
    ]:
        ids = vocabulary.index.find(keys_of(words))
        roles[ids[ids >= 0]] = role
    return roles
