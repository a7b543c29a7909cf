"""The sampler beside tomotopy, JAGS and a plain collapsed sampler: speed, mixing and growth."""

import pickle
import shutil
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import sampler_peers as peers
from benchmarks.data import PAPER_REVIEWS, DataOption, speed_reviews, speed_sentences
from benchmarks.measure import best_seconds, print_table, process_cost
from benchmarks.sampler_workloads import ALPHA, Workload, anchored, published
from spsa.core.classes import CLASSES
from spsa.core.errors import FitWarning
from spsa.sampling import diagnostics
from spsa.sampling.chains import Chains
from spsa.sampling.gibbs import Schedule, sample_posterior
from spsa.sentiment.settings import PAPER_SCHEDULE

PAPER = Schedule(**PAPER_SCHEDULE)
PAPER_SWEEPS = PAPER_SCHEDULE["burn_in"] + PAPER_SCHEDULE["n_sweeps"]

# A whole fit from raw text in a process of its own, which saves the seconds of the fit alone.
FIT = """
import pickle, sys, time, warnings
from pathlib import Path
from spsa import Reviews, SPSAClassifier

warnings.simplefilter("ignore")
texts, stars = pickle.loads(Path(sys.argv[1]).read_bytes())
SPSAClassifier.paper(burn_in=1, n_sweeps=4).fit(reviews=Reviews(texts[:200], stars[:200]))
start = time.perf_counter()
SPSAClassifier.paper(burn_in=250, n_sweeps=500).fit(reviews=Reviews(texts, stars))
Path(sys.argv[2]).write_text(str(time.perf_counter() - start))
"""


def main(
    data: DataOption = None,
    effort: Annotated[float, typer.Option(min=0.01, help="Scales the runs' lengths.")] = 1.0,
) -> None:
    """Time the Gibbs sampler beside its peers, and compare how well they mix."""
    warnings.simplefilter("ignore", FitWarning)
    texts, stars = speed_reviews(data, PAPER_REVIEWS)
    reviews = published(texts, np.sign(stars - 3).astype(int) + 1, gamma=3)
    sentence_texts, labels = speed_sentences(data, 240)
    sentences = published(list(sentence_texts), np.array(list(map(CLASSES.index, labels))), gamma=1)
    print("Hotel reviews and sentences." if data else "Generated reviews and sentences.")
    for name, work in ("Reviews", reviews), ("Sentences", sentences):
        print(f"{name}: {work.n_tokens:,} tokens of {work.n_words:,} words.")
    if not shutil.which("jags"):
        print("JAGS is not installed, so its rows are left out.")

    def scaled(n_sweeps: int) -> int:
        return max(8, round(n_sweeps * effort))

    our_seconds(sentences, Schedule(4, 1, 4), 1)  # Loads the kernels.
    print_draw_rates(reviews, sentences, scaled)
    print_paper_schedule(reviews, scaled)
    print_mixing(reviews, anchored(texts, stars), sentences, scaled)
    print_growth(data)


def our_seconds(work: Workload, schedule: Schedule, cores: int) -> float:
    """A whole run, with its set-up and summaries."""
    job = work.shards(cores), work.n_words, work.beta, schedule, 0
    return best_seconds(lambda: sample_posterior(*job, n_jobs=cores, verbose=False), 1)


def tomotopy_seconds(
    work: Workload, n_sweeps: int, workers: int = 1, scheme: str = "NONE"
) -> float:
    """Per sweep of one LDA chain with three topics, after set-up and with fixed priors."""
    import tomotopy

    model = tomotopy.LDAModel(k=3, alpha=ALPHA, eta=work.beta, seed=0)
    model.optim_interval = 0
    for start, stop in pairwise(work.documents.offsets):
        model.add_doc(list(map(str, work.documents.tokens[start:stop].tolist())))

    def train() -> None:
        with warnings.catch_warnings(action="ignore"):  # that threads make it unrepeatable
            parallel = tomotopy.ParallelScheme[scheme]
            model.train(n_sweeps, workers=workers, parallel=parallel, callback_interval=n_sweeps)

    return best_seconds(train) / n_sweeps


