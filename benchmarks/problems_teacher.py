"""The recogniser's teacher: a sentence encoder with a head, which labels the unjudged clauses."""

from functools import cache

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import nn
from torch.nn import functional

from benchmarks.problem_examples import Examples
from benchmarks.problem_examples.real import Judgements

ENCODER = "sentence-transformers/all-mpnet-base-v2"
STEPS, BATCH, OTHERS_IN_BATCH = 2000, 384, 100
NAME_WEIGHT = 4.0  # A problem's names are its commonest wordings, so they are shown more often.
# How firmly an unjudged negative, neutral and positive clause is taken to state no problem.
PRESUMPTIONS = (0.1, 0.35, 4.0)


class Head(nn.Module):
    """A direction for each problem, and a hidden layer for the many ways of stating none."""

    def __init__(self, centres: torch.Tensor) -> None:
        super().__init__()
        self.directions = nn.Parameter(centres)
        self.biases = nn.Parameter(torch.zeros(len(centres)))
        self.none = nn.Sequential(
            nn.Linear(centres.shape[1], 384), nn.ReLU(), nn.Dropout(0.2), nn.Linear(384, 1)
        )

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        vectors = 20 * functional.dropout(vectors, 0.1, self.training)
        problems = vectors @ self.directions.T + self.biases
        return torch.cat([problems, 8 + 3 * self.none(vectors)], dim=1)


@cache
def load_encoder() -> SentenceTransformer:
    return SentenceTransformer(ENCODER).to(torch.bfloat16)


def encode(texts: list[str]) -> np.ndarray:
    return load_encoder().encode(texts, batch_size=128, convert_to_tensor=True).float().numpy()


def example_problems(examples: Examples) -> torch.Tensor:
    """The problem of each of the examples' clauses, or the number of problems for none."""
    sizes = [*map(len, examples.statements), len(examples.others)]
    return torch.tensor(np.repeat(np.arange(len(sizes)), sizes))


def example_draws(examples: Examples, steps: int) -> torch.Tensor:
    """For each step, a batch of clauses that state a problem and some that state none."""
    weights = [
        NAME_WEIGHT if place < len(names) else 1.0
        for names, own in zip(examples.names, examples.statements, strict=True)
        for place in range(len(own))
    ]
    stating = torch.multinomial(torch.tensor(weights), steps * BATCH, True).view(steps, BATCH)
    others = len(weights) + torch.randint(len(examples.others), (steps, OTHERS_IN_BATCH))
    return torch.cat([stating, others], dim=1)


def judged_loss(logs: torch.Tensor, judged: Judgements, drawn: np.ndarray) -> torch.Tensor:
    """A clause that was judged not to state one problem may state any other."""
    own = logs.gather(1, torch.tensor(judged.problems[drawn, None]))[:, 0]
    others = torch.log1p(-own.exp().clamp(max=0.999))
    return -torch.where(torch.tensor(judged.agree[drawn]), own, others).sum()


def teach(
    examples: Examples, clauses: list[str], labels: np.ndarray, judged: Judgements
) -> torch.Tensor:
    """The log probabilities of each problem and of none, for the examples and then the clauses."""
    torch.manual_seed(0)
    problems = example_problems(examples)
    vectors = torch.tensor(encode(examples.clauses + clauses), dtype=torch.float32)
    written, real = functional.normalize(vectors - vectors.mean(dim=0)).tensor_split(
        [len(problems)]
    )
    sums = torch.zeros(len(examples.names) + 1, real.shape[1]).index_add(0, problems, written)
    head = Head(functional.normalize(sums[:-1]))
    presumptions = torch.tensor(PRESUMPTIONS)[labels.astype(int)]
    presumptions[judged.clauses[judged.agree]] = 0
    optimiser = torch.optim.AdamW(head.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, STEPS)
    for own in example_draws(examples, STEPS):
        some = torch.randint(len(real), (BATCH,))
        drawn = torch.randint(len(judged.clauses), (BATCH,)).numpy()
        with torch.autocast("cpu", torch.bfloat16):
            odds = head(torch.cat([written[own], real[some], real[judged.clauses[drawn]]]))
        of_own, of_some, of_judged = odds.float().log_softmax(1).split([len(own), BATCH, BATCH])
        loss = functional.nll_loss(of_own, problems[own], reduction="sum")
        # This loss has a ceiling, since some of these clauses do state a problem.
        loss -= (presumptions[some] * torch.log(of_some[:, -1].exp() + 0.05)).sum()
        (loss + judged_loss(of_judged, judged, drawn)).backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    with torch.no_grad():
        parts = torch.cat([written, real]).split(8192)
        return torch.cat([head.eval()(part).log_softmax(1).half() for part in parts])
