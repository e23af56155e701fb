"""Whatever happens to a build or a save, the store keeps all that it had."""

import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
import polars as pl
import pytest
from conftest import TINY

import lexstore
from lexstore.store import connection
from lexstore.store.pending_results import pending

POOL = "SELECT 'rain' AS idea, 'sky' AS left_word, 'water' AS right_word, 0.9 AS quality"
WRITER = Path(__file__).with_name("writer.py")


@pytest.fixture
def store(tiny, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0.2)
    tiny.search(pool=POOL, name="kept", iterations=1)
    tiny.sql("CREATE TABLE mine AS SELECT 42 AS answer", write=True)
    return tiny


def assert_whole(store):
    """The user's work is there, and the tables are all those of one build."""
    assert store.sql("SELECT answer, idea FROM mine, vocabulary('kept', 1) WHERE quality > 0").rows() == [(42, "rain")]
    assert store.info().select("entries", "compounds").row(0) in [(12, 4), (30_000, 0)]
    assert store.info()["state"].item().startswith(("up to date", "Results that wait"))
    torn = """FROM vocabulary_versions
        FULL JOIN (SELECT name, version, count(*) AS n FROM vocabularies GROUP BY ALL) USING (name, version)
        WHERE ideas IS DISTINCT FROM n"""
    assert store.sql(torn).is_empty()


