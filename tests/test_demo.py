import shlex
import subprocess
import sys

import lexstore


def test_the_demo_makes_a_vocabulary_and_every_step_that_it_suggests_works(cli):
    ran = cli("demo")
    assert ran.code == 0, ran.err
    store = lexstore.open("demo.duckdb")
    assert store.vocabulary("demo")["left_word"].count() >= 300
    assert store.sql("SELECT count(*) FROM evaluation_runs").item() == 1
    steps = ran.out.partition("Try next:\n")[2].splitlines()
    assert len(steps) == 5
    for step in steps:
        followed = cli(*shlex.split(step)[1:])
        assert followed.code == 0, followed.err


def test_the_demo_leaves_another_store_alone(cli, tiny):
    before = tiny.path.read_bytes()
    cli("demo", "--db", tiny.path).refused("other sources")
    assert tiny.path.read_bytes() == before


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "lexstore", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"duckdb", "numpy", "polars", "pyarrow", "rich", "jsonschema"}
