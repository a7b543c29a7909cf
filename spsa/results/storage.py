"""The index on disk: a file for each array, one JSON file for the rest, and their checksums.

The names of the stored dataclasses and of their fields are part of the folder's format.
"""

import json
import mmap
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from spsa.core.files import replacing
from spsa.core.memory import release_memory
from spsa.results.columns import Category, Texts
from spsa.results.index import Clauses, FindingTable, Index, ReviewRows, Sentences, Tokens
from spsa.results.postings import Postings
from spsa.results.word_forms import WordForms

_LAYOUT, _CHECKSUMS = "index.json", "checksums.json"
_STORED_TYPES = {
    kind.__name__: kind
    for kind in (
        Index,
        ReviewRows,
        Sentences,
        Clauses,
        Tokens,
        Postings,
        FindingTable,
        WordForms,
        Category,
        Texts,
    )
}


def save_index(run: Path, index: Index, summary: dict[str, Any]) -> None:
    arrays: dict[str, np.ndarray] = {}
    layout = {"index": _describe(index, "index", arrays), "summary": summary}
    for name, array in arrays.items():
        with replacing(run / name) as file:
            np.save(file, array)
        release_memory(freed=False)
    _write_json(run / _LAYOUT, layout)
    _write_json(run / _CHECKSUMS, {name: _checksum(run / name) for name in [_LAYOUT, *arrays]})


def open_index(run: Path) -> tuple[Index, dict[str, Any]]:
    """The index and the summary. Raises ValueError if a file is not as it was written."""
    checksums = json.loads((run / _CHECKSUMS).read_bytes())

    def checked(name: str) -> Path:
        if name not in checksums or Path(name).name != name:
            raise ValueError(f"{name} has no checksum")
        if _checksum(run / name) != checksums[name]:
            raise ValueError(f"{name} does not match its checksum")
        return run / name

    def rebuild(part: dict[str, Any]) -> Any:
        if "array" in part:
            return map_array(checked(part["array"]))
        if "value" in part:
            return part["value"]
        parts = {name: rebuild(inner) for name, inner in part["parts"].items()}
        return parts if part["type"] == "dict" else _STORED_TYPES[part["type"]](**parts)

    layout = json.loads(checked(_LAYOUT).read_bytes())
    return rebuild(layout["index"]), layout["summary"]


def map_array(path: Path) -> np.ndarray:
    return np.asarray(np.load(path, mmap_mode="r"))


def _describe(value: Any, name: str, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    """`value` as JSON, in which each array is the name of a file that is added to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[f"{name}.npy"] = value
        return {"array": f"{name}.npy"}
    if is_dataclass(value):
        kind, parts = type(value).__name__, {f.name: getattr(value, f.name) for f in fields(value)}
        names = list(parts)
    elif isinstance(value, dict) and any(map(is_dataclass, value.values())):
        # These keys are the names of users' columns, which must not become names of files.
        kind, parts, names = "dict", value, list(map(str, range(len(value))))
    else:
        return {"value": value}
    return {
        "type": kind,
        "parts": {
            key: _describe(part, f"{name}.{own}", arrays)
            for (key, part), own in zip(parts.items(), names, strict=True)
        },
    }


def _write_json(path: Path, value: Any) -> None:
    with replacing(path) as file:
        file.write(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _checksum(path: Path) -> str:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return xxhash.xxh3_64_hexdigest(data)
