"""The reviews' text as numbered spellings, so that one stream serves both search and quotes.

A spelling is a token as it was written, with the characters that lead up to it: " Room" and
"\\nroom" are two spellings of the word "room". A review is its spellings, end to end.
"""

from typing import NamedTuple

import numpy as np

from spsa.core.memory import release_memory
from spsa.core.ragged import members, owners
from spsa.results.index import Index
from spsa.text.characters import code_points
from spsa.text.markup import mask_all, plain_text
from spsa.text.vocabulary import offsets_of
from spsa_kernels.keys import intern, word_keys

# Stands before and after the token itself in a spelling. text.js splits on it.
TOKEN_EDGE = "\x1f"
_BLOCK_REVIEWS = 2048  # Bounds the memory, since a block's text takes four bytes a character.


class Spellings(NamedTuple):
    tokens: np.ndarray  # (N,) the spelling of each token; the commonest has the number 0
    words: np.ndarray  # the word of each spelling
    texts: list[str]  # the token between two TOKEN_EDGE marks, with the characters around it


def spell(index: Index, reviews: np.ndarray) -> Spellings:
    """The spellings of some reviews."""
    masked = mask_all(index.reviews.texts.take(reviews))
    release_memory(freed=False)
    sentences = members(index.sentences.by_review, reviews)
    by_sentence = offsets_of(np.diff(index.tokens_by_sentence)[sentences])
    by_review = by_sentence[offsets_of(np.diff(index.sentences.by_review)[reviews])]
    words, spans = index.tokens.words, index.tokens.spans
    if len(reviews) < len(index.reviews):
        tokens = members(index.tokens_by_sentence, sentences)
        words, spans = words[tokens], spans[tokens]
    # The last token of a sentence takes along what follows it, such as a closing bracket.
    stops = spans[:, 1].astype(np.int32)
    stops[by_sentence[1:] - 1] = index.sentences.spans[sentences, 1]

    numbers, firsts = intern(_keys(masked, by_review, stops) + words.astype(np.uint64))
    order = np.argsort(-np.bincount(numbers), kind="stable")
    firsts = firsts[order]
    holders = owners(by_review, firsts)
    begins = np.where(firsts == by_review[holders], 0, stops[firsts - 1])
    starts, ends = np.maximum(spans[firsts].T, begins)
    cuts = np.column_stack([holders, begins, starts, ends, stops[firsts]]).tolist()
    written = [_written(masked[holder], *places) for holder, *places in cuts]
    return Spellings(np.argsort(order).astype(np.uint32)[numbers], words[firsts], written)


def _keys(texts: list[str], by_review: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """For each token a key of the characters up to its stop, from the stop before."""
    keys = np.empty(len(stops), np.uint64)
    for first in range(0, len(texts), _BLOCK_REVIEWS):
        offsets = by_review[first : first + _BLOCK_REVIEWS + 1]
        tokens, sizes = slice(offsets[0], offsets[-1]), np.diff(offsets)
        lengths = np.zeros(len(sizes), np.int64)
        lengths[sizes > 0] = stops[offsets[1:][sizes > 0] - 1]
        block = zip(texts[first : first + _BLOCK_REVIEWS], lengths.tolist(), strict=True)
        letters = code_points("".join([text[:length] for text, length in block]))
        places = stops[tokens] + offsets_of(lengths)[:-1].repeat(sizes)
        keys[tokens] = word_keys(letters, np.append(0, places))
    return keys


def _written(text: str, begin: int, start: int, end: int, stop: int) -> str:
    parts = text[begin:start], text[start:end], text[end:stop]
    if text[begin:stop].isprintable():  # Nearly always, and then there is nothing to clean.
        return TOKEN_EDGE.join(parts)
    return TOKEN_EDGE.join([plain_text(part).replace(TOKEN_EDGE, " ") for part in parts])
