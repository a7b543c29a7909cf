"""The S-PSA paper's Tables 1 to 3 and Figure 6, repeated at its sizes on public hotel data.

As in the paper, 240 sentences are cross-validated in five folds. So few give wide intervals, so
each fold's model is also scored on all the set's other sentences, and those decide the verdicts.
"""

import warnings
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from sklearn.model_selection import KFold

from benchmarks.data import PAPER_REVIEWS, RESULTS, DataOption, OutOption, require, sentences
from benchmarks.data import reviews as read_reviews
from benchmarks.measure import print_table
from spsa import FitWarning, PSAClassifier, Reviews, SPSAClassifier, baselines
from spsa.core.classes import CLASSES
from spsa.evaluation import bootstrap

N_SENTENCES = 240
N_FOLDS = 5
REVIEW_COUNTS = (0, 100, 250, 500, 1000, 2000, PAPER_REVIEWS)

# The paper's average F1, precision and recall.
PUBLISHED = {
    "PSA": (0.55, 0.56, 0.55),
    "Lexicon": (0.53, 0.67, 0.44),
    "SVM": (0.53, 0.51, 0.55),
    "Lexicon-SVM": (0.34, 0.32, 0.36),
    "S-PSA": (0.62, 0.61, 0.63),
    "SVM with reviews": (0.56, 0.63, 0.51),
    "S-Lexicon-SVM": (0.48, 0.52, 0.44),
    "PSA-Reviews": (0.47, 0.47, 0.47),
    "S-PSA-Sents-0": (0.55, 0.56, 0.55),
    "S-PSA-Sents-1": (0.52, 0.53, 0.52),
}
# Of Figure 6, the points that its text states.
PUBLISHED_CURVE = {0: 0.52, 1000: 0.58, PAPER_REVIEWS: 0.62}
TABLES = {
    "Table 1: labelled sentences alone": ("PSA", "Lexicon", "SVM", "Lexicon-SVM"),
    "Table 2: with the reviews": ("S-PSA", "SVM with reviews", "S-Lexicon-SVM"),
    "Table 3: the effect of noise and of reviews": (
        "PSA-Reviews",
        "S-PSA-Sents-0",
        "S-PSA-Sents-1",
        "PSA",
        "S-PSA",
    ),
}
# Each pair that the paper puts in this order.
CLAIMS = (
    ("PSA", "Lexicon"),
    ("PSA", "SVM"),
    ("PSA", "Lexicon-SVM"),
    ("S-PSA", "PSA"),
    ("S-PSA", "Lexicon"),
    ("S-PSA", "SVM with reviews"),
    ("S-PSA", "S-Lexicon-SVM"),
    ("S-PSA", "PSA-Reviews"),
    ("S-PSA", "S-PSA-Sents-0"),
    ("S-PSA", "S-PSA-Sents-1"),
    ("PSA", "PSA-Reviews"),
    ("SVM with reviews", "SVM"),
    ("S-Lexicon-SVM", "Lexicon-SVM"),
)


class Result(NamedTuple):
    """Stacks of confusion matrices (see `spsa.evaluation.bootstrap`), and the fits' doubts."""

    folds: np.ndarray
    others: np.ndarray
    doubts: str


