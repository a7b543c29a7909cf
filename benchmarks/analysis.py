"""`spsa analyze`, `spsa search` and the report, as whole processes and in a browser."""

import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import numpy as np
import polars as pl
import typer
from selenium.webdriver.support.wait import WebDriverWait

import spsa
from benchmarks import workloads
from benchmarks.browsers import BROWSERS, is_installed, load, set_viewport, start_browser
from benchmarks.data import PAPER_REVIEWS, DataOption
from benchmarks.measure import best_seconds, print_table, process_cost
from benchmarks.workloads import FILTERS, write_export
from spsa.core.classes import CLASSES

SPSA = (sys.executable, "-m", "spsa")
LARGE = 40_000
# Each query, with the pattern that a scan would use for it.
QUERIES = {
    "cockroach": r"\bcockroach",
    "breakfast": r"\bbreakfast",
    "room": r"\broom",
    "renovation": r"\brenovat",
    "front desk": r"\bfront desk",
    "the": r"\bthe\b",
    "wasn't clean": r"\bwas(n.?t| not) clean",
    "room + dirty, noise": r"\broom.*\bdirty|\bdirty.*\broom|\bnoise",
}
GENERATED_QUERIES = {
    "ba": r"\bba\b",
    "ba da": r"\bba da\b",
    "fa + ga, ka": r"\bfa\b.*\bga\b|\bga\b.*\bfa\b|\bka\b",
}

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
    size: Annotated[list[int] | None, typer.Option(help="Numbers of reviews.")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Runs of each; the fastest counts.")] = 3,
    peer_up_to: Annotated[int, typer.Option(help="The peer takes minutes on more.")] = LARGE,
    browsers: Annotated[bool, typer.Option(help="Whether to time the report.")] = True,
) -> None:
    """Time analyze beside a TF-IDF + SVM and VADER script, then search and the report."""
    queries = QUERIES if data else GENERATED_QUERIES
    with tempfile.TemporaryDirectory() as scratch:
        rows: list[list] = []
        for n in size or (PAPER_REVIEWS, LARGE):
            source, out = Path(scratch, f"{n}.csv"), Path(scratch, str(n))
            write_export(source, *workloads.reviews(data, n))
            analyze = [*SPSA, "analyze", source, "--out", out]
            analyze += [f"--filter-column={name}" for name in FILTERS]
            if not rows:
                process_cost(*analyze)  # Compiles what is not cached.
            runs = range(repeats if n <= LARGE else 1)
            ours, versus = min(process_cost(*analyze) for _ in runs), ["", ""]
            if n <= peer_up_to:
                peer = min(process_cost(sys.executable, "-c", PEER, source) for _ in runs)
                versus = [peer.seconds, f"{peer.seconds / ours.seconds:.1f}x"]
            growth = f"{ours.seconds / rows[-1][1]:.1f}x" if rows else ""
            report_mb = (out / "report.html").stat().st_size / 1e6
            rows.append([n, ours.seconds, growth, round(ours.peak_mb), *versus, report_mb])
            if n >= LARGE:
                print_search_times(out, queries)
            if n == LARGE and browsers:
                print_report_times(out, tuple(queries)[-5:], repeats)
        header = ["reviews", "analyze s", "growth", "peak MB", "peer s", "speed-up", "report MB"]
        print_table("analyze, as a whole warm process", header, rows)


def print_search_times(folder: Path, queries: dict[str, str]) -> None:
    """In Python, beside a scan of the scored sentences that are already in memory."""
    analysis, shares = spsa.Analysis(folder), pl.col(*CLASSES).mean()
    scored = pl.read_csv(folder / "sentences.csv", columns=["row", "text", *CLASSES])

    def scan(pattern: str) -> pl.DataFrame:
        found = scored.lazy().filter(pl.col("text").str.contains(f"(?i){pattern}"))
        return found.group_by("row").agg(shares).select(shares).collect()

    rows = []
    for query, pattern in queries.items():
        ours = best_seconds(partial(spsa.search, analysis, query), 5)
        theirs = best_seconds(partial(scan, pattern), 5)
        command = process_cost(*SPSA, "search", folder, query).seconds
        found = spsa.search(analysis, query).reviews
        timings = f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", f"{theirs / ours:.1f}x"
        rows.append([query, found, *timings, command])
    header = ["query", "reviews", "search, ms", "polars scan, ms", "speed-up", "spsa search, s"]
    print_table(f"Searching {len(analysis.ratings):,} reviews", header, rows)


def print_report_times(folder: Path, queries: tuple[str, ...], repeats: int) -> None:
    filters = {f"by.{name}": f"{name} 1" for name in FILTERS}
    views = {
        "one filter": dict(list(filters.items())[:1]),
        "three filters": filters,
        "one hotel": {"by.group": "hotel 1"},
        "a split": {"split": "2023-01-01"},
        "no filter": {},
        **{f"search: {query}": {"query": query} for query in queries},
        "a filter on that search": {"query": queries[-1], "since": "2020-06-01"},
    }
    browsers = list(filter(is_installed, BROWSERS))
    times = [
        time_report(name, folder / "report.html", views.values(), repeats) for name in browsers
    ]
    print_table(
        f"The report on {LARGE:,} reviews",
        ["until it shows", *(f"{name} s" for name in browsers)],
        zip(["the overview", "the quotes", *views], *times, strict=True),
    )


# Notes when the frames with the overview, and then with the quotes, have been drawn.
_WATCH_LOADING = """() => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const until = async (selector) => {
        while (!document.querySelector(selector)) await frame();
        await frame();
        return performance.now() / 1000;
    };
    Promise.all([until(".live"), until("[data-ready]")]).then((times) => (window.times = times));
}"""
# From a change of the address until the frame with the new view has been drawn.
_TIMED_VIEW = """
    const [address, done] = arguments, start = performance.now();
    const stop = () => done((performance.now() - start) / 1000);
    const drawn = () => requestAnimationFrame(() => setTimeout(stop));
    addEventListener("popstate", drawn, { once: true });
    location.hash = address;"""


def time_report(browser: str, report: Path, views: Iterable[dict], repeats: int) -> list[float]:
    """Seconds until the overview and the quotes show, and for each view in turn."""
    addresses, runs = [f"#{urlencode(view)}" for view in views], []
    with start_browser(browser) as driver:
        set_viewport(driver, 1200, 900)
        driver.script.pin(_WATCH_LOADING)
        for _ in range(repeats):
            load(driver, report.as_uri())
            loading = WebDriverWait(driver, 60).until(
                lambda _: driver.execute_script("return window.times")
            )
            runs.append(loading + [driver.execute_async_script(_TIMED_VIEW, a) for a in addresses])
    return np.min(runs, axis=0).tolist()
