"""Timing and printing shared by the benchmarks."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple


class ProcessCost(NamedTuple):
    seconds: float
    peak_mb: float
    printed: str = ""


def best_seconds(job: Callable[[], Any], repeats: int = 3) -> float:
    """The fastest of several runs, which leaves out compiling and cold caches."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def median_seconds(jobs: Iterable[Callable[[], Any]]) -> float:
    """The median time of different jobs, for work that would be cheaper the second time."""
    return statistics.median(best_seconds(job, 1) for job in jobs)


def instruction_set() -> str:
    """The vectors that spsa's kernels are compiled for."""
    from spsa_kernels.vectors import LANES

    return {4: "128-bit vectors", 8: "AVX2", 16: "AVX-512"}[LANES]


# A child inherits its parent's peak memory, so a small process in between starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:])
print("", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def process_cost(*command: str | os.PathLike[str]) -> ProcessCost:
    """Wall time and peak memory of one whole process."""
    with tempfile.TemporaryFile("w+") as errors:
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, *command], stdout=subprocess.PIPE, stderr=errors
        )
        if done.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
    *printed, seconds, peak = done.stdout.decode().rsplit(maxsplit=2)
    peak_mb = float(peak) / (2**20 if sys.platform == "darwin" else 2**10)
    return ProcessCost(float(seconds), peak_mb, "".join(printed))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print Markdown, ready for the docs."""
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
