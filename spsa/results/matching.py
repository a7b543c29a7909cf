"""Finding where a query matches. The report's search.js does the same in the page."""

from typing import NamedTuple

import numpy as np

from spsa.core.ragged import owners
from spsa.results.index import Index
from spsa.results.query import Phrase, Query

_BLOCK_TOKENS = 1 << 18  # Small enough for the processor's cache.


class Matches(NamedTuple):
    """Runs of tokens, in order."""

    starts: np.ndarray
    lengths: np.ndarray

    def where(self, kept: np.ndarray) -> "Matches":
        return Matches(self.starts[kept], self.lengths[kept])


def find_matches(
    index: Index, query: Query, first_places: dict[Phrase, np.ndarray] | None = None
) -> Matches:
    """`first_places`, if known, are the places of each phrase's first word."""
    found = []
    for phrases in query:
        starts = [find_phrase(index, one, (first_places or {}).get(one)) for one in phrases]
        if len(phrases) > 1:
            sentences = [owners(index.tokens_by_sentence, one) for one in starts]
            held = sum(np.bincount(one, minlength=len(index.sentences)) > 0 for one in sentences)
            shared = np.asarray(held) == len(phrases)
            starts = [one[shared[where]] for one, where in zip(starts, sentences, strict=True)]
        for one, phrase in zip(starts, phrases, strict=True):
            found.append((one, np.full(len(one), len(phrase.words))))
    matches = Matches(*map(np.concatenate, zip(*found, strict=True)))
    return matches.where(np.argsort(matches.starts, kind="stable"))


def find_phrase(index: Index, phrase: Phrase, starts: np.ndarray | None = None) -> np.ndarray:
    """Where the phrase begins. `starts`, if known, are the places of its first word."""
    words, sentence_offsets = index.tokens.words, index.tokens_by_sentence
    matching = index.tokens.forms.matching
    others = [matching(word, phrase.exact) for word in phrase.words[1:]]
    if starts is None:
        starts = places_of(words, matching(phrase.words[0], phrase.exact))
    starts = starts[starts + len(others) < len(words)]
    for step, wanted in enumerate(others, 1):
        starts = starts[wanted[words[starts + step]]]
    if others:
        ends = sentence_offsets[owners(sentence_offsets, starts) + 1]
        starts = starts[starts + len(others) < ends]
    return starts


def places_of(words: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The positions of the tokens whose word is wanted."""
    blocks = range(0, len(words) if wanted.any() else 0, _BLOCK_TOKENS)
    found = [at + np.flatnonzero(wanted.take(words[at : at + _BLOCK_TOKENS])) for at in blocks]
    return np.concatenate([np.empty(0, np.int64), *found])
