"""Reviews with their ratings, as the classifiers take them."""

from collections import Counter
from numbers import Real
from typing import Any

import numpy as np

from spsa.errors import InputError
from spsa.tables.ratings import Rating, infer_scale
from spsa.text.corpus import Corpus, tokenize
from spsa.text.inputs import as_list, as_texts, is_missing

MAX_GAMMA = 10 / 3
# On five stars only 3 is neutral; on ten, 5 and 6 are.
_NEUTRAL_WIDTH = 0.099


class Reviews:
    """Review texts and what is known of their overall sentiment.

    It has no length and no indexing on purpose: cross-validation would slice it along with X.

    Parameters
    ----------
    texts : list, array or column of str
    stars : numbers, optional
        One rating per text, higher being better. None or NaN marks an unrated review.
    scale : (low, high), optional
        By default the usual scale that holds the ratings: 1 to 5, 1 to 10, 10 to 50 and so on.
    gamma : float or numbers, optional
        The noise of each rating, from 0 to under 10/3, in place of the model's `review_gamma`.
    probabilities : (n, 3), optional
        Negative, neutral and positive probabilities from any other model, in place of stars.

    >>> Reviews(["Lovely stay.", "Noisy room."], [9, 3]).scale
    (1, 10)
    """

    def __init__(
        self,
        texts: Any,
        stars: Any = None,
        *,
        scale: tuple[float, float] | None = None,
        gamma: Any = None,
        probabilities: Any = None,
    ) -> None:
        if stars is not None and probabilities is not None:
            raise InputError("Give Reviews stars or probabilities, not both.")
        self.texts = list(as_texts(texts))
        n = len(self.texts)
        self.stars = np.full(n, np.nan) if stars is None else _numbers(stars, "stars", n)
        self.scale = _checked_scale(self.stars, scale)
        self.gamma = None if gamma is None else gamma_per_row(gamma, "gamma", n)
        self.probabilities = None if probabilities is None else _probabilities(probabilities, n)
        self._corpus: Corpus | None = None

    def __repr__(self) -> str:
        rated = np.isfinite(self.positions()).sum()
        return f"Reviews({len(self.texts):,} texts, {rated:,} rated, scale={self.scale})"

    def corpus(self, n_jobs: int | None = None, *, spans: bool = True) -> Corpus:
        """The texts, tokenized once."""
        kept = self._corpus
        if kept is None or (spans and len(kept.token_spans) < len(kept.tokens)):
            kept = self._corpus = tokenize(self.texts, n_jobs, spans=spans)
        return kept

    def positions(self) -> np.ndarray:
        """Each rating from 0 (worst) to 1 (best); NaN where there is none."""
        if self.probabilities is not None:
            return self.probabilities[:, 1] / 2 + self.probabilities[:, 2]
        low, high = self.scale or (0, 1)
        return (self.stars - low) / (high - low)

    def rating_classes(self) -> np.ndarray:
        """Each rating as 0, 1 or 2, as the paper reads stars; -1 where there is none."""
        return position_classes(self.positions())


def position_classes(positions: np.ndarray) -> np.ndarray:
    classes = 1 + (positions > 0.5 + _NEUTRAL_WIDTH) - (positions < 0.5 - _NEUTRAL_WIDTH)
    return np.where(np.isnan(positions), -1, classes).astype(np.int8)


def gamma_per_row(gamma: Any, name: str, n: int) -> np.ndarray:
    single = isinstance(gamma, Real)
    values = np.array([gamma], float) if single else _numbers(gamma, name, n)
    for row in np.flatnonzero(~((values >= 0) & (values < MAX_GAMMA)))[:1]:
        raise InputError(
            f"{name}{'' if single else f'[{row}]'} is {values[row]:g}, but must be at least 0 and"
            " under 10/3, where the label would vanish or invert."
        )
    return np.full(n, values[0]) if single else values


def _numbers(column: Any, name: str, n: int) -> np.ndarray:
    values = as_list(column, name)
    if len(values) != n:
        raise InputError(f"There are {n:,} texts but {len(values):,} values of {name}.")
    if set(map(type, values)) <= {int, float}:
        return np.array(values, float)
    numbers = np.empty(n)
    for row, value in enumerate(values):
        try:
            numbers[row] = np.nan if is_missing(value) else float(value)
        except (TypeError, ValueError):
            raise InputError(f"{name}[{row}] is {value!r:.40}, not a number.") from None
    return numbers


def _checked_scale(stars: np.ndarray, scale: Any) -> tuple[float, float] | None:
    for row in np.flatnonzero(np.isinf(stars))[:1]:
        raise InputError(f"stars[{row}] is infinite.")
    if scale is None:
        counts = Counter(stars[~np.isnan(stars)].tolist())
        try:
            scale = infer_scale({Rating(value, None): n for value, n in counts.items()}, "stars")
        except InputError:
            raise InputError(
                f"The stars run from {min(counts):g} to {max(counts):g}, which is no usual rating"
                " scale; pass scale=(low, high)."
            ) from None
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
