"""`spsa train`: fit a model to rated reviews and, if there are any, labelled sentences."""

from pathlib import Path
from typing import Annotated

import typer

from spsa.cli.options import (
    EncoderFromOption,
    EncoderOption,
    JobsOption,
    LabelsOption,
    LanguageOption,
    SchedulerOption,
    SeedOption,
    WordListOption,
    with_read_options,
)
from spsa.cli.terminal import say
from spsa.core.errors import InputError
from spsa.tables.destination import check_destination
from spsa.tables.options import ReadOptions

ROLES = ("title", "rating")


@with_read_options(ROLES)
def command(
    reviews: Annotated[
        list[str], typer.Argument(help="Files or folders of reviews; '-' is standard input.")
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="MODEL", help="The model file to write.")
    ],
    labels: LabelsOption = None,
    paper: Annotated[
        bool,
        typer.Option("--paper", help="Fit S-PSA exactly as published, which is less accurate."),
    ] = False,
    word_lists: WordListOption = None,
    language: LanguageOption = None,
    encoder: EncoderOption = False,
    encoder_from: EncoderFromOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    *,
    choices: ReadOptions,
) -> None:
    """Learn sentence sentiment from reviews and their ratings, and save the model."""
    check_destination(out, [*reviews, labels, *(word_lists or ())])
    _check_replaceable(out)
    if paper and word_lists:
        raise InputError("The published model uses no word list; leave out --paper or --word-list.")

    from spsa.sentiment.reviews import Reviews
    from spsa.sentiment.settings import Settings, check_settings
    from spsa.sentiment.sides import ratings_run_backwards
    from spsa.sentiment.training import train
    from spsa.tables.labels import read_labels
    from spsa.tables.reviews import describe_partitions, read_reviews
    from spsa.tables.word_lists import read_word_list

    lists = [read_word_list(path) for path in word_lists or ()]
    settings = Settings.paper() if paper else Settings(word_lists=lists or True)
    settings.random_state, settings.n_jobs = seed, jobs
    settings.language = language
    check_settings(settings)
    settings.encoder = encoder_from or encoder
    sentences = codes = None
    if labels is not None:
        labelled = read_labels(labels)
        say(labelled.describe())
        sentences, codes = labelled.texts, labelled.codes
    if scheduler is None:
        table = read_reviews(reviews, choices, ROLES).distinct()
        if not paper and ratings_run_backwards(Reviews.from_table(table), language):
            table = table.with_reversed_ratings()
        say(table.describe())
        model = train(settings, sentences, codes, Reviews.from_table(table))
    else:
        from spsa.cluster.connection import connect
        from spsa.cluster.files import cluster_partitions, read_on_workers

        with connect(scheduler, jobs) as client:
            found = cluster_partitions(client, reviews, choices, ROLES)
            rated = read_on_workers(client, found, choices)
            say(f"The workers read {rated.count:,} reviews with text.")
            say("\n".join(f"  {line}" for line in describe_partitions(found, ROLES)))
            model = train(settings, sentences, codes, rated)
    model.save(out)
    say(f"Saved the model to {out}.")


def _check_replaceable(out: Path) -> None:
    if out.exists() and out.stat().st_size:
        from spsa.core import model_file

        try:
            model_file.read(out)
        except InputError as error:
            raise InputError(f"{error} It was left as it is; give another --out.") from None
