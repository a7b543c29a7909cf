"""From nouns to topics: synonyms and spellings are joined, and each topic gets a query."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from spsa.results.query_rules import query_rules
from spsa.results.topics.nouns import Nouns, Word

_MOST_TOPICS = 160
# So that a query stays readable, it holds at most this many opinions, and no word that makes up
# less than this share of the topic.
_MOST_OPINIONS, _LEAST_SHARE = 8, 0.005
# Shares of fewer mentions than this are too uncertain to be worth a row of their own.
_USES_TO_STAND_ALONE = 30
# The synonym that a pack lists first names the topic unless another is this many times as common.
_FIRST_LISTED_WEIGHT = 2
# An ending is usual if so many nouns have it, and it is this share of all their endings.
_FEWEST_WITH_ENDING, _ENDING_SHARE = 5, 0.05


class TopicQuery(NamedTuple):
    name: str
    query: str
    added_words: list[str] | None = None  # None unless the user gave the topic


def find_topics(nouns: Nouns) -> list[TopicQuery]:
    """The topics that draw most opinions."""
    by_language = Counter[str]()
    for word in nouns.words:
        by_language[word.listed.code] += word.uses

    def interest(words: list[Word]) -> float:
        # The root leaves some room for the smaller languages of a mixed export.
        return sum(word.interest for word in words) / by_language[words[0].listed.code] ** 0.5

    topics: dict[str, tuple[str, list[str]]] = {}
    for words in sorted(_with_rare_ones_joined(synonyms(nouns)), key=interest, reverse=True):
        if len(topics) == _MOST_TOPICS:
            break
        found = {} if nouns.is_a_name(words[0]) else searchable(nouns, words)
        if name := _name(nouns, [word for word in found if not word.implies]):
            # French and English reviews that both say "service" share that topic.
            _, terms = topics.setdefault(name.casefold(), (name, []))
            terms += [term for own in found.values() for term in own]
    return [TopicQuery(name, _query(name, terms)) for name, terms in topics.values()]


def _query(name: str, terms: list[str]) -> str:
    """The name comes first, unless it must be in quotes."""
    is_term = name.casefold() in map(str.casefold, terms)
    return ", ".join(fitting([name] * is_term + terms))


def _name(nouns: Nouns, words: list[Word]) -> str | None:
    """The commonest noun, or the one that the pack lists first if that is not far behind."""
    if not words:
        return None
    first = (words[0].entry or "").split("/")[0]

    def merit(word: Word) -> int:
        form = word.listed_form
        is_first = form and "".join(form.words) == first.replace(" ", "")
        return (form.uses if form else 0) * (_FIRST_LISTED_WEIGHT if is_first else 1)

    own = [word for word in words if word.entry == words[0].entry]
    return nouns.name(max(own, key=merit))


def synonyms(nouns: Nouns) -> dict[tuple[str, str], list[Word]]:
    """By language and entry, or stem, the words that name or imply one topic, commonest first."""
    keys = {word: (word.listed.code, word.entry or word.stem) for word in nouns.words}
    spelled = {form.key.letters: word for word in nouns.words for form in word.forms}
    endings = _usual_endings(nouns.words)
    groups = defaultdict(list)
    for word in nouns.words:
        # A stemmer leaves short words alone, such as "DLCs", which is still a form of "DLC".
        written = "" if word.entry else word.forms[0].key.letters
        bases = (spelled.get(written.removesuffix(end)) for end in endings if written.endswith(end))
        base = next((one for one in bases if one and one.listed is word.listed), word)
        groups[keys[base]].append(word)
    return dict(groups)


def _usual_endings(words: list[Word]) -> list[str]:
    """What the forms of several nouns add to their shortest form."""
    endings = Counter[str]()
    for word in words:
        forms = [form.key.letters for form in word.forms if form.as_noun]
        base = min(forms, key=len, default="")
        endings.update(form.removeprefix(base) for form in forms if form.startswith(base))
    del endings[""]
    least = max(_FEWEST_WITH_ENDING, _ENDING_SHARE * endings.total())
    return [ending for ending, count in endings.items() if count >= least]


def _with_rare_ones_joined(groups: dict[tuple[str, str], list[Word]]) -> list[list[Word]]:
    """Rice that few reviews mention counts as food, if they speak of food."""
    joined = {key: list(words) for key, words in groups.items()}
    for (code, entry), words in groups.items():
        broader = code, words[0].listed.broader.get(entry, "")
        if _uses(words) < min(_USES_TO_STAND_ALONE, _uses(groups.get(broader, []))):
            joined[broader] += joined.pop((code, entry))
    return list(joined.values())


def _uses(words: list[Word]) -> int:
    return sum(word.uses for word in words if not word.implies)


def searchable(nouns: Nouns, words: list[Word]) -> dict[Word, list[str]]:
    """The usual ones of a topic's words, nouns first, with their search terms."""
    least = _LEAST_SHARE * sum(word.uses for word in words)
    usual = [word for word in words if word.uses >= least]
    kept = [word for word in usual if not word.implies]
    kept += [word for word in usual if word.implies][:_MOST_OPINIONS]
    return {word: terms for word in kept if (terms := nouns.search_terms(word))}


def fitting(terms: Iterable[str]) -> list[str]:
    """The distinct terms, as far as one query can hold them."""
    kept: dict[str, str] = {}
    room = query_rules()["longest"] + len(", ")
    for term in terms:
        if term.casefold() not in kept and len(term) + len(", ") <= room:
            kept[term.casefold()] = term
            room -= len(term) + len(", ")
    return list(kept.values())
