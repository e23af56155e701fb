import bz2
import gzip
import io
import lzma
import pickle
import struct
import tarfile
import weakref
import zipfile

import numpy as np
import polars as pl
import pytest
from xlsxwriter import Workbook

import lexstore
import lexstore.store.ingest
from lexstore.sources.source import Source, Tally
from lexstore.sources.vectors import WordFilter, read_vectors

TWO = {"a": [1, 2], "b": [3, 4]}


@pytest.fixture
def read(tmp_path):
    def run(content, mentioned=None, **settings):
        (tmp_path / "vectors").write_bytes(content if isinstance(content, bytes) else content.encode())
        source, tally = Source(tmp_path / "vectors", **{"language": "en"} | settings), Tally()
        batches = read_vectors(source, tally, WordFilter(source, tally, mentioned or set(), keep_all=not mentioned))
        rows = {word: row.tolist() for words, matrix in batches for word, row in zip(words, matrix, strict=True)}
        return rows, tally

    return run


def binary(rows, end=b""):
    records = (word.encode() + b" " + np.array(row, "<f4").tobytes() + end for word, row in rows.items())
    return f"{len(rows)} 2\n".encode() + b"".join(records)


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(**members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(f"folder/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def workbook(*frames):
    with Workbook(file := io.BytesIO()) as book:
        for frame in frames:
            frame.write_excel(book)
    return file.getvalue()


def parquet(frame):
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("的 1 2\n", {"的": [1, 2]}),
        ("a 1 2\n. . . 3 4\n", {"a": [1, 2], ". . .": [3, 4]}),
        ("route 66 1 2\na 3 4\nb 5 6\n", {"route 66": [1, 2], "a": [3, 4], "b": [5, 6]}),
        ("2 2\na 1 2 \nb 3 4 \n", TWO),
        ("2 2\r\na 1 2\r\nb 3 4\r\n", TWO),
        ("\ufeff2 2\n\na 1 2\n\nb 3 4", TWO),
        ("a\t1\t2\nb\t3 4\n", TWO),
        ("a  1  2\nb 3e0 +4.0\n", TWO),
        ("2 2\na 1 2\nb 3 4\n".encode("utf-16"), TWO),
        ('" 1 2\na 3 4\n', {'"': [1, 2], "a": [3, 4]}),
        ("年\u3000 3 4\n年 1 2\n", {"年": [1, 2], "年\u3000": [3, 4]}),
        ("null 1 2\n007 3 4\nnan 5 6\n", {"null": [1, 2], "007": [3, 4], "nan": [5, 6]}),
        ("e\u0301 1 2\n", {"é": [1, 2]}),
        ("/c/en/ice_cream 1 2\n/c/de/eis 3 4\n", {"ice cream": [1, 2]}),
        *((f"{header}a 1 2\n{odd} 5 6\nb 3 4\n", TWO) for header in ("", "3 2\n") for odd in "\t \r\x0c\xa0"),
        ("\t 0.5 6\na 1 2\nb 3 4\n", TWO),
        (binary(TWO), TWO),
        (binary(TWO, b"\n"), TWO),
        (parquet(pl.DataFrame({"word": ["a", "b"], "vector": [[1, 2], [3, 4]]})), TWO),
        (parquet(pl.DataFrame({"Word": ["a", "b"], "x": [1.0, 3.0], "y": [2.0, 4.0]})), TWO),
    ],
)
def test_a_file_gives_its_vectors(read, content, expected):
    assert read(content)[0] == expected


@pytest.mark.parametrize(
    "content",
    [
        ",0,1\nword,1.5,2\nice cream,3,4\n",
        "word,1.5,2\nice cream, 3, 4\n",
        "word\t0\t1\nword\t1.5\t2\nice cream\t3\t4\n",
        "word\t0\t1\nword\t1.5\t2\nice cream\t3\t4\n".encode("utf-16"),
        ",Word,0,1\n0,word,1.5,2\n1,ice cream,3,4\n",
        "0\tword\t1.5\t2\n1\tice cream\t3\t4\n",
        ",0,1,word\n0,1.5,2,word\n1,3,4,ice cream\n",
        '"V1" "V2"\n"word" 1.5 2\n"ice cream" 3 4\n',
        '"word" "V1" "V2"\n"1" "word" 1.5 2\n"2" "ice cream" 3 4\n',
        '"";"V1";"V2"\r\n"word";1,5;2\r\n"none";NA;NA\r\n"ice cream";3;4\r\n',
        "Vectors of 2024,,,\n,,,\nword,pos,d1,d2\nword,noun,1.5,2\n,,,\nice cream,noun,3,4\n",
        'My vectors\nword 1.5 2\n"ice cream" 3 4\n',
        workbook(pl.DataFrame({"word": ["word", "ice cream"], "0": [1.5, 3], "1": [2, 4]})),
    ],
)
def test_vectors_saved_as_a_table_read_as_plain_ones(read, content):
    assert read(content)[0] == {"word": [1.5, 2], "ice cream": [3, 4]}


