from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import built_once
from lexicons import invented, store_of
from polars.testing import assert_frame_equal

from lexstore import LexstoreWarning
from lexstore.analysis import neighbours, pair_predictions
from lexstore.analysis.nearest import nearest_words
from lexstore.models.compounds import Vectors
from lexstore.models.registry import DEFAULT_MODELS, MODELS, model_class

store = built_once("store", lambda: invented(40))


def test_the_nearest_words_are_those_of_the_macro(cli, tiny):
    rows = cli("predict", "moon", "flower", "--models", "cam", "--nearest", 3, "--format", "json").rows
    expected = tiny.sql("FROM nearest(cam('moon', 'flower')) WHERE word NOT IN ('moon', 'flower') LIMIT 3")
    assert [row["word"] for row in rows] == expected["word"].to_list()
    assert (rows[0]["word"], rows[0]["cosine"]) == ("rainbow", pytest.approx(50 / (59 * 44) ** 0.5))


def test_the_nearest_words_do_not_depend_on_how_the_space_is_cut():
    matrix, words = np.random.default_rng(0).normal(size=(50, 4)), pl.Series([f"{number:02}" for number in range(50)])
    parts = [Vectors(words[start : start + 7], matrix[start : start + 7]) for start in range(0, 50, 7)]
    expected = np.argsort(-matrix[:5] @ (matrix / np.linalg.norm(matrix, axis=1, keepdims=True)).T)[:, :9]
    assert nearest_words(matrix[:5], parts, 9)["word"].cast(int).to_list() == expected.ravel().tolist()


@pytest.mark.parametrize("many_queries", [1, 4000], ids=["compiled", "numpy"])
def test_forms_of_a_novel_pairs_constituents_are_not_its_neighbours(tmp_path, monkeypatch, many_queries):
    monkeypatch.setattr(neighbours, "MANY_QUERIES", many_queries)
    forms = ["mouse", "mice", "Mouse", "MICE", "walks", "walk", "walked", "Walk", "WALK", "Walked"]
    others = ["mousetrap", "walker", *(f"word{letter}" for letter in "abcdefghij")]
    angles = np.concatenate([np.zeros(len(forms)), np.arange(1, 13) / 10])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)]) * np.arange(1, 23)[:, None]
    frame = pl.DataFrame({"word": forms + others, "vector": vectors})
    store = store_of(tmp_path, {"language": "en", "lexicon": frame.select("word"), "vectors": frame})
    assert store.predict("mouse", "walks", "additive", nearest=11).nearest["word"].to_list() == others[:11]
    pairs = pl.DataFrame({"left_word": ["wordj", "mouse"], "right_word": ["wordj", "walks"]})
    rows = store.predict_pairs(pairs, "additive")
    assert rows["nearest"].to_list() == ["wordi", "mousetrap"]
    assert rows["density"][1] == pytest.approx(np.cos(np.arange(1, 11) / 10).mean())


@pytest.mark.parametrize("count", [5, 900])
@pytest.mark.parametrize("fit", ["in_sample", "leave_one_out"])
def test_many_pairs_are_measured_as_a_few_are(tmp_path, monkeypatch, fit, count):
    store = store_of(tmp_path, invented(600, 20, 40) | {"models": {"intercept": True}})
    words = "(SELECT word FROM embeddings WHERE length(word) = 1)"
    pairs = f"FROM {words} AS a(left_word), {words} AS b(right_word) ORDER BY hash(a, b) LIMIT {count}"
    monkeypatch.setattr(neighbours, "MANY_QUERIES", 1)
    monkeypatch.setattr(pair_predictions, "SEARCHES_AT_ONCE", 400)
    many = store.predict_pairs(pairs, fit=fit, vectors=True)
    monkeypatch.undo()
    for name in DEFAULT_MODELS:
        monkeypatch.setattr(model_class(name), "separable", False)
    assert_frame_equal(many, store.predict_pairs(pairs, fit=fit, vectors=True), abs_tol=1e-4)


@pytest.mark.parametrize("fit", ["in_sample", "leave_one_out"])
def test_the_stored_weights_and_two_families_give_what_a_whole_fit_gives(tmp_path, fit):
    store = store_of(tmp_path, invented(40) | {"models": {"ridge": 2, "intercept": True}})
    known = store.sql("SELECT left_word, right_word FROM compounds").row(0)
    hermit = store.sql("SELECT min(word) FROM compounds").item()

    def compare():
        for pair in (known, (known[0], hermit), (hermit, hermit)):
            quick, whole = (store.predict(*pair, [*DEFAULT_MODELS, *more], fit=fit) for more in ([], ["ngram"]))
            assert_frame_equal(quick.leanings, whole.leanings)
            assert_frame_equal(quick.nearest, whole.nearest.filter(pl.col("model") != "ngram"), abs_tol=1e-5)

    compare()
    store.sql("DELETE FROM segmentations WHERE word = (SELECT max(word) FROM compounds)", write=True)
    with pytest.warns(LexstoreWarning, match="stale"):
        compare()


