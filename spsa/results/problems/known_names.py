"""Naming a known problem in its reviews' own words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spsa.results.matching import Matches
from spsa.results.problems.counting import totals
from spsa.results.problems.evidence import LIKELY
from spsa.results.problems.group import Group
from spsa.results.problems.guessing import ClauseReader
from spsa.results.problems.meanings import Meanings, evenly, places_in
from spsa.results.problems.naming import names_of
from spsa.results.problems.recogniser import known_names
from spsa.results.problems.runs import runs_between
from spsa.results.problems.statements import Statements
from spsa.text.corpus import tokenize
from spsa.text.markup import plain_text
from spsa.text.vocabulary import offsets_of
from spsa_kernels.results.statements import STEP
from spsa_kernels.text import roles

_CLAUSES_READ = 400
# A clause that has all of a usual name's words is a use of it, and so many more if it has them in
# that order. Each use of its rarest word adds a little. Its merit is its uses over its place in the
# problem's list, which has the clearest and broadest first.
_VERBATIM, _RAREST_WORD = 2, 0.3
# Each name starts with this share of the clauses, so that a few uses do not decide.
_HEAD_START = 0.05
_SPARE = roles.COPULA | roles.DETERMINER  # words that a clause may leave out of a name
# A statement may name a problem if, read alone, it states it with this probability, and with this
# share of the highest that any does.
_STATES, _BESIDE_THE_BEST = 0.3, 0.4
_THING_SHARE = 0.12  # of the statements' things, for one to be named
_LONGEST_NAME = 60  # characters


def problem_names(
    group: Group, said: Statements, meanings: Meanings, reader: ClauseReader
) -> Iterator[str]:
    """Names for the group in the commonest of its languages, the best first."""
    if group.known < 0:
        yield from names_of(group, meanings)
        return
    clauses, code = reader.commonest_language(evenly(group.clauses, _CLAUSES_READ))
    if code == "en":
        yield from _usual_names(group, clauses)
    said = _naming_statements(group, said, clauses, code, reader)
    if len(said.opinions):
        things = said.things[said.subjects != said.opinions]
        yield from names_of(replace(group, statements=said, things=things), meanings)
    yield from _typical_clauses(group, clauses, code, reader)


def _usual_names(group: Group, clauses: np.ndarray) -> list[str]:
    """Those of the problem's usual names whose words the clauses have, in any of their forms."""
    tokens, names = group.words.index.tokens, known_names()[group.known]
    starts = tokens.by_clause[clauses]
    lengths = tokens.by_clause[clauses + 1] - starts
    places, firsts = places_in(starts, lengths), offsets_of(lengths)[:-1]
    terms = tokens.forms.terms[tokens.words[places]]
    spare = terms[group.words.found.roles[places] & _SPARE > 0]
    corpus, merits = tokenize(names, 1), {}
    by_word = np.array(list(map(tokens.forms.term, corpus.vocabulary.words)))
    wanted_by_name = np.split(by_word[corpus.tokens], corpus.document_token_offsets[1:-1])
    for place, (name, wanted) in enumerate(zip(names, wanted_by_name, strict=True)):
        uses = terms == wanted[:, None]
        in_order = np.all([np.roll(own, -step) for step, own in enumerate(uses)], axis=0)
        has = np.logical_or.reduceat(uses[~np.isin(wanted, spare)], firsts, axis=1)
        rarest = has.sum(axis=1).min(initial=len(clauses))
        if total := has.all(axis=0).sum() + _VERBATIM * in_order.sum() + _RAREST_WORD * rarest:
            merits[name] = (total + _HEAD_START * len(clauses)) / (1 + place)
    return sorted(merits, key=lambda name: -merits[name])


def _naming_statements(
    group: Group, said: Statements, clauses: np.ndarray, code: str, reader: ClauseReader
) -> Statements:
    """The statements in these clauses that state the problem when they are read alone."""
    words = group.words
    said = said.take(np.isin(words.clauses[said.opinions], clauses) & (said.evidence >= LIKELY))
    is_thing = np.append(words.is_thing, False)[said.things]
    is_usual = totals(said.things + 1) >= _THING_SHARE * is_thing.sum()
    is_usual &= np.abs(words.places[said.subjects] - words.places[said.opinions]) < 3 * STEP
    said = said._replace(subjects=np.where(is_thing & is_usual, said.subjects, said.opinions))
    stating = reader.stating(group.known, runs_between(words, said.opinions, said.subjects), code)
    return said.take(stating >= max(_STATES, _BESIDE_THE_BEST * stating.max(initial=0)))


def _typical_clauses(
    group: Group, clauses: np.ndarray, code: str, reader: ClauseReader
) -> list[str]:
    """A few whole clauses, those first that are short and state the problem most surely."""
    index = group.words.index
    starts = index.tokens.by_clause[clauses]
    lengths = index.tokens.by_clause[clauses + 1] - starts
    merits = reader.stating(group.known, Matches(starts, lengths), code) / lengths.clip(4)
    texts = index.clause_texts(clauses[np.argsort(-merits, kind="stable")[:3]])
    texts = [" ".join(plain_text(text).lower().split()).strip(" ,;:-.!?()。，！") for text in texts]
    return [text[:_LONGEST_NAME] + "…" * (len(text) > _LONGEST_NAME) for text in texts]
