"""Running an encoder: from wordings to vectors, in batches of one length, each wording once."""

import json
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import safetensors
import xxhash
from tokenizers import Tokenizer

from spsa.core.errors import InputError
from spsa.core.shards import thread_map
from spsa.encoder.graph import INPUT, build_graph
from spsa.encoder.source import CONFIG, TOKENIZER, WEIGHTS

MOST_TOKENS = 128  # of a longer text, the start and the end are read
_BATCH_TOKENS = 768  # larger batches are no faster, and would make Ctrl-C wait
_REMEMBERED_WORDINGS = 40_000  # about 70 MB
# A text is in a script that the encoder cannot read if this share of its tokens are unknown.
_UNKNOWN_SHARE = 1 / 3
_UNKNOWN_TOKENS = ("<unk>", "[UNK]")


class Checkpoint:
    """The files of a BERT sentence encoder. The word embeddings, most of them, stay on disk."""

    def __init__(self, folder: Path) -> None:
        try:
            self.config = json.loads((folder / CONFIG).read_bytes())
            if (self.config["model_type"], self.config["hidden_act"]) != ("bert", "gelu"):
                raise ValueError(f"it is of the type {self.config['model_type']}, not bert")
            self._file = safetensors.safe_open(folder / WEIGHTS, "np")
            self._words = self._file.get_slice("embeddings.word_embeddings.weight")
            self._places = self.weight("embeddings.position_embeddings.weight")[:MOST_TOKENS]
            self._places += self.weight("embeddings.token_type_embeddings.weight")[0]
            self.fingerprint = self._fingerprint()
            self._tokenizer = _open_tokenizer(folder / TOKENIZER)
        except Exception as error:  # The tokenizers library raises nothing more exact.
            raise InputError(
                f"{folder} does not hold a whole BERT sentence encoder: {error}"
            ) from None
        self._unknown = set(map(self._tokenizer.token_to_id, _UNKNOWN_TOKENS))

    def weight(self, name: str) -> np.ndarray:
        return self._file.get_tensor(name).astype(np.float32)

    def _fingerprint(self) -> str:
        """The same for every copy of a model, whichever library saved it."""
        digest = xxhash.xxh3_64()
        for name in sorted(self._file.keys()):
            if name.startswith("encoder."):
                digest.update(self.weight(name).data)
        return digest.hexdigest()

    def token_ids(self, wording: str) -> list[int]:
        """Nothing for a text that the encoder cannot read."""
        ids = self._tokenizer.encode(wording).ids
        if sum(one in self._unknown for one in ids) >= _UNKNOWN_SHARE * (len(ids) - 2):
            return []
        half = len(self._places) // 2
        return ids if len(ids) <= 2 * half else ids[:half] + ids[-half:]

    def embeddings(self, ids: np.ndarray) -> np.ndarray:
        """(texts, tokens, width) what goes into the first layer."""
        distinct, places = np.unique(ids, return_inverse=True)
        words = np.concatenate([self._words[one : one + 1] for one in distinct.tolist()])
        return words[places.reshape(ids.shape)] + self._places[: ids.shape[1]]


def _open_tokenizer(path: Path) -> Any:
    """Without the padding and the truncation that the file may ask for."""
    described = json.loads(path.read_bytes()) | {"padding": None, "truncation": None}
    tokenizer: Any = Tokenizer.from_str(json.dumps(described))
    # From version 1 of the library on, only a compiled tokenizer encodes.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@lru_cache(maxsize=2)
def open_checkpoint(folder: Path) -> Checkpoint:
    return Checkpoint(folder)


class Network:
    """A checkpoint with an adapter merged into its weights. Any number of threads may share one."""

    def __init__(self, checkpoint: Checkpoint, adapter: dict[str, np.ndarray]) -> None:
        def weight(name: str) -> np.ndarray:
            values, layer = checkpoint.weight(name), name.removesuffix(".weight")
            if f"{layer}.up" in adapter:
                # Exact in float64, so every machine rounds the weights to the same integers.
                up, down = (adapter[f"{layer}.{part}"].astype(float) for part in ("up", "down"))
                values += up @ down
            return values

        options = onnxruntime.SessionOptions()
        # Whole batches on spsa's own threads are faster than each batch on several.
        options.intra_op_num_threads = 1
        # The runtime's rewriting would fuse the normalisation into a kernel that is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        onnxruntime.disable_telemetry_events()
        graph = build_graph(checkpoint.config, weight)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._checkpoint = checkpoint
        self._remembered: OrderedDict[str, np.ndarray] = OrderedDict()
        self._lock = threading.Lock()

    def vectors(
        self,
        wordings: Sequence[str],
        n_jobs: int | None = None,
        advance: Callable[[float], None] = lambda _: None,
    ) -> np.ndarray:
        """(n, width), with NaN for a text that the encoder cannot read."""
        with self._lock:
            found = {one: self._remembered.get(one) for one in wordings}
        new = [one for one, vector in found.items() if vector is None]
        advance(len(wordings) - len(new))
        fresh = dict(zip(new, self.run(new, n_jobs, advance), strict=True))
        with self._lock:
            self._remembered.update(fresh)
            while len(self._remembered) > _REMEMBERED_WORDINGS:
                self._remembered.popitem(last=False)
        found.update(fresh)
        rows = np.array([found[one] for one in wordings], np.float32)
        return rows.reshape(len(wordings), self._checkpoint.config["hidden_size"])

    def run(
        self,
        wordings: Sequence[str],
        n_jobs: int | None = None,
        advance: Callable[[float], None] = lambda _: None,
    ) -> np.ndarray:
        """`vectors`, without remembering any."""
        ids = list(map(self._checkpoint.token_ids, wordings))
        by_length = defaultdict(list)
        for row, one in enumerate(ids):
            by_length[len(one)].append(row)
        advance(len(by_length.pop(0, ())))
        batches = [
            rows[start : start + _BATCH_TOKENS // length]
            for length, rows in by_length.items()
            for start in range(0, len(rows), _BATCH_TOKENS // length)
        ]

        def run_batch(rows: list[int]) -> np.ndarray:
            embeddings = self._checkpoint.embeddings(np.array([ids[row] for row in rows]))
            return self._session.run(None, {INPUT: embeddings})[0]

        vectors = np.full((len(ids), self._checkpoint.config["hidden_size"]), np.nan, np.float32)
        for rows, found in zip(batches, thread_map(run_batch, batches, n_jobs), strict=True):
            vectors[rows] = found
            advance(len(rows))
        return vectors
