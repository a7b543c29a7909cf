"""What the scanner needs to know about each character, looked up when it first occurs."""

import sys
import unicodedata
import zlib

import numpy as np

from spsa_kernels.text import codes
from spsa_kernels.text.scan import unseen_characters

# Zeroed pages cost no memory until a script that lives on them turns up.
TABLE = np.zeros((sys.maxunicode + 1, codes.CHARACTER_COLUMNS), np.uint32)

_UNSPACED_SCRIPTS = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA"),
    *("THAI", "LAO", "KHMER", "MYANMAR"),
)
# Characters whose class their Unicode category does not settle, and what each group folds to.
_BY_HAND = [
    ("\n\r", codes.NEWLINE, ""),
    ("\v\f\x85\u2028\u2029", codes.PARAGRAPH, ""),
    ("\u200b\ufffd", codes.SPACE, ""),
    (".．", codes.PERIOD, "."),
    ("。｡।॥۔։።။។…", codes.STOP, "."),
    ("!！‼", codes.STOP, "!"),
    ("?？؟⁇⁈⁉\u037e", codes.STOP, "?"),
    ("'’‘`´ʼ′＇", codes.APOSTROPHE, "'"),
    ('"”“„»«」』', codes.CLOSER, '"'),
    (")]}）】", codes.CLOSER, ")"),
    ("([{（【", codes.OTHER_PUNCTUATION, "("),
    (",，、،", codes.OTHER_PUNCTUATION, ","),
    ("-‐‑‒–—―−", codes.BULLET, "-"),
    ("*•·▪●◦‣~|_", codes.BULLET, "*"),
    (";؛", codes.OTHER_PUNCTUATION, ";"),
    ("%&", codes.SIGN, ""),
    ("ﾞﾟ", codes.MARK, ""),
    # Arabic vowel marks and the tatweel, which stretches a word, belong to it and spell nothing.
    ("".join(map(chr, [0x640, *range(0x64B, 0x653), 0x670])), codes.MARK, "\0"),
]
_OVERRIDES = {char: (kind, fold) for chars, kind, fold in _BY_HAND for char in chars}
# Letters that people replace as they would an accented one, though Unicode gives them no accent.
_STROKED = dict(zip("łđøıħ", "ldoih", strict=True))


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def describe(chars: np.ndarray) -> None:
    """Make sure that `TABLE` covers these code points."""
    unseen = unseen_characters(chars, TABLE)
    if len(unseen):
        for code in np.unique(unseen).tolist():
            _describe(chr(code))


def script_number(name: str) -> int:
    """What `TABLE` holds for a script such as "Latin" or "Han"."""
    return zlib.crc32(name.upper().encode())


def unaccented(text: str) -> str:
    """Composed text as it is typed without accents, letter for letter.

    >>> unaccented("hôtel łazienka phòng ξενοδοχείο чай")
    'hotel lazienka phong ξενοδοχειο чай'
    """
    if text.isascii():
        return text
    chars = code_points(text)
    describe(chars)
    return spelled(TABLE[chars, codes.BARE])


def spelled(chars: np.ndarray) -> str:
    return chars.tobytes().decode("utf-32-le", "surrogatepass")


def _script(char: str) -> int:
    name = unicodedata.name(char, "").replace("-", " ").partition(" ")[0]
    return script_number("Han" if name in ("CJK", "IDEOGRAPHIC") else name)


def _bare(char: str) -> str:
    # In other scripts a mark makes another letter, as in Cyrillic й, and nobody leaves it out.
    if not unicodedata.name(char, "").startswith(("LATIN", "GREEK")):
        return char
    base = unicodedata.normalize("NFD", char)[0]
    return _STROKED.get(base, base)


def _describe(char: str) -> None:
    kind, folded = _OVERRIDES.get(char) or (_classify(char), "")
    folded = folded or _fold(char)
    for letter in folded:
        TABLE[ord(letter), codes.COMBINING] = unicodedata.combining(letter)
        TABLE[ord(letter), codes.SCRIPT] = _script(letter)
    TABLE[ord(char), codes.BARE] = ord(_bare(char))
    TABLE[ord(char), codes.FOLDED : codes.FOLDED + len(folded)] = [ord(c) for c in folded]
    # Written last: another thread takes a row with a class for complete.
    TABLE[ord(char), codes.CLASS] = kind


def _fold(char: str) -> str:
    if char.isdecimal():
        return str(int(char))
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    fits = len(folded) <= codes.CHARACTER_COLUMNS - codes.FOLDED and " " not in folded
    return folded if fits else char


def _classify(char: str) -> int:
    category = unicodedata.category(char)
    name = unicodedata.name(char, "")
    if category == "Cf" or name.startswith(("VARIATION SELECTOR", "EMOJI MODIFIER")):
        return codes.IGNORED
    if category[0] == "L":
        if name.startswith(_UNSPACED_SCRIPTS):
            return codes.SOLO
        return codes.UPPER if category in ("Lu", "Lt") else codes.LOWER
    # Emoji newer than this Python's Unicode tables are still emoji.
    if category == "So" or 0x1F300 <= ord(char) <= 0x1FAFF:
        return codes.PICTURE
    by_group = {"M": codes.MARK, "N": codes.DIGIT, "P": codes.OTHER_PUNCTUATION, "S": codes.SIGN}
    return by_group.get(category[0], codes.SPACE)


for _code in range(128):
    _describe(chr(_code))
