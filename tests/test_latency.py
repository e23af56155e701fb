import io
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest
from lexicons import invented, store_of

import lexstore

AWKWARD = 'stop("x") + 笔画'
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="Rscript is not installed")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Latencies that fall with frequency and with CAM's cosine, and rise with strokes."""
    folder, frames, random = (
        tmp_path_factory.mktemp("latency"),
        invented(400, constituents=50),
        np.random.default_rng(1),
    )
    words = store_of(folder, frames).sql(
        "FROM measures JOIN compounds USING (word) WHERE model = 'cam' AND fit = 'leave_one_out' ORDER BY word"
    )
    strokes = random.integers(2, 30, 400)
    response = -1 - 0.05 * np.log1p(words["frequency"]) - 0.3 * words["cosine"] + 0.01 * strokes
    latencies = words.select(
        "word", rt=-1000 / (response + random.normal(0, 0.03, 400)), error_rate=np.arange(400) % 5 / 10
    )
    words.select("word", strokes=strokes, **{AWKWARD: strokes % 2}).write_csv(folder / "norms.csv")
    norms = [{"path": str(folder / "norms.csv"), "measures": ["strokes", AWKWARD]}]
    return store_of(folder, frames | {"latencies": latencies, "norms": norms}).path


@pytest.fixture
def store(original, tmp_path):
    return lexstore.open(shutil.copy(original, tmp_path / "lexicon.duckdb"))


def in_r(folder):
    printed = subprocess.run(["Rscript", folder / "latency.R"], capture_output=True, text=True, check=True).stdout
    return pl.read_csv(io.StringIO("\n".join(",".join(line.split()) for line in printed.splitlines())))


def test_finds_the_effects_that_were_planted(store):
    result = store.latency(models=["cam", "caoss"], fit="leave_one_out", covariates=["strokes"])
    assert result.results.sort("aic")["model"].to_list() == ["cam", "caoss", "baseline"]
    terms = result.terms.filter(model="cam").select(pl.coalesce("variable", "term"), "importance")
    importance = dict(terms.iter_rows())
    assert min(importance[name] for name in ("cosine", "s(frequency)", "s(strokes)")) > 100
    assert max(importance[name] for name in ("left_proximity", "right_proximity", "s(left_family)")) < 10
    for term, slope in {"s(strokes)": 0.01, "s(frequency)": -0.05}.items():
        curve = result.effects.filter(model="cam", term=term)
        assert np.polyfit(curve["x"], curve["effect"], 1)[0] == pytest.approx(slope, rel=0.15)
        assert curve["words"].sum() == 320


def test_a_terms_importance_is_the_aic_lost_without_it(store):
    full, without = (store.latency(models=["cam"], fit="in_sample", covariates=names) for names in (["strokes"], []))
    lost = without.results["aic"] - full.results["aic"]
    assert full.terms.filter(term="s(strokes)")["importance"].to_list() == pytest.approx(lost.to_list(), abs=1e-3)


def test_the_options_pick_the_words_and_the_response(cli, store):
    options = "--where", "pos = 'n'", "--max-error-rate", 0.1, "--transform", "log", "--covariates", "log(strokes)"
    items = cli(
        "latency", "--models", "cam", "--fit", "in_sample", *options, "--show", "items", "--format", "json"
    ).rows
    expected = store.sql(
        "SELECT word, ln(rt) AS response, ln(1 + left_family_size) AS left_family, ln(1 + value) AS log_strokes "
        "FROM compounds JOIN latencies USING (word) JOIN norms USING (word) "
        "WHERE pos = 'n' AND error_rate <= 0.1 AND measure = 'strokes' ORDER BY word"
    )
    assert [{key: item[key] for key in expected.columns} for item in items] == list(
        map(pytest.approx, expected.to_dicts())
    )
    assert store.sql("SELECT transform, max_error_rate, n FROM latency_runs").rows() == [("log", 0.1, len(items))]


def test_the_variants_replace_or_join_the_proximities(store):
    results = store.latency(models=["cam"], fit="in_sample", variants=["all"]).results
    formulas, aics = (dict(results.select("variant", column).iter_rows()) for column in ("formula", "aic"))
    assert len(formulas) == 8
    assert "s(gold_norm" in formulas["gold_norm"] and "proximity" not in formulas["gold_norm"]
    assert "s(gold_norm" in formulas["proximities+gold_norm"] and "proximity" in formulas["proximities+gold_norm"]
    assert aics["ngram_norm"] == pytest.approx(aics["gold_norm"], abs=0.05)  # ngram fits its training words exactly


