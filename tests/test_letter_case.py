import polars as pl
import pytest

import lexstore
from lexstore.language.case import as_term, fold_case
from lexstore.store.connection import reading
from lexstore.store.letter_case import define_case_macros

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")


def build(tmp_path, language, words, **sections):
    return lexstore.build(
        {"language": language}, tmp_path / "s.duckdb", lexicon=pl.DataFrame({"word": words}), **sections
    )


@pytest.mark.parametrize("language", ["tr-TR", "de"])
def test_sql_and_python_fold_alike(tmp_path, language):
    words = ["İSTANBUL", "KIR", "STRAẞE", "Fußball", "ΟΔΟΣ", "οδος", "E-Mail", "a_b", "火山", "ǅ"]
    with reading(build(tmp_path, language, words).path) as connection:
        define_case_macros(connection)
        folded = connection.execute("SELECT fold_case(w), as_term(w) FROM unnest(?) AS _(w)", [words]).fetchall()
    assert folded == [(fold_case(word, language), as_term(word, language)) for word in words]


def test_turkish_capitals_match_their_own_small_letters(tmp_path):
    times = pl.DataFrame({"word": ["KIR", "KİR"], "rt": [500, 700]})
    store = build(tmp_path, "tr", ["kır", "kir"], latencies=times)
    assert store.sql("SELECT word, rt FROM latencies ORDER BY rt").rows() == [("kır", 500), ("kir", 700)]


def test_words_match_conceptnets_terms(tmp_path):
    vectors = pl.DataFrame({"word": ["/c/de/fussball", "/c/de/e_mail", "Masse"], "vector": [[1.0], [2.0], [3.0]]})
    (tmp_path / "edges").write_text("/a/[]\t/r/RelatedTo\t/c/de/fussball\t/c/de/e_mail/n\t{}\n", "utf-8")
    edges = {"path": tmp_path / "edges", "layout": "conceptnet"}
    store = build(tmp_path, "de", ["Fußball", "E-Mail", "Maße"], vectors=vectors, edges=edges)
    assert store.sql("SELECT word, vector[1] FROM embeddings ORDER BY 2").rows() == [("Fußball", 1), ("E-Mail", 2)]
    assert store.sql("SELECT start_word, end_word FROM edges").rows() == [("Fußball", "E-Mail")]


def test_ideas_that_are_not_unicode_need_their_encoding(cli, tiny, tmp_path):
    (tmp_path / "ideas.csv").write_bytes("gloss,form\nsun,šal\nlight,ñu\n".encode("cp1252"))
    cli("search", "--ideas", "ideas.csv").refused("not Unicode", "--encoding")
    cli("search", "--ideas", "ideas.csv", "--encoding", "nonesuch").refused("is not an encoding")
    assert cli("search", "--ideas", "ideas.csv", "--encoding", "cp1252", "--iterations", 1).code == 0
    assert sorted(tiny.vocabulary()["form"]) == ["ñu", "šal"]
