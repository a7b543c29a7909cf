"""Arrays and text as compressed bytes. unpack.js reads them back."""

import zlib
from typing import Any, NamedTuple

import numpy as np

# Words rarer than this share one context.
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


def pack_lines(lines: list[str], level: int = 4) -> Packed:
    """Strings, each ended by a zero character."""
    text = "".join([line.replace("\0", " ") + "\0" for line in lines])
    return Packed("text", [zlib.compress(text.encode(), level)])


def by_context(tokens: np.ndarray) -> np.ndarray:
    """Tokens grouped by the token before each, which saves an eighth of their packed size.

    The first token is taken to follow the last.
    """
    contexts = np.roll(np.minimum(tokens, CONTEXTS).astype(np.uint16), 1)
    return tokens[np.argsort(contexts, kind="stable")]


def size_of(columns: dict[str, Packed]) -> int:
    return sum(column.size for column in columns.values())


def layout_of(columns: dict[str, Packed]) -> list[Any]:
    return [[name, column.kind, list(map(len, column.parts))] for name, column in columns.items()]
