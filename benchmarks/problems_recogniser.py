"""Refit the network that recognises common problems. Refit the word vectors first, if at all."""

import json

import numpy as np
import torch
from safetensors.numpy import save
from torch import nn
from torch.nn import functional

from benchmarks.data import DataOption, require
from benchmarks.problem_examples import Examples, read_examples
from benchmarks.problem_examples.real import Judgements, read_judgements, real_clauses
from benchmarks.problems_teacher import example_draws, example_problems, judged_loss, teach
from spsa.core.vectors import unit_rows
from spsa.languages.pack import load_pack, pack_codes
from spsa.results.problems.bags import english_bags
from spsa.results.problems.recogniser import SCALE, WEIGHTS, word_inputs
from spsa.results.problems.word_vectors import vectors_in
from spsa.text.patterns import role_entries
from spsa_kernels.text import roles

OWN, FEATURES, HIDDEN, GIST = 32, 640, 128, 128  # widths
STEPS, REAL_IN_BATCH, LONGEST = 14_000, 256, 30
# This share of the clauses are shown as a glossary would give them: without function words, and
# with each other word replaced by the glossaries' nearest, if that has at least this cosine.
GLOSSED, NEAR = 0.3, 0.4
# The examples are few, so they are varied. This share of their words is swapped for one of so many
# neighbours with at least this cosine, and the last share of them gets words of another clause.
SWAPPED, NEIGHBOURS, ALIKE, MIXED = 0.15, 8, 0.5, 0.2
# The teacher's view of which problems are alike is learned at this temperature, with this weight.
TEMPERATURE, SOFT = 2.0, 1.0
_PAD = -1


