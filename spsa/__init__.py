"""What your reviews say, sentence by sentence, learned from their star ratings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spsa.core import forking as _forking  # noqa: F401 (it must see forks from the start)

if TYPE_CHECKING:
    from spsa.core.classes import Scores as Scores
    from spsa.core.errors import FitWarning as FitWarning
    from spsa.core.errors import InputError as InputError
    from spsa.evaluation.labelling import label as label
    from spsa.evaluation.sheets import add_labels as add_labels
    from spsa.evaluation.sheets import write_sheet as write_sheet
    from spsa.orientation.estimators import OrientationScorer as OrientationScorer
    from spsa.orientation.estimators import PMIScorer as PMIScorer
    from spsa.results.analysis import Analysis as Analysis
    from spsa.results.search import search as search
    from spsa.sentiment.estimators import PSAClassifier as PSAClassifier
    from spsa.sentiment.estimators import SPSAClassifier as SPSAClassifier
    from spsa.sentiment.reviews import Reviews as Reviews
    from spsa.sentiment.scores import Explanation as Explanation
    from spsa.text.scorer import Passages as Passages
    from spsa.text.scorer import Scorer as Scorer
    from spsa.text.scorer import WordWeights as WordWeights
    from spsa.workflows.analyze import analyze as analyze
    from spsa.workflows.evaluate import evaluate as evaluate
    from spsa.workflows.load import load as load

# Imported on first use, so that the command line starts without NumPy, Numba or scikit-learn.
_HOMES = {
    "FitWarning": "spsa.core.errors",
    "InputError": "spsa.core.errors",
    "PSAClassifier": "spsa.sentiment.estimators",
    "SPSAClassifier": "spsa.sentiment.estimators",
    "Explanation": "spsa.sentiment.scores",
    "Reviews": "spsa.sentiment.reviews",
    "OrientationScorer": "spsa.orientation.estimators",
    "PMIScorer": "spsa.orientation.estimators",
    "analyze": "spsa.workflows.analyze",
    "search": "spsa.results.search",
    "Analysis": "spsa.results.analysis",
    "evaluate": "spsa.workflows.evaluate",
    "label": "spsa.evaluation.labelling",
    "write_sheet": "spsa.evaluation.sheets",
    "add_labels": "spsa.evaluation.sheets",
    "Scorer": "spsa.text.scorer",
    "Passages": "spsa.text.scorer",
    "WordWeights": "spsa.text.scorer",
    "Scores": "spsa.core.classes",
    "load": "spsa.workflows.load",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'spsa' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
