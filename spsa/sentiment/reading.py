"""The first pass over the training text: each document's language, and what its pack finds."""

from dataclasses import dataclass

import numpy as np

from spsa.core.shards import Shards
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.word_lists import WordLists
from spsa.text.corpus import Corpus
from spsa.text.detection import (
    UNKNOWN,
    Detection,
    detect_languages,
    language_codes,
    language_number,
    language_priors,
)
from spsa.text.lexicon import Matches, bind_used
from spsa_kernels.sentiment.signals import list_sentences

# A language is learned if it has this many documents, or this share of them. The odd stray review
# teaches nothing, and compiling its pack would cost more than the whole fit.
_FEWEST_DOCUMENTS, _LEAST_SHARE = 10, 0.1
DEFAULT_LANGUAGE = "en"  # for a text that fits it as well as any language of the training text


@dataclass
class ReadText:
    """A shard of training text after the first pass."""

    rated: RatedText
    languages: np.ndarray  # (D,) as `spsa.text.detection` numbers them
    negated: np.ndarray  # (N,) bool
    listed: np.ndarray  # (S,) the sum of each sentence's listed scores


def read_shards(shards: Shards, lists: WordLists, language: str | None) -> tuple[Shards, list[str]]:
    """Shards of `RatedText` as `ReadText`, and the languages to learn, commonest first."""
    if language is None:
        detections = shards.map(_detect)
        priors = language_priors(detections.sum(Detection.count_decided), DEFAULT_LANGUAGE)
        languages = detections.map(Detection.with_bonuses, priors)
    else:
        languages = shards.map(_all_in, language)
    counts = languages.sum(_count)
    codes = _commonest(counts, min(_FEWEST_DOCUMENTS, _LEAST_SHARE * counts.sum()))
    return shards.zip(languages).map(_read, lists.keeping(codes), codes), codes


def unread(rated: RatedText) -> ReadText:
    """A shard for the published models, which know no language and no negation."""
    corpus = rated.corpus
    negated, listed = np.zeros(len(corpus.tokens), bool), np.zeros(corpus.n_sentences)
    return ReadText(rated, _all_in(rated, UNKNOWN), negated, listed)


def apply_lists(
    corpus: Corpus, languages: np.ndarray, lists: WordLists
) -> tuple[np.ndarray, np.ndarray]:
    """Which tokens are negated, and the sum of each sentence's listed scores."""
    found, listed = Matches.nothing(len(corpus.tokens)), np.zeros(corpus.n_sentences)
    sentence_languages = np.repeat(languages, np.diff(corpus.document_offsets))
    for language in np.flatnonzero(np.bincount(sentence_languages)):
        sentences, offsets = np.flatnonzero(sentence_languages == language), corpus.sentence_offsets
        lexicon = lists.lexicon(language_codes()[language])
        pack = bind_used(lexicon, corpus, offsets, sentences).words, lexicon.phrases
        list_sentences(corpus.tokens, offsets, sentences, pack, tuple(found[:4]), listed)
    return found.negated, listed


def _detect(rated: RatedText) -> Detection:
    return detect_languages(rated.corpus)


def _all_in(rated: RatedText, language: str) -> np.ndarray:
    return np.full(rated.corpus.n_documents, language_number(language), np.int8)


def _count(languages: np.ndarray) -> np.ndarray:
    return np.bincount(languages, minlength=len(language_codes()))


def _commonest(counts: np.ndarray, fewest: float) -> list[str]:
    order = np.argsort(-counts, kind="stable")
    return [language_codes()[language] for language in order if counts[language] >= fewest]


def _read(pair: tuple[RatedText, np.ndarray], lists: WordLists, codes: list[str]) -> ReadText:
    rated, languages = pair
    is_learned = np.isin(languages, [language_number(code) for code in codes])
    read_as = np.where(is_learned, languages, language_number(UNKNOWN))
    return ReadText(rated, languages, *apply_lists(rated.corpus, read_as, lists))
