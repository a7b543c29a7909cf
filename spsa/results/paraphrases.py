"""Merging problems across wordings and languages, by an encoder's sense of what they mean.

Here, problems that mean the same become one, clauses that state a problem in other words join it,
and clauses that agree only with one another make a new one. Strengths are treated alike.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import is_first, owners
from spsa.core.vectors import unit_rows
from spsa.results.findings import PROBLEM, STRENGTH, Finding
from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.problems.finding import FEWEST_REVIEWS, MOST_LISTED
from spsa.text.markup import plain_text

# From texts to vectors of length one, which are close where the texts mean the same.
Meanings = Callable[[Sequence[str]], np.ndarray]

# Each kind's label, and the most wordings that the encoder reads for it.
_KINDS = {PROBLEM: (NEGATIVE, 3500), STRENGTH: (POSITIVE, 1500)}
_CLAUSE_TOKENS = (2, 16)  # a longer clause seldom says only one thing
_EXAMPLES = 12  # statements that stand for a finding
# The least cosines: between two findings that are one, between a clause and the finding that it
# joins, and on average among the clauses of a new finding.
_SAME, _JOINS, _AGREE = 0.85, 0.75, 0.68
# What is at least this close to one of the verdicts below names no problem or strength.
_VERDICT = 0.62
_VERDICTS = (
    "It was terrible.|Very disappointing.|I do not recommend it.|Never again.|A waste of money.|"
    "Stay away.|I did not like it.|Nothing special.|A bad experience.|What a pity.|One star.|"
    "It was great.|Excellent.|I recommend it.|We will be back.|I love it.|Thank you very much.|"
    "A wonderful experience.|Five stars.|I am very satisfied.|It was fine.|A good product.|"
    "A bad product.|A great hotel.|The worst hotel.|A great restaurant.|The worst restaurant.|"
    "We enjoyed our stay.|A great place."
).split("|")
_PARTLY = (
    "The encoder compared only the shortest complaints and compliments, so one that is put in"
    " unusual words may be commoner than its count says."
)


def merge_paraphrases(
    index: Index, findings: list[Finding], topics: list[Finding], meanings: Meanings
) -> tuple[list[Finding], str | None]:
    """The problems and strengths once merged, and a note if some clauses could not be compared."""
    merged: list[Finding] = []
    verdicts, complete = meanings(_VERDICTS), True
    topic_clauses = {topic.name: topic.clauses for topic in topics}
    for kind, (label, most_read) in _KINDS.items():
        own = [one for one in findings if one.kind == kind]
        free = _free_clauses(index, findings, label)
        complete &= len(free) <= most_read
        wordings = sorted(free, key=len)[:most_read]
        vectors = meanings(wordings)
        own, centres = _merge_alike(own, meanings, verdicts.shape[1])

        likeness = vectors @ centres.T
        as_verdict = (vectors @ verdicts.T).max(axis=1)
        joins = likeness.max(axis=1, initial=0) >= np.maximum(_JOINS, as_verdict)
        for place, finding in enumerate(own):
            rows = np.flatnonzero(joins & (likeness.argmax(axis=1) == place))
            own[place] = _with(finding, _runs(index, [free[wordings[row]] for row in rows]))

        taken = {one.name.casefold() for one in findings + merged}
        for rows in _clusters(vectors, np.flatnonzero(~joins & (as_verdict < _VERDICT))):
            runs = _runs(index, [free[wordings[row]] for row in rows])
            name = _name([wordings[row] for row in rows], vectors[rows])
            new = Finding(index, kind, name, None, runs)
            if len(new.reviews) >= FEWEST_REVIEWS and name.casefold() not in taken:
                own.append(replace(new, topic=_topic_in(new.clauses, topic_clauses)))
                taken.add(name.casefold())
        merged += sorted(own, key=lambda one: -len(one.reviews))[: MOST_LISTED[kind]]
    return merged, None if complete else _PARTLY


def _free_clauses(index: Index, findings: list[Finding], label: int) -> dict[str, list[int]]:
    """By wording, the short clauses with this label that state none of the findings yet."""
    lengths, (shortest, longest) = np.diff(index.tokens.by_clause), _CLAUSE_TOKENS
    free = (index.clauses.labels == label) & index.clauses.says_something
    free &= (shortest <= lengths) & (lengths <= longest)
    for finding in findings:
        free[finding.clauses] = False
    clauses, by_wording = np.flatnonzero(free), defaultdict(list)
    for clause, text in zip(clauses.tolist(), index.clause_texts(clauses), strict=True):
        by_wording[text.strip(" ,;:-")].append(clause)
    return by_wording


def _merge_alike(
    findings: list[Finding], meanings: Meanings, width: int
) -> tuple[list[Finding], np.ndarray]:
    """Each finding goes into a larger one that means the same. Those left, and their meanings."""
    kept: list[Finding] = []
    centres = np.empty((0, width))
    for finding in sorted(findings, key=lambda one: -len(one.reviews)):
        texts, counts = zip(*_statements(finding).most_common(_EXAMPLES), strict=True)
        centre = unit_rows(np.array(counts) @ meanings(texts))
        if (centres @ centre).max(initial=0) >= _SAME:
            place = int((centres @ centre).argmax())
            kept[place] = _with(kept[place], finding.matches)
        else:
            kept.append(finding)
            centres = np.vstack([centres, centre])
    return kept, centres


def _statements(finding: Finding) -> Counter[str]:
    """How often each wording occurs among an even sample of the words that state a finding."""
    index, matches = finding.index, finding.matches
    starts, lengths = (one[:: len(one) // (25 * _EXAMPLES) + 1] for one in matches)
    reviews = owners(index.clauses_by_review, owners(index.tokens.by_clause, starts))
    spans = index.tokens.spans
    places = zip(reviews, spans[starts, 0], spans[starts + lengths - 1, 1], strict=True)
    return Counter(index.reviews.texts[review][a:b].lower() for review, a, b in places)


def _runs(index: Index, clauses: list[list[int]]) -> Matches:
    """Whole clauses, as runs of tokens."""
    rows = np.array(sorted(one for some in clauses for one in some), np.int64)
    offsets = index.tokens.by_clause
    return Matches(offsets[rows], offsets[rows + 1] - offsets[rows])


def _with(finding: Finding, more: Matches) -> Finding:
    runs = Matches(*map(np.concatenate, zip(finding.matches, more, strict=True)))
    runs = runs.where(np.argsort(runs.starts, kind="stable"))
    return replace(finding, matches=runs.where(is_first(runs.starts)))


def _clusters(vectors: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """These rows in groups that agree, by average linkage."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    rows = rows[vectors[rows].any(axis=1)]
    if len(rows) < 2:
        return [rows] * len(rows)
    distances = squareform(1 - vectors[rows] @ vectors[rows].T, checks=False).clip(min=0)
    groups = fcluster(linkage(distances, "average"), 1 - _AGREE, "distance")
    return [rows[groups == group] for group in np.unique(groups)]


def _name(wordings: list[str], vectors: np.ndarray) -> str:
    """The wording nearest to the others. Each 25 characters count against it as 0.1 of cosine."""
    merits = vectors @ vectors.mean(axis=0) - np.array(list(map(len, wordings))) / 250
    return " ".join(plain_text(wordings[merits.argmax()]).lower().rstrip(".!。").split())


def _topic_in(clauses: np.ndarray, topics: dict[str, np.ndarray]) -> str | None:
    """The topic that most of these clauses mention, if a third of them do. Clauses are in order."""
    counts = {
        name: (own.searchsorted(clauses, "right") - own.searchsorted(clauses)).sum()
        for name, own in topics.items()
    }
    most = max(counts, key=counts.__getitem__, default=None)
    return most if most is not None and 3 * counts[most] >= len(clauses) else None
