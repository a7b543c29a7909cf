"""Checking where a command will write before it does the long work."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from spsa.core.errors import InputError


def check_destination(
    out: Path, inputs: Iterable[str | os.PathLike[str] | None], option: str = "--out"
) -> None:
    """Refuse a path that cannot be written, or that is one of the files being read."""
    if out.exists() and not out.is_file():
        kind = "a folder" if out.is_dir() else "not a regular file"
        raise InputError(f"{option} must name a file, but {out} is {kind}.")
    for source in inputs if out.exists() else ():
        with suppress(OSError):
            status = os.fstat(0) if source == "-" else Path(source or "").stat()
            if os.path.samestat(status, out.stat()):
                raise InputError(f"{option} {out} is also an input; give another name.")
    folder = out.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {out}: the folder {folder} does not exist.")
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
