import csv
import json

import jsonschema
import numpy as np
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import lexstore
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")

POOL = """SELECT * FROM (VALUES
    ('onion', 'cry', 'vegetable', 0.9), ('onion', 'ring', 'vegetable', 0.7),
    ('tear', 'cry', 'water', 0.8), ('rain', 'sky', 'water', 0.9), ('rain', 'sky', 'tear', 0.6),
    ('ring', 'sky', 'vegetable', 0.1)
) AS _(idea, left_word, right_word, quality)"""
BEST = {"onion": ("cry", "vegetable"), "tear": ("cry", "water"), "rain": ("sky", "water")}
GLOSSES = ["cry", "onion", "rain", "ring", "sky", "tear", "vegetable", "water"]


@pytest.fixture
def search(cli, tiny):
    def run(*arguments):
        settings = ["--threshold", 0.35, "--reuse-penalty", 0.01, "--iterations", 20]
        return cli("search", "--pool", POOL, *settings, "--format", "json", *arguments)

    return run


def parts(ran):
    return {row["idea"]: (row["left_word"], row["right_word"]) for row in ran.rows if row["left_word"]}


def write_sheet(path, **rows):
    cells = [{"gloss": gloss, **rows.get(gloss, {})} for gloss in GLOSSES]
    pl.from_dicts(cells).write_csv(path)
    return path


def edit(path, **changes):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    pl.DataFrame([row | changes.get(row["gloss"], {}) for row in rows]).write_csv(path, separator=";")


def test_a_search_saves_the_best_vocabulary_with_its_settings(search, cli, tiny):
    assert parts(search("--name", "it's")) == BEST
    (saved,) = cli("versions", "--format", "json").rows
    assert saved["score"] == pytest.approx(0.55 + 0.45 + 0.55 - 0.01 * (4 + 4 + 1 + 1))
    assert (saved["name"], saved["version"], saved["parent_version"]) == ("it's", 1, None)
    assert json.loads(saved["settings"])["pool"] == POOL
    assert tiny.sql("SELECT idea FROM vocabulary('it''s')")["idea"].to_list() == GLOSSES
    assert tiny.sql("SELECT count(*) FROM candidates").item() == 6


@pytest.mark.parametrize(
    ("arguments", "compounds"),
    [
        (["--compounds", 1], 1),
        (["--compounds", 0], 0),
        (["--compounds", "25%"], 2),
        (["--objective", "ratio"], 2),
        (["--roots", 4], 4),
        (["--roots", 7], 3),
    ],
)
def test_the_number_of_compounds_can_be_fixed(search, arguments, compounds):
    assert len(parts(search(*arguments))) == compounds


def test_a_count_that_the_pool_cannot_give_is_reported(search):
    ran = search("--compounds", 7)
    assert len(parts(ran)) == 4
    assert "--compounds 7 could not be met: the search reached 4" in ran.err


