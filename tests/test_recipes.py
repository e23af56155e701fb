import re
import warnings
from pathlib import Path

import numpy as np
import pytest

from lexstore import LexstoreWarning

RECIPES = Path(__file__).parent.parent / "docs" / "recipes.md"


def encode_by_trigrams(texts):
    """Stands in for a sentence encoder: a text is the sum of random vectors for its pieces."""

    def vector(piece):
        return np.random.default_rng(list(piece.encode())).normal(size=64)

    return np.array([sum(vector(text[at : at + 3]) for at in range(max(len(text) - 2, 1))) for text in texts])


@pytest.fixture
def recipe():
    namespace = {}
    exec(re.findall(r"```python\n(.*?)```", RECIPES.read_text("utf-8"), re.DOTALL)[1], namespace)
    return namespace


def test_open_compounds_get_an_encoders_vectors(recipe, tmp_path):
    store = recipe["build_encoded"](recipe["compounds"], encode_by_trigrams, tmp_path / "encoded.duckdb")
    assert store.predict("ivory", "tower").word == "ivory tower"
    assert len(store.compounds()) == 3


def test_evaluate_notices_subword_vectors_and_no_others(recipe, english, tmp_path):
    compounds = english.sql("SELECT word, left_word, right_word FROM compounds")
    encoded = recipe["build_encoded"](compounds, encode_by_trigrams, tmp_path / "encoded.duckdb")
    for where in (None, "length < 9"):
        with pytest.warns(LexstoreWarning, match="made from subwords"):
            encoded.evaluate("cam", repeats=1, where=where, save=False)
        with warnings.catch_warnings(action="error", category=LexstoreWarning):
            english.evaluate("cam", repeats=1, where=where, save=False)
