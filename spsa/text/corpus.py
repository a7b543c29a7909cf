"""Texts as flat arrays of token ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from spsa.core.memory import reuse_buffers
from spsa.core.shards import thread_count, thread_map
from spsa.text import characters
from spsa.text.markup import mask_joined, mask_markup
from spsa.text.special_words import special_words
from spsa.text.vocabulary import Vocabulary, join_offsets, merge_vocabularies, offsets_of
from spsa_kernels.keys import intern
from spsa_kernels.ragged import count_ids
from spsa_kernels.text.scan import scan

# Blocks this long keep the buffers small and Ctrl-C prompt. Shorter ones repeat more set-up.
_BLOCK_CHARACTERS = 1_000_000
_PART_CHARACTERS = 8_000_000
_BLOCK_TOKENS = 200_000
_LEAST_WORK_PER_THREAD = 20_000

reuse_buffers()


@dataclass(eq=False)
class Corpus:
    """Documents of sentences of tokens. A text without words is a document of no sentences.

    Spans count characters in the document's original text.
    """

    tokens: np.ndarray  # (N,) int32 ids into the vocabulary; punctuation is a token too
    sentence_offsets: np.ndarray  # (S + 1,) int64 into tokens
    document_offsets: np.ndarray  # (D + 1,) int64 into sentences
    vocabulary: Vocabulary
    token_spans: np.ndarray  # (N, 2) uint16 or int32; (0, 2) where spans were not asked for
    sentence_spans: np.ndarray  # (S, 2) int32

    @property
    def n_documents(self) -> int:
        return len(self.document_offsets) - 1

    @property
    def n_sentences(self) -> int:
        return len(self.sentence_offsets) - 1

    @property
    def document_token_offsets(self) -> np.ndarray:
        """(D + 1,) offsets into tokens."""
        return self.sentence_offsets[self.document_offsets]

    @property
    def sentence_documents(self) -> np.ndarray:
        """(S,) the document of each sentence."""
        return np.repeat(np.arange(self.n_documents), np.diff(self.document_offsets))

    def token_counts(self) -> np.ndarray:
        return count_ids(self.tokens, len(self.vocabulary))

    def runs_as_documents(self, offsets: np.ndarray | None = None) -> "Corpus":
        """Each sentence, or each run of tokens, as a document of its own, without spans."""
        offsets = self.sentence_offsets if offsets is None else offsets.astype(np.int64)
        no_spans = self.token_spans[:0]
        return Corpus(
            self.tokens, offsets, np.arange(len(offsets)), self.vocabulary, no_spans, no_spans
        )

    def documents(self, start: int, stop: int) -> "Corpus":
        """A run of documents that shares this corpus's vocabulary and token memory."""
        first, last = self.document_offsets[[start, stop]]
        begin, end = self.sentence_offsets[[first, last]]
        return Corpus(
            self.tokens[begin:end],
            self.sentence_offsets[first : last + 1] - begin,
            self.document_offsets[start : stop + 1] - first,
            self.vocabulary,
            self.token_spans[begin:end],
            self.sentence_spans[first:last],
        )


def tokenize(texts: Sequence[str], n_jobs: int | None = None, *, spans: bool = False) -> Corpus:
    """Read texts into one corpus, which is the same for any `n_jobs`.

    >>> corpus = tokenize(["The room wasn’t clean. Great pool!"])
    >>> [corpus.vocabulary.words[token] for token in corpus.tokens]
    ['the', 'room', 'was', 'not', 'clean', '.', 'great', 'pool', '!']
    """

    def read(part: Sequence[str]) -> Corpus:
        return concatenate([tokenize_block(block, spans=spans) for block in text_blocks(part, 1)])

    # Two levels, so that most of the merging of vocabularies is done in parallel and in cache.
    return concatenate(list(thread_map(read, text_blocks(texts, n_jobs, _PART_CHARACTERS), n_jobs)))


def text_blocks(
    texts: Sequence[str], n_jobs: int | None, longest: int = _BLOCK_CHARACTERS
) -> list[Sequence[str]]:
    """At least one run of texts, each of about `longest` characters at most."""
    if len(texts) < 2:
        return [texts]
    runs = cut_rows(_character_offsets(texts), longest, n_jobs)
    return [texts[start:stop] for start, stop in runs]


def _character_offsets(texts: Sequence[str]) -> np.ndarray:
    return offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))


def corpus_blocks(corpus: Corpus, n_jobs: int | None) -> list[Corpus]:
    runs = cut_rows(corpus.document_token_offsets, _BLOCK_TOKENS, n_jobs)
    return [corpus.documents(start, stop) for start, stop in runs]


def cut_rows(offsets: np.ndarray, longest: int, n_jobs: int | None) -> list[tuple[int, int]]:
    """Even runs of rows, near `longest` at most, and enough of them for the threads."""
    total = int(offsets[-1])
    threads = max(1, min(thread_count(n_jobs), total // _LEAST_WORK_PER_THREAD))
    return even_runs(offsets, threads * -(-total // (longest * threads)))


def even_runs(offsets: np.ndarray, n_runs: int) -> list[tuple[int, int]]:
    """Cut rows into at most `n_runs` runs (and at least one) of about equal total length."""
    cuts = np.searchsorted(offsets, np.arange(1, n_runs) * offsets[-1] // max(n_runs, 1))
    return list(pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1}))) or [(0, 0)]


def scan_block(texts: Sequence[str]) -> tuple[np.ndarray, ...]:
    """The scanner's raw arrays (see `scan`), which name tokens by key and not by id."""
    if len(texts) == 1:
        joined, offsets = mask_markup(texts[0]), np.array([0, len(texts[0])])
    else:
        offsets = _character_offsets(texts)
        joined = mask_joined(texts, offsets)
    chars = characters.code_points(joined)
    if not joined.isascii():
        characters.describe(chars)
    return scan(chars, offsets, characters.TABLE, special_words())


def tokenize_block(texts: Sequence[str], *, spans: bool = False) -> Corpus:
    keys, kinds, token_spans, letters, letter_offsets, sentences, sentence_spans, documents = (
        scan_block(texts)
    )
    tokens, firsts = intern(keys)
    vocabulary = Vocabulary(keys, kinds, letters, letter_offsets).take(firsts)
    # Copies, which free the scanner's oversized buffers.
    token_spans = token_spans[: None if spans else 0]
    token_spans = token_spans.astype(np.int32 if token_spans.max(initial=0) >> 16 else np.uint16)
    return Corpus(
        tokens, sentences.copy(), documents, vocabulary, token_spans, sentence_spans.copy()
    )


def concatenate(parts: Sequence[Corpus]) -> Corpus:
    if len(parts) == 1:
        return parts[0]
    vocabulary, new_ids = merge_vocabularies([part.vocabulary for part in parts])
    offsets = offsets_of([len(part.tokens) for part in parts])
    tokens = np.empty(offsets[-1], np.int32)
    for part, ids, (start, stop) in zip(parts, new_ids, pairwise(offsets), strict=True):
        ids.take(part.tokens, out=tokens[start:stop], mode="clip")
    return Corpus(
        tokens,
        join_offsets([part.sentence_offsets for part in parts]),
        join_offsets([part.document_offsets for part in parts]),
        vocabulary,
        np.concatenate([part.token_spans for part in parts]),
        np.concatenate([part.sentence_spans for part in parts]),
    )
