import duckdb
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexicons import compounds_of, invented, store_of
from numpy.testing import assert_allclose, assert_array_equal

import lexstore
from lexstore.models import Pairs
from lexstore.models.ngram import ngrams
from lexstore.models.registry import MODELS, model_named

CLOSED_FORMS = [("additive",), ("cam",), ("cam_centroid",), ("caoss",), ("caoss", 2.0), ("caoss", 0.5, True)]


@pytest.mark.parametrize(
    ("model", "left", "right", "expected"),
    [
        ("additive", "moon", "flower", [2, 6, 0]),
        # moon adds (2 4 0) to light, flower adds (2 4 2) to sun, and the two sum to (2 6 0).
        ("cam", "moon", "flower", [3, 7, 1]),
        # sun adds (4 2 2) and (4 2 2), light adds (0 2 6) and (2 0 4), and the two sum to (4 0 4).
        ("cam", "sun", "light", [4.5, 1.5, 5.5]),
        # starlight has no vector, so star is a hermit: ((2 4 10) + 0 + (1 1 5)) / 2.
        ("cam", "star", "light", [1.5, 2.5, 7.5]),
        # Each has a family in the other position only.
        ("cam", "light", "sun", [2, 0, 2]),
        # Midway between moonlight and sunflower.
        ("cam_centroid", "moon", "flower", [4, 4, 3]),
        # Midway between star itself and (3 3 5), the centroid of sunlight and moonlight.
        ("cam_centroid", "star", "light", [2.5, 3.5, 5.5]),
        # Four compounds cannot determine six rows of W, so they are fitted exactly.
        ("caoss", "rain", "bow", [2, 6, 2]),
        # The map is linear: moonlight + sunflower - sunlight.
        ("caoss", "moon", "flower", [4, 6, 0]),
        ("ngram", "sun", "flower", [6, 4, 2]),
    ],
)
def test_worked_examples(tiny, model, left, right, expected):
    assert_allclose(tiny.predict(left, right, [model]).vectors[model], expected, atol=1e-4)


def test_worked_measures(tiny):
    # Without rainbow both its parts are hermits, so CAM gives (1 1 2) for the gold (2 6 2).
    row = tiny.sql("FROM measures WHERE model = 'cam' AND fit = 'leave_one_out' AND word = 'rainbow'").row(0)
    assert row[3:] == pytest.approx([12 / 264**0.5, 6 / 48**0.5, 6 / 48**0.5, 6**0.5, 44**0.5])


def test_worked_family_diagnostics(tiny):
    row = tiny.sql("FROM family_diagnostics WHERE among = 'all' AND length = 9").row(0, named=True)
    assert (row["n"], row["mean_left_size"], row["hermit_share"]) == (2, 1.5, 1)  # moonlight and sunflower
    assert row["asymmetry"] == pytest.approx(np.log(2))


@pytest.mark.parametrize("count", [8, 80])
def test_caoss_is_least_squares_of_least_norm(count):
    compounds = compounds_of(invented(count))
    design = np.hstack([compounds.pairs.u, compounds.pairs.v]).astype(np.float64)
    expected = np.linalg.lstsq(design, compounds.gold, rcond=1e-6)[0]
    assert_allclose(model_named("caoss").fit(compounds.pairs, compounds.gold).weights(), expected, atol=1e-6)


def test_ridge_shrinks_the_map_but_not_the_intercept():
    compounds = compounds_of(invented(80))
    predicted = model_named("caoss", 1e12, True).fit(compounds.pairs, compounds.gold).predict(compounds.pairs[:1])
    assert_allclose(predicted[0], compounds.gold.mean(axis=0), atol=1e-3)


def test_a_weighted_sum_is_all_diagonal():
    pairs = compounds_of(invented(80)).pairs
    assert model_named("caoss").fit(pairs, pairs.u + 2 * pairs.v).diagonal_share() == pytest.approx(1)


@pytest.mark.parametrize(("ridge", "intercept"), [(0, False), (0, True), (2, False), (2, True)])
def test_caoss_on_vectors_wider_than_the_lexicon_is_the_textbook_solution(ridge, intercept):
    compounds = compounds_of(invented(20, width=40))
    design = np.hstack([compounds.pairs.u, compounds.pairs.v, np.ones((20, int(intercept)))])
    penalties = np.diag([ridge] * 80 + [0] * intercept)
    expected = np.linalg.pinv(design.T @ design + penalties, 1e-10) @ design.T @ compounds.gold
    model = model_named("caoss", ridge, intercept).fit(compounds.pairs, compounds.gold)
    assert_allclose(model.weights(), expected, atol=1e-6)
    diagonals = np.diag(expected[:40]), np.diag(expected[40:80])
    assert model.diagonal_share() == pytest.approx(np.linalg.norm(diagonals) / np.linalg.norm(expected[:80]))


