import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import lexstore
from lexstore.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

TINY = Path(__file__).parent / "tiny"


def pytest_make_parametrize_id(val):
    """Short names, without bytes: an archive's hold the time, and parallel workers must agree on the names."""
    return "bytes" if isinstance(val, bytes) else ascii(val[:60])[1:-1] if isinstance(val, str) else None


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refused(self, *causes):
        assert self.code != 0, self.out
        for cause in causes:
            assert cause in self.err, self.err


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["LEXSTORE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a real command in an empty folder. Anything that would be a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code, *capsys.readouterr())

    return run


def unprivileged(*arguments):
    """Runs a command in a process that must obey files' permissions, as root need not."""
    without_override = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*without_override, sys.executable, "-m", "lexstore", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    return Ran(done.returncode, done.stdout, done.stderr)


def built_once(name, manifest):
    """A fixture that gives each test its own copy of a store, as lexicon.duckdb in the test's folder."""
    originals = []

    @pytest.fixture(name=name)
    def fixture(tmp_path_factory, tmp_path):
        if not originals:
            originals.append(lexstore.build(db=tmp_path_factory.mktemp(name) / "store.duckdb", **manifest()).path)
        return lexstore.open(shutil.copy(originals[0], tmp_path / "lexicon.duckdb"))

    return fixture


def data_folder():
    if not os.environ.get("LEXSTORE_DATA"):
        pytest.skip("LEXSTORE_DATA does not name the folder of the full data")
    return Path(os.environ["LEXSTORE_DATA"])


@pytest.fixture
def data():
    return data_folder()


tiny = built_once("tiny", lambda: {"manifest": TINY / "manifest.toml"})
english = built_once("english", lambda: {"starter": "english"})
mandarin = built_once("mandarin", lambda: {"starter": "mandarin"})
full_english = built_once("full_english", lambda: {"manifest": data_folder() / "english.toml"})
full_mandarin = built_once("full_mandarin", lambda: {"manifest": data_folder() / "mandarin.toml"})
