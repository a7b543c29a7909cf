"""Moving about the page: counts that open their reviews, filters, sorting, the address and Back."""

import re

import numpy as np
import pytest

from spsa.core.classes import CLASSES
from spsa.results.findings import problem_named
from tests.report.expected import assert_answer


def test_every_count_opens_that_many_reviews(open_report, chain):
    page = open_report(chain, "#by.channel=App")
    kinds = [
        "#overview a",
        "#problems .details a",
        "#strengths .details a",
        ".changes p a",
        ".stand-outs .source a",
        "#groups .number a",
        "#topics .number a",
        "#topics .opinions .count a",
    ]
    for kind in kinds:
        links = page.each(kind, "[node.textContent, node.hash]")
        assert links, kind
        for text, address in links[:2]:
            page.run("location.hash = arguments[0]", address)
            page.wait_for("document.body.dataset.shows === location.hash")
            opened = page.texts("#n-reviews") or ["0"]
            assert opened == text.split()[:1], (kind, address)
            page.back()


def test_a_problem_opens_exactly_its_reviews(open_report, chain):
    page = open_report(chain)
    problem = chain.summary["problems"][0]
    page.click("#problems .details a")
    assert_answer(page, chain, problem=problem["name"])
    assert page.run("return document.activeElement.id") == "search"
    page.run(
        "const more = document.querySelector('.quotes button'); while (!more.hidden) more.click()"
    )
    rows = [int(re.search(r"row\s(\d+)", text)[1]) for text in page.texts(".quotes summary")]
    reviews = problem_named(chain.index, problem["name"]).reviews
    assert sorted(rows) == chain.source_rows[reviews].tolist()


def test_a_cell_of_the_groups_opens_its_reviews(open_report, chain):
    page = open_report(chain)
    (stand_out,) = chain.summary["groups"]["Hotel 3"]["stands_out"]
    page.click("#groups .stands-out")
    assert page.number("#n-reviews") == stand_out["reviews"]
    assert "Hotel 3" in page.text("#status")


def test_choosing_a_group_gives_its_own_list_beside_the_others(open_report, chain):
    page = open_report(chain)
    page.click(".stand-outs b a")
    group = chain.summary["groups"]["Hotel 3"]
    (stand_out,) = group["stands_out"]
    assert f"Showing {group['reviews']} of 2,400 reviews · hotel: Hotel 3" in page.text("#showing")
    first = page.texts("#problems li")[0]
    assert first.startswith(f"{stand_out['problem']}stands out{stand_out['rate']:.1%}")
    assert f"elsewhere {stand_out['others_rate']:.1%}" in first
    assert list(page.table("#groups")) == ["Hotel 3"]
    others = ~chain.view(group="Hotel 3").chosen.reviews
    votes = np.bincount(chain.index.reviews.labels[others])[:3]
    shares = (f"{vote / votes.sum():.0%} {name}" for vote, name in zip(votes, CLASSES, strict=True))
    assert page.texts(".elsewhere") == [
        f"Elsewhere, in {others.sum():,} reviews: {', '.join(shares)}.",
        f"Elsewhere: {np.nanmean(chain.ratings[others]):.2f}.",
    ]


@pytest.fixture(scope="module")
def with_own_topics(analyze_chain):
    unheard = {f"Unheard {letter}": [f"submarine{letter}"] for letter in "abcdefghij"}
    return analyze_chain(topics={"Sleep": ["bed"], "People": ["staff"], **unheard})


def test_the_users_own_topics_all_show_with_their_added_words(open_report, with_own_topics):
    page = open_report(with_own_topics)
    own = with_own_topics.summary["own_topics"]
    assert any(topic["added_words"] for topic in own)
    assert len(page.visible("#topics tbody tr")) == len(own) == 12
    rows = page.each(
        "#topics tbody tr",
        "[...node.querySelectorAll('th bdi, .count')].map(one => one.textContent)",
    )
    assert {name: rest for name, *rest in rows} == {
        topic["topic"]: topic["added_words"]
        + [f"{topic[key]:,}" for key in ("mentions", "complaints", "praise")]
        for topic in own
    }


