"""Which topics draw complaints and praise, and what that does to the rating."""

from dataclasses import dataclass

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.findings import Finding
from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.shares import Mentions
from spsa.results.topics.finding import TopicQuery

# One or two reviews that say so make no topic a top complaint. Votes can be fractions.
_FEWEST_VOTES = 2.5
_FEWEST_RATINGS = 30
_STANDARD_ERRORS = 3
# As if this many more reviews mentioned each topic to no effect, so that rare ones stay modest.
_SHRINKAGE = 10
_BLOCK_REVIEWS = 4096


@dataclass(eq=False)
class Topic:
    name: str
    query: str
    added_words: list[str] | None  # None unless the user gave the topic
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


def measure_topics(index: Index, queries: list[TopicQuery], found: list[Finding]) -> list[Topic]:
    """Each topic as a search for its query `found` it, with its effects where the ratings allow."""
    topics = [
        Topic(*given, one.matches, one.mentions) for given, one in zip(queries, found, strict=True)
    ]
    if _ratings_follow(topics, index.reviews.ratings):
        for topic, effects in zip(
            topics, _effects(topics, index.reviews.ratings).tolist(), strict=True
        ):
            topic.effects = dict(zip((NEGATIVE, POSITIVE), effects, strict=True))
    return topics


def ranked(topics: list[Topic], label: int, count: int) -> list[Topic]:
    """The weightiest topics for a label; without effects, those that draw it most often.

    The user's own topics are all listed, so that every analysis has the same rows.
    """

    def rank(topic: Topic) -> tuple[float, float]:
        return max(0, topic.weight(label)), topic.votes_for(label)

    if any(topic.added_words is not None for topic in topics):
        return sorted(topics, key=rank, reverse=True)
    drawing = [topic for topic in topics if topic.votes_for(label) >= _FEWEST_VOTES]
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
