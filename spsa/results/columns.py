"""Columns of strings as flat arrays, which can be mapped from disk without being read."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spsa.core.memory import set_aside


@dataclass(eq=False)
class Texts(Sequence[str]):
    """Strings stored end to end as UTF-8, and decoded when they are asked for."""

    data: np.ndarray  # uint8
    offsets: np.ndarray  # (n + 1,) into the data

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        data = io.BytesIO()
        offsets = np.cumsum([0, *map(data.write, map(str.encode, texts))], dtype=np.int64)
        return cls(set_aside(np.frombuffer(data.getvalue(), np.uint8)), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: Any) -> Any:
        position = range(len(self))[position]
        if isinstance(position, range):
            return self.take(np.array(position, np.int64))
        return str(self.data.data[self.offsets[position] : self.offsets[position + 1]], "utf-8")

    def take(self, rows: np.ndarray) -> list[str]:
        data, starts, ends = self.data.data, self.offsets[rows], self.offsets[rows + 1]
        return [
            str(data[a:b], "utf-8") for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
        ]


@dataclass(eq=False)
class Category:
    """A column whose values repeat. Each row holds the number of its value; 0 is a blank."""

    codes: np.ndarray  # (rows,) int32
    values: Texts  # in order of first appearance, after the blank

    @classmethod
    def of(cls, cells: Sequence[str | None]) -> "Category":
        values = dict.fromkeys(["", *cells])
        values.pop(None, None)
        numbers = {value: number for number, value in enumerate(values)} | {None: 0}
        codes = np.fromiter(map(numbers.__getitem__, cells), np.int32, len(cells))
        return cls(codes, Texts.of(map(str, values)))

    @cached_property
    def names(self) -> list[str]:
        return list(self.values)

    def name_at(self, row: int) -> str | None:
        return self.values[self.codes[row]] or None

    def take(self, rows: np.ndarray) -> "Category":
        return Category(self.codes[rows], self.values)
