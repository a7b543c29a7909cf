"""Naming a problem with the words that its reviews most often use for it."""

from collections import Counter, defaultdict

import numpy as np

from spsa.core.ragged import owners
from spsa.results.matching import Matches
from spsa.results.problems.counting import pair_numbers, split_by, totals
from spsa.results.problems.evidence import GRADING, PLAIN_SCORE
from spsa.results.problems.group import Group
from spsa.results.problems.meanings import Meanings, directions, evenly
from spsa.results.problems.qualities import MISSING, VERDICT, quality_rules
from spsa.results.problems.runs import runs_between
from spsa.results.problems.words import Words
from spsa.text.markup import plain_text
from spsa_kernels.results.statements import STEP
from spsa_kernels.text import roles

_PHRASES_COMPARED, _WORDINGS_COMPARED, _CLAUSES_READ = 20, 40, 500
# An English name's vote is multiplied by this power of its cosine with the group's clauses.
_TYPICAL = 4
_MISLEADING = 0.01  # for words that have lost what made them a complaint
_READABLE_WORDS = 3
_CLUTTER = roles.INTENSIFIER | roles.DIMINISHER | roles.CONJUNCTION | roles.WE | roles.YOU
# A negator takes along the word before it, as in "does not work", if so many of its uses have it.
_AUXILIARY_SHARE = 0.25
# A name may speak of a thing that has this share of the things stated. The second share of the
# statements will do for what the reviews are about as a whole.
_THING_SHARE, _WHOLE_SHARE = 0.2, 0.02
# A phrase is broken off, as "smell of" is, if this share of its uses go straight on to a next word.
_GOES_ON = 0.8


