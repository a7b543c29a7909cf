"""What your reviews say, sentence by sentence, learned from their star ratings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spsa.analysis.folder import Analysis as Analysis
    from spsa.analysis.pipeline import analyze as analyze
    from spsa.analysis.search import search as search
    from spsa.checking.evaluation import evaluate as evaluate
    from spsa.checking.labelling import label as label
    from spsa.checking.sheets import add_labels as add_labels
    from spsa.checking.sheets import write_sheet as write_sheet
    from spsa.errors import FitWarning as FitWarning
    from spsa.errors import InputError as InputError
    from spsa.orientation.estimators import OrientationScorer as OrientationScorer
    from spsa.orientation.estimators import PMIScorer as PMIScorer
    from spsa.sentiment.estimators import PSAClassifier as PSAClassifier
    from spsa.sentiment.estimators import SPSAClassifier as SPSAClassifier
    from spsa.sentiment.reviews import Reviews as Reviews
    from spsa.sentiment.scores import Explanation as Explanation
    from spsa.storage import load as load

# Imported on first use, so that the command line starts without NumPy, Numba or scikit-learn.
_HOMES = {
    "FitWarning": "spsa.errors",
    "InputError": "spsa.errors",
    "PSAClassifier": "spsa.sentiment.estimators",
    "SPSAClassifier": "spsa.sentiment.estimators",
    "Explanation": "spsa.sentiment.scores",
    "Reviews": "spsa.sentiment.reviews",
    "OrientationScorer": "spsa.orientation.estimators",
    "PMIScorer": "spsa.orientation.estimators",
    "analyze": "spsa.analysis.pipeline",
    "search": "spsa.analysis.search",
    "Analysis": "spsa.analysis.folder",
    "evaluate": "spsa.checking.evaluation",
    "label": "spsa.checking.labelling",
    "write_sheet": "spsa.checking.sheets",
    "add_labels": "spsa.checking.sheets",
    "load": "spsa.storage",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'spsa' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
