"""The model file: a safetensors container of arrays with one JSON header. Never a pickle."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from spsa.core.errors import InputError
from spsa.core.files import replacing

FORMAT_VERSION = 2
# Raise this with any change that makes the same text give other tokens.
TOKENIZER = {"version": 2, "normal_form": "NFKC", "case_folded": True}

_ESTIMATORS = ("PSAClassifier", "SPSAClassifier", "OrientationScorer", "PMIScorer")


class Stored(NamedTuple):
    """A fitted model as plain data. `kind` is the name of its estimator class."""

    kind: str
    header: dict[str, Any]
    arrays: dict[str, np.ndarray]
    format: int = FORMAT_VERSION  # of the file that it was read from


def write(path: str | os.PathLike[str], stored: Stored) -> None:
    with replacing(path) as file:
        file.write(to_bytes(stored))


def to_bytes(stored: Stored) -> bytes:
    arrays = {name: np.ascontiguousarray(array) for name, array in stored.arrays.items()}
    model = json.dumps(stored.header, default=lambda value: value.tolist())
    envelope = {
        "format": FORMAT_VERSION,
        "tokenizer": TOKENIZER,
        "kind": stored.kind,
        "model": model,
        "checksum": _checksum(model, arrays),
    }
    return safetensors.numpy.save(arrays, {"spsa": json.dumps(envelope)})


def read(path: str | os.PathLike[str]) -> Stored:
    if not Path(path).is_file():
        raise InputError(f"There is no model file at {path}.")
    try:
        with safetensors.safe_open(path, "np") as file:
            envelope = json.loads((file.metadata() or {})["spsa"])
            if (
                envelope["format"] > FORMAT_VERSION
                or envelope["tokenizer"]["version"] > TOKENIZER["version"]
                or envelope["kind"] not in _ESTIMATORS
            ):
                raise InputError(f"{path} was saved by a newer spsa; upgrade to open it.")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        # Kernels index these arrays unchecked, so damage must not reach them.
        if envelope["checksum"] != _checksum(envelope["model"], arrays):
            raise InputError(f"{path} is damaged: its contents do not match their checksum.")
        return Stored(envelope["kind"], json.loads(envelope["model"]), arrays, envelope["format"])
    except (safetensors.SafetensorError, KeyError, TypeError, json.JSONDecodeError):
        with Path(path).open("rb") as raw:
            ours = b'{"spsa":' in raw.read(64)
        reason = "is truncated or damaged" if ours else "is not an spsa model file"
        raise InputError(f"{path} {reason}.") from None


def _checksum(model: str, arrays: dict[str, np.ndarray]) -> int:
    checksum = zlib.crc32(model.encode())
    for name in sorted(arrays):
        array = arrays[name]
        checksum = zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return checksum
