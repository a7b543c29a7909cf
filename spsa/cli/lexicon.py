"""`spsa lexicon`: a sentiment word list for one domain, from reviews with or without ratings."""

import re
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spsa.cli.options import JobsOption, SeedOption, with_read_options
from spsa.cli.terminal import printable, say
from spsa.core.errors import InputError
from spsa.tables.options import ReadOptions

if TYPE_CHECKING:
    from spsa.orientation.model import OrientationModel

ROLES = ("title", "rating")


@with_read_options(ROLES)
def command(
    reviews: Annotated[
        list[str], typer.Argument(help="Files or folders of reviews; '-' is standard input.")
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Write every word with its score and count (CSV)."),
    ] = None,
    map_path: Annotated[
        Path | None,
        typer.Option("--map", help="Draw the PCA map of the point words (.png, .svg or .pdf)."),
    ] = None,
    positive: Annotated[
        list[str] | None,
        typer.Option(help="Positive seed words, with commas between.", show_default="excellent"),
    ] = None,
    negative: Annotated[
        list[str] | None,
        typer.Option(help="Negative seed words, with commas between.", show_default="poor"),
    ] = None,
    word_ratings: Annotated[
        Path | None, typer.Option(help="Words with known scores, where zero is neutral.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="Words to print on each side.")] = 20,
    min_count: Annotated[
        int | None,
        typer.Option(min=1, help="Leave out rarer words.", show_default="2, or 5 with --paper"),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Use Kim and Shin's method, which is less accurate.")
    ] = False,
    vectors: Annotated[
        str | None,
        typer.Option(help="Word vectors to use: skipgram, glove, or a word2vec or GloVe file."),
    ] = None,
    cutoff: Annotated[
        int, typer.Option(min=1, help="With --paper, how often a point word's phrase must occur.")
    ] = 5,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    *,
    choices: ReadOptions,
) -> None:
    """Find the positive and negative words of your reviews. Ratings help, but are not needed."""
    from spsa.orientation.parameters import PAPER, OrientationParameters
    from spsa.workflows.lexicon import learn_lexicon

    given: dict[str, Any] = {
        "positive_seeds": _seeds(positive, "--positive"),
        "negative_seeds": _seeds(negative, "--negative"),
        "min_count": min_count,
        "vectors": vectors,
    }
    given = (PAPER if paper else {}) | {name: value for name, value in given.items() if value}
    model = learn_lexicon(
        reviews,
        OrientationParameters(**given, cutoff=cutoff, random_state=seed, n_jobs=jobs),
        choices=choices,
        roles=("title",) if paper else ROLES,
        word_ratings=word_ratings,
        out=out,
        map_path=map_path,
        tell=say,
    )
    _print_strongest(model, top)
    if not (out or map_path):
        say(f"--out lexicon.csv writes all {len(model.counts):,} words; --map map.png draws some.")


def _seeds(values: list[str] | None, option: str) -> list[str]:
    seeds = [seed.strip() for value in values or () for seed in re.split("[,;，、،]", value)]
    if values and not any(seeds):
        raise InputError(f"{option} needs at least one word.")
    return [seed for seed in seeds if seed]


def _print_strongest(model: "OrientationModel", top: int) -> None:
    from rich.cells import cell_len

    sides = []
    for name, rows in zip(("Positive", "Negative"), model.strongest(top), strict=True):
        words = [name, *map(printable, model.vocabulary.take(rows).words)]
        numbers = [f"{model.scores[row, 0]:+7.2f} {model.counts[row]:9,}" for row in rows]
        width = max(map(cell_len, words))
        lines = zip(words, [f"{'score':>7} {'count':>9}", *numbers], strict=True)
        sides.append([word + " " * (width - cell_len(word)) + rest for word, rest in lines])
    for left, right in zip_longest(*sides) if top else ():
        print(f"{left or ' ' * len(sides[0][0])}    {right or ''}".rstrip())
