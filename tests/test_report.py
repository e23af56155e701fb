"""The report's contents, its figures and the files that it writes. test_report_browser.py has the page at work."""

import json
import shutil
import xml.etree.ElementTree as ElementTree

import numpy as np
import polars as pl
import pytest
from bs4 import BeautifulSoup
from conftest import built_once
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import lexstore
from lexstore.models.cam import Cam
from lexstore.report.page import fonts
from lexstore.report.page.blocks import Chart
from lexstore.report.page.drawing import chart_file, panel_svg
from lexstore.report.page.figure_style import label
from lexstore.report.page.lexicon_section import families_section
from lexstore.report.page.shifts import project
from lexstore.verbs import report as verb


@pytest.fixture
def bare(tmp_path):
    """A store without vectors, whose report has no figures to wait for."""
    return lexstore.build(db=tmp_path / "lexicon.duckdb", lexicon=pl.DataFrame({"word": ["sun", "day"]}))


def made_up():
    """Random compounds of two and three characters, with latencies: quicker to build and to study than a starter."""
    random = np.random.default_rng(0)
    parts = [*"水火山人大小天地日月木金土中上下手口心门车马牛羊", "东西", "朋友", "学生", "老师"]
    pairs = [(left + right, left, right) for left in parts for right in parts[:24] if random.random() < 0.45]
    hermits = [f"{number:02}" for number in range(100)]
    pairs += [(f"{hermit}水", hermit, "水") for hermit in hermits]
    compounds = pl.DataFrame(pairs, ["word", "left_word", "right_word"], orient="row")
    words = pl.DataFrame({"word": [*parts, *hermits, *compounds["word"]]})
    return {
        "lexicon": words.with_columns(frequency=random.lognormal(3, 1, words.height)),
        "vectors": words.with_columns(vector=random.normal(size=(words.height, 8))),
        "segmentations": compounds,
        "latencies": compounds.select("word", rt=random.normal(700, 40, compounds.height)),
    }


store = built_once("store", made_up)


@pytest.fixture
def charts(monkeypatch):
    """Gives each chart of a store's report by name, as the axes of its panels."""

    def drawn(store, name, **options):
        sections = []
        monkeypatch.setattr(verb, "page", lambda _, given: sections.extend(given) or "")
        store.report(store.path.with_suffix(".html"), **options)
        (chart,) = (block for section in sections for block in section.blocks if getattr(block, "name", "") == name)
        panels = [Figure().subplots() for _ in chart.panels]
        for panel, axes in zip(chart.panels, panels, strict=True):
            panel(axes)
        return panels

    return drawn


def page_of(store):
    (page,) = store.report(store.path.with_suffix(".html"))
    return BeautifulSoup(page.read_bytes(), "html.parser")


def figures_in(page):
    return [figure["id"] for figure in page("figure")]


def titled(text):
    return Chart("name", "Title", "Caption", [lambda axes: axes.set_title(text)])


def test_a_studied_store_shows_every_figure(store):
    for seed in (0, 1):
        store.evaluate(["cam"], repeats=2, seed=seed)
    store.latency(models=["cam"], fit="leave_one_out")
    page = page_of(store)
    assert figures_in(page) == [
        *("coverage", "accuracy-run-2", "norms", "caoss-matrix", "family-sizes", "family-shifts"),
        *("aic-run-1", "effects-run-1", "interaction-1-run-1", "interaction-2-run-1"),
    ]
    assert "Not shown: 1 older run." in page.text
    (delta,) = store.sql("SELECT delta_aic FROM latency_results WHERE model = 'cam'")["delta_aic"]
    assert f"{delta:+.1f}".replace("-", "−") in page.find(id="aic-run-1").text
    ids = [element["id"] for element in page(id=True)]
    assert len(ids) == len(set(ids))


def test_the_bars_are_the_saved_accuracies(store, charts):
    saved = store.evaluate(["additive", "cam"], repeats=3).accuracy.sort("model", "part")
    overall, held_out, _ = charts(store, "accuracy-run-1")
    assert [bar.get_width() for bar in overall.patches] == pytest.approx(saved["accuracy"].to_list())
    lengths = [int(tick.get_text()) for tick in held_out.get_xticklabels()]
    assert lengths == sorted(lengths)
    by_length = store.sql("FROM accuracy_by_length ORDER BY length").filter(model="cam", part="test")
    (dots,) = (line for line in held_out.lines if line.get_label() == "cam")
    shown = dots.get_ydata()[np.argsort(dots.get_xdata())]
    assert shown == pytest.approx(by_length.filter(pl.col("length").is_in(lengths))["accuracy"].to_numpy())


