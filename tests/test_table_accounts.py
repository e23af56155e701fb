"""No line or cell of a table is lost or changed in silence."""

import csv
import io
import shutil
import subprocess
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

import lexstore
from lexstore.sources import delimited, tables
from lexstore.sources.header import Column
from lexstore.sources.kinds import read_rows
from lexstore.sources.source import Source, Tally
from lexstore.sources.tables import read_table, read_whole

COLUMNS = [Column("word", required=True), Column("note")]
JOINED = "a:1\nb:2", "a：1\nb：2", "word,frequency\na;1\nb;2", "a 1\nb 2\nc\nd"
CELL = st.sampled_from(["word", "note", "", "sky", "ice cream", "A title", "20", "a, b", 'say "a"', "'a", "é", "a\nb"])


@pytest.fixture
def file(tmp_path):
    def write(content, kind="lexicon", **settings):
        (tmp_path / "table").write_bytes(content if isinstance(content, bytes) else content.encode())
        return Source(tmp_path / "table", kind, **settings)

    return write


def entries(source):
    return pl.concat(read_rows(source, Tally())).select("word", "frequency", "pos").rows()


@settings(max_examples=120)
@given(
    rows=st.lists(st.lists(CELL, max_size=3), min_size=1, max_size=7),
    header_at=st.sampled_from([0, 0, 1, 2]),
    separator=st.sampled_from(",;\t"),
    block=st.sampled_from([1, 12, 1 << 20]),
)
def test_each_line_is_a_title_the_header_kept_or_skipped(tmp_path, rows, header_at, separator, block):
    rows.insert(header_at, ["word", "note", "more"])
    text, written = io.StringIO(), {}
    for cells in rows:
        if any(cells):
            written[text.getvalue().count("\n") + 1] = cells
        csv.writer(text, delimiter=separator).writerow(cells)
    (tmp_path / "table").write_bytes(text.getvalue().encode())
    tally = Tally()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "BLOCK_CHARACTERS", block)
            kept = pl.concat(read_table(Source(tmp_path / "table"), COLUMNS, tally, others=True))
    except lexstore.LexstoreError as error:
        assert "table, line " in str(error)
        assert header_at or any("\n" in cells[0] for cells in rows if cells)
        return
    assert len(written) == len(tally.titles) + 1 + kept.height + tally.skipped.total()
    assert bool(tally.titles) == any("title lines" in note for note in tally.notes)
    for line, *cells in kept.iter_rows():
        assert sorted(filter(None, cells)) == sorted(filter(None, written[line]))


@settings(max_examples=300)
@given(
    block=st.text('ab ,\t"\r\n#\\', max_size=14).map(lambda text: text + "\n"),
    separator=st.sampled_from(", \t"),
    quote=st.sampled_from(['"', None]),
    width=st.integers(1, 3),
)
def test_polars_takes_only_the_blocks_that_it_reads_as_python_does(block, separator, quote, width):
    dialect = delimited._Dialect(separator, quote)
    if (frame := dialect.plain_frame(block, width)) is not None:
        rows = dialect.reader(io.StringIO(block, newline=""), strict=True)
        assert frame.rows() == [(*cells[:width], *[""] * (width - len(cells))) for cells in rows]
        assert not any(any(cells[width:]) for cells in dialect.reader(io.StringIO(block, newline=""), strict=True))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("English word,Conlang\nwater,akva\nword,vorto\nsky,cielo", "line 1: no column 'word'.*English word, Conlang"),
        ("the,50\nword,20\nsun,10", "line 1: .*no header.*columns = { word = 1, frequency = 2 }"),
        ("word,20\nthe,50", "line 1: .*no header"),
        ("the 900\ncat 30", "line 1: .*no header.*columns = { word = 1, frequency = 2 }"),
        ("  900 the\n   30 cat", "line 1: .*no header.*columns = { word = 2, frequency = 1 }"),
        *((text, "line .: 'a.1' looks like a word and its count") for text in JOINED),
        ("cat,1\ndog,2\nword,frequency\nzoo,3", "line 1: this may be data, but the header is on line 3"),
        ("sky, heaven\nsea, ocean", "line 1: .*If the file has no header, put a line with the heading word first"),
        ("word,frequency\n" + "a,1\n" * 200 + "b,1,5\n", "line 202: 3 cells"),
    ],
)
def test_a_line_that_may_be_data_is_never_taken_for_a_title_or_a_header(file, content, cause):
    with pytest.raises(lexstore.LexstoreError, match=cause):
        entries(file(content))


@pytest.mark.parametrize("words", [["ice cream", "word", "cat"], ["sun", "", "word", "cat"], ["ice cream", "hot dog"]])
def test_a_bare_list_keeps_every_line(file, words):
    assert [word for word, *_ in entries(file("\n".join(words)))] == list(filter(None, words))


