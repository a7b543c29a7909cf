"""Shards that live on Dask workers.

Every value is the result of a task that the scheduler can repeat, so a lost worker costs time and
nothing else.
"""

import warnings
from collections.abc import Callable, Sequence
from functools import reduce
from operator import itemgetter
from typing import Any

from spsa.core.shards import Result, add

_SUMMANDS_PER_TASK = 8
# The scheduler keeps every step since the last checkpoint, to replay them after a loss.
STEPS_PER_CHECKPOINT = 50


class _Sealed:
    """Keeps Dask from searching a value for futures, and from rebuilding it as it does."""

    def __init__(self, value: Any) -> None:
        self.value = value


def place(client: Any, value: Any) -> Any:
    """A future of `value` that outlives any worker, which scattered data does not."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_unseal, _Sealed(value), pure=False)


class ClusterShards:
    """The `Shards` protocol over a list of futures."""

    def __init__(self, client: Any, futures: Sequence[Any], steps: int = 0) -> None:
        self.client, self.futures = client, list(futures)
        self._steps = steps  # since these values last had no history

    def map(self, function: Callable[..., Any], *args: Any) -> "ClusterShards":
        return ClusterShards(self.client, self._call(function, args, self.futures), self._steps)

    def map_each(self, function: Callable[..., Any], values: Sequence[Any]) -> "ClusterShards":
        return ClusterShards(self.client, self._call(function, (), self.futures, list(values)))

    def zip(self, other: Any) -> "ClusterShards":
        return ClusterShards(self.client, self._call(_pair, (), self.futures, other.futures))

    def collect(self, function: Callable[..., Result], *args: Any) -> list[Result]:
        return self.client.gather(self._call(function, args, self.futures))

    def sum(self, function: Callable[..., Result], *args: Any) -> Result:
        return self._total(self._call(function, args, self.futures))

    def advance(
        self, function: Callable[..., tuple[Any, Result]], states: Any, *args: Any
    ) -> tuple["ClusterShards", Result]:
        if states._steps >= STEPS_PER_CHECKPOINT:
            saved = [place(self.client, future.result()) for future in states.futures]
            states = ClusterShards(self.client, saved)
        results = self._call(function, args, self.futures, states.futures)
        new_states, summands = (
            self.client.map(itemgetter(part), results, pure=False) for part in (0, 1)
        )
        return ClusterShards(self.client, new_states, states._steps + 1), self._total(summands)

    def _call(
        self, function: Callable[..., Any], args: tuple[Any, ...], *columns: Any
    ) -> list[Any]:
        # One copy of the arguments per worker, however many shards it holds.
        call = place(self.client, (function, args))
        name = getattr(function, "__name__", type(function).__name__)
        return self.client.map(_apply, *columns, call=call, key=name, pure=False)

    def _total(self, parts: list[Any]) -> Any:
        while len(parts) > _SUMMANDS_PER_TASK:
            starts = range(0, len(parts), _SUMMANDS_PER_TASK)
            groups = [parts[start : start + _SUMMANDS_PER_TASK] for start in starts]
            parts = [self.client.submit(reduce, add, group, pure=False) for group in groups]
        return reduce(add, self.client.gather(parts))


def _unseal(sealed: _Sealed) -> Any:
    return sealed.value


def _apply(*values: Any, call: tuple[Callable[..., Any], tuple[Any, ...]]) -> Any:
    function, args = call
    return function(*values, *args)


def _pair(left: Any, right: Any) -> tuple[Any, Any]:
    return left, right
