"""The word lists in terms of one model's vocabulary."""

from dataclasses import dataclass

import numpy as np

from spsa.sentiment.word_lists import WordLists
from spsa.text.function_words import CONTRASTS, NEGATORS, negation_roles
from spsa.text.vocabulary import Vocabulary, keys_of
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.signals import NEGATED_NEGATIVE, NEGATED_POSITIVE
from spsa_kernels.text.codes import WORD


@dataclass
class ListedWords:
    word_scores: np.ndarray  # (V, 2) for the COVERED and the FOREIGN head
    flags: np.ndarray  # (V,) int32, as in `layout`
    english: np.ndarray  # (V,) how far the word shows that the built-in lists cover its text
    phrases: list[tuple[list[int], np.ndarray]]  # the words of each, and its two scores
    own: bool  # whether the user gave a list, which may be in any language

    def term_scores(self) -> np.ndarray:
        """(2 V, 2) the scores of plain and negated words."""
        scores = self.word_scores
        negated = scores * np.where(scores > 0, NEGATED_POSITIVE, NEGATED_NEGATIVE)
        return np.stack([scores, negated], axis=1).reshape(-1, 2)


def bind_lists(lists: WordLists, vocabulary: Vocabulary, negation: bool) -> ListedWords:
    """`vocabulary` must hold every listed word."""
    entries = lists.entries
    words = vocabulary.index.find(entries.vocabulary.keys)[entries.tokens]
    offsets = entries.document_token_offsets
    lengths = np.diff(offsets)
    word_scores = np.zeros((len(vocabulary), 2), np.float32)
    flags = np.zeros(len(vocabulary), np.int32)
    for head, scores in enumerate(lists.scores.T):
        single = (lengths == 1) & ~np.isnan(scores)
        word_scores[words[offsets[:-1][single]], head] = scores[single]

    def members(group: list[str]) -> np.ndarray:
        found = vocabulary.index.find(keys_of(group))
        return found[found >= 0]

    if negation:
        flags |= negation_roles(vocabulary)
        flags[members(CONTRASTS)] |= layout.CONTRAST
    bits = {name: 1 << (layout.CUE_SHIFT + place) for place, name in enumerate(layout.CUES)}
    for name, bit in (bits | {"intensifier": layout.INTENSIFIER, "wish": layout.WISH}).items():
        flags[members(lists.cues.get(name, []))] |= bit

    english = np.zeros(len(vocabulary))
    english[words[offsets[:-1][(lengths == 1) & lists.english]]] = 0.5
    english[vocabulary.kinds != WORD] = 0
    english[members(NEGATORS)] = 0  # "No" is Spanish and Italian too.
    english[members(lists.cues.get("english", []))] = 1
    phrases = [
        (words[offsets[entry] : offsets[entry + 1]].tolist(), lists.scores[entry])
        for entry in np.flatnonzero(lengths > 1)
    ]
    return ListedWords(word_scores, flags, english, phrases, lists.own)