@contextmanager
def writer(*arguments):
    """A process that has loaded lexstore and is about to write."""
    command = [sys.executable, WRITER, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().strip() == b"ready", process.stderr.read()
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("written", [0, 100, 4096, 8192])
def test_a_kill_while_the_lock_is_made_does_not_block_the_next_build(store, written):
    folder = store.path.with_name(f"{store.path.name}.building")
    folder.mkdir()
    duckdb.connect(lock := folder / "lock.duckdb").close()
    lock.write_bytes(lock.read_bytes()[:written])
    lexstore.build(TINY / "manifest.toml", store.path)
    assert_whole(store)
    assert not folder.exists()


def test_a_lock_that_is_held_refuses_a_second_build(store):
    folder = store.path.with_name(f"{store.path.name}.building")
    folder.mkdir()
    with duckdb.connect(folder / "lock.duckdb"), pytest.raises(lexstore.LexstoreError, match="Another build"):
        lexstore.build(TINY / "manifest.toml", store.path)
    assert (folder / "lock.duckdb").exists()


@pytest.mark.parametrize("work", ["rebuild", "save"])
def test_a_kill_at_any_moment_loses_nothing(store, work):
    with writer(work, store.path) as process:
        started = time.monotonic()
        assert process.stdout.readline().strip() == b"done"
        duration = time.monotonic() - started
    for tenth in range(10):
        if work == "rebuild" and store.info()["entries"].item() != 12:
            lexstore.build(TINY / "manifest.toml", store.path)
        with writer(work, store.path):
            time.sleep(duration * (tenth + 0.5) / 10)
        assert_whole(store)
    lexstore.build(TINY / "manifest.toml", store.path)
    assert_whole(store)
    assert [path.name for path in store.path.parent.iterdir()] == ["lexicon.duckdb"]


@pytest.mark.parametrize(("cut", "rows"), [(0, 1), (5, 0)])
def test_a_rebuild_folds_in_a_whole_log_and_drops_a_torn_one(store, cut, rows):
    store.sql("CREATE TABLE notes (note VARCHAR)", write=True)
    with duckdb.connect(store.path) as killed:
        killed.execute("PRAGMA disable_checkpoint_on_shutdown; INSERT INTO notes VALUES ('late')")
    log = store.path.with_name("lexicon.duckdb.wal")
    log.write_bytes(log.read_bytes()[: log.stat().st_size - cut])
    lexstore.build(TINY / "manifest.toml", store.path)
    assert [path.name for path in store.path.parent.iterdir()] == ["lexicon.duckdb"]
    assert store.sql("FROM notes").height == rows
    assert_whole(store)


@pytest.mark.skipif(sys.platform == "win32", reason="a limit on file size stands for the full disk")
@pytest.mark.parametrize(("work", "room"), [("rebuild", 0.01), ("rebuild", 0.5), ("rebuild", 1.05), ("save", 0.02)])
def test_a_full_disk_loses_nothing(store, work, room):
    with writer(work, store.path, int(store.path.stat().st_size * room)) as process:
        assert process.stdout.readline().startswith(b"refused")
    assert_whole(store)
    assert store.info()["entries"].item() == 12


def test_a_corrupt_last_source_changes_nothing(store, tmp_path):
    files = shutil.copytree(TINY, tmp_path / "files")
    (files / "lexicon.csv").write_bytes(b"word\nsun\nmoon\n")
    (files / "vectors.txt").write_bytes((TINY / "vectors.txt").read_bytes()[:-4])
    before = store.path.read_bytes()
    with pytest.raises(lexstore.LexstoreError, match="cut short"):
        lexstore.build(files / "manifest.toml", store.path)
    assert store.path.read_bytes() == before


def test_a_search_that_cannot_save_is_kept_beside_the_store(cli, store, tmp_path):
    with writer("read", store.path):
        assert cli("info").code == 0
        cli("build", TINY / "manifest.toml").refused("in use by another process")
        cli("search", "--pool", POOL, "--name", "kept").refused("in use by another process", "lexstore recover")
        assert "lexstore recover" in cli("info").out
    (waiting,) = pending(store.path)
    shutil.copytree(waiting, tmp_path / "copy")
    assert cli("recover", "--format", "json").rows == [{"table": "vocabulary_versions", "name": "kept", "number": 2}]
    assert store.vocabulary("kept", 2).drop("version").equals(store.vocabulary("kept", 1).drop("version"))
    shutil.copytree(tmp_path / "copy", waiting)  # as if the first recovery was killed before it tidied up
    assert cli("recover", "--format", "json").rows == []


def test_waiting_results_are_added_before_a_search_continues(cli, store):
    with writer("read", store.path):
        cli("search", "--pool", POOL, "--name", "kept", "--pin", "rain").refused("lexstore recover")
        cli("search", "--continue", "--name", "kept").refused("must be added first")
    assert "added first: 1" in cli("search", "--continue", "--name", "kept").err
    assert store.versions("kept").select("version", "parent_version").rows() == [(1, None), (2, 1), (3, 2)]
    assert store.vocabulary("kept", 3)["left_word"].count() == 0
    assert store.recover().is_empty()


def test_a_damaged_waiting_result_costs_no_other(cli, store):
    (folder := store.path.with_name("lexicon.duckdb.pending") / "cut").mkdir(parents=True)
    (folder / "result.json").write_bytes(b'{"tab')
    assert "is damaged" in cli("search", "--pool", POOL, "--name", "kept").err
    assert store.versions("kept").height == 2


def test_a_search_over_the_candidates_is_kept_when_a_writer_comes_meanwhile(store):
    with ExitStack() as writers, pytest.raises(lexstore.StoreBusyError, match="lexstore recover"):

        def take_the_store(stage, done, detail):
            if stage == "Saving":
                writers.enter_context(writer("hold", store.path))

        store.search(pool="FROM candidates", name="kept", iterations=1, progress=take_the_store)
    assert store.recover()["number"].to_list() == [2]


def test_a_writer_in_another_process_is_named(cli, store):
    with writer("hold", store.path):
        cli("info").refused("in use by another process")


def test_others_can_write_while_a_search_runs(store):
    written = []

    def write_from_outside(stage, done, detail):
        if stage == "Searching" and not written:
            with writer("hold", store.path):
                written.append(stage)

    assert store.search(pool=POOL, progress=write_from_outside).version == 1
    assert written


def test_searches_that_finish_together_get_different_versions(store, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 60)
    together = threading.Barrier(2)

    def search(_):
        wait = lambda stage, *_: stage == "Saving" and together.wait(60)  # noqa: E731
        return store.search(pool=POOL, name="bulk", iterations=1, progress=wait).version

    with writer("save", store.path) as one, writer("save", store.path) as other, ThreadPoolExecutor(2) as threads:
        assert len(set(threads.map(search, range(2)))) == 2
        assert one.stdout.readline().strip() == other.stdout.readline().strip() == b"done"
    assert store.versions("bulk")["version"].to_list() == [1, 2, 3, 4]


def test_what_is_saved_during_a_rebuild_is_not_overwritten(store):
    def save_meanwhile(stage, done, detail):
        if stage == "Saving":
            store.search(pool=POOL, name="meanwhile", iterations=1)

    with pytest.raises(lexstore.StoreBusyError, match="changed by someone else"):
        lexstore.build(TINY / "manifest.toml", store.path, progress=save_meanwhile)
    assert store.versions()["name"].to_list() == ["kept", "meanwhile"]


def test_a_connection_in_the_same_process_is_shared_and_never_orphaned(store):
    with duckdb.connect(store.path) as own:
        assert store.search(pool=POOL, iterations=1).version == 1
        with pytest.raises(lexstore.LexstoreError, match="read-only"):
            store.sql("DROP TABLE mine")
        with pytest.raises(lexstore.StoreBusyError):
            lexstore.build(TINY / "manifest.toml", store.path)
        assert own.sql("SELECT count(*) FROM vocabulary_versions").fetchall() == [(2,)]


@pytest.mark.parametrize(
    "edit",
    [
        "DELETE FROM segmentations WHERE word = 'moonlight'",
        "UPDATE embeddings SET vector = [4, 2, 7] WHERE word = 'sunlight'",
    ],
)
def test_an_edit_makes_the_predictions_stale_until_a_refresh(cli, store, edit):
    prediction = "SELECT vector FROM cam_predictions WHERE word = 'sunlight'"
    before = store.sql(prediction)
    with duckdb.connect(store.path) as client:
        client.execute(edit)
    assert "stale" in cli("info").out
    assert "stale" in cli("sql", prediction).err
    assert "lexstore refresh" in cli("predict", "sun", "light").err
    assert cli("refresh").code == 0
    assert "stale" not in cli("info").out
    assert not store.sql(prediction).equals(before)
    cli("build", TINY / "manifest.toml").refused("were edited", "--replace-edits")


@pytest.mark.parametrize(
    "edit",
    [
        "INSERT INTO edges VALUES ('a', 'IsA', 'b', 1, 'me')",
        "UPDATE entries SET pos = NULL WHERE word = 'sun'",
        "UPDATE latencies SET error_rate = 0 WHERE error_rate IS NULL",
        "ALTER TABLE norms ADD COLUMN seen DATE",
        "DELETE FROM embeddings WHERE word = 'star'",
    ],
)
def test_a_rebuild_never_discards_an_edit(cli, store, edit):
    table = next(name for name in ("edges", "entries", "latencies", "norms", "embeddings") if name in edit)
    original = store.sql(f"FROM {table} ORDER BY ALL")
    store.sql(edit, write=True)
    edited = store.sql(f"FROM {table} ORDER BY ALL")
    cli("build", TINY / "manifest.toml").refused(table)
    assert f"kept as {table}_edited_1" in cli("build", TINY / "manifest.toml", "--replace-edits").out
    assert store.sql(f"FROM {table}_edited_1 ORDER BY ALL").equals(edited)
    assert store.sql(f"FROM {table} ORDER BY ALL").equals(original)


def test_an_edit_that_breaks_a_table_is_named(cli, store):
    store.sql("INSERT INTO embeddings VALUES ('sun', [1, 1, 1])", write=True)
    cli("refresh").refused("more than one row for sun")


def test_a_vector_edited_to_zeros_gives_no_nan(cli, store):
    store.sql("UPDATE embeddings SET vector = [0, 0, 0] WHERE word = 'sun'", write=True)
    cli("refresh").refused("vector of sun")
    assert all(
        row["cosine"] is not None for row in cli("sql", "FROM nearest([1, 1, 1], k := 99)", "--format", "json").rows
    )


def test_sql_is_read_only_unless_asked(cli, store):
    cli("sql", "DROP TABLE mine").refused("--write")
    cli("sql", "FROM nowhere").refused("nowhere")
    cli("sql", "--write", "DROP TABLE mine; FROM nowhere").refused("nowhere")
    assert store.sql("FROM mine WHERE answer = ?", [42]).equals(pl.DataFrame({"answer": [42]}))
