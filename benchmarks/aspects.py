"""Sentiment towards a thing, and how well topics agree with people's categories."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import polars as pl
import typer
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_mutual_info_score

import spsa
from benchmarks.data import PAPER_REVIEWS, DataOption, require, reviews, rows
from benchmarks.measure import print_table
from spsa.core.ragged import owners
from spsa.results.findings import TOPIC, findings_of

# Each set, with the reviews that its model is fitted on.
TARGET_SETS = {"restaurant": "yelp", "hotel": "hotel", "mams": "yelp"}
CATEGORY_SETS = ("restaurant", "hotel", "course")
CLUSTERS = 25

Row = dict[str, Any]


def main(
    data: DataOption = None,
    develop: Annotated[bool, typer.Option(help="Use the second halves of the sets.")] = False,
    peer: Annotated[bool, typer.Option(help="Add clusters of MiniLM vectors.")] = False,
) -> None:
    """predict_towards on mixed and other sentences, and topics against people's categories."""
    folder = require(data)

    def half(name: str) -> list[Row]:
        found = rows(folder / "aspects" / f"{name}.jsonl.gz")
        return found[len(found) // 2 :] if develop else found[: len(found) // 2]

    print_targets({name: half(name) for name in TARGET_SETS}, folder)
    print_table(
        f"Adjusted mutual information of {CLUSTERS} groups of complaints with people's categories",
        ["set", "sentences", "topics", *["MiniLM, Ward"] * peer],
        (agreement(name, half(name), peer) for name in CATEGORY_SETS),
    )


def print_targets(sets: dict[str, list[Row]], folder: Path) -> None:
    models = {
        name: spsa.SPSAClassifier(random_state=0).fit(
            reviews=spsa.Reviews(*reviews(folder, name, PAPER_REVIEWS))
        )
        for name in set(TARGET_SETS.values())
    }
    results = {name: judged(models[TARGET_SETS[name]], found) for name, found in sets.items()}
    results["all"] = pl.concat(results.values())
    kinds = ("mixed", "other", "neutral")
    print_table(
        "Share of targets that predict_towards gets right, and their number",
        ["set", "polar, in mixed sentences", "polar, in others", "neutral"],
        (
            [name, *(share(result.filter(kind=kind)["right"]) for kind in kinds)]
            for name, result in results.items()
        ),
    )


def judged(model: Any, sentences: list[Row]) -> pl.DataFrame:
    """A row per target. A mixed sentence has a positive target and a negative one."""
    pairs = []
    for row in sentences:
        opinions = [one for one in row["opinions"] if one["target"]]
        is_mixed = {"negative", "positive"} <= {one["label"] for one in opinions}
        for one in opinions:
            kind = "neutral" if one["label"] == "neutral" else "mixed" if is_mixed else "other"
            pairs.append((row["text"], one["target"], one["label"], kind))
    texts, targets, labels, kinds = map(list, zip(*pairs, strict=True))
    return pl.DataFrame({"kind": kinds, "right": model.predict_towards(texts, targets) == labels})


def share(right: pl.Series) -> str:
    return f"{right.to_numpy().mean():.3f} ({len(right):,})"


def agreement(name: str, sentences: list[Row], peer: bool) -> list[Any]:
    """On the sentences that are negative and have one category. Topics come from all of them."""
    texts = [row["text"] for row in sentences]
    chosen = [
        number
        for number, row in enumerate(sentences)
        if {one["label"] for one in row["opinions"]} == {"negative"}
        and len({one["category"] for one in row["opinions"]}) == 1
    ]
    categories = [sentences[number]["opinions"][0]["category"] for number in chosen]
    groupings = [topic_groups(texts, chosen)]
    if peer:
        from benchmarks.peers import minilm_vectors

        vectors = minilm_vectors([texts[number] for number in chosen])
        groupings.append(AgglomerativeClustering(CLUSTERS).fit_predict(vectors))
    return [name, len(chosen), *(adjusted_mutual_info_score(categories, one) for one in groupings)]


def topic_groups(texts: list[str], chosen: list[int]) -> np.ndarray:
    """Each chosen text goes to the first it names of their commonest topics, or to a last group."""
    index = spsa.analyze(pl.DataFrame({"text": texts}), keep_duplicates=True).index
    topics = findings_of(index, TOPIC)
    topics.sort(key=lambda topic: -np.isin(topic.reviews, chosen).sum())
    by_review = index.tokens.by_clause[index.clauses_by_review]
    firsts = np.full((len(texts), CLUSTERS), by_review[-1] + 1)
    firsts[:, -1] -= 1
    for group, topic in enumerate(topics[: CLUSTERS - 1]):
        starts = topic.matches.starts
        np.minimum.at(firsts[:, group], owners(by_review, starts), starts)
    return firsts[chosen].argmin(axis=1)
