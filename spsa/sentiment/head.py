"""The default read-out: a small softmax head over what a text's words and phrases signal.

`spsa_kernels.sentiment.layout` explains the features.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spsa.core.classes import Scores
from spsa.core.memory import aligned
from spsa.core.shards import thread_map
from spsa.sentiment.scores import Parts, joined_scores
from spsa.sentiment.text_reader import Cached, TextReader
from spsa.sentiment.word_cache import Block, Tables, WordCache
from spsa.text.corpus import Corpus, text_blocks
from spsa.text.detection import language_codes, language_number, word_votes
from spsa.text.vocabulary import KeyIndex, Vocabulary
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.attribution import spread_over_tokens
from spsa_kernels.sentiment.head import score_texts
from spsa_kernels.sentiment.pairs import build_pair_table

NEGATED_KEY = np.uint64(0x5851F42D4C957F2D)  # XORed into a word's key where it is negated.
# Below this share of a block, its texts in other languages are read again with those of the rest.
_STRAY_SHARE = 0.1


class Tuning(NamedTuple):
    """What labels have added to a head."""

    change: np.ndarray  # (features, 3) added to every language's weights, for one or two sentences
    review_change: np.ndarray  # (features, 3) takes its place as a text grows longer
    keys: np.ndarray  # the labelled sentences' words, plain or negated
    weights: np.ndarray  # (words, 3) their class scores


_NO_CHANGE = np.zeros((layout.N_FEATURES, 3))
NO_TUNING = Tuning(_NO_CHANGE, _NO_CHANGE, np.empty(0, np.uint64), np.empty((0, 3), np.float32))


class Details(NamedTuple):
    """How some texts came by their scores."""

    scores: np.ndarray  # (texts, 3) logits
    features: np.ndarray  # (texts, features)
    # (tokens, 3, 3) each token's part in the scores: as a word, as the end of a learned pair, and
    # as the end of a listed word or phrase
    parts: np.ndarray
    lengths: np.ndarray  # (tokens,) the length of that listed phrase
    negated: np.ndarray  # (tokens,)
    factors: np.ndarray  # (tokens,) how much a weight of the token's own would count


class _Language(NamedTuple):
    """What scoring one language takes."""

    describe: Callable[[Vocabulary], Tables]  # gives the `words` and `notes` of `score_texts`
    cache: WordCache  # of those
    model: tuple  # its `model`


@dataclass(eq=False)
class Head(Cached):
    """Arrays by language have a row for each of `reader.codes`, then one for all the others."""

    reader: TextReader
    word_traits: np.ndarray  # (V, 2, traits), plain and negated
    pair_scores: np.ndarray  # (P,)
    trusts: np.ndarray  # (languages,) from 0 to 1: how well word scores predicted unseen ratings
    weights: np.ndarray  # (languages, features, 4) before any label
    side_keys: np.ndarray  # the words of liked and disliked parts, plain or negated
    side_weights: np.ndarray  # (words, 3) their class scores
    tuning: Tuning = NO_TUNING

    def score_corpus(self, corpus: Corpus, languages: np.ndarray | None = None) -> Scores:
        return self._score(Block.from_corpus(corpus), languages, None)

    def score_texts(self, texts: Sequence[str], n_jobs: int | None) -> Scores:
        blocks = text_blocks(texts, n_jobs)
        if len(blocks) == 1:
            return self._score(Block.from_texts(texts), None, None)
        parts, strays = zip(*thread_map(self._score_but_strays, blocks, n_jobs), strict=True)
        scores, languages = joined_scores(parts), np.concatenate(strays)
        rows = np.flatnonzero(languages >= 0)
        for block in text_blocks([texts[row] for row in rows.tolist()], 1) if len(rows) else ():
            own, rows = rows[: len(block)], rows[len(block) :]
            found = self._score(Block.from_texts(block), languages[own], None)
            scores.probabilities[own], scores.evidence[own] = found
        return scores

    def _score_but_strays(self, texts: Sequence[str]) -> tuple[Scores, np.ndarray]:
        """The scores, and for each text that is left unscored its language, or else -1.

        Every language costs a block some time, so its few texts in other languages can wait.
        """
        strays = np.full(len(texts), -1, np.int8)
        return self._score(Block.from_texts(texts), None, None, strays), strays

    def read(self, block: Block, languages: np.ndarray | None = None) -> tuple[Scores, Details]:
        n_texts, n_tokens = block.n_texts, len(block.arrays[0])
        details = Details(
            np.empty((n_texts, 3)),
            np.empty((n_texts, layout.N_FEATURES), np.float32),
            np.empty((n_tokens, 3, 3), np.float32),
            np.ones(n_tokens, np.int64),
            np.empty(n_tokens, bool),
            np.empty(n_tokens, np.float32),
        )
        return self._score(block, languages, tuple(details)), details

    def parts(self, corpus: Corpus) -> Parts:
        details, n = self.read(Block.from_corpus(corpus))[1], len(corpus.tokens)
        lengths = np.column_stack([np.ones(n, int), np.full(n, 2), details.lengths]).ravel()
        tokens = np.repeat(np.arange(n), 3)
        return Parts(details.scores, tokens, lengths, details.parts.reshape(-1, 3))

    def token_contributions(
        self, corpus: Corpus, languages: np.ndarray | None = None
    ) -> np.ndarray:
        """(N, 3) each token's part in its text's class scores."""
        details = self.read(Block.from_corpus(corpus), languages)[1]
        return spread_over_tokens(details.parts, details.lengths)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {f"head.{name}": getattr(self, name) for name in _ARRAYS}
        return arrays | {f"tuning.{name}": array for name, array in self.tuning._asdict().items()}

    @classmethod
    def from_arrays(cls, reader: TextReader, arrays: dict[str, np.ndarray]) -> "Head":
        tuning = Tuning(*(arrays[f"tuning.{name}"] for name in Tuning._fields))
        return cls(reader, **{name: arrays[f"head.{name}"] for name in _ARRAYS}, tuning=tuning)

    def _score(
        self,
        block: Block,
        languages: np.ndarray | None,
        details: tuple | None,
        strays: np.ndarray | None = None,
    ) -> Scores:
        arrays, main = block.arrays, None
        if languages is None and self.reader.language is None:
            # Most texts are in the main language, so one look-up serves it and the detection.
            main, cache = self._main
            main_tokens = cache.all_rows(block)
            main_tables, votes = cache.tables[:2], cache.tables[2:]
            languages = self.reader.choose(block, main_tokens, votes)
        elif languages is None:
            languages = self.reader.languages(block)
        probabilities, evidence = np.empty((len(languages), 3)), np.empty(len(languages), bool)
        present = set(languages.tobytes())
        if strays is not None and main is not None and (languages != main).mean() < _STRAY_SHARE:
            strays[:], present = np.where(languages == main, -1, languages), {main}
        for language in present:
            _, cache, model = self._languages.get(language) or self._prepare(language)
            if language == main:
                tokens, (words, notes) = main_tokens, main_tables
            else:
                tokens, (words, notes) = cache.rows(block, languages, language), cache.tables
            score_texts(
                arrays,
                tokens,
                languages,
                language,
                words,
                notes,
                model,
                probabilities,
                evidence,
                details,
            )
        return Scores(probabilities, evidence)

    @cached_property
    def _languages(self) -> dict[int, _Language]:
        return {}

    @cached_property
    def _main(self) -> tuple[int, WordCache]:
        language = language_number(self.reader.preferred_codes[0])
        describe = self._prepare(language).describe
        return language, WordCache(lambda words: (*describe(words), *word_votes(words)))

    def _prepare(self, language: int) -> _Language:
        reader, (tuned_keys, tuned_scores) = self.reader, self._tuned
        lexicon, salt = (
            reader.lists.lexicon(language_codes()[language]),
            reader.terms.salts[language],
        )

        def describe(words: Vocabulary) -> Tables:
            rows, notes = reader.describe(lexicon, language, words)
            notes[:, layout.TUNED_PLAIN] = 1 + tuned_keys.find(words.keys ^ salt)
            notes[:, layout.TUNED_NEGATED] = 1 + tuned_keys.find(words.keys ^ salt ^ NEGATED_KEY)
            return rows, notes

        heads = self.weights[[reader.places[language]] * 2].astype(np.float32, order="C")
        heads[:, :, :3] += np.stack([self.tuning.change, self.tuning.review_change])
        model = lexicon.phrases, self._learned, tuned_scores, *heads
        return self._languages.setdefault(language, _Language(describe, WordCache(describe), model))

    @cached_property
    def _learned(self) -> tuple[np.ndarray, np.ndarray]:
        score_bits = self.pair_scores.astype(np.float32).view(np.uint32)
        return aligned(self.word_traits), build_pair_table(self.reader.terms.pair_codes, score_bits)

    @cached_property
    def _tuned(self) -> tuple[KeyIndex, np.ndarray]:
        """The words that sides or labels gave class scores; a row of zeros, and then those."""
        keys, rows = np.unique(np.append(self.side_keys, self.tuning.keys), return_inverse=True)
        scores = np.zeros((1 + len(keys), 4), np.float32)  # as `add_tuned` lays them out
        np.add.at(scores[:, 1:], 1 + rows, np.vstack([self.side_weights, self.tuning.weights]))
        return KeyIndex(keys), scores


_ARRAYS = ("word_traits", "pair_scores", "trusts", "weights", "side_keys", "side_weights")
