"""Whatever a user does to an exported sheet, what they typed holds."""

import polars as pl
import pytest
from xlsxwriter import Workbook

import lexstore

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")

PAIRS = [("puppy", "young", "dog"), ("rain", "sky", "water"), ("kitten", "young", "cat"), ("puppy", "young", "hound")]
POOL = pl.DataFrame([(*pair, 0.9) for pair in PAIRS], ["idea", "left_word", "right_word", "quality"], orient="row")
FORMS = {"young": "jun", "dog": "hunda", "sky": "sel", "water": "aku", "house": "dom", "puppy": None, "rain": None}
FOUND = {"puppy": "young + dog", "rain": "sky + water"}


@pytest.fixture
def sheet(tiny, tmp_path):
    tiny.search(pl.DataFrame({"gloss": list(FORMS), "form": FORMS.values()}), pool=POOL, name="mine", iterations=5)
    tiny.export("mine", tmp_path / "sheet.csv")
    return pl.read_csv(tmp_path / "sheet.csv", infer_schema=False)


@pytest.fixture
def again(tiny):
    def search(sheet, **options):
        result = tiny.search(sheet, pool=POOL, iterations=5, **options)
        assert result.name == "mine"
        rows = result.vocabulary.to_dicts()
        parts = {row["idea"]: f"{row['left_word']} + {row['right_word']}" for row in rows if row["left_word"]}
        return parts, {row["idea"]: row["form"] for row in rows}

    return search


def typed(sheet, of, **cells):
    return pl.DataFrame([row | cells if row["gloss"] == of else row for row in sheet.to_dicts()], sheet.schema)


def copied(sheet, of, **cells):
    return pl.concat([sheet, typed(sheet, of, **cells).filter(gloss=cells["gloss"])])


@pytest.mark.parametrize("dropped", [["lexstore"], ["left", "right"], ["form"], ["word"], ["form", "word"], ["status"]])
def test_a_deleted_column_is_no_edit(tiny, sheet, again, dropped):
    assert again(sheet.drop(dropped))[0] == FOUND
    assert tiny.diff().is_empty()
    assert tiny.sql("SELECT DISTINCT status, cardinality(other) <= 1 FROM vocabularies").rows() == [("suggested", True)]


@pytest.mark.parametrize(
    "harm", [lambda sheet: sheet.drop("lexstore"), lambda s: s.with_columns(pl.col("lexstore").reverse())]
)
def test_edits_are_found_without_the_record_beside_them(sheet, again, harm):
    parts, forms = again(harm(typed(typed(sheet, "puppy", left="house"), "rain", form="pluv")))
    assert (parts, forms["puppy"], forms["rain"]) == ({"puppy": "house + dog"}, "domhunda", "pluv")


def test_a_renamed_row_keeps_its_edits_and_its_compounds(sheet, again):
    parts, forms = again(typed(typed(sheet, "rain", gloss="the rain", word="pluv"), "dog", gloss="hound"))
    assert (parts, forms["puppy"], forms["the rain"]) == ({"puppy": "young + hound"}, "junhunda", "pluv")
    pinned = typed(typed(sheet, "rain", left="dog"), "dog", gloss="hound")
    assert again(pinned)[0]["rain"] == "hound + water"


def test_a_copied_or_new_row_has_what_was_typed_in_it(sheet, again):
    sheet = copied(copied(sheet, "puppy", gloss="kennel", left="house"), "puppy", gloss="kitten")
    sheet = copied(sheet, "dog", gloss="cat", word="kat", form=None, lexstore=None)
    sheet = copied(sheet, "rain", gloss="bath", right="house", word=None, form=None, lexstore=None)
    parts, forms = again(sheet)
    assert parts == FOUND | {"kennel": "house + dog", "kitten": "young + cat", "bath": "sky + house"}
    assert forms["kitten"] == "junkat"