def test_a_breakdown_is_shown_by_its_groups(store, charts):
    store.evaluate(["cam"], repeats=2, by="hermit")
    saved = store.sql("FROM evaluation_results")
    _, held_out, _ = charts(store, "accuracy-run-1")
    assert {tick.get_text() for tick in held_out.get_xticklabels()} == set(saved["subset"].drop_nulls())


def test_the_arrow_is_the_stored_shift(store, charts):
    stored = store.sql("FROM family_shifts WHERE model = 'cam' AND constituent = '水' ORDER BY position")
    for axes, family in zip(charts(store, "family-shifts", family="水"), stored.to_dicts(), strict=True):
        assert axes.get_title().startswith(f"水 on the {family['position']}: {family['family_size']} compound")
        assert axes.texts[0].xy == pytest.approx((np.linalg.norm(family["shift"]), 0), rel=1e-4)


def test_shifts_that_lie_in_a_plane_keep_their_distances():
    random = np.random.default_rng(0)
    shifts = random.normal(size=(9, 2)) @ random.normal(size=(2, 30))
    assert project(shifts) @ project(shifts).T == pytest.approx(shifts @ shifts.T)


def test_the_matrix_is_the_one_that_predicts(tiny, charts):
    left, right = (axes.images[0].get_array().data for axes in charts(tiny, "caoss-matrix"))
    query = "SELECT vec(left_word), vec(right_word), caoss(left_word, right_word) FROM compounds"
    u, v, predicted = (np.array(column.to_list()) for column in tiny.sql(query))
    assert u @ left + v @ right == pytest.approx(predicted, abs=1e-4)


def test_what_is_missing_names_its_command(tiny):
    commands = [code.text for code in page_of(tiny).select(".remark code")]
    assert commands == [f"lexstore {name} --db lexicon.duckdb" for name in ("evaluate", "latency", "search")]


def test_stores_with_little_in_them(bare):
    page = page_of(bare)
    assert "The models need vectors" in page.text
    assert not figures_in(page)
    assert "The store has no words" in page_of(lexstore.build({}, bare.path.with_name("empty.duckdb"))).text


def test_stale_fits_are_left_out(tiny):
    tiny.sql("DELETE FROM segmentations WHERE word = (SELECT min(word) FROM compounds)", write=True)
    with pytest.warns(UserWarning, match="stale"):
        page = page_of(tiny)
    assert "lexstore refresh" in page.select_one(".warning").text
    assert figures_in(page) == ["coverage", "family-sizes", "family-shifts"]


def test_each_vocabulary_shows_its_latest_version(bare):
    for name, left in (("../a", "sky"), ("../a", "cloud"), ("b", "sky")):
        pool = pl.DataFrame({"idea": ["rain"], "left_word": [left], "right_word": ["water"], "quality": [0.9]})
        bare.search(["rain", "sky", "cloud", "water"], pool=pool, name=name, iterations=5)
    page = page_of(bare)
    assert figures_in(page) == ["score-1-b", "score-2-a"]
    dictionary, families, changes = (json.loads(data.text)["rows"] for data in page.select("#section-2 script"))
    assert dictionary[:2] == [["rain", ["cloud", "water"], 900], ["sky", None, None]]
    assert families == [["cloud", 1, ["rain"]], ["water", 1, ["rain"]], ["sky", 0, None]]
    assert changes == [["rain", "other parts", "sky + water", 900, "cloud + water", 900]]


def test_changes_that_share_a_row_keep_each_quality_beside_its_idea(bare):
    def search(water, left, quality, **options):
        pool = pl.DataFrame({"idea": ["rain"], "left_word": [left], "right_word": ["river"], "quality": [quality]})
        ideas = pl.DataFrame({"gloss": ["rain", "sky", "cloud", "river", water], "form": [None] * 4 + ["aku"]})
        bare.search(ideas, pool=pool, iterations=5, **options)

    search("water", "sky", 0.8)
    search("liquid", "cloud", 0.9, phonology="island")
    *_, changes = (json.loads(data.text)["rows"] for data in page_of(bare).select("script[type='application/json']"))
    assert sorted((idea, change, before, after) for idea, change, _, before, _, after in changes) == [
        ("3 ideas", "given a form", None, None),
        ("rain", "other parts", 800, 900),
        ("water", "renamed", None, None),
    ]


