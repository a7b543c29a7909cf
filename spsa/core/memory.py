"""Where arrays live: in the processor's cache, in the allocator's heap, or out of the way."""

import ctypes
import math
import mmap
import sys
import tempfile
import threading
import weakref
from contextlib import suppress

import numpy as np

_CACHE_LINE = 64  # bytes
# Smaller arrays stay in memory, so that most analyses never touch the temporary folder.
_LEAST_BYTES_SET_ASIDE = 64 << 20
_set_aside: "weakref.WeakSet[mmap.mmap]" = weakref.WeakSet()
_listing = threading.Lock()  # One thread may add to the set while another goes through it.


def reuse_buffers() -> None:
    """Once glibc has freed a buffer this large it keeps smaller ones for reuse.

    Otherwise it maps each of them afresh, and the page faults take a fifth of the time or more.
    """
    np.empty(24 << 20, np.uint8)


def aligned(rows: np.ndarray, n_rows: int | None = None) -> np.ndarray:
    """A copy, with room for `n_rows`, that starts a line of the cache so that rows span fewer."""
    shape = (len(rows) if n_rows is None else n_rows, *rows.shape[1:])
    n_bytes = math.prod(shape) * rows.itemsize
    room = np.empty(n_bytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][:n_bytes].view(rows.dtype).reshape(shape)
    copy[: len(rows)] = rows
    return copy


def set_aside(array: np.ndarray) -> np.ndarray:
    """A large array moved to a temporary file without a name, which is read as it is needed.

    Where there is no room for the file, the array stays in memory.
    """
    # Once one array has gone, the analysis is a large one and smaller arrays are worth it too.
    if array.nbytes >= _LEAST_BYTES_SET_ASIDE // (2 if _set_aside else 1):
        with suppress(OSError), tempfile.TemporaryFile() as file:
            file.write(np.ascontiguousarray(array).data)
            file.flush()
            mapped = mmap.mmap(file.fileno(), 0)
            with _listing:
                _set_aside.add(mapped)
            return np.frombuffer(mapped, array.dtype).reshape(array.shape)
    return array


def release_memory(freed: bool = True) -> None:
    """Give the system back what was read of the arrays set aside, and the memory that was `freed`.

    It does nothing unless an array is set aside. Freed memory is slow to take back, so it should
    go only at the end of a stage.
    """
    if sys.platform == "win32" or not _set_aside:
        return
    with _listing:
        listed = list(_set_aside)
    for mapped in listed:
        mapped.madvise(mmap.MADV_DONTNEED)
    if freed and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):  # Only glibc has it.
        trim(0)
