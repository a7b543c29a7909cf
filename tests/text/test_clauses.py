from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.text.clauses import split_clauses
from spsa.text.corpus import tokenize


def clauses_of(text):
    corpus = tokenize([text])
    words = [corpus.vocabulary.words[token] for token in corpus.tokens]
    return [" ".join(words[a:b]) for a, b in pairwise(split_clauses(corpus)[0])]


@pytest.mark.parametrize(
    "cut",
    [
        "lovely view | but | the bed was awful",
        "lovely view , | but | the bed was awful .",
        "although | the lift is slow , | the staff are kind",
        "the staff are kind | although | the lift is slow",
        "the pool is warm | ; | the sauna is broken",
        "the pool is warm , | however | , the sauna is broken",
        "房 间 很 干 净 | 但 | 早 餐 不 好",
        "the room , however , was dirty",
        "the room , although small , was lovely",
        "the router was nothing but trouble",
        "but the bed was awful",
        "the bed was good though .",
    ],
)
def test_a_sentence_is_cut_where_it_turns(cut):
    assert clauses_of(cut.replace("| ", "")) == cut.split(" | ")


def plain_clauses(words):
    clauses, conceding = [[]], False
    spoken = [at for at, word in enumerate(words) if word in ("bed", "nothing")]
    for at, word in enumerate(words):
        said = sum(one in ("bed", "nothing") for one in clauses[-1])
        turns = word in ("but", "although")
        if at >= max(spoken, default=0) or not (turns or (word == "," and conceding and said)):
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
            if words[at - 1] == "nothing" or (aside and words[at - 1] == "," and said < 4):
                clauses[-1].append(word)
            else:
                clauses += [[word], []]
                conceding = False
    return [" ".join(clause) for clause in clauses]


@given(st.lists(st.sampled_from(["bed", "bed", "nothing", "but", "although", ","]), max_size=14))
def test_the_kernel_agrees_with_a_plain_reading(words):
    words = " ".join(words).lstrip(", ").split()
    assert clauses_of(" ".join(words)) == (plain_clauses(words) if words else [])
