import gzip
import io

import polars as pl
import pytest
from xlsxwriter import Workbook

import lexstore
from lexstore.sources.kinds import read_rows
from lexstore.sources.source import Source, Tally

CLEAN = [("null", 1.5), ("café", 1200.0), ("007", None)]


@pytest.fixture
def read(tmp_path):
    def run(content, kind="lexicon", **settings):
        (tmp_path / "table").write_bytes(content if isinstance(content, bytes) else content.encode())
        source = Source(tmp_path / "table", kind, **{"language": "en"} | settings)
        rows = pl.concat(read_rows(source, Tally())).drop(
            "line", "pos", "participant", "correct", "in_mean", "is_trial", strict=False
        )
        return rows.rows()

    return run


def workbook(*sheets):
    with Workbook(file := io.BytesIO()) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return file.getvalue()


def parquet(rows):
    pl.DataFrame(rows, ["word", "frequency"], orient="row").write_parquet(file := io.BytesIO())
    return file.getvalue()


PLAIN = "word,frequency\nnull,1.5\ncafé,1200\n007,NA\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", " "),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace("é", "e\u0301"),
        PLAIN.replace("1200", "１２００"),
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("1200", "1200" + " " * 400).replace("café", "café\0"),
        PLAIN + "Total,1201.5\n",
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        gzip.compress(PLAIN.encode()),
        'sep=;\n"Counts, 2020"\n\n Word ;FREQUENCY\n\nnull;1,5\n;\n café ;1.200,0\n007;\n',
        'word,frequency\n"null","1.5"\ncafé,"1,200"\nword,frequency\n007\n',
        "word\tfrequency\nnull\t1,5\ncafé\t1\u202f200\n007\t#N/A",
        workbook([["About"]], [["A title"], [], ["word", "frequency"], *CLEAN]),
        parquet(CLEAN),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize("header", ["", "word\n", "My word list\nword\n"])
def test_words_that_look_like_other_things_stay_words(read, header):
    words = ["null", "NA", "nan", "None", "true", "yes", "007", "1e3", "word game", "#", "a, b"]
    assert [word for word, _ in read(header + "\n".join(words))] == words


def test_the_word_word_in_a_bare_list_is_no_header(read):
    assert [word for word, _ in read("the\nword\ncat\n")] == ["the", "word", "cat"]


def test_a_spreadsheet_gives_back_the_words_that_it_took_for_values(read):
    assert read(workbook([["word", "frequency"], [True, 1e-12], [7, 2]])) == [("true", 1e-12), ("7", 2)]


@pytest.mark.parametrize(("encoding", "language"), [("gb18030", "zh"), ("utf-16", "zh"), ("big5", "zh-TW")])
def test_chinese_in_the_encodings_that_it_comes_in(read, encoding, language):
    content = '"Total word count: 3"\nword\tfrequency\n火山\t2\n的\t1\n'.encode(encoding)
    assert read(content, language=language) == [("火山", 2), ("的", 1)]


def test_the_manifest_can_name_the_encoding(read):
    assert read("word\nмир\n".encode("koi8-r"), encoding="koi8-r") == [("мир", None)]


def test_in_tab_separated_text_a_lone_quote_is_a_character(read):
    assert read('word\tfrequency\n"\t1\na\t2\nb"\t3\n') == [('"', 1), ("a", 2), ('b"', 3)]
    assert read('word\tfrequency\n"say ""a"""\t1\n') == [('say "a"', 1)]


