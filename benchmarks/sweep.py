"""Every feature, through Python and the command line, at every size and on awkward shapes."""

import math
import sys
import tempfile
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from benchmarks import workloads
from benchmarks.analysis import PEER as ANALYZE_PEER
from benchmarks.analysis import SPSA
from benchmarks.data import PAPER_REVIEWS, DataOption
from benchmarks.measure import ProcessCost, print_table, process_cost
from benchmarks.peers import FastText
from spsa.core.shards import thread_count

SIZES = [200, PAPER_REVIEWS, 40_000, 400_000]

# The peers as the short scripts that someone would write, importing no more than they need.
_CLEAN = r"""
import sys, fasttext, polars as pl
rows = pl.read_csv(sys.argv[1])
clean = rows["text"].str.to_lowercase().str.replace_all("\n", " ")
clean = clean.str.replace_all(r'''([.,!?;:()"'])''', " $1 ")
"""
_TRAIN_PEER = f"""{_CLEAN}
lines = "__label__" + (rows["rating"] - 3).sign().cast(pl.String) + " " + clean
open(sys.argv[2] + ".txt", "w").write("\\n".join(lines))
options = dict({dict(FastText.LEAN)}, thread={thread_count(None)})
fasttext.train_supervised(sys.argv[2] + ".txt", **options).save_model(sys.argv[2])
"""
_PREDICT_PEER = f"""{_CLEAN}
labels, _ = fasttext.load_model(sys.argv[2]).predict(clean.fill_null("").to_list())
rows.with_columns(label=pl.Series([label[0] for label in labels])).write_csv(sys.argv[3])
"""
_SEARCH_PEER = r"""
import sys, polars as pl
shares = pl.col("negative", "neutral", "positive").mean()
found = pl.scan_csv(sys.argv[1]).filter(pl.col("text").str.contains(r"(?i)\bbreakfast"))
found.group_by("row").agg(shares).select(shares).collect()
"""


class Feature(NamedTuple):
    name: str
    interface: str
    ours: tuple
    peer_name: str = ""
    peer: tuple = ()


def features(folder: Path, encoder: bool) -> list[Feature]:
    """In an order in which each finds the files that it needs."""

    def job(name: str) -> tuple:
        return sys.executable, "-m", "benchmarks.sweep_jobs", name, folder

    def python(name: str, peer: str = "") -> Feature:
        return Feature(
            name,
            "Python",
            job(name.replace(", ", "_").replace(" ", "_")),
            peer,
            job(f"{name}_peer") if peer else (),
        )

    def command(name: str, arguments: tuple, peer_name: str = "", *peer) -> Feature:
        script = peer if peer[:1] == (sys.executable,) else (sys.executable, "-c", *peer)
        return Feature(
            name, "command", (*SPSA, name.partition(",")[0], *arguments), peer_name, script
        )

    reviews, sentences, labels = (folder / f"{n}.csv" for n in ("reviews", "sentences", "labels"))
    model, theirs, out = folder / "model.spsa", folder / "fasttext.bin", folder / "analysis"
    mixed, few = folder / "mixed.csv", folder / "few.csv"
    encoded = [
        command("analyze, encoder", (few, "--model", model, "--encoder", "--out", folder / "few")),
        python("predict, encoder"),
    ]
    return [
        command("train", (reviews, "--out", model), "fastText", _TRAIN_PEER, reviews, theirs),
        python("fit", "fastText"),
        command(
            "predict",
            (model, sentences, "--out", folder / "ours.csv"),
            *("fastText", _PREDICT_PEER, sentences, theirs, folder / "theirs.csv"),
        ),
        python("predict", "fastText"),
        python("predict_towards"),
        python("explain"),
        command("lexicon", (reviews,), "LSA", *job("lexicon_peer"), "0"),
        python("lexicon", "LSA"),
        command("analyze", (reviews, "--out", out), "SVM and VADER", ANALYZE_PEER, reviews),
        python("analyze"),
        python("problems"),
        python("changes"),
        command("search, changes", (out, "--split", "2023-01")),
        python("workbook"),
        command("analyze, eight languages", (mixed, "--out", folder / "mixed")),
        python("predict, eight languages"),
        command("search", (out, "breakfast"), "polars scan", _SEARCH_PEER, out / "sentences.csv"),
        python("search", "polars scan"),
        command("evaluate", (reviews, "--labels", labels), "SVM", *job("evaluate_peer"), "0"),
        python("evaluate", "SVM"),
        python("save", "fastText"),
        python("load", "fastText"),
        *encoded * encoder,
    ]


