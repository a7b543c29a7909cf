"""What the page must show, written out from the figures that Python gives."""

import json
import re
from urllib.parse import parse_qs

import pytest

from spsa.core.classes import CLASSES
from spsa.core.phrasing import counted
from spsa.results.findings import PROBLEM, findings_of
from spsa.results.search import search


def shown(value, spec):
    return "–" if value is None or value != value else format(value, spec)


def percent(share):
    """Votes are added up in another order in the page, so an exact half may round either way."""
    return pytest.approx(100 * share, abs=0.5001)


def assert_overview(page, analysis, view):
    """Every figure above the search box. All the problems' columns must be shown."""
    figures = analysis.overview(**view)
    if not figures["overall"]["reviews"]:
        assert "No review passes" in page.text("#showing")
        assert not page.visible("#findings, #where, #search")
        return
    _assert_overall(page, analysis, view, figures["overall"])
    for key in ("problems", "strengths"):
        _assert_findings(page, key, figures[key])
    _assert_changes(page, figures)
    _assert_groups(page, analysis, view)


def _assert_overall(page, analysis, view, overall):
    shares = overall["shares"]
    expected = [
        text
        for name in (CLASSES if shares else ())
        for text in (
            f"{shares[name]['share']:.0%}",
            counted(round(shares[name]["share"] * shares["reviews"]), "review"),
        )
    ]
    assert page.texts("#overview .figures :is(b, small)") == expected
    if overall["mean_rating"] is not None:
        assert page.text(".ratings .figure b") == f"{overall['mean_rating']:.2f}"
        ratings = analysis.ratings[analysis.view(**view).chosen.reviews]
        counts = [f"{(ratings == rating).sum():,}" for rating in range(1, 6)]
        assert page.texts(".ratings li small") == counts


def _assert_findings(page, key, findings):
    parts = (
        "['h4 bdi', '.finding > b', '.details p'].map(one => node.querySelector(one).textContent)"
    )
    items = page.each(f"#{key} li", parts)
    assert {name: [share, line.split(" · elsewhere")[0]] for name, share, line in items} == {
        one["name"]: [f"{one['share']:.1%}", counted(one["reviews"], "review") + _ratings_of(one)]
        for one in findings
    }
    # The small bars have no numerals, so the figures that they are drawn from are compared.
    trends = f"viewOf(currentChoice()).figures.{key}.map(one => [one.name, one.trend])"
    assert json.loads(page.run(f"return JSON.stringify({trends})")) == [
        [one["name"], [{"name": name, **row} for name, row in one["trend"].items()]]
        for one in findings
    ]


def _ratings_of(finding):
    if None in (finding["mean_rating"], finding["others_rating"]):
        return ""
    return f" · rated {finding['mean_rating']:.1f}, the others {finding['others_rating']:.1f}"


def _assert_changes(page, figures):
    changes = figures["changes"]
    assert [text.split()[-1] for text in page.texts(".changes .flag")] == [
        one["direction"] for one in changes
    ]
    assert page.texts(".changes :is(h4 a, b, p a)") == [
        text
        for one in changes
        for text in (
            one["name"],
            f"{one['rate_before']:.1%}",
            counted(one["reviews_before"], "review"),
            f"{one['rate_after']:.1%}",
            counted(one["reviews_after"], "review"),
        )
    ]
    starts = [parse_qs(link[1:])["since"][0] for link in page.each(".changes p a", "node.hash")]
    assert starts == [day for one in changes for day in (one["since"], one["split"])]
    assert page.run("return viewOf(currentChoice()).figures.compared") == figures["compared"]
    periods = _spanned(figures["trend"], lambda row: row["reviews"])
    assert page.table("#trend") == {
        name: [f"{row['reviews']:,}", *_shares_of(row), shown(row["mean_rating"], ".2f")]
        for name, row in periods.items()
        if len(periods) > 1
    }
    undated = figures["undated"]["reviews"]
    assert (f"near the others: {counted(undated, 'review')}" in page.text("#changes")) == (
        undated > 0
    )


def _shares_of(tally):
    shares = (tally["shares"][name] for name in ("negative", "positive"))
    return [shown(share and share["share"], ".0%") for share in shares]


def _spanned(rows, size_of):
    filled = [at for at, row in enumerate(rows.values()) if size_of(row)]
    return dict(list(rows.items())[filled[0] : filled[-1] + 1]) if filled else {}


