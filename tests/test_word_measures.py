import shutil
from math import log2

import numpy as np
import polars as pl
import pytest
from conftest import TINY
from lexicons import invented, store_of
from scipy import stats

import lexstore

NO_FREQUENCY = ("left_frequency", "right_frequency")  # The invented constituents are not entries.


def entropy(*frequencies):
    return -sum(frequency / sum(frequencies) * log2(frequency / sum(frequencies)) for frequency in frequencies)


def test_each_measure_is_as_worked_by_hand(tiny):
    """sunlight is (4 2 6), sun (4 0 0) and light (0 0 4). starlight, with a frequency of 2, has no vector."""
    products = [(16, 16), (8, 16), (24, 16), (12, 8), (16, 8), (20, 8), (52, 56), (40, 36), (44, 56), (32, 44)]
    density = np.mean([product / (56 * square) ** 0.5 for product, square in products])
    assert tiny.sql("FROM word_measures WHERE word = 'sunlight'").drop("word").row(0, named=True) == pytest.approx(
        {
            "left_similarity": 4 / 56**0.5,
            "right_similarity": 6 / 56**0.5,
            "similarity_difference": -2 / 56**0.5,
            "constituent_similarity": 0,
            "neighbourhood_density": density,
            "left_frequency": 90,
            "left_family_size": 2,
            "left_lexicon_family_size": 2,
            "left_family_frequency": 9 + 3,
            "left_family_entropy": entropy(9, 3),
            "right_frequency": 80,
            "right_family_size": 2,
            "right_lexicon_family_size": 3,
            "right_family_frequency": 9 + 8 + 2,
            "right_family_entropy": entropy(9, 8, 2),
        }
    )
    hermit = tiny.sql("SELECT constituent_similarity, left_family_entropy FROM word_measures WHERE word = 'rainbow'")
    assert hermit.row(0) == pytest.approx((0.5, 0))


def test_density_takes_the_ten_nearest_entries_and_follows_a_new_lexicon(tmp_path):
    frames = invented(40)
    words, vectors = frames["vectors"]["word"], frames["vectors"]["vector"].to_numpy()
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    for lexicon, first in ((frames["lexicon"], 30), (words.to_frame(), 0)):
        store = store_of(tmp_path, frames | {"lexicon": lexicon, "vectors": {"path": frames["vectors"], "keep": "all"}})
        expected = dict(zip(words[30:], np.sort(units[30:] @ units[first:].T)[:, -11:-1].mean(axis=1), strict=True))
        assert dict(store.sql("SELECT word, neighbourhood_density FROM word_measures").rows()) == pytest.approx(
            expected, abs=1e-5
        )


def test_a_known_pair_in_sample_has_its_row_of_the_view(tiny):
    view = tiny.sql("FROM word_measures ORDER BY word")
    pairs = tiny.predict_pairs("SELECT left_word, right_word FROM compounds ORDER BY word", ["cam"], fit="in_sample")
    assert pairs.select(view.columns).to_dicts() == [pytest.approx(row, abs=1e-6) for row in view.to_dicts()]


def test_a_pair_has_the_measures_that_are_defined_and_is_not_in_its_own_families(tiny):
    pairs = pl.DataFrame({"left_word": ["flower", "sun", "star"], "right_word": ["light"] * 3})
    rows = tiny.predict_pairs(pairs, ["cam"])
    assert rows.select("attested", "word").rows() == [(False, None), (True, "sunlight"), (True, "starlight")]
    for column in ("cosine", "left_similarity", "similarity_difference", "neighbourhood_density"):
        assert rows[column].is_null().to_list() == [True, False, True]
    expected = {
        "constituent_similarity": [0, 0, 6 / 56**0.5],
        "left_frequency": [50, 90, 40],
        "left_family_frequency": [0, 3, 0],
        "left_family_entropy": [None, 0, None],
        "right_family_size": [2, 1, 2],
        "right_lexicon_family_size": [3, 2, 2],
        "right_family_frequency": [19, 10, 17],
        "right_family_entropy": [entropy(9, 8, 2), entropy(8, 2), entropy(9, 8)],
    }
    for column, values in expected.items():
        assert rows[column].to_list() == pytest.approx(values, abs=1e-5), column


@pytest.mark.parametrize("entry", ["moonbow", "moon-bow", "Moon bow"])
def test_a_pair_that_spells_an_entry_is_attested_and_has_a_cosine(cli, tmp_path, entry):
    folder = shutil.copytree(TINY, tmp_path / "tiny")
    (folder / "lexicon.csv").write_text((TINY / "lexicon.csv").read_text("utf-8") + f"{entry},1,n\n", "utf-8")
    (folder / "vectors.txt").write_text((TINY / "vectors.txt").read_text("utf-8").replace("unused", entry), "utf-8")
    store = lexstore.build(folder / "manifest.toml", tmp_path / "lexicon.duckdb")
    pair = "SELECT 'moon' AS left_word, 'bow' AS right_word"
    # moon + bow is (2 4 2), and the entry (1 2 3).
    found = store.predict_pairs(pair, ["additive"]).select("attested", "word", "cosine", "left_similarity").row(0)
    assert found == (True, entry, pytest.approx(16 / (24 * 14) ** 0.5), pytest.approx(2 / 14**0.5))
    assert "yes" in cli("predict", "--pairs", pair).out


def test_a_compound_that_is_split_elsewhere_is_left_out_too(tmp_path):
    vectors = pl.DataFrame({"word": ["a", "b", "ab", "ba", "aba", "bb"], "vector": np.eye(6, dtype=np.float32)})
    splits = pl.DataFrame({"word": ["aba", "bb"], "left_word": ["ab", "b"], "right_word": ["a", "b"]})
    store = store_of(tmp_path, {"vectors": vectors, "segmentations": splits})
    pair = "SELECT 'a' AS left_word, 'ba' AS right_word"
    cosines = [store.predict_pairs(pair, ["ngram"], fit=fit)["cosine"].item() for fit in ("in_sample", "leave_one_out")]
    assert cosines == pytest.approx([1, 0], abs=0.01)


def test_the_correlations_and_their_intervals_are_scipys(tmp_path):
    frames = invented(60)
    norms = frames["lexicon"].head(50).select("word", rating=pl.col("frequency") % 7)
    store = store_of(tmp_path, frames | {"norms": {"path": norms, "measures": ["rating"]}})
    rows = store.sql("FROM word_measures JOIN measures USING (word) WHERE model = 'cam' AND fit = 'leave_one_out'")
    rows = rows.join(norms, "word")
    found = store.sql("FROM rating_correlations WHERE model IS NULL OR model = 'cam' AND fit = 'leave_one_out'")
    assert set(found["measure"]) == set(rows.columns) - {"word", "model", "fit", "rating", *NO_FREQUENCY}
    for row in found.iter_rows(named=True):
        pearson = stats.pearsonr(rows[row["measure"]], rows["rating"])
        rho = stats.spearmanr(rows[row["measure"]], rows["rating"]).statistic
        reach = 1.959964 * ((1 + rho**2 / 2) / 47) ** 0.5
        spearman = [np.tanh(np.arctanh(rho) + shift) for shift in (0, -reach, reach)]
        expected = pearson.statistic, *pearson.confidence_interval(), *spearman
        assert list(row.values())[5:] == pytest.approx([50, *expected], abs=1e-6)
