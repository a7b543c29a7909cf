"""Refusing to use polars in a forked process, where it would hang.

A forked child inherits polars' thread pool without its threads, and waits for them for ever.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

_pool_started = False
_pool_inherited = False


def check_polars_usable() -> None:
    """Call this before using polars. It raises `RuntimeError` where polars would hang."""
    global _pool_started
    if _pool_inherited:
        raise RuntimeError(
            "spsa cannot read or write tables here: this process was forked from one that had"
            " used polars, which hangs after a fork. Start the workers with"
            ' multiprocessing.get_context("spawn") or with joblib, or use threads.'
        )
    _pool_started = True


def _before_fork() -> None:
    """Notice the program's own use of polars too. Linux, where fork is usual, lists its threads."""
    global _pool_started
    if "polars" in sys.modules and not _pool_started:
        with suppress(OSError):
            for thread in Path("/proc/self/task").iterdir():
                with suppress(OSError):  # The thread has just ended.
                    _pool_started |= bool(re.match(rb"polars-\d", (thread / "comm").read_bytes()))


def _in_child() -> None:
    global _pool_inherited
    _pool_inherited = _pool_started


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
