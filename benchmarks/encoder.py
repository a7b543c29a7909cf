"""The optional encoder (docs/encoder.md): accuracy, speed, a large analysis, and the refit."""

import json
import os
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
import typer
from safetensors.numpy import load_file

from benchmarks import data as sets
from benchmarks.languages import SIX
from benchmarks.measure import print_table, process_cost
from benchmarks.peers import NAMES, macro_f1
from benchmarks.quality import Protocol, calibration_error
from spsa import FitWarning, Reviews
from spsa.encoder.adapted import ADAPTER, Encoder
from spsa.encoder.source import DEFAULT
from spsa.encoder.wording import wording
from spsa.sentiment.blending import BlendedModel
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train

PARTS = ("english", "languages", "speed", "analysis", "refit")
# Hotels and products share an adapter, since each has few training sentences.
LEFT_OUT = (("hotel", "product"), ("yelp",), ("movie",))
_SPEED_ROWS = 150  # of each English set
_SAMPLE = 4000  # of the large analysis's sentences


class LeftOut(Protocol):
    """The seven-set protocol, with the tested domain left out of the adapter too."""

    def __init__(self, data: Path, folder: Path) -> None:
        super().__init__(data)
        paths = {
            domains: folder / f"without-{'-'.join(domains)}.safetensors" for domains in LEFT_OUT
        }
        if missing := {domains: path for domains, path in paths.items() if not path.exists()}:
            from benchmarks.encoder_fit import refit

            folder.mkdir(parents=True, exist_ok=True)
            refit(data, missing)
        self.encoders = {
            domain: Encoder(DEFAULT, load_file(path))
            for domains, path in paths.items()
            for domain in domains
        }

    def taught(self, name, X, y):
        fast = self.unlabelled(sets.SETS[name], sets.PAPER_REVIEWS, True)
        return BlendedModel.of(fast, self.encoders[sets.SETS[name]]).with_labels(X, y)


def _english_rows(data: Path, folder: Path):
    blended, plain = LeftOut(data, folder), Protocol(data)
    plain.unlabelled = blended.unlabelled
    for n_labels in (0, 50, 192):
        yield plain.row(f"default, {n_labels} labels", plain.ours(), n_labels)
        yield blended.row(f"with the encoder, {n_labels} labels", blended.ours(), n_labels)
    yield blended.calibration_row()
    errors = [
        calibration_error(y, blended.taught(name, [], []).score_texts(list(X)).probabilities)
        for name, (X, y) in blended.sentences.items()
    ]
    yield "expected calibration error, no labels", *errors, np.mean(errors)


def _f1(model: SentimentModel, texts: np.ndarray, labels: np.ndarray) -> float:
    return macro_f1(labels, NAMES[model.score_texts(list(texts)).codes])


def _language_rows(data: Path):
    for n_reviews in (300, sets.PAPER_REVIEWS):
        scores = []
        for name, paired in SIX.items():
            texts, labels = sets.sentences(data, name, 1000)
            reviews = sets.reviews(data, paired, n_reviews) if paired else [list(texts)]
            model = train(Settings(encoder=True, random_state=0), reviews=Reviews(*reviews))
            scores.append([_f1(model.fast, texts, labels), _f1(model, texts, labels)])
        for title, row in zip(("default", "with the encoder"), np.array(scores).T, strict=True):
            yield f"{title}, {n_reviews:,} reviews", *row, row.mean()


def _timed(job, *arguments) -> np.ndarray:
    wall, processor = time.perf_counter(), time.process_time()
    job(*arguments)
    return np.array([time.perf_counter() - wall, time.process_time() - processor])


