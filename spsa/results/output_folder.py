"""Putting a run's results into the user's folder: all of them or none, and over nothing of theirs.

A run writes everything into `.spsa/run-ID/`. Replacing `.spsa/manifest.json`, which names that
run and its files' checksums, is the one step that commits it. The files that users see are then
renamed into place, and if the process dies among those renames the next one finishes them.
"""

import json
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from spsa.core.errors import InputError
from spsa.core.files import replacing

FORMAT_VERSION = 2
OUTPUTS = MODEL, SENTENCES, REVIEWS, MENTIONS, GROUPS, WORKBOOK, REPORT, SUMMARY = (
    "model.spsa",
    "sentences.csv",
    "reviews.csv",
    "mentions.csv",
    "groups.csv",
    "results.xlsx",
    "report.html",
    "summary.json",
)
_BACKUPS = "earlier"
_RUN_NAME = re.compile("run-[0-9a-f]{16}")


class Run(NamedTuple):
    path: Path
    format_version: int


def current_run(folder: Path) -> Run:
    """Where the index of the last finished run is."""
    manifest = _read_manifest(folder)
    if not manifest["run"]:
        raise InputError(
            f"{folder} holds no analysis; make one with `spsa analyze FILE --out DIR`."
        )
    run = folder / ".spsa" / manifest["run"]
    if any((run / name).exists() for name in OUTPUTS):
        # If the folder is busy or read-only, the index is whole all the same.
        with suppress(OSError, InputError), _lock(folder).acquire(blocking=False):
            _finish(folder)
    return Run(run, manifest["format"])


def check_destination(folder: Path, model: Path | None = None) -> None:
    """Refuse a folder in which a result would replace something that no run wrote.

    The `model` to be reused may stand there, whoever saved it, as long as it stays the same.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; the results need a folder.")
    reused = model is not None and model.resolve() == (folder / MODEL).resolve()
    _refuse(folder, [name for name in _foreign(folder) if not (reused and name == MODEL)])
    _check_unlocked(folder)


def check_sources(folder: Path, sources: list[str]) -> None:
    """Refuse an earlier run's tables as input, as a folder or `*.csv` would sweep them in."""
    outputs = {(folder / name).resolve() for name in OUTPUTS}
    for source in sources:
        if Path(source).resolve() in outputs:
            raise InputError(f"{source} is a result of this analysis, and cannot be its input too.")


@contextmanager
def staged(folder: Path, tell: Callable[[str], None]) -> Iterator[Path]:
    """Yield a folder to write `OUTPUTS` and the index into; publish it if the block succeeds."""
    (folder / ".spsa").mkdir(parents=True, exist_ok=True)
    lock = _lock(folder)
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        tell(f"Waiting for another run that is writing to {folder}.")
        lock.acquire()
    try:
        _finish(folder)
        run = folder / ".spsa" / f"run-{secrets.token_hex(8)}"
        run.mkdir()
        try:
            yield run
            _commit(folder, run)
        finally:
            _finish(folder)  # Drops a failed run, or completes one that Ctrl-C caught renaming.
    finally:
        lock.release()


def _commit(folder: Path, run: Path) -> None:
    files = {name: _checksum(run / name) for name in OUTPUTS if (run / name).exists()}
    foreign = _foreign(folder)
    if MODEL in foreign and _checksum(folder / MODEL) == files.get(MODEL):
        foreign.remove(MODEL)
        (run / MODEL).unlink()
        del files[MODEL]
    _refuse(folder, foreign)
    _check_unlocked(folder)
    before = _read_manifest(folder)
    # A second name for each earlier output costs no space, and lets a failed rename be undone.
    (run / _BACKUPS).mkdir()
    for name in OUTPUTS:
        with suppress(OSError):
            os.link(folder / name, run / _BACKUPS / name)
    manifest = {"format": FORMAT_VERSION, "run": run.name, "files": files}
    _write_manifest(folder, manifest | {"earlier": before["files"]})
    absent = [name for name in files if not (folder / name).exists()]
    try:
        _move_into_place(folder, run)
    except InputError:
        moved = [name for name in files if not (run / name).exists()]
        if all(name in absent or (run / _BACKUPS / name).exists() for name in moved):
            _undo(folder, run, moved, before)
        raise
    if MODEL not in files and MODEL in before["files"] and MODEL not in _foreign(folder):
        (folder / MODEL).unlink(missing_ok=True)  # It did not make these results.


