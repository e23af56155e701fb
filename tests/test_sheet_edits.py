"""Whatever a user does to an exported sheet, what they typed holds."""

import polars as pl
import pytest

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


def test_with_continue_some_rows_of_an_export_update_or_add(tiny, sheet, again):
    tiny.search(["cat"], pool=POOL, name="other", iterations=1)
    few = copied(typed(sheet, "house", form=None), "sky", gloss="cloud", form="nub", word=None)
    parts, forms = again(few.filter(pl.col("gloss").is_in(["house", "puppy", "cloud"])), continue_from=True)
    assert parts == FOUND
    assert forms == FORMS | {"house": None, "cloud": "nub", "puppy": "junhunda", "rain": "selaku"}


def test_the_edits_of_an_older_sheet_join_what_was_done_since(tiny, sheet, again):
    tiny.search(["cat"], continue_from=True, pin="rain = house + water", iterations=1)
    parts, forms = again(typed(sheet, "water", form="wai").filter(pl.col("gloss") != "sky"))
    assert (parts["rain"], forms["rain"]) == ("house + water", "domwai")
    assert forms.keys() == FORMS.keys() - {"sky"} | {"cat"}


def test_an_edit_that_is_undone_in_the_same_sheet_is_undone(sheet, again):
    again(typed(sheet, "rain", left="house"))
    assert again(sheet)[0] == FOUND


def test_a_sheet_from_another_store_keeps_its_edits_and_its_suggestions(tiny, sheet, again):
    foreign = typed(sheet, "puppy", left="house").with_columns(pl.col("lexstore").str.replace("v1", "v9"))
    with pytest.warns(lexstore.LexstoreWarning, match="which this store lacks"):
        assert again(typed(foreign, "water", form="wai"))[1]["rain"] == "selwai"
    assert tiny.vocabulary().filter(status="pinned").select("idea", "form").rows() == [("puppy", "domhunda")]


def test_a_row_pasted_from_another_vocabulary_joins_this_one(tiny, sheet, again, tmp_path):
    tiny.search(
        pl.DataFrame({"gloss": ["cat"], "form": ["kat"]}), pool=POOL, name="zed", joiner="-", output=tmp_path / "z.csv"
    )
    _, forms = again(pl.concat([pl.read_csv(tmp_path / "z.csv", infer_schema=False), sheet]))
    assert (forms["cat"], forms["rain"]) == ("kat", "selaku")


def test_sorting_without_the_last_column_and_renaming_pins_nothing(tiny, sheet, again):
    unsorted = typed(sheet, "puppy", gloss="pup").sort("gloss").with_columns(sheet["lexstore"])
    assert again(unsorted)[0] == {"pup": "young + dog", "rain": "sky + water"}
    assert tiny.vocabulary()["status"].unique().to_list() == ["suggested"]


def test_a_renamed_heading_does_not_make_glosses_of_the_forms(sheet, again):
    assert again(sheet.rename({"gloss": "Bedeutung"}))[0] == FOUND
    with pytest.raises(lexstore.LexstoreError, match="no column 'gloss'"):
        again(sheet.rename({"gloss": "Bedeutung"}).drop("lexstore"))


def test_a_renamed_root_stays_in_a_compound_that_has_no_spelling_and_no_score(tiny, tmp_path):
    tiny.search(["young", "dog", "puppy"], pool=POOL, output=tmp_path / "short.csv", iterations=1)
    renamed = typed(pl.read_csv(tmp_path / "short.csv", infer_schema=False), "dog", gloss="cur")
    for found in (tiny.search(renamed, iterations=1), tiny.search(continue_from=True, iterations=1)):
        assert found.compounds.select("idea", "parts", "quality").rows() == [("puppy", ["young", "cur"], None)]


def test_what_a_spreadsheet_makes_of_a_csv_is_no_edit(tiny, tmp_path):
    saved_as = {"ʃiŋ": "?i?", "007": "7", "1e5": "1.00E+05", "true": "TRUE", "mar1": "01-Mar", "-ka": "'-ka", "ā": "a"}
    glosses = ["sky", "water", "0.50", "false", "ŋa", "dog", "young"]
    ideas = pl.DataFrame({"gloss": glosses, "form": list(saved_as), "note": list(saved_as)})
    tiny.search(ideas, pool=POOL, pin="dog = ŋa + false", name="ʃa", output=tmp_path / "a.csv", iterations=1)
    saved_as |= {"0.50": "0.5", "false": "FALSE", "ŋa": "?a"}
    sheet = pl.read_csv(tmp_path / "a.csv", infer_schema=False).with_columns(pl.all().replace(saved_as))
    sheet = typed(sheet.with_columns(pl.col("lexstore").str.replace("ʃ", "?")), "water", note="8")
    assert tiny.search(sheet, iterations=1).name == "ʃa"
    assert tiny.diff().is_empty()
    notes = tiny.sql("SELECT other['note'] FROM vocabularies WHERE version = 2 ORDER BY position").to_series()
    assert notes.to_list() == ["ʃiŋ", "8", "1e5", "true", "mar1", "-ka", "ā"]


