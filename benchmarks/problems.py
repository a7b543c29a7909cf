"""Are problems that were planted in real reviews found, and how quickly?"""

import re
import tomllib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, NamedTuple
from unittest.mock import patch

import numpy as np
import polars as pl
import typer

import spsa
from benchmarks.data import PAPER_REVIEWS, DataOption, require, rows
from benchmarks.measure import best_seconds, print_table
from spsa.core.classes import NEGATIVE
from spsa.core.ragged import owners
from spsa.results.findings import PROBLEM, findings_of
from spsa.results.index import Index
from spsa.workflows import writing

PLANTED = tomllib.loads(Path(__file__).with_name("problems_planted.toml").read_text("utf-8"))
SHARES = (0.01, 0.02, 0.03)
TOP, LEAST_RECALL, LEAST_PRECISION = 15, 0.6, 0.8

# A list as its reader sees it: each entry's name and rows, the largest first.
Entries = list[tuple[str, set[int]]]


class Outcome(NamedTuple):
    """How the entry that fits a planted problem best does."""

    name: str
    rank: int
    recall: float
    precision: float

    @property
    def is_whole(self) -> bool:
        return self.recall >= LEAST_RECALL and self.precision >= LEAST_PRECISION

    @property
    def is_found(self) -> bool:
        return self.is_whole and self.rank <= TOP


def real_reviews(data: Path, name: str, limit: int) -> list[dict]:
    found = rows(data / "reviews" / f"{name}.jsonl.gz", limit)
    return [
        {key: row[key] for key in ("text", "pros", "cons", "rating") if key in row} for row in found
    ]


def problem_sets(half: str) -> list[tuple[str, dict[str, list[str]]]]:
    """Each set of reviews with the problems that are planted in it together."""
    return [(domain, problems) for domain, sets in PLANTED[half].items() for problems in sets]


def plantings(
    data: Path, half: str
) -> Iterator[tuple[str, pl.DataFrame, dict[str, tuple[float, set[int]]]]]:
    """Exports with each problem at each share in turn, and the share and rows of every problem.

    The reviews are drawn whatever their rating, which stays as it was.
    """
    for domain, problems in problem_sets(half):
        for turn in range(len(SHARES)):
            reviews, planted = real_reviews(data, domain, PAPER_REVIEWS), {}
            column = "cons" if "cons" in reviews[0] else "text"
            rng = np.random.default_rng(turn)
            for number, (problem, wordings) in enumerate(problems.items()):
                share = SHARES[(number + turn) % len(SHARES)]
                chosen = rng.choice(len(reviews), round(share * len(reviews)), replace=False)
                for count, row in enumerate(chosen):
                    wording = wordings[count % len(wordings)]
                    reviews[row][column] = with_sentence(reviews[row][column], wording, rng)
                planted[problem] = share, set(chosen.tolist())
            yield domain, pl.DataFrame(reviews), planted


def with_sentence(text: str, sentence: str, rng: np.random.Generator) -> str:
    text = (text or "").rstrip()
    text += " " if text.endswith((".", "!", "?")) else ". "
    at = rng.choice([match.end() for match in re.finditer(r"[.!?] ", text)])
    return f"{text[:at]}{sentence} {text[at:]}".strip()


def best_entry(entries: Entries, planted: set[int]) -> Outcome:
    outcomes = [
        Outcome(name, rank, len(found & planted) / len(planted), len(found & planted) / len(found))
        for rank, (name, found) in enumerate(entries, 1)
    ]
    none = Outcome("", len(entries) + 1, 0.0, 0.0)
    return max(outcomes, key=lambda one: (one.is_found, one.recall * one.precision), default=none)


def largest_first(index: Index, named_reviews: list[tuple[str, np.ndarray]]) -> Entries:
    entries = [(name, set(index.reviews.positions[own].tolist())) for name, own in named_reviews]
    return sorted(entries, key=lambda entry: -len(entry[1]))


def spsa_entries(index: Index) -> Entries:
    return largest_first(index, [(one.name, one.reviews) for one in findings_of(index, PROBLEM)])


def bertopic_entries(index: Index) -> Entries:
    """BERTopic with its defaults, on the clauses that spsa labels negative."""
    from bertopic import BERTopic

    clauses = np.flatnonzero(index.clauses.labels == NEGATIVE)
    model = BERTopic()
    topics = np.array(model.fit_transform(index.clause_texts(clauses))[0])
    reviews = owners(index.clauses_by_review, clauses)
    named = [(model.topic_labels_[one], reviews[topics == one]) for one in set(topics) - {-1}]
    return largest_first(index, named)


def report_planted(data: Path, half: str, methods: dict) -> None:
    results = {method: [] for method in methods}
    for domain, frame, planted in plantings(data, half):
        index = spsa.analyze(frame).index
        for method, entries_of in methods.items():
            entries = entries_of(index)
            results[method] += [
                (domain, problem, share, best_entry(entries, own))
                for problem, (share, own) in planted.items()
            ]
    print_table(
        f"The {half} half, problem by problem",
        ["reviews", "planted", "share", "listed as", "rank", "recall", "precision"],
        [(*about, f"{share:.0%}", *outcome) for *about, share, outcome in sorted(results["spsa"])],
    )
    print_table(
        f"The {half} half: found means in the top {TOP}, as one entry with {LEAST_RECALL:.0%} of"
        f" its reviews and {LEAST_PRECISION:.0%} precision",
        [
            "method",
            "found",
            *(f"at {share:.0%}" for share in SHARES),
            "at any rank",
            "recall",
            "precision",
        ],
        [[method, *summarise(own)] for method, own in results.items()],
    )


def summarise(results: list[tuple[str, str, float, Outcome]]) -> list[float]:
    shares = np.array([share for _, _, share, _ in results])
    found, *others = np.array(
        [(one.is_found, one.is_whole, one.recall, one.precision) for *_, one in results]
    ).T
    by_share = [found[shares == share].mean() for share in SHARES]
    return [found.mean(), *by_share, *(column.mean() for column in others)]


def report_speed(data: Path, with_bertopic: bool) -> None:
    table = []
    for n_reviews in (PAPER_REVIEWS, 40_000):
        with patch.object(writing, "find_problems", wraps=writing.find_problems) as watched:
            index = spsa.analyze(pl.DataFrame(real_reviews(data, "hotel", n_reviews))).index
        inputs = watched.call_args.args
        own = best_seconds(lambda inputs=inputs: writing.find_problems(*inputs), repeats=2)
        peer = "not run"
        if with_bertopic and n_reviews == PAPER_REVIEWS:
            peer = best_seconds(lambda index=index: bertopic_entries(index), repeats=2)
        table.append([n_reviews, int((index.clauses.labels == NEGATIVE).sum()), own, peer])
    print_table("Seconds to find problems", ["reviews", "complaints", "spsa", "BERTopic"], table)


def main(
    data: DataOption = None,
    peer_quality: Annotated[
        bool, typer.Option(help="Give BERTopic the planted problems too, which takes an hour.")
    ] = False,
) -> None:
    """Planted problems, and the time that finding problems takes beside BERTopic, if installed."""
    data, has_bertopic = require(data), find_spec("bertopic") is not None
    methods = {"spsa": spsa_entries} | ({"BERTopic": bertopic_entries} if peer_quality else {})
    for half in PLANTED:
        report_planted(data, half, methods)
    report_speed(data, has_bertopic)
