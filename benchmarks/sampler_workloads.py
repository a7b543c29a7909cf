"""Tokenized corpora with their priors, as every sampler under comparison takes them."""

from dataclasses import dataclass

import numpy as np

from spsa.core.shards import LocalShards
from spsa.sampling.gibbs import Documents
from spsa.sentiment.priors import graded_shares
from spsa.text.corpus import even_runs, tokenize
from spsa_kernels.ragged import drop_missing
from spsa_kernels.text.codes import PUNCTUATION

ALPHA = 0.1


@dataclass
class Workload:
    documents: Documents
    n_words: int
    beta: float

    @property
    def n_tokens(self) -> int:
        return len(self.documents.tokens)

    @property
    def token_documents(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.documents.prior)), np.diff(self.documents.offsets))

    def shards(self, n: int) -> LocalShards:
        """Cut into `n` shards, for as many threads."""
        return self.cut(even_runs(self.documents.offsets, n), n)

    def cut(self, runs: list[tuple[int, int]], n_jobs: int) -> LocalShards:
        tokens, offsets, prior = self.documents.tokens, self.documents.offsets, self.documents.prior
        shards = [
            Documents(
                tokens[offsets[a] : offsets[b]], offsets[a : b + 1] - offsets[a], prior[a:b], a
            )
            for a, b in runs
        ]
        return LocalShards(shards, n_jobs)


def published(texts: list[str], classes: np.ndarray, gamma: int) -> Workload:
    """S-PSA's priors: 10 - 2γ pseudo-counts on each text's class and γ on the others."""
    tokens, offsets, n_words = _words(texts)
    prior = ALPHA + gamma + (10 - 3 * gamma) * np.eye(3)[classes]
    return Workload(Documents(tokens, offsets, prior), n_words, beta=0.2)


def anchored(texts: list[str], stars: np.ndarray) -> Workload:
    """Priors like the default model's: ten pseudo-counts a token, shared out by the stars."""
    tokens, offsets, n_words = _words(texts)
    prior = ALPHA + 10 * np.diff(offsets)[:, None] * graded_shares((stars - 1) / 4)
    return Workload(Documents(tokens, offsets, prior), n_words, beta=2.0)


def _words(texts: list[str]) -> tuple[np.ndarray, np.ndarray, int]:
    """Token ids and offsets without the punctuation, and the number of ids."""
    corpus = tokenize(texts)
    wanted = corpus.vocabulary.kinds != PUNCTUATION
    ids = np.where(wanted, wanted.cumsum() - 1, -1).astype(np.int32)
    return *drop_missing(ids[corpus.tokens], corpus.document_token_offsets), int(wanted.sum())
