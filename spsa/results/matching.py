"""Finding where a query matches. The report's search.js does the same in the page."""

from typing import NamedTuple

import numpy as np

from spsa.results.index import Index
from spsa.results.query import Phrase, parse_query


class Matches(NamedTuple):
    """Runs of tokens, in order."""

    starts: np.ndarray
    lengths: np.ndarray

    def where(self, kept: np.ndarray) -> "Matches":
        return Matches(self.starts[kept], self.lengths[kept])


def find_query(index: Index, query: str) -> Matches:
    found = []
    for phrases in parse_query(query, index.tokens.forms):
        starts = [find_phrase(index, phrase) for phrase in phrases]
        if len(phrases) > 1:
            starts = _in_shared_sentences(index, starts)
        for one, phrase in zip(starts, phrases, strict=True):
            found.append(Matches(one, np.full(len(one), len(phrase.words), np.int32)))
    if len(found) == 1:
        return found[0]
    matches = Matches(*map(np.concatenate, zip(*found, strict=True)))
    return matches.where(np.argsort(matches.starts, kind="stable"))


def find_phrase(index: Index, phrase: Phrase) -> np.ndarray:
    """Where the phrase begins. Its rarest word is looked up, and the others are checked there."""
    tokens, last = index.tokens, len(phrase.words) - 1
    places = [tokens.postings.of_term(tokens.forms.term(word)) for word in phrase.words]
    rarest, *others = sorted(range(len(places)), key=lambda step: len(places[step]))
    first, stop = places[rarest].searchsorted(
        np.array([rarest, len(tokens) - last + rarest], places[rarest].dtype)
    )
    starts = places[rarest][first:stop].astype(np.int64)
    starts -= rarest
    for step in [rarest] * phrase.exact + others:
        wanted = tokens.forms.matching(phrase.words[step], phrase.exact)
        starts = starts.compress(wanted.take(tokens.words[step:].take(starts)))
    if last:
        starts = starts[index.sentences_at(starts) == index.sentences_at(starts + last)]
    return starts


def _in_shared_sentences(index: Index, starts: list[np.ndarray]) -> list[np.ndarray]:
    """Of each phrase's places, those whose sentence holds all the phrases."""
    sentences = [index.sentences_at(one) for one in starts]
    shared = np.ones(len(index.sentences), bool)
    for own in sentences:
        holds = np.zeros_like(shared)
        holds[own] = True
        shared &= holds
    return [one[shared.take(own)] for one, own in zip(starts, sentences, strict=True)]
