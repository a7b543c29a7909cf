"""From the scored reviews to the lists of problems and strengths."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.memory import release_memory, set_aside
from spsa.core.phrasing import counted
from spsa.core.ragged import is_first, owners
from spsa.core.shards import meanwhile
from spsa.results.findings import PROBLEM, STRENGTH, Finding
from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.problems.group import Group, largest_first
from spsa.results.problems.grouping import group_statements
from spsa.results.problems.guessing import ClauseReader
from spsa.results.problems.known import KnownProblems
from spsa.results.problems.known_names import problem_names
from spsa.results.problems.meanings import Meanings, evenly, places_in
from spsa.results.problems.naming import names_of
from spsa.results.problems.runs import stated_runs
from spsa.results.problems.statements import Statements, find_statements
from spsa.results.problems.word_vectors import vector_rows
from spsa.results.problems.words import read_words
from spsa.results.scoring import Scoring
from spsa.results.topics.nouns import Nouns

MOST_LISTED = {PROBLEM: 40, STRENGTH: 12}
# Fewer reviews than this may agree by chance.
FEWEST_REVIEWS = 4
# Below this share of the reviews that complain, a problem may be only the recogniser's mistakes.
_LEAST_SHARE = 0.0035
# Below this many reviews, a problem that one in fifty has cannot be expected to show.
_SMALL_SAMPLE = 200
# A list has at most one entry for so many reviews, since the order further down would be chance.
_REVIEWS_PER_ENTRY = 25
_RUNS_READ = 2_000  # to find a problem's topic


def find_problems(
    index: Index, scoring: Scoring, nouns: Nouns, topics: list[Finding]
) -> tuple[list[Finding], str | None]:
    """The problems and the strengths, and a note on why they are few, if they are."""
    token_topics = np.full(len(index.tokens), -1, np.int16)
    for number, one in enumerate(topics):
        token_topics[one.matches.starts] = number
    token_topics = set_aside(token_topics)
    rows = vector_rows(scoring.corpus.vocabulary)
    reader = ClauseReader(index, scoring, rows)
    findings: list[Finding] = []

    def add(kind: str, groups: list[Group], names: Callable[[Group], Iterable[str]]) -> None:
        most = min(MOST_LISTED[kind], math.ceil(len(index.reviews) / _REVIEWS_PER_ENTRY))
        for group in groups[:most]:
            release_memory()
            taken = {one.name.casefold() for one in findings}
            if name := next((one for one in names(group) if one.casefold() not in taken), None):
                runs = stated_runs(group)
                topic = _topic_of(runs, topics, token_topics)
                findings.append(Finding(index, kind, name, topic, runs))

    # The recogniser mostly runs outside the interpreter, and the statements mostly inside it.
    with meanwhile(reader.guesses, scoring.n_jobs) as guesses:
        meanings = Meanings(read_words(index, scoring, nouns), scoring, rows)
        add(STRENGTH, _stated(meanings, POSITIVE)[1], lambda one: names_of(one, meanings))
        said, groups = _stated(meanings, NEGATIVE)
    release_memory()
    groups = _with_known(
        KnownProblems(guesses.result(), reader.is_read, groups, said, meanings), index
    )
    del guesses
    add(PROBLEM, groups, lambda one: problem_names(one, said, meanings, reader))
    findings.sort(key=lambda one: one.kind != PROBLEM)
    return findings, _note(len(index.reviews), sum(one.kind == PROBLEM for one in findings))


def _stated(meanings: Meanings, label: int) -> tuple[Statements, list[Group]]:
    release_memory()
    words = meanings.words
    said = find_statements(words, label)
    said = said.take(words.index.clauses.says_something[words.clauses[said.opinions]])
    release_memory()
    return said, group_statements(words, said, meanings, label, FEWEST_REVIEWS)


def _with_known(known: KnownProblems, index: Index) -> list[Group]:
    """The problems, the largest first. The index then quotes their plainest clauses first."""
    complaints = np.flatnonzero(index.clauses.labels == NEGATIVE)
    n_complaining = is_first(owners(index.clauses_by_review, complaints)).sum()
    groups = largest_first(known.entries(), max(FEWEST_REVIEWS, _LEAST_SHARE * n_complaining))
    quotability = index.clauses.quotability
    quotability[known.doubtful_clauses()] //= 2
    for group in groups[: MOST_LISTED[PROBLEM]]:
        quotability[group.unstated_clauses] -= quotability[group.unstated_clauses] // 3
    return groups


def _topic_of(runs: Matches, topics: list[Finding], token_topics: np.ndarray) -> str | None:
    """The topic that most of the runs name or imply, if a fifth of them do."""
    runs = runs.where(evenly(np.arange(len(runs.starts)), _RUNS_READ))
    named = token_topics[places_in(*runs)].astype(np.int64)
    pairs = np.unique(
        (named * _RUNS_READ + np.arange(len(runs.starts)).repeat(runs.lengths))[named >= 0]
    )
    counts = np.bincount(pairs // _RUNS_READ, minlength=1)
    return topics[counts.argmax()].name if 5 * counts.max() >= len(runs.starts) else None


def _note(n_reviews: int, n_problems: int) -> str | None:
    if n_reviews < _SMALL_SAMPLE:
        return (
            f"The sample is small: {counted(n_reviews, 'review')}. Only the commonest problems and"
            f" strengths are listed, and none that fewer than {FEWEST_REVIEWS} reviews state."
        )
    if not n_problems:
        return f"No problem was found that at least {FEWEST_REVIEWS} reviews state."
    return None
