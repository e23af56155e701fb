"""A store of each released format opens whole.

formats/1.duckdb.xz is tiny/manifest.toml, with two versions of the vocabulary `kept` and the user's table `mine`.
"""

import lzma
from pathlib import Path

import pytest
from conftest import TINY

import lexstore

FORMATS = Path(__file__).with_name("formats")
COLUMNS = """
    SELECT schema_name, table_name, column_name, data_type, is_nullable
    FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_name, schema_name, table_name)
    WHERE table_name <> 'mine' ORDER BY schema_name, table_name, column_index"""
POOL = "SELECT 'rain' AS idea, 'sky' AS left_word, 'water' AS right_word, 0.9 AS quality"


@pytest.fixture(params=sorted(FORMATS.glob("*.duckdb.xz")), ids=lambda file: file.name)
def released(request, tmp_path):
    path = tmp_path / "released.duckdb"
    path.write_bytes(lzma.decompress(request.param.read_bytes()))
    return lexstore.open(path)


def test_it_has_the_tables_of_a_new_store(released, tiny):
    assert released.sql(COLUMNS).rows() == tiny.sql(COLUMNS).rows(), "A changed table needs a format and a migration"


def test_it_keeps_the_users_work_through_a_search_and_a_rebuild(released):
    assert released.info().select("compounds", "state").row(0) == (4, "up to date")
    assert released.sql("SELECT cam('sun', 'light')::FLOAT[]").item().to_list() == [4.5, 1.5, 5.5]
    assert released.search(pool=POOL, name="kept", continue_from=1, iterations=1).version == 3
    lexstore.build(TINY / "manifest.toml", released.path)
    assert released.sql("FROM mine").rows() == [(42,)]
    assert released.diff("kept", 1, 2).select("idea", "change").rows() == [("rain", "now a root")]
    assert released.vocabulary("kept", 3).drop_nulls("left_word").select("idea", "form").rows() == [("rain", "selaku")]
