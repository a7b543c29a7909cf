"""The form in which the encoder reads a text, so that it reads each wording only once."""

import re

_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_STRAY_SPACE = re.compile(r" (?=[.,!?;:)%]|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=\() ")
# The encoder stops after 128 tokens, which never take up more characters than this.
_MOST_CHARACTERS = 2000


def wording(text: str) -> str:
    """The text with ordinary spacing. Capitals throughout become lower case, which reads better.

    >>> wording("It  did n't work ."), wording("NEVER AGAIN")
    ("It didn't work.", 'Never again')
    """
    text = _LINE_BREAK_TAG.sub(" ", text.lstrip()[:_MOST_CHARACTERS]).replace("’", "'")
    # A lone surrogate, which JSON can hold, would stop the tokenizer.
    text = text.encode(errors="replace").decode()
    text = _STRAY_SPACE.sub("", " ".join(text.split()))
    return text.capitalize() if text.isupper() else text
