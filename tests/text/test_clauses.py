import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.text.clauses import split_clauses
from spsa.text.corpus import tokenize
from spsa.text.lexicon import match_corpus


def clauses_of(text, language="en"):
    corpus = tokenize([text], spans=True)
    offsets = split_clauses(corpus, match_corpus(corpus, language)).offsets
    starts = [*corpus.token_spans[offsets[:-1], 0], len(text)]
    return [text[starts[at] : starts[at + 1]].strip() for at in np.arange(len(offsets) - 1)]


def check(cut, language="en"):
    assert clauses_of(cut.replace("|", ""), language) == [one.strip() for one in cut.split("|")]


@pytest.mark.parametrize(
    "cut",
    [
        "Lovely view |but |the bed was awful",
        "Lovely view, |but |the bed was awful.",
        "Although |the lift is slow, |the staff are kind",
        "The staff are kind |even though |the lift is slow",
        "The pool is warm; |the sauna is broken",
        "The pool is warm, |however, |the sauna is broken",
        "The room, however, was dirty",
        "The room, although small, was lovely",
        "The router was nothing but trouble",
        "But the bed was awful",
        "The bed was good though.",
    ],
)
def test_a_sentence_is_cut_where_it_turns(cut):
    check(cut)


@pytest.mark.parametrize(
    "cut",
    [
        "Superb breakfast, |filthy bathroom.",
        "Superb shakshuka, |filthy tablecloths.",
        "The garden was lovely |and |the receptionist was rude.",
        "The pizza was cold |while |the pasta was perfect.",
        "The bed was hard, |and |the wifi was slow.",
        "Great location - |terrible beds",
        "The food was awful, |the pool, the spa and the bar were great",
        "Dirty room, |friendly and helpful staff",
        "Great pool, spa and bar, |staff were rude",
        "great food |very rude staff",
        "the food was great |the service was awful",
    ],
)
def test_two_opinions_part_at_a_comma_or_a_conjunction(cut):
    check(cut)


@pytest.mark.parametrize(
    "text",
    [
        "Clean and quiet",
        "Clean and quiet room",
        "The room was clean, quiet and close to the metro",
        "Room is small and tight.",
        "The pool, the spa and the bar were great",
        "We loved the pool, the spa and the bar",
        "The room was small and it was dirty",
        "The room was dark and smelled of smoke",
        "The fish and chips were cold",
    ],
)
def test_lists_and_opinions_of_one_thing_stay_whole(text):
    check(text)


@pytest.mark.parametrize(
    ("language", "cut"),
    [
        ("fr", "Le jardin était magnifique |et |la chambre était sale."),
        ("fr", "La piscine, le spa et le bar étaient parfaits"),
        ("de", "Tolles Frühstück, |schmutziges Bad."),
        ("es", "Habitación limpia y tranquila, |pero |el desayuno es caro"),
        ("ru", "Еда вкусная, |а |официант грубый"),
        ("tr", "Kahvaltı harika, |oda kirli"),
        ("zh", "房间很干净|但是|早餐不好"),
        ("zh", "房间很干净，|早餐很难吃"),
        ("ja", "料理は美味しい|けど|接客が悪い"),
        ("ko", "방은 작지만 |직원이 친절해요"),
        ("ko", "음식은 맛있고 |직원은 불친절해요"),
        ("th", "อาหารอร่อย |ห้องน้ำสกปรก"),
        ("ar", "الأكل لذيذ |والخدمة سيئة"),
    ],
)
def test_each_language_is_cut_by_its_pack(language, cut):
    check(cut, language)


def plain_turns(words):
    clauses, conceding = [[]], False
    last = max((at for at, word in enumerate(words) if word == "bed"), default=0)
    for at, word in enumerate(words):
        said, turns = clauses[-1].count("bed"), word in ("but", "although")
        if word == "," and not clauses[-1]:
            clauses[-2].append(word)
        elif at >= last or not (turns or (word == "," and conceding and said)):
            clauses[-1].append(word)
        elif word == ",":
            clauses[-1].append(word)
            clauses.append([])
            conceding = False
        elif not said:
            clauses[-1].append(word)
            if conceding := word == "although":
                clauses.append([])
        else:
            aside = words[at + 1] == "," or (word == "although" and "," in words[at:])
            if aside and words[at - 1] == "," and said < 4:
                clauses[-1].append(word)
            else:
                clauses += [[word], []]
                conceding = False
    return [" ".join(clause) for clause in clauses]


@given(st.lists(st.sampled_from(["bed", "bed", "but", "although", ", bed"]), max_size=12))
def test_turns_agree_with_a_plain_reading(words):
    words = " ".join(words).lstrip(", ").split()
    assert clauses_of(" ".join(words)) == (plain_turns(words) if words else [])


NOUNS = st.lists(st.sampled_from(["the pool", "the bar", "our bed"]), min_size=1, max_size=3)
OPINIONS = st.lists(st.sampled_from(["clean", "awful", "very good"]), min_size=1, max_size=2)


def listing(items):
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


@given(st.lists(st.tuples(NOUNS, OPINIONS, st.booleans()), min_size=1, max_size=4))
def test_statements_are_found_again_however_they_are_joined(statements):
    cut = ""
    for nouns, opinions, by_comma in statements:
        cut += (", |" if by_comma else " |and |") if cut else ""
        cut += f"{listing(nouns)} were {listing(opinions)}"
    check(cut)


PIECES = "bed the was clean awful xyzzy not very , ; - ( and while but although in_spite_of ."


@given(st.lists(st.sampled_from(PIECES.split()), max_size=16))
def test_clauses_tile_each_sentence(words):
    corpus = tokenize([" ".join(words).replace("_", " "), "Fine, and"])
    cuts = split_clauses(corpus, match_corpus(corpus, "en"))
    assert (cuts.offsets[cuts.by_sentence] == corpus.sentence_offsets).all()
    spelled = [corpus.vocabulary.words[token] for token in corpus.tokens]
    for clause in np.flatnonzero(~cuts.says_something):
        assert not {"bed", "clean", "awful"} & set(spelled[slice(*cuts.offsets[clause:][:2])])
