"""Replay the labelling loop with the public labels as answers, and time the loop and evaluate."""

import tempfile
import time
from itertools import pairwise
from typing import Annotated

import numpy as np
import polars as pl
import typer
from sklearn.metrics import f1_score

import spsa
from benchmarks import data as sets
from benchmarks import heads
from benchmarks.measure import best_seconds, print_table
from benchmarks.picking import STRATEGIES
from spsa.core.classes import CLASSES, encode_labels
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.text.corpus import tokenize

BUDGETS = (0, 25, 50, 100, 150, 200)
_LARGEST_POOL = 1000


def replay(model, texts, codes, seed):
    """(strategies, budgets) macro-F1 on the sentences outside a random pool."""
    order = np.random.default_rng(seed).permutation(len(texts))
    pool, test = np.split(order, [min(_LARGEST_POOL, 2 * len(texts) // 3)])
    test_corpus = tokenize(list(texts[test]))

    def score(rows):
        taught = model.with_labels(list(texts[rows]), codes[rows])
        return f1_score(codes[test], taught.score_documents(test_corpus).codes, average="macro")

    picks = [
        pool[pick(model, list(texts[pool]), codes[pool], BUDGETS[-1])]
        for pick in STRATEGIES.values()
    ]
    return [[score(rows[:budget]) for budget in BUDGETS] for rows in picks]


def measure_curves(data, development, n_seeds):
    """By set, (seeds, strategies, budgets). The built-in head has not seen the set's domain."""
    examples = heads.development_examples(data)
    domains = {name: pair[0] for name, pair in heads.DEVELOPMENT.items()}
    curves = {}
    for name, domain in (domains if development else sets.SETS).items():
        if development:
            texts, codes = heads.development_sentences(data, name)
        else:
            texts, labels = sets.sentences(data, name, 3000)
            codes = encode_labels(labels)
        reviews = spsa.Reviews(*sets.reviews(data, domain, sets.PAPER_REVIEWS))
        model = train(Settings(random_state=0), reviews=reviews)
        model = heads.with_weights(model, heads.fit_weights(examples, without=domain))
        texts = np.array(texts, dtype=object)
        curves[name] = np.array([replay(model, texts, codes, seed) for seed in range(n_seeds)])
    return curves


def report_curves(curves, plot):
    by_seed = np.mean(list(curves.values()), axis=0)
    means = by_seed.mean(axis=0)
    gains = by_seed - by_seed[:, :1]
    errors = gains.std(axis=0, ddof=1) / np.sqrt(len(gains))
    hundred = BUDGETS.index(100)
    print_table(
        f"Mean macro-F1 by number of labels, and the gain over random ± its standard error"
        f" ({len(by_seed)} seeds)",
        ["picks", *map(str, BUDGETS), "gain at 100", "gain at 200"],
        (
            [name, *mean, *(f"{gain[at]:+.4f} ± {error[at]:.4f}" for at in (hundred, -1))]
            for name, mean, gain, error in zip(
                STRATEGIES, means, gains.mean(axis=0), errors, strict=True
            )
        ),
    )
    print_table(
        "Are 100 picked labels worth 200 random ones?",
        ["set", "no labels", "100 random", "100 typical and informative", "200 random"],
        (
            [name, *scores.mean(axis=0)[[0, 0, 1, 0], [0, hundred, hundred, -1]]]
            for name, scores in (curves | {"mean": by_seed}).items()
        ),
    )
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, mean in zip(STRATEGIES, means, strict=True):
        axes.plot(BUDGETS, mean, marker="o", label=name)
    axes.set(xlabel="labels", ylabel=f"macro-F1, mean of {len(curves)} sets")
    axes.legend(frameon=False)
    plot.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(plot, dpi=100)
    print(f"\nWrote {plot}")


def report_speed(data):
    texts, stars = sets.speed_reviews(data, sets.PAPER_REVIEWS)
    sentences, labels = sets.speed_sentences(data, 240)
    fit = best_seconds(
        lambda: train(Settings(random_state=0), sentences, labels, spsa.Reviews(texts, stars))
    )
    evaluate = best_seconds(lambda: spsa.evaluate(spsa.Reviews(texts, stars), (sentences, labels)))
    asked = []

    def ask(question):
        asked.append(time.perf_counter())
        return CLASSES[len(asked) % 3]

    with tempfile.TemporaryDirectory() as folder:
        spsa.label(
            spsa.analyze(pl.DataFrame({"text": texts, "rating": stars}), folder), ask, count=500
        )
    waits = [after - before for before, after in pairwise(asked)]
    print_table(
        f"Speed with {len(texts):,} reviews",
        ["job", "seconds", "target"],
        [
            ["one fit, 240 labels", fit, ""],
            [f"evaluate, 240 labels ({evaluate / fit:.1f} fits)", evaluate, "under 15 fits"],
            ["next sentence, median of 500", float(np.median(waits)), "under 0.1"],
            ["next sentence, slowest of 500", max(waits), "under 0.1"],
        ],
    )


def main(
    data: sets.DataOption = None,
    out: sets.OutOption = sets.RESULTS,
    seeds: Annotated[int, typer.Option(min=2, help="Pools drawn from each set.")] = 20,
    development: Annotated[bool, typer.Option(help="Replay on the development rows.")] = False,
    curves: Annotated[bool, typer.Option(help="Replay the loop; needs the public data.")] = True,
    speed: Annotated[bool, typer.Option(help="Time the loop and evaluate.")] = True,
) -> None:
    """What picked labels are worth beside random ones, and the speed of label and evaluate."""
    if speed:
        report_speed(data)
    if curves:
        report_curves(measure_curves(sets.require(data), development, seeds), out / "labelling.png")
