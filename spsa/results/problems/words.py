"""The words of the reviews that can be part of a problem, with what the packs know of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spsa.core.ragged import owners
from spsa.results.index import LABELS, Index
from spsa.results.problems.wordings import Wordings
from spsa.results.scoring import Scoring
from spsa.results.topics.nouns import Nouns
from spsa.text import lexicon
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import content_words, run_keys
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
class Words:
    """W words and listed phrases, in the order of the text, without the function words.

    A wording is a word as it is spelled. The forms of a word and its synonyms share a term.
    """

    index: Index
    found: lexicon.Matches  # an item per token
    starts: np.ndarray  # (W,) in tokens
    lengths: np.ndarray  # (W,)
    places: np.ndarray  # (W,) rising numbers whose differences say how far apart two words are
    clauses: np.ndarray  # (W,)
    negated: np.ndarray  # (W,) whether it is the first word that a negator reaches
    earlier_roles: np.ndarray  # (W,) the roles of all that comes before it in its clause
    wordings: np.ndarray  # (W,)
    terms: np.ndarray  # (W,)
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

    @cached_property
    def labels(self) -> np.ndarray:
        return self.index.clauses.labels[self.clauses]

    @cached_property
    def scores(self) -> np.ndarray:
        """As the pack lists them, before negation."""
        return self.found.scores[self.starts]

    @cached_property
    def roles(self) -> np.ndarray:
        return self.found.roles[self.starts]

    @cached_property
    def roles_before(self) -> np.ndarray:
        """The roles of the token before each word."""
        return self.found.roles[self.starts - 1] & self.earlier_roles

    @cached_property
    def uses_by_label(self) -> np.ndarray:
        """(terms, labels) how often each term is used in clauses of each label."""
        cells = len(LABELS) * self.terms + self.labels
        counts = np.bincount(cells, minlength=len(LABELS) * len(self.is_thing))
        return counts.reshape(-1, len(LABELS))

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
        return self._count_negators(self.negated) > 0

    @cached_property
    def negates_verbs(self) -> np.ndarray:
        """(V,) whether it is one such as "not", after which "support" is no thing."""
        of_things = self._count_negators(self.negated & self.is_thing[self.terms])
        return of_things < _NOUNS_NEGATED * self._count_negators(self.negated)

    @cached_property
    def is_absent(self) -> np.ndarray:
        """Whether each word is a negated thing: "no support", but not "does not support"."""
        absent = self.negated & self.is_thing[self.terms]
        absent[absent] = ~self.negates_verbs[self.index.tokens.words[self.starts[absent] - 1]]
        return absent

    @cached_property
    def is_function_word(self) -> np.ndarray:
        """(V,) whether a word of the vocabulary is one such as "of" or "the"."""
        marked = np.zeros(len(self.index.tokens.forms.words), bool)
        some = slice(_ENOUGH_TOKENS)
        marked[self.index.tokens.words[some][self.found.roles[some] & roles.FUNCTION_WORD > 0]] = (
            True
        )
        return marked

    def _count_negators(self, chosen: np.ndarray) -> np.ndarray:
        tokens = self.index.tokens
        negators = self.starts[chosen & (self.roles_before & roles.FORWARD_NEGATOR > 0)] - 1
        return np.bincount(tokens.words[negators], minlength=len(tokens.forms.words))

    def things_inside(self, chosen: np.ndarray) -> np.ndarray:
        """The term of the thing in each phrase such as "thin walls", or -1."""
        is_verb = self.negates_verbs[self.index.tokens.words[self.starts[chosen]]]
        return np.where(is_verb, -1, self.inner_things[self.wordings[chosen]])

    def reviews(self, chosen: np.ndarray) -> np.ndarray:
        return owners(self.index.clauses_by_review, self.clauses[chosen])


def read_words(index: Index, scoring: Scoring, nouns: Nouns) -> Words:
    corpus, found, listed = scoring.corpus, scoring.listed, scoring.listed_tokens
    starts, lengths, places, clauses, negated, earlier_roles = content_words(
        corpus.tokens,
        index.tokens.by_clause,
        corpus.vocabulary.kinds,
        listed.rows,
        listed.opens_word,
        tuple(listed.table),
    )
    wordings, firsts = intern(run_keys(corpus.tokens, starts, lengths))
    languages = scoring.languages[owners(corpus.document_token_offsets, starts[firsts])]
    distinct = Wordings(index.tokens, found, starts[firsts], lengths[firsts], languages)
    terms, uses = distinct.terms[wordings], np.bincount(wordings)

    def share(marked: np.ndarray) -> np.ndarray:
        """Of each term's uses, those whose wording is marked."""
        return np.bincount(distinct.terms, uses * marked) / np.bincount(distinct.terms, uses)

    is_too_wide = share(distinct.are_listed("vague")) > 0
    is_listed = (share(distinct.has_role(roles.THING)) >= _LISTED_SHARE) & ~is_too_wide
    is_vague = (share(distinct.has_role(roles.VAGUE)) > 0) & ~is_listed | is_too_wide
    determined = np.bincount(
        wordings[found.roles[starts - 1] & roles.DETERMINER > 0], None, len(uses)
    )
    is_noun = share(determined / uses) >= _NOUN_SHARE
    is_noun |= share(distinct.have_stems([one.terms for one in nouns.words])) > 0
    is_noun &= ~is_vague & (
        share(distinct.is_opinion | distinct.has_role(roles.MIDDLING | roles.REQUEST)) == 0
    )
    return Words(
        index=index,
        found=found,
        starts=starts,
        lengths=lengths,
        places=places,
        clauses=clauses,
        negated=negated,
        earlier_roles=earlier_roles,
        wordings=wordings,
        terms=terms,
        is_ambiguous=distinct.are_listed("ambiguous"),
        is_two_sided=distinct.are_listed("two-sided"),
        inner_things=distinct.inner_things(),
        is_thing=is_listed | is_noun,
        is_listed_thing=is_listed,
        is_vague=is_vague,
        is_reviewed=distinct.are_listed("reviewed"),
        comparing=distinct.words_listed("comparing"),
    )
