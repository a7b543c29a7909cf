"""`spsa analyze`, `spsa search` and the report, as whole processes and in a browser."""

import csv
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import numpy as np
import typer
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.browsers import BROWSERS, is_installed, load, set_viewport, start_browser
from benchmarks.data import PAPER_REVIEWS, DataOption, speed_reviews
from benchmarks.measure import ProcessCost, print_table, process_cost

SPSA = (sys.executable, "-m", "spsa")
LARGE = 40_000
FILTERS = {"traveller": 4, "channel": 3, "floor": 12}  # The number of values in each.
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
            analyze = [*SPSA, "analyze", source, "--out", out]
            analyze += [f"--filter-column={name}" for name in FILTERS]
            process_cost(*analyze)  # Compiles what is not cached.
            ours = best(*analyze)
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
        print_table(
            f"Searching {LARGE:,} reviews",
            ["query", "spsa search s"],
            zip(queries, searches, strict=True),
        )
        print_report_times(out, queries, repeats)


def write_export(path: Path, texts: list[str], stars: np.ndarray) -> None:
    """With made-up dates, groups and three columns to filter by, so that all is computed."""
    rng = np.random.default_rng(0)
    dates = np.datetime64("2020-01-01") + rng.integers(0, 1800, len(texts)).astype("m8[D]")
    made_up = {
        name: [f"{name} {number}" for number in rng.integers(0, n_values, len(texts))]
        for name, n_values in ({"hotel": 50} | FILTERS).items()
    }
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "rating", "date", *made_up])
        writer.writerows(zip(texts, stars, dates, *made_up.values(), strict=True))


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
