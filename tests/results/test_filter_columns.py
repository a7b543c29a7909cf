import polars as pl
import pytest
from typer.testing import CliRunner

import spsa
from spsa.cli import app
from spsa.tables.reviews import read_reviews

FITTING = {
    "Traveller type": ["Family", "Business", "Couple"],
    "appVersion": ["5.2.1", "5.3", "6.0.12"],
    "Room": ["Double Room", "Twin Room", "Family Room"],
    "country": ["France", "United Kingdom", "Peru"],
}
UNFIT = {
    "user": ["ann", "bob", "cy"],
    "Agent name": ["Ann", "Bob", "Cy"],
    "handled by": ["Ann Lee", "Bob Ray", "Cy Dunn"],
    "contact": ["ann@example.com", "bob@example.com", "cy@example.com"],
    "call back": ["+44 20 7946 0001", "(020) 7946-0002", "020 7946 0003"],
    "home_address": ["Mill Lane", "Mill Road", "Mill Street"],
    "lives": ["12 Mill Lane", "3 High Street", "40 Park Road"],
    "nights": ["1", "2", "3"],
    "source": ["web", "web", "web"],
}


@pytest.fixture(scope="module")
def export():
    columns = {"hotel": ["Seaside", "Old Mill", "Harbour"], **FITTING, **UNFIT}
    return pl.DataFrame({name: cells * 10 for name, cells in columns.items()}).with_columns(
        review=pl.format("Room {} was clean.", pl.int_range(30)),
        booking=pl.format("Bk{}zq", pl.int_range(30)),
    )


def test_columns_of_few_values_are_found_but_no_personal_one(export):
    table = read_reviews(export)
    assert table.categories == list(FITTING)
    assert "--filter-column" not in table.describe()


def test_analyze_suggests_those_not_given_and_takes_none(export, demo):
    told = []
    choices = {"filter_columns": "ROOM", "keep": "country", "tell": told.append}
    analysis = spsa.analyze(export, model=demo.model_path, **choices)
    assert "by 'Traveller type', 'appVersion', give --filter-column" in told[0]
    assert "Family" not in told[0] and analysis.summary["filters"] == ["Room"]


def test_two_names_for_one_column_make_no_kept_column_a_filter(export, demo):
    choices = {"filter_columns": ["Traveller type", "traveller_type", "2"], "keep": "booking"}
    analysis = spsa.analyze(export, model=demo.model_path, **choices)
    assert analysis.summary["filters"] == ["Traveller type"]
    assert analysis.reviews["booking"].equals(export["booking"])


def test_further_group_columns_become_filters(export, demo, tmp_path):
    export.write_csv(path := tmp_path / "reviews.csv")
    flags = ["--out", tmp_path / "out", "--model", demo.model_path]
    flags += ["--group-column", "country", "--group-column", "hotel"]
    result = CliRunner().invoke(app, ["analyze", *map(str, [path, *flags])])
    assert "'hotel' became a filter" in result.stderr
    in_python = spsa.analyze(export, model=demo.model_path, group_column=["country", "hotel"])
    for analysis in (spsa.Analysis(tmp_path / "out"), in_python):
        assert analysis.summary["group_column"] == "country"
        assert analysis.summary["filters"] == ["hotel"]


@pytest.mark.parametrize(
    ("second", "message"), [("score", "--rating-column takes one value"), ("stars", "no file")]
)
def test_another_flag_may_be_repeated_only_with_the_same_value(second, message, tmp_path):
    flags = ["--rating-column", "stars", "--rating-column", second, "--out", str(tmp_path / "m")]
    result = CliRunner().invoke(app, ["train", "absent.csv", *flags])
    assert result.exit_code == 1 and message in result.stderr