def _undo(folder: Path, run: Path, moved: list[str], manifest: dict[str, Any]) -> None:
    for name in moved:
        (folder / name).replace(run / name)
        with suppress(FileNotFoundError):
            (run / _BACKUPS / name).replace(folder / name)
    if manifest["run"]:
        _write_manifest(folder, manifest)
    else:
        (folder / ".spsa" / "manifest.json").unlink()


def _finish(folder: Path) -> None:
    """Move the committed run's files into place and clear away other runs. Needs the lock."""
    current = _read_manifest(folder)["run"]
    for run in (folder / ".spsa").iterdir():
        if run.name == current:
            _move_into_place(folder, run)
            shutil.rmtree(run / _BACKUPS, ignore_errors=True)
        elif _RUN_NAME.fullmatch(run.name):
            shutil.rmtree(run, ignore_errors=True)


def _move_into_place(folder: Path, run: Path) -> None:
    if waiting := [name for name in OUTPUTS if (run / name).exists()]:
        foreign = _foreign(folder)
        for name in waiting:
            if name not in foreign:
                with _explaining_locks(folder / name):
                    (run / name).replace(folder / name)


def _check_unlocked(folder: Path) -> None:
    """On Windows a file that a program has open cannot be renamed, even to its own name."""
    for name in OUTPUTS:
        with _explaining_locks(folder / name), suppress(FileNotFoundError):
            (folder / name).rename(folder / name)


@contextmanager
def _explaining_locks(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError(
            f"Cannot replace {path}. If another program has it open, close the file and try again."
        ) from None


def _foreign(folder: Path) -> list[str]:
    """The outputs' names that are taken by something else, or by an output edited since."""
    # Read first, and compared with both manifests, because another run may be committing.
    before = _read_manifest(folder)
    found = {name: _checksum(folder / name) for name in OUTPUTS}
    after = _read_manifest(folder)
    written = [before["files"], before["earlier"], after["files"], after["earlier"]]
    return [
        name
        for name, checksum in found.items()
        if checksum is not None and all(checksum != files.get(name) for files in written)
    ]


def _refuse(folder: Path, names: list[str]) -> None:
    if names:
        raise InputError(
            f"{folder} already holds {', '.join(names)}, which analyze did not write or which"
            " changed since. Nothing was replaced: move that away, or choose another folder."
        )


def _checksum(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return "not a file" if path.is_symlink() or path.exists() else None
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
        return f"{file.tell()}:{checksum:08x}"


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / ".spsa" / "manifest.json"
    if not path.is_file():
        return {"run": None, "files": {}, "earlier": {}}
    try:
        manifest = json.loads(path.read_bytes())
        newer = manifest["format"] > FORMAT_VERSION
        whole = newer or (
            _RUN_NAME.fullmatch(manifest["run"]) and {**manifest["files"], **manifest["earlier"]}
        )
    except (ValueError, KeyError, TypeError):
        newer = whole = False
    if newer:
        raise InputError(f"{folder} was written by a newer spsa; upgrade to open it.")
    if not whole:
        raise InputError(f"{path} is damaged; analyze the reviews into a new folder.")
    return dict(manifest)


def _write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    with replacing(folder / ".spsa" / "manifest.json") as file:
        file.write(json.dumps(manifest).encode())


def _lock(folder: Path) -> Any:
    from filelock import FileLock

    return FileLock(folder / ".spsa" / "lock")
