import os

import numpy as np
import polars as pl
import pytest

from benchmarks.browsers import BROWSERS, is_installed, set_viewport, start_browser
from spsa.workflows.analyze import analyze
from tests.report.driving import Page
from tests.results.conftest import analysis_of, demo  # noqa: F401

pytest.register_assert_rewrite("tests.report.expected")


@pytest.fixture(scope="package", params=BROWSERS)
def browser_name(request):
    if not is_installed(request.param):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{request.param} is not installed")
    return request.param


@pytest.fixture(scope="package")
def browser(browser_name):
    """The driver, and a list that gathers the pages' script errors and console messages."""
    faults = []
    with start_browser(browser_name) as driver:
        set_viewport(driver, 1200, 900)
        driver.script.add_javascript_error_handler(faults.append)
        driver.script.add_console_message_handler(faults.append)
        yield driver, faults


@pytest.fixture
def page(browser):
    """Any script error fails the test, and so does a dialog."""
    driver, faults = browser
    faults.clear()
    yield Page(driver)
    assert not faults


@pytest.fixture
def open_report(page):
    def open_(analysis, address=""):
        page.load(analysis.report_path.as_uri() + address)
        page.wait_until_ready()
        return page

    return open_


def chain_export(n=2400):
    """Invented reviews of 14 hotels, with the gaps, strays and repeats of a real export.

    Noise rises in the last quarter, rudeness falls, Hotel 3 is dirty, and no review is of May 2024.
    """
    rng = np.random.default_rng(0)
    sizes = np.array([10] * 12 + [0.2, 0.2, 2])
    hotels = rng.choice([f"Hotel {at}" for at in range(1, 15)] + [""], n, p=sizes / sizes.sum())
    dates = np.datetime64("2023-07-01") + rng.integers(0, 518, n).astype("m8[D]")
    dates[dates >= np.datetime64("2024-05-01")] += np.timedelta64(31, "D")
    late = dates >= np.datetime64("2024-10-01")
    complaints = {
        "The room was very noisy.": np.where(late, 0.3, 0.05),
        "The receptionist was rude.": np.where(late, 0.01, 0.16),
        "The bathroom was dirty.": np.where(hotels == "Hotel 3", 0.45, 0.05),
        "Breakfast was lovely, but parking is expensive.": 0.1,
    }
    praise = {"The staff were friendly.": 0.4, "The bed was comfortable.": 0.3}
    remarks = {"The breakfast was awful.": 0.05, "Breakfast is served until ten.": 0.1}
    said = {text: rng.random(n) < odds for text, odds in (complaints | praise | remarks).items()}
    texts = [
        " ".join([*(text for text in said if said[text][row]), f"We stayed in number {row}."])
        for row in range(n)
    ]
    texts[:30] = [f"La chambre {row} était très sale et le lit est mauvais." for row in range(30)]
    texts[30:40] = [f"zxqv{letter} blorft" for letter in "abcdefghij"]
    ratings = (5 - 2 * sum(said[text] for text in complaints) - rng.integers(0, 2, n)).clip(1, 5)
    dates[rng.random(n) < 0.03], dates[50] = np.datetime64("NaT"), np.datetime64("1999-01-01")
    frame = pl.DataFrame(
        {
            "review": texts,
            "rating": pl.Series(ratings).scatter(np.arange(0, n, 40), None),
            "date": dates,
            "hotel": hotels,
            "traveller": rng.choice(["Couple", "Family", "Solo & co", ""], n),
            "channel": rng.choice(["App", "Web"], n),
        }
    )
    long = frame.filter(pl.col("review").str.len_chars() > 90)
    repeats = [long[:60].with_columns(hotel=pl.lit("Hotel 1"), channel=pl.lit("App")), long[40:80]]
    frame = pl.concat([frame, *repeats])
    return frame.with_columns(booking=pl.format("secret-booking-{}", pl.int_range(len(frame))))


@pytest.fixture(scope="session")
def analyze_chain(demo, tmp_path_factory):  # noqa: F811
    def run(**choices):
        choices |= {"filter_columns": ["traveller", "channel"], "keep": "booking"}
        folder = tmp_path_factory.mktemp("chain")
        return analyze(chain_export(), folder, model=demo.model_path, **choices)

    return run


@pytest.fixture(scope="session")
def chain(analyze_chain):
    return analyze_chain()
