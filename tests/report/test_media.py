"""The page on paper, on a phone, on a slow connection and without scripts."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.browsers import set_viewport, start_browser
from spsa.core.phrasing import counted
from spsa.results.search import search
from tests.report.driving import Page


def test_it_prints_whole_and_says_what_it_shows(open_report, chain):
    page = open_report(chain, "#by.channel=App&query=breakfast")
    printed = page.printed()
    figures = chain.overview(filters={"channel": "App"})
    result = search(chain, "breakfast", filters={"channel": "App"})
    assert f"Showing {result.reviews_searched:,} of 2,400 reviews · channel: App" in printed
    assert f"“breakfast”: {result.reviews} of {result.reviews_searched:,} reviews" in printed
    assert len(figures["groups"]) > len(page.visible("#groups tbody tr"))
    # Each row runs to its last cell, and each chart to its last label, inside the paper's edge.
    squeezed = printed.replace(" ", "").replace("vs", "")
    for name, cells in page.table("#groups").items():
        assert "".join([name, *cells]).replace(" ", "") in squeezed
    for chart in page.each(".chart", "[...node.querySelectorAll('text')].at(-1).textContent"):
        assert chart in printed
    assert all(one["name"].lower() in printed.lower() for one in figures["problems"])
    assert "Show all" not in printed and "Clear filters" not in printed


# The words that are split between two lines.
_BROKEN_WORDS = """
    const broken = [], range = document.createRange();
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            const boxes = [...range.getClientRects()].filter((box) => box.width);
            const tops = boxes.map((box) => box.top);
            if (Math.max(...tops) - Math.min(...tops) > 8) broken.push(word[0]);
        }
    }
    return broken;"""
# The left and right edge of each label that shows under a chart.
_LABEL_EDGES = """[...node.querySelectorAll('text[text-anchor=middle]')]
    .map(label => label.getBoundingClientRect())
    .flatMap(box => box.width ? [box.left, box.right] : [])"""


@pytest.mark.parametrize("name", ["demo", "chain"])
def test_it_is_readable_at_320_pixels(open_report, request, name):
    page = open_report(
        request.getfixturevalue(name), "#query=breakfast&split=2024-09-01&since=2024-01-01"
    )
    set_viewport(page.driver, 320, 700)
    try:
        page.click("#filters > button")
        page.each("details:not(.menu), .menu:last-of-type", "node.open = true")
        assert page.run("return document.documentElement.scrollWidth") <= 320
        assert page.run(_BROKEN_WORDS) == []
        for labels in page.each(".chart", _LABEL_EDGES):
            assert len(labels) >= 4 and labels == sorted(labels)
    finally:
        set_viewport(page.driver, 1200, 900)


@pytest.fixture
def slow_server(chain):
    """Serves the report, but holds back its end until told. Also gives the paths asked for."""
    report, go_on, asked = chain.report_path.read_bytes(), threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(report[:-1000])
            go_on.wait()
            self.wfile.write(report[-1000:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}/report.html", go_on, asked
        go_on.set()
        server.shutdown()


def test_a_search_typed_while_it_loads_is_answered(page, chain, slow_server):
    url, go_on, asked = slow_server
    page.load("about:blank")
    page.driver.get(url)
    page.wait_for("document.body?.classList.contains('live')")
    page.ask("breakfast")
    assert "still loading" in page.text("#status")
    assert page.run("return document.readyState") == "loading"
    assert len(page.table("#groups")) == 15  # All that needs no text is there already.
    go_on.set()
    page.wait_until_ready()
    assert page.number("#n-reviews") == search(chain, "breakfast").reviews
    assert asked == ["/report.html"]


def test_a_file_that_was_cut_short_says_so(page, chain, tmp_path):
    (tmp_path / "cut.html").write_bytes(chain.report_path.read_bytes()[:-5000])
    page.load((tmp_path / "cut.html").as_uri() + "#query=breakfast")
    page.wait_until_ready()
    assert "This file is incomplete" in page.text("#status")
    assert "Loading" not in page.text("#problems")


def test_without_scripts_it_shows_the_overview_and_the_problems(browser_name, chain):
    summary = chain.summary
    with start_browser(browser_name, scripts=False) as driver:
        page = Page(driver)
        page.load(chain.report_path.as_uri())
        seen = page.find("main").text.lower()
        assert not page.find("#query").is_displayed()
    assert "this is the summary of all reviews" in seen
    assert f"{summary['overall']['shares']['negative']['share']:.0%}" in seen
    for one in summary["problems"] + summary["strengths"]:
        figures = f"{one['name']}\n{one['share']:.1%}\n{counted(one['reviews'], 'review')}"
        assert figures.lower() in seen and one["quotes"][0]["text"].lower() in seen
    assert f"{summary['changes'][0]['rate_after']:.1%}" in seen
