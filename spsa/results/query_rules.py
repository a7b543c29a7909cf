"""Running the patterns of query_rules.json, which the report's query.js runs too."""

import json
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import regex


@cache
def query_rules() -> dict[str, Any]:
    text = Path(__file__).with_name("query_rules.json").read_text("utf-8")
    return json.loads(text.replace("UNSPACED", json.dumps(json.loads(text)["unspaced"])[1:-1]))


@cache
def compiled(pattern: str) -> "regex.Pattern[str]":
    """The library's own cache takes longer to consult than a query takes to match."""
    return regex.compile(pattern)


def fold(text: str) -> str:
    """Text in the case and the Unicode form of the tokenizer's words."""
    decomposed = unicodedata.normalize("NFKD", _replaced(text, "before_folding"))
    return _replaced(unicodedata.normalize("NFC", decomposed.casefold()), "after_folding")


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _replaced(unicodedata.normalize("NFD", text), "accents"))


def is_unspaced(word: str) -> bool:
    """Whether the word begins in a script that has no spaces between words."""
    return not word.isascii() and bool(compiled(query_rules()["unspaced"]).match(word))


def _replaced(text: str, step: str) -> str:
    for pattern, replacement in query_rules()[step]:
        text = compiled(pattern).sub(replacement, text)
    return text