def test_cam_leans_on_both_families(tiny):
    leanings = tiny.predict("sun", "light", ["cam"]).leanings
    assert dict(leanings.select("word", "share").iter_rows()) == {"sunlight": 0.5, "moonlight": 0.25, "sunflower": 0.25}


def test_a_known_compound_can_be_predicted_as_new(cli, tiny):
    assert "--fit leave_one_out" in cli("predict", "sun", "light").err
    prediction = tiny.predict("Sun", " light", ["cam"], fit="leave_one_out")
    assert prediction.word == "sunlight"
    assert prediction.vectors["cam"].tolist() == [5, 1, 5]  # ((4 0 4) + (4 2 2) + (2 0 4)) / 2
    assert set(prediction.leanings["word"]) == {"moonlight", "sunflower"}


def test_every_model_predicts_and_contrast_explains_itself(cli, store):
    nearest = cli("predict", "一", "丁", "--models", ",".join(MODELS), "--format", "json").rows
    assert [row["model"] for row in nearest[::10]] == list(MODELS)
    fresh = store.predict("一", "丁", ["contrast"])
    assert fresh.leanings["word"].str.contains("一|丁").to_list() == [True] * 5
    store.refresh(["contrast"])
    assert store.predict("一", "丁").vectors["contrast"] == pytest.approx(fresh.vectors["contrast"], abs=1e-5)
    assert "contrast" in cli("predict", "一", "丁").out.partition("leans on")[2]


def test_the_only_compound_can_be_left_out(tmp_path):
    store = store_of(tmp_path, invented(1))
    prediction = store.predict(*store.sql("SELECT word FROM compounds").item(), list(MODELS), fit="leave_one_out")
    assert np.isfinite(list(prediction.vectors.values())).all()
    assert prediction.vectors["cam"] == pytest.approx(prediction.vectors["additive"] / 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mooon", "light"], "no vector for 'mooon'. Did you mean 'moon'?"),
        (["sun", "qq"], "no vector for 'qq'"),
        (["sun", ""], "no vector for ''"),
        (["sun"], "Give two words"),
        (["sun", "light", "--nearest", 0], "from 1 to"),
        (["sun", "light", "--vectors"], "goes with --pairs"),
        (["--pairs", "missing.csv"], "missing.csv"),
        (["--pairs", "SELECT 'qq' AS left_word, 'sun' AS right_word"], "No pair has a vector"),
        (["--pairs", "SELECT 'sun' AS left_word"], "right_word"),
        (["--pairs", "FROM compounds WHERE false"], "pairs"),
    ],
)
def test_refusals_are_short_and_name_the_cause(cli, tiny, arguments, cause):
    ran = cli("predict", *arguments)
    ran.refused(cause)
    assert len(ran.err.splitlines()) <= 2


def test_a_file_of_pairs_keeps_its_rows_and_columns(cli, tiny):
    Path("pairs.csv").write_text("item,left,right\n1,moon,flower\n2,qq,light\n3,sun,light\n4,moon,flower\n", "utf-8")
    ran = cli("predict", "--pairs", "pairs.csv", "--models", "cam", "--vectors", "--format", "json")
    novel, unknown, known, again = ran.rows
    assert [row["item"] for row in ran.rows] == ["1", "2", "3", "4"]
    assert (novel["vector"], novel["word"], novel["cosine"], novel["nearest"]) == ([3, 7, 1], None, None, "rainbow")
    assert (novel["left_proximity"], novel["predicted_norm"]) == pytest.approx((7 / 59**0.5, 59**0.5))
    assert again == novel | {"item": "4"}
    assert unknown["predicted_norm"] is None and "(qq)" in ran.err
    assert (known["word"], known["vector"], known["left_family_size"]) == ("sunlight", [5, 1, 5], 1)
    printed = cli("predict", "--pairs", "pairs.csv").out
    assert printed.count("moon + flower") == 8
    assert max(map(len, printed.splitlines())) <= 80


@pytest.mark.parametrize("fit", ["in_sample", "leave_one_out"])
def test_known_pairs_get_their_stored_measures(store, fit):
    columns = ["cosine", "left_proximity", "right_proximity", "predicted_norm"]
    measured = store.predict_pairs("SELECT left_word, right_word FROM compounds", fit=fit).sort("model", "word")
    stored = store.sql("FROM measures WHERE fit = ? ORDER BY model, word", [fit])
    assert measured[columns].to_numpy() == pytest.approx(stored[columns].to_numpy(), abs=1e-5)


@pytest.mark.parametrize("count", [0, 45_000])
def test_a_csv_of_any_length_has_one_header_and_every_row(cli, tiny, count):
    printed = cli("sql", f"FROM range({count})", "--format", "csv").out
    assert printed.split() == ["range", *map(str, range(count))]
