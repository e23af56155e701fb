"""A store of each released format opens whole.

formats/1.duckdb.xz is tiny/manifest.toml, with two versions of the vocabulary `kept` and the user's table `mine`.
formats/1.pending.zip has the search `parked` and an evaluation, as they waited beside that store.
"""

import json
import lzma
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from conftest import TINY, unprivileged
from test_clients import CHECKS, CLIENTS, ask
from test_safety import writer

import lexstore

FORMATS = Path(__file__).with_name("formats")
COLUMNS = """
    SELECT schema_name, table_name, column_name, data_type, is_nullable
    FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_name, schema_name, table_name)
    WHERE table_name <> 'mine' ORDER BY schema_name, table_name, column_index"""
WHOLE = "SELECT answer, (SELECT count(*) FROM word_measures) AS measured FROM mine"
POOL = "SELECT 'rain' AS idea, 'sky' AS left_word, 'water' AS right_word, 0.9 AS quality"


@pytest.fixture(params=sorted(FORMATS.glob("*.duckdb.xz")), ids=lambda file: file.name)
def unopened(request, tmp_path):
    path = tmp_path / "released.duckdb"
    path.write_bytes(lzma.decompress(request.param.read_bytes()))
    return path


@pytest.fixture
def released(unopened):
    return lexstore.open(unopened)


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


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize("locked", ["released.duckdb", "."])
def test_it_opens_where_it_cannot_be_written(unopened, tmp_path, locked):
    before = unopened.read_bytes()
    (tmp_path / locked).chmod(0o555)
    ran = unprivileged("sql", WHOLE, "--db", unopened, "--format", "json")
    (tmp_path / locked).chmod(0o755)
    assert ran.rows == [{"answer": 42, "measured": 4}]
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_it_opens_while_another_process_reads_it(unopened):
    before = unopened.read_bytes()
    with writer("read", unopened):
        assert lexstore.open(unopened).sql(WHOLE).rows() == [(42, 4)]
        assert unopened.read_bytes() == before
    assert lexstore.Store(unopened).search(pool=POOL, name="kept", iterations=1).version == 3


def test_several_processes_can_open_it_at_once(unopened, tmp_path):
    script = "import sys, lexstore.store.upgrading, lexstore.api; print(flush=True); input(); "
    script += "print(lexstore.open(sys.argv[1]).sql(sys.argv[2]).rows())"
    command = [sys.executable, "-c", script, unopened, WHOLE]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    assert [process.communicate()[0].strip() for process in processes] == [b"[(42, 4)]"] * 3
    assert list(tmp_path.iterdir()) == [unopened]


def test_it_keeps_the_users_views_and_edits_and_stays_stale(unopened):
    with duckdb.connect(unopened) as client:
        client.execute("""
            CREATE VIEW doubled AS SELECT 2 * answer FROM mine;
            CREATE TABLE Word_Measures AS FROM mine; CREATE INDEX by_answer ON Word_Measures (answer);
            CREATE INDEX by_idea ON vocabularies (idea); CREATE VIEW my_words AS FROM vocabularies;
            DELETE FROM segmentations WHERE word = 'moonlight'""")
    with pytest.warns(UserWarning, match="word_measures_own_1"):
        store = lexstore.open(unopened)
    assert store.sql("FROM doubled, word_measures_own_1").rows() == [(84, 42)]
    assert store.sql("SELECT table_name FROM duckdb_indexes() ORDER BY 1").rows() == [
        ("vocabularies",),
        ("word_measures_own_1",),
    ]
    assert "rain" in store.sql("SELECT idea FROM my_words")["idea"]
    state = store.info()["state"].item()
    assert "stale: segmentations changed" in state
    assert state.endswith("Edited since the last build: segmentations.")


def test_it_keeps_the_users_keys_macros_and_sequences(unopened):
    with duckdb.connect(unopened) as client:
        client.execute("""
            CREATE SEQUENCE ids; CREATE MACRO twice(x) AS 2 * x;
            CREATE TABLE tree (id INTEGER PRIMARY KEY DEFAULT nextval('ids'), parent INTEGER REFERENCES tree (id));
            INSERT INTO tree (parent) VALUES (NULL); INSERT INTO tree (parent) VALUES (1)""")
    store = lexstore.open(unopened)
    store.sql("INSERT INTO tree (parent) VALUES (2)", write=True)
    assert store.sql("SELECT twice(id), parent FROM tree ORDER BY id").rows() == [(2, None), (4, 1), (6, 2)]


def test_a_macro_of_the_users_outlives_a_new_one_of_its_name(unopened):
    with duckdb.connect(unopened) as client:
        client.execute('CREATE MACRO Is_Negative(x) AS x < 0, (x, "a limit") AS x < "a limit"')
    with pytest.warns(UserWarning, match="Your macro is_negative is now is_negative_own_1"):
        store = lexstore.open(unopened)
    both = "SELECT is_negative_own_1(1), is_negative_own_1(1, 2), is_negative('Antonym', 1)"
    assert store.sql(both).rows() == [(False, True, True)]


def test_its_paths_become_relative_and_its_pool_is_still_found(unopened, tmp_path):
    (pool := tmp_path / "pool.csv").write_bytes(b"idea,left_word,right_word,quality\nrain,water,sky,0.9\n")
    with duckdb.connect(unopened) as client:
        client.execute("UPDATE sources SET path = 'C:\\Users\\ann\\' || kind || '.csv'")
        client.execute("UPDATE sources SET path = '/home/ann/edges.csv' WHERE kind = 'edges'")
        settings = json.loads(client.sql("SELECT settings FROM vocabulary_versions").fetchall()[0][0])
        client.execute("UPDATE vocabulary_versions SET settings = ?", [json.dumps(settings | {"pool": str(pool)})])
    store = lexstore.open(unopened)
    assert store.sql("SELECT bool_and(path = kind || '.csv') FROM sources").item()
    assert not re.search(rb"/home/ann|Users.ann", unopened.read_bytes())
    assert json.loads(store.versions()["settings"][0])["pool"] == "pool.csv"
    store.search(name="kept", continue_from=1, iterations=1)
    assert store.sql("SELECT left_word FROM candidates WHERE quality = 0.9").item() == "water"


def test_the_results_that_waited_beside_it_are_recovered(unopened):
    shutil.unpack_archive(FORMATS / "1.pending.zip", f"{unopened}.pending")
    store = lexstore.open(unopened)
    assert set(store.recover().rows()) == {("vocabulary_versions", "parked", 1), ("evaluation_runs", None, 1)}
    assert store.vocabulary("parked").drop_nulls("left_word").select("idea", "roots").rows() == [
        ("rain", ["sky", "water"])
    ]
    assert store.sql("SELECT word FROM evaluation_words").item() == "sunlight"


@pytest.mark.parametrize("client", CLIENTS)
def test_other_clients_read_it_once_it_is_migrated(released, client):
    counts = (f"(SELECT count(t::VARCHAR) FROM {name} AS t)" for name in released.sql("SHOW TABLES")["name"])
    query = f"SELECT [{', '.join(counts)}, ({CHECKS[2]})::INTEGER]::VARCHAR"
    assert ask(client, released.path, query) == released.sql(query).item()
