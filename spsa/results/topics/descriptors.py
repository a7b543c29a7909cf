"""The words with which reviews complain of a topic or praise it: a room is "small" or "noisy"."""

from collections import Counter

import numpy as np

from spsa.core.classes import POSITIVE
from spsa.core.ragged import members
from spsa.results.index import Index
from spsa.results.query_rules import is_unspaced
from spsa.results.topics.measuring import Topic
from spsa.text.lexicon import Matches
from spsa_kernels.text import roles

_MOST_MENTIONS = 1000
_LEAST_SHARE = 0.015
_REACH = 6  # tokens on either side of the topic
_LISTED = 4


def find_descriptors(
    index: Index, listed: Matches, topics: list[Topic], label: int
) -> list[list[str]]:
    """For each topic, the opinions that most often stand near it in clauses with this label.

    A word that would do for any topic, such as "terrible", counts for less.
    """
    found = [_opinions(index, listed, topic, label) for topic in topics]
    rates = [{word: n / words.total() for word, n in words.items()} for words in found]
    everywhere: Counter[str] = Counter()
    for own in rates:
        everywhere.update(own)
    chosen = []
    for words, own in zip(found, rates, strict=True):
        usual = [word for word in words if words[word] > 1 and own[word] >= _LEAST_SHARE]
        merits = {word: words[word] * own[word] / everywhere[word] for word in usual}
        chosen.append(sorted(merits, key=merits.__getitem__, reverse=True)[:_LISTED])
    return chosen


def _opinions(index: Index, listed: Matches, topic: Topic, label: int) -> Counter[str]:
    clauses = topic.mentions.clauses[index.clauses.labels[topic.mentions.clauses] == label]
    clauses = clauses[:: 1 + len(clauses) // _MOST_MENTIONS]
    offsets, starts = index.tokens.by_clause, topic.matches.starts
    places = members(offsets, clauses)
    anchors = starts[np.searchsorted(starts, offsets[clauses])]
    near = np.abs(places - anchors.repeat(offsets[clauses + 1] - offsets[clauses])) <= _REACH
    leans = np.where(listed.negated[places], -1, 1) * listed.scores[places]
    agrees = leans > 0 if label == POSITIVE else leans < 0
    describes = listed.roles[places] & (roles.THING | roles.FUNCTION_WORD) == 0
    spelled, words = index.tokens.forms.words, Counter[str]()
    for place in places[near & agrees & describes].tolist():
        first, end = place, place + int(listed.lengths[place])
        if listed.negated[place] and not listed.roles[place] & roles.NEGATING_AFFIX:
            # Only a negator right beside the opinion makes a phrase with it.
            if place and listed.roles[place - 1] & roles.FORWARD_NEGATOR:
                first -= 1
            elif end < len(listed.roles) and listed.roles[end] & roles.BACKWARD_NEGATOR:
                end += int(listed.lengths[end])
            else:
                continue
        tokens = [spelled[token] for token in index.tokens.words[first:end]]
        words[("" if is_unspaced(tokens[0]) else " ").join(tokens)] += 1
    return words