def test_effects_are_in_milliseconds_over_real_counts(store, charts):
    run = store.latency(models=["cam"], fit="leave_one_out", formula="s(frequency) + s(log(left_frequency))")
    typical = run.items["response"].mean()
    for axes, term, function in zip(
        charts(store, "effects-run-1"), run.effects.partition_by("term"), (np.log1p, np.log), strict=True
    ):
        expected = 1000 / typical - 1000 / (typical + term.sort("x")["effect"].to_numpy())
        assert axes.lines[0].get_ydata() == pytest.approx(expected)
        counts = [float(tick.get_text().replace(",", "")) for tick in axes.get_xticklabels()]
        assert len(counts) >= 3
        assert axes.get_xticks() == pytest.approx(function(counts))
    assert axes.get_xlabel() == "Left frequency"


def test_a_run_with_a_model_of_the_users_own_gets_no_command(store):
    store.evaluate({"mine": Cam()}, repeats=2)
    assert "give mine to store.evaluate(models, repeats=2, seed=0)" in page_of(store).text


def test_figures_are_saved_and_the_store_is_untouched(cli, tiny, tmp_path):
    before = tiny.path.read_bytes()
    assert cli("report", "--output", "page.html", "--figures", "paper/figures", "--figure-format", "pdf").code == 0
    saved = sorted((tmp_path / "paper/figures").iterdir())
    assert [file.name for file in saved] == [
        f"{name}.pdf" for name in ("caoss-matrix", "coverage", "family-shifts", "family-sizes", "norms")
    ]
    assert all(file.read_bytes().startswith(b"%PDF") for file in saved)
    assert tiny.path.read_bytes() == before


def test_only_an_untouched_report_is_replaced(cli, bare, tmp_path):
    page = tmp_path / "page.html"
    page.write_bytes(b"my thesis")
    cli("report", "--output", page)
    bare.sql("INSERT INTO entries (word) VALUES ('moon')", write=True)
    cli("report", "--output", page)
    assert BeautifulSoup(page.read_bytes(), "html.parser").dd.text == "3"
    page.write_bytes(edited := page.read_bytes().replace(b"Coverage", b"My heading"))
    assert "kept as page.backup-2.html" in cli("report", "--output", page).err
    assert [file.read_bytes() for file in sorted(tmp_path.glob("page.backup*"))] == [b"my thesis", edited]


def test_bad_requests_are_refused(cli, bare, tmp_path):
    store = shutil.copy(bare.path, tmp_path / "store.html")
    (tmp_path / "folder.html").mkdir()
    cli("report", "--output", "./store.html", "--db", store).refused("the store itself")
    cli("report", "--output", "lexicon.duckdb").refused("the store itself")
    cli("report", "--output", "notes.txt").refused("must end in .html")
    cli("report", "--output", "folder.html").refused("is a folder")
    cli("report", "--output", "nowhere/a.html").refused("no folder")
    cli("report", "--output", "a.html", "--figures", "lexicon.duckdb").refused("is a file")
    cli("report", "--output", "a.html", "--figure-format", "pdf").refused("needs --figures")
    cli("report", "--output", "a.html", "--family", "moon").refused("No compound has the constituent 'moon'")
    assert store.read_bytes() == bare.path.read_bytes()
    assert not (tmp_path / "a.html").exists()


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["$", "\\frac{", "<", ">", "&", '"', "-->", "\0", "1.23456", ' id="a_1"']), min_size=1))
def test_a_word_in_a_figure_stays_text(pieces):
    word = label("".join(pieces))
    svg = panel_svg(titled(word).panels[0], "key")
    assert word in ElementTree.fromstring(svg).itertext()


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_chinese_labels_are_drawn_with_their_own_glyphs(format):
    drawn, missing = chart_file(titled("火山 volcano"), format)
    if missing:
        pytest.skip("no Chinese font is installed")
    assert b"LastResort" not in drawn
    assert drawn == chart_file(titled("火山 volcano"), format)[0]


def test_a_pdf_in_the_latin_alphabet_has_no_type_3_font():
    drawn, _ = chart_file(titled("volcano"), "pdf")
    assert b"/FontFile2" in drawn
    assert b"/Type3" not in drawn


def test_without_a_font_the_note_says_what_to_install(cli, store, monkeypatch):
    monkeypatch.setattr(fonts, "FAMILIES", ["DejaVu Sans"])
    monkeypatch.setattr(verb, "page", lambda *_: "")
    monkeypatch.setattr(verb, "sections_of", lambda contents: [families_section(contents)])
    ran = cli("report", "--output", "page.html", "--figures", "figures")
    assert ran.code == 0
    assert ran.err.count("Note:") == 1
    assert "fonts-noto-cjk" in ran.err
