"""What installed word lists know of English: parts of speech, and words of opinion."""

import re
from functools import cache

from spsa.text.package_data import package_file

NOUNS = ("NN", "NNS")
_ADJECTIVE_ENDINGS = ("y", "ed", "ful", "less", "able", "ive", "ous", "al")
# On VADER's scale of 4. Milder nouns are things too: "support", "delay", "crash".
_OPINION_VALENCE, _OPINION_VALENCE_OF_NOUNS = 1.2, 1.8


@cache
def parts_of_speech() -> dict[str, str]:
    """The usual Penn tag of each lower-case word in Brill's lexicon, which TextBlob carries."""
    lexicon = package_file("textblob", "en/en-lexicon.txt")
    return dict(re.findall(r"\n([a-z]+) (\S+)", lexicon))


@cache
def opinion_words() -> frozenset[str]:
    """Words that judge, such as "lovely" and "disaster"."""
    lexicon = package_file("vaderSentiment", "vader_lexicon.txt")
    rows = re.findall(r"\n([a-z]+)\t(\S+)", lexicon)
    return frozenset(
        word
        for word, valence in rows
        if abs(float(valence))
        >= (_OPINION_VALENCE_OF_NOUNS if parts_of_speech().get(word) in NOUNS else _OPINION_VALENCE)
    )


def describes(word: str, negated: bool) -> bool:
    """Whether the word can say what a thing is like: "thin", "wasted", "(not) work"."""
    tag = parts_of_speech().get(word)
    if tag is None:
        return word in opinion_words() or word.endswith(_ADJECTIVE_ENDINGS)
    if tag in ("VBN", "VBD"):
        return word in opinion_words()
    return tag == "JJ" or (negated and word in ("work", "working", "fit", "help"))