def print_draw_rates(reviews: Workload, sentences: Workload, scaled: Callable[[int], int]) -> None:
    rows = []
    for name, work, n_sweeps in ("reviews", reviews, 300), ("sentences", sentences, 10_000):
        n_sweeps = scaled(n_sweeps)
        seconds = {
            f"spsa, {n} chains": min(
                our_seconds(work, Schedule(n, 0, n_sweeps), 1) for _ in range(3)
            )
            / (n * n_sweeps)
            for n in (8, 3)
        }
        seconds["tomotopy"] = tomotopy_seconds(work, max(4, n_sweeps // 6))
        seconds["plain collapsed"] = min(
            draw.seconds for draw in peers.collapsed_chain(work, 20, 9)
        )
        if work is sentences and shutil.which("jags"):
            seconds["JAGS"] = next(peers.jags_chain(work, 10, scaled(100))).seconds
        for sampler, cost in seconds.items():
            leads = [f"{cost / seconds[f'spsa, {n} chains']:,.1f}x" for n in (8, 3)]
            rate = f"{work.n_tokens / cost / 1e6:,.2f}"
            rows.append((name, sampler, rate, *(("", "") if "spsa" in sampler else leads)))
    header = "corpus", "sampler", "million draws/s", "8 chains' lead", "3 chains' lead"
    title = "Token draws on one core, in whole sweeps (targets: 20x tomotopy, 1,000x JAGS)"
    print_table(title, header, rows)


def print_paper_schedule(reviews: Workload, scaled: Callable[[int], int]) -> None:
    ours = our_seconds(reviews, PAPER, 2)
    n_sweeps = scaled(60)
    per_sweep = {
        f"2 workers, {scheme}": tomotopy_seconds(reviews, n_sweeps, 2, scheme)
        for scheme in ("COPY_MERGE", "PARTITION")
    }
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        side_by_side = pool.map(tomotopy_seconds, [reviews] * 2, [n_sweeps] * 2)
        per_sweep["a chain a core, neither ever idle"] = min(side_by_side) / 2
    rows = [("spsa, 2 cores", f"{ours:.1f}", "")]
    rows.append(("spsa, 1 core", f"{our_seconds(reviews, PAPER, 1):.1f}", ""))
    for name, seconds in per_sweep.items():
        total = seconds * PAPER_SWEEPS * PAPER.n_chains
        rows.append((f"tomotopy, {name}", f"{total:.1f}", f"{total / ours:.1f}x"))
    title = (
        f"The paper's 3 chains of {PAPER_SWEEPS:,} sweeps on the reviews (target: 10x);"
        f" tomotopy's times are scaled up from {n_sweeps} sweeps"
    )
    print_table(title, ("sampler", "seconds", "spsa's lead"), rows)


def our_traces(work: Workload, n_chains: int, burn_in: int, n_sweeps: int) -> tuple[Any, float]:
    """(sweeps, chains) log-likelihoods, and the seconds that those sweeps took on one core."""
    chains = Chains(work.shards(1), work.n_words, work.beta, n_chains, 0, 1)
    for _ in range(burn_in):  # The peers cannot rename their classes, so neither does this.
        chains.sweep(keep=False)
    start = time.perf_counter()
    for _ in range(n_sweeps):
        chains.sweep(keep=True)
    return chains.traces()[..., 0], time.perf_counter() - start


def peer_traces(work: Workload, chains: Iterable[Iterable[peers.Draw]]) -> tuple[Any, float]:
    table = np.array([[(peers.log_likelihood(work, d), d.seconds) for d in c] for c in chains])
    return table[..., 0].T, table[..., 1].sum()


def print_mixing(
    reviews: Workload, anchored_reviews: Workload, sentences: Workload, scaled: Callable[[int], int]
) -> None:
    rows = []
    for name, work, burn_in, n_sweeps in (
        ("reviews, anchored", anchored_reviews, 40, 60),
        ("reviews, as published", reviews, 200, 400),
        ("sentences", sentences, 200, 10_000),
    ):
        # Where chains mix slowly the estimate depends on the run's length, so the lengths match.
        run = scaled(burn_in), scaled(n_sweeps)
        collapsed = (peers.collapsed_chain(work, *run, seed) for seed in range(4))
        found = {"spsa": our_traces(work, 4, *run), "plain collapsed": peer_traces(work, collapsed)}
        if work is sentences and shutil.which("jags"):
            jags = (peers.jags_chain(work, scaled(50), scaled(300), seed) for seed in range(4))
            found["JAGS"] = peer_traces(work, jags)
        rates = {}
        for sampler, (traces, seconds) in found.items():
            size = diagnostics.effective_sample_size(traces[..., None])[0]
            rates[sampler] = size / seconds
            r_hat = diagnostics.r_hat(traces[..., None])[0]
            lead = "" if sampler == "spsa" else f"{rates['spsa'] / rates[sampler]:,.1f}x"
            figures = f"{traces.mean():,.0f}", f"{r_hat:.2f}", f"{traces.size / size:.1f}"
            rows.append((name, sampler, *figures, f"{rates[sampler]:,.1f}", lead))
    header = "corpus", "sampler", "mean", "R-hat", "sweeps a sample", "samples/s", "spsa's lead"
    title = "Effective samples of log p(words | θ, φ), 4 chains on one core (aim: 5x collapsed)"
    print_table(title, header, rows)


def print_growth(data: Path | None) -> None:
    rows, first = [], None
    with tempfile.TemporaryDirectory() as folder:
        given, timed = Path(folder, "reviews"), Path(folder, "seconds")
        for n in PAPER_REVIEWS, 10 * PAPER_REVIEWS:
            given.write_bytes(pickle.dumps(speed_reviews(data, n)))
            peak = process_cost(sys.executable, "-c", FIT, given, timed).peak_mb
            seconds = float(timed.read_text())
            first = first or seconds
            rows.append((f"{n:,}", f"{seconds:.2f}", f"{seconds / first:.1f}x", f"{peak:,.0f}"))
    title = "The published model from raw text, 750 sweeps (target: 11x at most, under 1 GB)"
    print_table(title, ("reviews", "seconds", "growth", "peak MB of the process"), rows)
