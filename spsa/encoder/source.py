"""Where an encoder's files are: in the hub's cache, on the hub, or in a folder."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from spsa.core.errors import InputError

CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Names a folder to use in place of the hub, also for saved models and on Dask workers.
FOLDER_VARIABLE = "SPSA_ENCODER_FOLDER"
_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")


class Source(NamedTuple):
    name: str  # on the hub; empty for a model that is known only as a folder
    revision: str = ""  # its commit there
    folder: str = ""  # where the user keeps a copy, if anywhere
    fingerprint: str = ""  # of its weights, once they have been read

    def __str__(self) -> str:
        return self.name or self.folder


DEFAULT = Source(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    fingerprint="919ec2449e7b9858",
)


def check_installed() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise InputError(
            f"The encoder needs spsa's `encoder` extra. Run: pip install {' '.join(_LIBRARIES)}"
        )


def source_of(choice: bool | str | os.PathLike[str]) -> Source:
    """What the user's `encoder` argument names: True, a folder, or a model on the hub."""
    if not isinstance(choice, str | os.PathLike) or choice == DEFAULT.name:
        return DEFAULT
    path = Path(choice).expanduser()
    if path.is_dir():
        return Source("", folder=str(path.resolve()))
    # A mistyped path must not be sent to the hub as a name.
    is_name = isinstance(choice, str) and len(path.parts) == 2 and choice[0].isalnum()
    if not is_name or path.parent.exists():
        raise InputError(f"There is no folder {choice}, and a name on the hub is like owner/model.")
    return Source(str(choice))


def locate(source: Source) -> Path:
    """The folder that holds the files. Only if no folder and no cache has them are they fetched."""
    if source.folder and Path(source.folder).is_dir():
        return _complete(Path(source.folder))
    # Only a fingerprint can show that the variable's folder holds the model that is meant.
    if source.fingerprint and (stated := os.environ.get(FOLDER_VARIABLE)):
        return _complete(Path(stated))
    if not source.name:
        return _complete(Path(source.folder))
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = [
            try_to_load_from_cache(source.name, name, revision=source.revision or None)
            for name in FILES
        ]
    except ValueError:
        raise InputError(f"{source} is neither a folder nor a model's name on the hub.") from None
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    return _download(source)


def _complete(folder: Path) -> Path:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise InputError(
            f"The encoder's folder {folder} lacks {', '.join(missing)}; copy the files there, or"
            f" set {FOLDER_VARIABLE} to a folder that has them."
        )
    return folder


def _download(source: Source) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # Asking for the size first also fails at once where there is no network.
        found = get_hf_file_metadata(
            hf_hub_url(source.name, WEIGHTS, revision=source.revision or None)
        )
        print(
            f"Downloading the encoder {source} ({(found.size or 0) / 1e6:,.0f} MB, once only) into"
            f" {constants.HF_HUB_CACHE}.",
            file=sys.stderr,
        )
        paths = [hf_hub_download(source.name, n, revision=source.revision or None) for n in FILES]
    # The hub's client raises its HTTP library's errors, and that library differs by version.
    except Exception as error:
        raise InputError(
            f"The encoder {source} is not on this machine and could not be downloaded"
            f" ({type(error).__name__}); check the name and the network, or copy its"
            f" {', '.join(FILES)} into a folder and set {FOLDER_VARIABLE} to that."
        ) from error
    return Path(paths[0]).parent
