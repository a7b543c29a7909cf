"""From the scored reviews to the lists of problems and strengths."""

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.phrasing import counted
from spsa.core.ragged import is_first
from spsa.results.findings import PROBLEM, STRENGTH, Finding
from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.problems.grouping import Group, group_statements
from spsa.results.problems.naming import names_of, stated_runs
from spsa.results.problems.statements import find_statements
from spsa.results.problems.words import Words, read_words
from spsa.results.scoring import Scoring

_LISTS = ((PROBLEM, NEGATIVE, 25), (STRENGTH, POSITIVE, 12))
# Fewer reviews than this may agree by chance.
FEWEST_REVIEWS = 4
_SMALL_SAMPLE = 200


def find_problems(
    index: Index, scoring: Scoring, topics: list[Finding]
) -> tuple[list[Finding], str | None]:
    """The problems and the strengths, and a note on why they are few, if they are."""
    token_topics = np.full(len(index.tokens), -1, np.int16)
    for number, topic in enumerate(topics):
        token_topics[topic.matches.starts] = number
    words = read_words(index, scoring, token_topics)
    findings: list[Finding] = []
    for kind, label, most in _LISTS:
        said = find_statements(words, label)
        groups = group_statements(words, said, label, FEWEST_REVIEWS)
        sizes = np.array([len(np.unique(words.reviews(group.statements.opinions))) for group in groups])
        for at in np.argsort(-sizes, kind="stable")[:most]:
            if sizes[at] < FEWEST_REVIEWS:
                break
            runs = stated_runs(index, words, groups[at])
            taken = {one.name for one in findings}
            name = next((one for one in names_of(index, words, groups[at]) if one not in taken), None)
            if name:
                topic = _topic_of(words, groups[at], topics, token_topics)
                findings.append(Finding(index, kind, name, topic, _in_order(index, runs)))
    return findings, _note(len(index.reviews))


def _in_order(index: Index, runs: Matches) -> Matches:
    runs = runs.where(np.argsort(runs.starts, kind="stable"))
    return runs.where(is_first(runs.starts))


def _topic_of(words: Words, group: Group, topics: list[Finding], token_topics: np.ndarray) -> str | None:
    """The topic that most of the statements are about, if a third of them are."""
    subjects = words.starts[group.statements.subjects]
    counts = np.bincount(token_topics[subjects] + 1, minlength=2)[1:]
    return topics[counts.argmax()].name if 3 * counts.max() >= len(subjects) else None


def _note(n_reviews: int) -> str | None:
    if n_reviews >= _SMALL_SAMPLE:
        return None
    return (
        f"The sample is small: {counted(n_reviews, 'review')}. A problem or a strength is listed"
        f" only if at least {FEWEST_REVIEWS} reviews state it, so rarer ones do not show."
    )