@pytest.mark.parametrize("first", [0, 1])
def test_headings_that_count_the_dimensions_are_no_vector(read, first):
    headings = "\t".join(["token", *map(str, range(first, first + 12))])
    assert read(headings + "\ntoken" + "\t0.5" * 12)[0] == {"token": [0.5] * 12}
    assert read("cat 0 1 2\ndog 1 2 3\n")[0] == {"cat": [0, 1, 2], "dog": [1, 2, 3]}


def test_two_sheets_of_vectors_need_a_choice(read):
    one, other = (pl.DataFrame({"word": ["a"], "V1": [first], "V2": [2]}) for first in (1, 9))
    with pytest.raises(lexstore.LexstoreError, match="Sheet1, Sheet2 all have these columns"):
        read(workbook(one, other))
    assert read(workbook(one, other), sheet="Sheet2")[0] == {"a": [9, 2]}
    rows, tally = read(workbook(pl.DataFrame({"about": ["notes"]}), one))
    assert (rows, tally.notes) == ({"a": [1, 2]}, ["read the sheet 'Sheet2', and not 'Sheet1'"])


def test_a_quote_as_r_escapes_it_is_a_character(read):
    content = '"V1" "V2"\n"say \\"x\\"" 1 2\n"\\"" 3 4\n"a\\b" 5 6\n'
    assert read(content)[0] == {'say "x"': [1, 2], '"': [3, 4], "a\\b": [5, 6]}


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda content: zipped(README="about", vectors=content),
        lambda content: zipped(inner=gzip.compress(content)),
        lambda content: tarred(README=b"about", vectors=content),
    ],
)
@pytest.mark.parametrize("content", [b"a 1 2\nb 3 4\n", binary(TWO)])
def test_compressed_and_archived_files_read_as_plain_ones(read, pack, content):
    assert read(pack(content))[0] == TWO
    with pytest.raises(lexstore.LexstoreError, match="damaged or cut short"):
        read(pack(content)[:-5])


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_of_two_files_needs_a_member(read, pack):
    archive = pack(small=b"a 1\n", large=b"a 1 2\nb 3 4\n")
    with pytest.raises(lexstore.LexstoreError, match=r"small, .*large.*member"):
        read(archive)
    assert read(archive, member="large")[0] == TWO


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2 2\na 1 2\nb 3", "line 3: 1 numbers, where the vectors have 2"),
        ("a 1 2\nb 3", "line 2: 1 numbers"),
        ("3 2\na 1 2\n", "line 2: the header says 3 vectors, and the file has 1"),
        ("2 2\na 1 2 3\nb 4 5 6\n", "line 2: 3 numbers, where the header says 2"),
        ("2 2\na 1 2\nb 3 x\n", "line 3: 'x' is not a number"),
        ("2 2\na 1 2\nb 3 0,5\n", "line 3: '0,5' is not a number"),
        ("a 1 2 x\nb 4 5 6\nc 7 8 9\n", "line 1: 'x' is not a number"),
        ("a,1,2\nb,4,5,6\nc,7,8,9\n", "line 1: 3 cells, where the table has 4"),
        ("a,1,2\nb,3,4\nc,5", "line 3: 2 cells, where the table has 3"),
        ("word,V1,V2\na,1,x\nb,3,4\nc,5,6\n", "line 2: 'x' is not a number"),
        ("a,1,2\nb,3,4 5\nc,5,6\n", "line 2: '4 5' is not a number"),
        ("word,frequency,V1,V2\na,9,1,2\nb,8,3,4\n", "frequency is not numbered"),
        ("lemma,pos,V1,V2\na,n,1,2\nb,v,3,4\n", "line 1: no column 'word'.*lemma, pos"),
        (binary(TWO)[:-3], "ends inside a vector"),
        (binary(TWO).partition(b"\n")[2], "binary without its header"),
        ("cat 1:0.5 9:0.02\ndog 2:1\n", "sparse"),
        ("2 9\ncat 1:0.5 9:0.02\ndog 2:1\n", "sparse"),
        (pickle.dumps(TWO), "pickle.*word2vec text"),
        (pickle.dumps(TWO, 0), "pickle"),
        (struct.pack("<ii", 793712314, 12), r"fastText model.*\.vec"),
        ("<html>Not found</html>\n", "not a word followed by numbers"),
        ("", "empty"),
        ("1 5000\n", "limit is 1 to 4,096"),
        ("a 1 2\n" + "b" * 2_000_000, "line 2: the line is longer than the limit"),
        ("".join(f"é{n} 1 2\n" for n in range(30)).encode("cp1252"), "encoding"),
        (parquet(pl.DataFrame({"word": ["a", "b"], "vector": [[1, 2], [3]]})), "line 2: 1 numbers"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(lexstore.LexstoreError, match=f"vectors.*{cause}"):
        read(content)


def test_unusable_rows_are_skipped_and_counted(read):
    rows, tally = read(b"1 2\na 1 2\n\xe5\xb9 1 2\nn nan 1\ni 1 -inf\nz 0 0\nhuge 1e30 1\nb 3 4\n")
    assert rows == TWO
    assert tally.skipped == {
        "the word is not valid UTF-8": 1,
        "the vector has nan or inf": 3,
        "the vector is all zeros": 1,
    }
    assert tally.notes == ["the header says 1 vectors, and the file has 7"]


def test_the_numbers_of_an_unwanted_row_are_not_parsed(read):
    assert read("3 2\na 1 2\nc x y\nb 3 4\n", {"a", "b"})[0] == TWO


def test_an_underscore_is_a_space_where_the_store_spells_it_so(read):
    rows, _ = read("ice_cream 1 2\nsnake_case 3 4\n", {"ice cream", "snake_case"})
    assert rows == {"ice cream": [1, 2], "snake_case": [3, 4]}


def test_the_build_counts_repeated_words_and_reports_shared_vectors(tmp_path):
    (tmp_path / "v.txt").write_bytes(b"4 2\na 1 2\na 3 4\nb 5 6\nc 5 6\n")
    store = lexstore.build(db=tmp_path / "s.duckdb", vectors=tmp_path / "v.txt")
    assert store.sql("SELECT vec('a')").item().to_list() == [1, 2]
    assert store.sql("SELECT word FROM entries")["word"].to_list() == ["a", "b", "c"]
    (account,) = store.summary.sources.to_dicts()
    assert (account["read"], account["kept"]) == (4, 3)
    assert "1: the word came earlier" in account["why"]
    assert "2 words have the same vector" in account["why"]


def test_the_published_numberbatch_samples(read, data):
    rows, _ = read((data / "formats" / "numberbatch-en.txt.gz").read_bytes())
    assert (len(rows), {len(row) for row in rows.values()}) == (10, {300})
    rows, _ = read((data / "formats" / "numberbatch-multilingual.txt").read_bytes(), language="af")
    assert rows
    assert not any("/" in word or "_" in word for word in rows)


def test_a_build_lets_go_of_each_batch(tmp_path, monkeypatch):
    batches, held = [], []

    def watched(*arguments):
        for words, matrix in read_vectors(*arguments):
            batches.append(weakref.ref(own := matrix.copy()))
            held.append(sum(batch() is not None for batch in batches))
            yield words, own

    monkeypatch.setattr("lexstore.sources.vectors.BATCH_NUMBERS", 2)
    monkeypatch.setattr(lexstore.store.ingest, "read_vectors", watched)
    (tmp_path / "vectors.txt").write_text("".join(f"w{number} 1 {number}\n" for number in range(60)), "utf-8")
    lexstore.build(db=tmp_path / "store.duckdb", vectors=tmp_path / "vectors.txt")
    assert len(held) >= 60
    assert max(held) <= 15


def test_only_dimensions_are_taken_from_a_wide_table(tmp_path):
    wide = pl.DataFrame({"word": ["a"], "0": [1.0], "1": [2.0], "__index_level_0__": [1700]})
    assert lexstore.build(db=tmp_path / "s.duckdb", vectors=wide).sql("FROM embeddings").rows() == [("a", [1, 2])]
    with pytest.raises(lexstore.LexstoreError, match="frequency is not numbered as the dimensions"):
        lexstore.build(db=tmp_path / "s.duckdb", vectors=wide.with_columns(frequency=9))


def test_the_quotes_that_r_puts_around_every_word_go(tmp_path):
    (tmp_path / "vectors.txt").write_text('"a" 1 2\n"ice cream" 3 4\n', "utf-8")
    store = lexstore.build(db=tmp_path / "s.duckdb", vectors=tmp_path / "vectors.txt")
    assert store.sql("SELECT word FROM embeddings")["word"].to_list() == ["a", "ice cream"]


def test_a_bare_word_after_many_quoted_ones_stays_whole(tmp_path):
    rows = [*(f'"w{number}" 1 2' for number in range(60)), "apple 3 4"]
    (tmp_path / "vectors.txt").write_text("\n".join(rows), "utf-8")
    store = lexstore.build(db=tmp_path / "s.duckdb", vectors=tmp_path / "vectors.txt")
    assert store.sql("SELECT word FROM embeddings")["word"][-1] == "apple"


@pytest.mark.parametrize("content", ["a 1\nb 1\nc 2\n", "a 1 2 3\nb 1 2 3\nc 1 4 3\nd 5 6 7\ne 5 8 7\n"])
def test_vectors_are_the_same_only_if_every_number_is(tmp_path, content):
    (tmp_path / "v.txt").write_text(content)
    store = lexstore.build(db=tmp_path / "s.duckdb", vectors=tmp_path / "v.txt")
    assert "2 words have the same vector" in store.summary.sources["why"].item()


@pytest.mark.parametrize("width", [1, 7, 300])
def test_lines_of_any_length_and_spacing_keep_their_numbers(read, width):
    random = np.random.default_rng(width)
    words = [f"w{number}" + " x" * random.integers(3) for number in range(200)]
    rows = {word: random.integers(1, 10 ** random.integers(1, 7), width).tolist() for word in words}
    lines = [random.choice([" ", " ", "  ", "\t"]).join([word, *map(str, row)]) for word, row in rows.items()]
    assert read("\n".join([f"200 {width}", *lines]))[0] == rows
