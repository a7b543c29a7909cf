"""The words of the reviews that can be part of a problem, with what the packs know of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np

from spsa.core.memory import release_memory
from spsa.core.ragged import owners
from spsa.results.index import LABELS, Index
from spsa.results.listed import CodedColumn
from spsa.results.problems.usages import Usages, find_usages
from spsa.results.problems.wordings import Wordings
from spsa.results.scoring import Scoring
from spsa.results.topics.nouns import Nouns
from spsa.text import lexicon
from spsa_kernels.keys import intern
from spsa_kernels.text import roles

# A term is a listed thing if a pack lists the wordings of this share of its uses.
_LISTED_SHARE = 0.2
# A word that follows a determiner this often is taken for a noun, though no pack lists it.
_NOUN_SHARE = 0.35
# A negator is one for nouns, as "no" is, if this share of the words after it are things.
_NOUNS_NEGATED = 0.25
# The reviews are about a thing that is used this often beside the commonest, and for each review.
_GENERAL_SHARE, _GENERAL_USES = 0.35, 0.2
# The first so many tokens of an export hold all of its usual function words.
_ENOUGH_TOKENS = 1_000_000


@dataclass(eq=False)
class _ClausesOfWords:
    """Stands for an array of each word's clause wherever that is only indexed."""

    index: Index
    starts: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> np.ndarray:
        return self.index.clauses_at(self.starts[chosen])


@dataclass(eq=False)
class Words:
    """W words and listed phrases, in the order of the text, without the function words.

    A wording is a word as it is spelled. The forms of a word and its synonyms share a term. What
    follows from a word's usage is kept once for each usage, and can only be indexed by word.
    """

    index: Index
    found: lexicon.Matches  # an item per token
    # These have an item per word, as `Positions` describes.
    starts: np.ndarray
    places: np.ndarray
    usage_numbers: np.ndarray
    # These have an item per usage.
    usages: Usages
    usage_counts: np.ndarray
    usage_wordings: np.ndarray
    usage_terms: np.ndarray
    # These have an item per wording.
    is_ambiguous: np.ndarray
    is_two_sided: np.ndarray
    is_reviewed: np.ndarray  # a vague noun for all that a review is about: hotel, product, job
    inner_things: np.ndarray
    # These have an item per term.
    is_thing: np.ndarray
    is_listed_thing: np.ndarray
    is_vague: np.ndarray
    comparing: list[int]  # the vocabulary's numbers of words such as "more"

    def __post_init__(self) -> None:
        usages, by_word = self.usages, self.by_word
        self.wordings, self.terms = by_word(self.usage_wordings), by_word(self.usage_terms)
        self.lengths, self.labels = by_word(usages.lengths), by_word(usages.labels)
        self.negated, self.scores = by_word(usages.negated), by_word(usages.scores)
        self.roles, self.roles_before = by_word(usages.roles), by_word(usages.roles_before)
        self.earlier_roles = by_word(usages.earlier_roles)
        self.clauses = _ClausesOfWords(self.index, self.starts)

    def by_word(self, by_usage: np.ndarray) -> np.ndarray:
        return cast(np.ndarray, CodedColumn(by_usage, self.usage_numbers))

    def where(self, marked_usages: np.ndarray) -> np.ndarray:
        """The words that have one of these usages."""
        return np.flatnonzero(marked_usages[self.usage_numbers])

    def count(self, groups: np.ndarray, n_groups: int, marked: Any = True) -> np.ndarray:
        """The number of words in each group, given each usage's group and whether it counts."""
        return np.bincount(groups, self.usage_counts * marked, n_groups).astype(np.int64)

    @cached_property
    def uses_by_label(self) -> np.ndarray:
        """(terms, labels) how often each term is used in clauses of each label."""
        cells = len(LABELS) * self.usage_terms + self.usages.labels
        return self.count(cells, len(LABELS) * len(self.is_thing)).reshape(-1, len(LABELS))

    @cached_property
    def uses(self) -> np.ndarray:
        return self.uses_by_label.sum(axis=1)

    @cached_property
    def uses_of_main_thing(self) -> int:
        return self.uses[self.is_thing].max(initial=0)

    @cached_property
    def is_general(self) -> np.ndarray:
        """Whether a term is what the reviews are about as a whole, as "room" and "food" are."""
        least = max(
            _GENERAL_SHARE * self.uses_of_main_thing, _GENERAL_USES * len(self.index.reviews)
        )
        return self.is_thing & (self.uses >= least)

    @cached_property
    def is_negator(self) -> np.ndarray:
        """(V,) for each word of the vocabulary, whether it negates what follows."""
        return self._count_negators(True) > 0

    @cached_property
    def negates_verbs(self) -> np.ndarray:
        """(V,) whether it is one such as "not", after which "support" is no thing."""
        of_things = self._count_negators(self.is_thing[self.usage_terms])
        return of_things < _NOUNS_NEGATED * self._count_negators(True)

    @cached_property
    def absent_usages(self) -> np.ndarray:
        """Whether each usage is a negated thing: "no support", but not "does not support"."""
        is_verb = self.negates_verbs[self.index.tokens.words[self.usages.starts - 1]]
        return self.usages.negated & self.is_thing[self.usage_terms] & ~is_verb

    @property
    def is_absent(self) -> np.ndarray:
        return self.by_word(self.absent_usages)

    @cached_property
    def is_function_word(self) -> np.ndarray:
        """(V,) whether a word of the vocabulary is one such as "of" or "the"."""
        marked = np.zeros(len(self.index.tokens.forms.words), bool)
        some = slice(_ENOUGH_TOKENS)
        marked[self.index.tokens.words[some][self.found.roles[some] & roles.FUNCTION_WORD > 0]] = (
            True
        )
        return marked

    def _count_negators(self, marked: Any) -> np.ndarray:
        """(V,) how often each word of the vocabulary negates one of these usages."""
        tokens, usages = self.index.tokens, self.usages
        marked = marked & usages.negated & (usages.roles_before & roles.FORWARD_NEGATOR > 0)
        return self.count(tokens.words[usages.starts - 1], len(tokens.forms.words), marked)

    def things_inside(self, chosen: np.ndarray) -> np.ndarray:
        """The term of the thing in each phrase such as "thin walls", or -1."""
        return self._things_inside_usages[self.usage_numbers[chosen]]

    @cached_property
    def _things_inside_usages(self) -> np.ndarray:
        is_verb = self.negates_verbs[self.index.tokens.words[self.usages.starts]]
        return np.where(is_verb, -1, self.inner_things[self.usage_wordings])

    def reviews(self, chosen: np.ndarray) -> np.ndarray:
        return owners(self.index.clauses_by_review, self.clauses[chosen])


