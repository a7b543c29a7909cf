"""What the page knows of every review, however many there are. reviews.js reads it back.

These few bytes a review give the overview, findings, changes and groups under any filter.
"""

from pathlib import PurePath
from typing import Any

import numpy as np

from spsa.report.packing import Block, Packed, pack_lines, pack_numbers, pack_steps
from spsa.results.contradictions import sentence_shares
from spsa.results.findings import Finding
from spsa.results.index import FILE, GROUP, LANGUAGE, RATING, Index, ReviewRows
from spsa_kernels.keys import intern

# A sum with these weights tells apart any two votes that a review can cast.
_VOTE_SIGNATURE = np.sqrt([2, 3, 5, 7])


def pack_reviews(index: Index, filters: list[str], findings: list[Finding]) -> Block:
    """Of the user's columns, only the `filters` are packed: the report may go to anyone."""
    table = index.reviews
    days, dated = table.dates.astype(np.int64), ~np.isnat(table.dates)
    day_zero = int(days[dated].min()) - 1 if dated.any() else 0
    ratings, rating_codes = np.unique(table.ratings, return_inverse=True)
    steps = np.diff(table.source_rows.astype(np.int64), prepend=0)
    columns = {
        "labels": pack_numbers(table.labels),
        "days": pack_numbers(np.where(dated, days - day_zero, 0)),
        "ratings": pack_numbers(rating_codes),
        "ratingValues": pack_lines(map(repr, ratings.tolist())),
        "repeated": pack_numbers(table.repeated),
        "rowSteps": pack_numbers(np.where(steps < 0, -2 * steps - 1, 2 * steps)),
        "files": pack_numbers(table.columns[FILE].codes),
        # Without their folders, which would tell the report's readers of the sender's disk.
        "fileNames": pack_lines(PurePath(name).name for name in table.columns[FILE].names),
        "contradictions": pack_numbers(_clearest_contradictions(index)),
    }
    names = [GROUP, *(name for name in (RATING, LANGUAGE) if _varies(table, name)), *filters]
    for at, name in enumerate(names):
        columns[f"codes{at}"] = pack_numbers(table.columns[name].codes)
        columns[f"values{at}"] = pack_lines(table.columns[name].names)
    mentions, facts = _pack_mentions(findings)
    return Block(columns | mentions, facts | {"dayZero": day_zero, "columns": names})


def _varies(table: ReviewRows, column: str) -> bool:
    return bool(np.ptp(table.columns[column].codes))


def _pack_mentions(findings: list[Finding]) -> tuple[dict[str, Packed], dict[str, Any]]:
    """Each finding's reviews, and their votes as places in a list of the votes that occur."""
    kinds, codes = [np.empty((0, 4))], [np.empty(0, np.int32)]
    for finding in findings:
        own_kinds, own_codes = _distinct_votes(finding.mentions.votes)
        codes.append(own_codes + sum(map(len, kinds)))
        kinds.append(own_kinds)
    votes, numbers = _distinct_votes(np.concatenate(kinds))
    columns = {
        "mentionCounts": pack_numbers(np.array([len(one.reviews) for one in findings])),
        "mentionSteps": pack_steps([one.reviews for one in findings]),
        "mentionVotes": pack_numbers(numbers[np.concatenate(codes)]),
    }
    return columns, {"votes": votes.tolist()}


def _distinct_votes(votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The votes that occur, and the place of each vote among them."""
    signatures = (votes.T * _VOTE_SIGNATURE[:, None]).sum(axis=0)
    codes, firsts = intern(signatures.view(np.uint64))
    return votes[firsts], codes


def _clearest_contradictions(index: Index) -> np.ndarray:
    reviews = np.flatnonzero(index.reviews.contradictions)
    clearness = index.reviews.probabilities[reviews].max(axis=1) + np.ptp(
        sentence_shares(index.sentences)[reviews], axis=1
    )
    return reviews[np.argsort(-clearness, kind="stable")]
