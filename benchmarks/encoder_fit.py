"""Refit the encoder's adapter, on English development sentences and rated reviews only.

The adapter is a low-rank change (LoRA, Hu et al. 2021) to the encoder's top layers, and a linear
head. The lower layers are frozen, so they run once and serve every adapter. This needs PyTorch.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save_file
from safetensors.torch import load_file
from torch.nn import functional as F

from benchmarks import data as sets
from spsa.core.classes import encode_labels
from spsa.encoder.adapted import HEAD
from spsa.encoder.network import open_checkpoint
from spsa.encoder.source import DEFAULT, locate
from spsa.encoder.wording import wording


class Source(NamedTuple):
    domain: str
    first_row: int  # the rows before it are for testing
    most: tuple[int, int, int]  # sentences taken of each class
    missed: float = 0.0  # the share of opinions that the set's labels call neutral


# `restaurant` is not here, because the German test set holds translations of its sentences.
SOURCES = {
    "hotel_dev": Source("hotel", 0, (400, 700, 900), missed=0.12),
    "dynasent": Source("yelp", 3000, (1500, 1500, 1500)),
    "dynasent_r2": Source("yelp", 0, (480, 480, 480)),
    "cebab": Source("yelp", 0, (700, 300, 700)),
    "sst": Source("movie", 3000, (1600, 1300, 1600)),
    "product": Source("product", 3000, (400, 400, 400)),
    "course": Source("course", 0, (1000, 800, 900), missed=0.12),
    "rated product": Source("product", 0, (350, 0, 350)),
}
_LONGEST_REVIEW = 140  # characters; the stars of so short a review speak for all of it
_MOST_TOKENS = 48  # longer sentences cost the most and teach the least
_FROZEN_LAYERS, _LAYERS, _HEADS = 4, 12, 12
_ADAPTED = ("attention.self.query", "attention.self.value", "intermediate.dense", "output.dense")
_RANK = 16
_GROUP, _GROUPS_PER_STEP = 6, 4  # a group's sentences are equally long, so nothing is padded
_LEARNING_RATES = {"down": 5e-4, "up": 2e-3, "head": 5e-3}
_WARM_UP = 0.08  # of the steps
_SMOOTHING = 0.03  # the share of any set's labels that are taken to be mistakes


class Group(NamedTuple):
    source: str
    states: torch.Tensor  # (sentences, tokens, width), after the frozen layers
    codes: torch.Tensor


def examples(data: Path, name: str) -> tuple[list[str], np.ndarray]:
    if name.startswith("rated "):
        texts, stars = sets.reviews(data, name.removeprefix("rated "))
        clear = [
            i for i, t in enumerate(texts) if len(t) <= _LONGEST_REVIEW and stars[i] in (1, 2, 5)
        ]
        return [texts[i] for i in clear], np.where(stars[clear] == 5, 2, 0)
    texts, labels = sets.sentences(data, name)
    start = SOURCES[name].first_row
    return list(texts[start:]), encode_labels(labels[start:])


class Bert:
    """The encoder's layers, over the tokens of several groups laid end to end."""

    def __init__(self, folder: Path) -> None:
        self.weights = load_file(folder / "model.safetensors")
        self.adapter: dict[str, torch.Tensor] = {}

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        y = F.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if f"{name}.down" in self.adapter:
            y = y.addmm_(x @ self.adapter[f"{name}.down"].T, self.adapter[f"{name}.up"].T)
        return y

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return F.layer_norm(x, x.shape[-1:], weight, bias, 1e-12)

    def embed(self, ids: torch.Tensor) -> torch.Tensor:
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        return self.norm(words[ids] + places[: ids.shape[1]] + kinds[0], "embeddings")

    def run(self, groups: list[torch.Tensor], layers: range) -> list[torch.Tensor]:
        shapes = [group.shape[:2] for group in groups]
        sizes = [n * length for n, length in shapes]
        x = torch.cat([group.flatten(0, 1) for group in groups]).float()
        for layer in layers:
            at = f"encoder.layer.{layer}"
            projected = [
                self.linear(x, f"{at}.attention.self.{name}").split(sizes)
                for name in ("query", "key", "value")
            ]
            attended = [
                F.scaled_dot_product_attention(
                    *(part.view(*shape, _HEADS, -1).transpose(1, 2) for part in parts)
                )
                .transpose(1, 2)
                .reshape(shape.numel(), -1)
                for shape, *parts in zip(shapes, *projected, strict=True)
            ]
            mixed = self.linear(torch.cat(attended), f"{at}.attention.output.dense")
            x = self.norm(x + mixed, f"{at}.attention.output")
            inner = F.gelu(self.linear(x, f"{at}.intermediate.dense"))
            x = self.norm(x + self.linear(inner, f"{at}.output.dense"), f"{at}.output")
        return [part.view(*shape, -1) for part, shape in zip(x.split(sizes), shapes, strict=True)]