def test_a_model_that_is_not_stored_gives_what_it_would_if_it_were(store):
    fresh = store.latency(models=["contrast"], fit="in_sample").results
    store.refresh(["contrast"])
    stored = store.latency(fit="in_sample").results.filter(model="contrast")
    assert stored["aic"].item() == pytest.approx(fresh["aic"][1], abs=1e-3)


@pytest.mark.parametrize("rows", ["results", "terms"])
def test_the_tables_fit_a_terminal(cli, store, rows):
    printed = cli("latency", "--models", "cam_centroid", "--show", rows).out
    assert "baseline" in printed
    assert max(map(len, printed.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--where", "length = 9"], "400  not chosen by --where"),
        (["--where", "frequency < 50"], "Too few compounds"),
        (["--where", "nonsense"], "nonsense"),
        (["--dataset", "elp"], "no data set 'elp'"),
        (["--covariates", "stroke"], "Did you mean 'strokes'"),
        (["--variants", "norm"], "no variant"),
        (["--max-error-rate", 30], "from 0 to 1"),
        (["--formula", "s(frequency) + s(stroke)"], "The term s(stroke) cannot be fitted. There is no column"),
        (["--formula", "s(length)"], "The term s(length) cannot be fitted: length does not vary"),
        (["--formula", "s(log(error_rate))"], "log(error_rate) is undefined for 80 words"),
        (["--formula", "left_frequency"], "The term left_frequency cannot be fitted: none of these words has a value"),
        (["--formula", "sqrt(pos)"], "pos is not a number"),
        (["--formula", "s(strokes) + mean(strokes)"], "The term mean(strokes) cannot be read"),
        (["--formula", "exp(rt) ~ strokes"], "The response exp(rt) cannot be read"),
        (["--formula", "rt ~ strokes", "--response", "accuracy"], "--response says otherwise"),
        (["--formula", "strokes", "--variants", "all"], "not both"),
        (["--response", "pos"], "not a number"),
        (["--response", "cosine"], "a model's measure"),
    ],
)
def test_refusals_name_the_cause(cli, store, arguments, cause):
    cli("latency", *arguments).refused(cause)


def test_latencies_that_are_missing_or_constant_are_refused(cli, store):
    store.sql("UPDATE latencies SET rt = 500", write=True)
    cli("latency").refused("do not vary")
    store.sql("DELETE FROM latencies", write=True)
    cli("latency").refused("no latencies", "[[latencies]]")


def test_what_needs_error_rates_says_that_there_are_none(cli, store):
    store.sql("UPDATE latencies SET error_rate = NULL", write=True)
    cli("latency", "--response", "accuracy").refused("have no error rates", "error_rate = ")
    assert "leaves nothing out" in cli("latency", "--formula", "frequency", "--max-error-rate", 0.1).err
    assert "error rates" not in cli("latency", "--formula", "frequency").err


def test_a_variable_that_does_not_vary_is_left_out_with_a_note(cli, store):
    store.sql("UPDATE norms SET value = 3", write=True)
    ran = cli("latency", "--models", "cam", "--fit", "in_sample", "--covariates", "strokes", "--format", "json")
    assert "do not vary among these words: strokes" in ran.err
    assert all(np.isfinite(row["aic"]) and "strokes" not in row["formula"] for row in ran.rows)


def test_leave_one_out_leads_and_the_other_fit_says_what_it_is(cli, store):
    printed = cli("latency", "--models", "cam").out
    assert 0 < printed.index("each predicted without itself") < printed.index("in sample: each helped to predict")


def test_length_is_in_every_model_where_it_varies(tmp_path, store):
    assert not store.latency(models=["cam"]).results["formula"].str.contains("length").any()
    frames, random = invented(200), np.random.default_rng(0)
    longer = {word: word + "x" * (place % 5) for place, word in enumerate(frames["lexicon"]["word"])}
    frames = {section: rows.with_columns(pl.col("word").replace(longer)) for section, rows in frames.items()}
    latencies = frames["lexicon"].select("word", rt=30 * pl.col("word").str.len_chars() + random.normal(600, 10, 200))
    result = store_of(tmp_path, frames | {"latencies": latencies}, "longer.duckdb").latency(models=["cam"])
    assert (result.terms.filter(term="s(length)")["importance"] > 300).to_list() == [True] * 4


