"""Training text with its ratings, cut into shards."""

from dataclasses import dataclass, replace

import numpy as np

from spsa.core.shards import LocalShards, Shards
from spsa.sentiment.settings import Settings
from spsa.text.corpus import Corpus, cut_rows, tokenize
from spsa.text.vocabulary import offsets_of

_MOST_TOKENS_PER_SHARD = 8_000_000  # Keeps each step short enough for Ctrl-C.


@dataclass
class RatedText:
    """One shard of training documents."""

    corpus: Corpus
    positions: np.ndarray  # (D,) the rating, from 0 (worst) to 1 (best); NaN if there is none
    stated_shares: np.ndarray  # (D, 3) a label or given probabilities; NaN where stars are all
    gammas: np.ndarray  # (D,)
    sides: np.ndarray  # (S,) -1 for a sentence of a disliked part, 1 of a liked one, else 0
    first_document: int = 0  # its place among the documents of all shards

    def documents(self, start: int, stop: int) -> "RatedText":
        rows = slice(start, stop)
        return RatedText(
            self.corpus.documents(start, stop),
            self.positions[rows],
            self.stated_shares[rows],
            self.gammas[rows],
            self.sides[slice(*self.corpus.document_offsets[[start, stop]])],
        )


def labelled_text(
    texts: list[str], codes: np.ndarray, gammas: np.ndarray, settings: Settings
) -> RatedText:
    corpus = tokenize(texts, settings.n_jobs)
    no_sides = np.zeros(corpus.n_sentences, np.int8)
    return RatedText(corpus, codes / 2, np.eye(3)[codes], gammas, no_sides)


def local_shards(parts: list[RatedText], n_jobs: int | None) -> Shards:
    """About a shard per thread, and more where that would make them long."""
    shards = []
    for part in parts:
        runs = cut_rows(part.corpus.document_token_offsets, _MOST_TOKENS_PER_SHARD, n_jobs)
        shards += [part.documents(start, stop) for start, stop in runs]
    return LocalShards(shards, n_jobs)


def with_document_starts(shards: Shards) -> Shards:
    """The shards, each knowing where it starts, so that no result depends on the cuts."""
    starts = offsets_of(shards.collect(_n_documents))[:-1]
    return shards.map_each(_starting_at, starts.tolist())


def _n_documents(shard: RatedText) -> int:
    return shard.corpus.n_documents


def _starting_at(shard: RatedText, first_document: int) -> RatedText:
    return replace(shard, first_document=first_document)
