"""Ratings and sentiment labels as people write them."""

import re
from functools import lru_cache

from spsa.core.scales import Rating, Scale
from spsa.tables.names import export_words, fold, has, letters_of

# What programs and spreadsheets write for a missing value.
BLANKS = ("", *"- -- – — . ? n/a na n.a. #n/a nan nat none null nil \\n <na> #name?".split())
_NUMBER = r"([-+]?(?:\d+(?:[.,]\d{1,2}|\.\d+)?|\.\d+)(?:e[-+]?\d\d?)?)"
_RATING = re.compile(rf"(\D{{0,24}}?){_NUMBER}(?:(\D{{1,24}}?){_NUMBER})?(\D{{0,24}})")
_USUAL_TOPS = (4, 5, 6, 7, 10, 20, 100)


def is_blank(cell: str) -> bool:
    if cell.strip().lower() in BLANKS or cell.startswith(("#DIV/", "#VALUE!", "#REF!")):
        return True
    return cell[:1].isalpha() and letters_of(cell[:60]) in export_words("unrated")


@lru_cache(4096)
def parse_rating(cell: str) -> Rating | None:
    """The rating in a cell, or None if it holds something else."""
    text = _plain(cell.replace("½", "h")) if len(cell) <= 60 else ""
    if match := re.fullmatch(r"([★⭐*]*)(h?)([☆✩]*)", text.replace(" ", "")):
        full, half, hollow = map(len, match.groups())
        size = full + half + hollow
        return Rating(full + half / 2, size if hollow else None) if full or hollow else None
    if match := re.search(r"bubble_(\d\d)$", text):
        return Rating(int(match[1]) / 10, 5)
    if not (match := _RATING.fullmatch(text)):
        return _rating_in_words(text)
    before, first, between, second, after = match.groups("")
    value, top = (float(number.replace(",", ".") or 0) for number in (first, second))
    if "/" in between:
        return Rating(value, top) if top else None
    if second:
        # "4 out of 5" in any language, some of which name the top first.
        value, top = sorted([value, top])
        return Rating(value, top) if letters_of(between) and top in _USUAL_TOPS else None
    if after.strip() == "%" and not before:
        return Rating(value, 100)
    # "5 - Excellent" and "Rated 4" are ratings; "3 nights" and "Room 4" are not.
    bare = not before and re.match(r"\.?$| *[-–=(:★⭐*]", after)
    return Rating(value) if bare or has(f"{before} {after}", "rating", "unit") else None


def _rating_in_words(text: str) -> Rating | None:
    word = {"👍": "yes", "👎": "no"}.get(text) or re.sub(r"[^\d]", "", text) or letters_of(text)
    if (yes := export_words("no", "yes").get(word)) is not None:
        return Rating(yes, 1)
    level = export_words("one", "two", "three", "four", "five").get(word)
    return None if level is None else Rating(level + 1, 5)


def scale_in_name(name: str) -> Scale | None:
    """The scale that a column's name states, as in "Rating (1-10)" or "Score out of 10"."""
    top = "|".join(map(str, _USUAL_TOPS))
    name = name.lower().replace("_", " ")
    match = re.search(rf"\b([01]) ?(?:[-–~]|\w{{1,3}} ) ?({top})\b", name)
    if stated := None if match else re.search(rf"(/|\b\w+ )({top})\b", name):
        return (1, int(stated[2])) if stated[1] == "/" or has(stated[1], "unit") else None
    return match and (int(match[1]), int(match[2]))


def label_code(cell: str) -> int | None:
    """0, 1 or 2 for a word that means negative, neutral or positive."""
    text = _plain(cell[:40]).removeprefix("__label__")
    word = {"-": "negative", "+": "positive"}.get(text) or letters_of(text)
    return export_words("negative", "neutral", "positive").get(word)


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma, however it was typed."""
    match = re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?", _plain(cell))
    return match and float(match[0].replace(",", "."))


def _plain(cell: str) -> str:
    """A typed cell without its case, accents or formula guard."""
    return fold(cell).replace("−", "-").replace("\ufe0f", "").strip().lstrip("'")
