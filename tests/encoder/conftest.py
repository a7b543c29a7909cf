"""The real encoder where it can be had, and a tiny random one that needs no download."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

import spsa
from spsa.encoder.adapted import Encoder

GOOD = ["Lovely staff and a great pool.", "The bed was clean and comfortable.", "Tasty breakfast."]
BAD = ["Dirty room and rude staff.", "The bed was awful.", "A terrible, cold breakfast."]
WORDS = "the a was and is it room bed staff pool we not good bad clean dirty in of to i . ,".split()


@pytest.fixture(scope="session")
def reviews():
    return spsa.Reviews((GOOD + BAD) * 10, ([5] * 3 + [1] * 3) * 10)


@pytest.fixture(scope="session")
def encoder():
    try:
        return Encoder.open()
    except spsa.InputError as error:
        if "could not be downloaded" not in str(error) and "extra" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def model(encoder, reviews):
    return spsa.SPSAClassifier(encoder=True, random_state=0).fit(reviews=reviews)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a BERT with two layers and random weights."""
    pytest.importorskip("onnxruntime")
    folder, rng, width = tmp_path_factory.mktemp("tiny"), np.random.default_rng(0), 32
    letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    pieces = dict.fromkeys(["[UNK]", "[CLS]", "[SEP]", *WORDS, *letters])
    pieces = [*pieces, *(f"##{letter}" for letter in letters)]
    model = {"type": "WordPiece", "vocab": {piece: i for i, piece in enumerate(pieces)}}
    model |= {"unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "truncation": {"max_length": 9, "strategy": "LongestFirst", "stride": 0},
        "model": model | {"max_input_chars_per_word": 100},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 2], "cls": ["[CLS]", 1]},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))

    sizes = {"word": len(pieces), "position": 128, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": rng.normal(size=(size, width))
        for name, size in sizes.items()
    }
    dense = {f"attention.self.{name}": (width, width) for name in ("query", "key", "value")}
    dense |= {"attention.output.dense": (width, width), "output.dense": (width, 64)}
    dense |= {"intermediate.dense": (64, width)}
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, shape in dense.items():
            weights[f"{layer}.{name}.weight"] = rng.normal(size=shape) / shape[1] ** 0.5
            weights[f"{layer}.{name}.bias"] = rng.normal(0, 0.3, shape[0])
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = rng.normal(1, 0.2, width)
        weights[f"{name}.LayerNorm.bias"] = rng.normal(0, 0.2, width)
    save_file({name: w.astype("f4") for name, w in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"hidden_size": width, "num_hidden_layers": 2, "num_attention_heads": 4}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.fixture
def read(monkeypatch):
    """Every wording that goes through a network from now on."""
    pytest.importorskip("onnxruntime")
    from spsa.encoder.network import Network

    wordings, run = [], Network.run

    def recording(network, new, *arguments):
        wordings.extend(new)
        return run(network, new, *arguments)

    monkeypatch.setattr(Network, "run", recording)
    return wordings
