"""The ways in which people write a sentiment label."""

from spsa.tables.names import fold

_SPELLINGS = (
    "negative neg - bad negativ négatif negativo negativa negatief negatywny 负面 消极 差评 負面",
    "neutral neu neut neutre neutro neutra neutrale neutraal neutralny 中性 中立 中评",
    "positive pos + good positiv positif positivo positiva positief pozytywny 正面 积极 好评",
)
_CODES = {word: code for code, words in enumerate(_SPELLINGS) for word in fold(words).split()}


def keyword(cell: str) -> str:
    """A typed word without its case, accents, formula guard or full stop."""
    return fold(cell[:40]).replace("−", "-").strip().lstrip("'").rstrip(".")


def word_code(cell: str) -> int | None:
    """0, 1 or 2 for a word that means negative, neutral or positive."""
    return _CODES.get(keyword(cell).removeprefix("__label__"))


def is_label_word(cell: str) -> bool:
    return word_code(cell) is not None


def label_number(cell: str) -> int | None:
    """The number in a cell, if it is one of -1/0/1 or 0/1/2."""
    try:
        number = float(keyword(cell).replace(",", "."))
    except ValueError:
        return None
    return int(number) if number in (-1, 0, 1, 2) else None
