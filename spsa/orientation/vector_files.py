"""Vectors that the user brings: `KeyedVectors`, a mapping, or a word2vec or GloVe file."""

import gzip
import os
import zlib
from collections.abc import Iterator, Mapping
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.orientation.word_vectors import WordVectors
from spsa.text.corpus import tokenize
from spsa_kernels.text import codes

Entries = Iterator[tuple[bytes, np.ndarray]]
_MOST_DIMENSIONS = 100_000  # A header that claims more is not a header.


def as_word_vectors(source: Any) -> WordVectors:
    if isinstance(source, WordVectors):
        return source
    if isinstance(source, str | os.PathLike):
        return _tokenized(*read_vectors(Path(source)))
    if isinstance(source, Mapping):
        return _tokenized(list(source), list(source.values()))
    source = getattr(source, "wv", source)
    if hasattr(source, "index_to_key"):
        return _tokenized(source.index_to_key, source.vectors)
    raise InputError(
        'vectors must be "skipgram", "glove", gensim\'s KeyedVectors, a mapping from words to'
        f" vectors or the path of a word2vec or GloVe file, not {type(source).__name__}."
    )


def read_vectors(path: Path) -> tuple[list[str], list[np.ndarray]]:
    """A name that ends in .bin or .bin.gz means word2vec's binary format; any other means text."""
    if not path.is_file():
        raise InputError(f'vectors={str(path)!r} is not "skipgram", "glove" or an existing file.')
    name = path.name.lower()
    read = _binary_entries if name.removesuffix(".gz").endswith(".bin") else _text_entries
    words: list[str] = []
    vectors = []
    try:
        with (gzip.open if name.endswith(".gz") else open)(path, "rb") as file:
            for word, vector in read(file):
                words.append(word.decode(errors="replace"))
                vectors.append(vector)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not a complete word2vec or GloVe file (a binary one must be named"
            f" *.bin): reading failed at vector {len(words) + 1}."
        ) from error
    return words, vectors


def _text_entries(file: BufferedIOBase) -> Entries:
    first = file.readline().removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
    dimensions = int(fields[1]) if has_header else len(fields) - 1
    count = 0
    for line in filter(bytes.strip, file if has_header else chain([first], file)):
        # From the right, because a few published files have spaces inside words.
        word, *numbers = line.rsplit(None, dimensions)
        if len(numbers) != dimensions:
            raise ValueError("too few numbers")
        yield word, np.array(numbers, np.float32)
        count += 1
    if has_header and count < int(fields[0]):
        raise EOFError


def _binary_entries(file: BufferedIOBase) -> Entries:
    count, dimensions = map(int, file.readline().split())
    if not 0 < dimensions <= _MOST_DIMENSIONS:
        raise ValueError("not a header")
    for _ in range(count):
        word = bytearray()
        while (letter := file.read(1)) not in (b" ", b""):
            word += letter
        yield bytes(word.strip()), np.frombuffer(file.read(4 * dimensions), "<f4", dimensions)


def _tokenized(words: list[Any], rows: Any) -> WordVectors:
    """Keep the entries that are one token. Of several spellings the tokenizer's own wins."""
    try:
        vectors = np.asarray(rows, np.float32)
    except (TypeError, ValueError):
        raise InputError("The word vectors must be rows of numbers, all of one length.") from None
    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise InputError("The word vectors must be one or more rows of finite numbers.")
    corpus = tokenize([str(word) for word in words])
    offsets = corpus.document_token_offsets
    entries = np.flatnonzero(np.diff(offsets) == 1)
    entries = entries[corpus.vocabulary.kinds[corpus.tokens[offsets[entries]]] != codes.PUNCTUATION]
    if not len(entries):
        raise InputError("None of the word vectors belongs to a single word.")
    tokens = corpus.tokens[offsets[entries]]
    spelled = corpus.vocabulary.words
    respelled = [words[entry] != spelled[t] for entry, t in zip(entries, tokens, strict=True)]
    order = np.argsort(respelled, kind="stable")
    distinct, firsts = np.unique(tokens[order], return_index=True)
    return WordVectors(corpus.vocabulary.take(distinct), vectors[entries[order[firsts]]])
