"""Scoring Dask columns."""

import copy
import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from spsa.core.arguments import is_dask
from spsa.core.classes import CLASSES

Method = TypeVar("Method", bound=Callable[..., Any])


def lazy_on_dask(method: Method) -> Method:
    """Let an estimator's method take a Dask column, and answer with a lazy one."""

    @functools.wraps(method)
    def dispatch(estimator: Any, X: Any) -> Any:
        if not is_dask(X):
            return method(estimator, X)
        on_worker = copy.copy(estimator).set_params(n_jobs=1)
        answer = functools.partial(_answer, estimator=on_worker, method=method.__name__)
        return X.map_partitions(answer, meta=answer(X._meta))

    return cast(Method, dispatch)


def _answer(texts: Any, estimator: Any, method: str) -> Any:
    import pandas as pd

    values = getattr(estimator, method)(texts)
    if values.ndim == 2:
        return pd.DataFrame(
            values, texts.index, list(CLASSES if values.shape[1] == 3 else CLASSES[::2])
        )
    return pd.Series(values, texts.index, name="label" if method == "predict" else "evidence")
