import time
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from conftest import built_once
from hypothesis import given, settings
from hypothesis import strategies as st
from lexicons import compounds_of, invented, ranks_by_brute_force, store_of
from numpy.testing import assert_array_equal
from scipy import stats

from lexstore.analysis import accuracy, retrieval, shortlist, trials
from lexstore.analysis.retrieval import Targets
from lexstore.analysis.splits import random_splits
from lexstore.models.base import Model
from lexstore.models.registry import MODELS, model_named

store = built_once("store", lambda: invented(120))


def with_twins(gold, random):
    """Some targets are others again: exactly, rescaled, or nearer than single precision can tell. One is flat."""
    gold, (twins, originals) = gold.copy(), random.choice(len(gold), (2, len(gold) // 8), replace=False)
    jitter = random.choice([0, 0, 1e-6, 1e-4], (len(twins), 1)) * random.normal(size=gold[twins].shape)
    gold[twins] = gold[originals] * random.choice([1, 2], (len(twins), 1)) + jitter
    gold[0] = 1
    return gold


@settings(max_examples=25)
@given(
    name=st.sampled_from(["additive", "caoss", "cam", "cam_centroid"]),
    count=st.integers(130, 260),
    width=st.integers(3, 24),
    noise=st.sampled_from([0.01, 1, 5]),
    repeats=st.sampled_from([1, 3, 12]),
    seed=st.integers(0, 999),
)
def test_fast_retrieval_equals_brute_force(name, count, width, noise, repeats, seed):
    compounds = compounds_of(invented(count, width, 60, seed, noise))
    pairs, gold = compounds.pairs, with_twins(compounds.gold, np.random.default_rng(seed))
    splits = random_splits(pairs.spelling, repeats, seed)
    # Shortlists of two leave the most to the proof, and small tiles give every edge a turn.
    with (
        patch.object(shortlist, "LENGTH", 2),
        patch.multiple(trials, LEAST_TARGETS=0, SHORTLIST_ROWS=100),
        patch.multiple(retrieval, TILE_ROWS=50, TILE_COLUMNS=64),
    ):
        outcome = trials.try_splits(model_named(name), pairs, gold, splits)
    fit_without = model_named(name).refitter(pairs, gold)
    for split, held_out in enumerate(splits):
        predicted = fit_without(held_out).predict(pairs)
        ranks = ranks_by_brute_force(predicted, gold)
        assert_array_equal(outcome.hits[split], ranks == 1)
        assert_array_equal(outcome.ranks[split, held_out], ranks[held_out])
        assert_array_equal(
            outcome.novel_ranks[split, held_out], ranks_by_brute_force(predicted[held_out], gold[held_out])
        )


def test_a_tie_is_not_a_hit():
    gold = np.array([[1, 2, 4], [3, 5, 9], [4, 1, 0]], np.float32)  # the first two correlate perfectly
    assert Targets.of(gold).ranks(gold, np.arange(3)).tolist() == [2, 2, 1]


def test_the_command_reports_what_brute_force_finds(cli, tmp_path):
    store = store_of(tmp_path, invented(shortlist.LEAST_TARGETS + 6, 12, 150))
    train, test, *_ = cli("evaluate", "--models", "cam,caoss", "--repeats", 4, "--seed", 7, "--format", "json").rows
    compounds, figures = store.compounds(), {"cam": [], "caoss": []}
    pairs, gold = compounds.pairs, compounds.gold
    for held_out in random_splits(pairs.spelling, 4, 7):
        for name, rows in figures.items():
            predicted = model_named(name).fit(pairs[~held_out], gold[~held_out]).predict(pairs)
            ranks, novel = (
                ranks_by_brute_force(predicted, gold),
                ranks_by_brute_force(predicted[held_out], gold[held_out]),
            )
            shares = ranks[~held_out] == 1, ranks[held_out] == 1, ranks[held_out] <= 10, novel == 1
            rows.append([*map(np.mean, shares), np.median(ranks[held_out])])
    cam, caoss = map(np.array, figures.values())
    assert (train["n"], test["n"], test["rivals"]) == (927, 103, 1030)
    reported = [train["accuracy"], *(test[key] for key in ("accuracy", "top10", "novel_accuracy", "median_rank"))]
    assert reported == pytest.approx(cam.mean(axis=0))
    assert test["sd"] == pytest.approx(cam[:, 1].std(ddof=1))

    gaps = caoss[:, 1] - cam[:, 1]
    interval = stats.t.interval(0.95, 3, gaps.mean(), gaps.std(ddof=1) * (1 / 4 + 103 / 927) ** 0.5)
    saved = store.sql("SELECT difference, low, high, wins FROM evaluation_differences WHERE part = 'test'").row(0)
    assert saved == pytest.approx([gaps.mean(), *interval, (gaps > 0).sum()])


def test_the_same_words_and_seed_give_the_same_splits_in_another_store(tmp_path, store):
    frames = {section: rows.reverse() for section, rows in invented(120, width=9).items()}
    extra = pl.DataFrame({"word": ["另"], "left_word": ["一"], "right_word": ["一"]})
    frames["segmentations"] = pl.concat([frames["segmentations"], extra], how="diagonal")
    frames["vectors"] = pl.concat([frames["vectors"], frames["vectors"].head(1).with_columns(word=pl.lit("另"))])
    other = store_of(tmp_path, frames, "other.duckdb")

    def held_out(source, **options):
        return source.evaluate(["additive"], repeats=3, **options).held_out.select("repeat", "word").rows()

    assert held_out(store) == held_out(other, where="length = 2") != held_out(store, seed=1)
    assert len({word for _, word in held_out(store)}) > 24


def test_the_frequency_split_holds_out_the_rarest_then_by_spelling(tmp_path):
    frames = invented(59)
    frames["lexicon"] = frames["lexicon"].with_columns(pl.col("frequency") % 3)
    held_out = store_of(tmp_path, frames).evaluate(["cam"], split="frequency").held_out
    assert held_out["word"].to_list() == frames["lexicon"].sort("frequency", "word")["word"][:5].to_list()


def test_a_run_is_saved_with_its_settings_and_words(cli, store):
    query = "SELECT word FROM compounds WHERE frequency < 300"
    ran = cli(
        "evaluate", "--models", "caoss", "--test", query, "--where", "pos = 'n'", "--ridge", 2, "--format", "json"
    )
    settings = store.sql("SELECT run, models, split, test_query, condition, ridge FROM evaluation_runs").rows()
    assert settings == [(1, ["caoss"], "query", query, "pos = 'n'", 2)]
    words = store.sql("FROM evaluation_words")
    assert set(words["word"]) == set(store.sql(f"{query} AND pos = 'n'")["word"])
    assert ran.rows[1]["accuracy"] == pytest.approx((words["rank"] == 1).mean())
    assert ran.rows[1]["rivals"] == store.sql("FROM compounds WHERE pos = 'n'").height
    assert store.evaluate(["cam"], repeats=1, save=False).run is None
    assert store.sql("FROM evaluation_runs").height == 1


def test_breakdowns_count_the_other_training_compounds(tiny):
    def group(by, word):
        return tiny.evaluate(["cam"], test=f"SELECT '{word}'", by=by).held_out[by].item()

    assert [group("hermit", word) for word in ("sunlight", "moonlight")] == [False, True]
    assert [group("family_size", word) for word in ("sunlight", "rainbow")] == [1, 0]


def test_refitting_a_group_equals_asking_for_it_alone(store):
    apart = store.evaluate(["cam"], by="pos", refit=True, repeats=3).accuracy.filter(pos="v").drop("pos")
    assert apart.rows() == store.evaluate(["cam"], where="pos = 'v'", repeats=3).accuracy.rows()


def test_every_model_can_be_named_and_the_tables_fit_a_terminal(cli, store):
    ran = cli("evaluate", "--models", ",".join(MODELS), "--repeats", 2, "--by", "family_size")
    assert all(name in ran.out for name in MODELS)
    assert max(map(len, ran.out.splitlines())) <= 80
    assert (
        store.sql("SELECT min(accuracy) FROM evaluation_results WHERE model = 'ngram' AND part = 'train'").item() == 1
    )


def test_a_singular_caoss_fits_its_training_words_and_gives_no_nan(tmp_path):
    result = store_of(tmp_path, invented(10, width=50, constituents=200)).evaluate(["caoss", "additive"], repeats=5)
    assert result.accuracy.filter(model="caoss", part="train")["accuracy"].item() == 1
    for rows in (result.accuracy, result.differences):
        assert np.isfinite(rows.select(pl.selectors.float().fill_null(0)).to_numpy()).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Too few compounds"),
        (["--where", "length > 99"], "No compound meets the condition"),
        (["--where", "lenght = 2"], "lenght"),
        (["--test", "SELECT 'zz'"], "none of the 4"),
        (["--test", "FROM compounds"], "all of the 4"),
        (["--test", "SELECT 1, 2"], "one column"),
        (["--models", "camm"], "Did you mean 'cam'"),
        (["--repeats", 0], "from 1 to"),
        (["--refit"], "Add --by"),
        (["--by", "length", "--refit"], "No group"),
        (["--ridge", "nan", "--test", "SELECT 'rainbow'"], "ridge"),
    ],
)
def test_refusals_name_the_cause(cli, tiny, arguments, cause):
    cli("evaluate", *arguments).refused(cause)
    assert not tiny.sql("FROM evaluation_runs").height


