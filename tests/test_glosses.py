"""Concept lists work as they are."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pools import idea_data, scored_pool

from lexstore.language.glosses import read_gloss, understand
from lexstore.language.word_lists import language
from lexstore.scoring.gathering import gather
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import ScorerSettings

KNOWN = {"world", "eat", "all", "number", "mountain", "hill", "tree", "trunk", "bolt", "lightning", "draw", "water"}
KNOWN |= {"hungry", "and/or", "ice cream", "ice", "cream", "son", "law", "marry"}


def meaning(text, tag=None):
    return understand(
        read_gloss(text, language("en"), tag), language("en"), lambda word: word if word in KNOWN else None
    )


@pytest.mark.parametrize(
    ("gloss", "terms", "pos"),
    [
        ("the world", ("world",), "noun"),
        ("to eat", ("eat",), "verb"),
        ("to be hungry", ("hungry",), "adjective"),
        ("all (of a number)", ("all",), ""),
        ("the mountain or hill", ("mountain", "hill"), "noun"),
        ("mountain/hill", ("mountain", "hill"), ""),
        ("the  world(2)", ("world",), "noun"),
        ("water?", ("water",), ""),
        ("and/or", ("and/or",), ""),
        ("ice_cream", ("ice cream",), ""),
        ("the tumpline", (), "noun"),
    ],
)
def test_a_gloss_gives_the_words_to_look_up(gloss, terms, pos):
    assert (meaning(gloss).terms, meaning(gloss).pos) == (terms, pos)


@pytest.mark.parametrize(
    ("gloss", "words"),
    [
        ("the tree trunk", ("tree", "trunk")),
        ("the bolt of lightning", ("lightning", "bolt")),
        ("to draw water", ("water", "draw")),
        ("the son-in-law (of a man)", ("marry", "son")),
        ("the tree tumpline", ()),
    ],
)
def test_a_phrase_has_its_head_last(gloss, words):
    assert meaning(gloss).words == words


def test_the_users_part_of_speech_goes_before_the_marker():
    assert meaning("the water", "v.").pos == "verb"


@given(
    st.lists(st.sampled_from([*sorted(KNOWN), "the", "to", "or", "of", *"()[]/,;-_?’ 火"]), max_size=7).map(" ".join)
)
def test_any_gloss_is_read_and_asks_only_for_spellings_that_it_announced(text):
    english, asked = language("en"), set()
    gloss = read_gloss(text, english)
    found = understand(gloss, english, lambda word: asked.add(word) or (word if word in KNOWN else None))
    assert asked <= set(gloss.lookups(english))
    assert {*found.terms, *found.words, *found.notes} <= KNOWN


def test_two_ideas_of_one_word_are_never_parts_of_each_other(english):
    ideas = ("the fly", "to fly", "the insect", "the wing", "the air", "the plane", "the qwxz")
    pool = scored_pool(english, [Idea(gloss, status="compound") for gloss in ideas])
    assert pool.unknown == ["the qwxz"]
    assert {"the fly", "to fly"} <= set(pool.rows["idea"])
    for words in pool.rows.select("idea", "left_word", "right_word").iter_rows():
        assert not ({"the fly", "to fly"} <= set(words) and "fly" in words[0])
        assert "the qwxz" not in words


def test_a_phrases_words_are_its_first_candidate(english):
    ideas = ("the tree trunk", "the older brother", "the tree", "the trunk", "old", "the brother", "the wood")
    best = scored_pool(english, ideas).rows.unique("idea", keep="first")
    rows = best.select("idea", "left_word", "right_word", "flaws").rows()
    assert ("the tree trunk", "the tree", "the trunk", None) in rows
    assert ("the older brother", "old", "the brother", None) in rows


def test_a_phrase_takes_its_words_mean_vector(tiny):
    vectors = gather(idea_data(tiny, ["sun", "rain", "the sun rain"]), ScorerSettings())[0].vectors
    assert vectors[2].any()
    assert vectors[2] == pytest.approx((vectors[0] + vectors[1]) / 2)


@pytest.mark.parametrize("name", ["Swadesh-1952-200.tsv", "Haspelmath-2009-1460.tsv"])
def test_the_starter_understands_concept_lists(english, data, name):
    glosses = pl.read_csv(data / "en" / name, separator="\t", quote_char=None, columns=["ENGLISH"])["ENGLISH"]
    meanings = idea_data(english, glosses).meanings
    assert sum(bool(one.terms or one.words) for one in meanings) >= 0.9 * len(glosses)
