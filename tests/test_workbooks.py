"""The user's workbook is read whole, and updated in place."""

import csv
import datetime
import io
import lzma
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import polars as pl
import pytest
from PIL import Image
from xlsxwriter import Workbook

import lexstore

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning", "ignore::UserWarning:openpyxl")

FORMATS = Path(__file__).with_name("formats")
PAIRS = [("puppy", "young", "dog"), ("rain", "sky", "water"), ("kitten", "young", "cat")]
POOL = pl.DataFrame([(*pair, 0.9) for pair in PAIRS], ["idea", "left_word", "right_word", "quality"], orient="row")
FORMS = {"young": "jun", "dog": "hunda", "sky": "sel", "water": "aku", "puppy": None, "rain": None}
COINED = datetime.datetime(2020, 5, 17)


@pytest.fixture
def search(tiny):
    def run(ideas, **options):
        return dict(tiny.search(ideas, pool=POOL, iterations=1, **options).vocabulary.select("idea", "form").rows())

    return run


def workbook(file, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(file)
    return file


def records(file, tab, header=1):
    headings, *rows = openpyxl.load_workbook(file, data_only=True)[tab].iter_rows(header, values_only=True)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def saved_by_libreoffice(file, suffix="xlsx"):
    folder = file.parent / "converted"
    profile = f"-env:UserInstallation={(file.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder, file]
    subprocess.run(command, check=True, capture_output=True, timeout=200)
    return Path(shutil.copy(folder / f"{file.stem}.{suffix}", file.with_suffix(f".{suffix}")))


@pytest.fixture
def rich(tmp_path):
    """The ideas stand under a title in the second of three tabs, with much else that a workbook can hold."""
    picture = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(picture, "png")
    with Workbook(tmp_path / "mine.xlsx") as book:
        grammar, words, counts = map(book.add_worksheet, ["Grammar", "Words", "Counts"])
        grammar.write("A1", "Verbs come last.")
        grammar.insert_textbox("C2", "A shape")
        grammar.insert_image("C9", "red.png", {"image_data": picture})
        words.write("A1", "My own language")
        words.write_row("A3", ["gloss", "form", "coined", "letters"])
        for line, (gloss, form) in enumerate(FORMS.items(), 4):
            words.write_row(f"A{line}", [gloss, form])
            words.write_formula(f"D{line}", f"=LEN(B{line})", None, len(form or ""))
        words.write("A4", "young", book.add_format({"bg_color": "#FFFF00"}))
        words.write_datetime("C5", COINED, book.add_format({"num_format": "yyyy-mm-dd"}))
        words.write_comment("A8", "Ask Ana")
        words.set_column("A:A", 31)
        words.autofilter("A3:D9")
        counts.write_formula("A1", '=Words!B9&"!"', None, "!")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Words!$D$4:$D$9"})
        counts.insert_chart("C1", chart)
    return tmp_path / "mine.xlsx"


def assert_all_is_kept(file):
    book = openpyxl.load_workbook(file)
    words = book["Words"]
    assert book.sheetnames == ["Grammar", "Words", "Counts"]
    assert (words["A1"].value, words["C5"].value, words["D8"].value) == ("My own language", COINED, "=LEN(B8)")
    assert (words["A8"].value, words["A8"].comment.text, words["A4"].fill.fgColor.rgb) == (
        "puppy",
        "Ask Ana",
        "FFFFFF00",
    )
    assert words.column_dimensions["A"].width == pytest.approx(31, abs=1.5)
    assert book["Counts"]["A1"].value == '=Words!B9&"!"'
    assert (len(book["Counts"]._charts), len(book["Grammar"]._images)) == (1, 1)
    with ZipFile(file) as parts:
        assert any(b"A shape" in parts.read(name) for name in parts.namelist())


def test_only_the_cells_of_the_ideas_change(search, rich, tmp_path):
    (link := tmp_path / "link.xlsx").symlink_to(rich)
    before = ZipFile(io.BytesIO(rich.read_bytes()))
    search(link, more_ideas=[["cat"]], output=link)
    assert link.is_symlink()
    assert_all_is_kept(rich)
    with ZipFile(rich) as after:
        changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert {name for name in changed if "draw" in name or "chart" in name or "sheets/sheet" in name} == {
        "xl/worksheets/sheet2.xml"
    }
    rows = records(rich, "Words", 3)
    assert [(row["gloss"], row["form"]) for row in rows[4:]] == [
        ("puppy", "junhunda"),
        ("rain", "selaku"),
        ("cat", None),
    ]
    assert rows[1]["letters"] == 5
    assert openpyxl.load_workbook(rich)["Words"].auto_filter.ref == "A3:J10"


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_three_rounds_with_libreoffice_between_them_keep_everything(tiny, search, rich):
    for more in (["cat"], ["kitten"], []):
        forms = search(rich, more_ideas=[more] if more else [], output=rich, joiner="-" if more == ["kitten"] else "")
        saved_by_libreoffice(rich)
        assert_all_is_kept(rich)
        assert openpyxl.load_workbook(rich, data_only=True)["Counts"]["A1"].value == f"{forms['rain']}!"
    assert tiny.vocabulary()["status"].unique().to_list() == ["suggested"]
    assert (
        search(saved_by_libreoffice(rich, "ods"))
        == forms
        == FORMS | {"puppy": "junhunda", "rain": "selaku", "cat": None, "kitten": None}
    )


def test_a_recalculated_formula_is_no_edit_and_a_total_is_no_row(tiny, search, tmp_path):
    def save(file, total):
        with ZipFile(io.BytesIO(file.read_bytes())) as old, ZipFile(file, "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name).replace(b"<v>111</v>", total))

    with Workbook(file := tmp_path / "sums.xlsx") as book:
        page = book.add_worksheet("T")
        page.write_row("A1", ["gloss", "count"])
        page.write_column("A2", ["sky", "water"])
        for cell in ("B2", "B4"):
            page.write_formula(cell, "=COUNTA(C:C)", None, 111)
    assert list(search(file, output=file)) == ["sky", "water"]
    save(file, b"<v>222</v>")
    tiny.export(None, file)
    assert [row["count"] for row in records(file, "T")] == [222, None, 222]


def test_a_sheet_that_changes_between_csv_and_xlsx_shows_no_edit(tiny, search, tmp_path):
    listed = pl.DataFrame({"gloss": ["007", "sky"], "form": ["-ka", "ʃi"], "note": ["=1", None]})
    search(listed, output=tmp_path / "a.csv")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    file = workbook(tmp_path / "a.xlsx", a=[[7 if cell == "007" else cell or None for cell in row] for row in rows])
    for _ in range(2):
        assert search(file, output=file) == {"007": "-ka", "sky": "ʃi"}
    assert records(file, "a")[0]["note"] == "=1"
    pl.DataFrame(records(file, "a")).with_columns(
        pl.col("word", "form").replace({"-ka": "#NAME?", "ʃi": "?i"})
    ).write_csv(tmp_path / "b.csv")
    assert search(tmp_path / "b.csv") == {"007": "-ka", "sky": "ʃi"}


def test_an_excel_table_grows_with_the_rows_and_columns(search, tmp_path):
    with Workbook(file := tmp_path / "table.xlsx") as book:
        book.add_worksheet("T").add_table("A1:A3", {"columns": [{"header": "gloss"}], "data": [["sky"], ["water"]]})
    search(file, more_ideas=[["rain"]], output=file)
    page = openpyxl.load_workbook(file)["T"]
    (table,) = page.tables.values()
    assert (table.ref, table.column_names) == ("A1:H4", [cell.value for cell in page[1]])


def test_a_formula_in_one_of_our_columns_stays_and_is_no_edit(search, tmp_path):
    with Workbook(file := tmp_path / "formula.xlsx") as book:
        page = book.add_worksheet("T")
        for line, row in enumerate([("gloss", "form"), ("sky", "sel"), ("water", "aku"), ("rain", '=""')]):
            page.write_row(line, 0, row)
        page.write_formula("B4", '=IF(TRUE,"")', None, " ")
    for _ in range(2):
        with pytest.warns(lexstore.LexstoreWarning, match="keeps your formula.*B4"):
            assert search(file, output=file)["rain"] == "selaku"
    assert openpyxl.load_workbook(file)["T"]["B4"].value == '=IF(TRUE,"")'


def test_a_workbook_that_was_not_read_or_is_a_bare_list_gets_a_tab(search, tmp_path):
    file = workbook(tmp_path / "list.xlsx", vocabulary=[["sky"], ["water"], ["rain"]])
    for ideas in (file, file):
        search(ideas, output=file)
    other = workbook(tmp_path / "other.xlsx", Mine=[["gloss", "form"], ["cat", "kat"]])
    search(["sky"], output=other)
    assert [row["left"] for row in records(file, "vocabulary 2")] == [None, None, "sky"]
    assert openpyxl.load_workbook(file).sheetnames == ["vocabulary", "vocabulary 2"]
    assert (records(other, "Mine"), records(other, "vocabulary")[0]["gloss"]) == (
        [{"gloss": "cat", "form": "kat"}],
        "sky",
    )


def test_rows_that_an_exported_version_lacks_are_emptied_and_none_moves(tiny, search, tmp_path):
    search(["sky", "water", "rain"], name="a")
    search(["cat", "sky", "water", "rain"], name="a", output=(file := tmp_path / "a.xlsx"))
    tiny.export("a", file, 1)
    assert [row["gloss"] for row in records(file, "vocabulary")] == [None, "sky", "water", "rain"]


def test_polyglots_tabs_are_all_read_and_filled(cli, search, tmp_path):
    headings = ["MYLANG WORD", "LOCAL LANG WORD", "PoS", "DEFINITION"]
    nouns = [headings, ["aku", "water", "noun"], ["sel", "sky", "noun"], [None, "rain", "noun"]]
    file = workbook(
        tmp_path / "tabs.xlsx", nouns=nouns, verbs=[[*headings, "PAST"], ["kad", "fall", "verb", None, "kadis"]]
    )
    assert search(file, sheet="VERBS") == {"fall": "kad"}
    for _ in range(2):
        assert search(file, output=file) == {"water": "aku", "sky": "sel", "rain": "selaku", "fall": "kad"}
    assert (records(file, "nouns")[2]["MYLANG WORD"], records(file, "verbs")[0]["PAST"]) == ("selaku", "kadis")
    cli("search", "--ideas", file, "--sheet", "adverbs").refused("no sheet 'adverbs'")


def test_a_copy_of_a_tab_is_never_read_as_more_ideas(search, tmp_path):
    rows = [["gloss"], ["sky"], ["water"]]
    with pytest.raises(lexstore.LexstoreError, match="'old' and 'new' have much the same ideas"):
        search(workbook(tmp_path / "a.xlsx", old=rows, new=rows))
    with pytest.warns(lexstore.LexstoreWarning, match="and not 'old'"):
        assert list(search(workbook(tmp_path / "b.xlsx", old=rows, Vocabulary=rows[:2]))) == ["sky"]


@pytest.mark.parametrize("form", ["#NAME?", "#N/A", "=-ka", datetime.date(2027, 3, 1)], ids=str)
def test_a_form_that_the_spreadsheet_has_spoilt_is_refused_by_cell(search, tmp_path, form):
    with pytest.raises(lexstore.LexstoreError, match="cell B3"):
        search(workbook(tmp_path / "spoilt.xlsx", T=[["gloss", "form"], ["sky", "sel"], ["water", form]]))


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
@pytest.mark.parametrize("store_has_it", [True, False])
def test_a_sheet_that_0_1_0_exported_reads_with_its_edits(tiny, tmp_path, suffix, store_has_it):
    if store_has_it:
        tiny.path.write_bytes(lzma.decompress((FORMATS / "1.duckdb.xz").read_bytes()))
    file = Path(shutil.copy(FORMATS / "sheets" / f"1.{suffix}", tmp_path))
    if suffix == "csv":
        file.write_bytes(file.read_bytes().replace(b"aku,water,,,aku", b"aku,sea,,,wai").replace(b",wet,", b",damp,"))
    else:
        book = openpyxl.load_workbook(file)
        book.active["B4"], book.active["E4"], book.active["L2"] = "sea", "wai", "damp"
        book.save(file)
    for _ in range(2):
        found = tiny.search(
            file, pool=POOL, continue_from=1 if store_has_it and not _ else None, output=file, iterations=1
        )
        assert found.name == "kept"
        assert found.compounds.select("form", "parts", "status").rows() == [("selwai", ["sky", "sea"], "suggested")]
    assert tiny.sql("SELECT other['notes'] FROM vocabularies WHERE idea = 'rain' ORDER BY version")[-1].item() == "damp"


def test_polyglot_reads_the_exports(tiny, search, tmp_path):
    """Its ImportFileHelper puts each text of a workbook in quotes, unescaped, and parses that as CSV."""
    search(pl.DataFrame({"gloss": ["sky", "water", "rain"], "form": ["-ka", "ʃi", None]}), output=tmp_path / "a.xlsx")
    tiny.export(None, tmp_path / "a.csv", raw=True)
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    converted = [",".join(f'"{cell}"' if isinstance(cell, str) else str(cell or "") for cell in row) for row in rows]
    for lines in (converted, (tmp_path / "a.csv").read_text("utf-8").splitlines()):
        words = [row[:4] for row in csv.reader(lines, strict=True)][1:]
        assert words == [["-ka", "sky", "", ""], ["ʃi", "water", "", ""], ["-kaʃi", "rain", "", "sky + water"]]
