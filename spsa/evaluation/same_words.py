"""When two sentences count as the same: they have the same words in the same order."""

from dataclasses import replace
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from spsa.text.corpus import Corpus
from spsa_kernels.text.codes import PUNCTUATION


def without_punctuation(corpus: Corpus) -> Corpus:
    kept = (corpus.vocabulary.kinds != PUNCTUATION)[corpus.tokens]
    dropped_before = np.searchsorted(np.flatnonzero(~kept), corpus.sentence_offsets)
    return replace(
        corpus,
        tokens=corpus.tokens[kept],
        sentence_offsets=corpus.sentence_offsets - dropped_before,
        token_spans=corpus.token_spans[:0],
    )


def wordings(corpus: Corpus) -> np.ndarray:
    """(D,) a uniform 64-bit hash of each document's words, the same in every corpus."""
    corpus = without_punctuation(corpus)
    keys = corpus.vocabulary.keys[corpus.tokens]
    digests = (
        blake2b(keys[start:stop].tobytes(), digest_size=8).digest()
        for start, stop in pairwise(corpus.document_token_offsets.tolist())
    )
    return np.frombuffer(b"".join(digests), "<u8")