def _assert_groups(page, analysis, view):
    """The table sets the filter on the group aside, and has the rows of the chosen groups."""
    filters = dict(view["filters"])
    wanted = filters.pop("group", None)
    among_groups = analysis.view(**view | {"filters": filters})
    figures, rates = among_groups.describe(), among_groups.group_rates
    groups = figures["groups"] | {"": figures["ungrouped"]} if figures["n_groups"] > 1 else {}
    groups = {
        name: one for name, one in groups.items() if one["reviews"] and name in (wanted or groups)
    }
    codes = [analysis.index.reviews.columns["group"].names.index(name) for name in groups]
    problems = [one.name for one in findings_of(analysis.index, PROBLEM)]
    expected = {}
    for code, (name, group) in zip(codes, groups.items(), strict=True):
        cells = {
            "Reviews": f"{group['reviews']:,}",
            "Negative": _shares_of(group)[0],
            "Rating": shown(group["mean_rating"], ".2f"),
        }
        for at, problem in enumerate(problems):
            if rates.counts[codes, at].any():
                cells[problem] = f"{rates.rates[code, at]:.1%}{rates.others_rates[code, at]:.1%}"
                cells[problem] += "!" * int(rates.stands_out[code, at])
        if not rates.counts[codes].any():
            cells |= {"Sentiment": "", "Positive": _shares_of(group)[1]}
        expected |= {(name or "(none)", title): cell for title, cell in cells.items()}
    cell = """[
        node.parentNode.cells[0].textContent,
        node.closest('table').rows[0].cells[node.cellIndex].textContent,
        node.textContent + (node.querySelector('.stands-out') ? '!' : '')]"""
    assert {(row, title): text for row, title, text in page.each("#groups td", cell)} == expected
    assert sorted(page.texts(".stand-outs li")) == sorted(
        f"{name}: {one['problem']}{counted(one['reviews'], 'review')} of {group['reviews']:,}:"
        f" {one['rate']:.1%}, elsewhere {one['others_rate']:.1%}"
        for name, group in groups.items()
        for one in group.get("stands_out", ())
    )


def assert_topics(page, analysis, view):
    queries = {
        one["topic"]: one["query"]
        for one in analysis.summary["complaints"] + analysis.summary["praise"]
    }
    counts = "[...node.querySelectorAll('th > bdi, .count')].map(a => a.textContent)"
    expected = {
        name: [search(analysis, query, label=label, quotes=0, **view).reviews for label in labels]
        for name, query in queries.items()
        for labels in [(None, "negative", "positive")]
    }
    assert {name: cells for name, *cells in page.each("#topics tbody tr", counts)} == {
        name: [f"{n:,}" for n in found] for name, found in expected.items() if found[0]
    }


def assert_answer(page, analysis, query=None, **choices):
    """Every figure of the answer to a search. Returns Python's result."""
    result = search(analysis, query, **choices)
    if not result.reviews:
        assert re.search("no match|the filters hide", page.text("#status"))
        return result
    assert page.texts("#n-reviews, #n-searched, #rate") == [
        f"{result.reviews:,}",
        f"{result.reviews_searched:,}",
        f"{result.rate.share:.1%}",
    ], query
    is_felt = not (choices.get("problem") or choices.get("label"))
    assert_shares(page, result.shares, is_felt)

    def assert_rows(selector, shares, rates):
        found = page.table(selector)
        assert set(shares) <= set(found)
        for name, (_, _, rate, *felt) in found.items():
            if name in shares:
                assert rate == shown(rates[name] and rates[name].share, ".1%")
                parts = [shares[name].negative, shares[name].positive] if is_felt else []
                assert [None if one == "–" else int(one[:-1]) for one in felt] == [
                    part and percent(part.share) for part in parts
                ]

    if len(result.trend) > 1:
        assert list(page.table("#result-trend")) == list(result.trend)
        assert_rows("#result-trend", result.trend, result.trend_rates)
    if len(result.groups) > 1:
        assert_rows("#result-groups", result.groups, result.group_rates)
        is_noted = f"Without a group: {result.ungrouped:,} " in page.text("#result-groups")
        assert is_noted == (result.ungrouped > 0)
    if compared := result.comparison:
        names = page.table("#comparison")
        sides = dict(zip(names, [compared.before, compared.after], strict=True))
        rates = dict(zip(names, [compared.rate_before, compared.rate_after], strict=True))
        assert_rows("#comparison", sides, rates)
        changes = [
            compared.rate_change,
            *[compared.negative_change, compared.positive_change] * is_felt,
        ]
        lines = [line.replace("−", "-") for line in page.texts("#comparison > p")]
        assert [list(map(float, re.findall(r"-?[\d.]+", line))) for line in lines] == [
            list(map(percent, vars(change).values())) for change in changes if change
        ]
    return result


def assert_shares(page, shares, is_felt=True):
    found = [int(one) for one in re.findall(r"(\d+)%", " ".join(page.texts("#results .figure")))]
    names = CLASSES if is_felt and shares.negative else ()
    assert found == [percent(one) for name in names for one in vars(getattr(shares, name)).values()]
