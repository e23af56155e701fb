from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from lexicons import ranks_by_brute_force

from lexstore.arrays import standard_rows, unit_rows
from lexstore.errors import LexstoreError
from lexstore.models.base import UNKNOWN, Pairs
from lexstore.models.cam import Cam
from lexstore.models.caoss import Caoss
from lexstore.models.composer import Composer, training_index
from lexstore.models.composer.hyperparameters import Hyperparameters
from lexstore.models.composer.network import Expectation, Weights, softmax_loss
from lexstore.models.contrast import Contrast
from lexstore.models.contrast import model as contrast


def lexicon(count, width=32, words=150, seed=0):
    """Compounds of words that mean something else inside a compound, and whose lengths they inherit."""
    rng = np.random.default_rng(seed)
    left, right = np.divmod(rng.choice(words**2, count, replace=False), words)
    alone, bound = rng.normal(size=(2, words, width))
    heft = np.exp(rng.normal(0, 0.3, (words, 1)))
    meanings = alone[left] + bound[left] + alone[right] + bound[right] + rng.normal(0, 2.5, (count, width))
    gold = unit_rows(meanings) * heft[left] * heft[right]
    vectors = (unit_rows(alone) * heft).astype(np.float32)
    return Pairs(vectors[left], vectors[right], left, right, np.full(count, "", object)), gold.astype(np.float32)


def cosines(a, b):
    return (unit_rows(a) * unit_rows(b)).sum(axis=1)


HELD_OUT, TRAINING = slice(0, 300), slice(300, None)
PAIRS, GOLD = lexicon(1800)


def accuracy(model, part=HELD_OUT):
    correlations = standard_rows(model.predict(PAIRS[part])) @ standard_rows(GOLD).T
    return (correlations.argmax(axis=1) == np.arange(len(GOLD))[part]).mean()


@pytest.fixture(scope="module")
def model():
    return Contrast().fit(PAIRS[TRAINING], GOLD[TRAINING])


def test_gradients_match_finite_differences(model):
    rng = np.random.default_rng(0)
    known, rows = model.fitted.index, np.arange(12)
    features, points = known.features(PAIRS[TRAINING][rows]), known.points.astype(np.float64)
    weights = Weights(*(weight + rng.normal(0, 0.1, weight.shape) for weight in model.fitted.weights))
    dropout_mask = 2.0 * (rng.random((12, 64)) < 0.5)

    def loss(weights):
        expected = Expectation(weights, features, points, dropout_mask).points
        return softmax_loss(expected, points[rows], points[:50], rows[:, None] == np.arange(50), 15.0)

    gradients = Expectation(weights, features, points, dropout_mask).gradients(loss(weights)[1])
    for (name, weight), gradient in zip(weights._asdict().items(), gradients, strict=True):
        for step in rng.normal(0, 1e-6, (3, *weight.shape)):
            above, below = (loss(weights._replace(**{name: weight + way}))[0] for way in (step, -step))
            assert (gradient * step).sum() == pytest.approx((above - below) / 2, rel=1e-5), name


def test_beats_cam_and_caoss_on_held_out_words(model):
    best = max(accuracy(other.fit(PAIRS[TRAINING], GOLD[TRAINING])) for other in (Cam(), Caoss()))
    assert best > 0.05
    assert accuracy(model) > 1.5 * best


def test_the_composer_tells_new_compounds_apart_better_than_cam_and_caoss():
    def novel_accuracy(model):
        predicted = model.fit(PAIRS[TRAINING], GOLD[TRAINING]).predict(PAIRS[HELD_OUT])
        return (ranks_by_brute_force(predicted, GOLD[HELD_OUT]) == 1).mean()

    assert novel_accuracy(Composer()) > max(novel_accuracy(Cam()), novel_accuracy(Caoss())) > 0.1


def test_hidden_compounds_leave_their_families(model):
    index = model.fitted.index
    rows = index.relatives(PAIRS[:20]).rows
    assert index.relatives(PAIRS[:20], hidden=np.arange(700)).rows.tolist() == rows[rows >= 700].tolist()


def test_training_and_stepping_away_each_help(model):
    untrained = Contrast(replace(contrast.SETTINGS, attention_rate=0, gate_rate=0, mapping_rate=0), avoidance=0)
    staying = Contrast(avoidance=0).restore(PAIRS[TRAINING], GOLD[TRAINING], model.learnt())
    assert accuracy(untrained.fit(PAIRS[TRAINING], GOLD[TRAINING])) < accuracy(staying) < accuracy(model)


def test_predictions_resemble_gold_in_direction_and_length(model):
    predicted, gold = model.predict(PAIRS[HELD_OUT]), GOLD[HELD_OUT]
    lengths = np.linalg.norm([predicted, gold], axis=2)
    assert predicted.dtype == np.float32
    assert cosines(predicted, gold).mean() > 0.4
    assert np.corrcoef(lengths)[0, 1] > 0.9
    assert lengths[0].mean() == pytest.approx(lengths[1].mean(), rel=0.1)


def test_predicts_the_level_that_correlation_ignores():
    pairs, gold = replace(PAIRS, u=PAIRS.u + 1, v=PAIRS.v + 1)[:400], GOLD[:400] + 1
    assert cosines(Contrast().fit(pairs[50:], gold[50:]).predict(pairs[:50]), gold[:50]).mean() > 0.9


def test_the_seed_decides_the_fit():
    models = (Composer(Hyperparameters(seed)) for seed in (0, 0, 1))
    first, again, other = (model.fit(PAIRS[:600], GOLD[:600]).predict(PAIRS[-20:]) for model in models)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_prediction_does_not_depend_on_its_batch(model):
    together = model.predict(PAIRS[:400])
    for row in (0, 255, 256, 399):
        np.testing.assert_allclose(model.predict(PAIRS[row : row + 1])[0], together[row], atol=1e-4)


