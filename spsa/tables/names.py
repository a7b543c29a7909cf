"""What a column's name says about its role, by the [columns] lists of every language pack."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from spsa.languages.pack import words_of_all_packs

_ROLES = ("text", "title", "rating", "recommended", "date", "group", "label", "word", "score")
_SIDES = {"liked": 1, "disliked": -1}
# A column with such a word in its name is about something other than the review.
_ELSEWHERE = frozenset({"reply", "votes", "average", "other"})
_QUALIFIERS = ("review", "person", "name", "id", "minor", "opposite", "vague", "doubtful", "unit")
# Scripts from Thai on have no spaces, or join particles to words, so each letter stands alone.
# The two ranges take in Hindi and Thai vowel signs, which Python does not count as letters.
_PIECE = re.compile(r"[\u0900-\u0963]+|[^\W\d_\u0e00-\uffff]+|[^\W\d_]|[\u0e31-\u0e4e]")
_MAX_PHRASE_PIECES = 16
# Parts of the names of contact details. The packs list these among harmless words such as "type".
_CONTACT = re.compile(r"mail|phone|\btel|mobile|add?ress|street|zip|post.?code|postal|birth|\bip\b")


class Fit(NamedTuple):
    """How well a name fits a role. `exact` names have no word that is left unexplained."""

    exact: bool
    score: int


def fold(text: str) -> str:
    """Lower case without accents, so that spellings of one word compare equal."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u064b-\u0655]", "", letters))


def letters_of(text: str) -> str:
    return "".join(_PIECE.findall(fold(text)))


@cache
def export_words(*keys: str) -> dict[str, int]:
    """The letters of each entry in these [exports] lists, with the position of its list."""
    lists = enumerate(words_of_all_packs("exports", key) for key in keys)
    return {letters_of(entry) or entry: index for index, entries in lists for entry in entries}


@cache
def _vocabulary() -> dict[str, set[str]]:
    """The letters of each entry, with the names of the lists that hold it."""
    lists: dict[str, set[str]] = defaultdict(set)
    for key in (*_ROLES, *_SIDES, *_ELSEWHERE, *_QUALIFIERS):
        for entry in fold("\n".join(words_of_all_packs("columns", key))).splitlines():
            lists[entry].add(key)
    vocabulary: dict[str, set[str]] = defaultdict(set)
    for entry, keys in lists.items():
        # "Hotel name" is left to its words, which say more than the one list that holds it.
        words = [lists.get(word, set()) for word in entry.split()]
        explained = len(words) > 1 and all(word and not word & _ELSEWHERE for word in words)
        if not explained or keys & {*_SIDES, *_ELSEWHERE, "recommended", "vague"}:
            vocabulary["".join(_PIECE.findall(entry))] |= keys
    return dict(vocabulary)


@lru_cache(4096)
def terms_of(name: str) -> tuple[set[str], ...]:
    """For each word or known phrase of a name, the lists that hold it."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    # An App Store feed wraps each value in `label`, and a column with no name has a number.
    pieces = _PIECE.findall(fold(re.sub(r"\.label$|^column \d+$", "", spaced)))
    terms: list[set[str]] = []
    while pieces:
        sizes = range(min(len(pieces), _MAX_PHRASE_PIECES), 1, -1)
        size = next((n for n in sizes if "".join(pieces[:n]) in _vocabulary()), 1)
        terms += _compound_terms("".join(pieces[:size])) or [set()]
        del pieces[:size]
    return tuple(term for term in terms if term != {"minor"})


def _compound_terms(word: str) -> list[set[str]]:
    """`reviewtext` and `Bewertungsdatum` are two terms each. An unknown word gives none."""
    if keys := _vocabulary().get(word) or (len(word) > 3 and _vocabulary().get(word.rstrip("s"))):
        return [keys]
    # Shorter starts also begin ordinary words: "context" is not the text of a con.
    for cut in range(4, len(word) - 1 if len(word) < 30 else 0):
        if word[cut:] in _vocabulary() and (first := _compound_terms(word[:cut])):
            return [*first, _vocabulary()[word[cut:]]]
    return []


def has(name: str, *keys: str) -> bool:
    """Whether any of these lists holds a word of the name."""
    return any(term.intersection(keys) for term in terms_of(name))


def is_question(name: str) -> bool:
    """Whether a name is a survey's question, which may well mention the hotel or the staff."""
    return len(name.split()) > 5 or (len(terms_of(name)) > 1 and bool(re.search("[?？؟]", name)))


@lru_cache(4096)
def fit(name: str, role: str) -> Fit | None:
    """None if the name rules the column out for the role, or says nothing in its favour."""
    wanted = {"side": set(_SIDES), "rating": {"rating", "recommended"}}.get(role, {role})
    terms = terms_of(re.sub("^parent[._]", "", name) if role == "group" else name)
    own = [term for term in terms if term & wanted]
    rest = [term for term in terms if not term & wanted and "minor" not in term]
    # "Likes" may be votes or what was liked; the cells show which.
    barred = _ELSEWHERE - {"votes"} if role == "side" else _ELSEWHERE
    if not own or (any(term & barred for term in terms) and not is_question(name)):
        return None
    plain = any("vague" not in term for term in own)
    if role == "group":
        # Groups are shown in every output, so a name has to be plainly one.
        score = 4 * plain + has(name, "name") - 3 * has(name, "id")
        return Fit(True, score) if all(term & {"name", "id"} for term in rest) else None
    allowed = {"review", "person", *(("text", "opposite") if role == "side" else ())}
    others = [term for term in rest if not term & allowed or "name" in term]
    rivals = {"text": {"title", "rating", "date", *_SIDES}, "rating": {"label"}}.get(role, set())
    if not is_question(name) and any(term & {"id", "name", *rivals} for term in others):
        return None
    if (role == "title" and others) or is_personal(name):
        return None
    about_review = len(terms) > 1 and has(name, "review")
    return Fit(not others, 2 * plain + about_review - 2 * has(name, "doubtful") - len(others))


def side_of(name: str) -> int:
    """1 for a column of what was liked, -1 for what was disliked, and otherwise 0."""
    if not fit(name, "side"):
        return 0
    side = sum(sign for key, sign in _SIDES.items() if has(name, key))
    return -1 if side > 0 and has(name, "opposite") else side


def is_known(name: str) -> bool:
    """Whether a cell reads like a column's name."""
    return len(name) < 60 and any((found := fit(name, role)) and found.exact for role in _ROLES)


def is_personal(name: str) -> bool:
    """Whether a column says who wrote the review."""
    return has(name, "person") and all(term & {"person", "name", "id"} for term in terms_of(name))


def may_identify(name: str) -> bool:
    """Whether a column may name a person or say how to reach one. "Guest type" does neither."""
    named = has(name, "name", "id", "reply") and not fit(name, "group")
    return named or is_personal(name) or bool(_CONTACT.search(fold(name).replace("_", " ")))


def is_ruled_out(name: str) -> bool:
    """Whether a name says that the column is not the review's text, rating or date."""
    unwanted = has(name, *_ELSEWHERE, "id", "group") or is_personal(name)
    return unwanted and not is_question(name)


def is_review_id(name: str) -> bool:
    return has(name, "id") and all(term & {"id", "review"} for term in terms_of(name))
