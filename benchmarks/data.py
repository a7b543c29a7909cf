"""The public data sets (docs/data.md), and generated reviews for when they are absent."""

import gzip
import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

DataOption = Annotated[
    Path | None, typer.Option("--data", envvar="SPSA_DATA", help="Folder of the public data.")
]
OutOption = Annotated[Path, typer.Option("--out", help="Folder for plots.")]
RESULTS = Path("benchmark-results")

PAPER_REVIEWS = 3565
# Each sentence set, with the reviews that it pairs with.
SETS = {
    "hotel": "hotel",
    "yelp": "yelp",
    "restaurant": "yelp",
    "movie": "movie",
    "sst": "movie",
    "product": "product",
    "dynasent": "yelp",
}


def require(data: Path | None) -> Path:
    if data is None or not (data / "reviews").is_dir():
        raise typer.BadParameter("This benchmark needs the public data; see docs/data.md.")
    return data


def rows(path: Path, limit: int | None = None) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in islice(file, limit)]


def sentences(data: Path, name: str, limit: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Texts and labels, as object arrays that a permutation can index."""
    found = rows(data / "sentences" / f"{name}.jsonl.gz", limit)
    texts, labels = ([row[key] for row in found] for key in ("text", "label"))
    return np.array(texts, dtype=object), np.array(labels, dtype=object)


def reviews(data: Path, name: str, limit: int | None = None) -> tuple[list[str], np.ndarray]:
    """Texts and ratings: from 1 to 5, but 0 or 1 for games."""
    found = rows(data / "reviews" / f"{name}.jsonl.gz", limit)
    stars = np.array([row["rating"] for row in found], dtype=float)
    texts = [f"{row['pros']}\n\n{row['cons']}" if "pros" in row else row["text"] for row in found]
    return texts, np.ceil(stars / 2) if name == "movie" else stars


def protocol_split(n: int, seed: int, n_labels: int = 192) -> tuple[np.ndarray, np.ndarray]:
    order = np.random.default_rng(seed).permutation(n)
    return order[:n_labels], order[n_labels:]


def speed_reviews(data: Path | None, n: int) -> tuple[list[str], np.ndarray]:
    """The first `n` hotel reviews or, without the data, generated ones of the same shape."""
    return reviews(data, "hotel", n) if data else generated_reviews(n)


def speed_sentences(data: Path | None, n: int) -> tuple[np.ndarray, np.ndarray]:
    if data:
        return sentences(data, "hotel", n)
    texts, stars = generated_reviews(n, seed=1, mean_sentences=1)
    names = np.array(["negative", "neutral", "positive"], dtype=object)
    return np.array(texts, dtype=object), names[np.sign(stars - 3).astype(int) + 1]


def split_sentences(texts: list[str]) -> list[str]:
    from spsa.text.corpus import tokenize

    corpus = tokenize(texts)
    places = zip(corpus.sentence_documents.tolist(), corpus.sentence_spans.tolist(), strict=True)
    return [texts[document][start:end] for document, (start, end) in places]


def generated_reviews(
    n: int, seed: int = 0, mean_sentences: int = 12
) -> tuple[list[str], np.ndarray]:
    """Zipf-distributed nonsense words, some of which lean with the stars."""
    rng = np.random.default_rng(seed)
    stars = rng.choice([1.0, 2, 3, 4, 5], n, p=[0.08, 0.09, 0.12, 0.3, 0.41])
    words = np.array([nonsense_word(rank) for rank in range(200_000)], dtype=object)
    cumulative = np.cumsum((np.arange(len(words)) + 3.0) ** -1.25)
    texts = []
    for star in stars:
        lengths = 3 + rng.poisson(13, 1 + rng.poisson(mean_sentences - 1))
        ranks = np.searchsorted(cumulative, rng.random(lengths.sum()) * cumulative[-1])
        leaning = rng.random(len(ranks)) < 0.08
        ranks[leaning] = ranks[leaning] // 2 * 2 + (rng.random(leaning.sum()) < star / 5.5)
        parts = np.split(words[ranks], np.cumsum(lengths)[:-1])
        texts.append(" ".join(" ".join(part).capitalize() + "." for part in parts))
    return texts, stars


def nonsense_word(number: int) -> str:
    word = ""
    while number or not word:
        number, syllable = divmod(number, 70)
        word += "bdfgklmnprstvz"[syllable // 5] + "aeiou"[syllable % 5]
    return word
