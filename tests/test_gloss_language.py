"""Glosses in other languages than the store's."""

import json
from typing import get_args

import polars as pl
import pytest

import lexstore
from lexstore.choices import GlossLanguage
from lexstore.language.translation import FORMS_FILE, LANGUAGE_NAMES, SENSES_FILE, likely_language, translator

GERMAN = ["der Himmel", "das Wasser", "der Regen", "die Nase", "das Loch", "das Nasenloch", "Gift", "Kind", "Puddle"]


@pytest.mark.parametrize(
    ("code", "gloss", "means"),
    [
        ("de", "Gift", "the poison"),
        ("de", "hut", "the hat"),
        ("de", "Hunde", "the dog"),
        ("de", "Essen", "the food"),
        ("de", "essen", "to eat"),
        ("de", "zu fliegen", "to fly"),
        ("de", "das Schloss (Tür)", "the lock"),
        ("de", "das Schloss (Gebäude)", "the castle"),
        ("de", "Xyzzy oder Hund", "the dog"),
        ("de", "Xyzzy", None),
        ("de", "(?)", None),
        ("es", "la hoja de roble", "the oak leaf"),
        ("fr", "l’eau", "the water"),
        ("fr", "le pain", "the bread"),
        ("it", "il cane", "the dog"),
        ("ja", "食べる", "to eat"),
        ("nl", "de boom", "the tree"),
        ("pl", "pies", "the dog"),
        ("pt", "a árvore", "the tree"),
        ("ru", "вода́", "the water"),
        ("ru", "еж", "the hedgehog"),
        ("zh", "医院", "the hospital"),
    ],
)
def test_a_gloss_gets_its_everyday_meaning(code, gloss, means):
    assert translator(code).translate(gloss) == means


def test_the_part_of_speech_decides():
    assert [translator("de").translate("Essen", pos) for pos in ("n", "v")] == ["the food", "to eat"]


def test_the_tables_are_small_and_hold_each_language():
    assert FORMS_FILE.stat().st_size + SENSES_FILE.stat().st_size < 4e6
    assert set(pl.read_parquet(FORMS_FILE)["language"]) == set(LANGUAGE_NAMES) == set(get_args(GlossLanguage)) - {"en"}


def test_a_list_is_told_from_its_neighbours_and_from_nonsense():
    lists = ["perro ojo árbol agua", "cão olho árvore água", "xqa zzv qqy"]
    assert [likely_language(words.split()) for words in lists] == ["es", "pt", None]


def meanings(store):
    latest = "SELECT idea, means FROM vocabularies WHERE version = (SELECT max(version) FROM vocabularies)"
    return dict(store.sql(latest).iter_rows())


@pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
def test_a_german_list_is_searched_corrected_and_continued(english, tmp_path):
    sheet = tmp_path / "sheet.csv"
    result = english.search(GERMAN, gloss_language="de", pin="Regen = Himmel + Wasser", output=sheet, iterations=50)
    parts = {idea: {left, right} for idea, left, right in result.compounds["idea", "left_word", "right_word"].rows()}
    assert parts["der Regen"] == {"der Himmel", "das Wasser"}
    assert "die Nase" in parts["das Nasenloch"]
    # The store knows the English word, which a German list must not be given.
    assert result.vocabulary.filter(idea="Puddle")["remark"].item() == "not in the store"

    rows = pl.read_csv(sheet, infer_schema=False)
    edits = pl.col("gloss").replace("Kind", "Hut"), pl.col("means").replace("the poison", "the venom")
    rows.with_columns(*edits).write_csv(sheet)
    english.search(sheet, more_ideas=[["Hund"]], iterations=50)
    expected = {"Gift": "the venom", "Hut": "the hat", "Hund": "the dog", "Puddle": None}
    assert expected.items() <= meanings(english).items()
    assert json.loads(english.versions()["settings"][-1])["gloss_language"] == "de"
    assert english.suggest("Nasenloch").pairs["left_word"][0] == "die Nase"


@pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
def test_another_language_replaces_the_meanings_that_were_filled_in(english):
    ideas = pl.DataFrame({"gloss": ["burro", "gatto"], "means": [None, "tiger"]})
    english.search(ideas, gloss_language="it", iterations=1)
    assert meanings(english) == {"burro": "the butter", "gatto": "tiger"}
    english.search(continue_from=True, gloss_language="es", iterations=1)
    assert meanings(english) == {"burro": "the donkey", "gatto": "tiger"}


def test_what_is_unknown_gets_the_option_and_the_language(english):
    with pytest.warns(lexstore.LexstoreWarning) as notes:
        english.search(GERMAN, iterations=1)
    assert any("They look German: give gloss_language='de'" in str(note.message) for note in notes)
    with pytest.raises(lexstore.LexstoreError, match="If it is German"):
        english.suggest("Regenbogen")


def test_suggest_translates_an_idea_but_not_the_default_parts(english):
    best = english.suggest("Nasenloch", gloss_language="de").pairs.row(0, named=True)
    assert (best["left_word"], best["right_word"]) == ("nose", "hole")


def test_the_option_needs_a_list_and_an_english_store(english, mandarin):
    with pytest.raises(lexstore.LexstoreError, match="needs a list"):
        english.search(gloss_language="de")
    with pytest.raises(lexstore.LexstoreError, match="needs an English store"):
        mandarin.search(GERMAN, gloss_language="de")
