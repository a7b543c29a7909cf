"""Ratings as people write them, and the scale that they are on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from spsa.errors import InputError
from spsa.tables.names import fold

Scale = tuple[float, float]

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


class Rating(NamedTuple):
    value: float
    out_of: float | None = None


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


def on_scale(rating: Rating, scale: Scale) -> float:
    """A rating that states another top than the scale's, as 8/10 among 4/5, is converted."""
    if rating.out_of in (None, scale[1]):
        return rating.value
    return max(rating.value / rating.out_of * scale[1], scale[0])


def infer_scale(counts: Mapping[Rating, int], where: str) -> Scale | None:
    """The usual scale that holds the ratings. `counts` says how often each occurs."""
    if not counts:
        return None
    stated: Counter[float] = Counter()
    values: Counter[float] = Counter()
    for rating, count in counts.items():
        values[rating.value] += count
        if rating.out_of:
            stated[rating.out_of] += count
    low, high, total = min(values), max(values), values.total()
    if stated:
        top = stated.most_common(1)[0][0]
        if all(rating.out_of or rating.value <= top for rating in counts):
            return (0 if low < 1 or top == 100 else 1, top)
    if low < 0 and high <= -low:
        return (low, -low)
    if low == 0 and high in (1, 4) and len(values) > high / 2:
        return (0, high)
    if high <= 1 and low < 1:
        return (0, 1)
    # A few values above the rest are slips, which must not stretch the scale under all the others.
    for top in (5, 10):
        above = sum(count for value, count in values.items() if value > top)
        if above == 0 or (above <= max(1, total / 50) and total >= 8 and values[top] > above):
            if top == 10 and above == 0 and high == 7 and values[7] >= 20:
                return (1, 7)
            if top == 5:
                return (0.5 if 0.5 in values else 0 if 0 < low < 1 else 1, 5)
            return (0 if low < 1 else 1, 10)
    if low >= 10 and high <= 50 and all(value % 5 == 0 for value in values):
        return (10, 50)
    if low >= 20 and high <= 100 and all(value % 20 == 0 for value in values):
        return (20, 100)
    if low >= 0 and 50 < high <= 100:
        return (0, 100)
    raise InputError(
        f"{where} runs from {low:g} to {high:g}, which is no usual rating scale."
        " Give --rating-scale LOW-HIGH, or --rating-column for another column or none."
    )


def scale_in_name(name: str) -> Scale | None:
    """The scale that a column's name states, as in "Rating (1-10)" or "Score out of 10"."""
    pattern = r"(?:\b([01]) ?(?:-|–|to|bis|à|a) ?|(?:/|\bof|\bvon|\bsur) ?)(4|5|6|7|10|20|100)\b"
    match = re.search(pattern, name.lower().replace("_", " "))
    return match and (int(match[1] or 1), int(match[2]))


def scale_text(scale: Scale) -> str:
    return f"{scale[0]:g} to {scale[1]:g}"
