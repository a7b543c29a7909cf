"""Writing that leaves a file either as it was or complete."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from spsa.core.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a binary file that takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file.")
    draft = target.with_name(f".spsa-{secrets.token_hex(6)}.part")
    with naming_errors(path, draft):
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def naming_errors(name: str | os.PathLike[str], draft: Path | None = None) -> Iterator[None]:
    """Put `name` into an `OSError` that names no file, as a full disk's does, or only the draft."""
    try:
        yield
    except OSError as error:
        if error.filename is not None and str(error.filename) != str(draft):
            raise
        # NumPy and polars raise errors that have a message but no number.
        raise OSError(error.errno, error.strerror or str(error), os.fspath(name)) from error
