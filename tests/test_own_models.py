import threading

import numpy as np
import polars as pl
import pytest
from conftest import built_once
from lexicons import invented
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lexstore import LexstoreError
from lexstore.models import Model
from lexstore.models.caoss import Caoss

PENALTY = 5.0


def with_latencies():
    frames = invented(400)
    times = np.random.default_rng(0).uniform(500, 700, 400)
    latencies = frames["lexicon"].select("word", rt=pl.Series(times))
    return frames | {"latencies": [latencies], "models": {"ridge": PENALTY}}


store = built_once("store", with_latencies)


def ridge():
    return Ridge(PENALTY, fit_intercept=False)


class Memoriser:
    """Its memory grows with every fit, and `fit` returns nothing."""

    def __init__(self):
        self.memory = {}

    def fit(self, pairs, gold):
        self.memory.update(zip(pairs.spelling, gold, strict=True))

    def predict(self, pairs):
        return [self.memory.get(word, 0 * u) for word, u in zip(pairs.spelling, pairs.u, strict=True)]


class SubclassedMemoriser(Memoriser, Model):
    pass


class Predicting:
    def __init__(self, function):
        self.predict = function

    def fit(self, pairs, gold):
        return self


def test_a_ridge_regression_has_the_accuracy_of_caoss(store):
    result = store.evaluate(["caoss", ridge(), "additive"], repeats=3)
    ours, theirs = (result.held_out.filter(model=name)["rank"] for name in ("caoss", "Ridge"))
    assert ours.to_list() == theirs.to_list()
    assert result.differences.filter(model="additive", other="Ridge", part="test")["low"].is_not_null().all()
    assert store.sql("SELECT models FROM evaluation_runs").item().to_list() == ["caoss", "Ridge", "additive"]


def test_a_ridge_regression_has_the_aic_of_caoss_and_reaches_the_report(store, tmp_path):
    results = store.latency(models={"caoss": "caoss", "my <ridge> $": ridge()}).results
    for fit, tolerance in (("in_sample", 0.01), ("leave_one_out", 2)):
        ours, theirs = (results.filter(model=name, fit=fit)["aic"].item() for name in ("caoss", "my <ridge> $"))
        assert theirs == pytest.approx(ours, abs=tolerance)
    store.evaluate({"second $ridge$": ridge()}, repeats=2)
    page = store.report(tmp_path / "report.html")[0].read_text("utf-8")
    assert "my &lt;ridge&gt; $" in page and "second $ridge$" in page


def test_own_models_predict_one_pair_and_many(store):
    models = {"paper": "caoss", "regressor": ridge(), "object": Caoss(PENALTY)}
    prediction = store.predict("一", "丁", models)
    assert_allclose(list(prediction.vectors.values()), [store.predict("一", "丁").vectors["caoss"]] * 3, atol=1e-4)
    rows = store.predict_pairs("FROM compounds", models)
    assert_allclose(rows.filter(model="object")["cosine"], rows.filter(model="paper")["cosine"], atol=1e-5)
    assert 0.99 < np.corrcoef([rows.filter(model=name)["cosine"] for name in ("paper", "regressor")])[0, 1] < 1


@pytest.mark.parametrize("kind", [Memoriser, SubclassedMemoriser])
def test_a_memoriser_scores_nothing_on_words_that_it_has_not_seen(store, kind):
    model = kind()
    assert store.evaluate(model, repeats=3).accuracy["accuracy"].to_list() == [1, 0]
    assert store.predict_pairs("FROM compounds", [model])["cosine"].to_list() == [0] * 400
    assert_allclose(store.predict_pairs("FROM compounds", [model], fit="in_sample")["cosine"], 1, atol=1e-6)
    assert not model.memory


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_a_regressor_forgets_what_it_was_fitted_to_before(store):
    compounds = store.compounds()
    fresh, used = (MLPRegressor(hidden_layer_sizes=8, warm_start=True, max_iter=3, random_state=0) for _ in range(2))
    used.fit(np.hstack([compounds.pairs.u, compounds.pairs.v]), compounds.gold)
    vectors = store.predict("一", "丁", [fresh, used]).vectors
    assert vectors["MLPRegressor"].tolist() == vectors["MLPRegressor_2"].tolist()


def test_a_pipeline_is_one_model(store):
    assert list(store.predict("一", "丁", make_pipeline(StandardScaler(), ridge())).vectors) == ["Pipeline"]


def test_a_model_that_changes_its_inputs_harms_no_other(store):
    in_place = Predicting(lambda pairs: np.add(pairs.u, pairs.v, out=pairs.u))
    ranks = store.evaluate([in_place, "additive"], repeats=2).held_out.partition_by("model")
    assert ranks[0]["rank"].to_list() == ranks[1]["rank"].to_list()


@pytest.mark.parametrize(
    ("models", "cause"),
    [
        ([Memoriser], r"as in Memoriser\(\)"),
        ([len], "no method fit or predict"),
        (3, "no method fit"),
        ({"cam": Memoriser()}, "Choose another"),
        ({"baseline": "cam"}, "Choose another"),
        ({1: "cam"}, "must be text"),
        ({"mine": "camm"}, "Did you mean 'cam'"),
        ({}, "at least one"),
        (Predicting(lambda pairs: pairs.u[:, :2]), r"shape \(400, 6\), but gave \(400, 2\)"),
        (Predicting(lambda pairs: None), "but gave None"),
        (Predicting(lambda pairs: pairs.u * np.nan), "400 predictions of the model Predicting have NaN"),
    ],
)
def test_what_is_no_model_is_refused(store, models, cause):
    with pytest.raises(LexstoreError, match=cause):
        store.evaluate(models, repeats=1)


def test_a_model_that_cannot_be_copied_is_refused(store):
    model = Memoriser()
    model.lock = threading.Lock()
    with pytest.raises(LexstoreError, match="cannot be copied"):
        store.evaluate(model, repeats=1)


def test_a_model_may_choose_its_folds(store):
    class Counting:
        folds = 4

        def fit(self, pairs, gold):
            self.size = len(gold)

        def predict(self, pairs):
            return np.eye(6)[[0] * len(pairs)] * self.size

    assert set(store.predict_pairs("FROM compounds", Counting())["predicted_norm"]) == {300}
