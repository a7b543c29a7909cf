import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from spsa.encoder.adapted import ADAPTER, Encoder
from spsa.encoder.wording import wording

network = pytest.importorskip("spsa.encoder.network")
TEXTS = ["the room was clean .", "bad", "we did not like it , the bed was dirty", "a good pool ."]


def plain_vector(weights, ids, n_heads=4):
    """BERT in floating point, on one text."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    x = norm(x, "embeddings")
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        parts = (dense(x, f"{layer}.attention.self.{name}") for name in ("query", "key", "value"))
        heads = zip(*(np.hsplit(part, n_heads) for part in parts), strict=True)
        mixed = np.hstack([softmax(q @ k.T / q.shape[1] ** 0.5, axis=1) @ v for q, k, v in heads])
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = dense(x, f"{layer}.intermediate.dense")
        inner *= (1 + erf(inner / 2**0.5)) / 2
        x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return x.mean(axis=0)


@pytest.mark.parametrize("strength", [0, 0.5])
def test_the_int8_graph_and_its_adapter_agree_with_plain_bert(tiny, strength):
    checkpoint, weights = network.Checkpoint(tiny), load_file(tiny / "model.safetensors")
    rng, layer = np.random.default_rng(1), "encoder.layer.1.intermediate.dense"
    up, down = rng.normal(0, strength, (64, 2)), rng.normal(0, 0.2, (2, 32))
    weights[f"{layer}.weight"] += up @ down
    found = network.Network(checkpoint, {f"{layer}.up": up, f"{layer}.down": down}).run(TEXTS)
    expected = [plain_vector(weights, checkpoint.token_ids(text)) for text in TEXTS]
    np.testing.assert_allclose(found, expected, atol=0.08)


@given(st.lists(st.text("abc .é一", max_size=12), max_size=12), st.sampled_from([1, 2]))
def test_a_vector_is_the_same_alone_and_in_any_batch(tiny, texts, n_jobs):
    running = Encoder(Encoder.open(tiny).source, {}).network()
    alone = np.array([running.run([text])[0] for text in texts]).reshape(-1, 32)
    np.testing.assert_allclose(running.run(texts, n_jobs), alone, atol=1e-5)


def test_each_wording_is_read_once_and_memory_is_bounded(tiny, read, monkeypatch):
    monkeypatch.setattr(network, "_REMEMBERED_WORDINGS", 3)
    running = network.Network(network.Checkpoint(tiny), {})
    first = running.vectors(TEXTS * 2)
    np.testing.assert_array_equal(running.vectors(TEXTS[1:]), first[1:4])
    assert read == TEXTS
    running.vectors(TEXTS[:1])
    assert read == TEXTS + TEXTS[:1]


def test_of_a_long_text_the_start_and_the_end_are_read(tiny):
    checkpoint = network.Checkpoint(tiny)
    ids = checkpoint.token_ids("good " + "the " * 300 + "bad")
    assert len(ids) == network.MOST_TOKENS
    assert ids[:2] + ids[-2:] == checkpoint.token_ids("good bad")


@given(st.text(st.characters(exclude_categories=()), max_size=30))
def test_any_text_has_a_wording_that_the_tokenizer_takes(tiny, text):
    assert len(network.open_checkpoint(tiny).token_ids(wording(text))) != 2


def test_the_adapter_is_small():
    assert ADAPTER.stat().st_size < 2_000_000
