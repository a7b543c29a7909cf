import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.languages.pack import Opinion, Pack
from spsa.text.corpus import tokenize
from spsa.text.detection import language_number
from spsa.text.grammar import negated_tokens
from spsa.text.lexicon import Lexicon, load_lexicon, match_corpus
from spsa_kernels.text import roles

SCORES = {"=bon": 2, "mal*": -2, "malin*": 1, "=pas =mal": 3, "=bon =de =jour": 0, "=de bo*": -3}
WORDS = ["bon", "mal", "malin", "malade", "pas", "de", "jour", "nix", "et", "le", "mot", "neubon"]


def invented_lexicon():
    tables = {
        "negation": {"forward": "pas", "backward": "nix", "prefixes": "neu"},
        "grammar": {"conjunctions": "et", "determiners": "le"},
    }
    pack = Pack("da", tables)  # Danish has no opinions of its own.
    return Lexicon(pack, [Opinion(entry, score, "other") for entry, score in SCORES.items()])


INVENTED = invented_lexicon()


def plain_match(words):
    """(length, score, whether it is negated) for each word or phrase."""

    def fits(piece, word):
        word = word.removeprefix("neu")
        return word == piece[1:] if piece[0] == "=" else word.startswith(piece[:-1])

    units = []
    while words:
        entries = [entry.split() for entry in SCORES]
        entries = [e for e in entries if len(e) <= len(words) and all(map(fits, e, words))]
        best = max(entries, key=lambda entry: (len(entry), len(entry[0])), default=[""])
        text, words = " ".join(words[: len(best)]), words[len(best) :]
        units.append({"text": text, "score": SCORES.get(" ".join(best), 0), "not": "neu" in text})
    for place, unit in enumerate(units):
        step, reach = {"pas": (1, 3), "nix": (-1, 2)}.get(unit["text"], (0, 0))
        while reach and 0 <= (place := place + step) < len(units):
            other = units[place]
            if other["text"] in ("pas", "nix", "et", "pas mal"):
                break
            other["not"] = True
            reach = 0 if step < 0 and other["score"] else reach - (other["text"] != "le")
    return [(len(unit["text"].split()), unit["score"], unit["not"]) for unit in units]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12))
def test_matches_agree_with_a_plain_reference(words):
    corpus = tokenize([" ".join(words)])
    found = INVENTED.bind(corpus.vocabulary).match(corpus.tokens, corpus.sentence_offsets)
    starts = found.lengths > 0
    columns = (found.lengths[starts], found.scores[starts], found.negated[starts])
    assert list(zip(*(column.tolist() for column in columns), strict=True)) == plain_match(words)


def signs(code, text):
    """The sign of each opinion in a text, after negation."""
    found = match_corpus(tokenize([text]), code)
    signed = np.where(found.negated, -found.scores, found.scores)
    return "".join("+" if score > 0 else "-" for score in signed if score)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "greeeeat, baaad", "+-"),
        ("fr", "parfaite, degueulasse, agrèable", "+-+"),
        ("fr", "ce n'est pas mal", "+"),
        ("es", "no hay ruido", "+"),
        ("es", "no hay toallas", "-"),
        ("es", "los precios", ""),
        ("de", "der Lachs", ""),
        ("sv", "en vanlig rätt", ""),
        ("ru", "цены", ""),
        ("ru", "ненавязчивый", "+"),
        ("cs", "neusměvavá", "-"),
        ("tr", "sorun yoktu", "+"),
        ("tr", "resimdeki gibi değildi", "-"),
        ("id", "bersihnya, baguss, gabisa", "++-"),
        ("ar", "وبالنظيف", "+"),
        ("ar", "الكردية", ""),
        ("ko", "안깨끗해요", "-"),
        ("zh", "不错的服务很热情", "++"),
        ("zh", "很髒", "-"),
        ("ja", "デバグ", ""),
        ("ja", "二度と行きません", "-"),
        ("th", "คนเดียว", ""),
        ("vi", "không gian đẹp", "+"),
    ],
)
def test_word_forms_and_look_alikes(code, text, expected):
    assert signs(code, text) == expected


def test_roles_of_phrases_and_endings():
    assert match_corpus(tokenize(["Please add it"]), "en").roles[0] & roles.REQUEST
    assert match_corpus(tokenize(["맛있지만"]), "ko").roles[0] & roles.CONTRAST


def test_an_extra_opinion_overrides_the_pack():
    lexicon = Lexicon(load_lexicon("en").pack, [Opinion("great", -1, "other")])
    entries = lexicon.bind(tokenize(["great"]).vocabulary).entries
    assert lexicon.scores[entries].tolist() == [-1]


def test_a_language_without_a_pack_has_no_matches():
    corpus = tokenize(["great", "", "great"])
    languages = np.array(list(map(language_number, ["unknown", "fr", "en"])))
    assert (match_corpus(corpus, languages).scores > 0).tolist() == [False, True]


def test_each_document_is_negated_by_the_rules_of_its_language():
    corpus = tokenize(["It is not worth the net price", "Oda hiç temiz değildi"])
    negated = [corpus.vocabulary.words[token] for token in corpus.tokens[negated_tokens(corpus)]]
    assert negated == ["worth", "the", "net", "price", "temiz"]


@given(
    st.sampled_from(["ar", "en", "hi", "ja", "ko", "th", "tr", "zh"]),
    st.lists(st.text() | st.text("aaéıالةใก่ケー不好안़ .", max_size=300), max_size=4),
)
def test_any_text_is_covered_by_its_matches(code, texts):
    corpus = tokenize(texts)
    found = match_corpus(corpus, code)
    starts = np.flatnonzero(found.lengths)
    assert np.diff([*starts, len(corpus.tokens)]).tolist() == found.lengths[starts].tolist()
    assert np.isin(corpus.sentence_offsets[:-1], starts).all()


def test_odd_extra_entries_do_no_harm():
    endless = " ".join(["word"] * 256)
    extra = [Opinion(entry, 1, "other") for entry in ("", "*", "= =", "...", endless)]
    corpus = tokenize([f"not {endless}"])
    bound = Lexicon(load_lexicon("en").pack, extra).bind(corpus.vocabulary)
    assert bound.match(corpus.tokens, corpus.sentence_offsets).scores.max() == 0
