"""Every pack is well-formed, as docs/language-packs.md describes it."""

import re
import tomllib
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import Stemmer

from spsa.languages import pack as pack_module
from spsa.languages.pack import QUALITIES, load_pack, lookalikes, pack_codes, words_of_all_packs
from spsa.text import characters
from spsa.text.corpus import tokenize
from spsa.text.glossary import load_glossary
from spsa.text.lexicon import match_corpus
from spsa_kernels.text import codes

FOLDER = Path(pack_module.__file__).with_name("packs")
MANUAL = (Path(__file__).parents[2] / "docs" / "language-packs.md").read_text("utf-8")
WITH_OPINIONS = [code for code in pack_codes() if load_pack(code).opinions]
ENTRY = r"=?[^\s=*]+\*?( =?[^\s=*]+\*?)*"


def tables(code):
    return tomllib.loads((FOLDER / code / "pack.toml").read_text("utf-8"))


@pytest.mark.parametrize("code", pack_codes())
def test_a_pack_has_only_what_the_manual_describes(code):
    pack = load_pack(code)
    assert re.fullmatch("[a-z]{2}", code)
    assert pack.stemmer in (None, *Stemmer.algorithms())
    assert len(pack.months) in (0, 12)
    for name, table in tables(code).items():
        if name not in ("columns", "exports"):  # The tests of the reader look after these.
            keys = [f"[{name}]", *table] if isinstance(table, dict) else [name]
            assert [key for key in keys if f"`{key}`" not in MANUAL] == []
    for path in (FOLDER / code).iterdir():
        text = path.read_text("utf-8")
        assert "model-written" in text.partition("\n")[0].lower()
        assert unicodedata.is_normalized("NFC", text)


@pytest.mark.parametrize(
    "pack", [*map(load_pack, pack_codes()), *lookalikes()], ids=lambda p: p.code
)
def test_a_pack_is_written_in_its_first_script(pack):
    first_letters = characters.code_points("".join(w[0] for w in pack.words("grammar", "common")))
    tokenize([characters.spelled(first_letters)])
    scripts = characters.TABLE[characters.TABLE[first_letters, codes.FOLDED], codes.SCRIPT]
    assert np.isin(scripts, list(map(characters.script_number, pack.scripts))).mean() > 0.9


@pytest.mark.parametrize("code", WITH_OPINIONS)
def test_opinions_are_well_formed(code):
    opinions = load_pack(code).opinions
    assert sum(opinion.score != 0 for opinion in opinions) >= 1000
    assert {opinion.score for opinion in opinions} <= set(range(-3, 4))
    assert {opinion.quality for opinion in opinions} <= set(QUALITIES)
    entries = [opinion.entry for opinion in opinions]
    assert [e for e in entries if e != e.lower() or not re.fullmatch(ENTRY, e)] == []
    assert [entry for entry, count in Counter(entries).items() if count > 1] == []


@pytest.mark.parametrize("code", WITH_OPINIONS)
def test_every_opinion_is_found_with_its_own_sign(code):
    # A beginning such as `çöktü*` may be no opinion by itself, which an entry of score 0 then says.
    idle = {opinion.entry.lstrip("=") for opinion in load_pack(code).opinions if not opinion.score}
    opinions = [o for o in load_pack(code).opinions if o.score and o.entry.strip("=*") not in idle]
    corpus = tokenize([re.sub("[=*]", "", opinion.entry) for opinion in opinions])
    found = match_corpus(corpus, code)
    signed = np.where(found.negated, -found.scores, found.scores)
    totals = np.add.reduceat(signed, corpus.document_token_offsets[:-1])
    assert [
        o.entry for o, total in zip(opinions, totals, strict=True) if o.score * total <= 0
    ] == []


@pytest.mark.parametrize("code", WITH_OPINIONS)
def test_no_abbreviation_of_another_language_is_a_word_that_may_end_a_sentence(code):
    pack, keys = load_pack(code), ("titles", "abbreviations")
    foreign = set().union(*(words_of_all_packs("sentences", key) for key in keys))
    foreign -= {word for key in keys for word in pack.words("sentences", key)}
    words = [opinion.entry.strip("=*") for opinion in pack.opinions]
    words += re.split(
        r"[\s,/]+", pack.text("topics", "things") + "," + pack.text("topics", "vague")
    )
    assert foreign.isdisjoint(words)


def test_the_manual_lists_the_qualities():
    rows = re.findall(r"(?m)^\| (?:negative|positive) \| `(.*)`", MANUAL)
    assert " ".join(rows).split() == list(QUALITIES[2:])


@pytest.mark.parametrize("code", [code for code in WITH_OPINIONS if code != "en"])
def test_a_glossary_gives_its_entries_their_own_english(code):
    entries, english = zip(*load_pack(code).glossary, strict=True)
    assert len(set(entries)) == len(entries) >= 2000
    assert [e for e in entries if e != e.lower() or not re.fullmatch(ENTRY, e)] == []
    corpus, glossary = tokenize([re.sub("[=*]", "", e) for e in entries]), load_glossary(code)
    offsets = corpus.document_token_offsets
    glosses, _ = glossary.read(corpus, offsets, np.arange(len(entries)))
    found = [glossary.english[gloss] for gloss in glosses[offsets[:-1]]]
    # Some entries share a stem with an earlier one, which keeps it.
    assert np.mean(np.array(found) == np.array(english)) >= 0.9