def test_a_file_without_a_header_takes_column_numbers(read):
    assert read("5 the\n3 cat\n", columns={"word": 2, "frequency": 1}) == [("the", 5), ("cat", 3)]


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ("Wort,Anzahl\na,1\n", {}, "line 1: no column 'word'.* The columns are: Wort, Anzahl"),
        ("A title\nword\tn\na\t1\n", {"columns": {"frequency": "count"}}, "line 2: no column 'count'.*word, n"),
        ("word,frequency\na,1\nb,many\n", {}, "line 3: 'many' under 'frequency' is not a number"),
        ("word,frequency\na,inf\n", {}, "line 2: 'inf'"),
        ("word,frequency\na,-2\n", {}, "line 2: the frequency -2 is negative"),
        ("word\tfrequency\na\t1,200\n", {}, "line 2: '1,200'.*decimal"),
        ("word;frequency\na;1.200\n", {}, "line 2: '1.200'.*decimal"),
        ("word;frequency\na;1,5\nb;2.5\n", {}, "line 3: '2.5'"),
        ("word,frequency\na,1,5\n", {}, "line 2: 3 cells"),
        ('word,frequency\n"a,1\nb,2\n', {}, "line 2: .*quote"),
        ("word,word\na,b\n", {}, "two columns are headed 'word'"),
        ("word\na\n" + "b" * 2_000_000, {}, "line 3: the line is longer"),
        ("word\nok\ncafé\n".encode("cp1252"), {"encoding": "utf-8"}, "line 3: .*encoding"),
        (parquet(CLEAN)[:-9], {}, "damaged or cut short"),
        (b"\x00\x01\x02\x03", {}, "not a text table"),
        ("\n\n", {}, "empty"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_cause(read, content, settings, cause):
    with pytest.raises(lexstore.LexstoreError, match=f"table.*{cause}"):
        read(content, **settings)


def test_the_decimal_setting_settles_an_unclear_number(read):
    assert read("word\tfrequency\na\t1,200\n", decimal=",") == [("a", 1.2)]
    assert read("word\tfrequency\na\t1,200\n", decimal=".") == [("a", 1200)]


def test_units_are_converted_where_stated_and_refused_where_not(read):
    seconds, percent = "word,rt\na,0.5\n", "word,rt,error_rate\na,500,25\n"
    assert read(seconds, "latencies", units={"rt": "s"}) == [("a", 500, None)]
    assert read(percent, "latencies", units={"error_rate": "percent"}) == [("a", 500, 0.25)]
    assert read("word,rt,error_rate\na,500,0.5%\n", "latencies") == [("a", 500, 0.005)]
    with pytest.raises(lexstore.LexstoreError, match=r'line 2.*units = \{ rt = "s" \}'):
        read(seconds, "latencies")
    with pytest.raises(lexstore.LexstoreError, match=r'line 2.*error_rate = "percent"'):
        read(percent, "latencies")


def test_only_compares_numbers_as_numbers_and_text_in_any_case(read):
    content = "word;kind;ok\na;1,0;YES\nb;1;no\nc;2;yes\nd;3;yes\n"
    assert [word for word, _ in read(content, only={"kind": [1, 3], "ok": "yes"})] == ["a", "d"]


def assertion(start, end, details='{"surfaceText": "[[a]] is "b"", "weight": 2.5}'):
    return f"/a/[]\t/r/IsA\t{start}\t{end}\t{details}\n"


def test_conceptnet_keeps_the_terms_of_one_language(read):
    dump = (
        assertion("/c/en/graph/n/wn/communication", "/c/en/ice_cream")
        + "\n"
        + assertion("/c/en/a", "/c/de/b")
        + assertion("/c/en/a", "http://example.org/a")
        + assertion("/c/en/null", "/c/en/007", "{}")
    )
    expected = [("graph", "IsA", "ice cream", 2.5), ("null", "IsA", "007", 1)]
    assert read(dump, "edges", layout="conceptnet") == expected
    assert read("\n" + dump.replace("\n", "\r\n"), "edges", layout="conceptnet") == expected
    with pytest.raises(lexstore.LexstoreError, match="line 5: not a whole row"):
        read(dump[:-5], "edges", layout="conceptnet")


def test_the_published_conceptnet_sample(tmp_path, data):
    edges = {"path": data / "formats" / "conceptnet-assertions.csv", "layout": "conceptnet"}
    store = lexstore.build({"language": "en", "edges": edges}, tmp_path / "s.duckdb")
    assert store.sql("SELECT rows_read, rows_kept, (SELECT count(*) FROM edges) FROM sources").row(0) == (764, 96, 96)


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8-sig", "utf-16"])
def test_subtlex_in_any_encoding_gives_the_same_entries(read, data, encoding):
    text = (data / "zh" / "SUBTLEX-CH-WF.txt").read_text("utf-8")
    settings = {"language": "zh", "columns": {"word": "Word", "frequency": "WCount"}}
    assert read(text.encode(encoding), **settings) == read(text, **settings)


def test_the_cld_layout_brings_strokes_as_norms(tmp_path, data):
    store = lexstore.build(db=tmp_path / "s.duckdb", lexicon={"path": data / "zh" / "CLD-excerpt.txt", "layout": "cld"})
    counts = "SELECT (SELECT count(frequency) FROM entries), count(*) FROM norms WHERE measure = 'C1Strokes'"
    assert store.sql(counts).row(0) == (1149, 1149)


def test_total_is_a_word_unless_it_holds_the_sum(read):
    assert read(PLAIN + "total,7\n") == [*CLEAN, ("total", 7.0)]


@pytest.mark.parametrize("content", ["word,frequency\n", "word,frequency\n,1\n,2\n"])
def test_a_lexicon_without_words_is_refused(read, content):
    with pytest.raises(lexstore.LexstoreError, match="gives no words"):
        read(content)


def test_a_relation_gets_conceptnets_spelling(read):
    written = ["is_a", "ANTONYM", "/r/UsedFor", "not capable of", "my own"]
    rows = read("start,relation,end\n" + "".join(f"a,{relation},b\n" for relation in written), "edges")
    assert [row[1] for row in rows] == ["IsA", "Antonym", "UsedFor", "NotCapableOf", "my own"]


def test_a_trial_without_a_time_counts_for_the_error_rate(tmp_path):
    (tmp_path / "rt.csv").write_text("word,rt,error_rate\na,500,FALSE\na,,TRUE\na,0,TRUE\na,NA,1\nb,,1\n", "utf-8")
    store = lexstore.build(db=tmp_path / "s.duckdb", latencies=tmp_path / "rt.csv")
    assert store.sql("SELECT word, rt, error_rate FROM latencies").rows() == [("a", 500, 0.75)]


def test_a_unit_that_the_numbers_belie_is_refused(read, tmp_path):
    accuracy = {"columns": {"error_rate": "ACC"}}
    assert read("word,rt,ACC\na,500,0.75\n", "latencies", **accuracy, units={"error_rate": "accuracy"})[0][2] == 0.25
    with pytest.raises(lexstore.LexstoreError, match="looks like an accuracy"):
        read("word,rt,ACC\na,500,0.75\n", "latencies", **accuracy)
    with pytest.raises(lexstore.LexstoreError, match="look like milliseconds"):
        read("word,rt\na,500\n", "latencies", units={"rt": "s"})
    (tmp_path / "rt.xlsx").write_bytes(workbook([["word", "rt", "error_rate"], ["a", 500, 0.05]]))
    with pytest.raises(lexstore.LexstoreError, match="shows 5% holds"):
        list(read_rows(Source(tmp_path / "rt.xlsx", "latencies", units={"error_rate": "percent"}), Tally()))


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize("title", ["", "Counts\n"])
def test_quotes_as_words_swallow_no_rows(read, separator, title):
    rows = [("word", "frequency"), ('"the', 8), ("sun", 5), ('end"', 3)]
    assert read(title + "".join(f"{word}{separator}{count}\n" for word, count in rows)) == rows[1:]


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_rs_row_names_are_no_column(read, separator):
    rows = ['"word" "frequency"', '"1" "null" 1.5', '"2" "café" 1200', '"3" "007" NA']
    assert read("\n".join(rows).replace(" ", separator)) == CLEAN


def test_a_word_merged_over_its_trials_is_in_each(read):
    with Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 1, ["rt", 500, 900])
        sheet.write(0, 0, "word")
        sheet.merge_range(1, 0, 2, 0, "a")
    assert read(file.getvalue(), "latencies") == [("a", 500, None), ("a", 900, None)]


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ('word,frequency\n"the,8\nsun,5\nend",3\n', {}, "line 2: a quote opens a word"),
        (workbook([["word"], ["a"]], [["word"], ["b"]]), {}, "Sheet1, Sheet2 all have these columns"),
        ("word,kind\na,noun\n", {"only": {"kind": "n"}}, "kind has noun"),
    ],
    ids=["quote", "two sheets", "only"],
)
def test_what_would_be_misread_is_refused(read, content, settings, cause):
    with pytest.raises(lexstore.LexstoreError, match=cause):
        read(content, **settings)