def test_every_word_of_the_data_set_is_accounted_for(cli, store):
    store.sql("INSERT INTO latencies SELECT DISTINCT dataset, 'qq', 500, 0 FROM latencies", write=True)
    store.sql("DELETE FROM norms WHERE word = (SELECT min(word) FROM latencies WHERE error_rate = 0.1)", write=True)
    options = "latency", "--models", "cam", "--where", "error_rate > 0", "--covariates", "strokes"
    steps = cli(*options, "--show", "attrition", "--format", "json").rows
    assert [(step["step"], step["lost"], step["left"]) for step in steps[1:]] == [
        ("not in the lexicon", 1, 400),
        ("not chosen by --where", 80, 320),
        ("an error rate above 0.3", 80, 240),
        ("no value for strokes", 1, 239),
    ]
    assert "239 are analysed" in (told := cli(*options).err) and "1  not in the lexicon (qq)" in told


def test_the_default_formula_written_out_gives_the_default_result(store):
    default = store.latency(models=["cam"], fit="in_sample", covariates=["left_similarity", "pos"]).results
    assert 's(left_similarity, bs = "cr", k = 10) + pos' in default["formula"][0]
    own = store.latency(models=["cam"], fit="in_sample", formula=default["formula"][1]).results
    assert own["aic"].to_list() == pytest.approx(default["aic"].to_list())
    assert store.sql("SELECT variants, formula FROM latency_runs WHERE run = 2").row(0) == (
        ["formula"],
        own["formula"][1],
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"formula": "rt ~ log(frequency)"}, "rt"),
        ({"formula": "log(rt) ~ log(frequency)"}, "ln(rt)"),
        ({"formula": "I(-1000 / rt) ~ log(frequency)"}, "-1000 / rt"),
        ({"formula": "log(frequency)"}, "-1000 / rt"),
        ({"formula": "log(frequency)", "response": "accuracy"}, "1 - error_rate"),
        ({"formula": "strokes ~ log(frequency)"}, "value"),
    ],
)
def test_a_straight_line_through_any_response_is_sqls(store, options, expected):
    result = store.latency(**options)
    limit = 0.3 if "rt" in expected else 1
    slope, words = store.sql(
        f"SELECT regr_slope({expected}, ln(frequency)), count(*) FROM compounds JOIN latencies USING (word) "
        f"JOIN norms USING (word) WHERE measure = 'strokes' AND error_rate <= {limit}"
    ).row(0)
    assert result.results.select("model", "n").rows() == [("baseline", words)]
    assert result.terms["estimate"].item() == pytest.approx(slope)


def test_a_rating_is_regressed_without_latencies_and_any_run_is_reported(store, tmp_path):
    store.sql("DELETE FROM latencies", write=True)
    assert store.latency(models=["cam"], formula="strokes ~ cosine + pos").results["n"].to_list() == [400] * 4
    store.latency(formula='strokes ~ s(left_word, bs = "re")')
    page = store.report(tmp_path / "report.html")[0].read_text("utf-8")
    assert "strokes ~ cosine + pos" in page and "strokes ~ s(left_word" in page


@needs_r
def test_the_script_repeats_a_formula_from_items_with_every_measure(store, tmp_path):
    formula = (
        f"log(rt) ~ s(frequency) + te(cosine, left_similarity) + log(predicted_norm) + factor(`{AWKWARD}`) + pos"
        ' + s(left_word, bs="re") + s(right_word, bs="re")'
    )
    result = store.latency(models=["cam"], fit="leave_one_out", formula=formula)
    items, norm_columns, script = result.export(tmp_path / "study")
    assert in_r(script.parent)["mgcv_aic"].to_list() == pytest.approx(result.results["aic"].to_list(), abs=0.1)
    assert "stop(" not in script.read_text("utf-8")
    assert dict(pl.read_csv(norm_columns).select("measure", "column").rows())[AWKWARD] == "stop_x"
    measures = store.sql("FROM compounds JOIN word_measures USING (word) JOIN measures USING (word) LIMIT 0").columns
    assert {name for name in measures if not name.endswith("_1")} | {"strokes"} <= set(pl.read_csv(items).columns)


