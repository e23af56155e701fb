"""Arguments, paths, shells, disks and signals, as users' machines really have them."""

import shlex
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import numpy as np
import polars as pl
import pytest
from conftest import TINY, unprivileged
from hypothesis import given
from hypothesis import strategies as st

import lexstore
from lexstore.output_files import replace_file, write_with_backup
from lexstore.shell import command_line
from lexstore.store.paths import findable_path

POOL = "SELECT 'rain' AS idea, 'sky' AS left_word, 'water' AS right_word, 0.9 AS quality"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions, limits or signals")


def test_one_string_stands_for_a_list_and_numpy_for_python(tiny):
    tiny.refresh("ngram")
    assert tiny.info()["models"].item().endswith(", ngram")
    assert tiny.sql("SELECT ?", "sun").item() == "sun"
    assert tiny.sql("SELECT $n + 1", {"n": np.int64(1)}).item() == 2
    assert tiny.predict(np.str_("sun"), "light", np.array(["cam"]), nearest=np.int8(2)).nearest.height == 2
    tiny.search(pool=POOL, iterations=np.int64(1))
    assert tiny.vocabulary(version=np.int32(1))["left_word"].count() == 1
    tiny.search(pool=POOL, iterations=1, continue_from=np.True_, pin="rain")
    assert tiny.diff(old=np.int64(1), new=np.int64(2))["idea"].to_list() == ["rain"]


@posix_only
def test_a_replaced_file_keeps_its_link_and_permissions(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    replace_file(real, b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    with pytest.warns(UserWarning, match="link.backup-1.csv"):
        write_with_backup(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o640)
    assert (tmp_path / "link.backup-1.csv").read_bytes() == b"old"


@posix_only
@pytest.mark.parametrize("output", ["old.xlsx", "old.json"])
def test_a_full_disk_leaves_an_export_as_it_was(cli, tiny, tmp_path, output):
    import resource

    tiny.search(pool=POOL, iterations=1)
    tiny.export(None, tmp_path / output)
    tiny.search(pool=POOL, iterations=1, pin="rain", continue_from=True)
    before, limits = {file: file.read_bytes() for file in tmp_path.iterdir()}, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        with pytest.raises(lexstore.LexstoreError, match="could not be written"):
            tiny.export(None, tmp_path / output)
        with pytest.raises(lexstore.LexstoreError, match="could not be kept beside the store"):
            tiny.search(pool=POOL, iterations=1)
        with pytest.raises(lexstore.LexstoreError, match="too large"):
            tiny.refresh()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file: file.read_bytes() for file in tmp_path.iterdir() if file.suffix != ".wal"} == before
    assert tiny.versions().height == 2


@posix_only
@pytest.mark.parametrize("locked", ["lexicon.duckdb", "."])
def test_a_read_only_store_is_refused_before_the_search(tiny, tmp_path, locked):
    (tmp_path / locked).chmod(0o555)
    ran = unprivileged("search", "--pool", POOL, "--db", tiny.path)
    (tmp_path / locked).chmod(0o755)
    ran.refused("is read-only")
    assert "Searching" not in ran.err
    assert list(tmp_path.iterdir()) == [tiny.path]


@posix_only
@pytest.mark.parametrize("slow", ["count(*) FILTER (hash(range) = 1)", "max(udf_mean([[range, 1]::FLOAT[]]))"])
def test_ctrl_c_ends_a_query_quietly(tiny, tmp_path, slow):
    started = tmp_path / "started.csv"
    query = f"COPY (SELECT 1) TO '{started}'; SELECT {slow} FROM range(1e12::BIGINT)"
    command = [sys.executable, "-m", "lexstore", "sql", query, "--db", tiny.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as run:
        try:
            while not started.exists() and run.poll() is None:
                time.sleep(0.05)
            time.sleep(0.2)
            run.send_signal(signal.SIGINT)
            assert (run.wait(30), run.stderr.read().strip()) == (130, b"")
        finally:
            run.kill()


def test_a_view_or_macro_of_the_users_own_gets_the_note_on_stale_predictions(cli, tiny):
    with duckdb.connect(tiny.path) as client:
        client.execute("""
            CREATE VIEW mine AS FROM measures; CREATE VIEW "my second" AS FROM mine;
            CREATE MACRO best() AS TABLE FROM "my second"; CREATE VIEW short_words AS FROM entries;
            DELETE FROM segmentations WHERE word = 'moonlight'""")
    for query in ("FROM MINE", 'FROM "my second"', "FROM best()", "SELECT cam('sun', 'light')", "FROM family_shifts"):
        assert "stale" in cli("sql", query).err
    assert not cli("sql", "FROM short_words").err


def test_a_store_records_no_absolute_path(tmp_path):
    files = shutil.copytree(TINY, tmp_path / "ann" / "project")
    elsewhere = shutil.copy(TINY / "vectors.txt", tmp_path / "ann")
    store = lexstore.build(files / "manifest.toml", tmp_path / "shared.duckdb", vectors=elsewhere)
    paths = dict(store.sql("SELECT kind, path FROM sources").iter_rows())
    assert (paths["lexicon"], paths["vectors"]) == ("lexicon.csv", "vectors.txt")
    assert tmp_path.name.encode() not in store.path.read_bytes()


def test_a_file_that_is_read_again_is_found_without_naming_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "ann"))
    assert findable_path(tmp_path / "ann/a/pool.csv", tmp_path / "ann/b") == "../a/pool.csv"
    assert findable_path(tmp_path / "ann/a/pool.csv", tmp_path / "shared") == "~/a/pool.csv"


