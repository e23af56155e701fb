"""Compounds as real languages coin them: precedents, senses, stand-ins, and which ideas stay roots."""

import polars as pl
import pytest
from conftest import TINY
from hypothesis import given, settings
from hypothesis import strategies as st
from pools import scored_pool

import lexstore
from lexstore.language.world import shipped_precedents, written_senses
from lexstore.vocabulary.idea import Idea

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
WORDS = ["idea", "left_word", "right_word"]
SENSES = [
    "bark (of a tree)", "to bark", "dog", "sound", "voice", "tree", "skin", "fruit fly", "fruit", "to fly", "the fly",
    "to lie down", "down", "to lie (tell lies)", "to lie (rest flat)", "hot dog", "hot",
]  # fmt: skip


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    """For tests that only read it."""
    return lexstore.build(db=tmp_path_factory.mktemp("starter") / "store.duckdb", starter="english")


def best(store, ideas, **settings):
    rows = scored_pool(store, ideas, **settings).rows.unique("idea", keep="first")
    return {row["idea"]: row for row in rows.iter_rows(named=True)}


def pair(row):
    return row["left_word"], row["right_word"]


def test_the_written_table_is_well_formed_and_covers_8000_meanings():
    senses = written_senses()
    assert senses["pairs"].count() > 8000
    assert not senses.select("idea", "pos", "sense").is_duplicated().any()
    assert senses.select(pl.col("readiness").is_between(0, 4).all(), pl.col("need").is_between(0, 3).all()).row(0) == (
        True,
        True,
    )
    pairs = senses["pairs"].drop_nulls().str.split(";")
    assert pairs.list.len().max() <= 3
    assert (pairs.explode().str.count_matches(" + ", literal=True) == 1).all()


def test_a_real_precedent_has_its_word_and_a_written_one_has_none():
    rows = shipped_precedents()
    is_written = rows["source"] == "model-written"
    assert (rows["language"].is_null() == is_written).all()
    assert (rows["form"].is_null() == is_written).all()


def test_a_pair_says_who_says_it_so(starter):
    ideas = ["hospital", "sick", "house", "nostril", "nose", "hole", "keel", "boat", "spine"]
    found = best(starter, ideas)
    assert [pair(found[idea]) for idea in ideas[::3]] == [("sick", "house"), ("nose", "hole"), ("boat", "spine")]
    assert min(found[idea]["quality"] for idea in ideas[::3]) > 0.5
    assert " more; model-written" in found["hospital"]["precedents"]
    assert (found["keel"]["precedents"], found["keel"]["examples"]) == ("model-written", None)


def test_without_the_written_table_nothing_comes_from_it(cli, english):
    ideas = "SELECT unnest(['hospital', 'sick', 'house', 'keel', 'boat', 'spine']) AS gloss"
    rows = cli("search", "--ideas", ideas, "--without", "model-written", "--format", "json").rows
    assert pair(rows[0]) == ("sick", "house")
    assert cli("search", "--continue").code == 0
    assert english.sql("FROM candidates WHERE precedents LIKE '%model-written%'").is_empty()
    cli("search", "--without", "model-writen").refused("Did you mean 'model-written'")


def test_a_part_that_is_not_on_the_list_takes_the_root_that_is(starter):
    found = best(starter, ["hospital", "ill", "home", "dog", "water"])["hospital"]
    assert pair(found) == ("ill", "home")
    assert found["quality"] > 0.5


@settings(max_examples=3)
@given(st.permutations(SENSES))
def test_senses_follow_the_gloss_whatever_the_order_of_the_rows(starter, ideas):
    rows = scored_pool(starter, ideas).rows
    found = {row["idea"]: row for row in rows.unique("idea", keep="first").iter_rows(named=True)}
    assert pair(found["bark (of a tree)"]) == ("tree", "skin")
    assert found["to bark"]["left_word"] == "dog"
    assert pair(found["fruit fly"]) == ("fruit", "the fly")
    assert pair(found["to lie down"]) == ("down", "to lie (rest flat)")
    unattested = rows.filter(pl.col("precedents").is_null(), pl.col("quality") > 0.35)
    assert unattested.filter(idea="hot dog", right_word="dog").is_empty()
    assert rows.filter(pl.col("quality") > 0.35, idea="bark (of a tree)", left_word="dog").is_empty()