def _speed_rows(data: Path, jobs: int):
    """Sentences a second, each seen for the first time, after a warm-up."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(jobs)
    peer = SentenceTransformer(DEFAULT.name, revision=DEFAULT.revision, device="cpu")
    encoder, every, ours = Encoder.open(), [], np.zeros(2)
    for domain in dict.fromkeys(sets.SETS.values()):
        names = [name for name in sets.SETS if sets.SETS[name] == domain]
        texts = [text for name in names for text in sets.sentences(data, name, _SPEED_ROWS)[0]]
        reviews = Reviews(*sets.reviews(data, domain, sets.PAPER_REVIEWS))
        model = BlendedModel.of(train(Settings(random_state=0), reviews=reviews), encoder)
        model.score_texts(["A warm-up.", *reviews.texts[:8]], jobs)
        ours += _timed(model.score_texts, texts, jobs)
        every += texts
    peer.encode(every[:32])
    theirs = _timed(peer.encode, every)
    for title, seconds in {
        "sentence-transformers": theirs,
        "spsa's encoder, on every sentence": _timed(encoder.network().run, every, jobs),
        "spsa with the encoder": ours,
    }.items():
        yield title, *(round(len(every) / one) for one in seconds), *(theirs / seconds)


def _analysis_rows(data: Path, jobs: int):
    """The folder's model scores any sentence just as the analysis did, close calls included."""
    texts, stars = sets.reviews(data, "hotel")
    with tempfile.TemporaryDirectory() as work:
        source, out = Path(work, "hotel.csv"), Path(work, "results")
        pl.DataFrame({"text": texts, "rating": stars}).write_csv(source)
        command = ["analyze", source, "--out", out, "--encoder", "--jobs", str(jobs)]
        before = os.times().children_user + os.times().children_system
        cost = process_cost(sys.executable, "-m", "spsa", *command)
        processor = os.times().children_user + os.times().children_system - before
        account = json.loads((out / "summary.json").read_bytes())["encoder"]
        taught = SentimentModel.load(out / "model.spsa")
        sample = pl.read_csv(out / "sentences.csv", infer_schema=False).sample(_SAMPLE, seed=0)
    wordings = list(map(wording, sample["text"]))
    allowed = _timed(taught.encoder.network().vectors, wordings, jobs) * 50_000 / _SAMPLE
    yield "seconds", round(cost.seconds)
    yield "seconds that the encoder would take for 50,000 of its sentences", round(allowed[0])
    yield "the same two in CPU time", f"{processor:.0f}, {allowed[1]:.0f}"
    yield "peak MB", round(cost.peak_mb)
    yield "sentences read", account["sentences_read"]

    models = taught.fast, BlendedModel.of(taught, taught.encoder), taught
    plain, whole, kept = (_f1(model, *sets.sentences(data, "hotel")) for model in models)
    yield "macro-F1 on the hotel set: default", plain
    yield "with the encoder", whole
    yield "as the analysis scored", kept
    yield "share of the gain kept", (kept - plain) / (whole - plain)

    # The export has no labels. The unlimited model's probabilities say what each label is worth.
    plain, whole = (model.score_texts(sample["text"].to_list(), jobs) for model in models[:2])
    given = (sample["label"].to_numpy()[:, None] == NAMES).argmax(axis=1)
    plain, whole, kept = (
        whole.probabilities[np.arange(_SAMPLE), codes][whole.evidence].mean()
        for codes in (plain.codes, whole.codes, given)
    )
    yield "share of the expected gain kept in sentences.csv", (kept - plain) / (whole - plain)


def main(
    data: sets.DataOption = None,
    part: Annotated[list[str] | None, typer.Option(help=f"Any of {', '.join(PARTS)}.")] = None,
    adapters: Annotated[
        Path, typer.Option(help="Folder of the adapters with domains left out; fitted if absent.")
    ] = sets.RESULTS,
    jobs: int = 2,
) -> None:
    """Measure the optional encoder. `--part refit` writes a new adapter into the package."""
    data, parts = sets.require(data), part or PARTS[:-1]
    warnings.simplefilter("ignore", FitWarning)
    if "refit" in parts:
        from benchmarks.encoder_fit import refit

        refit(data, {(): ADAPTER})
    if "english" in parts:
        print_table("Seven sets", ["", *sets.SETS, "mean"], _english_rows(data, adapters))
    if "languages" in parts:
        print_table("Six languages", ["", *SIX, "mean"], _language_rows(data))
    if "speed" in parts:
        header = ["sentences", "a second", "a CPU second", "ratio", "ratio by CPU time"]
        print_table(f"Speed on {jobs} cores", header, _speed_rows(data, jobs))
    if "analysis" in parts:
        print_table("40,000 hotel reviews", ["", ""], _analysis_rows(data, jobs))
