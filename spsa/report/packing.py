"""Arrays and text as compressed bytes. unpack.js reads them back."""

import base64
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

# Tokens rarer than this share one context.
CONTEXTS = 65535


class Packed(NamedTuple):
    kind: str  # "numbers" or "text"
    parts: list[bytes]

    @property
    def size(self) -> int:
        return sum(map(len, self.parts))


def pack_numbers(numbers: np.ndarray) -> Packed:
    """Whole numbers from zero up, seven bits at a time.

    All first bytes make one part, all second bytes the next, and so on: each part then has the
    even statistics that Huffman coding needs.
    """
    numbers = numbers.astype(np.uint32, copy=False)
    parts: list[bytes] = []
    while len(numbers) or not parts:
        more = numbers > 127
        plane = (numbers.astype(np.uint8) & 127) | (more.view(np.uint8) << 7)
        coder = zlib.compressobj(1, memLevel=6, strategy=zlib.Z_RLE)
        parts.append(coder.compress(plane.data) + coder.flush())
        numbers = numbers[more] >> 7
    return Packed("numbers", parts)


def pack_steps(runs: list[np.ndarray]) -> Packed:
    """Runs of rising numbers, one after the other, each as the steps between its numbers."""
    steps = (np.diff(run, prepend=0) for run in runs)
    return pack_numbers(np.concatenate([np.empty(0, np.int64), *steps]))


def pack_lines(lines: Iterable[str]) -> Packed:
    """Strings, each ended by a zero character."""
    text = "".join([line.replace("\0", " ") + "\0" for line in lines])
    return Packed("text", [zlib.compress(text.encode(), 4)])


def by_context(tokens: np.ndarray) -> np.ndarray:
    """Tokens grouped by the token before each, which saves an eighth of their packed size.

    The first token is taken to follow the last.
    """
    contexts = np.roll(np.minimum(tokens, CONTEXTS).astype(np.uint16), 1)
    return tokens[np.argsort(contexts, kind="stable")]


class Block(NamedTuple):
    """Named columns, and the few plain facts that go with them. The page holds two blocks."""

    columns: dict[str, Packed]
    facts: dict[str, Any]

    @property
    def size(self) -> int:
        """The bytes that the columns take in the page, as Base64."""
        return sum(column.size for column in self.columns.values()) * 4 // 3

    def describe(self) -> dict[str, Any]:
        layout = [[name, one.kind, list(map(len, one.parts))] for name, one in self.columns.items()]
        return self.facts | {"layout": layout}

    def as_text(self) -> str:
        parts = (part for column in self.columns.values() for part in column.parts)
        return base64.b64encode(b"".join(parts)).decode()
