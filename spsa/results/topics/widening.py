"""The user's own topics, widened with the words that the reviews use for the same things."""

import re
from collections import Counter
from collections.abc import Iterator

from spsa.core.errors import InputError
from spsa.results.query import parse_query
from spsa.results.query_rules import query_rules
from spsa.results.topics.finding import TopicQuery, fitting, searchable
from spsa.results.topics.listed import ENDING_LOST, VAGUE, Key, ListedTopics, keys_of
from spsa.results.topics.nouns import Nouns, Word
from spsa.results.topics.sample import UNLISTED
from spsa.results.word_forms import WordForms

# A shorter word is the end of other words, or a letter away from them, by chance.
_SHORTEST_TO_VARY = 6
# A misspelling is at least this many times rarer than the word.
_MISSPELLING_RARITY = 10
# How closely a word belongs to a topic. A compound, or an opinion that implies it, is _NARROWER.
_GIVEN, _SYNONYM, _NARROWER = range(3)


def check_topics(topics: dict[str, list[str]]) -> None:
    """Refuse, before any work is done, a topic that no search could count."""
    longest, no_reviews = query_rules()["longest"], WordForms([], [], {}, {}, {})
    for name, words in topics.items():
        if len(", ".join(words)) > longest:
            raise InputError(f"The words of the topic {name[:40]!r} pass {longest} characters.")
        try:
            parse_query(", ".join(words), no_reviews)
        except InputError:
            raise InputError(f"The topic {name[:40]!r} has no words to search for.") from None


def widen_topics(nouns: Nouns, topics: dict[str, list[str]]) -> list[TopicQuery]:
    """A word is added only to one topic, and never if the user gave it to another."""
    given = {name: _phrases(nouns, words) for name, words in topics.items()}
    ranks = {}
    for name, words in topics.items():
        is_given = name.casefold() in (word.strip('"').casefold() for word in words)
        by_name = [] if is_given else _phrases(nouns, [name])
        ranks[name] = _related(nouns, given[name] + by_name)
        ranks[name] |= dict.fromkeys(_words_like(nouns, given[name]), _GIVEN)
    claims = Counter((word, rank) for found in ranks.values() for word, rank in found.items())
    best: dict[Word, int] = {}
    for word, rank in claims:
        best[word] = min(rank, best.get(word, rank))

    queries = []
    for name, words in topics.items():
        won = [word for word, rank in ranks[name].items() if rank == best[word] != _GIVEN]
        won = sorted((word for word in won if claims[word, best[word]] == 1), key=lambda w: -w.uses)
        terms = [term for found in searchable(nouns, won).values() for term in found]
        terms += [wrong for phrase in given[name] for wrong in _misspellings(nouns, phrase)]
        kept = fitting(words)
        narrowed = [term for word in kept for term in _own_forms(nouns, word)]
        kept = narrowed if fitting(narrowed) == narrowed else kept
        added = fitting(kept + terms)[len(kept) :]
        queries.append(
            TopicQuery(name, ", ".join(kept + added), [term.strip('"') for term in added])
        )
    return queries


def _own_forms(nouns: Nouns, given: str) -> list[str]:
    """The word, or its forms in quotes where a search for "parking" would find every "park"."""
    for word in nouns.words:
        has_ending = len(given) - len(word.stem) > ENDING_LOST and word.entry
        if has_ending and any(form.words == (given.casefold(),) for form in word.forms):
            terms = nouns.search_terms(word)
            return terms if f'"{given.casefold()}"' in terms else [given]
    return [given]


def _phrases(nouns: Nouns, words: list[str]) -> list[tuple[str, ...]]:
    """The words that may be widened. One in quotes, or with a +, means just what it says."""
    phrases = []
    for word in words:
        try:
            query = parse_query(word, nouns.index.tokens.forms)
        except InputError:  # A name may be only a sign.
            continue
        phrases += [all_of[0].words for all_of in query if len(all_of) == 1 and not all_of[0].exact]
    return phrases


def _keys(nouns: Nouns, phrases: list[tuple[str, ...]]) -> dict[ListedTopics, list[Key]]:
    languages = dict.fromkeys(word.listed for word in nouns.words)
    return {listed: keys_of(phrases, listed.code) for listed in languages}


def _words_like(nouns: Nouns, phrases: list[tuple[str, ...]]) -> list[Word]:
    """The words of the reviews that a search for these phrases finds already."""
    term = nouns.index.tokens.forms.term
    wanted = {tuple(map(term, phrase)) for phrase in phrases}
    return [word for word in nouns.words if word.terms in wanted]


def _related(nouns: Nouns, phrases: list[tuple[str, ...]]) -> dict[Word, int]:
    """The words of the reviews that belong with these phrases, and how closely."""
    keys, alike = _keys(nouns, phrases), _words_like(nouns, phrases)
    entries = {(listed, listed.entry(key)) for listed, own in keys.items() for key in own}
    entries |= {(word.listed, word.entry) for word in alike}
    entries = {pair for pair in entries if pair[1] not in (None, VAGUE)}
    heads = {
        listed: tuple(key.stem for key in own if len(key.letters) >= _SHORTEST_TO_VARY)
        for listed, own in keys.items()
    }
    ranks = dict.fromkeys(alike, _SYNONYM)
    for word in nouns.words:
        listed = word.listed
        wider = [*word.implies, listed.broader.get(word.entry or "")]
        is_compound = not word.entry and word.stem.endswith(heads[listed])  # "Hotelfrühstück"
        if (listed, word.entry) in entries and not word.implies:
            ranks[word] = _SYNONYM
        elif is_compound or any((listed, entry) in entries for entry in wider):
            ranks.setdefault(word, _NARROWER)
    return ranks


def _misspellings(nouns: Nouns, phrase: tuple[str, ...]) -> Iterator[str]:
    """Rare words that no pack lists, with one letter left out, doubled or swapped."""
    forms, word = nouns.index.tokens.forms, phrase[0]
    if len(phrase) > 1 or len(word) < _SHORTEST_TO_VARY or not re.fullmatch(r"[^\W\d]+", word):
        return
    sample = nouns.sample
    slips = {
        word[:at] + middle + word[at + 2 :]
        for at in range(1, len(word) - 1)
        for middle in (word[at + 1], word[at] + word[at : at + 2], word[at + 1] + word[at])
    }
    uses = nouns.term_uses[0]
    for slip in sorted(slips & forms.ids.keys() if forms.term(word) >= 0 else ()):
        if _MISSPELLING_RARITY * uses[forms.term(slip)] <= uses[forms.term(word)]:
            is_slip = nouns.index.tokens.words[sample.starts] == forms.ids[slip]
            if (sample.parts[is_slip] == UNLISTED).all():
                yield slip