def test_notes_in_or_beside_the_filled_in_columns_are_kept(tiny, sheet, again):
    again(typed(sheet, "dog", remark="ask Ana").with_columns(Quality=pl.lit("good")))
    other = tiny.sql("SELECT other['my remark'], other['Quality'] FROM vocabularies WHERE idea = 'dog' AND version = 2")
    assert other.rows() == [("ask Ana", "good")]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [({"form": "a", "word": "b"}, "the form 'a' and the word 'b'"), ({"form": "a", "status": "compound"}, "Clear one")],
)
def test_edits_that_contradict_each_other_are_refused(sheet, again, cells, cause):
    with pytest.raises(lexstore.LexstoreError, match=cause):
        again(typed(sheet, "rain", **cells))


def test_a_pin_keeps_a_roots_form_as_its_spelling(tiny, sheet):
    found = tiny.search(continue_from=True, pool=POOL, pin="house = sky + dog", iterations=1).vocabulary
    assert found.filter(idea="house").select("form", "roots").row(0) == ("dom", ["sky", "dog"])


def test_with_continue_an_exported_sheet_still_says_everything(tiny, sheet, again):
    tiny.search(["cat"], pool=POOL, name="other", iterations=1)
    _, forms = again(typed(sheet, "house", form=None).filter(pl.col("gloss") != "rain"), continue_from=True)
    assert (forms.keys(), forms["house"]) == (FORMS.keys() - {"rain"}, None)


def test_an_old_or_foreign_sheet_is_noted(tiny, sheet, again):
    again(sheet)
    with pytest.warns(lexstore.LexstoreWarning, match="up to version 2 is left out"):
        again(sheet)
    with pytest.warns(lexstore.LexstoreWarning, match="which this store lacks"):
        again(sheet.with_columns(pl.col("lexstore").str.replace('"version": 1', '"version": 9')))


def test_a_word_column_beside_the_glosses_holds_the_forms(tiny):
    own = pl.DataFrame({"Word": ["pluv", "sel", "aku"], "English": ["rain", "sky", "water"]})
    assert tiny.search(own, pool=POOL).vocabulary["form"].to_list() == ["pluv", "sel", "aku"]


def test_the_vocabulary_tab_is_read_and_the_others_are_named(tiny, tmp_path):
    with Workbook(tmp_path / "tabs.xlsx") as book:
        for tab in ("old", "Vocabulary"):
            book.add_worksheet(tab).write_column(0, 0, ["gloss", f"from {tab}"])
    with pytest.warns(lexstore.LexstoreWarning, match="and not 'old'"):
        assert tiny.search(tmp_path / "tabs.xlsx", pool=POOL).vocabulary["idea"].to_list() == ["from Vocabulary"]


def test_an_inherited_setting_is_said_aloud_and_can_be_dropped(cli, tiny):
    tiny.search(pool=POOL, max_uses=1, ban=["sky + water"], iterations=5)
    pool = ["--pool", "FROM candidates", "--format", "json"]
    assert "max_uses = 1" in cli("search", "--continue", *pool).err
    freed = cli("search", "--continue", "--reset", "max-uses", "--reset", "banned", *pool).rows
    assert sum(row["left_word"] is not None for row in freed) == 3
    cli("search", "--continue", "--reset", "max-use").refused("Did you mean 'max_uses'")


def test_a_filter_over_the_candidates_leaves_them_whole(tiny):
    tiny.search(pool=POOL, iterations=1)
    tiny.search(pool="FROM candidates WHERE idea = 'rain'", iterations=1)
    assert tiny.sql("SELECT count(*) FROM candidates").item() == len(PAIRS)


def test_continuing_changes_nothing_but_the_side_of_the_head(english):
    first = english.search(["the young man", "young", "the man", "puppy", "the dog", "rain", "sky", "water"]).compounds
    assert first.filter(idea="the young man").select("left_word", "right_word").rows() == [("young", "the man")]
    assert english.search(continue_from=True).compounds.equals(first)
    turned = english.search(continue_from=True, head="left").compounds
    assert (
        turned.select("idea", "right_word", "left_word").rows()
        == first.select("idea", "left_word", "right_word").rows()
    )
