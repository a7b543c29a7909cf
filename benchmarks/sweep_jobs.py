"""The sweep's Python jobs, each run in a process of its own so that its memory is its own.

`python -m benchmarks.sweep_jobs NAME FOLDER REPEATS` prints the job's seconds, without set-up.
Each job does its set-up and returns the work to time. Later jobs use what earlier ones saved.
"""

import sys
import warnings
from itertools import count
from pathlib import Path
from unittest import mock

import polars as pl

import spsa
from benchmarks.measure import best_seconds


def _reviews(folder: Path) -> tuple[list[str], list[float]]:
    frame = pl.read_parquet(folder / "reviews.parquet")
    return frame["text"].to_list(), frame["rating"].to_list()


def _column(path: Path, name: str = "text") -> list[str]:
    return pl.read_csv(path)[name].fill_null("").to_list()


def _fasttext(folder: Path):
    import fasttext

    from benchmarks.peers import FastText

    peer = FastText()
    peer.model = fasttext.load_model(str(folder / "fasttext.bin"))
    return peer


def fit(folder):
    texts, stars = _reviews(folder)
    return lambda: spsa.SPSAClassifier(random_state=0).fit(reviews=spsa.Reviews(texts, stars))


def fit_peer(folder):
    from benchmarks.peers import FastText

    reviews = spsa.Reviews(*_reviews(folder))
    return lambda: FastText().fit(reviews=reviews)


def predict(folder):
    model, sentences = spsa.load(folder / "model.spsa"), _column(folder / "sentences.csv")
    return lambda: model.predict(sentences)


def predict_peer(folder):
    peer, sentences = _fasttext(folder), _column(folder / "sentences.csv")
    return lambda: peer.predict(sentences)


def predict_eight_languages(folder):
    model, texts = spsa.load(folder / "mixed" / "model.spsa"), _column(folder / "mixed.csv")
    return lambda: model.predict(texts)


def predict_encoder(folder):
    """One sentence in 200. Each run takes others, since the encoder remembers what it has read."""
    model, sentences = spsa.load(folder / "few" / "model.spsa"), _column(folder / "sentences.csv")
    starts = count()
    return lambda: model.predict(sentences[next(starts) :: 200])


def predict_towards(folder):
    """Each sentence towards its longest word."""
    model, sentences = spsa.load(folder / "model.spsa"), _column(folder / "sentences.csv")
    targets = [max(text.split(), key=len, default="") for text in sentences]
    return lambda: model.predict_towards(sentences, targets)


def explain(folder):
    model, sentences = spsa.load(folder / "model.spsa"), _column(folder / "sentences.csv")
    return lambda: sum(len(model.explain(text).spans) for text in sentences[::100])


def lexicon(folder):
    texts, _ = _reviews(folder)
    return lambda: spsa.OrientationScorer().fit(texts)


def lexicon_peer(folder):
    """Document-level LSA, which is many times faster than training word vectors."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts, _ = _reviews(folder)
    return lambda: TruncatedSVD(100).fit(TfidfVectorizer(min_df=2).fit_transform(texts))


def analyze(folder):
    return lambda: spsa.analyze(folder / "reviews.csv", folder / "analysis")


def problems(folder):
    """That stage of `analyze` alone. The memory is that of a whole analysis."""
    from spsa.workflows import writing

    with mock.patch.object(writing, "find_problems", wraps=writing.find_problems) as stage:
        spsa.analyze(folder / "reviews.csv", model=folder / "model.spsa")
    return lambda: writing.find_problems(*stage.call_args.args)


def changes(folder):
    analysis = spsa.Analysis(folder / "analysis")
    return lambda: analysis.overview(split="2023-01")["changes"]


def workbook(folder):
    from spsa.report.workbook import workbook_bytes
    from spsa.results.finding_frames import workbook_sheets

    analysis = spsa.Analysis(folder / "analysis")
    return lambda: workbook_bytes(workbook_sheets(analysis.summary, analysis.groups))


def search(folder):
    analysis = spsa.Analysis(folder / "analysis")
    return lambda: spsa.search(analysis, "breakfast")


def search_peer(folder):
    """A scan of the scored sentences, already in memory; it finds no word forms or clauses."""
    scored = pl.read_csv(folder / "analysis" / "sentences.csv", infer_schema_length=None)
    matches = pl.col("text").str.contains(r"(?i)\bbreakfast")
    shares = pl.col("negative", "neutral", "positive").mean()
    return lambda: scored.filter(matches).group_by("row").agg(shares).select(shares)


def evaluate(folder):
    return lambda: spsa.evaluate(folder / "reviews.csv", folder / "labels.csv")


def evaluate_peer(folder):
    """Five folds of the fastest peer that learns from both the reviews and the labels."""
    from sklearn.model_selection import cross_val_predict

    from spsa.baselines import SVMClassifier

    X, y = (_column(folder / "labels.csv", name) for name in ("text", "label"))
    reviews = spsa.Reviews(*_reviews(folder))
    return lambda: cross_val_predict(SVMClassifier(), X, y, cv=5, params={"reviews": reviews})


def save(folder):
    model = spsa.load(folder / "model.spsa")
    return lambda: model.save(folder / "copy.spsa")


def save_peer(folder):
    peer = _fasttext(folder)
    return lambda: peer.model.save_model(str(folder / "copy.bin"))


def load(folder):
    return lambda: spsa.load(folder / "model.spsa").predict(["Good."])


def load_peer(folder):
    return lambda: _fasttext(folder).predict(["Good."])


if __name__ == "__main__":
    warnings.simplefilter("ignore", spsa.FitWarning)
    work = globals()[sys.argv[1]](Path(sys.argv[2]))
    # The first run loads modules and kernels. Next to a long job that is too little to matter.
    first, repeats = best_seconds(work, 1), int(sys.argv[3])
    print(first if first > 10 or not repeats else best_seconds(work, 1 if first > 2 else repeats))