def test_a_store_says_what_it_lacks(cli, tmp_path):
    frames = invented(20)
    store_of(tmp_path, {"vectors": frames["vectors"]})
    cli("evaluate").refused("no compounds")
    store_of(tmp_path, frames | {"lexicon": frames["lexicon"].select("word")})
    cli("evaluate", "--split", "frequency").refused("frequency column")
    cli("evaluate", "--by", "pos").refused("[pos]")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("full_mandarin", [0.0594, 0.0400, 0.0912, 0.0217, 0.3876, 0.0358, 0.4808, 0.0175]),
        ("full_english", [0.0805, 0.0103, 0.7700, 0.0360, 0.7817, 0.0206, 0.8074, 0.0180]),
    ],
)
def test_the_frequency_split_is_as_in_the_reference(cli, request, name, expected):
    request.getfixturevalue(name)
    rows = cli("evaluate", "--split", "frequency", "--format", "json").rows
    assert [row["model"] for row in rows[::2]] == ["additive", "caoss", "cam", "cam_centroid"]
    assert [row["accuracy"] for row in rows] == pytest.approx(expected, abs=0.002)


class Memoriser:
    def fit(self, pairs, gold):
        self.seen = dict(zip(pairs.spelling, gold, strict=True))
        time.sleep(0.002)  # Another thread gets its turn between this fit and its prediction.

    def predict(self, pairs):
        return np.array([self.seen.get(word, 0 * u) for word, u in zip(pairs.spelling, pairs.u, strict=True)])


