"""Keeps what is compiled from the packs beside the kernels' machine code, to spare later runs."""

import hashlib
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np
import safetensors.numpy
import Stemmer

from spsa.core.errors import InputError
from spsa.core.files import replacing
from spsa.languages import pack
from spsa_kernels.text.scan import scan


def cached_arrays(
    name: str, inputs: str, build: Callable[[], Sequence[np.ndarray]]
) -> Sequence[np.ndarray]:
    """The result of `build`, which may depend on the packs, this code and `inputs` alone.

    Each name has one file, which other inputs replace. The arrays hold no text but the packs' own.
    """
    folder = _cache_folder()
    if folder is None:
        return build()
    path = folder / f"{name}.arrays"
    key = hashlib.sha256((_sources() + inputs).encode(errors="replace")).hexdigest()
    with suppress(OSError, safetensors.SafetensorError), safetensors.safe_open(path, "np") as file:
        if file.metadata() == {"key": key}:
            return [file.get_tensor(str(place)) for place in range(len(file.keys()))]
    # Copies are writable, like the arrays that are read back, so kernels compile for one type.
    arrays = [np.array(array) for array in build()]
    with suppress(OSError, InputError), replacing(path) as file:
        named = {str(place): array for place, array in enumerate(arrays)}
        file.write(safetensors.numpy.save(named, {"key": key}))
    return arrays


def _cache_folder() -> Path | None:
    """Numba has already found a folder that is writable, if there is one."""
    folder = cast(Any, scan).stats.cache_path
    return Path(folder) if folder else None


@cache
def _sources() -> str:
    """Changes whenever a pack, this package, a kernel, the stemmers or Unicode's tables do."""
    files = [*Path(__file__).parent.glob("*.py"), *Path(pack.__file__).parent.rglob("*.t*")]
    stats = [(path, path.stat()) for path in [*sorted(files), Path(pack.__file__)]]
    stamps = [(path.name, stat.st_size, stat.st_mtime_ns) for path, stat in stats]
    # A kernel's name carries the digest of all their sources.
    return repr((stamps, scan.__qualname__, Stemmer.version(), unicodedata.unidata_version))
