"""`spsa analyze`, `spsa search` and the report, as whole processes and in a browser."""

import csv
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.data import PAPER_REVIEWS, DataOption, speed_reviews
from benchmarks.measure import ProcessCost, print_table, process_cost

SPSA = (sys.executable, "-m", "spsa")
LARGE = 40_000
QUERIES = ("renovation", "front desk", "the", "wasn't clean", "room + dirty, noise")

# What someone would write without spsa: split, fit on the stars, and score with both methods.
PEER = """
import csv, sys
from sentencex import segment
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

with open(sys.argv[1], encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
texts = [row["text"] for row in rows]
classes = [(float(row["rating"]) > 3) - (float(row["rating"]) < 3) for row in rows]
sentences = [sentence for text in texts for sentence in segment("en", text)]
model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LinearSVC())
model.fit(texts, classes).predict(sentences)
vader = SentimentIntensityAnalyzer()
[vader.polarity_scores(sentence) for sentence in sentences]
"""


def main(
    data: DataOption = None,
    repeats: Annotated[int, typer.Option(min=1, help="Runs of each; the fastest counts.")] = 3,
) -> None:
    """Time analyze beside a TF-IDF + SVM and VADER script, then search and the report."""

    def best(*command: str | Path, runs: int = repeats) -> ProcessCost:
        return min(process_cost(*command) for _ in range(runs))

    with tempfile.TemporaryDirectory() as scratch:
        rows: list[list] = []
        for n in (PAPER_REVIEWS, LARGE):
            source, out = Path(scratch, f"{n}.csv"), Path(scratch, str(n))
            write_export(source, *speed_reviews(data, n))
            process_cost(*SPSA, "analyze", source, "--out", out)  # Compiles what is not cached.
            ours = best(*SPSA, "analyze", source, "--out", out)
            peer = best(sys.executable, "-c", PEER, source, runs=repeats if n < LARGE else 1)
            growth = ours.seconds / (rows[0][1] if rows else ours.seconds)
            report_mb = (out / "report.html").stat().st_size / 1e6
            ratio = peer.seconds / ours.seconds
            rows.append(
                [n, ours.seconds, growth, round(ours.peak_mb), peer.seconds, ratio, report_mb]
            )
        header = ["reviews", "analyze s", "growth", "peak MB", "peer s", "speed-up", "report MB"]
        print_table("analyze, as a whole warm process", header, rows)

        queries = QUERIES if data else ("ba", "ba da", "fa + ga, ka")
        searches = [best(*SPSA, "search", out, query).seconds for query in queries]
        opening, answers = time_report(out / "report.html", queries, repeats)
        print_table(
            f"Searching {LARGE:,} reviews; the report opens in {opening:.2f} s",
            ["query", "spsa search s", "in the report s"],
            zip(queries, searches, answers, strict=True),
        )


def write_export(path: Path, texts: list[str], stars: np.ndarray) -> None:
    """With made-up dates and groups, so that the trend and the groups are computed too."""
    rng = np.random.default_rng(0)
    dates = np.datetime64("2020-01-01") + rng.integers(0, 1800, len(texts))
    hotels = [f"Hotel {number}" for number in rng.integers(0, 50, len(texts))]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "rating", "date", "hotel"])
        writer.writerows(zip(texts, stars, dates, hotels, strict=True))


# From submitting the form until the frame with the answer has been drawn.
_TIMED_QUERY = """async (query) => {
    const form = document.getElementById("search-form");
    form.elements.query.value = query;
    const start = performance.now();
    form.requestSubmit();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    if (document.getElementById("results").dataset.query !== query) throw new Error("No answer.");
    return (performance.now() - start) / 1000;
}"""


def time_report(report: Path, queries: tuple[str, ...], repeats: int) -> tuple[float, list[float]]:
    """Seconds until the search is ready, and for each query in a freshly opened page."""
    from playwright.sync_api import sync_playwright

    openings, answers = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(repeats):
            page = browser.new_page()
            start = time.perf_counter()
            page.goto(report.as_uri())
            page.wait_for_selector("body[data-ready]")
            openings.append(time.perf_counter() - start)
            answers.append([page.evaluate(_TIMED_QUERY, query) for query in queries])
            page.close()
    return min(openings), np.min(answers, axis=0).tolist()