@needs_r
def test_mgcv_agrees_whatever_the_covariates_are_called(store, tmp_path):
    result = store.latency(models=["cam"], fit="in_sample", covariates=["strokes", AWKWARD])
    result.export(tmp_path / "for r")
    assert in_r(tmp_path / "for r")["mgcv_aic"].to_list() == pytest.approx(result.results["aic"].to_list(), abs=0.5)


def test_trials_are_exported_with_a_script_for_lme4(cli, tmp_path):
    """Each word has four participants. The last always errs, and on the first word all do."""
    frames, random = invented(100), np.random.default_rng(0)
    trials = frames["lexicon"].join(pl.DataFrame({"participant": ["007", "b", "c", "d"]}), how="cross")
    speed = -1 - 0.1 * pl.col("frequency").log1p() + np.repeat(random.normal(0, 0.02, 100), 4)
    correct = (pl.col("participant") != "d") & (pl.col("word") != pl.col("word").first())
    noise = np.tile([0, 0.1, -0.1, 0], 100) + random.normal(0, 0.02, 400)
    trials = trials.select("participant", "word", rt=-1000 / (speed + noise), correct=correct.cast(int))
    store_of(tmp_path, frames | {"latencies": trials})
    told = cli("latency", "--models", "cam", "--export", "study").err
    assert f"1  no correct trial within the limits ({trials['word'][0]})" in told
    exported = pl.read_csv("study/trials.csv", schema_overrides={"participant": str})
    assert exported.select("participant", "word", "in_mean").rows() == trials.drop("rt")[4:].rows()
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(lme4)"], capture_output=True).returncode
    ):
        pytest.skip("R with lme4 is not installed")
    printed = subprocess.run(["Rscript", "study/trials.R"], capture_output=True, text=True, check=True).stdout
    assert "Number of obs: 297, groups:  word, 99; participant, 3" in printed
    assert float(printed.partition("\nfrequency")[2].split()[0]) == pytest.approx(-0.1, abs=0.01)


def test_convert_is_named_where_it_would_match_many_more(cli, tmp_path):
    parts = {"汉语": "漢語", "语言": "語言", "言语": "言語", "汉人": "漢人", "人口": "人口", "口语": "口語"}
    words = [*parts, *"汉语言人口"]
    vectors = pl.DataFrame({"word": words, "vector": np.random.default_rng(0).normal(size=(len(words), 4))})
    for written, advised in ((parts.values(), True), (parts, False)):
        latencies = pl.DataFrame({"word": list(written), "rt": range(500, 506)})
        store_of(tmp_path, {"vectors": vectors, "segmentations": {"method": "characters"}, "latencies": latencies})
        assert ('convert = "t2s"' in cli("latency").err) == advised


REFERENCE = [-8618.76, -8648.08, -8651.87, -8646.75, -8618.76, -8647.65, -8641.56, -8639.27]


def test_the_aics_are_as_in_the_reference(cli, full_mandarin):
    rows = cli("latency", "--where", "length = 2", "--format", "json").rows
    assert [row["model"] for row in rows] == ["baseline", "caoss", "cam", "cam_centroid"] * 2
    assert [(row["fit"], row["n"]) for row in rows] == [("leave_one_out", 6169)] * 4 + [("in_sample", 6169)] * 4
    assert [row["aic"] for row in rows] == pytest.approx(REFERENCE, abs=0.1)


@needs_r
def test_mgcv_agrees_on_the_study(cli, full_mandarin, tmp_path):
    options = "--where", "length = 2", "--models", "cam", "--fit", "leave_one_out"  # mgcv takes seconds a model
    assert cli("latency", *options, "--export", "study").code == 0
    found = in_r(tmp_path / "study")
    assert found["mgcv_aic"].to_list() == pytest.approx([REFERENCE[0], REFERENCE[2]], abs=0.5)
    assert (found["mgcv_aic"] - found["lexstore_aic"]).abs().max() < 0.5
    assert (found["r_aic"] >= found["mgcv_aic"]).all()


def test_takes_one_name_for_a_list_and_numpys_numbers(store):
    limit = np.float32(0.25)
    result = store.latency(
        models="cam", fit="in_sample", variants="gold_norm", covariates="strokes", max_error_rate=limit
    )
    assert result.results["variant"].drop_nulls().to_list() == ["gold_norm"]
    assert store.sql("SELECT covariates, max_error_rate FROM latency_runs").rows() == [(["strokes"], 0.25)]