@posix_only
def test_an_odd_path_works_or_is_refused_first(tmp_path):
    words, stages = pl.DataFrame({"word": ["sun"]}), []
    for name, cause in {"a?b.duckdb": r"a \? in it", "a\\b.db": "for a /", "_lexstore.db": "Rename it"}.items():
        with pytest.raises(lexstore.LexstoreError, match=cause):
            lexstore.build(db=tmp_path / name, lexicon=words, progress=lambda *stage: stages.append(stage))
    assert (stages, list(tmp_path.iterdir())) == ([], [])
    (folder := tmp_path / "*[a] #%20'\";{}$é").mkdir()
    store = lexstore.build(db=folder / "md:*'.csv", lexicon=words)
    assert store.search(pool=POOL, iterations=1).version == 1


@posix_only
@given(st.text("a '\"$`!\\*~;é", min_size=1))
def test_a_suggested_command_pastes_into_a_posix_shell(word):
    line = command_line("printf", "%s", word)
    assert shlex.split(line)[-1] == word == subprocess.check_output(line, shell=True, encoding="utf-8")


def test_a_suggested_command_pastes_into_powershell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(r"C:\v\lexstore.exe", "sql", "FROM f('a')") == r'''C:\v\lexstore.exe sql "FROM f('a')"'''
    assert command_line(r"C:\My files\lexstore", "$it's") == r"""& "C:\My files\lexstore" '$it''s'"""


def test_windows_expands_no_argument(tiny, monkeypatch, capsys):
    import typer.core

    from lexstore.cli import main

    monkeypatch.setattr(typer.core, "os", type("os", (), {**vars(typer.core.os), "name": "nt"}))
    monkeypatch.setenv("WORD", "expanded")
    monkeypatch.setattr(sys, "argv", ["lexstore", "sql", "SELECT '$WORD'", "--db", str(tiny.path), "--format", "csv"])
    with pytest.raises(SystemExit):
        main()
    assert capsys.readouterr().out.splitlines()[1] == "$WORD"


def test_a_manifest_and_a_settings_file_may_be_named_from_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    shutil.copytree(TINY, tmp_path / "data")
    (tmp_path / "search.toml").write_text("threshold = 0.95")
    store = lexstore.build("~/data/manifest.toml", "~/home.duckdb")
    assert store.search(pool=POOL, settings="~/search.toml", iterations=1).compounds.is_empty()
    (tmp_path / "search.toml").write_text("thresold = 0.95")
    with pytest.raises(lexstore.LexstoreError, match="unknown key 'thresold'"):
        store.suggest("rain", settings="~/search.toml")
