"""Review collections of any size and of awkward shapes, written as files for the sweep."""

import zlib
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import data as sets
from benchmarks.analysis import write_export

MOST_REAL_REVIEWS = 40_000
SHAPES = ("very short texts", "very long texts", "huge vocabulary", "Cyrillic", "Chinese")
_CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")


def reviews(data: Path | None, n: int) -> tuple[list[str], np.ndarray]:
    """Past the real reviews, new ones recombine their sentences and bring new words."""
    texts, stars = sets.speed_reviews(data, min(n, MOST_REAL_REVIEWS))
    rng = np.random.default_rng(0)
    pools = {
        star: np.array(
            sets.split_sentences([texts[i] for i in np.flatnonzero(stars == star)]), object
        )
        for star in (np.unique(stars) if n > len(texts) else ())
    }
    more_stars = rng.choice(stars, n - len(texts))
    for number, star in enumerate(more_stars):
        sentences = pools[star][rng.integers(len(pools[star]), size=1 + rng.poisson(11))]
        texts.append(f"{sets.nonsense_word(10**6 + number // 2)} " + " ".join(sentences))
    return texts, np.concatenate([stars, more_stars])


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


def write_workload(folder: Path, data: Path | None, texts: list[str], stars: np.ndarray) -> None:
    """reviews.csv, their sentences.csv, labels.csv, and the texts as Parquet for quick set-up."""
    folder.mkdir(parents=True)
    write_export(folder / "reviews.csv", texts, stars)
    pl.DataFrame({"text": texts, "rating": stars}).write_parquet(folder / "reviews.parquet")
    pl.DataFrame({"text": sets.split_sentences(texts)}).write_csv(folder / "sentences.csv")
    sentences, labels = sets.speed_sentences(data, 240)
    pl.DataFrame({"text": list(sentences), "label": list(labels)}).write_csv(folder / "labels.csv")
