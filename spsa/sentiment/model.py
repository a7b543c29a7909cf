"""A fitted classifier: scoring, explaining and saving, without scikit-learn."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from spsa.core import model_file
from spsa.core.arguments import as_texts
from spsa.core.classes import CLASSES, NEGATIVE, POSITIVE, Scores, class_codes
from spsa.core.errors import InputError
from spsa.core.shards import thread_map
from spsa.languages.pack import pack_codes
from spsa.sampling.diagnostics import Diagnostics
from spsa.sentiment.fine_tuning import fine_tune
from spsa.sentiment.head import Head
from spsa.sentiment.migration import from_format_1
from spsa.sentiment.mixture import Mixture
from spsa.sentiment.scores import Explanation, Span, joined_scores
from spsa.sentiment.settings import Settings, check_language
from spsa.sentiment.terms import TermIndex, within_languages
from spsa.sentiment.text_reader import TextReader
from spsa.text.corpus import Corpus, corpus_blocks, tokenize
from spsa.text.detection import UNKNOWN, language_number
from spsa.text.scorer import Passages, Scorer, WordWeights
from spsa_kernels.text.codes import PUNCTUATION

_SLIGHTEST_WEIGHT = 0.25  # Words that move the log odds less than this explain nothing.


@dataclass(eq=False)
class SentimentModel(Scorer):
    """Never changes once made, so any number of threads may share one."""

    settings: Settings
    readout: Head | Mixture
    phi: np.ndarray  # (3, columns)
    phi_std: np.ndarray
    diagnostics: Diagnostics | None  # None without the sampler
    star_noise: dict[float, list[float]]  # rating -> shares of the classes among its sentences
    theta: np.ndarray | None = None  # (training documents, 3); not saved

    @property
    def terms(self) -> TermIndex:
        return self.readout.reader.terms

    def score_texts(self, texts: Any, n_jobs: int | None = None) -> Scores:
        """A row per text. A text of several sentences gets one overall result."""
        return self.readout.score_texts(as_texts(texts), n_jobs)

    def score_passages(self, passages: Passages, n_jobs: int | None = None) -> Scores:
        corpus, languages = passages.corpus(n_jobs), _stated_languages(passages)
        return joined_scores(_by_block(self.readout.score_corpus, corpus, languages, n_jobs))

    def weigh_words(self, passages: Passages, n_jobs: int | None = None) -> WordWeights:
        corpus, languages = passages.corpus(n_jobs), _stated_languages(passages)
        blocks = _by_block(self.readout.token_contributions, corpus, languages, n_jobs)
        contributions = np.concatenate(blocks)
        weights = contributions[:, POSITIVE] - contributions[:, NEGATIVE]
        is_word = corpus.vocabulary.kinds[corpus.tokens] != PUNCTUATION
        tokens = np.flatnonzero(is_word & (np.abs(weights) >= _SLIGHTEST_WEIGHT))
        rows = np.searchsorted(corpus.document_token_offsets, tokens, side="right") - 1
        return WordWeights(rows, corpus.token_spans[tokens].astype(np.int32), weights[tokens])

    def score_documents(self, corpus: Corpus, n_jobs: int | None = None) -> Scores:
        return joined_scores(_by_block(self.readout.score_corpus, corpus, None, n_jobs))

    def in_language(self, language: str | None) -> "SentimentModel":
        """This model, reading every text in one language or, with None, detecting each one's."""
        check_language(language)
        readout = replace(self.readout, reader=replace(self.readout.reader, language=language))
        return replace(self, settings=replace(self.settings, language=language), readout=readout)

    def explain(self, text: str) -> Explanation:
        if isinstance(text, list | tuple | np.ndarray):
            raise InputError("explain takes one text, not a list of them.")
        (text,) = as_texts([text], "text")
        corpus = tokenize([text], spans=True)
        parts, result = self.readout.parts(corpus), self.readout.score_corpus(corpus)
        starts = corpus.token_spans[np.maximum(parts.last_tokens + 1 - parts.lengths, 0), 0]
        ends = corpus.token_spans[parts.last_tokens, 1]
        shown = np.flatnonzero(parts.contributions.any(axis=1))
        totals: dict[tuple[int, int], Any] = defaultdict(float)
        for start, end, part in zip(
            starts[shown].tolist(), ends[shown].tolist(), parts.contributions[shown], strict=True
        ):
            totals[start, end] += part.astype(float)
        spans = [Span(a, b, text[a:b], tuple(totals[a, b].tolist())) for a, b in sorted(totals)]
        bias = parts.scores[0] - parts.contributions.sum(axis=0, dtype=float)
        label, evidence = CLASSES[result.codes[0]], bool(result.evidence[0])
        return Explanation(
            text, spans, bias, parts.scores[0], result.probabilities[0], label, evidence
        )

    def with_labels(self, sentences: Any, labels: Any) -> "SentimentModel":
        """This model, taught by these labels (names, or 0 to 2) in place of any earlier ones."""
        if not isinstance(self.readout, Head):
            raise InputError("The paper's model takes labels only when it is trained.")
        texts = as_texts(sentences, "sentences")
        codes = class_codes(labels, len(texts))
        return replace(self, readout=fine_tune(self.readout, texts, codes))

    def top_terms(self, n: int = 20) -> dict[str, list[tuple[str, float]]]:
        """The terms that are surest to lean each way, with their log odds under φ."""
        odds = within_languages(_log_odds, self.terms.column_languages, self.phi[2], self.phi[0])
        doubt = np.hypot(self.phi_std[2] / self.phi[2], self.phi_std[0] / self.phi[0])
        names = self.terms.names()
        worded = np.array([all(map(_is_wordlike, name.split())) for name in names])
        odds = odds * worded
        sides = {"negative": -odds, "positive": odds}
        return {
            side: [
                (names[i], float(odds[i])) for i in np.argsort(2 * doubt - lean)[:n] if lean[i] > 0
            ]
            for side, lean in sides.items()
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        model_file.write(path, self.to_stored())

    def to_bytes(self) -> bytes:
        return model_file.to_bytes(self.to_stored())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "SentimentModel":
        stored = model_file.read(path)
        if not stored.kind.endswith("Classifier"):
            raise InputError(f"{path} holds a word scorer ({stored.kind}), not a classifier.")
        return cls.from_stored(stored)

    def to_stored(self) -> model_file.Stored:
        header = {
            "settings": {f.name: getattr(self.settings, f.name) for f in fields(Settings)},
            "diagnostics": self.diagnostics and asdict(self.diagnostics),
            "star_noise": list(self.star_noise.items()),
        }
        reader_header, arrays = self.readout.reader.to_stored()
        arrays |= {"phi": self.phi, "phi_std": self.phi_std}
        if isinstance(self.readout, Head):
            arrays |= self.readout.to_arrays()
        return model_file.Stored("SPSAClassifier", header | reader_header, arrays)

    @classmethod
    def from_stored(cls, stored: model_file.Stored) -> "SentimentModel":
        if stored.format == 1:
            stored = from_format_1(stored)
        header, arrays = stored.header, stored.arrays
        settings = Settings(**header["settings"])
        reader = TextReader.from_stored(header, arrays, settings)
        readout: Head | Mixture = (
            Head.from_arrays(reader, arrays)
            if settings.head
            else Mixture(reader, arrays["phi"], settings.alpha)
        )
        diagnostics = header["diagnostics"] and Diagnostics(**header["diagnostics"])
        phis = arrays["phi"], arrays["phi_std"]
        model = cls(settings, readout, *phis, diagnostics, dict(header["star_noise"]))
        if not settings.encoder:
            return model
        from spsa.sentiment.blending import BlendedModel

        return BlendedModel.around(model, stored)


def _log_odds(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    return np.log(positive / positive.sum() * negative.sum() / negative)


def _stated_languages(passages: Passages) -> np.ndarray | None:
    """The passages' codes as numbers. Any code without a pack is the unknown language."""
    if passages.languages is None:
        return None
    stated, codes = np.asarray(passages.languages, str), np.array(pack_codes())
    places = np.searchsorted(codes, stated).clip(max=len(codes) - 1)
    return np.where(codes[places] == stated, places, language_number(UNKNOWN)).astype(np.int8)


def _is_wordlike(token: str) -> bool:
    return len(token) > 1 or not unicodedata.category(token).startswith("P")


def _by_block(
    function: Callable[..., Any], corpus: Corpus, languages: np.ndarray | None, n_jobs: int | None
) -> list[Any]:
    blocks = corpus_blocks(corpus, n_jobs)
    ends = np.cumsum([block.n_documents for block in blocks])
    stated = [None] * len(blocks) if languages is None else np.split(languages, ends[:-1])
    pairs = list(zip(blocks, stated, strict=True))
    return list(thread_map(lambda pair: function(*pair), pairs, n_jobs))
