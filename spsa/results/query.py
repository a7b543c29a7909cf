"""Reading a query. The rules are in query_rules.json, which the report's query.js runs too.

They give the words that the tokenizer would, without the time that it takes to load.
"""

from itertools import islice, product
from typing import NamedTuple

import regex

from spsa.core.errors import InputError
from spsa.results.query_rules import compiled, fold, query_rules
from spsa.results.word_forms import WordForms


class Phrase(NamedTuple):
    words: tuple[str, ...]
    exact: bool  # whether it was in quotes, and so stands for no other form


# A sentence matches if it holds all the phrases of any one alternative.
Query = list[tuple[Phrase, ...]]


def parse_query(text: str, forms: WordForms) -> Query:
    """Read a query such as `wifi, front desk + rude`."""
    rules = query_rules()
    if len(text) > rules["longest"]:
        raise InputError(f"A query can have {rules['longest']} characters at most.")
    query: Query = []
    for parts in _split(compiled(rules["markup"]).sub(" ", text)):
        phrases = [Phrase(query_words(part, forms), exact) for part, exact in parts]
        if spellings := [_spellings(phrase, forms) for phrase in phrases if phrase.words]:
            query += islice(product(*spellings), rules["most_spellings"])
    if not query:
        raise InputError("The query has no words to search for.")
    return query


def _split(text: str) -> list[list[tuple[str, bool]]]:
    """The alternatives, the parts of each, and whether a part is wholly in quotes."""
    alternatives: list[list[list[regex.Match[str]]]] = [[[]]]
    for piece in compiled(query_rules()["pieces"]).finditer(text):
        if piece["either"]:
            alternatives.append([[]])
        elif piece["both"]:
            alternatives[-1].append([])
        else:
            alternatives[-1][-1].append(piece)
    return [
        [
            (
                "".join(piece[0] for piece in part),
                [bool(piece["quoted"]) for piece in part if piece[0].strip()] == [True],
            )
            for part in parts
        ]
        for parts in alternatives
    ]


def query_words(text: str, forms: WordForms) -> tuple[str, ...]:
    """The words of one phrase. A comma between them, which only quotes let through, is one too."""
    rules = query_rules()
    words = []
    for piece in fold(text).split():
        # An address, such as example.com, is one word where the reviews have it as one.
        address = compiled(rules["address"]).search(piece)
        known = address and address[0] in forms.ids
        for word in [address[0]] if address and known else compiled(rules["word"]).findall(piece):
            words += [forms.contractions[word], "not"] if word in forms.contractions else [word]
    return tuple(" ".join(words).strip(", ").split())


def _spellings(phrase: Phrase, forms: WordForms) -> list[Phrase]:
    """The phrase, and the same with a word that reviews hyphenate joined up or taken apart."""
    words, spellings = phrase.words, [phrase]
    for at, word in enumerate(() if phrase.exact else words):
        if word in forms.hyphenated:
            spellings.append(
                Phrase((*words[:at], *forms.hyphenated[word], *words[at + 1 :]), False)
            )
        pair = list(words[at : at + 2])
        if forms.hyphenated.get("".join(pair)) == pair:
            spellings.append(Phrase((*words[:at], "".join(pair), *words[at + 2 :]), False))
    return spellings
