"""Work over shards of documents: the one seam between a thread pool and a cluster.

A shard function is a module-level function `f(shard, *args)` that changes none of its arguments,
so a cluster may run it twice. What it returns to be summed is integers (counts, or floats in fixed
point), which makes every total independent of how the documents were cut.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, reduce
from numbers import Integral
from typing import Any, Protocol, TypeVar

import numpy as np

from spsa.core.errors import InputError

FIXED_POINT = 1 << 16

Item = TypeVar("Item")
Result = TypeVar("Result")


class Shards(Protocol):
    """An ordered collection of values that stay where they were computed."""

    def map(self, function: Callable[..., Any], *args: Any) -> "Shards":
        """New shards, `function(shard, *args)` each."""

    def map_each(self, function: Callable[..., Any], values: Sequence[Any]) -> "Shards":
        """New shards, `function(shard, value)` each, with one value per shard."""

    def zip(self, other: "Shards") -> "Shards":
        """New shards, `(shard, other_shard)` each."""

    def collect(self, function: Callable[..., Result], *args: Any) -> list[Result]:
        """`function(shard, *args)` of every shard, in order."""

    def sum(self, function: Callable[..., Result], *args: Any) -> Result:
        """The total of `function(shard, *args)`: arrays, numbers or tuples of them."""

    def advance(
        self, function: Callable[..., tuple[Any, Result]], states: "Shards", *args: Any
    ) -> tuple["Shards", Result]:
        """One step of an iteration: `function(shard, state, *args)` gives (new state, summand)."""


class LocalShards:
    """Shards in this process, worked on by `n_jobs` threads."""

    def __init__(self, values: Iterable[Any], n_jobs: int | None = None) -> None:
        self.values = list(values)
        self.n_jobs = n_jobs

    def map(self, function: Callable[..., Any], *args: Any) -> "LocalShards":
        return LocalShards(self.collect(function, *args), self.n_jobs)

    def map_each(self, function: Callable[..., Any], values: Sequence[Any]) -> "LocalShards":
        return self.zip(LocalShards(values)).map(lambda pair: function(*pair))

    def zip(self, other: Any) -> "LocalShards":
        return LocalShards(zip(self.values, other.values, strict=True), self.n_jobs)

    def collect(self, function: Callable[..., Result], *args: Any) -> list[Result]:
        return list(thread_map(lambda shard: function(shard, *args), self.values, self.n_jobs))

    def sum(self, function: Callable[..., Result], *args: Any) -> Result:
        return reduce(
            add, thread_map(lambda shard: function(shard, *args), self.values, self.n_jobs)
        )

    def advance(
        self, function: Callable[..., tuple[Any, Result]], states: Any, *args: Any
    ) -> tuple["LocalShards", Result]:
        new_states = []
        total: Any = None
        pairs = self.zip(states).values
        for state, summand in thread_map(lambda pair: function(*pair, *args), pairs, self.n_jobs):
            new_states.append(state)
            total = summand if total is None else add(total, summand)
        return LocalShards(new_states, self.n_jobs), total


def fixed(values: np.ndarray) -> np.ndarray:
    """Floats as whole multiples of `1 / FIXED_POINT`, whose sums are exact in any order."""
    return np.rint(values * FIXED_POINT).astype(np.int64)


def add(left: Any, right: Any) -> Any:
    if isinstance(left, tuple):
        return tuple(add(a, b) for a, b in zip(left, right, strict=True))
    return left + right


def thread_count(n_jobs: int | None) -> int:
    """Threads for `n_jobs`: None and -1 mean every core, -2 all but one."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs (--jobs) must be a whole number other than 0, not {n_jobs!r}.")
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) + 1 + (n_jobs or -1))


def thread_map(
    function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> Iterator[Result]:
    """Results in order. `function` must not call `thread_map` with several items itself."""
    threads = 1 if len(items) < 2 else thread_count(n_jobs)
    return (
        map(function, items) if threads == 1 else _pool(threads, os.getpid()).map(function, items)
    )


@contextmanager
def meanwhile(job: Callable[[], Result], n_jobs: int | None) -> Iterator[Future[Result]]:
    """Runs the job beside the block, or before it if there is one thread to use."""
    with ThreadPoolExecutor(1) as aside:
        future = aside.submit(job)
        if thread_count(n_jobs) == 1:
            wait([future])
        yield future


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process because a forked child inherits the pool without its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix="spsa")
