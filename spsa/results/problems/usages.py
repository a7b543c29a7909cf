"""Finding the words of the reviews, and the far fewer distinct ways in which they are used."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa_kernels.keys import intern
from spsa_kernels.ragged import count_ids
from spsa_kernels.results.statements import CLAUSE_STEP, PUNCTUATION_STEP, content_words, run_keys
from spsa_kernels.text import roles

# Of all that comes earlier in a word's clause, only these roles bear on how it is meant.
_EARLIER_ROLES = roles.WISH | roles.NEGATOR | roles.WE | roles.YOU
_KEY_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(eq=False)
class Usages:
    """U usages. Two words have the same one if they are spelled alike and stand alike.

    So a rule or a count over all words can be worked out here, once for each usage.
    """

    keys: np.ndarray
    wording_keys: np.ndarray
    starts: np.ndarray  # of its first word, in tokens
    lengths: np.ndarray
    labels: np.ndarray  # of its clause
    negated: np.ndarray  # whether it is the first word that a negator reaches
    scores: np.ndarray  # as the pack lists them, before negation
    roles: np.ndarray
    roles_before: np.ndarray  # of the token before it, if that is in its clause
    earlier_roles: np.ndarray  # of all that comes before it in its clause

    def columns(self) -> list[np.ndarray]:
        return [getattr(self, field.name) for field in fields(self)]


class Positions(NamedTuple):
    """W words and listed phrases, in the order of the text, without the function words."""

    starts: np.ndarray  # in tokens
    places: np.ndarray  # rising numbers whose differences say how far apart two words are
    usages: np.ndarray


def find_usages(index: Index, scoring: Scoring) -> tuple[Positions, Usages, np.ndarray]:
    """The words, their usages in order of appearance, and the number of words of each usage."""
    by_review, by_clause = index.clauses_by_review, index.tokens.by_clause
    farthest = PUNCTUATION_STEP * len(index.tokens) + CLAUSE_STEP * len(by_clause)
    # The arrays are given room for every token, but only the part that is filled takes memory.
    words = np.empty((3, len(index.tokens)), np.int32 if farthest < 2**31 else np.int64)
    end, pending = 0, list[tuple[Usages, np.ndarray]]()
    for start, stop in scoring.blocks:
        block, usages = _read_block(index, scoring, by_review[start], by_review[stop])
        last_place = words[1, end - 1] if end else 0
        own = words[:, end : end + len(block.starts)]
        own[0], own[1], own[2] = block._replace(places=block.places + last_place)
        end += len(block.starts)
        pending.append((usages, own[2]))
        # Merging whenever the tables have doubled keeps both time and memory linear.
        if sum(len(table.keys) for table, _ in pending) > 2 * len(pending[0][0].keys):
            pending = [(_merged(pending), own[2, :0])]
    usages, found = _merged(pending), Positions(*words[:, :end])
    return found, usages, count_ids(found.usages, len(usages.keys))


def _merged(parts: list[tuple[Usages, np.ndarray]]) -> Usages:
    """One table for several, each with its words' usage numbers, which are changed to match."""
    tables = [table for table, _ in parts]
    numbers, firsts = intern(np.concatenate([table.keys for table in tables]))
    for table, words in parts:
        words[:], numbers = numbers[words], numbers[len(table.keys) :]
    columns = zip(*(table.columns() for table in tables), strict=True)
    return Usages(*(np.concatenate(column)[firsts] for column in columns))


def _read_block(index: Index, scoring: Scoring, first: int, last: int) -> tuple[Positions, Usages]:
    """The words of a run of clauses."""
    tokens, listed, found = scoring.corpus.tokens, scoring.listed_tokens, scoring.listed
    starts, lengths, places, clauses, negated, earlier = content_words(
        tokens,
        index.tokens.by_clause[first : last + 1],
        scoring.corpus.vocabulary.kinds,
        listed.rows,
        listed.opens_word,
        tuple(listed.table),
    )
    labels, previous_roles = index.clauses.labels[first + clauses], found.roles[starts - 1]
    roles_before, earlier = previous_roles & earlier, earlier & _EARLIER_ROLES
    # It matters which word negates this one, or says that there is too much of it.
    previous = np.where(negated | (roles_before & roles.EXCESS > 0), tokens[starts - 1], 0)
    is_determined = previous_roles & roles.DETERMINER
    keys = wording_keys = run_keys(tokens, starts, lengths)
    for part in (
        listed.rows[starts],
        labels,
        negated,
        roles_before,
        earlier,
        previous,
        is_determined,
    ):
        keys = keys * _KEY_FACTOR + part.astype(np.uint64)
    numbers, firsts = intern(keys)
    own = starts[firsts]
    usages = Usages(
        keys[firsts],
        wording_keys[firsts],
        own,
        lengths[firsts],
        labels[firsts],
        negated[firsts],
        found.scores[own],
        found.roles[own],
        roles_before[firsts],
        earlier[firsts],
    )
    return Positions(starts, places, numbers), usages