def test_pins_bans_and_caps(search):
    assert parts(search("--pin", "Rain = sky + tear")) == {"onion": BEST["onion"], "rain": ("sky", "tear")}
    assert "onion" not in parts(search("--pin", "onion"))
    assert parts(search("--pin", "sky=water+ring"))["sky"] == ("water", "ring")
    assert parts(search("--ban", "onion=vegetable+cry"))["onion"] == ("ring", "vegetable")
    assert "tear" not in parts(search("--ban", "water+cry"))
    used = [part for pair in parts(search("--max-uses", 1)).values() for part in pair]
    assert len(used) == len(set(used)) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--pin", "rain=sky+tear", "--pin", "tear=cry+rain"], "cannot be a part of itself"),
        (["--pin", "rain=sky+water", "--pin", "tear=sky+water"], "'rain' is pinned to the same roots"),
        (["--pin", "rain=sky+water", "--pin", "rain"], "'rain' is pinned both as sky + water and as a root"),
        (["--pin", "rain=sky+water", "--ban", "water+sky"], "also banned"),
        (["--pin", "rain=sky+rain"], "itself: rain = sky + rain"),
        (["--pin", "rain=sky+watr"], "'watr' is not among the ideas. Did you mean 'water'?"),
        (["--pin", "rain=sky+water", "--compounds", 0], "more than the 0 asked for"),
        (["--pin", "rain=sky+water", "--max-uses", 0], "its max_uses is 0"),
        (["--compounds", 2, "--roots", 2], "not both"),
        (["--compounds", "most"], "compounds"),
        (["--objective", "best"], "objective"),
        (["--threshold", "nan"], "threshold"),
        (["--ideas", "gone.txt"], "gone.txt: there is no such file"),
        (["--pool", "SELECT nonsense"], "The pool query failed"),
        (["--pool", "SELECT 'a' AS idea"], "no column 'left_word'"),
        (["--pool", "DROP TABLE entries"], "read-only"),
        (["--pool", "SELECT 'a' idea, 'b' left_word, 'c' right_word, 'nan'::DOUBLE quality"], "quality is NULL, NaN"),
        (["--output", "sheet.doc"], "must end in"),
        (["--continue"], "no vocabulary yet"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_by_name(search, tiny, arguments, cause):
    before = tiny.path.read_bytes()
    search(*arguments).refused(cause)
    assert tiny.path.read_bytes() == before


def test_the_sheet_comes_back_filled_and_goes_in_again(search, cli, tmp_path):
    forms = {"cry": "ul", "vegetable": "legom", "sky": "ciel"}
    rows = {gloss: {"form": form, "my notes": f"={form}"} for gloss, form in forms.items()}
    sheet = write_sheet(tmp_path / "sheet.csv", **rows, tear={"form": "larm", "definition": "a drop"})
    search("--ideas", sheet, "--name", "mine", "--joiner", "-", "--output", sheet)
    assert (tmp_path / "sheet.backup-1.csv").exists()
    filled = {row["gloss"]: row for row in pl.read_csv(sheet).to_dicts()}
    onion = [filled["onion"][key] for key in ("word", "form", "definition", "left", "right", "status")]
    assert onion == ["ul-legom", "ul-legom", "cry + vegetable", "cry", "vegetable", "suggested"]
    assert (filled["tear"]["left"], filled["tear"]["definition"]) == (None, "a drop")
    assert filled["cry"]["my notes"] == "'=ul"

    assert search("--ideas", sheet).code == 0
    assert cli("diff", "mine", "--format", "json").rows == []

    edit(sheet, onion={"left": "ring"}, rain={"form": "pluv"}, ring={"word": "anel"})
    found = {row["idea"]: row for row in search("--ideas", sheet, "--output", "again.json").rows}
    assert [found["onion"][key] for key in ("left_word", "status", "form")] == ["ring", "pinned", "anel-legom"]
    changes = {row["idea"]: row["change"] for row in cli("diff", "mine", 1, 3, "--format", "json").rows}
    assert changes == {"onion": "other parts", "rain": "now a root", "ring": "other form"}
    exported = json.loads((tmp_path / "again.json").read_bytes())
    jsonschema.validate(exported, json.loads((tmp_path / "vocabulary.schema.json").read_bytes()))
    assert (exported["version"], exported["parent_version"]) == (3, 1)
    assert exported["ideas"][0]["other"] == {"definition": None, "my notes": "=ul"}


def test_a_ban_or_a_cleared_pair_in_the_sheet_lasts(search, tmp_path):
    sheet = tmp_path / "sheet.csv"
    search("--output", sheet)
    edit(sheet, onion={"status": "Banned"}, tear={"left": "", "right": ""})
    expected = {"onion": ("ring", "vegetable"), "rain": BEST["rain"]}
    assert parts(search("--ideas", sheet, "--output", "next.xlsx")) == expected
    assert parts(search("--ideas", "next.xlsx")) == expected
    assert parts(search("--continue")) == expected


def test_continuing_keeps_what_a_small_gain_would_change(tiny):
    def pool(ring):
        rows = [("onion", "cry", "vegetable", 0.8), ("onion", "ring", "vegetable", ring), ("tear", "cry", "eye", 0.9)]
        return pl.DataFrame(rows, ["idea", "left_word", "right_word", "quality"], orient="row")

    def onion(result):
        return result.vocabulary.filter(idea="onion")["left_word"].item()

    assert onion(tiny.search(["onion", "cry", "ring", "vegetable"], pool=pool(0.5), threshold=0.35)) == "cry"
    assert onion(tiny.search(["tear", "eye"], pool=pool(0.85), continue_from=True)) == "cry"
    assert tiny.diff().select("idea", "change").rows() == [("eye", "added"), ("tear", "added")]
    assert onion(tiny.search(pool=pool(0.85), name="fresh")) == "ring"


def test_a_spelling_that_can_be_read_in_two_ways_is_avoided(search, tmp_path):
    forms = {"cry": "ab", "vegetable": "c", "sky": "a", "water": "bc", "ring": "x"}
    sheet = write_sheet(tmp_path / "sheet.csv", **{gloss: {"form": form} for gloss, form in forms.items()})
    assert parts(search("--ideas", sheet)) == {"onion": ("ring", "vegetable"), "tear": ("cry", "water")}
    assert "read in another way" in search("--ideas", sheet, "--pin", "onion=cry+vegetable").err
    ideas = [Idea("one", form="ka"), Idea("two", form="ta"), Idea("three", form="kata")]
    assert Forms(ideas, Settings()).other_reading(("one", "two")) == "three"
    assert Forms(ideas, Settings(joiner="-")).other_reading(("one", "two")) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("gloss,left,right\nrain,sky,\n", "line 2: 'rain' has only one part"),
        ("gloss,status\nrain,pined\n", "line 2: 'rain' has the status 'pined'. Did you mean 'pinned'?"),
        ("gloss,left,right\nrain,sky,water\nrain,sky,tear\n", "line 3: 'rain' is pinned both"),
        ("gloss,left,right\n,sky,water\n", "line 2: this row has parts but no gloss"),
        ("gloss,form\nsky,#N/A\n", "line 2: 'sky' has the spreadsheet's error #N/A"),
        ("a,b\n1,2\n", "no column 'gloss'"),
    ],
)
def test_an_unclear_sheet_is_refused(search, tmp_path, content, cause):
    (tmp_path / "sheet.csv").write_text(content, "utf-8")
    search("--ideas", "sheet.csv").refused(cause)