def test_fitting_a_copy_leaves_the_model_alone(model):
    before = model.predict(PAIRS[:20])
    copy(model).fit(PAIRS[:100], GOLD[:100])
    assert np.array_equal(model.predict(PAIRS[:20]), before)


def test_a_known_pair_neither_leans_on_nor_avoids_its_own_compound(model):
    pairs, gold = PAIRS[TRAINING], GOLD[TRAINING]
    for row in range(5):
        others = np.arange(len(pairs)) != row
        without = Contrast().restore(pairs[others], gold[others], model.learnt())
        assert cosines(model.predict(pairs[[row]]), without.predict(pairs[[row]])) > 0.999


def test_restore_gives_the_same_predictions(model):
    learnt = {name: np.array(array.tolist()) for name, array in model.learnt().items()}
    restored = Contrast().restore(PAIRS[TRAINING], GOLD[TRAINING], learnt)
    np.testing.assert_array_equal(restored.predict(PAIRS[:400]), model.predict(PAIRS[:400]))


def test_restore_refuses_what_was_learnt_at_another_width(model):
    with pytest.raises(LexstoreError, match="does not suit"):
        Contrast().restore(*lexicon(20, width=8), model.learnt())


@pytest.mark.parametrize("row", [0, 1, 300])
def test_leanings_are_the_compounds_that_share_a_constituent(model, row):
    pair, known = PAIRS[[row]], PAIRS[TRAINING]
    parts = [pair.left[0], pair.right[0]]
    own = (known.left == pair.left) & (known.right == pair.right)
    rows, weights = model.leanings(pair)
    assert sorted(rows) == list(np.flatnonzero((np.isin(known.left, parts) | np.isin(known.right, parts)) & ~own))
    assert (np.diff(weights) <= 0).all()
    assert 0 < weights[-1] < weights.sum() < 1


def test_unknown_and_unseen_ids_both_mean_no_family(model):
    unknown, unseen = (replace(PAIRS[:5], left=np.full(5, id_), right=np.full(5, id_)) for id_ in (UNKNOWN, 10**9))
    assert np.array_equal(model.predict(unknown), model.predict(unseen))
    assert cosines(model.predict(unknown), unknown.u + unknown.v).min() > 0.3
    assert [len(part) for part in model.leanings(unknown[:1])] == [0, 0]


def test_stays_accurate_where_families_and_rivals_are_sampled(model, monkeypatch):
    exhaustive = accuracy(model)
    monkeypatch.setattr(training_index, "MAX_FAMILY_SIZE", 10)
    monkeypatch.setattr(contrast, "MAX_SEARCHED", 700)
    sampled = Contrast().restore(PAIRS[TRAINING], GOLD[TRAINING], model.learnt())
    assert sampled.fitted.index.relatives(PAIRS).family_sizes.max() == 10
    assert 0.7 * exhaustive < accuracy(sampled) < exhaustive


@pytest.mark.parametrize("scale", [1e-25, 1e-3, 1e25])
def test_scaling_the_vectors_scales_the_predictions(scale):
    pairs, gold = PAIRS[:300], GOLD[:300]
    scaled = replace(pairs, u=pairs.u * scale, v=pairs.v * scale)
    predicted = Contrast().fit(scaled[20:], gold[20:] * scale).predict(scaled[:20]) / scale
    np.testing.assert_allclose(predicted, Contrast().fit(pairs[20:], gold[20:]).predict(pairs[:20]), atol=0.01)


def test_unit_vectors_give_unit_predictions():
    pairs = replace(PAIRS, u=unit_rows(PAIRS.u), v=unit_rows(PAIRS.v))
    predicted = Contrast().fit(pairs[:300], unit_rows(GOLD[:300])).predict(pairs[-20:])
    np.testing.assert_allclose(np.linalg.norm(predicted, axis=1), 1, atol=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("count", "width"), [*((count, width) for count in (0, 1, 2, 3, 30) for width in (2, 3, 50)), (3, 1024)]
)
@pytest.mark.parametrize("kind", [Composer, Contrast])
def test_tiny_lexicons(kind, count, width):
    pairs, gold = lexicon(count + 4, width, words=6)
    model = kind().fit(pairs[:count], gold[:count])
    predicted = model.predict(pairs)
    assert predicted.shape == gold.shape
    assert np.isfinite(predicted).all()
    assert predicted.any(axis=1).all()
    assert model.predict(pairs[:0]).shape == (0, width)
    assert np.isfinite(model.leanings(pairs[:1])[1]).all()
    assert np.array_equal(kind().restore(pairs[:count], gold[:count], model.learnt()).predict(pairs), predicted)
    if width <= 50:
        assert np.isfinite(model.leave_one_out(pairs[:count], gold[:count])).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("vector", [np.zeros(8), np.ones(8), np.arange(8)], ids=["zero", "level", "alike"])
@pytest.mark.parametrize("where", ["gold", "constituents", "both"])
@pytest.mark.parametrize("kind", [Composer, Contrast])
def test_vectors_that_are_all_the_same(kind, vector, where):
    pairs, gold = lexicon(30, 8, words=6)
    same = np.tile(vector, (30, 1)).astype(np.float32)
    flat = replace(pairs, u=same, v=same)
    model = kind().fit(pairs if where == "gold" else flat, gold if where == "constituents" else same)
    assert np.isfinite([model.predict(pairs), model.predict(flat)]).all()
