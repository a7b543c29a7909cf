"""Opening a model file as the estimator that saved it."""

import os
from typing import Any

from spsa.core import model_file


def load(path: str | os.PathLike[str]) -> Any:
    """Open a file written by any estimator's `save`, as that estimator."""
    stored = model_file.read(path)
    if stored.kind.endswith("Classifier"):
        from spsa.sentiment import estimators as classifiers

        return getattr(classifiers, stored.kind)._from_stored(stored)
    from spsa.orientation import estimators as word_scorers

    return getattr(word_scorers, stored.kind)._from_stored(stored)
