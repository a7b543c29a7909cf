"""The stream of spellings gives back each review as a reader of the web page saw it."""

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from spsa.report.spellings import TOKEN_EDGE, spell
from spsa.text.markup import plain_text
from spsa.workflows.analyze import analyze

PIECES = [
    *"room Room ROOM wasn’t can't wi-fi (ok) “so” 4.5 . !!! , 😍 👍🏽 𝒜 早餐 。 غرفة कमरा".split(),
    *["&amp;", "&#34;", "<br />", "<b>", " ", " ", " ", "  ", "\n"],
]
reviews = st.lists(st.sampled_from(PIECES), max_size=12).map(
    lambda parts: f"Bed {''.join(parts)} x"
)


def test_any_choice_of_reviews_is_spelled_as_written(demo, monkeypatch):
    monkeypatch.setattr("spsa.report.spellings._BLOCK_REVIEWS", 7)

    @settings(max_examples=10)
    @given(st.lists(reviews, min_size=30, max_size=30), st.integers(1, 3))
    def agree(texts, step):
        frame = pl.DataFrame({"review": texts})
        index = analyze(frame, model=demo.model_path, keep_duplicates=True).index
        chosen = np.arange(0, len(texts), step)
        spellings = spell(index, chosen)
        written = "".join(spellings.texts[at] for at in spellings.tokens)
        expected = "".join(plain_text(index.reviews.texts[at]) for at in chosen)
        assert written.replace(TOKEN_EDGE, "") == expected

    agree()
