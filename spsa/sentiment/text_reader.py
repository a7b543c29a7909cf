"""How a fitted model reads new text: each text's language, and what is known of each word."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from spsa.sentiment.reading import DEFAULT_LANGUAGE
from spsa.sentiment.settings import Settings
from spsa.sentiment.terms import TermIndex
from spsa.sentiment.word_cache import Block, Tables, WordCache
from spsa.sentiment.word_lists import WordLists
from spsa.text.detection import count_votes, language_codes, language_number, word_votes
from spsa.text.lexicon import Lexicon
from spsa.text.vocabulary import Vocabulary, keys_of
from spsa_kernels.sentiment import layout

_MARKS = {"question": layout.QUESTION_MARK, "exclamation": layout.EXCLAMATION_MARK}


class Cached:
    """A dataclass whose cached properties are left out when it is pickled or copied."""

    def __getstate__(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}  # type: ignore[arg-type]


@dataclass(eq=False)
class TextReader(Cached):
    terms: TermIndex
    lists: WordLists
    codes: list[str]  # the languages of the training text, commonest first
    language: str | None  # the language of every text, or None to detect each one's
    # (V,) whether a word of the training text counts as evidence
    known: np.ndarray = field(default_factory=lambda: np.empty(0, bool))

    @cached_property
    def places(self) -> np.ndarray:
        """Each language's place in `codes`; the place after the last if training never saw it."""
        codes = self.codes
        return np.array([codes.index(c) if c in codes else len(codes) for c in language_codes()])

    def languages(self, block: Block) -> np.ndarray:
        """(texts,) each text's language, which does not depend on the other texts."""
        if self.language is not None:
            return np.full(block.n_texts, language_number(self.language), np.int8)
        return self.choose(block, self._votes.all_rows(block), self._votes.tables)

    def choose(self, block: Block, tokens: np.ndarray, votes: Tables) -> np.ndarray:
        """The texts' languages, given the tokens' rows in the arrays of a `WordVotes`."""
        found, n_open = count_votes(tokens, block.arrays[2], block.arrays[3], votes)
        return found.with_default(*self.preferred_codes) if n_open else found.best

    @cached_property
    def preferred_codes(self) -> list[str]:
        return [code for code in (*self.codes, DEFAULT_LANGUAGE) if code in language_codes()]

    @cached_property
    def _votes(self) -> WordCache:
        return WordCache(word_votes)

    def describe(self, lexicon: Lexicon, language: int, words: Vocabulary) -> Tables:
        """The words' rows in a language's lists, and the notes on them but for the tuned rows."""
        notes = np.zeros((len(words), layout.NOTE_COLUMNS), np.int32)
        learned = self.terms.vocabulary.index.find(words.keys ^ self.terms.salts[language])
        notes[:, layout.LEARNED_WORD] = learned
        notes[:, layout.MARKS] = layout.KNOWN * (self.known[learned] & (learned >= 0))
        for name, mark in _MARKS.items():
            for key in keys_of(lexicon.pack.words("marks", name)):
                notes[words.keys == key, layout.MARKS] = mark
        return lexicon.bind(words).words, notes

    def to_stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        terms = self.terms
        arrays = terms.vocabulary.to_arrays() | {
            "word_columns": terms.word_columns,
            "pair_codes": terms.pair_codes,
            "known": self.known,
        }
        for code, as_json in self.lists.stored.items():
            arrays[f"lists.{code}"] = np.frombuffer(as_json.encode(errors="replace"), np.uint8)
        return {"languages": self.codes, "by_language": terms.by_language}, arrays

    @classmethod
    def from_stored(
        cls, header: dict[str, Any], arrays: dict[str, np.ndarray], settings: Settings
    ) -> "TextReader":
        columns = arrays["word_columns"], arrays["pair_codes"]
        terms = TermIndex(Vocabulary.from_arrays(arrays), *columns, header["by_language"])
        stored = {
            name.removeprefix("lists."): array.tobytes().decode()
            for name, array in arrays.items()
            if name.startswith("lists.")
        }
        lists = WordLists(settings.word_lists, settings.negation, stored)
        return cls(terms, lists, header["languages"], settings.language, arrays["known"])
