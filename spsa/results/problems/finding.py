"""From the scored reviews to the lists of problems and strengths."""

import math

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.memory import release_memory, set_aside
from spsa.core.phrasing import counted
from spsa.results.findings import PROBLEM, STRENGTH, Finding
from spsa.results.index import Index
from spsa.results.problems.discovery import Discovery
from spsa.results.problems.group import Group, largest_first
from spsa.results.problems.grouping import group_statements
from spsa.results.problems.meanings import Meanings
from spsa.results.problems.naming import names_of
from spsa.results.problems.runs import stated_runs
from spsa.results.problems.statements import Statements, find_statements
from spsa.results.problems.widening import Widening
from spsa.results.problems.words import Words, read_words
from spsa.results.scoring import Scoring
from spsa.results.topics.nouns import Nouns

_LISTS = ((PROBLEM, NEGATIVE, 25), (STRENGTH, POSITIVE, 12))
# Fewer reviews than this may agree by chance.
FEWEST_REVIEWS = 4
# Below this many reviews, a problem that one in fifty has cannot be expected to show.
_SMALL_SAMPLE = 200
# A list has at most one entry for so many reviews, since the order further down would be chance.
_REVIEWS_PER_ENTRY = 25
# A problem further down than this would not reach the list by being widened.
_MOST_WIDENED = 50


def find_problems(
    index: Index, scoring: Scoring, nouns: Nouns, topics: list[Finding]
) -> tuple[list[Finding], str | None]:
    """The problems and the strengths, and a note on why they are few, if they are."""
    token_topics = np.full(len(index.tokens), -1, np.int16)
    for number, one in enumerate(topics):
        token_topics[one.matches.starts] = number
    token_topics = set_aside(token_topics)
    words = read_words(index, scoring, nouns)
    meanings = Meanings(words, scoring)
    findings: list[Finding] = []
    for kind, label, most in _LISTS:
        release_memory()
        said = find_statements(words, label)
        groups = group_statements(words, said, meanings, label, FEWEST_REVIEWS)
        if label == NEGATIVE:
            groups = _by_meaning(groups[:_MOST_WIDENED], words, said, meanings)
        for group in groups[: min(most, math.ceil(len(index.reviews) / _REVIEWS_PER_ENTRY))]:
            release_memory()
            taken = {one.name.casefold() for one in findings}
            if name := next(
                (one for one in names_of(group, meanings) if one.casefold() not in taken), None
            ):
                topic = _topic_of(group, topics, token_topics)
                findings.append(Finding(index, kind, name, topic, stated_runs(group)))
    return findings, _note(len(index.reviews), sum(one.kind == PROBLEM for one in findings))


def _by_meaning(
    groups: list[Group], words: Words, said: Statements, meanings: Meanings
) -> list[Group]:
    """The problems once they are widened, with those that only the vectors show."""
    widening = Widening(words, said, meanings)
    groups = largest_first(widening.widen(groups), FEWEST_REVIEWS)
    return largest_first(Discovery(words, said, widening).added_to(groups), FEWEST_REVIEWS)


def _topic_of(group: Group, topics: list[Finding], token_topics: np.ndarray) -> str | None:
    """The topic that most of the statements name or imply, if a quarter of them do."""
    words, said = group.words, group.statements
    parts = np.array([said.subjects, said.opinions])
    ends = np.concatenate([words.starts[parts], words.starts[parts] + words.lengths[parts] - 1])
    statements = np.arange(len(said.opinions))
    named = np.unique((token_topics[ends].astype(np.int64) + 1) * len(statements) + statements)
    counts = np.bincount(named // len(statements), minlength=2)[1:]
    if 4 * counts.max() >= len(statements):
        return topics[counts.argmax()].name
    # Failing that, it is the topic of the thing that they name most, if a sixth of them do.
    own = token_topics[ends[0, said.things == group.thing]]
    return (
        topics[np.bincount(own[own >= 0]).argmax()].name
        if 6 * (own >= 0).sum() >= len(statements)
        else None
    )


def _note(n_reviews: int, n_problems: int) -> str | None:
    if n_reviews < _SMALL_SAMPLE:
        return (
            f"The sample is small: {counted(n_reviews, 'review')}. Only the commonest problems and"
            f" strengths are listed, and none that fewer than {FEWEST_REVIEWS} reviews state."
        )
    if not n_problems:
        return f"No problem was found that at least {FEWEST_REVIEWS} reviews state."
    return None
