"""Scoring and training on one and two Dask workers, and a long stream through one process."""

import tempfile
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from benchmarks import data as sets
from benchmarks.analysis import SPSA
from benchmarks.measure import print_table, process_cost
from spsa import load
from spsa.cluster.connection import connect

_REVIEWS = 40_000
_SENTENCES_PER_FILE = 250_000


def main(
    data: sets.DataOption = None,
    sentences: Annotated[int, typer.Option(help="How many to score.")] = 20_000_000,
) -> None:
    """Time `predict` and `train` with and without --scheduler."""
    texts, stars = sets.speed_reviews(data, _REVIEWS)
    pool = pl.DataFrame({"text": sets.split_sentences(texts)})
    with tempfile.TemporaryDirectory() as scratch:
        reviews, unseen, model, out = (Path(scratch, n) for n in ("r", "s", "model", "out.csv"))
        reviews.mkdir()
        unseen.mkdir()
        rated = pl.DataFrame({"text": texts, "rating": stars})
        for number, part in enumerate(rated.iter_slices(_REVIEWS // 2)):
            part.write_parquet(reviews / f"{number}.parquet")
        for number in range(max(1, sentences // _SENTENCES_PER_FILE)):
            part = pool.sample(_SENTENCES_PER_FILE, with_replacement=True, seed=number)
            part.write_parquet(unseen / f"{number:04}.parquet")

        def costs(*where: str) -> list[float]:
            train = (*SPSA, "train", reviews, "--out", model, *where)
            training = min(process_cost(*train) for _ in range(2))
            scoring = process_cost(*SPSA, "predict", model, unseen, "--no-text", "-o", out, *where)
            return [training.seconds, scoring.seconds, round(scoring.peak_mb)]

        rows = [["no cluster", *costs()]]
        for n_workers in (1, 2):
            with connect("local", n_workers) as client:
                rows.append(
                    [
                        ("one worker", "two workers")[n_workers - 1],
                        *costs("--scheduler", client.scheduler.address),
                    ]
                )
        fitted = load(model)

    header = ["", f"train on {_REVIEWS:,}, s", f"score {sentences:,}, s", "scoring command's MB"]
    print_table("Whole commands", header, rows)
    sweeps = fitted.diagnostics_.burn_in + fitted.diagnostics_.n_sweeps
    print(f"\nTwo workers score {rows[1][2] / rows[2][2]:.2f}x as fast as one.")
    print(f"The model has {fitted.phi_.shape[1]:,} terms and took {sweeps} sweeps.")