def measure(feature: Feature, command: tuple, repeats: int) -> ProcessCost:
    if feature.interface == "Python":
        cost = process_cost(*command, str(repeats))
        return cost._replace(seconds=float(cost.printed))
    # A quick command runs again, which leaves out compiling and a cold disk.
    costs = [process_cost(*command)]
    costs += [process_cost(*command) for _ in range(repeats - 1) if costs[0].seconds < 8]
    return min(costs)


def sweep_rows(
    folders: dict[str, Path],
    only: list[str] | None,
    with_peers: set[str],
    repeats: int,
    encoder: bool = False,
):
    earlier: dict[tuple[str, str], tuple[ProcessCost, int]] = {}
    rows = []
    for title, folder in folders.items():
        size = (folder / "reviews.csv").stat().st_size
        for order, feature in enumerate(features(folder, encoder)):
            if only and feature.name not in only:
                continue
            cost = measure(feature, feature.ours, repeats)
            growth = ["", ""]
            if before := earlier.get(feature[:2]):
                # As a power law, for exactly ten times the input.
                power = 1 / math.log10(size / before[1])
                growth = [
                    f"{(a / b) ** power:.1f}x" for a, b in zip(cost[:2], before[0][:2], strict=True)
                ]
            earlier[feature[:2]] = cost, size
            versus = ["", ""]
            if feature.peer_name and title in with_peers:
                ratio = measure(feature, feature.peer, repeats).seconds / cost.seconds
                versus = [feature.peer_name, f"{ratio:.1f}x"]
            timing = f"{cost.seconds:.3g}", round(cost.peak_mb)
            rows.append((order, [*feature[:2], title, *timing, *growth, *versus]))
            print(*rows[-1][1], file=sys.stderr)
        for name in ("fasttext.bin", "copy.bin"):
            (folder / name).unlink(missing_ok=True)
    return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def main(
    data: DataOption = None,
    size: Annotated[list[int] | None, typer.Option(help="Numbers of reviews.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Features, with those they need.")] = None,
    peers_up_to: Annotated[int, typer.Option(help="Peers take long on more reviews.")] = 40_000,
    reviews: Annotated[str, typer.Option(help="The set that the reviews come from.")] = "yelp",
    repeats: Annotated[
        int, typer.Option(min=1, help="Runs of a quick job; the fastest counts.")
    ] = 3,
    encoder: Annotated[bool, typer.Option(help="Whether to try it, on one review in 200.")] = False,
    shapes: Annotated[bool, typer.Option(help="Whether to try the awkward shapes.")] = True,
) -> None:
    """Time, peak memory, growth and the ratio to the fastest peer, for every feature."""
    header = ["feature", "through", "reviews", "s", "MB", "time, per 10x", "memory, per 10x"]
    startup = min(process_cost(*SPSA, "--help") for _ in range(repeats))
    print(f"spsa --help takes {startup.seconds:.2f} s and {startup.peak_mb:.0f} MB.")
    with tempfile.TemporaryDirectory() as scratch:
        sizes = {f"{n:,}": n for n in size or SIZES}
        folders = {title: Path(scratch, str(n)) for title, n in sizes.items()}
        for title, n in sizes.items():
            workloads.write_workload(folders[title], data, *workloads.reviews(data, n, reviews))
            workloads.write_export(
                folders[title] / "mixed.csv", *workloads.in_many_languages(data, n)
            )
        with_peers = {title for title, n in sizes.items() if n <= peers_up_to}
        rows = sweep_rows(folders, only, with_peers, repeats, encoder)
        print_table("By size", [*header, "peer", "speed-up"], rows)

        rows = []
        for shape in workloads.SHAPES if shapes else ():
            folders = {f"{n:,}": Path(scratch, shape, str(n)) for n in (2000, 20_000)}
            for folder in folders.values():
                usual = workloads.reviews(data, int(folder.name), reviews)
                workloads.write_workload(folder, data, *workloads.reshaped(shape, *usual))
            found = sweep_rows(folders, ["train", "predict", "analyze"], set(), repeats)
            rows += [[shape, *row[:2], *row[3:7]] for row in found if row[5]]
        if rows:
            print_table(
                "20,000 reviews' text in other shapes", ["shape", *header[:2], *header[3:]], rows
            )
