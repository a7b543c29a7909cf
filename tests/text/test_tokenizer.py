import re
import unicodedata
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa import load
from spsa.text import corpus as corpus_module
from spsa.text.corpus import concatenate, tokenize
from spsa.text.grammar import negated_tokens, negation_roles
from spsa.text.markup import mask_all, mask_joined, plain_text
from spsa.text.vocabulary import KeyIndex, keys_of
from spsa_kernels.keys import intern
from spsa_kernels.ragged import count_ids, drop_missing, split_rows, take_rows
from spsa_kernels.text import codes, negation

PIECES = [
    *"""the room was n't wasn’t not but Mr. U.S. e.g. 1. 4.5 9/10 a.com www. http:// @ . ... ! ?
    " ' ) ( - : :) , <b> <br/> < &amp; &#39; &#
    😍 👍🏽 é é ﬃ ß İ 早餐 。 कमरा ก่ \u2060 \ud800 \x00""".split(),
    *[" ", " ", " ", "\n", "\r\n", "\t"],
]
texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.text(max_size=40))


def tokens(text):
    corpus = tokenize([text])
    return [corpus.vocabulary.words[token] for token in corpus.tokens]


def sentences(text):
    return [plain_text(text[start:end]) for start, end in tokenize([text]).sentence_spans]


@pytest.mark.parametrize(
    "text",
    [
        "wasn’t clean",
        "wasn't clean",
        "wasnt clean",
        "was n't clean",
        "WAS NOT CLEAN",
        "wasn&#39;t clean",
    ],
)
def test_every_spelling_of_a_contraction_reads_the_same(text):
    assert tokens(text) == ["was", "not", "clean"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ca n't can't cannot wo n't", "can not can not can not will not"),
        ("it's it 's", "it s it s"),
        ("Breakfast😍😍", "breakfast 😍 😍"),
        ("Breakfast 😍 😍", "breakfast 😍 😍"),
        ("❤️ 👍🏽 :-) :(", "❤ 👍 :) :("),
        ("café cafe\u0301 CAFÉ", "café café café"),
        ("vi\u1ec7t vie\u0302\u0323t vi\u00ea\u0323t", "việt việt việt"),
        ("कमरा बहुत गंदा था।", "कमरा बहुत गंदा था ."),
        ("早餐不好", "早 餐 不 好"),
        ("방이 깨끗해요", "방이 깨끗해요"),
        ("ＧＯＯＤ Straße", "good strasse"),
        ("check-in at 10:30, $12.50", "check in at 10:30 , $ 12.50"),
        (
            "Bed &amp; bath were <b>great</b><br />Paid <50 euros",
            "bed & bath were great paid < 50 euros",
        ),
        (
            "See https://a.example/b?c=1, or me@example.org",
            "see https://a.example/b?c=1 , or me@example.org",
        ),
        ("...", ""),
        ("The A/C and/or fan, 9/10 / ok", "the a c and or fan , 9/10 / ok"),
        ("İYİ İstanbul I\u0307yi ılık", "iyi istanbul iyi ılık"),
        ("مُمْتَاز جـــداً ٥", "ممتاز جدا 5"),
        ("ﾊﾞｸﾞ", "バ グ"),
        ("вкусно))) долго(( (да)", "вкусно :) долго :( ( да )"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Great pool.", "Rude staff!", "Booked on example.com today."],
        ["房间很干净。", "早餐不好！"],
        ["great pool.", "rude staff"],
    ],
)
def test_sentences_need_no_space_between_them(expected):
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["I give it 4.5.", "Parking was $12.50 a day.", "Overall 9/10."],
        ["Mr. Lee of St. Louis, U.S.A. helped, e.g. with maps etc. and taxis.", "Nice."],
        ["We left at 5 p.m.", "It rained."],
        ['He said "go away."', '"Nice" place! 😍', "Really?!"],
        ["It was... fine.", "Or not...", "Who knows"],
        ["It was 10 min. from town.", "So did I.", "Good."],
        ["Room no. 12 is approx. 5 min. from St. Anne station.", "We took wing B.", "It was loud."],
        ["I said no.", "i did not mind.", "Ask John F. Kennedy or J. K. Lee.", "Terminal B.", "We"],
        ["Prof. Lee is fine.", "C'est un bon prof.", "Merci."],
        ["Im 3. Stock gab es z. B. Kaffee bzw. Tee.", "Ich gebe eine 3.", "Das war es."],
        ["Чай, кофе и т.д.", "Ждали 5 мин. на ул. Мира."],
        ["खाना अच्छा था|", "कमरा गंदा था"],
        [
            "ห้องพักสะอาดและกว้างขวางมาก",
            "พนักงานบริการไม่ดีเลย จริง",
        ],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "<br>", "\\n"])
