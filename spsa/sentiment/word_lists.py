"""The word lists that a model reads with: each language's pack, emoji, and the user's own lists."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from spsa.core.arguments import as_texts
from spsa.core.errors import InputError
from spsa.languages.pack import Opinion, Pack, load_pack, pack_codes, symbol_opinions
from spsa.text.corpus import tokenize
from spsa.text.detection import UNKNOWN
from spsa.text.lexicon import Lexicon

OTHER = "other"  # The key of stored lists that serve every language without lists of its own.
_STRONGEST = 3.0  # the largest score in a pack
_REQUEST = -1.5  # A phrase such as "please add" is a complaint, unless the pack scores it itself.
_LONGEST_PICKED_LIST = 500  # A longer list was scored by a program, and not picked word by word.
_MARKS = {"marks": {"question": "?, ؟", "exclamation": "!"}}
_UNUSED_TABLES = ("sentences", "exports", "columns")


@dataclass(frozen=True, eq=False)
class WordLists:
    """A fitted model keeps a copy of the lists of the languages that it was trained on, as JSON.

    Its answers in those languages then stay the same when the installed packs change.
    """

    source: bool | list[dict[str, float]]  # as `resolve_word_lists` gives it
    negation: bool
    stored: dict[str, str] = field(default_factory=dict)

    @property
    def has_own(self) -> bool:
        return not isinstance(self.source, bool)

    def covers(self, code: str) -> bool:
        """Whether a pack's opinions are used for this language."""
        return bool(self.source) and _has_opinions(code)

    def lexicon(self, code: str) -> Lexicon:
        return _compile(self._as_json(code))

    def keeping(self, codes: Iterable[str]) -> "WordLists":
        return replace(self, stored={code: self._assemble(code) for code in codes})

    def _as_json(self, code: str) -> str:
        if stored := self.stored.get(code) or self.stored.get(OTHER):
            return stored
        # Grammar alone would pass for evidence, unless the model has learned the language's words.
        return self._assemble(code if _has_opinions(code) or self.has_own else UNKNOWN)

    def _assemble(self, code: str) -> str:
        built_in = _built_in(code, bool(self.source), self.negation)
        if isinstance(self.source, bool):
            return built_in
        lists = json.loads(built_in)
        for scores in self.source:
            lists["opinions"] += _own_opinions(scores, built_in if self.covers(code) else None)
        return json.dumps(lists, ensure_ascii=False)


def resolve_word_lists(word_lists: Any) -> bool | list[dict[str, float]]:
    """The `word_lists` parameter as plain data: off, the packs, or those and the user's lists."""
    if word_lists is None or isinstance(word_lists, bool | np.bool_):
        return bool(word_lists)
    sources = word_lists if isinstance(word_lists, list | tuple) else [word_lists]
    return [_user_list(source) for source in sources] or False


def lists_as_json(code: str, tables: dict[str, Any], opinions: list[Opinion]) -> str:
    """`tables` are as in a pack.toml. `code` names the pack whose stemmer and letters apply."""
    return json.dumps({"code": code, "tables": tables, "opinions": opinions}, ensure_ascii=False)


def exact_entry(tokens: Iterable[str]) -> str:
    """An entry that matches these tokens as they are spelled, and nothing else."""
    return " ".join(f"={token}" for token in tokens if token not in "=*")


@cache
def _has_opinions(code: str) -> bool:
    return code in pack_codes() and bool(load_pack(code).opinion_text)


@cache
def _built_in(code: str, general: bool, negation: bool) -> str:
    symbols = symbol_opinions() if general else []
    if code not in pack_codes():
        return lists_as_json("en", _MARKS, symbols)
    pack = load_pack(code)
    tables = pack.tables_without(_UNUSED_TABLES) | _MARKS
    grammar = tables["grammar"] = dict(tables.get("grammar", {}))
    if not general:
        kept = ("contrasts", "concessions", "conjunctions")
        tables["grammar"] = grammar = {key: grammar.get(key, "") for key in kept}
        tables.pop("topics", None)
    if not negation:
        tables.pop("negation", None)
        grammar.pop("contrasts", None)
    requests = [
        Opinion(exact_entry(entry.split()), _REQUEST, "missing")
        for entry in pack.words("grammar", "requests")
        if " " in entry and "*" not in entry
    ]
    opinions = [*requests, *pack.opinions, *symbols] if general and pack.opinions else symbols
    return lists_as_json(code, tables, opinions)


class _StoredPack(Pack):
    @cached_property
    def opinions(self) -> list[Opinion]:
        return []


@lru_cache(maxsize=64)
def _compile(as_json: str) -> Lexicon:
    lists = json.loads(as_json)
    opinions = list(map(Opinion._make, lists["opinions"]))
    return Lexicon(_StoredPack(lists["code"], lists["tables"]), opinions)


def _own_opinions(scores: dict[str, float], built_in: str | None) -> list[Opinion]:
    """A user's list on the packs' scale. `built_in` is the pack that it adds to, if any."""
    values = np.array(list(scores.values()))
    values *= _STRONGEST / (np.abs(values).max() or 1)
    corpus = tokenize(list(scores), 1)
    offsets, kept = corpus.document_token_offsets, np.ones(len(values), bool)
    if built_in and len(values) > _LONGEST_PICKED_LIST:
        # A lexicon that scores every word is mostly noise beside a pack.
        listed = _compile(built_in).bind(corpus.vocabulary).entries[corpus.tokens] > 0
        is_listed = (np.diff(offsets) == 1) & np.append(listed, False)[offsets[:-1]]
        kept = (np.abs(values) >= np.quantile(np.abs(values), 0.9)) & ~is_listed
    words = np.array(corpus.vocabulary.words, object)[corpus.tokens]
    entries = [exact_entry(words[start:end]) for start, end in pairwise(offsets)]
    return [
        Opinion(entries[row], float(values[row]), "other")
        for row in np.flatnonzero(kept)
        if entries[row]
    ]


def _user_list(source: Any) -> dict[str, float]:
    if isinstance(source, str | os.PathLike):
        from spsa.tables.word_lists import read_word_list

        source = read_word_list(source)
    source = getattr(source, "lexicon_", source)
    if not isinstance(source, Mapping) or not source:
        raise InputError(
            "word_lists takes True, False, or word lists: a dict of word scores, the path of a"
            f" lexicon file or a fitted OrientationScorer; not {source!r:.60}."
        )
    as_texts(list(source), "the word list's words")
    for word, score in source.items():
        if not isinstance(score, Real) or not math.isfinite(score):
            raise InputError(f"The word list gives {word!r} the score {score!r}, not a number.")
    return {word: float(score) for word, score in source.items()}
