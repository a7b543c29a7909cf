"""The one way that kernels are compiled."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Pins a variable's type. Left to itself, Numba compiles a helper anew for each literal it is given.
int64 = cast(Callable[[Any], int], np.int64)

# Kernels stay serial and release the GIL: thread pools survive fork and joblib, prange does not.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _digest_sources() -> str:
    """A short hash that changes whenever any file of this package does."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


_SOURCES_DIGEST = _digest_sources()


def _compile(function: Function, **options: Any) -> Function:
    # Numba checks only a kernel's own file for changes, though the machine code also holds helpers
    # from other files. It names cache files after the function, so the name carries the digest.
    function.__qualname__ += f"_{_SOURCES_DIGEST}"
    try:
        compiled = numba.njit(cache=True, **_OPTIONS, **options)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        compiled = numba.njit(**_OPTIONS, **options)(function)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls."""
    return _compile(function)


def fast_kernel(function: Function) -> Function:
    """Compile a loop whose float sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "arcp", "nsz"})


def inline(function: Function) -> Function:
    """Compile a helper that only other kernels call, and that neither makes nor returns arrays."""
    return helper(function, forceinline=True)


def helper(function: Function, forceinline: bool = False) -> Function:
    """Like `inline`, for a long or rarely called helper whose copies would only slow compiling."""
    # Without the runtime, passing an array costs no atomic reference count.
    options: Any = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(forceinline=forceinline, **options)(function))


def _remove_outdated_cache(folder: Path) -> None:
    """Delete machine code of other sources. Numba keeps one cache folder per source folder."""
    for cached in folder.glob("*.nb[ic]"):
        if _SOURCES_DIGEST not in cached.name:
            with suppress(OSError):  # Another process may have deleted it, or have it open.
                cached.unlink()


class _CompileListener(event.Listener):
    """Explains the pause of a first run and tidies the cache. Loading from it raises no event."""

    told = False

    def on_start(self, compile_event: Any) -> None:
        dispatcher = compile_event.data["dispatcher"]
        if not (dispatcher.py_func.__module__ or "").startswith("spsa_kernels"):
            return
        if folder := dispatcher.stats.cache_path:
            _remove_outdated_cache(Path(folder))
        if not self.told:
            self.told = True
            logging.getLogger("spsa").warning(
                "Compiling spsa's kernels for this machine; later runs load them from a cache."
            )

    def on_end(self, compile_event: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