def test_a_heading_makes_each_line_one_entry(file):
    assert [word for word, *_ in entries(file("word\nsky, heaven\nsea, ocean"))] == ["sky, heaven", "sea, ocean"]


@pytest.mark.parametrize("header", ["word,frequency", "'word','frequency'"])
def test_single_quotes_around_cells_are_quotes(file, header):
    assert entries(file(f"{header}\n'a, b',1\n'it''s',2\n'c',3\n")) == [
        ("a, b", 1, None),
        ("it's", 2, None),
        ("c", 3, None),
    ]


def test_numbered_columns_take_short_rows_and_refuse_long_ones(file):
    numbered = {"word": 1, "frequency": 2}
    source = file("云朵 5 n\n山路\n河水 300", columns=numbered | {"pos": 3})
    assert entries(source) == [("云朵", 5, "n"), ("山路", None, None), ("河水", 300, None)]
    assert entries(file("word,count\na,1", columns=numbered)) == [("a", 1, None)]
    assert entries(file("ice cream\nhot dog", columns={"word": 1})) == [
        ("ice cream", None, None),
        ("hot dog", None, None),
    ]
    with pytest.raises(lexstore.LexstoreError, match="line 2: 3 cells"):
        entries(file("a 1\nroute 66 5", columns=numbered))


def test_only_takes_a_columns_number(file):
    source = file("a\t1\tsuffix\nb\t2\tprefix\n", columns={"word": 1}, only={"3": "suffix"})
    assert entries(source) == [("a", None, None)]


def with_cell(write):
    with Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet("words")
        for line, row in enumerate([["word", "frequency", "added"], ["a", 1, "x"], ["b", 2, "y"]]):
            sheet.write_row(line, 0, row)
        write(sheet, book.add_format({"num_format": "d-mmm"}))
    return content.getvalue()


FAULTS = {
    "the error #NAME": lambda cell: lambda sheet, _: sheet.write_formula(cell, "=-ka", None, "#NAME?"),
    "the date or time 2027-03-01": lambda cell: lambda sheet, day: sheet.write_datetime(cell, date(2027, 3, 1), day),
    "no saved value": lambda cell: lambda sheet, _: sheet.write_formula(cell, "=A2&A2"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_cell_that_is_not_what_was_typed_is_refused_where_it_is_read(file, cause):
    for cell in ("A3", "B3"):
        with pytest.raises(lexstore.LexstoreError, match=f"cell {cell} of 'words' .*{cause}"):
            entries(file(with_cell(FAULTS[cause](cell))))
    rows = read_whole(file(with_cell(FAULTS[cause]("C3"))), COLUMNS, 9, others=True)
    assert rows["word"].to_list() == ["a", "b"]
    assert rows["other:added"][1] in ("#NAME?", "2027-03-01", "")


def test_a_formula_gives_its_saved_value_and_a_number_that_is_not_available_is_missing(file):
    assert entries(file(with_cell(lambda sheet, _: sheet.write_formula("A3", "=A2&A2", None, "aa"))))[1][0] == "aa"
    assert entries(file(with_cell(lambda sheet, _: sheet.write_formula("B3", "=NA()", None, "#N/A"))))[1][1] is None
    with pytest.raises(lexstore.LexstoreError, match=r"cell A3 .*#N/A"):
        entries(file(with_cell(lambda sheet, _: sheet.write_formula("A3", "=NA()", None, "#N/A"))))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_workbook_that_libreoffice_saved_as_ods(tmp_path):
    def convert(name, text):
        (tmp_path / f"{name}.csv").write_text(text, "utf-8")
        return f"{name}.csv"

    files = convert("good", "word,frequency\na,=1+1\n"), convert("bad", "word,frequency\n=1/0,1\n")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "ods", *files], cwd=tmp_path, check=True)
    assert entries(Source(tmp_path / "good.ods", "lexicon")) == [("a", 2, None)]
    with pytest.raises(lexstore.LexstoreError, match="cell A2"):
        entries(Source(tmp_path / "bad.ods", "lexicon"))


def test_a_table_past_its_limit_is_refused_before_its_cells_are_read(file, monkeypatch):
    monkeypatch.setattr(tables, "COUNTED_FIRST_ABOVE", 1)
    assert read_whole(file("word,note\na,1\n\n,\nb,2\n"), COLUMNS, 2).height == 2
    with pytest.raises(lexstore.LexstoreError, match="limit of 2 rows"):
        read_whole(file("word,note\na,1,too many\nb,2\nc,3\n"), COLUMNS, 2)
