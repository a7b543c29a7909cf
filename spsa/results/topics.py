"""Which things draw complaints and praise, and what that does to the rating."""

from dataclasses import dataclass

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.index import Index
from spsa.results.matching import Matches, find_phrase, places_of
from spsa.results.query import Phrase
from spsa.results.shares import Mentions, mentions_at
from spsa.results.topic_words import Thing

_FEWEST_RATINGS = 30
_STANDARD_ERRORS = 3
# As if this many more reviews mentioned each topic to no effect, so that rare ones stay modest.
_SHRINKAGE = 10
_BLOCK_REVIEWS = 4096


@dataclass(eq=False)
class Topic:
    thing: Thing
    matches: Matches
    mentions: Mentions
    # By label: how much higher a review that says so is rated, other topics being equal.
    effects: dict[int, float] | None = None

    def votes_for(self, label: int) -> float:
        return float(self.mentions.votes[:, label].sum())

    def weight(self, label: int) -> float:
        """The rating points that this label on the topic takes from, or adds to, all reviews."""
        sign = 1 if label == POSITIVE else -1
        return sign * self.effects[label] * self.votes_for(label) if self.effects else 0


def measure_topics(index: Index, things: list[Thing]) -> list[Topic]:
    """Each thing as a search for it finds it, with its effects where the ratings allow."""
    # One pass over the tokens serves every topic.
    forms = index.tokens.forms
    first_terms = forms.terms[[forms.ids[thing.words[0]] for thing in things]]
    distinct, slots = np.unique(first_terms, return_inverse=True)
    places = places_of(index.tokens.words, np.isin(forms.terms, distinct))
    place_slots = np.searchsorted(distinct, forms.terms).astype(np.int16)[
        index.tokens.words[places]
    ]
    ends = np.bincount(place_slots, minlength=len(distinct)).cumsum()
    by_slot = np.split(places[np.argsort(place_slots, kind="stable")], ends)
    topics = []
    for thing, slot in zip(things, slots, strict=True):
        starts = by_slot[slot]
        if thing.exact:
            starts = starts[index.tokens.words[starts] == forms.ids[thing.words[0]]]
        starts = find_phrase(index, Phrase(thing.words, thing.exact), starts)
        matches = Matches(starts, np.broadcast_to(len(thing.words), len(starts)))
        topics.append(Topic(thing, matches, mentions_at(index, starts)))
    if _ratings_follow(topics, index.reviews.ratings):
        for topic, effects in zip(
            topics, _effects(topics, index.reviews.ratings).tolist(), strict=True
        ):
            topic.effects = dict(zip((NEGATIVE, POSITIVE), effects, strict=True))
    return topics


def ranked(topics: list[Topic], label: int, count: int) -> list[Topic]:
    """The weightiest topics for a label; without effects, those that draw it most often."""

    def rank(topic: Topic) -> tuple[float, float]:
        return max(0, topic.weight(label)), topic.votes_for(label)

    drawing = [topic for topic in topics if topic.votes_for(label) >= 1.5]
    return sorted(drawing, key=rank, reverse=True)[:count]


def _ratings_follow(topics: list[Topic], ratings: np.ndarray) -> bool:
    """Whether ratings rise with praise and fall with complaints. If not, effects would be noise."""
    balance = np.zeros(len(ratings))
    for _, reviews, votes in (topic.mentions for topic in topics):
        balance[reviews] += votes[:, POSITIVE] - votes[:, NEGATIVE]
    balance, ratings = balance[~np.isnan(ratings)], ratings[~np.isnan(ratings)]
    if len(ratings) < _FEWEST_RATINGS or not (np.ptp(ratings) and np.ptp(balance)):
        return False
    return bool(np.corrcoef(balance, ratings)[0, 1] > _STANDARD_ERRORS / len(ratings) ** 0.5)


def _effects(topics: list[Topic], ratings: np.ndarray) -> np.ndarray:
    """(topics, 2): a ridge regression of the rating on every topic's complaints and praise."""
    width = 2 * len(topics) + 1
    gram, moments = np.zeros((width, width)), np.zeros(width)
    starts = np.arange(0, len(ratings) + _BLOCK_REVIEWS, _BLOCK_REVIEWS)
    cuts = [np.searchsorted(topic.mentions.reviews, starts) for topic in topics]
    for block, start in enumerate(starts[:-1]):
        outcome = ratings[start : start + _BLOCK_REVIEWS]
        design = np.zeros((width, len(outcome)), np.float32)
        design[-1] = 1
        for at, (topic, cut) in enumerate(zip(topics, cuts, strict=True)):
            rows = slice(cut[block], cut[block + 1])
            votes = topic.mentions.votes[rows][:, [NEGATIVE, POSITIVE]]
            design[2 * at : 2 * at + 2, topic.mentions.reviews[rows] - start] = votes.T
        design[:, np.isnan(outcome)] = 0
        gram += design @ design.T
        moments += design @ np.nan_to_num(outcome).astype(np.float32)
    penalty = np.diag([_SHRINKAGE] * (width - 1) + [0])
    return np.linalg.solve(gram + penalty, moments)[:-1].reshape(-1, 2)
