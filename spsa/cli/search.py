"""`spsa search`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spsa.cli.analyze import print_findings
from spsa.cli.options import SinceOption, SplitOption, UntilOption
from spsa.cli.terminal import printable
from spsa.core.errors import InputError

if TYPE_CHECKING:
    from spsa.results.quotes import Quote
    from spsa.results.search import Comparison, SearchResult
    from spsa.results.shares import Share, Shares

_CLASSES = ("negative", "neutral", "positive")
_BAR_WIDTH = 20
_GROUPS_PRINTED = 10


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="What `spsa analyze` wrote.")],
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[QUERY]",
            help="A word or a phrase. 'wifi, internet' finds either; 'room + dirty' finds both in"
            " one sentence; '\"parking\"' finds no other form of the word.",
        ),
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option("--group", metavar="NAME", help="Only this group. Repeatable."),
    ] = None,
    filters: Annotated[
        list[str] | None,
        typer.Option(
            "--filter",
            metavar="COLUMN=VALUE",
            help="Only reviews with this language, rating or value of a filter column. Repeatable.",
        ),
    ] = None,
    problem: Annotated[
        str | None,
        typer.Option("--problem", metavar="NAME", help="Open a problem or a strength by its name."),
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(
            "--label", metavar="CLASS", help="Only negative, neutral or positive clauses."
        ),
    ] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    split: SplitOption = None,
    quotes: Annotated[int, typer.Option("--quotes", min=0, help="Quotes for each class.")] = 3,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
) -> None:
    """See what the reviews say about a word or a phrase or, without one, their problems."""
    from spsa.results.analysis import Analysis
    from spsa.results.search import search

    analysis = Analysis(folder)
    view: dict[str, Any] = {"group": group, "filters": _by_column(filters or [])}
    view |= {"since": since, "until": until, "split": split}
    if query or problem:
        text = " ".join(query) if query else None
        result = search(analysis, text, problem=problem, label=label, quotes=quotes, **view)
        print(json.dumps(result.to_dict(), indent=1)) if as_json else print_result(result)
    elif label:
        raise InputError("--label goes with a query.")
    else:
        figures = analysis.overview(**view)
        print(json.dumps(figures, indent=1)) if as_json else print_findings(figures)


def _by_column(filters: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for one in filters:
        column, equals, value = one.partition("=")
        if not equals:
            raise InputError(f"--filter takes a column and a value, as in rating=1, not {one!r}.")
        values.setdefault(column, []).append(value)
    return values


def print_result(result: "SearchResult") -> None:
    if not result.reviews:
        _line(f"No match for {result.query} in {result.reviews_searched:,} reviews.")
        if (
            " " in result.query.strip()
            and not set(result.query) & set('+,"')
            and not {"OR", "AND"} & set(result.query.split())
        ):
            _line(f"For these words in any order, search for {' + '.join(result.query.split())}")
        return
    _line(
        f"{result.query}: {result.reviews:,} of {result.reviews_searched:,} reviews"
        f" ({result.reviews / result.reviews_searched:.1%}),"
        f" {result.sentences:,} sentence{'s' * (result.sentences != 1)}"
    )
    if len(result.forms) > 1:
        _line(f"Found as {', '.join(result.forms)}")
    if unjudged := result.reviews - result.shares.reviews:
        _line(f"Left out of the shares, for want of words that the model knows: {unjudged:,}")
    if result.shares.reviews and not result.shares.negative:
        _line("That is most of them, so no shares are given.")
    if result.shares.negative:
        print()
        for name in _CLASSES:
            share = getattr(result.shares, name)
            _line(
                f"  {name:<8} {share.share:4.0%}   95% interval {share.low:.0%} to {share.high:.0%}"
            )
    if result.comparison:
        _print_comparison(result.comparison)
    if len(result.trend) > 1:
        _print_table(f"By {result.period}", result.trend, result.trend_rates)
        if result.undated:
            _line(f"  and {result.undated:,} with no date, or one far from the others")
    if len(result.groups) > 1:
        largest = dict(list(result.groups.items())[:_GROUPS_PRINTED])
        cut = f" ({len(largest)} of {len(result.groups):,})" * (len(largest) < len(result.groups))
        _print_table(f"By group{cut}", largest, result.group_rates)
        if result.ungrouped:
            _line(f"  and {result.ungrouped:,} with no group")
    for name in (*_CLASSES, "no evidence"):
        if quotes := [quote for quote in result.quotes if quote.label == name]:
            print(f"\n{name.capitalize()}")
            for quote in quotes:
                _print_quote(quote)


def _print_comparison(comparison: "Comparison") -> None:
    rows = {f"before {comparison.date}": comparison.before, "from then on": comparison.after}
    rates = dict(zip(rows, [comparison.rate_before, comparison.rate_after], strict=True))
    _print_table("Before and after", rows, rates)
    changes = {
        "Mentioned": comparison.rate_change,
        "Negative": comparison.negative_change,
        "Positive": comparison.positive_change,
    }
    for name, change in changes.items():
        if change:
            verdict = "could be chance" if change.low <= 0 <= change.high else "more than chance"
            _line(
                f"  {name} {100 * change.share:+.0f} points"
                f" ({100 * change.low:+.0f} to {100 * change.high:+.0f}): {verdict}"
            )


def _print_table(title: str, rows: "dict[str, Shares]", rates: "dict[str, Share | None]") -> None:
    names = [" ".join(name.split())[:28] for name in rows]
    width = max(len(title) - 2, *map(len, names))
    print(f"\n{title:<{width + 2}}  reviews  of all   neg   neu   pos")
    for name, (key, shares) in zip(names, rows.items(), strict=True):
        rate = f"{found.share:.1%}" if (found := rates[key]) else ""
        line = f"  {name:<{width}}  {shares.reviews:7,}{rate:>8}"
        if shares.negative:
            parts = [getattr(shares, label).share for label in _CLASSES]
            low, high = round(_BAR_WIDTH * parts[0]), round(_BAR_WIDTH * (parts[0] + parts[1]))
            bar = "-" * low + "." * (high - low) + "+" * (_BAR_WIDTH - high)
            line += "".join(f"{part:6.0%}" for part in parts) + f"  {bar}"
        _line(line)


def _print_quote(quote: "Quote") -> None:
    from spsa.results.quotes import pieces

    def marked(match: str) -> str:
        return typer.style(match, bold=True, reverse=True) if sys.stdout.isatty() else f"[{match}]"

    runs = pieces(printable(quote.text).replace("\n", " "), quote.highlights)
    typer.echo("  " + "".join(marked(text) if is_match else text for text, is_match in runs))
    rating = None if quote.rating is None else f"rated {quote.rating:g}"
    _line("      " + ", ".join(filter(None, [f"row {quote.row}", rating, quote.date, quote.group])))


def _line(text: str) -> None:
    print(printable(text).replace("\n", " "))
