"""Cutting sentences into clauses, each of which can hold an opinion of its own.

"But", "although" and a semicolon always part two clauses. A comma or "and" does so if each side has
a subject and says something of it, so "clean and quiet" stays whole. docs/topics.md has the rules.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import words_of_all_packs
from spsa.text.corpus import Corpus
from spsa.text.lexicon import Matches
from spsa.text.vocabulary import keys_of
from spsa_kernels.text import clauses, codes, roles

_PAUSES = [",", ":", "-", "…", "*", "(", ")"]
_EMPTY_BOXES = ["☐", "🔲"]


class ClauseCuts(NamedTuple):
    offsets: np.ndarray  # (C + 1,) into the tokens
    by_sentence: np.ndarray  # (S + 1,) offsets into the clauses
    links: np.ndarray  # (C,) how each stands to the one before: see `spsa_kernels.text.clauses`

    @property
    def says_something(self) -> np.ndarray:
        """(C,) False for a clause that is only a word such as "but", and weighs on neither side."""
        return self.links != clauses.CONNECTIVE


def split_clauses(corpus: Corpus, listed: Matches) -> ClauseCuts:
    """`listed` is what `match_corpus` found in the sentences."""
    leans = listed.scores.astype(np.int8)
    np.negative(leans, out=leans, where=listed.negated)
    links = clauses.clause_links(
        corpus.sentence_offsets, (_roles(corpus, listed), listed.lengths, leans)
    )
    offsets = np.append(np.flatnonzero(links), len(links))
    by_sentence = np.searchsorted(offsets, corpus.sentence_offsets)
    return ClauseCuts(offsets, by_sentence, links[offsets[:-1]])


def is_unticked(corpus: Corpus, cuts: ClauseCuts) -> np.ndarray:
    """(C,) whether each clause is in a line of a checklist whose box was left empty."""
    boxes = corpus.vocabulary.index.find(keys_of(_EMPTY_BOXES))
    opens_empty = np.isin(corpus.tokens[corpus.sentence_offsets[:-1]], boxes[boxes >= 0])
    return opens_empty.repeat(np.diff(cuts.by_sentence))


def _roles(corpus: Corpus, listed: Matches) -> np.ndarray:
    vocabulary = corpus.vocabulary
    by_word = np.where(vocabulary.kinds == codes.PUNCTUATION, clauses.MUTE, 0).astype(np.int32)
    for role, marks in [(clauses.PAUSE, _PAUSES), (clauses.STOP, [";"])]:
        ids = vocabulary.index.find(keys_of(marks))
        by_word[ids[ids >= 0]] |= role
    found = by_word[corpus.tokens]
    found[listed.lengths == 0] = 0  # A mark inside a listed phrase parts nothing.
    found |= listed.roles
    turns = np.flatnonzero((listed.roles & roles.CONTRAST).astype(bool))
    turns = turns[listed.lengths[turns] == 1]
    words, places = np.unique(corpus.tokens[turns], return_inverse=True)
    is_ending = np.array(list(map(_ends_in_a_turn, vocabulary.take(words).words)), bool)
    found[turns[is_ending[places]]] ^= roles.CONTRAST | clauses.TURNING_END
    return found


def _ends_in_a_turn(word: str) -> bool:
    """Whether "but" is only the word's ending, as in the Korean 작지만, "small but"."""
    return not word.isascii() and word.endswith(_endings()) and word not in _contrasts()


def _contrasts() -> frozenset[str]:
    return words_of_all_packs("grammar", "contrasts")


@cache
def _endings() -> tuple[str, ...]:
    return tuple(entry[1:] for entry in _contrasts() if entry.startswith("*"))
