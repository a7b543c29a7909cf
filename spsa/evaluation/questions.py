"""Sentences of an analysis to ask about, each with the review around it.

They are drawn at random. No way of choosing them taught the model more (docs/label.md), and
random labels can all be used for scoring as well.
"""

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from spsa.evaluation.answers import Answer
from spsa.evaluation.same_words import wordings
from spsa.results.analysis import Analysis
from spsa.text.corpus import tokenize
from spsa.text.markup import plain_text

# Sentences are read this many at a time, so that a key press costs the same in any collection.
_BLOCK = 500
_CONTEXT_CHARACTERS = 300


class Question(NamedTuple):
    """A sentence to label. The stars and the model's guess are left out: they would sway you."""

    text: str
    before: str  # the review up to the sentence, shortened
    after: str
    review_id: str


class Questions:
    """An analysis's sentences in an order that the seed fixes, each wording once."""

    def __init__(self, analysis: Analysis, seed: int) -> None:
        self._analysis = analysis
        self._unread = np.random.default_rng(seed).permutation(len(analysis.sentence_texts))
        self._sentences: dict[int, int] = {}  # wording -> sentence, in the order of drawing
        self._known_wordings: dict[str, int] = {}

    def following(self, answers: Sequence[Answer], count: int = 1) -> list[Question]:
        """The next `count` sentences that have no answer, or as many as there are."""
        answered = set(self._wordings([answer.text for answer in answers]))
        while True:
            free = [at for wording, at in self._sentences.items() if wording not in answered]
            if len(free) >= count or not len(self._unread):
                return [self._question(sentence) for sentence in free[:count]]
            self._read(max(_BLOCK, len(self._sentences)))

    def again(self, answer: Answer) -> Question:
        """The question behind an answer; without its review if it came from elsewhere."""
        sentence = self._sentences.get(self._wordings([answer.text])[0])
        if sentence is None:
            return Question(answer.text, "", "", answer.review_id)
        return self._question(sentence)

    def _read(self, n: int) -> None:
        block, self._unread = np.split(self._unread, [n])
        texts = [_on_one_line(self._analysis.sentence_texts[at]).strip() for at in block.tolist()]
        for sentence, text, wording in zip(block, texts, self._wordings(texts), strict=True):
            # There is little to judge in "10/10", and a spreadsheet would make a date of it.
            if any(map(str.isalpha, text)):
                self._sentences.setdefault(wording, int(sentence))

    def _wordings(self, texts: Sequence[str]) -> list[int]:
        if new := [text for text in texts if text not in self._known_wordings]:
            self._known_wordings.update(zip(new, wordings(tokenize(new)).tolist(), strict=True))
        return [self._known_wordings[text] for text in texts]

    def _question(self, sentence: int) -> Question:
        analysis = self._analysis
        review = analysis.review_texts[analysis.sentence_reviews[sentence]]
        start, stop = analysis.index.sentences.spans[sentence]
        text = _on_one_line(review[start:stop])
        before, after = (_on_one_line(part, " / ") for part in (review[:start], review[stop:]))
        if len(before) > _CONTEXT_CHARACTERS:
            before = "…" + before[-_CONTEXT_CHARACTERS:]
        if len(after) > _CONTEXT_CHARACTERS:
            after = after[:_CONTEXT_CHARACTERS] + "…"
        # Made from the text, it holds in any later export; the letter stops it reading as a number.
        review_id = "r" + blake2b(review.encode(errors="replace"), digest_size=5).hexdigest()
        return Question(text.strip(), before, after, review_id)


def _on_one_line(text: str, line_break: str = " ") -> str:
    return re.sub(r"\s+", lambda gap: line_break if "\n" in gap[0] else " ", plain_text(text))
