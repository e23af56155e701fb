from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import built_once
from lexicons import invented
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from lexstore import LexstoreWarning
from lexstore.analysis.assignment import Assignment
from lexstore.analysis.matching import conditions_of

store = built_once("store", lambda: invented(400, constituents=60))
WORDS = "SELECT word FROM compounds"
SINGLES = "(SELECT word FROM embeddings WHERE length(word) = 1)"
PAIRS = f"FROM {SINGLES} AS a(left_word), {SINGLES} AS b(right_word)"


def total(scores, pairs):
    return sum(np.square(scores[first] - scores[second]).sum() for first, second in pairs)


def most_uses(items):
    return max(Counter([*items["left_word"], *items["right_word"]]).values())


def differences(items, measures):
    first, second = (rows.select(measures).to_numpy() for rows in items.partition_by("condition"))
    return (second.mean(0) - first.mean(0)) / np.sqrt((first.var(0, ddof=1) + second.var(0, ddof=1)) / 2)


@pytest.mark.parametrize("count", [1, 20, 60])
def test_without_a_cap_the_assignment_is_optimal(count):
    is_second = np.arange(200) >= 60
    scores = np.random.default_rng(count).normal(size=(200, 3)) + is_second[:, None]
    pairs = Assignment(scores, is_second, count, csc_array((0, 200)), np.zeros(0)).solve(np.full(3, 99.0))
    # Each of the free columns takes one item of the first condition out of the matching.
    costs = np.hstack([cdist(scores[:60], scores[60:], "sqeuclidean"), np.zeros((60, 60 - count))])
    assert len(set(pairs.ravel())) == 2 * count
    assert total(scores, pairs) == pytest.approx(costs[linear_sum_assignment(costs)].sum(), rel=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_with_a_cap_it_is_the_best_of_all_choices(seed):
    random = np.random.default_rng(seed)
    scores, uses = random.normal(size=(10, 2)), np.eye(8)[random.integers(8, size=10)].T
    choices = [list(zip(a, b, strict=True)) for a in combinations(range(5), 2) for b in permutations(range(5, 10), 2)]
    best = min(total(scores, pairs) for pairs in choices if uses[:, np.ravel(pairs)].sum(axis=1).max() <= 1)
    pairs = Assignment(scores, np.arange(10) >= 5, 2, csc_array(uses), np.ones(8)).solve(np.full(2, 99.0))
    assert total(scores, pairs) == pytest.approx(best, rel=0.01)


def test_a_worked_example_from_a_file(cli, tiny):
    # The closest pair, b and c, would leave a and d far apart.
    Path("items.csv").write_text("Word;group;Size;id\na;x;0;007\nb;x;2,5;8\nc;y;2;9\nd;y;4,5;10\ne;y;NA;11\n", "utf-8")
    arguments = "match", "items.csv", "--by", "group", "--on", "size", "--n", 2
    ran = cli(*arguments, "--format", "json")
    assert sorted(row["word"] + other["word"] for row, other in zip(*[iter(ran.rows)] * 2, strict=True)) == ["ac", "bd"]
    assert {row["id"] for row in ran.rows} == {"007", "8", "9", "10"}
    assert "for want of size: 1 (e)" in ran.err and "0.1 or more: 1 (size)" in ran.err
    (balance,) = cli(*arguments, "--show", "balance", "--format", "json").rows
    assert (balance["first_mean"], balance["second_mean"]) == (1.25, 3.25)
    assert balance["standardised_difference"] == pytest.approx(2 / (2.5 / 2**0.5))
    assert "x mean" in cli(*arguments).out


def test_the_means_are_balanced_where_the_closest_pairs_all_lean_one_way(tiny):
    first = np.arange(20.0) * 10
    second = first + np.where(np.arange(20) % 2, 1, -1.5)
    frame = pl.DataFrame({"word": [f"w{at}" for at in range(40)], "group": [0] * 20 + [1] * 20, "x": [*first, *second]})
    # The spread of y comes from one outlier, so differences in it seem small until the items are chosen.
    frame = frame.with_columns(y=pl.col("x") - np.tile(first, 2)).vstack(
        pl.DataFrame({"word": ["far"], "group": [0], "x": [0.0], "y": [99.0]})
    )
    assert abs(differences(tiny.match(frame, "group", ["x", "y"], 5).items, ["x", "y"])).max() < 0.1


def test_words_get_the_measures_of_the_views(store):
    result = store.match(WORDS, "cosine", ["log(frequency)", "left_family_size"], 12, max_uses=2, model="caoss")
    stored = store.sql("FROM compounds JOIN measures USING (word) WHERE model = 'caoss' AND fit = 'leave_one_out'")
    columns = ["word", "left_word", "right_word", "cosine", "frequency", "left_family_size"]
    assert result.items.join(stored, columns).height == 24
    low, high = (result.items.filter(condition=name)["cosine"] for name in result.conditions)
    assert low.max() < stored["cosine"].median() < high.min()
    assert most_uses(result.items) <= 2
    expected = differences(result.items, [pl.col("frequency").log1p(), "left_family_size"])
    assert result.balance["standardised_difference"].to_list() == pytest.approx(expected)
    assert abs(expected).max() < 0.1


def test_pairs_get_the_measures_of_predict_pairs(store):
    on = ["density", "left_family_size", "constituent_similarity"]
    result = store.match(PAIRS, "attested", on, 20, max_uses=2)
    assert (
        result.items.join(store.predict_pairs(PAIRS, "cam"), ["left_word", "right_word", "attested", *on]).height == 40
    )
    assert most_uses(result.items) <= 2 and abs(differences(result.items, on)).max() < 0.1
    assert result.items.equals(store.match(PAIRS, "attested", on, 20, max_uses=2).items)


def test_a_model_that_is_not_stored_is_fitted(store):
    items = store.match(WORDS, "pos", "predicted_norm", 10, model="ngram").items
    assert items.join(store.predict_pairs("FROM compounds", "ngram"), ["word", "predicted_norm"]).height == 20


def test_a_plain_list_of_words_needs_no_header(store, tmp_path):
    words = store.sql(WORDS)
    (tmp_path / "words.txt").write_text("\n".join(words["word"]), "utf-8")
    assert store.match(tmp_path / "words.txt", "pos", "frequency", 5).items.equals(
        store.match(words, "pos", "frequency", 5).items
    )


def test_an_item_that_is_listed_twice_is_chosen_once(store):
    assert store.match(f"{WORDS} UNION ALL {WORDS}", "pos", "frequency", 30).items["word"].n_unique() == 60


def test_the_cap_says_what_it_cannot_count(store):
    frame = pl.DataFrame({"word": ["aa", "bb"], "kind": ["x", "y"]})
    with pytest.warns(LexstoreWarning, match="constituents are unknown: 2"):
        store.match(frame, "kind", "length", 1, max_uses=1)


@pytest.mark.parametrize(
    ("values", "expected"),
    [("123456", "ll--hh"), ("1222223", "l-----h"), ("1111123", "lllllhh"), ("1233333", "llhhhhh")],
)
def test_numbers_are_split_into_thirds_and_a_value_is_never_in_both(values, expected):
    conditions = conditions_of(pl.Series(list(map(int, values))), "x")
    assert "".join(label[0] if label else "-" for label in conditions) == expected


@pytest.mark.parametrize(
    ("items", "options", "cause"),
    [
        (WORDS, "--by pos --on frequncy -n 5", "Did you mean 'frequency'"),
        (WORDS, "--by left_word --on frequency -n 5", "numbers or of two values"),
        (WORDS, "--by length --on frequency -n 5", "length has 1"),
        (WORDS, "--by frequency --on pos -n 5", "not a number"),
        (WORDS, "--by frequency --on log(frequency) -n 5", "cannot be matched on it"),
        (WORDS, "--by pos --on log(similarity_difference) -n 5", "below 0"),
        (WORDS, "--by pos --on frequency -n 300", "more items than a condition has"),
        (WORDS, "--by pos --on frequency -n 0", "--n must be"),
        (WORDS, "--by pos --on frequency -n 20 --max-uses 1", "of 20 pairs were found under --max-uses 1"),
        ("SELECT word, model, cosine FROM measures", "--by pos --on cosine -n 5", "several rows that differ"),
        ("SELECT 1 AS x", "--by x --on length -n 1", "no column 'word'"),
        ("SELECT 'a' AS left_word", "--by x --on length -n 1", "left_word and right_word"),
        ("SELECT 'a' AS word, 1 AS line", "--by x --on line -n 1", "another heading"),
        ("SELECT 'qq' AS word", "--by length --on frequency -n 1", "None of the items has a value of frequency"),
    ],
)
def test_refusals_name_the_cause(cli, store, items, options, cause):
    cli("match", items, *options.split()).refused(cause)