class Experiment:
    def __init__(self, data: Path) -> None:
        self.texts, labels = sentences(data, "hotel")
        self.codes = np.array([CLASSES.index(label) for label in labels])
        self.review_texts, self.stars = read_reviews(data, "hotel", PAPER_REVIEWS)

    def run(self, estimator: Any, n_reviews: int = 0) -> Result:
        texts, stars = self.review_texts[:n_reviews], self.stars[:n_reviews]
        reviews = Reviews(texts, stars, scale=(1, 5)) if n_reviews else None
        held_out, others, doubts = np.empty(N_SENTENCES, int), [], Counter()
        for train, test in KFold(N_FOLDS, shuffle=True, random_state=0).split(held_out):
            with warnings.catch_warnings(action="ignore", category=FitWarning):
                estimator.fit(self.texts[train], self.codes[train], reviews=reviews)
            answers = estimator.predict(self.texts)
            held_out[test] = answers[test]
            others.append(answers[N_SENTENCES:])
            if report := getattr(estimator, "diagnostics_", None):
                doubts["R-hat over 1.05"] += not report.converged
                doubts["classes permuted"] += not report.chains_agree
        rows = np.arange(len(self.texts))
        return Result(
            self._confusions(rows[:N_SENTENCES], held_out),
            self._confusions(np.tile(rows[N_SENTENCES:], N_FOLDS), np.concatenate(others)),
            ", ".join(f"{doubt} in {n}" for doubt, n in doubts.items() if n),
        )

    def _confusions(self, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
        return bootstrap.resample_confusions(self.codes[rows], answers[None], rows, seed=0)[0]


def main(
    data: DataOption = None,
    out: OutOption = RESULTS,
    short: Annotated[bool, typer.Option(help="Run a tenth of the paper's sweeps.")] = False,
    jobs: Annotated[int, typer.Option(help="Threads; the scores do not depend on it.")] = -1,
) -> None:
    """Repeat the S-PSA paper's experiments, beside its own figures."""
    experiment, words = Experiment(require(data)), opinion_words(require(data))
    options = {"random_state": 0, "n_jobs": jobs, "verbose": False}
    if short:
        options |= {"burn_in": 250, "n_sweeps": 500}
    psa = PSAClassifier.paper(**options)

    def spsa(**settings: float) -> SPSAClassifier:
        return SPSAClassifier.paper(**options, **settings)

    methods = {
        "PSA": (psa, 0),
        "Lexicon": (baselines.LexiconClassifier(words), 0),
        "SVM": (baselines.SVMClassifier(), 0),
        "Lexicon-SVM": (baselines.LexiconSVMClassifier(words), 0),
        "S-PSA": (spsa(), PAPER_REVIEWS),
        "SVM with reviews": (baselines.SVMClassifier(), PAPER_REVIEWS),
        "S-Lexicon-SVM": (baselines.SLexiconSVMClassifier(words), PAPER_REVIEWS),
        "PSA-Reviews": (psa, PAPER_REVIEWS),
        "S-PSA-Sents-0": (spsa(sentence_gamma=0), 0),
        "S-PSA-Sents-1": (spsa(sentence_gamma=1), 0),
    }
    results = {name: experiment.run(*method) for name, method in methods.items()}
    print(f"3 chains of {psa.burn_in:,} + {psa.n_sweeps:,} sweeps, thinned by {psa.thin}.")
    print_tables(results, len(experiment.texts) - N_SENTENCES)

    known = {(3, PAPER_REVIEWS): "S-PSA", (3, 0): "S-PSA-Sents-1", (2, 0): "S-PSA-Sents-1"}
    curves = {
        gamma: [
            results[known[gamma, n]]
            if (gamma, n) in known
            else experiment.run(spsa(review_gamma=gamma), n)
            for n in REVIEW_COUNTS
        ]
        for gamma in (2, 3)
    }
    print_curves(curves)
    plot_curves(curves, results["PSA"], out / "paper-figure-6.png")


def opinion_words(data: Path) -> dict[str, int]:
    """Hu & Liu's lexicon."""
    return {
        line: sign
        for name, sign in (("negative", -1), ("positive", 1))
        for line in (data / "words" / f"{name}-words.txt").read_text("latin-1").splitlines()
        if line and not line.startswith(";")
    }


def paper_scores(confusions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The paper's average F1, which is the harmonic mean of the two after it."""
    precision = np.nan_to_num(bootstrap.precision(confusions)).mean(axis=-1)
    recall = np.nan_to_num(bootstrap.recall(confusions)).mean(axis=-1)
    return 2 * precision * recall / (precision + recall), precision, recall


def paper_f1(confusions: np.ndarray) -> np.ndarray:
    return paper_scores(confusions)[0]


def with_interval(scores: np.ndarray, sign: str = "") -> str:
    found = bootstrap.estimate(scores)
    return f"{found.value:{sign}.3f} ({found.low:{sign}.2f} to {found.high:{sign}.2f})"


def print_tables(results: dict[str, Result], n_others: int) -> None:
    header = ["method", "paper: F1 / P / R", "here: F1 / P / R", "macro-F1"]
    header += [f"F1 on {n_others:,} others", "macro-F1 on those", f"of {N_FOLDS} fits"]
    for title, names in TABLES.items():
        rows = [
            (
                name,
                " / ".join(f"{score:.2f}" for score in PUBLISHED[name]),
                " / ".join(f"{scores[0]:.2f}" for scores in paper_scores(results[name].folds)),
                bootstrap.macro_f1(results[name].folds)[0],
                paper_f1(results[name].others)[0],
                bootstrap.macro_f1(results[name].others)[0],
                results[name].doubts,
            )
            for name in names
        ]
        print_table(title, header, rows)

    rows = []
    for better, worse in CLAIMS:
        folds = paper_f1(results[better].folds) - paper_f1(results[worse].folds)
        others = paper_f1(results[better].others) - paper_f1(results[worse].others)
        lead = bootstrap.estimate(others)
        verdict = "holds" if lead.low > 0 else "reversed" if lead.high < 0 else "no clear gap"
        published = f"{PUBLISHED[better][0] - PUBLISHED[worse][0]:+.2f}"
        gaps = with_interval(folds, "+"), with_interval(others, "+")
        rows.append((f"{better} beats {worse}", published, *gaps, verdict))
    header = ["claim", "paper", f"on the {N_SENTENCES}", f"on {n_others:,} others", "verdict"]
    print_table("The paper's claims, as gaps in its F1 with 95% intervals", header, rows)


def print_curves(curves: dict[int, list[Result]]) -> None:
    header = ["reviews", "paper"]
    columns: list[Any] = [
        [f"{n:,}" for n in REVIEW_COUNTS],
        [str(PUBLISHED_CURVE.get(n, "")) for n in REVIEW_COUNTS],
    ]
    for gamma, curve in curves.items():
        header += [f"γ {gamma}", f"γ {gamma}, on the others"]
        columns.append([paper_f1(point.folds)[0] for point in curve])
        columns.append([paper_f1(point.others)[0] for point in curve])
    print_table("Figure 6: S-PSA's F1 by the number of reviews", header, zip(*columns, strict=True))


def plot_curves(curves: dict[int, list[Result]], psa: Result, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = {"folds": f"{N_SENTENCES} sentences, cross-validated", "others": "The other sentences"}
    for axes, (part, title) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        for gamma, curve in curves.items():
            points = [bootstrap.estimate(paper_f1(getattr(point, part))) for point in curve]
            axes.plot(REVIEW_COUNTS, [p.value for p in points], "o-", label=f"S-PSA, γ = {gamma}")
            lows, highs = [p.low for p in points], [p.high for p in points]
            axes.fill_between(REVIEW_COUNTS, lows, highs, alpha=0.15)
        axes.axhline(paper_f1(getattr(psa, part))[0], color="grey", linestyle="--", label="PSA")
        axes.plot(list(PUBLISHED_CURVE), list(PUBLISHED_CURVE.values()), "kx", label="as published")
        axes.set(title=title, xlabel="reviews")
    figure.supylabel("the paper's F1", fontsize="medium")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)
    print(f"\nThe plot, with 95% intervals, is in {path}.")