@torch.no_grad()
def frozen_groups(data: Path, folder: Path, bert: Bert, name: str) -> list[Group]:
    texts, codes = examples(data, name)
    ids = [open_checkpoint(folder).token_ids(wording(text)) for text in texts]
    lengths = np.array([len(one) for one in ids])
    usable = (lengths > 0) & (lengths <= _MOST_TOKENS)
    taken = np.sort(
        np.concatenate(
            [
                np.flatnonzero((codes == code) & usable)[:most]
                for code, most in enumerate(SOURCES[name].most)
            ]
        )
    )
    groups = []
    for length in np.unique(lengths[taken]):
        rows = np.random.default_rng(0).permutation(taken[lengths[taken] == length])
        embedded = bert.embed(torch.tensor([ids[row] for row in rows]))
        for start in range(0, len(rows), 4 * _GROUP):
            part = slice(start, start + 4 * _GROUP)
            states = bert.run([embedded[part]], range(_FROZEN_LAYERS))[0].half()
            pieces = states.split(_GROUP), torch.tensor(codes[rows[part]]).long().split(_GROUP)
            groups += [Group(name, *piece) for piece in zip(*pieces, strict=True)]
    return groups


def _new_adapter(bert: Bert) -> dict[str, torch.Tensor]:
    adapter = {}
    for layer in range(_FROZEN_LAYERS, _LAYERS):
        for name in (f"encoder.layer.{layer}.{matrix}" for matrix in _ADAPTED):
            n_out, n_in = bert.weights[f"{name}.weight"].shape
            adapter[f"{name}.down"] = torch.randn(_RANK, n_in) / n_in**0.5
            adapter[f"{name}.up"] = torch.zeros(n_out, _RANK)
    adapter |= {"weight.head": torch.zeros(3, n_out), "bias.head": torch.zeros(3)}
    return {name: values.requires_grad_() for name, values in adapter.items()}


def _label_noise(source: Source) -> torch.Tensor:
    """The chance of each label, in columns, for each true class."""
    noise = torch.eye(3) * (1 - source.missed)
    noise[:, 1] += source.missed
    return noise * (1 - _SMOOTHING) + _SMOOTHING / 3


def fit(bert: Bert, groups: list[Group]) -> dict[str, np.ndarray]:
    """One pass over the groups. The head comes out as if the three classes were equally common."""
    torch.manual_seed(0)
    adapter = bert.adapter = _new_adapter(bert)
    priors, noise = {}, {}
    for name in {group.source for group in groups}:
        codes = torch.cat([group.codes for group in groups if group.source == name])
        priors[name] = (torch.bincount(codes, minlength=3) + 1).log()
        noise[name] = _label_noise(SOURCES[name])
    optimizer = torch.optim.AdamW(
        [
            {"params": [adapter[name] for name in adapter if name.endswith(kind)], "lr": rate}
            for kind, rate in _LEARNING_RATES.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )
    steps = torch.randperm(len(groups)).split(_GROUPS_PER_STEP)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / _WARM_UP, (len(steps) - step) / (1 - _WARM_UP)) / len(steps),
    )
    for step in steps:
        batch = [groups[number] for number in step]
        outputs = bert.run([group.states for group in batch], range(_FROZEN_LAYERS, _LAYERS))
        loss = torch.zeros(())
        for group, states in zip(batch, outputs, strict=True):
            logits = F.linear(states.mean(dim=1), adapter["weight.head"], adapter["bias.head"])
            chances = (logits + priors[group.source]).softmax(dim=1) @ noise[group.source]
            loss = loss + F.nll_loss(chances.log(), group.codes, reduction="sum")
        (loss / (_GROUP * _GROUPS_PER_STEP)).backward()
        torch.nn.utils.clip_grad_norm_(adapter.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    bert.adapter = {}
    fitted = {name: values.detach().half().numpy() for name, values in adapter.items()}
    fitted[HEAD] = np.vstack([fitted.pop("weight.head").T, fitted.pop("bias.head")])
    return {name: np.ascontiguousarray(values) for name, values in fitted.items()}


def refit(data: Path, paths: dict[tuple[str, ...], Path]) -> None:
    """Write an adapter to each path, fitted without the domains that are its key."""
    folder = locate(DEFAULT)
    bert = Bert(folder)
    groups = [group for name in SOURCES for group in frozen_groups(data, folder, bert, name)]
    for left_out, path in paths.items():
        kept = [group for group in groups if SOURCES[group.source].domain not in left_out]
        save_file(fit(bert, kept), path)
        print(f"Wrote {path}, fitted on {sum(len(group.codes) for group in kept):,} sentences")
