"""What an evaluation found, as plain data."""

from dataclasses import asdict, dataclass, field
from typing import Any

SPSA = "spsa"
VADER = "VADER"
SVM = "TF-IDF + SVM"
STARS = "the review's stars"
MAJORITY = "the majority class"
CHANCE = "chance"


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% bootstrap interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


@dataclass(frozen=True)
class MethodScore:
    name: str
    macro_f1: Estimate
    lead: Estimate | None  # spsa's macro-F1 minus this one, on the same sentences
    n_scored: int


@dataclass(frozen=True)
class ClassScore:
    name: str
    n: int
    precision: Estimate | None  # None if spsa never gave this answer
    recall: Estimate | None  # None if no scored sentence has this label


@dataclass(frozen=True)
class Mistake:
    text: str
    label: str
    predicted: str
    probability: float


@dataclass(frozen=True)
class CurvePoint:
    n_labels: int
    macro_f1: Estimate


@dataclass
class Evaluation:
    """Cross-validated scores. With too few labels there are only counts, and a verdict."""

    n_labels: int
    n_scored: int
    class_counts: dict[str, int]
    n_folds: int = 0
    verdicts: list[str] = field(default_factory=list)
    methods: list[MethodScore] = field(default_factory=list)  # spsa comes first
    classes: list[ClassScore] = field(default_factory=list)
    confusion: list[list[int]] = field(default_factory=list)  # [label][spsa's answer]
    mistakes: list[Mistake] = field(default_factory=list)
    learning_curve: list[CurvePoint] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
