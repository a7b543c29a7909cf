"""A language's pack, compiled for finding its opinions and grammar in tokens.

>>> from spsa.text.corpus import tokenize
>>> corpus = tokenize(["The waiters were not friendly."])
>>> found = match_corpus(corpus, "en")
>>> [QUALITIES[quality] for quality in found.qualities[found.scores > 0]]
['friendly']
>>> found.negated.tolist()
[False, False, False, False, True, False]

`match_corpus` does everything for a corpus of any languages. Its steps can be taken one by one:

1. `load_lexicon(code)` compiles a pack, once. `Lexicon(pack, extra)` adds opinions of your own.
2. `lexicon.bind(vocabulary)` looks each distinct word up. Do it once for as much text as you can:
   it costs about a microsecond a word, while the next step costs a few nanoseconds a token.
3. `bound.match(tokens, offsets)` reads runs of tokens, such as sentences. Another kernel can do the
   same for one run with `spsa_kernels.text.phrases.match_run`, given `bound.words` and
   `lexicon.phrases`.

A word takes the entry that accounts for most of its letters: as it is written, by its beginning
(`répugn*`) or by its stem, and if need be respelled, without accents, unstretched ("goooood") or
without its clitics and negating affixes. In a run of tokens the longest listed phrase wins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import QUALITIES, Opinion, Pack, load_pack, pack_codes
from spsa.text import characters
from spsa.text.corpus import Corpus
from spsa.text.patterns import compile_pack
from spsa.text.vocabulary import Vocabulary
from spsa.text.word_forms import snowball, standard_letters
from spsa_kernels.ragged import used_ids
from spsa_kernels.text import patterns as layout
from spsa_kernels.text import roles
from spsa_kernels.text.entries import match_words
from spsa_kernels.text.phrases import match_runs
from spsa_kernels.text.variants import choose_for_stemming, spell_variants


class Matches(NamedTuple):
    """An item per token. What is said of a phrase stands at its first token, and 0 at the rest."""

    entries: np.ndarray  # int32 rows of the lexicon's `opinions`; 0 where there is no opinion
    roles: np.ndarray  # int32 bits of `spsa_kernels.text.roles`
    lengths: np.ndarray  # uint8 tokens in the word or phrase that starts here, listed or not
    # Whether a negator reaches the token or it has a negating affix. A negator that is part of a
    # listed phrase, as in "pas mal", negates nothing.
    negated: np.ndarray
    scores: np.ndarray  # float32 from -3 to 3, as listed: negation has not been applied
    qualities: np.ndarray  # uint8 places in `QUALITIES`

    @classmethod
    def nothing(cls, n_tokens: int) -> "Matches":
        types = (np.int32, np.int32, np.uint8, np.bool_, np.float32, np.uint8)
        found = cls(*(np.zeros(n_tokens, dtype) for dtype in types))
        found.lengths[:] = 1
        return found


class Lexicon:
    """Never changes once made. An `extra` opinion overrides the pack's of that spelling."""

    def __init__(self, pack: Pack, extra: Sequence[Opinion] = ()) -> None:
        self.pack = pack
        self.opinions = [Opinion("", 0.0, "other"), *pack.opinions, *extra]
        numbers = {quality: number for number, quality in enumerate(QUALITIES)}
        self.scores = np.array([opinion.score for opinion in self.opinions], np.float32)
        self.qualities = np.array([numbers[opinion.quality] for opinion in self.opinions], np.uint8)
        self._compiled = compile_pack(pack, self.opinions[1:])
        self.phrases = (*self._compiled.phrases, self.scores)

    def bind(self, vocabulary: Vocabulary) -> "BoundLexicon":
        patterns, _, longest, standards = self._compiled
        code, table = self.pack.code, characters.TABLE
        lines = characters.code_points(standard_letters(vocabulary.lines, code))
        characters.describe(lines)
        # Without a stemmer, words are short and accents tell them apart, as in Vietnamese.
        loose = self.pack.stems_opinions and self.pack.accents_optional
        letters, variants = spell_variants(lines, patterns, longest, standards, table, loose)
        chosen = choose_for_stemming(letters, variants, patterns, longest, table)
        stem_lines = characters.code_points(
            "\n".join(snowball(characters.spelled(chosen).split("\n"), code))
        )
        words = match_words(
            vocabulary.kinds, letters, variants, stem_lines, patterns, longest, table
        )
        return BoundLexicon(self, words)


@dataclass(eq=False)
class BoundLexicon:
    """A lexicon in terms of one vocabulary."""

    lexicon: Lexicon
    words: np.ndarray  # (V, WORD_COLUMNS), as `spsa_kernels.text.patterns` lays them out

    @property
    def entries(self) -> np.ndarray:
        """(V,) each word's row in the lexicon's `opinions`, `scores` and `qualities`, or 0."""
        return self.words[:, layout.ENTRY]

    @property
    def roles(self) -> np.ndarray:
        """(V,) each word's roles when it is no part of a phrase."""
        return self.words[:, layout.ROLES] & roles.ALL

    def match(
        self,
        tokens: np.ndarray,
        offsets: np.ndarray,
        runs: np.ndarray | None = None,
        found: Matches | None = None,
    ) -> Matches:
        """Read the runs `tokens[offsets[i] : offsets[i + 1]]`, or only some, into `found`."""
        found = found or Matches.nothing(len(tokens))
        runs = np.arange(len(offsets) - 1) if runs is None else runs
        lexicon = self.lexicon
        match_runs(
            tokens, offsets, runs, self.words, lexicon.phrases, lexicon.qualities, tuple(found)
        )
        return found


@cache
def load_lexicon(code: str) -> Lexicon:
    return Lexicon(load_pack(code))


def match_corpus(
    corpus: Corpus, languages: str | np.ndarray, offsets: np.ndarray | None = None
) -> Matches:
    """Read each sentence with its document's pack. Nothing is found where there is no pack.

    `languages` is one code, or a number per document as `spsa.text.detection` gives them. `offsets`
    may cut the tokens into other runs than sentences, if none spans two documents.
    """
    offsets = corpus.sentence_offsets if offsets is None else offsets
    found = Matches.nothing(len(corpus.tokens))
    if isinstance(languages, str):
        languages = np.full(corpus.n_documents, pack_codes().index(load_pack(languages).code))
    runs_per_document = np.diff(np.searchsorted(offsets[:-1], corpus.document_token_offsets))
    run_languages = np.repeat(languages, runs_per_document)
    for language in np.flatnonzero(np.bincount(run_languages)[: len(pack_codes())]):
        runs = np.flatnonzero(run_languages == language)
        bound = bind_used(load_lexicon(pack_codes()[language]), corpus, offsets, runs)
        bound.match(corpus.tokens, offsets, runs, found)
    return found


def bind_used(
    lexicon: Lexicon, corpus: Corpus, offsets: np.ndarray, runs: np.ndarray
) -> BoundLexicon:
    """Like `lexicon.bind`, but looks up only the words of some runs, and so is quick for a few."""
    used = used_ids(corpus.tokens, offsets, runs, len(corpus.vocabulary))
    words = np.zeros((len(corpus.vocabulary), layout.WORD_COLUMNS), np.int32)
    words[used] = lexicon.bind(corpus.vocabulary.take(used)).words
    return BoundLexicon(lexicon, words)