def test_a_definition_column_decides_the_sense(starter):
    def bark(definition):
        return pair(
            best(starter, [Idea("bark", other={"Definition": definition}), "dog", "voice", "tree", "skin"])["bark"]
        )

    assert bark("the noise that a dog makes") == ("dog", "voice")
    assert bark("what covers a trunk, not the noise of a dog") == ("tree", "skin")


def test_a_word_without_a_definition_or_a_vector_is_no_name(starter):
    found = best(starter, ["monsoon", "rain", "season", "wind", "harpoon", "whale", "fish", "spear"])
    assert (found["monsoon"]["quality"] > 0.5, found["harpoon"]["quality"] > 0.5) == (True, True)


def test_what_languages_keep_as_roots_stays_a_root(english):
    compounds = english.search(iterations=50).compounds
    assert {"thumb", "rainbow", "nostril", "hospital"} <= set(compounds["idea"])
    assert not {"sea", "finger", "rain", "grass", "cloud"} & set(compounds["idea"])
    assert english.search(["sky", "water", "rain"], name="few").compounds.select(WORDS).rows() == [
        ("rain", "sky", "water")
    ]


def test_an_idea_marked_compound_gets_its_pair_before_others_use_it(english):
    ideas = ["finger", "hand", "child", "thumb", "big", "ring", "metal", "fingernail", "shell", "knuckle", "bone"]
    sheet = pl.DataFrame({"gloss": ideas, "status": ["compound", *[None] * 10]})
    assert "finger" in english.search(sheet).compounds["idea"]


def test_the_search_says_when_an_asked_pair_is_poor(cli, english):
    query = "FROM (VALUES ('piano', 'compound'), ('wood', NULL), ('room', NULL)) t(gloss, status)"
    assert "poor" in cli("search", "--ideas", query).err


def test_own_precedents_go_before_those_that_ship(cli, tmp_path):
    (tmp_path / "mine.csv").write_text("Idea;Left;Right;Language;Form\nrainbow;sky;to smile;Lojan;selari\n", "utf-8")
    store = lexstore.build(TINY / "manifest.toml", precedents=tmp_path / "mine.csv")
    own = store.sql("SELECT right_word, right_pos FROM precedents WHERE source = 'mine'")
    assert own.rows() == [("smile", "verb")]
    found = store.suggest("rainbow", ["rain", "bow", "sky", "to smile"]).pairs.row(0, named=True)
    assert (*pair(found), found["examples"]) == ("sky", "to smile", "Lojan selari")


def test_only_an_english_store_gets_the_shipped_precedents(starter, mandarin):
    assert starter.sql("FROM precedents").height > 20_000
    assert mandarin.sql("FROM precedents").is_empty()


def test_suggest_takes_several_ideas_and_gives_reasons_in_words(cli, starter):
    ideas = "SELECT unnest(['sick', 'house', 'time', 'sun']) AS gloss"
    out = cli("suggest", "hospital", "month", "--ideas", ideas, "--db", starter.path).out
    assert "sick + house\n          comes from: " in out
    assert "Languages often use one word for 'month' and\n  moon, in " in out


def test_a_settings_file_with_the_first_releases_weights_still_opens(cli, tiny, tmp_path):
    (tmp_path / "old.toml").write_text("[weights]\nrenown = 0.46\nbias = 3.5\nno_kind = 0.7\n", "utf-8")
    ran = cli("search", "--settings", "old.toml")
    assert ran.code == 0
    assert "2 of your weights no longer have an effect" in ran.err


def test_a_vocabulary_can_be_joined_to_itself(tiny):
    tiny.search(["sky", "water", "rain"], name="few")
    parts = """
        SELECT l.idea, r.idea AS other FROM vocabulary('few') v
        JOIN vocabulary('few') l ON l.idea = v.left_word JOIN vocabulary('few') r ON r.idea = v.right_word
        WHERE v.idea IN ('rain', 'sky')"""
    assert tiny.sql(parts).rows() == [("sky", "water")]