def test_list_items_stand_alone(newline):
    text = "Pros:\n- quiet room\n- good coffee\nCons:\n1. slow lift".replace("\n", newline)
    assert sentences(text) == ["Pros:", "quiet room", "good coffee", "Cons:", "slow lift"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_line_goes_on(newline):
    text = f"The room that they gave us on the second of our three nights was{newline}not clean."
    assert sentences(text) == [text]


def test_a_sentence_may_end_in_an_entity():
    assert sentences("He said &quot;go.&quot; Nice caf&eacute;<br>Bed") == [
        'He said "go."',
        "Nice café",
        "Bed",
    ]


def test_markup_ends_sentences_and_leaves_text():
    text = "Bed &amp; bath were <b>great</b><br />Paid <50 euros"
    assert sentences(text) == ["Bed & bath were great", "Paid <50 euros"]


@given(st.lists(st.text("abcxyzÄéñ", min_size=2, max_size=8), max_size=20))
def test_plain_words_match_a_plain_reference(words):
    text = ", ".join(words)
    assert tokens(text) == re.findall(r"\w+|,", text.casefold())


@given(st.lists(st.sampled_from("a not wasnt was n't n’t cannot no é x. b2".split()), max_size=12))
def test_the_short_cut_for_plain_words_reads_as_the_long_way_does(words):
    text = " ".join(words)
    assert tokens(text) == tokens(text.upper().replace("X.", "x."))


@given(st.lists(texts, max_size=5))
def test_any_text_gives_a_consistent_corpus(batch):
    corpus = tokenize(batch, spans=True)
    assert corpus.n_documents == len(batch)
    assert (np.diff(corpus.sentence_offsets) > 0).all()
    assert corpus.sentence_offsets[-1] == len(corpus.tokens)
    assert (keys_of(corpus.vocabulary.words) == corpus.vocabulary.keys).all()
    for row, text in enumerate(batch):
        own = corpus.documents(row, row + 1)
        assert [own.vocabulary.words[token] for token in own.tokens] == tokens(text)
        for spans in (own.token_spans, own.sentence_spans):
            assert (np.diff([0, *spans.ravel(), len(text)]) >= 0).all()
            assert (spans[:, 0] < spans[:, 1]).all()
        for (start, end), (a, b) in zip(
            own.sentence_spans, pairwise(own.sentence_offsets), strict=True
        ):
            assert start <= own.token_spans[a, 0] and own.token_spans[b - 1, 1] <= end
            assert own.vocabulary.kinds[own.tokens[a]] != codes.PUNCTUATION


@given(st.text(st.characters(categories=["L"], max_codepoint=0x2000), max_size=12))
def test_composed_and_decomposed_text_agree(text):
    assert tokens(unicodedata.normalize("NFD", text)) == tokens(unicodedata.normalize("NFC", text))


@given(st.lists(texts, max_size=8), st.integers(0, 8))
def test_the_corpus_does_not_depend_on_the_blocks(batch, cut):
    whole, joined = tokenize(batch), concatenate([tokenize(batch[:cut]), tokenize(batch[cut:])])
    assert whole.vocabulary.words == joined.vocabulary.words
    for name in ("tokens", "sentence_offsets", "document_offsets", "sentence_spans"):
        assert np.array_equal(getattr(whole, name), getattr(joined, name))


def test_threads_give_the_same_corpus(monkeypatch):
    batch = [f"Room {n} was fine. Zimmer{n % 50} war schön!" for n in range(3000)]
    whole = tokenize(batch, 1)
    monkeypatch.setattr(corpus_module, "_PART_CHARACTERS", 999)
    assert np.array_equal(tokenize(batch, 3).tokens, whole.tokens)


def test_negation_reaches_three_words_and_stops_at_a_clause():
    corpus = tokenize(["Not a very clean big warm room. No pool, good bar. Never late but rude"])
    negated = corpus.tokens[negated_tokens(corpus)]
    words = [corpus.vocabulary.words[token] for token in negated]
    assert words == ["a", "very", "clean", "big", "warm", "pool", "late"]


@given(st.lists(st.sampled_from(["not", "the", "bed", ",", "but", "."]), max_size=20))
def test_negation_matches_a_plain_reference(words):
    corpus = tokenize([" ".join(words)])
    roles = negation_roles(corpus.vocabulary)[corpus.tokens].tolist()
    expected = []
    for position, role in enumerate(roles):
        reset = [p for p in range(position) if roles[p] in (negation.NEGATOR, negation.BARRIER)]
        expected.append(
            role in (negation.PLAIN, negation.FILLER)
            and bool(reset)
            and roles[reset[-1]] == negation.NEGATOR
            and roles[reset[-1] : position].count(negation.PLAIN) < negation.REACH
        )
    assert negated_tokens(corpus).tolist() == expected


@given(st.lists(st.integers(0, 300) | st.integers(0, 2**64 - 1), max_size=400))
def test_keys_are_numbered_as_a_dict_would(values):
    keys = np.array(values, np.uint64)
    numbers, firsts = intern(keys)
    expected = {value: number for number, value in enumerate(dict.fromkeys(values))}
    assert numbers.tolist() == [expected[value] for value in values]
    assert firsts.tolist() == [values.index(value) for value in expected]
    found = KeyIndex(keys[firsts]).find(np.arange(300, dtype=np.uint64))
    assert found.tolist() == [expected.get(value, -1) for value in range(300)]


@given(st.lists(st.lists(st.integers(-1, 5), max_size=4), min_size=1, max_size=6))
def test_ragged_rows_match_lists(rows):
    def as_rows(values, offsets):
        return [values[start:end].tolist() for start, end in pairwise(offsets)]

    values = np.array([value for row in rows for value in row], np.int32)
    offsets = np.cumsum([0, *map(len, rows)])
    assert as_rows(*take_rows(values, offsets, np.arange(len(rows))[::-1].copy())) == rows[::-1]
    assert count_ids(values, 6).tolist() == [values.tolist().count(value) for value in range(6)]
    assert as_rows(*drop_missing(values, offsets)) == [[v for v in row if v >= 0] for row in rows]
    low, high = (as_rows(*part) for part in split_rows(values, offsets, 2))
    assert low == [[v for v in row if 0 <= v < 2] for row in rows]
    assert high == [[v for v in row if v >= 2] for row in rows]


def test_a_model_of_tokenizer_1_keeps_its_labels():
    """The labels are those that release 0.1.0 gave these model-written sentences."""
    lines = Path(__file__).with_name("tokenizer_1_labels.tsv").read_text("utf-8").splitlines()
    labels, texts = zip(*(line.split("\t") for line in lines), strict=True)
    model = load(Path(__file__).parents[1] / "stored" / "format-1" / "default.spsa")
    assert np.mean(model.predict(list(texts)) == np.array(labels)) >= 0.99


def test_bracket_tags_are_markup_and_other_brackets_are_text():
    text = "[h1]Verdict[/h1][b]Great[/b] [url=https://example.com]game[/url] [sic]"
    assert plain_text(text).split("\n") == ["", "Verdict", "Great game [sic]"]


def test_markup_is_masked_in_a_batch_where_few_texts_have_any():
    texts = ["Plain words."] * 100 + ["", "a<br>b", "<", "br>", "x &amp; y [b]z\\n", "R & D"]
    offsets = np.cumsum([0, *map(len, texts)])
    assert mask_joined(texts, offsets) == "".join(mask_all(texts)) != "".join(texts)
