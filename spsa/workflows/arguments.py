"""The reading options, which workflows take as keyword arguments of their own."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from spsa.core.errors import InputError
from spsa.tables.options import ReadOptions


class UnknownArgumentError(InputError, TypeError):
    """Bad input to spsa, and also what Python raises for an unexpected keyword."""


def read_options(workflow: Callable[..., Any], given: dict[str, Any]) -> ReadOptions:
    """The `**` arguments of a workflow as options. A wrong name is explained in its terms."""
    reading = [field.name for field in fields(ReadOptions)]
    for name in given.keys() - set(reading):
        parameters = inspect.signature(workflow).parameters.values()
        own = [one.name for one in parameters if one.kind != one.VAR_KEYWORD]
        raise UnknownArgumentError(
            f"{workflow.__name__}() has no argument {name!r}. It takes {', '.join(own + reading)}."
        )
    return ReadOptions(**given)
