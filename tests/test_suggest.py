"""lexstore suggest."""

import csv
import io

import polars as pl
import pytest

from lexstore.language.word_lists import language
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.suggestions import find_idea

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
NO_PRECEDENTS = ["--without", "model-written", "--without", "dictionaries"]
IDEAS = ["the sunflower", "the sunlight", "sun", "the flower", "light", "rain"]


def pair(row):
    return row["left_word"], row["right_word"]


def test_it_gives_pairs_reasons_rivals_and_roots_to_add(cli, english, tmp_path):
    (tmp_path / "ideas.txt").write_text("ice\ncold\nwater\nsnow\nhard\ndrink\n", "utf-8")
    rows = cli("suggest", "ice", "--ideas", "ideas.txt", "--top", 3, *NO_PRECEDENTS, "--format", "json").rows
    listed, wider = rows[:3], rows[3:]
    assert pair(listed[0]) == ("cold", "water")
    assert (listed[0]["rival"] in ("snow", "drink"), listed[0]["right_link"]) == (True, "ice IsA frozen water")
    assert [row["quality"] for row in listed] == sorted((row["quality"] for row in listed), reverse=True)
    assert not any(row["new_root"] for row in listed)
    assert "freeze" in [row["new_root"] for row in wider]
    for row in wider:
        assert set(row["new_root"].split(", ")) == set(pair(row)) - {"cold", "water", "snow", "hard", "drink"}


def test_without_a_vocabulary_the_list_is_the_commonest_words(cli, tiny):
    ran = cli("suggest", "sunflower", *NO_PRECEDENTS)
    assert "from the default ideas" in ran.out
    assert "sun + flower" in ran.out
    assert "sunflower is a kind of flower" in ran.out
    assert tiny.versions().is_empty()


def test_the_list_and_settings_are_those_of_the_latest_vocabulary(cli, tiny):
    tiny.search(IDEAS, name="mine", head="left", pin=["the sunflower=the flower+sun"], ban=["light+sun"])
    chosen = next(csv.DictReader(io.StringIO(cli("suggest", "Sunflower", "--format", "csv").out)))
    assert (chosen["idea"], *pair(chosen), chosen["remark"]) == ("the sunflower", "the flower", "sun", "chosen")
    saved = tiny.sql("FROM candidates WHERE idea = 'the sunflower'").row(0, named=True)
    assert float(chosen["quality"]) == pytest.approx(saved["quality"], abs=0.01)
    found = tiny.suggest("the sunlight", name="mine", head="right")
    assert found.among == "version 1 of 'mine'"
    assert found.pairs.filter(left_word="sun", right_word="light")["remark"].item() == "banned"


def test_an_idea_need_not_be_on_the_list_and_may_have_only_new_roots(cli, tiny):
    found = tiny.suggest("sunflower", ["sun"])
    assert found.pairs.is_empty()
    assert found.new_roots.select("new_root", "left_word", "right_word").row(0) == ("flower", "sun", "flower")
    ran = cli("suggest", "bow", "--ideas", "SELECT 'sun' AS gloss", "--format", "json")
    assert "No two ideas" in ran.err
    assert all(row["new_root"] for row in ran.rows)


def test_a_core_word_gets_pairs_and_a_note(cli, tiny):
    ran = cli("suggest", "sun", "--format", "json")
    assert ran.rows
    assert "have a root for 'sun'" in ran.err


@pytest.mark.parametrize("scorer", ["wordgen", "cam", "caoss"])
def test_every_scorer_suggests(cli, tiny, scorer):
    assert "sun + flower" in cli("suggest", "sunflower", "--scorer", scorer).out


def test_a_gloss_cannot_steer_the_terminal(cli, tiny):
    tiny.search(pl.DataFrame({"gloss": ["sunflower", "sun\x1b[2J", "flower"], "means": [None, "sun", None]}))
    ran = cli("suggest", "sunflower")
    assert "sun\\x1b[2J + flower" in ran.out
    assert "\x1b" not in ran.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sunflowr"], "does not know 'sunflowr'. Did you mean 'sunflower'?"),
        ([" "], "blank"),
        (["sun", "--top", 0], "1 or more"),
        (["sun", "--name", "gone"], "no vocabulary 'gone'"),
        (["sun", "--name", "a", "--ideas", "b.txt"], "not both"),
        (["sun", "--ideas", "gone.txt"], "no such file"),
        (["sun", "--scorer", "best"], "scorer"),
        (["rain", "--ideas", "SELECT unnest(['the rain', 'to rain']) AS gloss"], "'the rain' or 'to rain'"),
    ],
)
def test_what_cannot_be_suggested_is_refused_by_name(cli, tiny, arguments, cause):
    cli("suggest", *arguments).refused(cause)


def test_a_typed_gloss_is_found_by_the_letter_case_of_its_language():
    ideas = [Idea("kır"), Idea("kir")]
    assert [find_idea(typed, ideas, language("tr")).gloss for typed in ("KIR", "KİR")] == ["kır", "kir"]


def test_a_pair_that_would_be_misread_says_so(tiny):
    ideas = pl.DataFrame({"gloss": ["sunflower", "sun", "flower", "rain"], "form": [None, "so", "la", "sola"]})
    pairs = tiny.suggest("sunflower", ideas).pairs
    assert pairs.filter(left_word="sun", right_word="flower")["remark"].item() == "sola can be read as rain"