def test_ngram_is_least_squares_of_least_norm():
    compounds = compounds_of(invented(80))
    grams = [set(ngrams(word)) for word in compounds.pairs.spelling]
    design = np.array([[gram in own for gram in sorted(set().union(*grams))] for own in grams], float)
    expected = design @ np.linalg.lstsq(design[:60], compounds.gold[:60])[0]
    predicted = model_named("ngram").fit(compounds.pairs[:60], compounds.gold[:60]).predict(compounds.pairs)
    assert_allclose(predicted, expected, atol=1e-3)
    assert_allclose(predicted[:60], compounds.gold[:60], atol=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_a_held_out_target_changes_no_prediction(name):
    compounds = compounds_of(invented(60))
    pairs, held_out = compounds.pairs, np.arange(60) % 10 == 0

    def predicted(changed):
        gold = np.where(changed[:, None], 3 - 2 * compounds.gold, compounds.gold)
        return model_named(name).refitter(pairs, gold)(held_out).predict(pairs)

    before = predicted(np.zeros(60, bool))
    assert_allclose(predicted(held_out), before, atol=1e-5)
    assert name == "additive" or not np.allclose(predicted(np.roll(held_out, 1)), before, atol=1e-2)


@pytest.mark.parametrize("options", CLOSED_FORMS)
@settings(max_examples=15)
@given(count=st.integers(2, 40), width=st.integers(2, 8), seed=st.integers(0, 999))
def test_the_shortcuts_equal_a_refit(options, count, width, seed):
    compounds = compounds_of(invented(count, width, 12, seed))
    pairs, gold, model = compounds.pairs, compounds.gold, model_named(*options)
    left_out, fit_without = model.fit(pairs, gold).leave_one_out(pairs, gold), model.refitter(pairs, gold)
    for own in np.eye(count, dtype=bool):
        refitted = model_named(*options).fit(pairs[~own], gold[~own]).predict(pairs[own])
        assert_allclose(left_out[own], refitted, rtol=1e-3, atol=1e-3)
        assert_allclose(fit_without(own).predict(pairs[own]), refitted, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("name", ["ngram", "contrast"])
def test_folds_of_one_word_equal_a_refit(name):
    compounds = compounds_of(invented(model_named(name).folds, constituents=3 + (name == "ngram")))
    pairs, gold = compounds.pairs, compounds.gold
    left_out = model_named(name).fit(pairs, gold).leave_one_out(pairs, gold)
    for own in np.eye(len(gold), dtype=bool):
        assert_array_equal(left_out[own], model_named(name).fit(pairs[~own], gold[~own]).predict(pairs[own]))


@pytest.mark.parametrize("name", MODELS)
def test_constituents_that_are_all_the_same_give_no_nan(name):
    compounds = compounds_of(invented(20))
    same = np.ones_like(compounds.gold)
    pairs = Pairs(same, same, compounds.pairs.left, compounds.pairs.right, compounds.pairs.spelling)
    model = model_named(name).fit(pairs, compounds.gold)
    assert np.isfinite([model.predict(pairs), model.leave_one_out(pairs, compounds.gold)]).all()
    if name == "caoss":
        assert_allclose(model.predict(pairs)[0], compounds.gold.mean(axis=0), atol=1e-5)


def test_slow_models_reach_the_views_and_udfs_on_request(cli, tmp_path):
    store = store_of(tmp_path, invented(40))
    assert not store.sql("FROM predictions WHERE model IN ('contrast', 'ngram')").height
    assert cli("refresh", "--models", "composer,contrast,ngram").code == 0
    assert store.sql("SELECT count(*) FROM measures GROUP BY model, fit").to_series().to_list() == [40] * 14
    with duckdb.connect(store.path, read_only=True) as connection:
        lexstore.register(connection)
        for name in MODELS:
            rows = connection.sql(
                f"SELECT vector, udf_{name}(left_word, right_word) AS called, udf_{name}('zz', word) AS unknown "
                f"FROM compounds JOIN predictions USING (word) WHERE model = '{name}'"
            ).pl()
            assert_allclose(rows["called"].to_list(), rows["vector"].to_list(), atol=1e-4)
            assert rows["unknown"].null_count() == 40


def test_ratings_correlate_as_in_the_reference(full_english):
    rows = full_english.sql("FROM rating_correlations WHERE rating = 'ratingcmp' AND measure = 'cosine'")
    for fit, expected in {"in_sample": [0.053, -0.037, 0.186], "leave_one_out": [0.376, 0.272, 0.327]}.items():
        found = rows.filter(pl.col("model") != "additive", fit=fit, n=3770).sort("model")
        assert found["correlation"].to_list() == pytest.approx(expected, abs=0.005)


def test_the_diagnostics_are_as_in_the_reference(full_mandarin):
    def column(query):
        return full_mandarin.sql(query).to_series().to_list()

    norms = "FROM norm_diagnostics WHERE fit = 'in_sample' ORDER BY model"
    assert column(f"SELECT correlation {norms}") == pytest.approx([0.146, 0.323, 0.187, 0.184], abs=0.001)
    assert column(f"SELECT ratio {norms}") == pytest.approx([1.53, 0.85, 0.49, 0.49], abs=0.005)
    shares = column("SELECT diagonal_share FROM caoss_diagnostics WHERE length > 0 ORDER BY length")
    assert shares == pytest.approx([0.306, 0.215, 0.161], abs=0.001)
    asymmetries = column("SELECT asymmetry FROM family_diagnostics WHERE among = 'same_length' ORDER BY length")
    assert asymmetries == pytest.approx([1.213, 1.909, 0.744], abs=0.001)