def test_an_output_with_unread_edits_is_read_first_or_left_alone(tiny, sheet, tmp_path):
    file = tmp_path / "sheet.csv"
    typed(sheet, "house", form="kasa").write_csv(file)
    edited = file.read_bytes()
    for attempt in (lambda: tiny.export("mine", file), lambda: tiny.search(["cat"], pool=POOL, output=file)):
        with pytest.raises(lexstore.LexstoreError, match=r"1 row has changes that the store lacks \(house\)"):
            attempt()
    assert (file.read_bytes(), tiny.versions().height) == (edited, 1)
    tiny.search(["cat"], continue_from=True, output=file, iterations=1)
    assert dict(pl.read_csv(file).select("gloss", "form").rows()).items() >= {("house", "kasa"), ("cat", None)}


def test_a_compound_is_respelled_or_made_a_root_by_what_is_typed(tiny, sheet, again):
    parts, forms = again(typed(typed(sheet, "puppy", form="junhund"), "rain", form="pluv"))
    assert (parts, forms["puppy"], forms["rain"]) == ({"puppy": "young + dog"}, "junhund", "pluv")
    parts, forms = again(typed(sheet, "rain", form="pluv", status="pinned"))
    assert (parts, forms["rain"]) == (FOUND, "pluv")


def test_rows_of_only_a_word_or_a_note_stay(tiny, tmp_path):
    file = tmp_path / "own.csv"
    file.write_text("Mylang,English,form\naku,water,\nmiro,,\n,,ka\n", "utf-8")
    for _ in range(2):
        found = tiny.search(file, column=None, pool=POOL, output=file, iterations=1).vocabulary
        assert found.select("idea", "form").rows() == [("water", None), (None, None), (None, "ka")]
        assert pl.read_csv(file)["Mylang"].to_list() == ["aku", "miro", None]


def test_a_status_column_of_the_users_own_stays_theirs(tiny, tmp_path):
    file = tmp_path / "own.csv"
    file.write_text("gloss,status\nwater,official\nsky,draft\nrain,\n", "utf-8")
    for _ in range(2):
        assert tiny.search(file, pool=POOL, output=file, iterations=1).compounds["idea"].to_list() == ["rain"]
        assert pl.read_csv(file)["status"].to_list() == ["official", "draft", None]


def test_a_cell_too_long_for_a_spreadsheet_is_refused(tiny):
    with pytest.raises(lexstore.LexstoreError, match="line 2: a cell has more than the 32,767"):
        tiny.search(pl.DataFrame({"gloss": ["a", "b"], "note": ["x" * 32_767, "😀" * 16_384]}), pool=POOL)


def test_a_word_column_beside_the_glosses_holds_the_forms(tiny):
    own = pl.DataFrame({"Word": ["pluv", "sel", "aku"], "English": ["rain", "sky", "water"]})
    assert tiny.search(own, pool=POOL).vocabulary["form"].to_list() == ["pluv", "sel", "aku"]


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


@pytest.mark.parametrize("name", ["form", "left", "right", "status"])
def test_a_renamed_column_is_refused_rather_than_ignored(sheet, again, name):
    with pytest.raises(lexstore.LexstoreError, match=f"'Tavia' was exported as '{name}'"):
        again(typed(sheet, "water", form="akva").rename({name: "Tavia"}))


def test_a_copy_of_a_column_is_the_users_own(sheet, again):
    assert again(sheet.with_columns(old=pl.col("form")))[0] == FOUND


def test_rows_without_a_gloss_stay_when_they_repeat_or_have_only_a_note_in_our_column(tiny, tmp_path):
    file, book = tmp_path / "list.csv", tmp_path / "list.xlsx"
    file.write_text("gloss,form,status,banned,notes\nsky,a,root,,\n,,,,todo\n,,,,todo\n,x,,,\n,x,,,\n,,ask,,\n,,,no,\n")
    for given in (file, book, book):
        assert tiny.search(given, pool=POOL, iterations=5, output=book).vocabulary.height == 7


def test_a_status_of_ours_among_the_users_own_is_pointed_out(tiny):
    ideas = pl.DataFrame({"gloss": ["sky", "water", "rain"], "status": ["draft", "final", "root"]})
    with pytest.warns(lexstore.LexstoreWarning, match="1 status was not applied"):
        tiny.search(ideas, pool=POOL, iterations=5)


def test_the_edits_in_two_copies_of_a_sheet_both_hold(sheet, again, tmp_path):
    first = tmp_path / "first.csv"
    typed(sheet, "water", form="akva").write_csv(first)
    again(first, output=first)
    assert again(typed(sheet, "sky", form="nebo"))[1]["rain"] == "neboakva"


def test_an_edit_that_a_sheet_takes_back_is_named(sheet, again):
    again(typed(sheet, "water", form="akva"))
    other = typed(sheet, "sky", form="nebo")
    with pytest.warns(lexstore.LexstoreWarning, match="takes back 1 edit of version 2: water"):
        assert again(other)[1]["rain"] == "neboaku"
    assert again(other, continue_from=2)[1]["rain"] == "neboakva"


def test_a_renaming_is_one_change(tiny, sheet, again):
    again(typed(sheet, "dog", gloss="hound"))
    assert tiny.diff(readable=True).rows() == [("dog", "renamed", "dog", "hound")]


def test_a_failed_export_says_that_the_search_is_saved(tiny, tmp_path):
    with pytest.raises(lexstore.LexstoreError, match=r"Version 1 of 'default' is saved, but .* no headwords"):
        tiny.search(["sky", "water", "rain"], pool=POOL, iterations=5, output=tmp_path / "words.html")
