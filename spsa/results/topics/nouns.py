"""The words of the reviews that name or imply a topic, and how to search for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from spsa.results.index import Index
from spsa.results.query_rules import is_unspaced
from spsa.results.scoring import Scoring
from spsa.results.topics.forms import Form, forms_by_language
from spsa.results.topics.listed import VAGUE, ListedTopics, listed_topics
from spsa.results.topics.sample import NOUN, sample_words

# An unlisted word is a noun if it stands as one in this share of its uses, and follows a word such
# as "very" in no more than this share.
_LEAST_NOUN_SHARE, _MOST_DEGREE_SHARE = 0.25, 0.05
# A form is a verb if it stands as one more often than as a noun, by this share of its uses.
_VERB_MARGIN = 0.05
# Where a noun follows a determiner in this share of its uses, a form that does so several times
# less often is another word: "jugando" is no form of "jugo".
_DETERMINER_SHARE, _FEWER_DETERMINERS = 0.3, 6
# A word that is used this often is a form of a listed noun only if that noun is used too.
_USES_TO_SHOW_A_FORM = 10
# This share of the words with a noun's stem must be that noun. Otherwise only some forms are
# searched for, in quotes: "parking" is no form of "park".
_OWN_FORMS = 0.7
_MOST_QUOTED_FORMS = 3
# This share of what a search finds must be the word itself, and not a part of a longer one, as
# "desk" is of "front desk".
_BY_ITSELF = 0.4
# A word that is capitalised in this share of its uses in mid-sentence is the name of something.
_NAME_SHARE = 0.8
_LONGEST_ACRONYM = 4


@dataclass(eq=False)
class Word:
    """The forms of one noun, or of one opinion that implies a topic. The commonest is first."""

    listed: ListedTopics  # of its language
    stem: str
    entry: str | None  # its topic in the pack, if any
    implies: list[str]  # the entries that it may imply, as "overpriced" does the price's
    terms: tuple[int, ...]  # what a search takes its tokens for
    forms: list[Form] = field(default_factory=list)

    @property
    def uses(self) -> int:
        return sum(form.uses for form in self.forms)

    @property
    def interest(self) -> int:
        return sum(form.interest for form in self.forms)

    @property
    def listed_form(self) -> Form | None:
        """The commonest form that the pack spells out."""
        return next(
            (form for form in self.forms if form.key.letters in self.listed.by_letters), None
        )


class Nouns:
    def __init__(self, index: Index, scoring: Scoring) -> None:
        self.index, self.sample = index, sample_words(index, scoring)
        self.words = [
            word
            for code, forms in forms_by_language(self.sample, scoring.listed).items()
            for word in self._words_of(forms, listed_topics(code))
            if self._is_topic_word(word)
        ]
        self.words.sort(key=lambda word: -word.uses)

    def _words_of(self, forms: list[Form], listed: ListedTopics) -> Iterator[Word]:
        words: dict[tuple, Word] = {}
        entries = [listed.entry(form.key) for form in forms]
        uses = Counter[str | None]()
        for form, entry in zip(forms, entries, strict=True):
            uses[entry] += form.uses
        for form, entry in zip(forms, entries, strict=True):
            implied, stem = [], form.key.stem
            if form.opinion and entry in (None, VAGUE):
                is_adjective = form.after_degree > _MOST_DEGREE_SHARE * form.uses
                implied = listed.implied(form.key, form.opinion, is_adjective)
            # "Bland" is about the food in a restaurant, and about the taste of a tea.
            entry = max(implied, key=uses.__getitem__, default=entry)
            if entry != VAGUE and _may_name_a_topic(form, entry):
                key = stem, len(form.words), entry
                if key not in words:
                    terms = tuple(map(self.index.tokens.forms.term, form.words))
                    words[key] = Word(listed, stem, entry, implied, terms)
                word = words[key]
                word.implies = word.implies if implied else []
                word.forms.append(form)
        for word in words.values():
            if usual := word.listed_form:
                word.forms = [one for one in word.forms if self._is_form_of(usual, one)]
            elif word.entry and not word.implies and word.uses >= _USES_TO_SHOW_A_FORM:
                # "Plata" has the stem of "plato", but reviews that meant that would also say it.
                written = " ".join(word.forms[0].words)
                word.entry = (
                    word.entry if written.startswith(tuple(word.entry.split("/"))) else None
                )
            yield word

    def _is_form_of(self, noun: Form, form: Form) -> bool:
        if noun is form or form.opinion:
            return True
        if noun.key.letters[:2] not in form.key.letters:
            return False
        share = noun.after_determiner / noun.uses
        expected = share * form.uses
        if share < _DETERMINER_SHARE or expected < self.sample.least_uses:
            return True
        return _FEWER_DETERMINERS * form.after_determiner > expected

    def _is_topic_word(self, word: Word) -> bool:
        as_noun = sum(form.as_noun for form in word.forms)
        stands_as_noun = as_noun >= _LEAST_NOUN_SHARE * word.uses
        if word.entry:
            is_plural = word.forms[0].key.letters[:-1] in word.listed.by_letters
            return bool(word.implies or stands_as_noun or word.listed_form or is_plural)
        return (
            stands_as_noun
            and as_noun >= self.sample.least_uses
            and sum(form.after_degree for form in word.forms) <= _MOST_DEGREE_SHARE * word.uses
            and len(word.forms[0].key.letters) > 1
        )

    def name(self, word: Word, keep_case: bool = True) -> str:
        """The word as reviews write it, in its dictionary form if they use that."""
        usual = [form for form in word.forms if 4 * form.uses >= word.forms[0].uses]
        plainest = min(usual, key=lambda form: len(form.key.letters))
        name = self._spelling(word, word.listed_form or plainest, keep_case)
        # A Korean noun may never be seen without a particle. Its stem is the noun.
        is_stem = word.listed.stems_are_words and not (word.listed_form or word.implies)
        return word.stem if is_stem and name.startswith(word.stem) else name

    def is_a_name(self, word: Word) -> bool:
        """Whether the word is the name of a place, a person or a brand."""
        if word.entry or word.listed.capitalises_nouns:
            return False
        written = self.sample.spellings(word.forms[0].wording)
        titled = sum(n for form, n in written.items() if _is_titled(form))
        return titled > _NAME_SHARE * written.total()

    def search_terms(self, word: Word) -> list[str]:
        """The parts of a query that find the word and little else. There may be none."""
        first = word.forms[0].words
        if is_unspaced(first[0]):
            found = self.sample.unspaced_text.count("".join(first))
            return [self.name(word, keep_case=False)] if word.uses >= _BY_ITSELF * found else []
        if len(first) > 1:
            return [self.name(word, keep_case=False)]
        alone, in_nouns, in_others = self.term_uses[:, word.terms[0]]
        # "Thin walls" is about walls, but "user friendly" is not about the staff.
        if word.uses < _BY_ITSELF * (word.uses + (in_others if word.implies else in_nouns)):
            return []
        if word.uses >= _OWN_FORMS * alone:
            return [self.name(word, keep_case=False)]
        return [
            f'"{self._spelling(word, form, keep_case=False)}"'
            for form in word.forms[:_MOST_QUOTED_FORMS]
        ]

    @cached_property
    def term_uses(self) -> np.ndarray:
        """(3, V) each term's uses as a word, inside a longer noun, and inside another phrase."""
        tokens, sample = self.index.tokens, self.sample
        kinds = np.where(sample.lengths == 1, 0, np.where(sample.parts == NOUN, 1, 2))
        n_terms, terms = len(tokens.forms.words), tokens.forms.terms[sample.tokens]
        keys = (kinds * n_terms).repeat(sample.lengths) + terms
        return np.bincount(keys, minlength=3 * n_terms).reshape(3, -1)

    def _spelling(self, word: Word, form: Form, keep_case: bool) -> str:
        # Tokens have lost their case, hyphens and letters such as ß, but are quicker to come by.
        joined = "".join(form.words)
        if not keep_case and (is_unspaced(joined) or (len(form.words) == 1 and joined.isascii())):
            return joined
        written = self.sample.spellings(form.wording).most_common(1)[0][0]
        is_shouted = written.isupper() and len(written) > _LONGEST_ACRONYM
        is_titled = _is_titled(written) and not word.listed.capitalises_nouns
        return written.lower() if is_shouted or is_titled else written


def _may_name_a_topic(form: Form, entry: str | None) -> bool:
    if form.opinion:  # "It crashes" is about crashes, though it is a verb.
        return entry is not None
    is_verb = form.as_verb - form.as_noun > max(1, _VERB_MARGIN * form.uses)
    return not is_verb or (entry is not None and len(form.words) > 1)


def _is_titled(form: str) -> bool:
    return form.istitle() and not set(form) & set("-/")  # "Wi-Fi" and "A/C" are no names.
