"""The distinct tokens of a corpus, and the way from a token to its number."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spsa.text.characters import code_points, spelled
from spsa_kernels.keys import build_slots, intern, look_up, word_keys
from spsa_kernels.ragged import join_rows, take_rows


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each of several rows starts when they are laid end to end, and where the last ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return offsets.cumsum(out=offsets)


def keys_of(tokens: Sequence[str]) -> np.ndarray:
    """The keys of tokens spelled as `Vocabulary.words` spells them. Tokenize a user's words."""
    decomposed = [unicodedata.normalize("NFD", token) for token in tokens]
    return word_keys(code_points("".join(decomposed)), offsets_of(list(map(len, decomposed))))


class KeyIndex:
    """Finds the positions of keys in an array of distinct ones."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        self.slots = build_slots(keys)

    def find(self, wanted: np.ndarray) -> np.ndarray:
        """The position of each wanted key, or -1."""
        return look_up(self.slots, self.keys, wanted)


@dataclass(eq=False)
class Vocabulary:
    """Distinct tokens in order of first appearance."""

    keys: np.ndarray  # (V,) uint64, the same for a token in every corpus
    kinds: np.ndarray  # (V,) uint8: WORD, NUMBER, SYMBOL or PUNCTUATION
    letters: np.ndarray  # uint32 code points, case-folded and decomposed
    letter_offsets: np.ndarray  # (V + 1,) int64

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def words(self) -> list[str]:
        """Every token, spelled in lower case and composed form."""
        return self.lines.split("\n")[:-1]

    @cached_property
    def lines(self) -> str:
        """The same as one string, with a line break after each token."""
        chars = join_rows(self.letters, self.letter_offsets, ord("\n"))
        return unicodedata.normalize("NFC", spelled(chars))

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def take(self, ids: np.ndarray) -> "Vocabulary":
        letters, offsets = take_rows(self.letters, self.letter_offsets, ids.astype(np.int64))
        return Vocabulary(self.keys[ids], self.kinds[ids], letters, offsets)

    def to_arrays(self) -> dict[str, np.ndarray]:
        names = ("keys", "kinds", "letters", "letter_offsets")
        return {f"vocabulary.{name}": getattr(self, name) for name in names}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Vocabulary":
        ours = (name for name in arrays if name.startswith("vocabulary."))
        return cls(**{name.removeprefix("vocabulary."): arrays[name] for name in ours})


def merge_vocabularies(parts: Sequence[Vocabulary]) -> tuple[Vocabulary, list[np.ndarray]]:
    """The union, and for each part the new id of each of its tokens."""
    stacked = Vocabulary(
        np.concatenate([part.keys for part in parts]),
        np.concatenate([part.kinds for part in parts]),
        np.concatenate([part.letters for part in parts]),
        join_offsets([part.letter_offsets for part in parts]),
    )
    ids, firsts = intern(stacked.keys)
    return stacked.take(firsts), np.split(ids, np.cumsum([len(part) for part in parts])[:-1])


def join_offsets(parts: Sequence[np.ndarray]) -> np.ndarray:
    return offsets_of(np.concatenate([np.diff(offsets) for offsets in parts]))