def test_the_groups_come_worst_first_and_sort_by_any_heading(open_report, chain):
    page = open_report(chain)

    def column(at):
        rows = list(page.table("#groups").items())
        # Two hotels have too few reviews to rank, and some reviews have none.
        assert {name for name, _ in rows[12:]} == {"Hotel 13", "Hotel 14", "(none)"}
        return [float(re.match(r"[\d.]+", cells[at])[0]) for _, cells in rows[:12]]

    assert page.text("#groups [aria-sort=descending]") == "Negative"
    assert column(1) == sorted(column(1), reverse=True)
    page.click("#groups th.heat button")
    assert column(3) == sorted(column(3), reverse=True)
    page.click("#groups th.heat button")
    assert column(3) == sorted(column(3))
    page.click("[id='sort.groups.rating']")
    assert column(2) == sorted(column(2))
    assert len(page.visible("#groups tbody tr")) == 11
    page.click("[id='all.groups']")
    assert len(page.visible("#groups tbody tr")) == 15


def test_the_address_holds_the_view_through_reload_and_back(open_report, chain):
    page = open_report(chain)
    steps = [page.text("#search")]

    def controls():
        return page.texts(".menu b"), page.each("#query, .dates input", "node.value")

    page.ask("breakfast")
    steps.append(page.text("#search"))
    page.click("[data-column=traveller] summary")
    page.wait_for("document.querySelector('.options input')")
    page.click(".options [value='Solo & co']")
    page.click(".options [value='Family']")
    # The keys that type a date depend on the browser and its locale.
    page.each("#since", "(node.value = '2024-02-01', node.dispatchEvent(new Event('change')))")
    page.click("[id='sort.groups.rating']")
    page.click("nav [href='#where']")
    filters = {"traveller": ["Solo & co", "Family"]}
    assert_answer(page, chain, "breakfast", filters=filters, since="2024-02-01")
    seen, set_to, address = (
        page.texts("#findings, #where, #search"),
        controls(),
        page.driver.current_url,
    )

    for _ in range(4):
        page.back()
    assert page.text("#search") == steps[1]
    assert controls()[1][0::3] == ["", "breakfast"] and set(controls()[0]) == {"All"}
    page.back()
    assert page.text("#search") == steps[0] and not any(controls()[1])

    page.load(address)
    page.wait_until_ready()
    assert (page.texts("#findings, #where, #search"), controls()) == (seen, set_to)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("#by.group=Hotel+99", "This report has no hotel “Hotel 99”."),
        ("#by.booking=1", "This report cannot be filtered by “booking”."),
        ("#since=2024-02-31", "“2024-02-31” is no date"),
        ("#since=2024-05-01&until=2024-04-01", "The dates are the wrong way round."),
        ("#since=2024-05-01&until=2024-05-31", "No review passes these filters"),
    ],
)
def test_an_address_that_fits_no_review_shows_no_figures(open_report, chain, address, message):
    page = open_report(chain, address)
    assert message in page.text("#showing")
    assert not page.visible("#overview, #findings, #changes, #where, #topics, #search")
    page.click("#showing .clear")
    assert page.visible("#problems li") and not page.visible("#showing")


def test_the_box_follows_the_address_but_keeps_what_is_being_typed(open_report, chain):
    page = open_report(chain)
    box = page.find("#query")
    box.send_keys("bed")
    page.wait_for("location.hash === '#query=bed'")
    page.back()
    assert box.get_property("value") == ""
    page.run("history.forward()")
    page.wait_for("arguments[0].value === 'bed'", box)
    # The page is drawn anew between two keystrokes, as when the text has loaded.
    assert page.run("arguments[0].value = 'bedr'; draw(); return arguments[0].value", box) == "bedr"


def test_only_columns_that_vary_are_offered(open_report, chain, analysis_of):
    titles = open_report(chain).texts(".menu summary span")
    assert titles == ["hotel", "rating", "language", "traveller", "channel"]
    alike = analysis_of(
        ["The pool was cold.", "The bed was soft."], rating=[4, 4], hotel=["A", "A"]
    )
    assert not open_report(alike).visible("#filters, #where, nav [href='#where']")