def test_ideas_come_from_a_list_a_column_or_a_query(search, tmp_path):
    def glosses(*arguments):
        return [row["idea"] for row in search("--ideas", *arguments).rows]

    (tmp_path / "list.txt").write_bytes("word\r\n\r\nnull\r\ncafé\r\nmountain, hill\r\nnull\r\n".encode("utf-16"))
    assert glosses("list.txt") == ["word", "null", "café", "mountain, hill"]
    (tmp_path / "table.tsv").write_bytes(b"ID\tENGLISH\tDutch\n1\tthe calf\tkalf\n2\tthe calf\tkuit\n")
    assert glosses("table.tsv") == ["the calf", "the calf (2)"]
    assert glosses("table.tsv", "--column", "dutch") == ["kalf", "kuit"]
    assert glosses("table.tsv", "--column", "dutch", "--ideas", "list.txt")[:3] == ["kalf", "kuit", "word"]
    search("--ideas", "list.txt", "--ideas", "table.tsv", "--column", "duch").refused("no column 'duch'")
    assert glosses("SELECT upper(word) FROM entries LIMIT 2", "--ideas", "list.txt")[:3] == ["SUN", "MOON", "word"]


def test_a_pin_finds_a_gloss_however_it_was_typed(tiny):
    found = tiny.search(["caf\u00e9", "hot\u00a0drink", "house"], pool=POOL, pin=["Cafe\u0301 = hot  drink + house"])
    assert found.compounds.select("idea", "left_word").rows() == [("caf\u00e9", "hot\u00a0drink")]


def test_a_pin_finds_a_gloss_by_its_word_wherever_one_idea_fits(tiny):
    ideas = ["the eye", "the water", "the tear", "to tear", "hill or mound"]
    found = tiny.search(ideas, pool=POOL, pin=["the tear = eye + water", "to tear = mound + the eye"], iterations=1)
    assert found.compounds["parts"].to_list() == [["the eye", "the water"], ["hill or mound", "the eye"]]
    assert found.compounds["quality"].to_list() == [None, None]
    with pytest.raises(lexstore.LexstoreError, match="'tear' could be 'the tear' or 'to tear'"):
        tiny.search(ideas, pool=POOL, pin="tear = eye + water")


def test_a_continued_search_has_the_same_pool_from_any_folder(tiny, tmp_path, monkeypatch):
    frame = tiny.sql(POOL)
    frame.write_csv(tmp_path / "pool.csv")
    (tmp_path / "elsewhere").mkdir()
    for name, pool in (("frame", frame), ("file", "pool.csv")):
        monkeypatch.chdir(tmp_path)
        tiny.search(pool=pool, name=name, compounds=np.int64(1), pin="rain", iterations=5)
        tiny.search(pool="SELECT 'a' idea, 'b' left_word, 'c' right_word, 1 quality", name=name, iterations=1)
        monkeypatch.chdir("elsewhere")
        found = tiny.search(name=name, continue_from=1, reset="compounds", output="v.json", iterations=5)
        assert found.compounds.select("idea", "quality").rows() == [("onion", 0.9), ("tear", 0.8)]
        assert tmp_path.name not in (tmp_path / "elsewhere" / "v.json").read_text("utf-8")


def test_a_settings_file_adds_to_the_earlier_weights_and_relations(tiny, tmp_path):
    tiny.search(pool=POOL, weights={"sharpness": 2}, relations={"IsA": {"rank": 2}}, iterations=1)
    (tmp_path / "more.toml").write_text("weights.synonym = 0.5\nrelations.IsA.strength = 3\n", "utf-8")
    tiny.search(continue_from=True, settings=tmp_path / "more.toml", iterations=1)
    settings = json.loads(tiny.versions()["settings"][-1])
    assert settings["weights"] == {"sharpness": 2, "synonym": 0.5}
    assert settings["relations"] == {"IsA": {"rank": 2, "strength": 3}}


def test_a_workbook_has_text_cells_and_no_formulas(tiny, tmp_path):
    ideas = pl.DataFrame({"gloss": ["=1+1", "007"], "rank": ["12", "007"]})
    tiny.search(ideas, pool=POOL)
    tiny.export(None, tmp_path / "sheet.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "sheet.xlsx")
    header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert header[:4] == ["word", "gloss", "pos", "definition"]
    assert [(row[1], row[header.index("rank")]) for row in rows] == [("=1+1", 12), ("007", "007")]


def test_without_a_store_the_search_builds_the_english_starter(cli, tmp_path):
    (tmp_path / "ideas.txt").write_text("rain\nsky\nwater\ncloud\nxqzzy\n", "utf-8")
    ran = cli("search", "--ideas", "ideas.txt", "--format", "json")
    assert "English starter" in ran.err
    assert "does not know" in ran.err
    assert ran.rows[-1]["remark"] == "not in the store"
    assert lexstore.open().info()["language"].item() == "en"
