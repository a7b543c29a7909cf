"""An encoder with its adapter, as plain data that a model file or a Dask worker can take."""

import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy
import xxhash

from spsa.core.errors import InputError
from spsa.core.progress import progress
from spsa.core.vectors import unit_rows
from spsa.encoder.source import DEFAULT, Source, check_installed, locate, source_of
from spsa.encoder.wording import wording

if TYPE_CHECKING:
    from spsa.encoder.network import Checkpoint, Network

ADAPTER = Path(__file__).with_name("adapter.safetensors")
HEAD = "head"  # the adapter's (width + 1, 3) weights from a vector to logits; the bias comes last
_EXAMPLES = Path(__file__).with_name("examples.txt")
# The ridge penalty of a head that is fitted on the examples, against vectors of length one.
_EXAMPLE_PENALTY = 0.5
# What that head's answers, which lie near 0 and 1, are multiplied by to serve as logits.
_EXAMPLE_SHARPNESS = 3.5
_PIECE = 4096  # wordings whose vectors are in memory at once
_MOST_NETWORKS = 3

_networks: dict[tuple[str, str], "Network"] = {}
_opening = threading.Lock()


@dataclass(eq=False)
class Encoder:
    source: Source
    adapter: dict[str, np.ndarray]

    @classmethod
    def open(cls, choice: bool | str | os.PathLike[str] = True) -> "Encoder":
        """The default encoder with spsa's adapter, or another with a head fitted on examples."""
        source = source_of(choice)
        folder, checkpoint = _files(source)
        if checkpoint.fingerprint == DEFAULT.fingerprint:
            return cls(DEFAULT._replace(folder=source.folder), safetensors.numpy.load_file(ADAPTER))
        revision = folder.name if source.name else ""  # The cache names each folder for its commit.
        plain = cls(source._replace(revision=revision, fingerprint=checkpoint.fingerprint), {})
        return cls(plain.source, {HEAD: _head_from_examples(plain)})

    @property
    def head(self) -> np.ndarray:
        return self.adapter[HEAD].astype(float)

    @cached_property
    def _key(self) -> tuple[str, str]:
        changes = (self.adapter[name].tobytes() for name in sorted(self.adapter) if name != HEAD)
        return self.source.fingerprint, xxhash.xxh3_64_hexdigest(b"".join(changes))

    def check(self) -> None:
        """Raise the remedy if the libraries or the files cannot be had."""
        _files(self.source)

    def network(self) -> "Network":
        """Built on first use in each process, and shared by all models with this adapter."""
        with _opening:
            if self._key not in _networks:
                _, checkpoint = _files(self.source)
                from spsa.encoder.network import Network

                if len(_networks) >= _MOST_NETWORKS:
                    del _networks[next(iter(_networks))]
                _networks[self._key] = Network(checkpoint, self.adapter)
            return _networks[self._key]

    def vectors(
        self, wordings: Sequence[str], n_jobs: int | None = None, verbose: bool | None = None
    ) -> Iterator[np.ndarray]:
        """The wordings' vectors, a piece at a time. A row is NaN where the script is unknown."""
        network = self.network()
        with progress("The encoder is reading", len(wordings), verbose) as advance:
            for start in range(0, max(len(wordings), 1), _PIECE):
                yield network.vectors(wordings[start : start + _PIECE], n_jobs, advance)

    def meanings(self, texts: Sequence[str], n_jobs: int | None = None) -> np.ndarray:
        """Vectors of length one, or zero, that are close for paraphrases and translations.

        They come from the encoder without the adapter, which draws all complaints together.
        """
        pieces = Encoder(self.source, {}).vectors(list(map(wording, texts)), n_jobs)
        vectors = np.nan_to_num(np.vstack(list(pieces)))
        return unit_rows(vectors)


def _files(source: Source) -> tuple[Path, "Checkpoint"]:
    check_installed()
    from spsa.encoder.network import open_checkpoint

    folder = locate(source)
    checkpoint = open_checkpoint(folder)
    if source.fingerprint not in ("", checkpoint.fingerprint):
        raise InputError(f"The files in {folder} are not those of the encoder {source}.")
    return folder, checkpoint


def _head_from_examples(encoder: Encoder) -> np.ndarray:
    """A ridge regression on a few model-written sentences of each class."""
    lines = _EXAMPLES.read_text("utf-8").splitlines()
    examples = [line.split(" ", 1) for line in lines if not line.startswith("#")]
    targets = np.eye(3)[["-0+".index(sign) for sign, _ in examples]] - 1 / 3
    vectors = np.nan_to_num(encoder.network().vectors([text for _, text in examples]))
    centre = vectors.mean(axis=0, dtype=float)
    centred = vectors - centre
    products = centred @ centred.T
    penalty = _EXAMPLE_PENALTY * products.diagonal().mean() * np.eye(len(examples))
    weights = _EXAMPLE_SHARPNESS * centred.T @ np.linalg.solve(products + penalty, targets)
    return np.vstack([weights, -centre @ weights]).astype(np.float32)
