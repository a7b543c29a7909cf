"""The words of the reviews that can be part of a problem, with what the packs know of each."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from spsa.core.ragged import owners
from spsa.languages.pack import load_pack, pack_codes
from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa.text.lexicon import match_corpus
from spsa.text.word_breaks import word_starts
from spsa.text.word_forms import stems
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import run_keys
from spsa_kernels.text import codes, roles

# How far a token sets its neighbours apart. "Room was very small" is as close as "small room".
_LIGHT = roles.COPULA | roles.INTENSIFIER | roles.DIMINISHER | roles.EXCESS | roles.NEGATOR
_LIGHT_STEP, STEP, _CONJUNCTION_STEP, _PUNCTUATION_STEP, _CLAUSE_STEP = 1, 4, 8, 12, 64
# A word that follows a determiner this often is taken for a noun, though no pack lists it.
_NOUN_SHARE = 0.35


@dataclass(eq=False)
class Words:
    """W words and listed phrases, in the order of the text, without the function words.

    Forms of a word share a term, and so do the synonyms of a thing. There are T terms.
    """

    starts: np.ndarray  # (W,) in tokens
    lengths: np.ndarray
    places: np.ndarray  # (W,) rising numbers whose differences say how far apart two words are
    clauses: np.ndarray
    reviews: np.ndarray
    labels: np.ndarray  # (W,) of their clauses
    terms: np.ndarray
    scores: np.ndarray  # (W,) as the pack lists them, before negation
    qualities: np.ndarray
    negated: np.ndarray  # (W,) whether it is the first word that a negator reaches
    roles: np.ndarray
    inner_things: np.ndarray  # (W,) the thing inside a phrase such as "thin walls", or -1
    is_thing: np.ndarray  # (T,)
    is_vague: np.ndarray  # (T,)
    token_roles: np.ndarray  # (N,)
    token_opens_word: np.ndarray  # (N,) False inside a word of a script without spaces

    @property
    def n_terms(self) -> int:
        return len(self.is_thing)

    def count_terms(self, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.bincount(self.terms[chosen], minlength=self.n_terms)


def read_words(index: Index, scoring: Scoring, topic_starts: np.ndarray) -> Words:
    corpus, by_clause = scoring.corpus, index.tokens.by_clause
    found = match_corpus(corpus, _pack_numbers(scoring.languages))
    opens_word = word_starts(corpus, found)
    kinds = corpus.vocabulary.kinds[corpus.tokens]
    opens = np.flatnonzero(opens_word & (found.lengths > 0))
    bits, kinds = found.roles[opens], kinds[opens]

    steps = np.full(len(opens), STEP, np.int8)
    steps[bits & _LIGHT > 0] = _LIGHT_STEP
    steps[bits & roles.CONJUNCTION > 0] = _CONJUNCTION_STEP
    steps[kinds == codes.PUNCTUATION] = _PUNCTUATION_STEP
    is_content = (kinds == codes.WORD) & (bits & roles.FUNCTION_WORD == 0)
    is_content |= (found.qualities[opens] > 0) | ((found.scores[opens] != 0) & (found.lengths[opens] > 1))
    is_content |= (bits & (roles.THING | roles.REQUEST) > 0)
    kept = np.flatnonzero(is_content)
    starts, bits = opens[kept], bits[kept]
    lengths = (np.append(opens, len(opens_word))[kept + 1] - starts).astype(np.int32)
    clauses = np.repeat(np.arange(len(index.clauses), dtype=np.int32), np.diff(by_clause))[starts]
    places = steps.cumsum(dtype=np.int64)[kept] + _CLAUSE_STEP * clauses.astype(np.int64)
    clause_reviews = np.repeat(np.arange(len(index.reviews)), np.diff(index.clauses_by_review))

    token_stems = index.tokens.forms.terms[index.tokens.words]
    terms, firsts = intern(run_keys(token_stems, starts, lengths))
    uses = np.bincount(terms)

    def share(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(terms[chosen], minlength=len(uses)) / uses

    listed = share(bits & roles.THING > 0) > 0.5
    is_vague = (share(bits & roles.VAGUE > 0) > 0.5) & ~listed
    in_topic = np.zeros(len(opens_word), bool)
    in_topic[topic_starts] = True
    is_noun = share(found.roles[starts - 1] & roles.DETERMINER > 0) >= _NOUN_SHARE
    is_noun |= share(in_topic[starts]) > 0.5
    is_thing = listed | (is_noun & ~is_vague & (share(found.entries[starts] > 0) < 0.5))
    synonyms = _synonyms(index, scoring, starts[firsts], lengths[firsts], listed)

    stem_things = np.full(len(index.tokens.forms.words), -1, np.int32)
    single = np.flatnonzero(listed & (lengths[firsts] == 1))
    stem_things[token_stems[starts[firsts[single]]]] = synonyms[single]
    phrases = np.flatnonzero((lengths > 1) & (found.qualities[starts] > 0))
    first, last = (token_stems[starts[phrases] + at] for at in (0, lengths[phrases] - 1))
    inner_things = np.full(len(starts), -1, np.int32)
    inner_things[phrases] = np.maximum(stem_things[first], stem_things[last])
    negated = found.negated[starts]
    return Words(
        starts=starts,
        lengths=lengths,
        places=places,
        clauses=clauses,
        reviews=clause_reviews[clauses],
        labels=index.clauses.labels[clauses],
        terms=synonyms[terms],
        scores=found.scores[starts],
        qualities=found.qualities[starts],
        negated=negated & ~_follows(negated, clauses),
        roles=bits,
        inner_things=inner_things,
        is_thing=is_thing,
        is_vague=is_vague,
        token_roles=found.roles,
        token_opens_word=opens_word,
    )


def _follows(marked: np.ndarray, clauses: np.ndarray) -> np.ndarray:
    """Whether the word before each is marked, and in the same clause."""
    return np.roll(marked, 1) & (np.roll(clauses, 1) == clauses)


def _pack_numbers(languages: np.ndarray) -> np.ndarray:
    """Each review's place in `pack_codes()`, or one past the end where there is no pack."""
    numbers = {code: number for number, code in enumerate(pack_codes())}
    return np.array([numbers.get(code, len(numbers)) for code in languages.tolist()])


def _synonyms(
    index: Index, scoring: Scoring, starts: np.ndarray, lengths: np.ndarray, listed: np.ndarray
) -> np.ndarray:
    """(T,) for each term, given by its first use, the first term that names the same thing."""
    synonyms = np.arange(len(starts), dtype=np.int32)
    leaders: dict[tuple[str, str], int] = {}
    terms = np.flatnonzero(listed)
    languages = scoring.languages[owners(scoring.corpus.document_token_offsets, starts[terms])]
    for term, code in zip(terms.tolist(), languages.tolist(), strict=True):
        tokens = index.tokens.words[starts[term] : starts[term] + lengths[term]]
        key = "".join(stems([index.tokens.forms.words[token] for token in tokens], code))
        if code in pack_codes() and (name := _thing_names(code).get(key)):
            synonyms[term] = leaders.setdefault((code, name), term)
    return synonyms


@cache
def _thing_names(code: str) -> dict[str, str]:
    """From the joined stems of each thing that has synonyms to its entry in the pack."""
    return {
        "".join(stems(re.split(r"[\s'-]+", synonym), code)): entry
        for entry in load_pack(code).words("topics", "things")
        if "/" in entry
        for synonym in entry.split("/")
    }
