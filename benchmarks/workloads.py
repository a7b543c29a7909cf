"""Review collections of any size and of awkward shapes, written as files for the sweep."""

import csv
import zlib
from itertools import chain, islice
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import data as sets

MOST_REAL_REVIEWS = 40_000
SHAPES = ("very short texts", "very long texts", "huge vocabulary", "Cyrillic", "Chinese")
FILTERS = {"traveller": 4, "channel": 3, "floor": 12}  # The number of values in each.
_LANGUAGES = """hotel fr_restaurant es_hotel de_restaurant tr_hotel id_restaurant zh_restaurant
    ar_restaurant""".split()
_REVIEWS_PER_ENCODED = 200  # The encoder is some thousand times slower, and gets that much less.
_CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")


def reviews(data: Path | None, n: int, name: str = "hotel") -> tuple[list[str], np.ndarray]:
    """Past the real reviews, new ones recombine their sentences and bring new words."""
    n_real = min(n, MOST_REAL_REVIEWS)
    texts, stars = sets.reviews(data, name, n_real) if data else sets.generated_reviews(n_real)
    rng, n_real = np.random.default_rng(0), len(texts)
    more_stars, more_texts = rng.choice(stars, n - n_real), np.empty(n - n_real, object)
    for star in np.unique(more_stars):
        models, rows = np.flatnonzero(stars == star), np.flatnonzero(more_stars == star)
        pool = sets.split_sentences([texts[row] for row in models])
        lengths = 1 + rng.poisson(max(len(pool) / len(models) - 1, 0), len(rows))
        drawn = map(pool.__getitem__, rng.integers(len(pool), size=lengths.sum()).tolist())
        for row, length in zip(rows.tolist(), lengths.tolist(), strict=True):
            more_texts[row] = " ".join(
                [sets.nonsense_word(10**6 + row // 2), *islice(drawn, length)]
            )
    return [*texts, *more_texts], np.concatenate([stars, more_stars])


def in_many_languages(data: Path | None, n: int) -> tuple[list[str], np.ndarray]:
    """As many reviews in each of eight languages and three scripts, shuffled."""
    texts, stars = zip(
        *(reviews(data, -(-n // len(_LANGUAGES)), name) for name in _LANGUAGES), strict=True
    )
    every, order = list(chain(*texts)), np.random.default_rng(0).permutation(n)
    return [every[row] for row in order], np.concatenate(stars)[order]


def reshaped(shape: str, texts: list[str], stars: np.ndarray) -> tuple[list[str], np.ndarray]:
    """About the same amount of text in another shape."""
    if shape == "very short texts":
        words = [text.split() for text in texts]
        pieces = [[" ".join(w[i : i + 4]) for i in range(0, len(w), 4)] for w in words]
        return [piece for own in pieces for piece in own], np.repeat(stars, list(map(len, pieces)))
    if shape == "very long texts":
        groups = np.array_split(np.argsort(stars, kind="stable"), max(1, len(texts) // 100))
        joined = [" ".join(texts[row] for row in group) for group in groups]
        return joined, np.array([stars[group[0]] for group in groups])
    if shape == "huge vocabulary":  # Every third word belongs to just a few reviews.
        tags = [sets.nonsense_word(row // 8) for row in range(len(texts))]
        return [
            " ".join(
                tag + word if place % 3 == 0 else word for place, word in enumerate(text.split())
            )
            for tag, text in zip(tags, texts, strict=True)
        ], stars
    if shape == "Cyrillic":
        return [text.lower().translate(_CYRILLIC) for text in texts], stars
    return ["".join(map(_as_han, text.lower().split())) for text in texts], stars


def _as_han(word: str) -> str:
    code = zlib.crc32(word.strip(".,!?").encode())
    return (
        chr(0x4E00 + code % 3000) + chr(0x4E00 + code // 3000 % 3000) + "。" * (word[-1] in ".!?")
    )


def write_export(path: Path, texts: list[str], stars: np.ndarray) -> None:
    """With made-up dates, groups and three columns to filter by, so that all is computed."""
    rng = np.random.default_rng(0)
    dates = np.datetime64("2020-01-01") + rng.integers(0, 1800, len(texts)).astype("m8[D]")
    made_up = {
        name: [f"{name} {number}" for number in rng.integers(0, n_values, len(texts))]
        for name, n_values in ({"hotel": 50} | FILTERS).items()
    }
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "rating", "date", *made_up])
        writer.writerows(zip(texts, stars, dates, *made_up.values(), strict=True))


def write_workload(folder: Path, data: Path | None, texts: list[str], stars: np.ndarray) -> None:
    """reviews.csv, a few of them, their sentences, labels, and Parquet for a quick set-up."""
    folder.mkdir(parents=True)
    write_export(folder / "reviews.csv", texts, stars)
    n_few = max(len(texts) // _REVIEWS_PER_ENCODED, 1)
    write_export(folder / "few.csv", texts[:n_few], stars[:n_few])
    pl.DataFrame({"text": texts, "rating": stars}).write_parquet(folder / "reviews.parquet")
    pl.DataFrame({"text": sets.split_sentences(texts)}).write_csv(folder / "sentences.csv")
    sentences, labels = sets.speed_sentences(data, 240)
    pl.DataFrame({"text": list(sentences), "label": list(labels)}).write_csv(folder / "labels.csv")
