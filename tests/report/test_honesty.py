"""Nothing on the page misleads, and it holds nothing that its readers should not get."""

import base64
import json
import re
import zlib
from pathlib import Path

import polars as pl
import pytest

from spsa.workflows.analyze import analyze


def unpacked(report):
    """The page, and all that is compressed inside it."""
    page = report.read_text("utf-8")
    blocks = dict(re.findall(r'id="([\w-]+)-data">(.*?)</script>', page))
    layouts = {
        "reviews": json.loads(blocks["facts"])["reviews"],
        "text": json.loads(blocks["text-facts"]),
    }
    for name, facts in layouts.items():
        packed = base64.b64decode(blocks[name])
        for size in (size for *_, sizes in facts["layout"] for size in sizes):
            page += zlib.decompress(packed[:size]).decode(errors="replace")
            packed = packed[size:]
    return page


def test_kept_columns_ids_and_folders_stay_out(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = [Path("secret-client", "north.csv"), tmp_path / "secret-client" / "south.csv"]
    sources[0].parent.mkdir()
    for source in sources:
        columns = {
            "review_id": [f"secret-id-{source.stem}{at}" for at in range(3)],
            "review": [f"The {source.stem} pool was cold.", "", f"A {source.stem} bed was soft."],
            "email": [f"secret-{at}@example.com" for at in range(3)],
            "trip": ["on-business", "on-holiday", "on-holiday"],
        }
        pl.DataFrame(columns).write_csv(source)
    for at, source in enumerate([sources[0], sources]):
        analysis = analyze(
            source, f"{at}", model=demo.model_path, keep="email", filter_columns="trip"
        )
        assert "secret-id" in Path(f"{at}/reviews.csv").read_text("utf-8")
        page = unpacked(analysis.report_path)
        assert all(text in page for text in ["on-holiday", "north.csv", "pool"])
        assert "secret" not in page and tmp_path.name not in page


def test_users_text_stays_text(open_report, demo, tmp_path):
    markup = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!-- {{ 7 * 7 }}"
    frame = pl.DataFrame(
        {
            "review": [f"The pool was dirty {markup}"] * 40 + ["The pool was wonderful."] * 40,
            "rating": [5] + [1] * 39 + [5] * 40,
            "hotel": [markup] * 40 + ["__proto__"] * 40,
            markup: ["constructor", markup] * 40,
        }
    )
    choices = {"filter_columns": markup, "title": markup, "keep_duplicates": True}
    page = open_report(
        analyze(frame, tmp_path, text_columns=["review"], model=demo.model_path, **choices)
    )
    page.visit({markup: [markup]}, query="pool")
    for part in ("header", "#filters", "#showing", "#groups", "#result-groups", ".quotes.negative"):
        assert "</script><script>alert(1)" in page.text(part), part
    page.visit(query=markup)
    assert markup in page.text("#status")
    assert (len(page.texts("script:not([type])")), len(page.texts("img"))) == (1, 0)


def test_ratings_are_plain_averages_and_an_estimate_is_called_one(open_report, chain):
    page = open_report(chain)
    topic = chain.summary["complaints"][0]
    rows = dict(zip(page.texts("#topics th > bdi"), page.table("#topics").values(), strict=True))
    _, complaints, _, cost = rows[topic["topic"]]
    averages = f"rated {topic['mean_rating']:.1f}, the others {topic['others_rating']:.1f}"
    assert complaints.startswith(f"{topic['reviews']}{averages}")
    assert cost == f"−{-topic['effect_on_mean']:.3f}"
    assert page.texts("#topics thead th")[-1] == "Estimated cost"
    page.visit({"channel": ["App"]})
    assert "Estimated cost" not in page.text("#topics")  # It was made from all reviews.


@pytest.mark.parametrize(
    ("bars", "figure"),
    [
        ("#findings .meter", "parseFloat(node.nextSibling.textContent)"),
        ("#topics .meter", "Number(node.previousSibling.textContent.replace(',', ''))"),
    ],
)
def test_bars_for_complaints_and_praise_share_one_scale(open_report, chain, bars, figure):
    width = "node.firstChild.getBoundingClientRect().width"
    found = open_report(chain).each(bars, f"[{width}, {figure}, node.className]")
    assert {kind for *_, kind in found} == {"meter negative", "meter positive"}
    longest, largest, _ = max(found)
    for width, value, _ in found:
        assert width == pytest.approx(longest * value / largest, abs=1)


def test_a_period_without_reviews_is_a_gap(open_report, chain):
    page = open_report(chain)
    periods = list(page.table("#trend"))
    runs = page.each("#trend .series.negative polyline", "node.points.length")
    assert runs == [periods.index("2024-05"), len(periods) - periods.index("2024-05") - 1]


def test_thin_periods_are_pooled_in_the_chart_and_not_in_its_table(open_report, chain):
    view = {"filters": {"group": ["Hotel 3"]}}
    page = open_report(chain)
    page.visit(**view)
    assert "a point covers 2 months" in page.text("#trend .legend")
    *_, november, december = chain.overview(**view)["trend"].values()
    size = november["reviews"] + december["reviews"]
    assert page.texts("#trend .hover")[-1].startswith(f"2024-11 to 2024-12: {size} reviews")
    assert page.table("#trend")["2024-12"][0] == str(december["reviews"])


def test_reviews_without_a_date_or_a_group_are_counted_and_shown(open_report, chain):
    page, summary = open_report(chain), chain.summary
    assert (
        f"near the others: {summary['undated']['reviews']} reviews" in page.visible("#changes")[0]
    )
    assert page.table("#groups")["(none)"][0] == str(summary["ungrouped"]["reviews"])
    assert "(100 duplicates counted once)" in page.text("header")
    assert "French 30" in page.text("#languages")
    assert summary["reading"][0] in page.text("#about")


def test_it_says_why_nothing_is_listed_as_changed(open_report, chain, analysis_of):
    page = open_report(chain, "#until=2024-04-30")
    assert "No problem has risen or fallen by more than chance." in page.text("#changes")
    page.visit({"group": ["Hotel 13"]})
    assert "too few dated reviews" in page.text("#changes")
    assert "have no dates" in open_report(analysis_of(["A cold pool."])).text("#changes")


def test_withheld_shares_give_their_reason(open_report, analysis_of):
    unread = ["zxqv blorft"] * 5
    analysis = analysis_of([*unread, "Wonderful zxqv!"], hotel=["A"] * 4 + ["B"] * 2)
    page = open_report(analysis)
    assert analysis.summary["overall"]["withheld"] in page.text("#overview")
    assert page.table("#groups")["A"] == ["4", "–", "–"]
    page.visit({"group": ["A"]}, query="zxqv")
    assert "4 of 4 reviews could not be read" in page.text("#overview")
    assert not page.texts(".figures")


def test_how_far_to_trust_it_opens_in_plain_words(open_report, demo, chain):
    confusion = demo.summary["evaluation"]["confusion"]
    right = sum(row[at] for at, row in enumerate(confusion)) / sum(map(sum, confusion))
    page = open_report(demo)
    first = page.visible("#evaluation :is(p, li)")[0]
    assert first == f"A sentence's label is right about {round(10 * right)} times in 10."
    assert page.visible(".verdicts li") == demo.summary["evaluation"]["verdicts"]
    page = open_report(chain)
    assert not page.texts("#evaluation") and "has not been measured" in page.text("#about")
