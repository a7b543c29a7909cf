"""Reading a language word for word in English, through its pack's glossary.

>>> from spsa.text.corpus import tokenize
>>> corpus, glossary = tokenize(["Les chambres ne sont pas climatisées"]), load_glossary("fr")
>>> glosses, negated = glossary.read(corpus, corpus.sentence_offsets, np.arange(1))
>>> [glossary.english[gloss] for gloss in glosses if gloss]
['room', 'not', 'not', 'air conditioning']
>>> negated.tolist()[-1]
True
"""

from functools import cache, cached_property

import numpy as np

from spsa.languages.pack import Opinion, Pack, load_pack
from spsa.text.corpus import Corpus
from spsa.text.lexicon import Lexicon, bind_used
from spsa_kernels.ragged import take_rows
from spsa_kernels.text import roles


class _GlossaryPack(Pack):
    """A pack whose opinions are the entries of its glossary."""

    @cached_property
    def pairs_in_order(self) -> list[tuple[str, str]]:
        """Of two entries that are written alike, the later counts."""
        # An opinion word that the glossary lacks stands for its quality, such as "dirty".
        opinions = [
            (entry, quality if quality != "verdict" else "good" if score > 0 else "bad")
            for entry, score, quality in load_pack(self.code).opinions
            if self.has_glossary and quality != "other" and " " not in entry
        ]
        return opinions + self.glossary[::-1]

    @cached_property
    def opinions(self) -> list[Opinion]:
        return [Opinion(entry, 1.0, "other") for entry, _ in self.pairs_in_order]


class Glossary:
    """Its entries are matched as opinions are: by stem, in phrases, and without clitics."""

    def __init__(self, pack: Pack) -> None:
        # A listed thing would hide the entries that it overlaps.
        own = _GlossaryPack(pack.code, pack.tables_without({"topics"}))
        glosses = [english for _, english in own.pairs_in_order]
        numbers = {english: 2 * at for at, english in enumerate(dict.fromkeys(["", *glosses]))}
        # Each gloss is followed by its negation, for a word with a negating affix.
        self.english = [one for english in numbers for one in (english, f"not {english}".strip())]
        self._glosses = np.array([0, *map(numbers.get, glosses)], np.int32)
        self._lexicon = Lexicon(own)

    def read(
        self, corpus: Corpus, offsets: np.ndarray, runs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For the tokens of some runs, the place of each in `english`, and whether it is negated.

        A phrase has its gloss at its first token. The place is 0 where there is no gloss.
        """
        bound = bind_used(self._lexicon, corpus, offsets, runs)
        found = bound.match(*take_rows(corpus.tokens, offsets, runs))
        glosses = self._glosses[found.entries]
        glosses += found.roles & np.where(glosses, roles.NEGATING_AFFIX, roles.NEGATOR) > 0
        return glosses, found.negated


@cache
def load_glossary(code: str) -> Glossary:
    """English has one without entries, which finds only the negated words."""
    return Glossary(load_pack(code))
