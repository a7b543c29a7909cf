"""Checks on what callers pass: numbers, lists, arrays, and pandas or polars columns."""

import secrets
from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any

import numpy as np

from spsa.core.errors import InputError

MAX_TEXT_CHARACTERS = 1_000_000


def as_list(column: Any, name: str) -> list[Any]:
    """One value per row. A table of one column counts as that column."""
    if type(column) is list:
        return column
    if isinstance(column, str | bytes):
        raise InputError(f"{name} must be a list, not one string; put it in square brackets.")
    if type(column).__name__ == "Reviews":
        raise InputError(
            f"{name} cannot be Reviews; those go in as fit(reviews=Reviews(texts, stars))."
        )
    if is_dask(column):
        raise InputError(
            f"{name} is a Dask collection, which cannot be used here; compute it first."
        )
    shape: tuple[int, ...] = getattr(column, "shape", (0,))
    if len(shape) == 2 and shape[1] == 1:
        column = (column.to_numpy() if hasattr(column, "to_numpy") else column)[:, 0]
    elif len(shape) != 1:
        raise InputError(f"{name} must be one column, but its shape is {shape}.")
    if not isinstance(column, Iterable) or isinstance(column, Mapping | Set):
        raise InputError(f"{name} must be a list or a column, not {type(column).__name__}.")
    for method in ("to_list", "tolist"):
        if hasattr(column, method):
            return getattr(column, method)()
    return list(column)


def check_whole(name: str, value: Any, least: int = 1) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")


def seed_of(random_state: Any) -> int:
    """Any estimator's `random_state` as a number. None or a generator gives a fresh one."""
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4))
    if not isinstance(random_state, Integral) or int(random_state) < 0:
        raise InputError(
            f"The seed (random_state) must be a whole number from 0 up, not {random_state!r}."
        )
    return int(random_state)


def is_dask(column: Any) -> bool:
    return hasattr(type(column), "__dask_graph__")


def as_numbers(column: Any, name: str, n: int) -> np.ndarray:
    values = as_list(column, name)
    if len(values) != n:
        raise InputError(f"There are {n:,} texts but {len(values):,} values of {name}.")
    if set(map(type, values)) <= {int, float}:
        return np.array(values, float)
    numbers = np.empty(n)
    for row, value in enumerate(values):
        try:
            numbers[row] = np.nan if is_missing(value) else float(value)
        except (TypeError, ValueError):
            raise InputError(f"{name}[{row}] is {value!r:.40}, not a number.") from None
    return numbers


def is_missing(value: Any) -> bool:
    """None, NaN and pandas' NA and NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def as_texts(column: Any, name: str = "texts") -> list[str]:
    """Strings, with an empty one for each missing value."""
    texts = as_list(column, name)
    if not set(map(type, texts)) <= {str}:
        texts = [_as_text(value, name, row) for row, value in enumerate(texts)]
    if texts and max(map(len, texts)) > MAX_TEXT_CHARACTERS:
        row = next(row for row, text in enumerate(texts) if len(text) > MAX_TEXT_CHARACTERS)
        raise InputError(
            f"{name}[{row}] has {len(texts[row]):,} characters;"
            f" the limit is {MAX_TEXT_CHARACTERS:,}."
        )
    return texts


def _as_text(value: Any, name: str, row: int) -> str:
    if isinstance(value, str):
        return str(value)
    if not isinstance(value, Iterable) and is_missing(value):
        return ""
    raise InputError(f"{name}[{row}] is {type(value).__name__}, not text: {value!r:.60}")
