"""Ratings as people write them, and the scale that they are on."""

import re
import unicodedata
from functools import lru_cache

from spsa.core.scales import Rating, Scale
from spsa.tables.names import fold

BLANKS = frozenset(
    "- -- – — . ? n/a na n.a. #n/a nan nat none null nil \\n <na> unrated unknown k.a. 无".split()
) | {"", "no rating", "not rated"}
_NUMBER = r"([-+]?(?:\d+(?:[.,]\d{1,2}|\.\d+)?|\.\d+)(?:e[-+]?\d\d?)?)"
_OUT_OF = r"/|out of|of|von|sur|de|su|van|em|av|af|z|na|из|满分|最多"
_WORDS = r"[^\d]{0,24}?"
_RATING = re.compile(rf"{_WORDS}{_NUMBER}(?:{_WORDS}(?:{_OUT_OF})\s*{_NUMBER})?({_WORDS})")
_UNITS = re.compile(
    r"star|stern|etoile|estrel|stell|sterren|bubble|point|punkt|punt|rat|gwiazd|звезд|[星分★⭐*]"
)
_SPELLED = {
    word: number
    for words in ("one two three four five", "一 二 三 四 五")
    for number, word in enumerate(words.split(), 1)
}
_VERDICTS = dict.fromkeys(("true", "yes", "recommended", "👍"), 1) | dict.fromkeys(
    ("false", "no", "not recommended", "👎"), 0
)


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANKS or cell.startswith(("#DIV/", "#VALUE!", "#REF!"))


@lru_cache(4096)
def parse_rating(cell: str) -> Rating | None:
    """The rating in a cell, or None if it holds something else."""
    if len(cell) > 60:
        return None
    text = fold(unicodedata.normalize("NFKC", cell.replace("½", "h"))).replace("−", "-")
    text = text.replace("\ufe0f", "").strip().lstrip("'")
    text = re.sub(r"^5つ星のうち(.*)", r"\1/5", text)
    if match := re.fullmatch(r"([★⭐*]*)(h?)([☆✩]*)", text.replace(" ", "")):
        full, half, hollow = map(len, match.groups())
        size = full + half + hollow
        return Rating(full + half / 2, size if hollow else None) if full or hollow else None
    if match := re.search(r"bubble_(\d\d)$", text):
        return Rating(int(match[1]) / 10, 5)
    if match := re.fullmatch(r"([a-z]+|.)[ _-]?(?:stars?|星)?", text):
        word = match[1].removesuffix("stars").removesuffix("star")
        if word in _SPELLED:
            return Rating(_SPELLED[word])
    if text in _VERDICTS:
        return Rating(_VERDICTS[text], 1)
    if not (match := _RATING.fullmatch(text)):
        return None
    value, out_of = (float(part.replace(",", ".")) for part in match.groups("0")[:2])
    before, after = text[: match.start(1)], match[3].strip()
    if after == "%" and not before:
        return Rating(value, 100)
    # "5 - Excellent" and "Rated 4" are ratings; "3 nights" and "Room 4" are not.
    plain = not before and (after in ("", ".") or after[0] in "-–=(:")
    if out_of or plain or _UNITS.search(before + after):
        return Rating(value, out_of or None)
    return None


def scale_in_name(name: str) -> Scale | None:
    """The scale that a column's name states, as in "Rating (1-10)" or "Score out of 10"."""
    pattern = r"(?:\b([01]) ?(?:-|–|to|bis|à|a) ?|(?:/|\bof|\bvon|\bsur) ?)(4|5|6|7|10|20|100)\b"
    match = re.search(pattern, name.lower().replace("_", " "))
    return match and (int(match[1] or 1), int(match[2]))
