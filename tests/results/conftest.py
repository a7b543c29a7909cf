import pytest

from spsa.example import LABELS, REVIEWS
from spsa.workflows.analyze import analyze


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return analyze(REVIEWS, tmp_path_factory.mktemp("demo"), labels=LABELS)


@pytest.fixture(scope="session")
def analysis_of(demo, tmp_path_factory):
    """Analyse a few texts, with any other columns, by the demo's model."""
    import polars as pl

    def run(texts, keep_duplicates=True, **columns):
        frame = pl.DataFrame({"review": texts, **columns})
        folder = tmp_path_factory.mktemp("analysis")
        return analyze(
            frame,
            folder,
            model=demo.model_path,
            text_columns=["review"],
            keep_duplicates=keep_duplicates,
        )

    return run
