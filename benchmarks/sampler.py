"""The sampler beside tomotopy, JAGS and a plain collapsed sampler: speed and mixing."""

import os
import shutil
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import data as sets
from benchmarks import sampler_peers as peers
from benchmarks.measure import best_seconds, print_table
from benchmarks.sampler_workloads import ALPHA, Workload, anchored, published
from spsa.core.classes import CLASSES
from spsa.core.errors import FitWarning
from spsa.sampling import diagnostics
from spsa.sampling.chains import Chains
from spsa.sampling.gibbs import Schedule, sample_posterior
from spsa.sentiment.settings import PAPER_SCHEDULE
from spsa_kernels.vectors import LANES

PAPER = Schedule(**PAPER_SCHEDULE)
PAPER_SWEEPS = PAPER_SCHEDULE["burn_in"] + PAPER_SCHEDULE["n_sweeps"]
PARTS = ("rates", "mixing", "paper")
REPEATS = 3  # The best of these counts, for every sampler.
DEFAULT_CHAINS = Schedule().n_chains

# tomotopy is held to the vectors that spsa's kernels are compiled for.
os.environ["TOMOTOPY_ISA"] = {4: "sse2", 8: "avx2", 16: "avx512"}[LANES]


def main(
    data: sets.DataOption = None,
    part: Annotated[list[str] | None, typer.Option(help=f"Any of {', '.join(PARTS)}.")] = None,
    effort: Annotated[float, typer.Option(min=0.01, help="Scales the runs' lengths.")] = 1.0,
) -> None:
    """Time the Gibbs sampler beside its peers, and compare how well they mix."""
    warnings.simplefilter("ignore", FitWarning)
    n = sets.PAPER_REVIEWS
    if data:
        corpora = {name: sets.reviews(data, name, n) for name in ("hotel", "yelp")}
    else:
        corpora = {"generated": sets.generated_reviews(n)}
    works = {f"{name}, default priors": anchored(*rated) for name, rated in corpora.items()}
    for name, (texts, stars) in corpora.items():
        classes = np.sign(stars - 3).astype(int) + 1
        works[f"{name}, published priors"] = published(texts, classes, gamma=3)
    texts, labels = sets.speed_sentences(data, 240)
    works["sentences"] = published(list(texts), np.array(list(map(CLASSES.index, labels))), gamma=1)
    for name, work in works.items():
        print(f"{name}: {work.n_tokens:,} tokens of {work.n_words:,} words.")
    if not shutil.which("jags"):
        print("JAGS is not installed, so its rows are left out.")

    def scaled(n_sweeps: int) -> int:
        return max(8, round(n_sweeps * effort))

    our_seconds(works["sentences"], Schedule(4, 1, 4), 1)  # Loads the kernels.
    parts = part or PARTS
    if "rates" in parts:
        print_draw_rates(works, scaled)
    if "mixing" in parts:
        print_mixing(works, scaled)
    if "paper" in parts:
        print_paper_schedule(works[f"{next(iter(corpora))}, published priors"], scaled)


def our_seconds(work: Workload, schedule: Schedule, cores: int) -> float:
    """A whole run, with its set-up and summaries."""
    job = work.shards(cores), work.n_words, work.beta, schedule, 0
    return best_seconds(lambda: sample_posterior(*job, n_jobs=cores, verbose=False), REPEATS)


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

    return best_seconds(train, REPEATS) / n_sweeps


def print_draw_rates(works: dict[str, Workload], scaled: Callable[[int], int]) -> None:
    rows = []
    for name, work in works.items():
        n_sweeps = scaled(10_000 if name == "sentences" else 200)
        schedule, peer_sweeps = Schedule(DEFAULT_CHAINS, 0, n_sweeps), max(4, n_sweeps // 10)
        seconds = [
            our_seconds(work, schedule, 1) / (DEFAULT_CHAINS * n_sweeps),
            tomotopy_seconds(work, peer_sweeps),
            min(collapsed_seconds(work, peer_sweeps) for _ in range(REPEATS)),
        ]
        rates = [f"{work.n_tokens / cost / 1e6:,.0f}" for cost in seconds]
        rows.append((name, *rates, f"{seconds[1] / seconds[0]:.1f}x"))
    header = "million draws/s", "spsa", "tomotopy", "plain collapsed", "lead over tomotopy"
    print_table(f"Token draws on one core, with {DEFAULT_CHAINS} chains", header, rows)


def collapsed_seconds(work: Workload, n_sweeps: int) -> float:
    return np.mean([draw.seconds for draw in peers.collapsed_chain(work, 1, n_sweeps)])


def print_paper_schedule(reviews: Workload, scaled: Callable[[int], int]) -> None:
    ours = our_seconds(reviews, PAPER, 2)
    n_sweeps = scaled(30)
    per_sweep = {
        f"2 workers, {scheme}": tomotopy_seconds(reviews, n_sweeps, 2, scheme)
        for scheme in ("COPY_MERGE", "PARTITION")
    }
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        side_by_side = pool.map(tomotopy_seconds, [reviews] * 2, [n_sweeps] * 2)
        per_sweep["a chain a core, neither ever idle"] = min(side_by_side) / 2
    rows = [("spsa, 2 cores", f"{ours:.1f}", "")]
    for name, seconds in per_sweep.items():
        total = seconds * PAPER_SWEEPS * PAPER.n_chains
        rows.append((f"tomotopy, {name}", f"{total:.1f}", f"{total / ours:.1f}x"))
    title = (
        f"The paper's 3 chains of {PAPER_SWEEPS:,} sweeps on the reviews;"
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


def print_mixing(works: dict[str, Workload], scaled: Callable[[int], int]) -> None:
    rows = []
    for name, work in works.items():
        burn_in, n_sweeps = (20, 100) if "default" in name else (200, 400)
        n_sweeps = 10_000 if name == "sentences" else n_sweeps
        # Where chains mix slowly the estimate depends on the run's length, so the lengths match.
        run = scaled(burn_in), scaled(n_sweeps)
        collapsed = (peers.collapsed_chain(work, *run, seed) for seed in range(4))
        found = {"spsa": our_traces(work, 4, *run), "plain collapsed": peer_traces(work, collapsed)}
        if name == "sentences" and shutil.which("jags"):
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
    title = "Effective samples of log p(words | θ, φ), 4 chains on one core"
    print_table(title, header, rows)
