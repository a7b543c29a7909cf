"""The parameters of `OrientationScorer`, free of scikit-learn so that commands start quickly."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from spsa.core.arguments import as_texts, check_whole, seed_of
from spsa.core.errors import InputError
from spsa.core.shards import thread_count
from spsa.orientation.phrases import Tagger

POSITIVE_SEEDS = ("excellent",)
NEGATIVE_SEEDS = ("poor",)
PAPER: dict[str, Any] = {
    "method": "references",
    "vectors": "skipgram",
    "min_count": 5,
    "negation": False,
    "contrast": False,
}
# The window and the epochs that the paper gives each trainer.
WINDOW_AND_EPOCHS = {"skipgram": (3, 5), "glove": (10, 30)}
# What a loaded scorer holds in place of an object that a model file cannot store.
NOT_SAVED = "<not saved>"


@dataclass(eq=False, repr=False)
class OrientationParameters:
    """`OrientationScorer` inherits these as its constructor, and explains each one."""

    positive_seeds: Any = POSITIVE_SEEDS
    negative_seeds: Any = NEGATIVE_SEEDS
    _: KW_ONLY
    method: str = "bootstrap"
    vectors: Any = None
    dimensions: int = 100
    window: int | None = None
    epochs: int | None = None
    cutoff: int = 5
    tagger: Tagger | None = None
    min_count: int = 2
    negation: bool = True
    contrast: bool = True
    n_jobs: int | None = None
    random_state: Any = None
    verbose: bool | None = None


def check_parameters(parameters: OrientationParameters) -> None:
    if parameters.method not in ("bootstrap", "references"):
        raise InputError(f'method must be "bootstrap" or "references", not {parameters.method!r}.')
    if parameters.method == "references" and parameters.vectors is None:
        raise InputError('method="references" needs vectors, such as vectors="glove".')
    for name in ("dimensions", "cutoff", "min_count"):
        check_whole(name, getattr(parameters, name))
    for name in ("window", "epochs"):
        if getattr(parameters, name) is not None:
            check_whole(name, getattr(parameters, name))
    _check_not_lost("vectors", parameters.vectors)
    check_tagger(parameters.tagger)
    seed_lists(parameters.positive_seeds, parameters.negative_seeds)
    seed_of(parameters.random_state)
    thread_count(parameters.n_jobs)


def _check_not_lost(name: str, value: Any) -> None:
    if isinstance(value, str) and value == NOT_SAVED:
        raise InputError(
            f"A model file cannot hold your own {name}; call set_params({name}=...) after loading."
        )


def check_tagger(tagger: Any) -> None:
    _check_not_lost("tagger", tagger)
    if tagger is not None and not callable(tagger):
        raise InputError(f"tagger must be a function from tokens to tags, not {tagger!r}.")


def seed_lists(positive: Any, negative: Any) -> tuple[list[str], list[str]]:
    """Each side's seeds as a list. One bare word counts as a list of one."""
    return _seed_list(positive, "positive_seeds"), _seed_list(negative, "negative_seeds")


def _seed_list(seeds: Any, name: str) -> list[str]:
    if isinstance(seeds, set | frozenset):
        seeds = sorted(seeds, key=str)
    seeds = as_texts([seeds] if isinstance(seeds, str) else seeds, name)
    if not seeds:
        raise InputError(f"{name} must hold at least one word.")
    return seeds
