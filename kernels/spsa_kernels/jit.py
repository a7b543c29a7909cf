"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

# Pins a variable's type. Left to itself, Numba compiles a helper anew for each literal it is given.
int64 = cast(Callable[[Any], int], np.int64)

# Kernels stay serial and release the GIL: thread pools survive fork and joblib, prange does not.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _QuickCache(FunctionCache):
    """Numba's cache, less its import of the whole compiler, which takes longer than a fit.

    Compiled code needs only the runtime. This reaches into Numba, hence the cap on its version.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def _compile(function: Function, **options: Any) -> Function:
    compiled: Any = numba.njit(**_OPTIONS, **options)(function)
    with suppress(RuntimeError):  # Neither the install nor the user's cache folder is writable.
        compiled._cache = _QuickCache(function)
    return compiled


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls."""
    return _compile(function)


def fast_kernel(function: Function) -> Function:
    """Compile a loop whose float sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "arcp", "nsz"})


def inline(function: Function) -> Function:
    """Compile a helper that only other kernels call, and that neither makes nor returns arrays."""
    # Without the runtime, passing an array costs no atomic reference count.
    options: Any = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**options)(function))


class _CompileNotice(event.Listener):
    """Explains the pause of a first run. Loading from the cache raises no event."""

    told = False

    def on_start(self, compile_event: Any) -> None:
        module = compile_event.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("spsa_kernels") and not self.told:
            self.told = True
            logging.getLogger("spsa").warning(
                "Compiling spsa's kernels for this machine; later runs load them from a cache."
            )

    def on_end(self, compile_event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
