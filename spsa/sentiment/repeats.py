"""Leaving most copies of a much repeated text out of the sampler.

Thousands of copies say no more about a text's words than a few do. They do make the sampler slow to
converge, because a word that occurs in one text alone then moves between classes in tiny steps.
"""

import numpy as np

from spsa.core.shards import Shards
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.terms import TermText
from spsa_kernels.keys import intern, word_keys

# A text keeps as many copies as hold this many tokens. Short ones such as "Good app" keep more,
# since many people write them independently, and the ratings beside them are evidence.
_TOKENS_PER_TEXT = 100


def sampled_documents(rated_terms: Shards) -> list[np.ndarray]:
    """For each shard of (`RatedText`, `TermText`), which of its documents to sample."""
    described = rated_terms.collect(_describe)
    keys, positions, lengths = map(np.concatenate, zip(*described, strict=True))
    texts = intern(keys)[0]
    shares = _TOKENS_PER_TEXT / (np.bincount(texts)[texts] * lengths.clip(1))
    # Each rating of a text keeps the same share of its copies, and at least its first.
    groups = intern(keys ^ positions.view(np.uint64))[0]
    sizes = np.bincount(groups)
    ranks = np.empty(len(groups), np.int64)
    ranks[np.argsort(groups, kind="stable")] = np.arange(len(groups))
    ranks -= (sizes.cumsum() - sizes)[groups]
    is_kept = ranks < shares * sizes[groups]
    return np.split(is_kept, np.cumsum([len(shard[0]) for shard in described])[:-1])


def _describe(pair: tuple[RatedText, TermText]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    shard, text = pair
    offsets = text.document_token_offsets
    return word_keys(text.terms, offsets), shard.positions, np.diff(offsets)
