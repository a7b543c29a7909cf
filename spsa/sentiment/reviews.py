"""Reviews with their ratings, as the classifiers take them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from spsa.core.arguments import as_list, as_numbers, as_texts, is_dask
from spsa.core.errors import InputError
from spsa.core.scales import Rating, infer_scale
from spsa.core.shards import Shards
from spsa.sentiment.parts import NO_PARTS, join_parts, sided_parts
from spsa.sentiment.rated_text import RatedText, local_shards
from spsa.sentiment.settings import Settings, gamma_per_row
from spsa.text.corpus import Corpus, tokenize
from spsa.text.detection import UNKNOWN, codes_of, settle

if TYPE_CHECKING:
    from spsa.tables.reviews import ReviewTable

# On five stars only 3 is neutral; on ten, 5 and 6 are.
_NEUTRAL_WIDTH = 0.099


class Reviews:
    """Review texts and what is known of their overall sentiment.

    It has no length and no indexing on purpose: cross-validation would slice it along with X.

    Parameters
    ----------
    texts : list, array or column of str
        With Dask columns for texts and stars, training runs on the current Dask client.
    stars : numbers, optional
        One rating per text, higher being better. None or NaN marks an unrated review.
    scale : (low, high), optional
        By default the usual scale that holds the ratings: 1 to 5, 1 to 10, 10 to 50 and so on.
    gamma : float or numbers, optional
        The noise of each rating, from 0 to under 10/3, in place of the model's `review_gamma`.
    probabilities : (n, 3), optional
        Negative, neutral and positive probabilities from any other model, in place of stars.
    liked, disliked : columns of str, optional
        What each reviewer gave as pros and as cons. They are added to the texts, which may then be
        None, and the model learns from them as positive and negative examples.

    >>> Reviews(["Lovely stay.", "Noisy room."], [9, 3]).scale
    (1, 10)
    """

    texts: Sequence[str]

    def __new__(cls, texts: Any = None, *args: Any, **kwargs: Any) -> "Reviews":
        if cls is Reviews and is_dask(texts):
            from spsa.sentiment.dask_reviews import DaskReviews

            return super().__new__(DaskReviews)
        return super().__new__(cls)

    def __init__(
        self,
        texts: Any,
        stars: Any = None,
        *,
        scale: tuple[float, float] | None = None,
        gamma: Any = None,
        probabilities: Any = None,
        liked: Any = None,
        disliked: Any = None,
    ) -> None:
        if stars is not None and probabilities is not None:
            raise InputError("Give Reviews stars or probabilities, not both.")
        if liked is None and disliked is None:
            self.texts, self.parts = list(as_texts(texts)), NO_PARTS
        else:
            self.texts, self.parts = join_parts(texts, liked, disliked)
        n = self.count = len(self.texts)
        self.stars = np.full(n, np.nan) if stars is None else as_numbers(stars, "stars", n)
        self.scale = _checked_scale(self.stars, scale)
        self.gamma = None if gamma is None else gamma_per_row(gamma, "gamma", n)
        self.probabilities = None if probabilities is None else _probabilities(probabilities, n)
        self._corpus: Corpus | None = None

    @classmethod
    def from_table(cls, table: "ReviewTable") -> "Reviews":
        """The reviews that the file reader found, with their liked and disliked parts."""
        reviews = cls(table.texts, table.ratings, scale=table.scale)
        reviews.parts = sided_parts(table.parts)
        return reviews

    def __repr__(self) -> str:
        rated = np.isfinite(self.positions()).sum()
        return f"Reviews({len(self.texts):,} texts, {rated:,} rated, scale={self.scale})"

    def corpus(self, n_jobs: int | None = None, *, spans: bool = True) -> Corpus:
        """The texts, tokenized once."""
        kept = self._corpus
        if kept is None or (spans and len(kept.token_spans) < len(kept.tokens)):
            kept = self._corpus = tokenize(self.texts, n_jobs, spans=spans)
        return kept

    def languages(self, n_jobs: int | None = None) -> np.ndarray:
        """Each review's ISO 639-1 code, or "" if its language has no pack.

        A review that fits several languages takes the one that is commonest among the others.
        """
        codes = codes_of(settle(self.corpus(n_jobs, spans=False)))
        return np.where(codes == UNKNOWN, "", codes)

    def positions(self) -> np.ndarray:
        """Each rating from 0 (worst) to 1 (best); NaN where there is none."""
        if self.probabilities is not None:
            return self.probabilities[:, 1] / 2 + self.probabilities[:, 2]
        low, high = self.scale or (0, 1)
        return (self.stars - low) / (high - low)

    def rating_classes(self) -> np.ndarray:
        """Each rating as 0, 1 or 2, as the paper reads stars; -1 where there is none."""
        return position_classes(self.positions())

    def rated_text(self, settings: Settings) -> RatedText:
        n = self.count
        corpus = self.corpus(settings.n_jobs, spans=False)
        return RatedText(
            corpus,
            self.positions(),
            np.full((n, 3), np.nan) if self.probabilities is None else self.probabilities,
            np.full(n, float(settings.review_gamma)) if self.gamma is None else self.gamma,
            self.parts.sentence_sides(corpus),
        )

    def shards(self, before: list[RatedText], settings: Settings) -> Shards:
        """The documents to train on: those of `before`, and then these."""
        return local_shards([*before, self.rated_text(settings)], settings.n_jobs)


def position_classes(positions: np.ndarray) -> np.ndarray:
    classes = 1 + (positions > 0.5 + _NEUTRAL_WIDTH) - (positions < 0.5 - _NEUTRAL_WIDTH)
    return np.where(np.isnan(positions), -1, classes).astype(np.int8)


def usual_scale(counts: Mapping[float, int]) -> tuple[float, float] | None:
    """The scale of ratings that occur this often, as the file reader would find it."""
    try:
        return infer_scale({Rating(value, None): n for value, n in counts.items()}, "stars")
    except InputError:
        raise InputError(
            f"The stars run from {min(counts):g} to {max(counts):g}, which is no usual rating"
            " scale; pass scale=(low, high)."
        ) from None


def _checked_scale(stars: np.ndarray, scale: Any) -> tuple[float, float] | None:
    for row in np.flatnonzero(np.isinf(stars))[:1]:
        raise InputError(f"stars[{row}] is infinite.")
    if scale is None:
        scale = usual_scale(Counter(stars[~np.isnan(stars)].tolist()))
        if scale is None:
            return None
    ends = as_list(scale, "scale")
    if len(ends) != 2 or not all(isinstance(end, Real) for end in ends) or not ends[0] < ends[1]:
        raise InputError(f"scale must be (low, high) with low below high, not {scale!r}.")
    low, high = ends
    for row in np.flatnonzero((stars < low) | (stars > high))[:1]:
        raise InputError(
            f"stars[{row}] is {stars[row]:g}, outside the scale of {low:g} to {high:g}."
            " Correct it, or pass the right scale=(low, high)."
        )
    return low, high


def _probabilities(table: Any, n: int) -> np.ndarray:
    try:
        values = np.array(table, float)
    except (TypeError, ValueError):
        raise InputError("probabilities must be a table of numbers, three to a row.") from None
    if values.shape != (n, 3):
        raise InputError(f"probabilities must have the shape ({n}, 3), not {values.shape}.")
    sound = (values >= 0).all(axis=1) & (np.abs(values.sum(axis=1) - 1) < 0.02)
    for row in np.flatnonzero(~sound & ~np.isnan(values).all(axis=1))[:1]:
        raise InputError(
            f"probabilities[{row}] is {values[row].tolist()}; a row must be three numbers from"
            " 0 to 1 that add up to 1."
        )
    return values / values.sum(axis=1, keepdims=True)
