"""The words with which reviews complain of a topic or praise it: a room is "small" or "noisy"."""

from collections import Counter

import numpy as np

from spsa.results import english
from spsa.results.index import NEGATIVE, POSITIVE, Index, members, owners
from spsa.results.indexing import runs_of
from spsa.results.languages import Language
from spsa.results.topics import Topic
from spsa.sentiment.model import SentimentModel
from spsa.text.corpus import Corpus
from spsa.text.function_words import NEGATORS, negated_tokens

_MOST_MENTIONS = 1000
_LEAST_SHARE = 0.015
_REACH = 6  # tokens on either side of the topic
_LEAST_PULL = 0.4
_LISTED = 4


def find_descriptors(
    index: Index,
    corpus: Corpus,
    model: SentimentModel,
    language: Language,
    topics: list[Topic],
    verdict: int,
) -> list[list[str]]:
    """For each topic, the nearby words that most often drive this verdict.

    A word that would do for any topic, such as "terrible", counts for less.
    """
    found = [_driving_words(index, corpus, model, language, topic, verdict) for topic in topics]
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
    corpus: Corpus,
    model: SentimentModel,
    language: Language,
    topic: Topic,
    verdict: int,
) -> Counter[str]:
    clauses = topic.mentions.clauses[index.verdicts[topic.mentions.clauses] == verdict]
    clauses = clauses[:: 1 + len(clauses) // _MOST_MENTIONS]
    chosen = runs_of(corpus, index.clause_offsets, clauses)
    contributions = model.token_contributions(chosen)
    pull = contributions[:, verdict] - contributions[:, NEGATIVE + POSITIVE - verdict]
    starts = topic.matches.starts
    anchors = starts[np.searchsorted(starts, index.clause_offsets[clauses])]
    positions = members(index.clause_offsets, clauses)
    distance = positions - anchors[owners(chosen.sentence_offsets, np.arange(len(positions)))]
    near = (np.abs(distance) <= _REACH) & ((distance < 0) | (distance >= len(topic.thing.words)))
    places = np.flatnonzero(near & (pull >= _LEAST_PULL))

    spelled, negated = index.forms.words, negated_tokens(chosen)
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
        elif before in NEGATORS:
            words[f"{before} {word}"] += 1
    return words
