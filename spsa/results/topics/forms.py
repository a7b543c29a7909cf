"""How each wording of the sample is used. Its neighbours show whether it is a noun.

"The X was", "X very good" and "Awful X." speak for a noun, and "very X" and "we X" against.
"""

from dataclasses import dataclass

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.languages.pack import pack_codes
from spsa.results.index import LANGUAGE
from spsa.results.topics import sample as parts
from spsa.results.topics.listed import Key, keys_of
from spsa.results.topics.sample import Sample
from spsa.text.lexicon import Matches

_MOST_WORDINGS = 6000
# A search reads every language, so the German noun "Bad" is no topic among English reviews. A
# wording must be of one kind in this share of its uses.
_SAME_KIND = 0.7
# How many mentions of praise a complaint is worth when there are too many topics to keep.
_COMPLAINT_WEIGHT = 5
_LONGEST_FUNCTION_WORD = 3


@dataclass(eq=False)
class Form:
    """One wording, with how often it is used in each way."""

    words: tuple[str, ...]
    key: Key
    wording: int
    opinion: int  # its row in the opinions of its language's lexicon, or 0
    uses: int
    interest: int  # its complaints and praise
    as_noun: int
    as_verb: int
    after_determiner: int
    after_degree: int


def forms_by_language(sample: Sample, listed: Matches) -> dict[str, list[Form]]:
    """The commonest wordings that are no function words, each under its commonest language."""
    index = sample.index
    as_unlisted, as_noun, as_opinion = (
        sample.count(sample.parts == part) for part in (parts.UNLISTED, parts.NOUN, parts.OPINION)
    )
    pure = as_unlisted + np.maximum(as_noun, as_opinion) >= _SAME_KIND * sample.uses
    chosen = np.argsort(-sample.uses * pure, kind="stable")[: min(pure.sum(), _MOST_WORDINGS)]

    column = index.reviews.columns[LANGUAGE]
    languages = column.codes[: len(index.reviews)].repeat(np.diff(index.clauses_by_review))
    languages, width = languages[sample.clauses], len(column.values)
    pairs = np.bincount(
        sample.wordings.astype(np.int64) * width + languages, minlength=len(sample.uses) * width
    )
    main = pairs.reshape(-1, width).argmax(axis=1)
    opinions = np.zeros(len(sample.uses), np.int64)
    judges = np.flatnonzero(_among(sample.parts, parts.NOUN, parts.OPINION))
    judges = judges[languages[judges] == main[sample.wordings[judges]]]
    judges = judges[listed.scores[sample.starts[judges]] != 0]
    opinions[sample.wordings[judges]] = listed.entries[sample.starts[judges]]

    labels = index.clauses.labels[sample.clauses]
    interest = _COMPLAINT_WEIGHT * sample.count(labels == NEGATIVE)
    interest += sample.count(labels == POSITIVE)
    as_noun, *others = _frames(sample)
    # Without a pack nothing marks a noun, so any word passes that is too long for a function word.
    has_pack = np.isin(column.values, pack_codes())[languages]
    spans = index.tokens.spans[sample.starts[~has_pack]].astype(np.int64)
    is_long = (np.diff(spans).ravel() > _LONGEST_FUNCTION_WORD) | (sample.lengths[~has_pack] > 1)
    as_noun[~has_pack] = is_long
    columns = [opinions, sample.uses, interest, *map(sample.count, [as_noun, *others])]
    table = np.column_stack([chosen, *(one[chosen] for one in columns)])
    forms = {}
    for language in np.unique(main[chosen]).tolist():
        code, rows = column.values[language], table[main[chosen] == language]
        phrases = sample.words_of(rows[:, 0])
        found = zip(phrases, keys_of(phrases, code), rows.tolist(), strict=True)
        forms[code] = [Form(words, key, *numbers) for words, key, numbers in found]
    return forms


def _frames(sample: Sample) -> list[np.ndarray]:
    """Whether each word stands as a noun, as a verb, after "the", and after "very"."""
    earlier, before, after, later = map(sample.neighbours, (-2, -1, 1, 2))
    is_judged = _among(after, parts.COPULA, parts.DEGREE, parts.OPINION)
    # Without spaces, a particle stands between a subject and what is said of it.
    is_particle = (sample.lengths > 1) & (after == parts.OTHER)
    is_judged |= is_particle & _among(later, parts.DEGREE, parts.OPINION)
    # An adjective follows a determiner too, but then its noun comes next.
    closes = ~_among(after, parts.UNLISTED, parts.NOUN, parts.OPINION)
    is_introduced, is_described = before == parts.DETERMINER, before == parts.OPINION
    as_noun = (before == parts.BREAK) & is_judged
    as_noun |= closes & (is_introduced | (is_described & (earlier == parts.DETERMINER)))
    as_noun |= is_described & (earlier == parts.BREAK) & (after == parts.BREAK)
    as_verb = (before == parts.BEFORE_VERB) & ~is_judged
    return [as_noun, as_verb, is_introduced, before == parts.DEGREE]


def _among(found: np.ndarray, *wanted: int) -> np.ndarray:
    return np.isin(np.arange(parts.OTHER + 1), wanted).take(found)
