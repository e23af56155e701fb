import shutil
import subprocess

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexstore.analysis.gam import elimination
from lexstore.analysis.gam.centres import sample_as_r
from lexstore.analysis.gam.fitted import Gam
from lexstore.analysis.gam.formula import Variable, parse_formula
from lexstore.analysis.gam.intercepts import RandomIntercepts
from lexstore.errors import LexstoreError


@pytest.fixture(scope="module")
def rows():
    random, count = np.random.default_rng(0), 500
    x, y, z = random.uniform(-1, 1, (3, count))
    left, right, group = random.integers(0, [[40], [30], [4]], (3, count))
    intercepts = 0.4 * random.normal(size=40)[left] + 0.2 * random.normal(size=30)[right]
    response = np.sin(3 * x) + x * y + z**2 + 0.2 * group + intercepts + random.normal(0, 0.3, count)
    numbers = {
        "response": response,
        "x": x,
        "y": y,
        "z": z,
        "twice": 2 * x,
        "few": group,
    }
    levels = {"left": left, "right": right, "group": group, "row": np.arange(count)}
    return pl.DataFrame(numbers | levels).with_columns(pl.format("L{}", name).alias(name) for name in levels)


def fitted(rows, formula):
    return Gam(rows, parse_formula(formula).terms)


FORMULAS = [
    "1",
    "x + twice + group",
    's(x) + s(z, bs = "cr", k = 6) + y + s(y, k = 4)',
    "te(x, y, k = c(6, 4)) + s(z) + group",
    "s(x) + s(y) + ti(x, y)",
    "s(x) + te(x, y)",
    "s(x, y)",
    's(left, bs = "re")',
    's(z) + te(x, y) + s(left, bs = "re") + s(right, bs = "re") + s(group, bs = "re")',
]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="Rscript is not installed")
def test_mgcv_finds_the_same_aic_and_degrees_of_freedom(rows, tmp_path):
    rows.write_csv(tmp_path / "rows.csv")
    script = ['library(mgcv); d <- read.csv("rows.csv", stringsAsFactors = TRUE); n <- nrow(d)']
    for formula in FORMULAS:
        script += [
            f'g <- gam(response ~ {formula}, data = d, method = "REML"); edf <- sum(g$edf)',
            'cat(n * (log(2 * pi * sum(residuals(g)^2) / n) + 1) + 2 * (edf + 1), edf, "")',
        ]
    (tmp_path / "fit.R").write_text("\n".join(script), "utf-8")
    printed = subprocess.run(["Rscript", "fit.R"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    ours = [value for formula in FORMULAS for gam in [fitted(rows, formula)] for value in (gam.aic, gam.edf)]
    assert ours == pytest.approx(list(map(float, printed.split())), abs=0.1)


def test_a_large_splines_centres_are_sampled_as_in_r():
    """From R 4.2: set.seed(1); sample(6169, 5)"""
    assert [place + 1 for place in sample_as_r(6169, 5)] == [1017, 4775, 2177, 5026, 1533]


def test_linear_terms_are_least_squares(rows):
    gam, inputs = fitted(rows, "x + y"), np.column_stack([np.ones(500), rows["x"], rows["y"]])
    slopes, (unexplained,), *_ = np.linalg.lstsq(inputs, rows["response"])
    assert gam.aic == pytest.approx(500 * (np.log(2 * np.pi * unexplained / 500) + 1) + 8)
    line = gam.effects().filter(term="x")
    distances = line["x"].to_numpy() - rows["x"].mean()
    error = np.sqrt(np.linalg.inv(inputs.T @ inputs)[1, 1] * unexplained / 497)
    assert line["effect"].to_numpy() == pytest.approx(slopes[1] * distances)
    assert line["se"].to_numpy() == pytest.approx(error * np.abs(distances))


def test_a_balanced_design_gives_the_estimates_of_an_analysis_of_variance():
    """The groups' means are 2, 5 and 11. The mean square is 2 within groups, and 42 between them."""
    rows = pl.DataFrame({"response": [1.0, 3, 4, 6, 10, 12], "group": list("aabbcc")})
    levels = fitted(rows, "group").importances().drop_nulls("variable").select("variable", "estimate", "se")
    assert levels.rows() == [
        (name, pytest.approx(gap), pytest.approx(2**0.5)) for name, gap in [("b - a", 3), ("c - a", 9)]
    ]
    spread = fitted(rows, 's(group, bs = "re")').importances()["estimate"].item()
    assert spread == pytest.approx(((42 - 2) / 2) ** 0.5, rel=0.01)


@pytest.mark.parametrize("scale", [1e-8, 1e9])
def test_the_units_of_a_variable_do_not_matter(rows, scale):
    formula, scaled = 's(x) + te(y, z) + s(left, bs = "re")', (pl.col("x", "y") + 100) * scale
    assert fitted(rows.with_columns(scaled), formula).aic == pytest.approx(fitted(rows, formula).aic, abs=1e-3)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 3))
