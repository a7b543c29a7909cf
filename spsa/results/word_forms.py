"""Which words of the reviews are forms of the word that someone searches for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spsa.results.query_rules import without_accents

SHORTEST_BASE = 3


@dataclass(eq=False)
class WordForms:
    """Words with their stems.

    The report has no stemmer, so a word that no review uses finds its stem through `endings`:
    what the stemmer was seen to do, as ending -> replacement -> the shortest base it did it to.
    """

    words: list[str]
    stems: list[str]
    endings: dict[str, dict[str, int]]
    contractions: dict[str, str]  # the tokenizer's: "wasnt" -> "was"
    hyphenated: dict[str, list[str]]  # "wifi" -> ["wi", "fi"]

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _accented_ids(self) -> dict[str, int]:
        """The words that have accents, by their spelling without."""
        ids = [number for number, word in enumerate(self.words) if not word.isascii()]
        plain = without_accents("\n".join(self.words[number] for number in ids)).split("\n")
        return dict(zip(plain, ids, strict=False))

    @cached_property
    def _stem_terms(self) -> dict[str, int]:
        return dict(zip(self.stems, range(len(self.stems)), strict=True))

    @cached_property
    def terms(self) -> np.ndarray:
        """(V,) each word's term: the id of the last word with its stem."""
        return np.fromiter(map(self._stem_terms.get, self.stems), np.int32, len(self.stems))

    def matching(self, word: str, exact: bool = False) -> np.ndarray:
        """(V,) whether each word is this one or, unless `exact`, a form of it."""
        if exact:
            return np.arange(len(self.words)) == self.ids.get(word, -1)
        return self.terms == self.term(word)

    def term(self, word: str) -> int:
        """The term of any word, or -1 if the reviews use no form of it."""
        if word in self.ids:
            return int(self.terms[self.ids[word]])
        word = without_accents(word)
        if (known := self.ids.get(word, self._accented_ids.get(word))) is not None:
            return int(self.terms[known])
        if word in self._stem_terms:
            return self._stem_terms[word]
        for base in range(len(word), SHORTEST_BASE - 1, -1):
            for replacement, shortest in self.endings.get(word[base:], {}).items():
                if base >= shortest and word[:base] + replacement in self._stem_terms:
                    return self._stem_terms[word[:base] + replacement]
        return -1
