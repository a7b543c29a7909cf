"""The English word vectors that ship with the package, distilled from a sentence encoder."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from spsa.text.vocabulary import KeyIndex, Vocabulary, keys_of
from spsa.text.word_forms import stems

VECTORS = Path(__file__).with_name("vectors.safetensors")


def vector_rows(vocabulary: Vocabulary) -> np.ndarray:
    """Each word's row in the table of vectors, or else its stem's, or else -1."""
    known = _known_keys()
    found = known.find(vocabulary.keys)
    unknown = np.flatnonzero(found < 0)
    found[unknown] = known.find(keys_of(stems(vocabulary.take(unknown).words, "en")))
    return np.where(found < 0, -1, _shipped()["rows"][found])


def vectors_in(rows: np.ndarray | slice) -> np.ndarray:
    """A vector is longer the more its word adds to the meaning of a clause."""
    return _shipped()["levels"][rows] * _shipped()["steps"][rows, None]


@cache
def _known_keys() -> KeyIndex:
    return KeyIndex(_shipped()["keys"])


@cache
def _shipped() -> dict[str, np.ndarray]:
    """The hashes of words and stems, the row of each, and the rows as integers with their steps."""
    return load_file(VECTORS)