def names_of(group: Group, meanings: Meanings) -> list[str]:
    """Names for the group, the best first."""
    words, said = group.words, group.statements
    has_thing = _may_be_named(group)
    subjects = np.where(has_thing, said.subjects, said.opinions)
    runs = runs_between(words, said.opinions, subjects)
    is_negated = words.negated[said.opinions]
    opinions = 2 * words.terms[said.opinions] + is_negated
    is_graded = is_negated | (words.roles_before[said.opinions] & GRADING > 0)
    is_graded |= (words.lengths[said.opinions] > 1) & (said.subjects != said.opinions)
    is_lone = runs.lengths == 1
    # A statement's vote is multiplied for each thing that makes a name clearer or less clear.
    merits = [
        (6, has_thing),
        (0.25, has_thing & (said.subjects == said.opinions) & ~is_negated),
        (3, said.qualities > VERDICT),
        (0.4, said.qualities == MISSING),
        (2, np.abs(words.scores[said.opinions]) >= PLAIN_SCORE),
        (1.5, is_graded),
        (0.5, words.is_ambiguous[words.wordings[said.opinions]]),
        (0.4, np.abs(words.places[subjects] - words.places[said.opinions]) >= 3 * STEP),
        (0.7, is_lone),
        (0.3, is_lone & words.is_listed_thing[opinions // 2]),  # "Noise" is only a topic.
        (_MISLEADING, is_lone & ~is_negated & (words.scores[said.opinions] == 0)),
        (0.3, said.are_patterns),
    ]
    votes = np.prod([np.where(has, merit, 1) for merit, has in merits], axis=0)
    phrases = pair_numbers(opinions, (said.things + 1) * has_thing)
    # A phrase speaks for some of those that give its opinion to another thing, or to none.
    uses, of_opinion = totals(phrases), totals(np.unique(opinions, return_inverse=True)[1])
    votes *= np.where(uses > 1, np.sqrt(of_opinion / uses), 0.5) * of_opinion**0.3
    last_words = np.maximum(subjects, said.opinions)
    parts = sorted(split_by(phrases, 1), key=lambda rows: -votes[rows].sum())[:_PHRASES_COMPARED]
    claims = np.array([votes[rows].sum() for rows in parts])
    parts = [rows[:_WORDINGS_COMPARED] for rows in parts]
    if meanings.is_readable[group.clauses].mean() > 0.5:
        centre = directions([evenly(group.clauses, _CLAUSES_READ)], meanings.of_clauses)[0]
        vectors = directions(parts, lambda rows: meanings.of_runs(*runs.where(rows)))
        claims *= (vectors @ centre).clip(_MISLEADING) ** _TYPICAL
    names: dict[str, float] = {}
    for place in np.argsort(-claims, kind="stable"):
        # A wording can only lower a claim, so the rest cannot win. Two are spares.
        if len(names) > 2 and claims[place] < max(names.values()):
            break
        rows = parts[place]
        completed, share = _completed(words, runs.where(rows), last_words[rows])
        name, ease = _commonest_wording(words, completed, is_negated[rows[0]])
        names.setdefault(name, claims[place] * share * ease)
    return sorted(names, key=lambda name: -names[name])


def _may_be_named(group: Group) -> np.ndarray:
    """Whether each statement's thing can stand for those of the whole group."""
    words, said, rules = group.words, group.statements, quality_rules()
    things = said.things
    uses = totals(things + 1)
    is_noun = np.append(words.is_thing, False)[things]
    is_usual = is_noun & (uses >= max(_THING_SHARE * is_noun.sum(), 4 * _WHOLE_SHARE * len(things)))
    is_usual &= ~rules.broad[group.quality]
    # A room stands for the hotel in "dirty room", but not in "room did not work" or "bed bugs".
    is_general = words.is_general & ~(rules.varying[group.quality] | rules.broad[group.quality])
    is_whole = (
        np.append(is_general, False)[things] | words.is_reviewed[words.wordings[said.subjects]]
    )
    is_whole &= uses >= _WHOLE_SHARE * len(things)
    is_close = np.abs(words.places[said.subjects] - words.places[said.opinions]) < 2 * STEP
    needs_thing = words.lengths[said.opinions] == 1
    return np.isin(things, group.things) | (is_usual | is_whole & needs_thing) & is_close


def _completed(words: Words, runs: Matches, last_words: np.ndarray) -> tuple[Matches, float]:
    """The runs with the next word, if they are broken off without it, and the share that agree."""
    following = np.minimum(last_words + 1, len(words.starts) - 1)
    gaps = words.places[following] - words.places[last_words]
    ends = runs.starts + runs.lengths
    reach = np.where(words.is_function_word[words.index.tokens.words[ends - 1]], 2 * STEP, STEP)
    goes_on = (gaps > 0) & (gaps <= reach) & (words.starts[following] >= ends)
    # One use shows too little, unless a determiner makes its last word an adjective.
    is_shown = len(gaps) > 1 or words.roles_before[last_words[0]] & roles.DETERMINER
    if not is_shown or goes_on.mean() < _GOES_ON:
        return runs, 1.0
    starts, following = runs.starts[goes_on], following[goes_on]
    lengths = words.starts[following] + words.lengths[following] - starts
    return Matches(starts, lengths), float(totals(words.terms[following]).max() / len(gaps))


def _commonest_wording(words: Words, runs: Matches, is_negated: bool) -> tuple[str, float]:
    """The wording, and how easy it is to read, from 0 to 1."""
    index, bits = words.index, words.found.roles
    starts, ends = _with_auxiliaries(words, runs.starts), runs.starts + runs.lengths
    reviews = owners(index.clauses_by_review, owners(index.tokens.by_clause, runs.starts))
    eases: dict[str, float] = {}
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for start, end, review in zip(starts.tolist(), ends.tolist(), reviews.tolist(), strict=True):
        excerpt = index.reviews.texts[review][
            index.tokens.spans[start, 0] : index.tokens.spans[end - 1, 1]
        ]
        wording = " ".join(plain_text(excerpt).split())
        clutter = np.count_nonzero(bits[start:end] & _CLUTTER) + wording.count(",")
        extra_words = max(0, wording.count(" ") + 1 - _READABLE_WORDS)
        eases[wording.lower()] = 1 / (1 + 2 * clutter + extra_words / 2 + 2 * (end - start == 1))
        if is_negated and not (bits[start:end] & roles.NEGATOR).any():
            eases[wording.lower()] *= _MISLEADING
        spellings[wording.lower()].append(wording)
    name = max(eases, key=lambda name: (eases[name] * len(spellings[name]), -len(name)))
    # Capitals stay where every review has them, as German nouns do, but not for opening a sentence.
    spelled = Counter(spellings[name]).most_common(1)[0][0]
    is_plain = name in spellings[name] or spelled[1:] == name[1:] or spelled.isupper()
    return name if is_plain else spelled, eases[name]


def _with_auxiliaries(words: Words, starts: np.ndarray) -> np.ndarray:
    """The starts of runs, moved back where one opens with the "not" of "does not" or "doesn't"."""
    tokens = words.index.tokens
    previous = tokens.words[starts - 1]
    follows = words.is_negator[tokens.words[starts]]
    follows |= words.found.roles[starts] & roles.HOLDS_NEGATOR > 0
    follows &= tokens.by_clause[owners(tokens.by_clause, starts)] < starts
    is_glued = tokens.spans[starts - 1, 1] == tokens.spans[starts, 0]
    is_word = words.found.roles[starts - 1] & (roles.COMMON | roles.COPULA | roles.WISH) > 0
    is_light = words.found.roles[starts - 1] & (roles.COMMON | roles.WISH) > 0
    is_usual = totals(previous) >= max(2, _AUXILIARY_SHARE * len(starts))
    return starts - (follows & (is_glued & is_word | is_light & is_usual))
