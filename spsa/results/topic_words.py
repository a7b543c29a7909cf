"""Finding the things that reviews talk about, such as "breakfast" and "front desk".

Frequent runs of content words are candidates. The words around a run tell whether it is a thing:
"the X was" speaks for it, and "very X" against.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import members, owners
from spsa.results import english
from spsa.results.index import Index
from spsa.results.languages import Language
from spsa.text.markup import plain_text

_SAMPLE_TOKENS = 1_500_000
_MOST_THINGS = 160
_MOST_RUNS_PER_LENGTH = 1200
_LONGEST_PHRASE, _LONGEST_UNSPACED_WORD = 3, 9
# A phrase must account for this share of the uses of its rarer part,
_COHESION, _COHESION_WITHOUT_NOUNS = 0.08, 0.3
# and takes the place of a part if it accounts for this share.
_ABSORPTION = 0.45
# A word is searched for in all its forms if this share of them are the thing.
_OWN_FORMS = 0.7
# How many mentions of praise a complaint is worth when there are too many things to keep.
_COMPLAINT_WEIGHT = 5
_ADJECTIVES = ("JJ", "VBN")
_NEVER_IN_A_THING = ("RB", "RBR", "JJR", "JJS", "IN", "PRP", "DT", "CD", "MD", "VBD", "CC", "UH")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_BREAKS = frozenset(".,!?;:-*…")
# What a word is to its neighbours.
_CONTENT, _JOINER, _STOP, _BREAK, _OPINION, _DETERMINER, _INTENSIFIER, _COPULA = range(8)


@dataclass(frozen=True)
class Thing:
    name: str  # as reviews spell it
    words: tuple[str, ...]
    exact: bool  # "parking" is no form of "park"

    @property
    def query(self) -> str:
        return f'"{self.name}"' if self.exact else self.name


@dataclass(eq=False)
class _Run:
    """A run of terms, with its places in the sample."""

    places: np.ndarray
    words: tuple[str, ...]  # the commonest wording
    key: tuple[int, ...]


def find_things(index: Index, language: Language) -> list[Thing]:
    """The things that draw most opinions."""
    sample = _Sample(index, language)
    runs = sample.frequent_runs()
    uses = {run.key: len(run.places) for run in runs}
    inside_longer: Counter[tuple[int, ...]] = Counter()
    kept = []
    for run in reversed(runs):  # longest first
        count, parts = len(run.places), [run.key[:-1], run.key[1:]]
        whole = inside_longer[run.key] < _ABSORPTION * count
        shares = [count / uses.get(part, np.inf) for part in parts]
        if whole and len(run.key) > 1 and not sample.is_phrase(run, shares):
            continue
        for part in parts:
            inside_longer[part] = max(inside_longer[part], count)
        if whole and sample.is_thing(run):
            kept.append(run)
    things: list[Thing] = []
    for run in sorted(kept, key=sample.interest, reverse=True):
        if len(things) < _MOST_THINGS and (name := sample.spelling(run)):
            things.append(Thing(name, run.words, sample.has_false_forms(run)))
    return things


class _Sample:
    """Evenly spread sentences, with a break before and after each."""

    def __init__(self, index: Index, language: Language) -> None:
        self.index, self.language = index, language
        self.tags = english.parts_of_speech() if language.name == "english" else {}
        offsets = index.tokens_by_sentence
        sentences = np.arange(0, len(offsets) - 1, 1 + len(index.tokens) // _SAMPLE_TOKENS)
        breaks = np.append(0, np.diff(offsets)[sentences].cumsum())
        self.positions = np.insert(members(offsets, sentences), breaks, -1)
        self.tokens = np.insert(index.tokens.words[self.positions[self.positions >= 0]], breaks, -1)
        self.least_uses = max(3, len(self.tokens) // 40_000)

        words, terms = index.tokens.forms.words, index.tokens.forms.terms.copy()
        counts = np.bincount(self.tokens + 1, minlength=len(words) + 1)[1:]
        self.stem_uses = np.bincount(terms, counts, len(words))[terms]
        frequent = self.stem_uses >= self.least_uses
        self.stops = language.function_words | language.sizes
        self.opinions = english.opinion_words() if self.tags else frozenset()
        if language.name is None:
            commonest = (words[word] for word in np.argsort(-counts)[:60])
            self.stops |= {w for w in commonest if len(w) <= 3 and not _UNSPACED.match(w)}
        roles = np.full(len(words) + 1, _STOP, np.uint8)
        roles[-1] = _BREAK
        for word in np.flatnonzero(frequent & (counts > 0)).tolist():
            roles[word] = self._role(words[word])
            if self.stands_apart(words[word]):
                terms[word] = len(words) + word
        self.roles, self.terms = roles[self.tokens], np.append(terms, -1)[self.tokens]
        ids = index.tokens.forms.ids
        self.vague = {int(terms[ids[word]]) for word in language.vague if word in ids}

    def _role(self, word: str) -> int:
        language = self.language
        for role, listed in [
            (_DETERMINER, language.determiners),
            (_INTENSIFIER, language.intensifiers),
            (_COPULA, language.copulas),
            (_JOINER, language.joiners),
            (_STOP, self.stops),
            (_OPINION, self.opinions),
            (_BREAK, _BREAKS),
        ]:
            if word in listed:
                return role
        is_content = word[0].isalpha() and self.tags.get(word) not in _NEVER_IN_A_THING
        return _CONTENT if is_content and not re.search(language.not_things, word) else _STOP

    def stands_apart(self, word: str) -> bool:
        return bool(self.tags) and word.endswith("ing") and not self._stem(word).endswith("ing")

    def has_false_forms(self, run: _Run) -> bool:
        """Whether a search for all its forms would find much that is not this thing."""
        uses = self.stem_uses[self.index.tokens.forms.ids[run.words[0]]]
        doubtful = len(run.words) == 1 and run.words[0] not in self.language.certain
        return doubtful and len(run.places) < _OWN_FORMS * uses

    def _stem(self, word: str) -> str:
        return self.index.tokens.forms.stems[self.index.tokens.forms.ids[word]]

    def frequent_runs(self) -> list[_Run]:
        """Shortest first."""
        runs: list[_Run] = []
        places = np.flatnonzero(self.roles <= _JOINER)
        numbers = np.zeros(len(places), np.int64)
        for length in range(1, _LONGEST_UNSPACED_WORD + 1):
            keys = (numbers << 32) + self.terms[places + length - 1]
            order = np.argsort(keys, kind="stable")
            firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
            counts = np.diff(firsts, append=len(keys))
            commonest = np.argsort(-counts, kind="stable")[:_MOST_RUNS_PER_LENGTH]
            found = [
                self._run(places[order[firsts[at] : firsts[at] + counts[at]]], length)
                for at in commonest[counts[commonest] >= self.least_uses]
            ]
            runs += found
            if length >= _LONGEST_PHRASE:
                found = [run for run in found if _UNSPACED.match(run.words[0])]
            if not found:
                break
            places = np.concatenate([run.places for run in found])
            numbers = np.repeat(np.arange(len(found)), [len(run.places) for run in found])
            goes_on = self.roles[places + length] <= _JOINER
            places, numbers = places[goes_on], numbers[goes_on]
        return runs

    def _run(self, places: np.ndarray, length: int) -> _Run:
        spread = places[:: 1 + len(places) // 40, None] + np.arange(length)
        wording = Counter(map(tuple, self.tokens[spread].tolist())).most_common(1)[0][0]
        words = tuple(self.index.tokens.forms.words[word] for word in wording)
        return _Run(places, words, tuple(self.terms[spread[0]].tolist()))

    def is_phrase(self, run: _Run, shares_of_parts: list[float]) -> bool:
        cohesion = max(shares_of_parts)
        if {run.words[0], run.words[-1]} & self.language.joiners:
            return " ".join(run.words) in self.language.certain
        if self.tags and set(run.words) & self.language.joiners:
            return False
        if _UNSPACED.match(run.words[0]) and len(run.words) == 2:
            return cohesion >= _COHESION
        if self.tags and len(run.words) > 2:  # "front desk staff" adds little to "front desk".
            return min(shares_of_parts) >= _COHESION_WITHOUT_NOUNS
        nouns = all(self.tags.get(word) in english.NOUNS for word in run.words)
        return cohesion >= (_COHESION if nouns else _COHESION_WITHOUT_NOUNS)

    def is_thing(self, run: _Run) -> bool:
        language, last = self.language, run.words[-1]
        if " ".join(run.words) in language.certain:
            return True
        too_short = len(run.words) == 1 and (len(last) == 1 or bool(_UNSPACED.match(last)))
        vague = set(run.key) <= self.vague or "".join(run.words) in language.vague
        if too_short or vague or last in language.joiners:
            return False
        before, after = self.roles[run.places - 1], self.roles[run.places + len(run.key)]
        if (before == _INTENSIFIER).mean() > 0.06:
            return False
        if not language.determiners:
            return True
        introduced = before == _DETERMINER
        if self.tags.get(last) in english.NOUNS:
            # Short reviews do without articles: "Friendly staff, breakfast, pool".
            listed = np.isin(before, (_BREAK, _OPINION)) & (after == _BREAK)
            return bool((introduced | listed | (after == _COPULA)).mean() >= 0.12)
        if self.tags.get(last) in _ADJECTIVES:  # "the remote is"
            return bool((introduced & (after == _COPULA)).mean() >= 0.06)
        # An adjective follows a determiner too, but then its noun comes next.
        framed = (introduced & (after != _CONTENT)) | (after == _COPULA)
        return bool(framed.mean() >= (0.25 if last in self.tags else 0.15))

    def interest(self, run: _Run) -> int:
        clauses = owners(self.index.tokens.by_clause, self.positions[run.places])
        counts = np.bincount(self.index.clauses.labels[clauses], minlength=4)
        return int(_COMPLAINT_WEIGHT * counts[NEGATIVE] + counts[POSITIVE])

    def spelling(self, run: _Run) -> str | None:
        """How reviews write the run in mid-sentence, or None for the name of a place or brand."""
        index, length = self.index, len(run.words)
        places = run.places[self.tokens[run.places] == index.tokens.forms.ids[run.words[0]]]
        places = places[self.tokens[places + length - 1] == index.tokens.forms.ids[run.words[-1]]]
        inner = places[self.tokens[places - 1] >= 0]
        if not len(inner):
            return ("" if _UNSPACED.match(run.words[0]) else " ").join(run.words)
        starts = self.positions[inner[:: 1 + len(inner) // 16]]
        reviews = owners(index.sentences.by_review, owners(index.tokens_by_sentence, starts))
        spans = index.tokens.spans
        written = Counter(
            index.reviews.texts[review][spans[start, 0] : spans[start + length - 1, 1]]
            for review, start in zip(reviews, starts, strict=True)
        )
        if self.language.name != "german":  # which capitalises every noun
            total = written.total()
            written -= Counter({form: n for form, n in written.items() if _is_titled(form)})
            if written.total() < total / 5:
                return None
        return " ".join(plain_text(written.most_common(1)[0][0]).split())


def _is_titled(form: str) -> bool:
    return form.istitle() and "-" not in form  # "Wi-Fi" is no name.
