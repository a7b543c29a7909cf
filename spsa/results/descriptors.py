"""The words with which reviews complain of a topic or praise it: a room is "small" or "noisy"."""

from collections import Counter
from dataclasses import replace

import numpy as np

from spsa.core.classes import POSITIVE
from spsa.core.ragged import members, owners
from spsa.results import english
from spsa.results.index import Index
from spsa.results.languages import Language
from spsa.results.scoring import Scoring
from spsa.results.topics import Topic
from spsa.text.grammar import read_grammar
from spsa.text.vocabulary import offsets_of
from spsa_kernels.text.roles import FORWARD_NEGATOR

_MOST_MENTIONS = 1000
_LEAST_SHARE = 0.015
_REACH = 6  # tokens on either side of the topic
_LEAST_PULL = 0.4
_LISTED = 4


def find_descriptors(
    index: Index,
    scoring: Scoring,
    language: Language,
    topics: list[Topic],
    label: int,
) -> list[list[str]]:
    """For each topic, the nearby words that most often drive this label.

    A word that would do for any topic, such as "terrible", counts for less.
    """
    found = [_driving_words(index, scoring, language, topic, label) for topic in topics]
    rates = [{word: n / words.total() for word, n in words.items()} for words in found]
    everywhere: Counter[str] = Counter()
    for own in rates:
        everywhere.update(own)
    listed = []
    for words, own in zip(found, rates, strict=True):
        usual = [word for word in words if words[word] > 1 and own[word] >= _LEAST_SHARE]
        merits = {word: words[word] * own[word] / everywhere[word] for word in usual}
        listed.append(sorted(merits, key=merits.__getitem__, reverse=True)[:_LISTED])
    return listed


def _driving_words(
    index: Index,
    scoring: Scoring,
    language: Language,
    topic: Topic,
    label: int,
) -> Counter[str]:
    clauses = topic.mentions.clauses[index.clauses.labels[topic.mentions.clauses] == label]
    clauses = clauses[:: 1 + len(clauses) // _MOST_MENTIONS]
    offsets = index.tokens.by_clause
    positions = members(offsets, clauses)
    chosen = replace(scoring.corpus, tokens=index.tokens.words[positions])
    chosen = chosen.runs_as_documents(offsets_of(np.diff(offsets)[clauses]))
    pull = scoring.token_weights(offsets, clauses) * (1 if label == POSITIVE else -1)
    starts = topic.matches.starts
    anchors = starts[np.searchsorted(starts, offsets[clauses])]
    distance = positions - anchors[owners(chosen.sentence_offsets, np.arange(len(positions)))]
    near = (np.abs(distance) <= _REACH) & ((distance < 0) | (distance >= len(topic.thing.words)))
    places = np.flatnonzero(near & (pull >= _LEAST_PULL))

    spelled, (roles, negated) = index.tokens.forms.words, read_grammar(chosen)
    skipped = language.function_words
    words: Counter[str] = Counter()
    for place in places.tolist():
        word, before = spelled[chosen.tokens[place]], spelled[chosen.tokens[place - 1]]
        if len(word) < 3 or not word.isalpha() or word in skipped:
            continue
        if language.name == "english" and not english.describes(word, bool(negated[place])):
            continue
        if not negated[place]:
            words[word] += 1
        elif roles[place - 1] & FORWARD_NEGATOR:
            words[f"{before} {word}"] += 1
    return words
