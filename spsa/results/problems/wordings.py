"""The distinct words and phrases of an export, matched to wordings.toml and the packs' synonyms."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from spsa.languages.pack import load_pack, pack_codes
from spsa.results.index import Tokens
from spsa.text.lexicon import Matches
from spsa.text.word_forms import stems
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import run_keys
from spsa_kernels.text import roles


@dataclass(eq=False)
class Wordings:
    """Each wording as it is first used."""

    tokens: Tokens
    found: Matches
    starts: np.ndarray
    lengths: np.ndarray
    languages: np.ndarray

    def has_role(self, role: int) -> np.ndarray:
        return self.found.roles[self.starts] & role > 0

    @cached_property
    def is_opinion(self) -> np.ndarray:
        return self.found.scores[self.starts] != 0

    @cached_property
    def terms(self) -> np.ndarray:
        """A number for each wording, which the forms of a word and its synonyms share."""
        # An opinion keeps apart from a thing that has its stem, as "comfortable" from "comforter".
        terms, firsts = intern(run_keys(self._stems, self.starts, self.lengths) + self.is_opinion)
        merged = np.arange(len(firsts))
        for code in np.unique(self.languages).tolist():
            if sets := _synonym_sets(code):
                own = firsts[self.languages[firsts] == code].tolist()
                keys = _stem_keys([self._spelled[wording] for wording in own], code)
                leaders: dict[tuple[str, bool], int] = {}
                for wording, key in zip(own, keys, strict=True):
                    if key in sets:
                        meaning = sets[key], self.is_opinion[wording]
                        merged[terms[wording]] = leaders.setdefault(meaning, terms[wording])
        return np.unique(merged, return_inverse=True)[1].astype(np.int32)[terms]

    def inner_things(self) -> np.ndarray:
        """The term of the thing that opens or closes a phrase such as "thin walls", or -1."""
        firsts, lasts = self._stems[self.starts], self._stems[self.starts + self.lengths - 1]
        things = {
            (self.languages[one], firsts[one]): self.terms[one]
            for one in np.flatnonzero(self.has_role(roles.THING) & (self.lengths == 1))[::-1]
        }
        inner = np.full(len(self.starts), -1, np.int32)
        for one in np.flatnonzero(self.is_opinion & (self.lengths > 1)):
            code = self.languages[one]
            inner[one] = things.get((code, lasts[one]), things.get((code, firsts[one]), -1))
        return inner

    def have_stems(self, stems: list[tuple[int, ...]]) -> np.ndarray:
        """Whether each wording is a single word with one of these stems."""
        single = [own[0] for own in stems if len(own) == 1]
        return np.isin(self._stems[self.starts], single) & (self.lengths == 1)

    def are_listed(self, key: str) -> np.ndarray:
        """Whether each wording is in this list of its language."""
        pairs = zip(self.languages.tolist(), self._spelled, strict=True)
        return np.array([wording in _listed(code, key) for code, wording in pairs], bool)

    def words_listed(self, key: str) -> list[int]:
        """The vocabulary's numbers of the words in this list of any language of the export."""
        codes, ids = np.unique(self.languages).tolist(), self.tokens.forms.ids
        return [ids[word] for code in codes for word in _listed(code, key) if word in ids]

    @cached_property
    def _stems(self) -> np.ndarray:
        return self.tokens.forms.terms[self.tokens.words]

    @cached_property
    def _spelled(self) -> list[str]:
        """With a space between any two tokens."""
        tokens, words = self.tokens.words, self.tokens.forms.words
        spelled = [words[token] for token in tokens[self.starts].tolist()]
        for one in np.flatnonzero(self.lengths > 1).tolist():
            own = tokens[self.starts[one] : self.starts[one] + self.lengths[one]].tolist()
            spelled[one] = " ".join(words[token] for token in own)
        return spelled


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text("utf-8"))


@cache
def _listed(code: str, key: str) -> frozenset[str]:
    text = _lists().get(code, {}).get(key, "")
    return frozenset(filter(None, map(str.strip, re.split(r"[,\n]", text))))


def _stem_keys(phrases: list[str], code: str) -> list[str]:
    """What all forms of each phrase have in common."""
    split = [phrase.replace("'", " ").replace("-", " ").split() for phrase in phrases]
    found = iter(stems([word for words in split for word in words], code))
    return ["".join(next(found) for _ in words) for words in split]


@cache
def _synonym_sets(code: str) -> dict[str, str]:
    """From the key of each word that has synonyms to a key that stands for them all."""
    entries = load_pack(code).words("topics", "things") if code in pack_codes() else []
    sets = [entry.split("/") for entry in [*entries, *_listed(code, "related")] if "/" in entry]
    keys = iter(_stem_keys([word for words in sets for word in words], code))
    members: defaultdict[str, set[str]] = defaultdict(set)
    for words in sets:
        own = {next(keys) for _ in words}
        joined = own.union(*(members[key] for key in own))
        members.update(dict.fromkeys(joined, joined))
    return {key: min(joined) for key, joined in members.items()}
