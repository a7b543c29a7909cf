"""Two-word phrases that match Turney's (2002) five patterns of part-of-speech tags."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spsa.core.errors import InputError
from spsa.text.corpus import Corpus
from spsa_kernels.text import codes

# Given one sentence's tokens, in lower case and with punctuation, a Penn Treebank tag for each.
Tagger = Callable[[list[str]], Sequence[str]]

OTHER, ADJECTIVE, NOUN, ADVERB, VERB = range(5)
_GROUPS = {
    "JJ": ADJECTIVE,
    **dict.fromkeys(("NN", "NNS"), NOUN),
    **dict.fromkeys(("RB", "RBR", "RBS"), ADVERB),
    **dict.fromkeys(("VB", "VBD", "VBN", "VBG"), VERB),
}
# The first word, the second, and whether a noun may follow.
_PATTERNS = (
    (ADJECTIVE, NOUN, True),
    (ADVERB, ADJECTIVE, False),
    (ADJECTIVE, ADJECTIVE, False),
    (NOUN, ADJECTIVE, False),
    (ADVERB, VERB, True),
)


class PatternMatches(NamedTuple):
    starts: np.ndarray  # the position of each phrase's first token
    modifiers: np.ndarray  # (n, 2) whether each of its words is an adjective or an adverb


def usual_tags(words: Sequence[str]) -> list[str]:
    """Tags from TextBlob's `PatternTagger` tables, which ignore context and need no download."""
    from textblob.en import parser

    return [tag for _, tag in parser.find_tags(words)]


def find_phrases(corpus: Corpus, tagger: Tagger | None = None) -> PatternMatches:
    groups = _tag_groups(corpus, tagger)
    groups[corpus.vocabulary.kinds[corpus.tokens] != codes.WORD] = OTHER
    second = _following(groups, corpus)
    before_noun = _following(second, corpus) == NOUN
    matches = np.zeros((5, 5, 2), bool)
    for first_group, second_group, noun_may_follow in _PATTERNS:
        matches[first_group, second_group] = True, noun_may_follow
    starts = np.flatnonzero(matches[groups, second, before_noun.view(np.uint8)])
    return PatternMatches(
        starts, np.isin(groups[starts[:, None] + np.arange(2)], (ADJECTIVE, ADVERB))
    )


def point_tokens(corpus: Corpus, cutoff: int, tagger: Tagger | None = None) -> np.ndarray:
    """The adjectives and adverbs of the phrases that occur at least `cutoff` times."""
    phrases = find_phrases(corpus, tagger)
    pairs = corpus.tokens[phrases.starts[:, None] + np.arange(2)]
    _, which, counts = np.unique(pairs.view(np.int64), return_inverse=True, return_counts=True)
    return np.unique(pairs[phrases.modifiers & (counts[which] >= cutoff)])


def _following(groups: np.ndarray, corpus: Corpus) -> np.ndarray:
    """The group of the next token in the same sentence."""
    following = np.roll(groups, -1)
    following[corpus.sentence_offsets[1:] - 1] = OTHER
    return following


def _tag_groups(corpus: Corpus, tagger: Tagger | None) -> np.ndarray:
    words = corpus.vocabulary.words
    if tagger is None:
        return _grouped(usual_tags(words))[corpus.tokens]
    groups = np.empty(len(corpus.tokens), np.uint8)
    for start, stop in pairwise(corpus.sentence_offsets.tolist()):
        sentence = [words[token] for token in corpus.tokens[start:stop].tolist()]
        tags = list(tagger(sentence))
        if len(tags) != len(sentence) or not all(isinstance(tag, str) for tag in tags):
            raise InputError(
                f"The tagger must return one tag, such as 'JJ', per token. For {len(sentence)}"
                f" tokens it returned {tags!r:.80}."
            )
        groups[start:stop] = _grouped(tags)
    return groups


def _grouped(tags: Sequence[str]) -> np.ndarray:
    return np.array([_GROUPS.get(tag, OTHER) for tag in tags], np.uint8)
