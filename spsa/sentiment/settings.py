"""The parameters of a fit, free of scikit-learn so that commands start quickly."""

import math
import os
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from spsa.core.arguments import as_numbers, check_whole
from spsa.core.errors import InputError
from spsa.core.shards import thread_count
from spsa.languages.pack import pack_codes
from spsa.sampling.gibbs import Schedule
from spsa.text.detection import UNKNOWN, language_codes

_GAMMA_LIMIT = 10 / 3
PAPER_SCHEDULE: dict[str, Any] = {"n_chains": 3, "burn_in": 2500, "n_sweeps": 5000, "thin": 2}
PAPER_MODEL: dict[str, Any] = {
    "beta": 0.2,
    "review_gamma": 3.0,
    "min_count": 1,
    "graded_stars": False,
    "anchor": 0.0,
    "negation": False,
    "bigrams": False,
    "head": False,
    "word_lists": False,
    "refine": False,
}


@dataclass(eq=False, repr=False)
class SharedSettings:
    """The parameters that both classifiers take. `SPSAClassifier` describes them."""

    alpha: float = 0.1
    beta: float = 2.0
    _: KW_ONLY
    n_chains: int = 4
    burn_in: int | None = None
    n_sweeps: int | None = None
    thin: int = 1
    min_count: int = 2
    classes: Any = None
    n_jobs: int | None = None
    random_state: Any = None
    verbose: bool | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Settings(SharedSettings):
    """All the parameters of `SPSAClassifier`, which describes them."""

    review_gamma: float = 0.0
    sentence_gamma: Any = 1.0
    n_trials: float = 10
    graded_stars: bool = True
    anchor: float = 10.0
    negation: bool = True
    bigrams: bool = True
    sampler: bool = True
    head: bool = True
    word_lists: Any = True
    refine: bool = True
    language: str | None = None
    encoder: Any = False

    @classmethod
    def paper(cls, **overrides: Any) -> Self:
        """S-PSA exactly as published, but for the overrides."""
        return cls(**(PAPER_MODEL | PAPER_SCHEDULE | overrides))


def check_settings(settings: Settings) -> None:
    for name in ("alpha", "beta", "n_trials", "anchor", "review_gamma"):
        value = getattr(settings, name)
        lowest = 0 if name in ("anchor", "review_gamma") else 1e-3
        if not isinstance(value, Real) or not lowest <= float(value) <= 1e6 or math.isnan(value):
            raise InputError(
                f"{name} must be a number from {lowest:g} to a million, not {value!r}."
            )
    gamma_per_row(settings.review_gamma, "review_gamma", 0)
    if isinstance(settings.sentence_gamma, Real):
        gamma_per_row(settings.sentence_gamma, "sentence_gamma", 0)
    check_whole("min_count", settings.min_count)
    for name in ("graded_stars", "negation", "bigrams", "sampler", "head", "refine"):
        if not isinstance(getattr(settings, name), bool | np.bool_):
            raise InputError(f"{name} must be True or False, not {getattr(settings, name)!r}.")
    check_language(settings.language)
    check_encoder(settings)
    thread_count(settings.n_jobs)
    schedule_of(settings)


def check_language(language: Any) -> None:
    if language is not None and (
        not isinstance(language, str) or language not in language_codes()[:-1]
    ):
        raise InputError(
            f"language (--language) must be one of {', '.join(pack_codes())}, or {UNKNOWN!r} for a"
            f" language that has no pack; not {language!r}."
        )


def check_encoder(settings: Settings) -> None:
    if not isinstance(settings.encoder, bool | np.bool_ | str | os.PathLike):
        raise InputError(
            f"encoder must be True, False, a model's name or a folder, not {settings.encoder!r}."
        )
    if settings.encoder and not settings.head:
        raise InputError("The encoder works with the default model, not with the paper's.")


def gamma_per_row(gamma: Any, name: str, n: int) -> np.ndarray:
    single = isinstance(gamma, Real)
    values = np.array([gamma], float) if single else as_numbers(gamma, name, n)
    for row in np.flatnonzero(~((values >= 0) & (values < _GAMMA_LIMIT)))[:1]:
        raise InputError(
            f"{name}{'' if single else f'[{row}]'} is {values[row]:g}, but must be at least 0 and"
            " under 10/3, where the label would vanish or invert."
        )
    return np.full(n, values[0]) if single else values


def schedule_of(settings: Settings) -> Schedule:
    return Schedule(settings.n_chains, settings.burn_in, settings.n_sweeps, settings.thin)
