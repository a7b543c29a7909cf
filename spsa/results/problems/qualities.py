"""qualities.toml as arrays, each with an item per quality of the language packs."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import QUALITIES

OTHER, VERDICT, MISSING, UNHELPFUL = map(QUALITIES.index, "other verdict missing unhelpful".split())


class QualityRules(NamedTuple):
    same: np.ndarray  # the quality that stands for this one everywhere
    kin: np.ndarray  # the quality that stands for this one when it is said of a thing
    opposite: np.ndarray  # what a good quality becomes when negated, or else OTHER
    whole: np.ndarray
    partial: np.ndarray
    broad: np.ndarray
    varying: np.ndarray
    plain: np.ndarray


@cache
def quality_rules() -> QualityRules:
    lists = tomllib.loads(Path(__file__).with_name("qualities.toml").read_text("utf-8"))

    def leaders(groups: list[list[str]]) -> np.ndarray:
        leader = {name: group[0] for group in groups for name in group}
        return np.array([QUALITIES.index(leader.get(name, name)) for name in QUALITIES], np.uint8)

    opposite = [QUALITIES.index(lists["opposites"].get(name, "other")) for name in QUALITIES]
    return QualityRules(
        leaders(lists["same"]),
        leaders(lists["kin"]),
        np.array(opposite, np.uint8),
        *(
            np.isin(QUALITIES, lists[key].split())
            for key in ("whole", "partial", "broad", "varying", "plain")
        ),
    )
