"""Is a problem that was planted to rise listed as rising, and is luck left off the lists?"""

from itertools import cycle

import numpy as np
import polars as pl

import spsa
from benchmarks.data import DataOption, require
from benchmarks.measure import print_table
from benchmarks.problems import PLANTED, real_reviews, with_sentence
from spsa.results.findings import problem_named
from spsa.results.index import GROUP

PER_MONTH, RATES, RUNS, SHUFFLES = 2000, (0.01, 0.04), 10, 20


def main(data: DataOption = None) -> None:
    """Two months of hotel reviews in fifty made-up hotels, with one problem planted in each run."""
    reviews = real_reviews(require(data), "hotel", RUNS * len(RATES) * PER_MONTH)
    problems = [item for own in PLANTED["later"]["hotel"] for item in own.items()]
    table = []
    for run, (name, wordings) in enumerate(problems[:RUNS]):
        rng = np.random.default_rng(run)
        frame, planted = _export(reviews[run::RUNS], wordings, rng)
        analysis = spsa.analyze(frame)
        rows = analysis.index.reviews
        rising = [
            change["name"]
            for change in analysis.summary["changes"]
            if change["direction"] == "rising"
            # The entry is the planted problem's if that is most of what it gained.
            and planted[rows.positions[problem_named(analysis.index, change["name"]).reviews]].sum()
            > (change["reviews_after"] - change["reviews_before"]) / 2
        ]
        # Problems are found without dates and groups, so these can be shuffled afterwards.
        false_changes = false_stand_outs = 0
        for _ in range(SHUFFLES):
            rng.shuffle(rows.columns[GROUP].codes)
            rows.row_dates = rng.permutation(rows.row_dates)
            shuffled = spsa.Analysis.in_memory(analysis.index, analysis.summary).overview()
            false_changes += bool(shuffled["changes"])
            false_stand_outs += any(group["stands_out"] for group in shuffled["groups"].values())
        table.append([name, ", ".join(rising) or "-", false_changes, false_stand_outs])
    header = [
        "planted",
        "listed as rising",
        f"of {SHUFFLES} shuffles, with a change",
        "with a stand-out",
    ]
    print_table(f"From {RATES[0]:.0%} to {RATES[1]:.0%} of {PER_MONTH:,} reviews", header, table)


def _export(
    reviews: list[dict], wordings: list[str], rng: np.random.Generator
) -> tuple[pl.DataFrame, np.ndarray]:
    """The export, and whether the problem was planted in each of its rows."""
    planted = np.concatenate([rng.permutation(PER_MONTH) < rate * PER_MONTH for rate in RATES])
    texts = [review["text"] for review in reviews]
    for row, wording in zip(np.flatnonzero(planted), cycle(wordings)):
        texts[row] = with_sentence(texts[row], wording, rng)
    months = np.datetime64("2025-07") + np.arange(len(RATES)).repeat(PER_MONTH)
    columns = {
        "text": texts,
        "rating": [review["rating"] for review in reviews],
        "date": months.astype("M8[D]") + rng.integers(31, size=len(texts)),
        "hotel": [f"Hotel {number}" for number in rng.integers(50, size=len(texts))],
    }
    return pl.DataFrame(columns), planted