class Recogniser(nn.Module):
    """The twin of `spsa.results.problems.recogniser`, for rows of words that are padded."""

    def __init__(self, n_problems: int) -> None:
        super().__init__()
        vectors = vectors_in(slice(None))
        self.vectors, self.inputs = torch.tensor(vectors), torch.tensor(word_inputs(vectors))
        # What a word's vector leaves out, such as whether it means too much or too little.
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(vectors), OWN), False, sparse=True)
        self.word, self.negated = (nn.Linear(self.inputs.shape[1] + OWN, FEATURES) for _ in "12")
        self.negated.weight.data /= 10
        width = vectors.shape[1] + FEATURES + 1
        self.hidden, self.none = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, 1)
        self.direct, self.indirect = nn.Linear(width, GIST), nn.Linear(HIDDEN, GIST)
        self.problem = nn.Linear(GIST, n_problems + 1)
        # How much of each problem it was shown, from which an export's own mix is told apart.
        self.register_buffer("shares", torch.zeros(n_problems))
        self.gate = nn.Linear(HIDDEN, 1)

    def forward(self, words: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The log odds of each problem and of none, and the gate's log odds of any."""
        sizes = (words != _PAD).sum(1)
        distinct, places = words[words != _PAD].unique(return_inverse=True)
        rows, starts = distinct // 2, sizes.cumsum(0) - sizes
        inputs = self._dropped(torch.cat([self.inputs[rows], self.own(rows)], dim=1), 0.1)
        features = self.word(inputs) + (distinct % 2)[:, None] * self.negated(inputs)
        sums = functional.embedding_bag(places, self.vectors[rows], starts, mode="sum")
        highest = functional.embedding_bag(places, features, starts, mode="max").relu()
        pooled = [SCALE * functional.normalize(sums), highest, sizes.log1p()[:, None]]
        pooled = torch.cat(pooled, dim=1)
        kept = self._dropped(pooled, 0.15)
        hidden = self._dropped(self.hidden(kept).relu(), 0.1)
        odds = self.problem(self.direct(kept) + self.indirect(hidden))
        odds[:, -1:] += self.none(hidden)
        return odds, self.gate(hidden)[:, 0]

    def _dropped(self, values: torch.Tensor, share: float) -> torch.Tensor:
        return functional.dropout(values, share, self.training)


def padded_words(texts: list[str]) -> torch.Tensor:
    bags, padded = english_bags(texts), np.full((len(texts), LONGEST), _PAD)
    for row, own in zip(padded, np.split(bags.words, bags.offsets[1:-1]), strict=True):
        row[: len(own)] = own[:LONGEST]
    return torch.tensor(padded)


def glossed_words() -> torch.Tensor:
    """What each word, negated or not, would come out of a glossary as. The last is for padding."""

    def rows_of(texts: list[str]) -> np.ndarray:
        return np.unique(english_bags(texts).words // 2)

    glosses = {english for code in pack_codes() for _, english in load_pack(code).glossary}
    used = rows_of([gloss for gloss in glosses if " " not in gloss])
    directions = unit_rows(vectors_in(slice(None)))
    cosines = directions @ directions[used].T
    nearest = np.where(cosines.max(axis=1) >= NEAR, used[cosines.argmax(axis=1)], _PAD)
    grammar = {word: bits for word, bits in role_entries(load_pack("en")).items() if word.isalpha()}
    function_words = rows_of([word for word in grammar if grammar[word] & roles.FUNCTION_WORD])
    nearest[np.setdiff1d(function_words, used)] = _PAD
    nearest[rows_of(["no", "not", "never", "without"])] = rows_of(["not"])
    words = np.where(nearest[:, None] == _PAD, _PAD, 2 * nearest[:, None] + np.arange(2))
    return torch.tensor(np.append(words, _PAD))


class Variations:
    """Examples with some words swapped or added, and clauses as a glossary would give them."""

    def __init__(self, written: torch.Tensor, problems: torch.Tensor, idle: torch.Tensor) -> None:
        """`idle` holds clauses that state no problem."""
        self.written, self.problems, self.idle = written, problems, idle
        self.sizes, self.glossed = torch.bincount(problems), glossed_words()
        directions = torch.tensor(unit_rows(vectors_in(slice(None))))
        nearest = [(part @ directions.T).topk(1 + NEIGHBOURS) for part in directions.split(4000)]
        cosines, rows = map(torch.cat, zip(*nearest, strict=True))
        self.neighbours = torch.where(cosines >= ALIKE, rows, rows[:, :1])

    def of_examples(self, chosen: torch.Tensor) -> torch.Tensor:
        words, problems, half = self.written[chosen], self.problems[chosen], LONGEST // 2
        swaps = 2 * self.neighbours[words // 2, torch.randint(1 + NEIGHBOURS, words.shape)]
        words = _sometimes(SWAPPED * (words != _PAD), swaps + words % 2, words)
        ends, sizes = self.sizes.cumsum(0)[problems], self.sizes[problems]
        mates = self.written[ends - 1 - (torch.rand(len(words)) * sizes).long()]
        idle = self.idle[torch.randint(len(self.idle), (len(words),))]
        added = _sometimes(torch.full((len(words), 1), 0.5), mates, idle)[:, :half]
        mixed = torch.cat([words[:, :half], _thinned(added, 0.6)], dim=1)
        return _sometimes(torch.full((len(words), 1), MIXED), mixed, words)

    def of_any(self, words: torch.Tensor) -> torch.Tensor:
        words = _sometimes(torch.full((len(words), 1), GLOSSED), self.glossed[words], words)
        return _thinned(words, 0.04)


def _sometimes(chances: torch.Tensor, new: torch.Tensor, old: torch.Tensor) -> torch.Tensor:
    return torch.where(torch.rand(chances.shape) < chances, new, old)


def _thinned(words: torch.Tensor, share: float) -> torch.Tensor:
    return words.masked_fill(torch.rand(words.shape) < share, _PAD)


def fit(
    examples: Examples, clauses: list[str], taught: torch.Tensor, judged: Judgements
) -> Recogniser:
    """On the examples, the judgements, and what the teacher says of the examples and clauses."""
    torch.manual_seed(0)
    model, problems = Recogniser(len(examples.names)), example_problems(examples)
    written, real = padded_words(examples.clauses), padded_words(clauses)
    is_idle = taught[len(written) :, -1].float().exp()
    vary = Variations(written, problems, real[is_idle > 0.97])
    dense = [one for one in model.parameters() if one is not model.own.weight]
    rates = {
        torch.optim.AdamW(dense, weight_decay=0.1, fused=True): 4e-3,
        torch.optim.SparseAdam(model.own.parameters()): 3e-2,
    }
    schedules = [
        torch.optim.lr_scheduler.OneCycleLR(one, rate, STEPS, pct_start=0.1, cycle_momentum=False)
        for one, rate in rates.items()
    ]
    # Clauses that may state a problem teach more, so they are drawn more often.
    draws = torch.multinomial(1.3 - is_idle, STEPS * REAL_IN_BATCH, True)
    for own, some in zip(example_draws(examples, STEPS), draws.split(REAL_IN_BATCH), strict=True):
        drawn = torch.randint(len(judged.clauses), (REAL_IN_BATCH,)).numpy()
        words = torch.cat([vary.of_examples(own), real[some], real[judged.clauses[drawn]]])
        with torch.autocast("cpu", torch.bfloat16):
            odds, gates = model(vary.of_any(words))
        logs, wanted = odds.float().log_softmax(1), taught[torch.cat([own, len(written) + some])]
        of_own, of_some, of_judged = logs.split([len(own), len(some), len(drawn)])
        loss = functional.nll_loss(of_own, problems[own], reduction="sum")
        loss += judged_loss(of_judged, judged, drawn)
        loss -= (wanted[len(own) :].float().exp() * of_some).sum()
        softened = (wanted[:, :-1].float() / TEMPERATURE).softmax(1)
        loss -= SOFT * (softened * (logs[: len(wanted), :-1] / TEMPERATURE).log_softmax(1)).sum()
        stated = 1 - logs[:, -1].detach().exp()
        loss += functional.binary_cross_entropy_with_logits(gates.float(), stated, reduction="sum")
        loss.backward()
        model.shares.lerp_(functional.normalize(logs[:, :-1].detach().exp().sum(0), 1, 0), 0.002)
        for optimiser, schedule in zip(rates, schedules, strict=True):
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    return model.eval()


def save_recogniser(model: Recogniser, names: list[list[str]]) -> None:
    """The words' own numbers take eight bits, and all others sixteen."""
    weights = {name: one.numpy().astype(np.float16) for name, one in model.state_dict().items()}
    own = weights.pop("own.weight")
    step = np.abs(own).max(axis=0) / 127
    weights |= {"own": np.rint(own / step).clip(-127, 127).astype(np.int8), "own.step": step}
    WEIGHTS.write_bytes(save(weights, {"names": json.dumps(names)}))


def main(data: DataOption = None) -> None:
    """Refit the recogniser in spsa/results/problems, which takes under an hour."""
    examples, (clauses, labels) = read_examples(), real_clauses(require(data))
    judged = read_judgements(clauses, examples.names)
    taught = teach(examples, clauses, labels, judged)
    save_recogniser(fit(examples, clauses, taught, judged), examples.names)