def read_words(index: Index, scoring: Scoring, nouns: Nouns) -> Words:
    found, (positions, usages, counts) = scoring.listed, find_usages(index, scoring)
    release_memory()
    wordings, firsts = intern(usages.wording_keys)
    starts, lengths = usages.starts[firsts], usages.lengths[firsts]
    languages = scoring.languages[owners(scoring.corpus.document_token_offsets, starts)]
    distinct = Wordings(index.tokens, found, starts, lengths, languages)
    uses = np.bincount(wordings, counts)

    def share(marked: np.ndarray) -> np.ndarray:
        """Of each term's uses, those whose wording is marked."""
        return np.bincount(distinct.terms, uses * marked) / np.bincount(distinct.terms, uses)

    is_too_wide = share(distinct.are_listed("vague")) > 0
    is_listed = (share(distinct.has_role(roles.THING)) >= _LISTED_SHARE) & ~is_too_wide
    is_vague = (share(distinct.has_role(roles.VAGUE)) > 0) & ~is_listed | is_too_wide
    is_determined = found.roles[usages.starts - 1] & roles.DETERMINER > 0
    determined = np.bincount(wordings, counts * is_determined)
    is_noun = share(determined / uses) >= _NOUN_SHARE
    is_noun |= share(distinct.have_stems([one.terms for one in nouns.words])) > 0
    is_noun &= ~is_vague & (
        share(distinct.is_opinion | distinct.has_role(roles.MIDDLING | roles.REQUEST)) == 0
    )
    return Words(
        index=index,
        found=found,
        starts=positions.starts,
        places=positions.places,
        usage_numbers=positions.usages,
        usages=usages,
        usage_counts=counts,
        usage_wordings=wordings,
        usage_terms=distinct.terms[wordings],
        is_ambiguous=distinct.are_listed("ambiguous"),
        is_two_sided=distinct.are_listed("two-sided"),
        inner_things=distinct.inner_things(),
        is_thing=is_listed | is_noun,
        is_listed_thing=is_listed,
        is_vague=is_vague,
        is_reviewed=distinct.are_listed("reviewed"),
        comparing=distinct.words_listed("comparing"),
    )
