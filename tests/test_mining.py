"""The splitter of scripts/mining on an invented dictionary, and the tables that the mining ships."""

import importlib
from pathlib import Path

import polars as pl
import pytest

ROOT = Path(__file__).parents[1]
STARTER = ROOT / "lexstore" / "starter" / "en"
WORDS = ["tavo", "mirek", "sul", "ka", "lim", "nest", "水", "车"]


@pytest.fixture
def splitting(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module("mining.splitting")


@pytest.mark.parametrize(
    ("form", "rules", "splits"),
    [
        ("tavomirek", {}, [("tavo", "mirek", "closed")]),
        ("tavosmirek", {}, []),
        ("tavosmirek", {"left": [">s"]}, [("tavo", "mirek", "linked")]),
        ("tavmirek", {"left": ["o>"]}, [("tavo", "mirek", "linked")]),
        ("sul mireği", {"right": ["k>ği"]}, [("sul", "mirek", "open")]),
        ("sul-tavo", {}, [("sul", "tavo", "open")]),
        ("sul ni tavo", {"joiners": [" ni "]}, [("sul", "tavo", "open")]),
        ("sul lim tavo", {}, []),
        ("kasul", {}, []),
        ("ka sul", {}, [("ka", "sul", "open")]),
        ("水车", {"shortest": 1}, [("水", "车", "closed")]),
        ("sulsul", {}, []),
        ("tavonest", {"affixes": ["nest"]}, []),
        ("tavonest", {"suffixes": ["nest"]}, []),
        ("nesttavo", {"suffixes": ["nest"]}, [("nest", "tavo", "closed")]),
    ],
)
def test_a_form_splits_only_as_its_language_allows(splitting, form, rules, splits):
    assert list(splitting.Splitter(WORDS, splitting.Morphology(**rules)).split(form)) == splits


def test_parts_come_from_the_same_language_which_says_where_the_head_is(splitting):
    wholes = pl.DataFrame({"language": ["deu", "ind", "fin"], "key": ["tavossul", "tavo sul", "tavosul"]})
    parts = pl.DataFrame({"language": ["deu", "deu", "ind", "ind", "fin"], "key": ["tavo", "sul"] * 2 + ["tavo"]})
    found = splitting.find_splits(wholes, parts).select("language", "left", "right", "usual_head")
    assert found.rows() == [("deu", "tavo", "sul", "right"), ("ind", "tavo", "sul", "left")]


def test_the_judged_sample_is_of_the_precedents_that_ship():
    precedents = pl.read_parquet(STARTER / "precedents.parquet")
    sample = pl.read_csv(ROOT / "benchmarks" / "data" / "precedent_sample.tsv", separator="\t")
    assert sample.join(precedents, on=precedents.columns, how="semi", nulls_equal=True).height == 100


def test_every_precedent_has_its_meaning_and_a_credited_source():
    precedents, meanings = (pl.read_parquet(STARTER / f"{name}.parquet") for name in ("precedents", "meanings"))
    assert precedents.join(meanings, on=["idea", "pos", "sense"], how="anti").is_empty()
    terms = (STARTER.parent / "DICTIONARIES.md").read_text("utf-8")
    assert [source for source in precedents["source"].unique() if f"`{source}`" not in terms] == []