@pytest.mark.parametrize("held_by", ["attribute", "closure"])
def test_splits_never_see_each_others_regressor(held_by):
    class Wrapper(Model):
        def __init__(self):
            self.regressor = made = Memoriser()
            self.made = lambda: made

        def fit(self, pairs, gold):
            (self.regressor if held_by == "attribute" else self.made()).fit(pairs, gold)
            return self

        def predict(self, pairs):
            return (self.regressor if held_by == "attribute" else self.made()).predict(pairs)

    compounds = compounds_of(invented(100))
    splits = random_splits(compounds.pairs.spelling, 10, 0)
    assert_array_equal(trials.try_splits(Wrapper(), compounds.pairs, compounds.gold, splits).hits, ~splits)


@pytest.mark.parametrize(("repeats", "lead"), [(2, 1), (2, 0), (1, 0)])
def test_a_difference_that_never_varies_has_an_interval_from_its_words(repeats, lead):
    models = pl.Enum(["a", "b"])
    held_out = pl.DataFrame(
        [
            (model, repeat, str(word), 1 if model == "b" and word < lead else 5)
            for model in "ab"
            for repeat in range(repeats)
            for word in range(8)
        ],
        {"model": models, "repeat": int, "word": str, "rank": int},
        orient="row",
    ).with_columns(subset=pl.lit(None, pl.String))
    tested = held_out.group_by("model", "repeat", "subset").agg(n=pl.len(), hits=(pl.col("rank") == 1).sum(), rivals=80)
    counts = pl.concat(tested.with_columns(part=pl.lit(part, accuracy.PARTS)) for part in ("train", "test"))
    row = accuracy.differences(counts, held_out).filter(part="test").select("low", "high").row(0)
    reach = 1.959964 * (lead + 1 - lead**2 / 10) ** 0.5 / 10
    assert row == pytest.approx((lead / 8 - reach, lead / 8 + reach))


def test_the_words_that_each_step_lost_are_shown(cli, tiny):
    options = "--models", "cam", "--test", "SELECT 'sunlight'", "--where", "word <> 'rainbow'"
    assert [line.strip() for line in cli("evaluate", *options).err.splitlines()[-4:-1]] == [
        "Of 5 possible compounds, 3 are analysed. Left out:",
        "1  no vector for the word (starlight)",
        "1  not chosen by --where (rainbow)",
    ]
    assert [row["left"] for row in cli("evaluate", *options, "--show", "attrition", "--format", "json").rows] == [
        5,
        4,
        3,
    ]