def test_sparse_elimination_gives_what_dense_algebra_does(seed, factors):
    random = np.random.default_rng(seed)
    levels = [np.unique(random.integers(0, 300, 450), return_inverse=True)[1] for _ in range(factors)]
    intercepts, data, point = RandomIntercepts(levels), random.normal(size=(450, 2)), random.normal(size=factors)
    assert intercepts.sizes.sum() > elimination.SMALL
    found = intercepts.marginal(data, data.T @ data, point)
    covariance = np.eye(450) + sum((own[:, None] == own) / np.exp(at) for own, at in zip(levels, point, strict=True))
    assert found.gram == pytest.approx(data.T @ np.linalg.solve(covariance, data))
    assert found.log_determinant.value == pytest.approx(np.linalg.slogdet(covariance)[1])

    def values(marginal):
        return marginal.gram, marginal.first, marginal.log_determinant.value, marginal.log_determinant.gradient

    step = random.normal(size=factors) * 1e-5
    after, before = (values(intercepts.marginal(data, data.T @ data, point + way * step)) for way in (1, -1))
    derivatives = found.first, found.second, found.log_determinant.gradient, found.log_determinant.hessian
    for derivative, high, low in zip(derivatives, after, before, strict=True):
        assert np.tensordot(step, derivative, 1) == pytest.approx((high - low) / 2, rel=1e-4, abs=1e-10)


def test_a_formula_is_written_out_in_full_for_r(rows):
    gam = fitted(rows, "response~s(x)+te( y,z,k=4 )+s(few,bs='cr')+group+s(left,bs=\"re\")+group")
    assert gam.formula == (
        'response ~ s(x, bs = "tp", k = 10) + te(y, z, bs = "cr", k = c(4, 4)) + s(few, bs = "cr", k = 4) + group'
        ' + s(left, bs = "re")'
    )


def test_a_name_may_be_quoted_or_stand_in_a_function():
    formula = parse_formula("log(rt) ~ s(log(`a + (b`)) + 笔画 + C1.freq")
    assert formula.response == "log(rt)"
    assert list(formula.variables.values()) == [Variable("a + (b", "log"), Variable("笔画"), Variable("C1.freq")]


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("exp(x)", "A term is a column"),
        ("x * y", "A term is a column"),
        ("s(x, by = group)", "not this by"),
        ('s(x, bs = "ps")', 'bs can be "tp" or "cr" or "re"'),
        ("s(x, k = 2)", "k is a whole number from 3"),
        ("s(x, k = nrow(d))", "k is a whole number"),
        ("te(x)", "two different columns"),
        ("s(x", "brackets"),
        ("s(group)", "not a number"),
        ('s(few, bs = "re")', "Write s(factor(few)"),
        ('s(row, bs = "re")', "a level of its own"),
    ],
)
def test_a_bad_term_is_refused_by_name(rows, term, cause):
    with pytest.raises(LexstoreError) as refusal:
        fitted(rows, f"s(z) + {term}")
    assert f"The term {term} cannot" in str(refusal.value) and cause in str(refusal.value)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("s(few, k = 5)", r"s\(few\) cannot be fitted: k is 5, and these words have only 4"),
        ("te(x, y) + te(x, z)", r"te\(x, z\) cannot be fitted: te\(x, y\) has the same curve over x"),
        ("te(x, y, k = 30)", "899 coefficients"),
        ("s(x) + response", "fits exactly"),
        ("x +", "lacks a term"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused(rows, formula, cause):
    with pytest.raises(LexstoreError, match=cause):
        fitted(rows, formula)


@given(st.text('stei(), =+~`"ckbx1', max_size=25))
def test_any_text_is_read_or_refused(text):
    try:
        formula = parse_formula(text)
    except LexstoreError:
        return
    assert {name for term in formula.terms for name in term.variables} == set(formula.variables)
