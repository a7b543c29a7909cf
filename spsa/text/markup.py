"""HTML and BBCode tags, entities and escaped line breaks that exports leave in review text."""

import html
import re
from collections.abc import Iterable, Sequence

import numpy as np

_PADDING = "\u2060"  # Invisible, and skipped by the scanner.
_PARAGRAPH = "\u2029"
_BLOCK = "br|p|div|li|ul|ol|h[1-6]|hr|tr|td|table|blockquote"
_INLINE = "b|i|u|em|strong|span|a|font|small|sup|sub|img"
# Steam and forums write their tags in square brackets.
_BRACKET_BLOCK = r"h[1-3]|hr|o?list|quote|table|tr|td|th|\*"
_BRACKET_INLINE = "b|i|u|strike|spoiler|url|code|noparse"
# Only known tags with well-formed attributes count, so "<50 euros" and "a <b and c> d" stay text.
_MARKUP = re.compile(
    rf"""</?(?:(?P<block>{_BLOCK})|{_INLINE})
        (?:\s{{1,9}}[\w-]{{1,40}}=(?:"[^"<>]{{0,999}}"|'[^'<>]{{0,999}}'|[^\s<>]{{1,999}})){{0,20}}+
        \s{{0,9}}/?>
    |\[/?(?:(?P<bracket_block>{_BRACKET_BLOCK})|{_BRACKET_INLINE})(?:=[^\[\]\n]{{1,999}})?\]
    |&(?:amp;)?(?P<entity>\#?\w{{1,10}};)
    |\\(?P<escape>n)""",
    re.VERBOSE | re.IGNORECASE,
)


def mask_all(texts: Iterable[str]) -> list[str]:
    """Replace markup by what it means, padded so that every other character keeps its place."""
    return [
        _MARKUP.sub(_meaning, t) if "<" in t or "&" in t or "[" in t or "\\" in t else t
        for t in texts
    ]


def mask_joined(texts: Sequence[str], offsets: np.ndarray) -> str:
    """`mask_all`, end to end. One search of the whole finds the few texts that may have markup."""
    joined, rows = "".join(texts), set[int]()
    for opener in "<&[\\":
        at = joined.find(opener)
        while at >= 0:
            if len(rows) > len(texts) // 16:
                return "".join(mask_all(texts))
            following = int(offsets.searchsorted(at, "right"))
            rows.add(following - 1)
            at = joined.find(opener, offsets[following])
    changed = {row: new for row in rows if (new := mask_markup(texts[row])) != texts[row]}
    return "".join(map(changed.get, range(len(texts)), texts)) if changed else joined


def mask_markup(text: str) -> str:
    return mask_all([text])[0]


def plain_text(text: str) -> str:
    """Text as a reader of the web page saw it."""
    return mask_markup(text).replace(_PADDING, "").replace(_PARAGRAPH, "\n")


def _meaning(match: re.Match[str]) -> str:
    meaning = ""
    if match.lastgroup == "entity":
        meaning = html.unescape("&" + match["entity"])
    elif match.lastgroup:
        meaning = _PARAGRAPH
    return meaning.ljust(len(match[0]), _PADDING)
