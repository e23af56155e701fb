"""A large store is not read again to see that it is fresh, yet every edit is noticed."""

import os

import pytest
from conftest import TINY
from test_clients import CLIENTS, POOL, ask

import lexstore
from lexstore.store import freshness, memo

EDIT = "UPDATE segmentations SET left_word = '{}' WHERE word = 'sunlight'"


@pytest.fixture
def scanned(monkeypatch):
    """The tables whose checksums were computed, in a store that counts as large."""
    tables, digest = [], freshness._digest
    monkeypatch.setattr(memo, "MIN_STORE_BYTES", 0)
    monkeypatch.setattr(freshness, "_digest", lambda *given: tables.append(given[1]) or digest(*given))
    return tables


def test_no_table_is_scanned_after_a_build_or_a_saved_search(tmp_path, scanned):
    store = lexstore.build(TINY / "manifest.toml", tmp_path / "store.duckdb")
    scanned.clear()
    assert store.info().select("compounds", "vocabularies", "state").row(0) == (4, 0, "up to date")
    store.search(pool=POOL, iterations=1)
    assert store.info().select("compounds", "vocabularies", "state").row(0) == (4, 1, "up to date")
    assert scanned == []


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("opening", ["", "PRAGMA disable_checkpoint_on_shutdown;"], ids=["in the file", "in the log"])
def test_an_edit_is_noticed_even_if_the_time_is_put_back(tiny, scanned, client, opening):
    assert tiny.info()["state"].item() == "up to date"
    before = tiny.path.stat()
    ask(client, tiny.path, f"{opening} {EDIT.format('sky')}; SELECT 1", write=True)
    if os.name == "posix":
        os.utime(tiny.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "stale" in tiny.info()["state"].item()
    tiny.sql(EDIT.format("sun"), write=True)
    assert tiny.info()["state"].item() == "up to date"


def test_a_save_does_not_hide_an_earlier_edit(tiny, scanned):
    tiny.info()
    tiny.sql(EDIT.format("sky"), write=True)
    tiny.search(pool=POOL, iterations=1)
    assert "stale" in tiny.info()["state"].item()
