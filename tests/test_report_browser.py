"""The report in headless Chromium. Each test also fails on a console error or a request."""

import re
import shlex
import shutil

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright
from test_report import made_up

import lexstore
from lexstore.flaws import FLAWS

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")

MARKUP = ["</script><b>bold", "<img src=x>", "<!--<script>", "$\\frac{$", "{{7*7}}&amp;=#"]
ROOTS = ["sky", "water", "waterfall", "Café", "火", "山", *MARKUP, *(f"item {number}" for number in range(30))]
PAIRS = [
    ("火山", "火", "山", 0.95),
    ("steam", "火", "water", 0.8),
    ("rain", "sky", "water", 0.7),
    ("river", "waterfall", "item 1", 0.65),
    ("<i>odd", MARKUP[0], MARKUP[4], 0.6),
]
COMPOUNDS = [idea for idea, *_ in PAIRS]
REASONS = """share = 0.25, rival = 'steam', flaws = 'no kind', left_link = 'rain is found in the sky',
    precedents = 'Finnish and Thai', examples = 'Thai น้ำฝน'"""
PHONE, DESKTOP = {"width": 340, "height": 700}, {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


class Tab:
    """One page for all the tests of a report."""

    def __init__(self, browser, file):
        self.page, self.address, self.complaints = browser.new_page(), file.as_uri(), []
        self.page.on("console", lambda message: self.complaints.append(message.text))
        self.page.on("pageerror", self.complaints.append)
        self.page.on(
            "request", lambda sent: sent.url.startswith(("data:", self.address)) or self.complaints.append(sent)
        )

    def afresh(self):
        self.complaints.clear()
        self.page.set_viewport_size(DESKTOP)
        self.page.emulate_media(media="screen")
        self.page.goto("about:blank")
        self.page.goto(self.address)
        yield self.page
        assert not self.complaints


@pytest.fixture(scope="module")
def vocabulary_tab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    parts = [(f"{left}{right}", left, right) for left in MARKUP for right in ("sky", "water")]
    words = ["sky", "water", *MARKUP, *(word for word, *_ in parts)]
    vectors = pl.DataFrame({"word": words, "vector": np.random.default_rng(0).normal(size=(len(words), 4))})
    segmentations = pl.DataFrame(parts, ["word", "left_word", "right_word"], orient="row")
    store = lexstore.build(db=folder / "a&b.duckdb", vectors=vectors, segmentations=segmentations)
    earlier = ("rain", "item 2", "water", 0.5)
    for pairs in ([*PAIRS[:2], earlier, PAIRS[3]], [*PAIRS, earlier]):
        pool = pl.DataFrame(pairs, ["idea", "left_word", "right_word", "quality"], orient="row")
        store.search(ROOTS + sorted(COMPOUNDS), pool=pool, name="<u>mine", iterations=20)
    store.sql(f"UPDATE candidates SET {REASONS} WHERE idea = 'rain' AND left_word = 'sky'", write=True)
    return Tab(browser, store.report(folder / "report.html", family=MARKUP[0])[0])


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    sections = made_up()
    strokes = sections["latencies"].select("word", 笔画=pl.int_range(pl.len()) % 30)
    norms = {"path": strokes, "measures": ["笔画"]}
    store = lexstore.build(db=tmp_path_factory.mktemp("study") / "my study.duckdb", norms=norms, **sections)
    store.evaluate(["cam", "caoss"], repeats=3, seed=5, ridge=0.5, where="word <> 'it''s'")
    store.latency(models=["cam"])
    store.latency(models=["cam"], fit="leave_one_out", covariates=["log(笔画)"], transform="log")
    return store


@pytest.fixture(scope="module")
def study_tab(browser, studied):
    return Tab(browser, studied.report(studied.path.with_suffix(".html"))[0])


@pytest.fixture
def page(vocabulary_tab):
    yield from vocabulary_tab.afresh()


@pytest.fixture
def study(study_tab):
    yield from study_tab.afresh()


@pytest.fixture
def dictionary(page):
    return page.get_by_role("group", name="Dictionary")


def ideas(listing):
    return listing.locator(".entry td:first-child").all_text_contents()


def cells(table):
    return table.evaluate("table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))")


def test_search(dictionary):
    for query, found in {
        "WATER": ["water", "steam", "rain", "river", "waterfall"],
        "cafe": ["Café"],
        "山": ["山", "火山"],
        "sky + water": ["rain"],
        ".*": [],
    }.items():
        dictionary.get_by_role("searchbox").fill(query)
        assert ideas(dictionary) == found
    assert dictionary.get_by_role("status").text_content() == "Nothing matches"
    dictionary.get_by_role("searchbox").fill("water")
    dictionary.get_by_role("combobox").select_option("roots")
    assert ideas(dictionary) == ["water", "waterfall"]


def test_the_page_opens_on_the_vocabularys_compounds_and_counts_them(page, dictionary):
    assert ideas(dictionary) == (COMPOUNDS + ROOTS)[:20]
    assert page.locator(".counts").first.locator("div").all_text_contents() == ["ideas46", "compounds5", "roots41"]
    assert page.locator("header dd").count() == 0


def test_sorting_and_paging_by_keyboard(page, dictionary):
    dictionary.get_by_role("button", name="Next").press("Enter")
    assert ideas(dictionary) == (COMPOUNDS + ROOTS)[20:40]
    dictionary.get_by_role("button", name="Quality").press("Enter")
    page.keyboard.press("Space")
    assert ideas(dictionary)[:6] == [*reversed(COMPOUNDS), "sky"]
    assert dictionary.locator("[aria-sort=ascending]").text_content() == "Quality"
    dictionary.get_by_role("searchbox").fill("item")
    for _ in range(2):
        dictionary.get_by_role("button", name="Idea").press("Enter")
    assert ideas(dictionary) == ["river", *(f"item {number}" for number in range(29, 10, -1))]


def test_a_link_selects_exactly_one_family_and_an_exact_match_stays_first(dictionary):
    dictionary.get_by_role("link", name="water", exact=True).first.click()
    expect(dictionary.get_by_role("status")).to_have_text("water and its family: 1–3 of 3")
    assert ideas(dictionary) == ["water", "steam", "rain"]
    dictionary.get_by_role("button", name="Idea").click()
    assert ideas(dictionary) == ["water", "rain", "steam"]
    dictionary.get_by_role("searchbox").fill("water")
    assert ideas(dictionary) == ["water", "rain", "river", "steam", "waterfall"]


def test_back_a_reload_and_a_link_keep_the_search_the_sort_and_the_filter(page, dictionary):
    dictionary.get_by_role("searchbox").press_sequentially("water")
    dictionary.get_by_role("combobox").select_option("compounds")
    dictionary.get_by_role("button", name="Idea").click()
    page.get_by_role("navigation").get_by_role("link", name="Coverage").click()
    link = page.url
    page.reload()
    assert ideas(dictionary) == ["rain", "river", "steam"]
    dictionary.get_by_role("link", name="sky").click()
    expect(dictionary.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(dictionary.get_by_role("searchbox")).to_have_value("water")
    page.evaluate("history.go(-4)")
    expect(dictionary.get_by_role("status")).to_have_text("1–20 of 46")
    page.goto("about:blank")
    page.goto(link)
    assert (ideas(dictionary), dictionary.get_by_role("combobox").input_value()) == (
        ["rain", "river", "steam"],
        "compounds",
    )


def test_a_compound_says_why_and_lists_its_other_pairs(dictionary):
    dictionary.get_by_role("button", name="rain").click()
    facts = (dictionary.locator(f".details {tag}").all_text_contents() for tag in ("dt", "dd"))
    assert dict(zip(*facts, strict=True)) == {
        "Who says it so": "Finnish and Thai",
        "Their words": "Thai น้ำฝน",
        "Link to the first part": "rain is found in the sky",
        "Link to the last part": "none found",
        "Could be taken for": "steam",
        "Weak points": FLAWS["no kind"],
    }
    assert cells(dictionary.locator(".details table"))[1][:2] == ["item 2 + water", "0.500"]
    dictionary.get_by_role("searchbox").fill("steam")
    assert "a pool of your own" in dictionary.locator(".details").text_content()


def test_words_that_look_like_markup_stay_text(page, dictionary):
    assert set(MARKUP) < set(ideas(dictionary))
    assert page.locator("h2").first.text_content() == "Vocabulary: <u>mine"
    assert f"{MARKUP[0]} on the left: 2 compounds" in page.locator("#family-shifts text").all_text_contents()
    dictionary.get_by_role("link", name=MARKUP[4]).click()
    expect(dictionary.locator(".entry td:first-child")).to_have_text([MARKUP[4], "<i>odd"])
    assert page.locator("b, i, u, img").count() == 0
    assert not any("<" in data for data in page.locator(".listing script").all_text_contents())


def test_changes_have_a_link_their_qualities_and_labels_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("navigation").get_by_role("link", name="Changes").click()
    changes = page.get_by_role("group", name="Changes since version 1")
    expect(changes).to_be_in_viewport()
    row = changes.locator(".entry", has_text="rain").locator("td")
    assert row.all_text_contents() == ["rain", "other parts", "item 2 + water", "0.500", "sky + water", "0.700"]
    labels = row.evaluate_all("cells => cells.map(cell => getComputedStyle(cell, '::before').content)")
    assert (labels[2], labels[4]) == ('"Before"', '"After"')
    tops = [cell.bounding_box()["y"] for cell in row.all()]
    assert tops[2] == tops[3] < tops[4] == tops[5]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_paper_gets_the_whole_dictionary_or_a_search_alone(page, dictionary):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert ideas(dictionary) == COMPOUNDS + ROOTS
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(ideas(dictionary)) == 20
    dictionary.get_by_role("searchbox").fill("item 2")
    page.emulate_media(media="print")
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 1


def test_printed_labels_are_at_least_seven_points(study):
    study.set_viewport_size({"width": 672, "height": 1000})  # A4 within its margins.
    study.emulate_media(media="print")
    points = """texts => texts.map(text => {
        const { a, b } = text.getScreenCTM();
        return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) * 0.75;
    })"""
    assert min(study.locator("svg text").evaluate_all(points)) > 6.95
    assert study.evaluate("document.documentElement.scrollWidth") == 672


def test_a_researcher_looks_up_a_compound_and_a_constituent(study, studied):
    word, left, right, rank, cosine, size = studied.sql("""
        SELECT word, left_word, right_word, median(rank), cosine, left_family_size
        FROM evaluation_words JOIN measures USING (word, model) JOIN compounds USING (word)
        WHERE model = 'cam' AND fit = 'leave_one_out' AND left_word = '火' GROUP BY ALL HAVING count(*) = 1
        ORDER BY word""").row(0)
    words = study.get_by_role("group", name="Look up a word")
    words.get_by_role("searchbox").fill(word)
    assert words.locator(".entry").first.locator("td").all_text_contents()[:2] == [word, f"{left} + {right}"]
    headings, *rows = cells(words.locator(".details table"))
    cam = next(dict(zip(headings, row, strict=True)) for row in rows if row[0] == "cam")
    assert (cam["Held-out rank"], cam["Prediction's cosine"]) == (f"{rank:.0f}", f"{cosine:.3f}".replace("-", "−"))
    words.get_by_role("searchbox").fill("火")
    assert f"火 on the left{size} compounds" in words.locator(".details").text_content()
    words.get_by_role("link", name="火 on the left").click()
    expect(words.locator(".entry")).to_have_count(size + 1)
    assert all(member.startswith("火") for member in ideas(words))


def test_the_latency_figures_speak_in_words_and_milliseconds(study):
    figures = " ".join(study.locator("section", has_text="Latencies").last.locator("figure").all_text_contents())
    assert not re.search(r"1000 /|ln\(|te\(|_family|log_", figures)
    for said in ("Change in reaction time (ms)", "Prediction's cosine and right family size", "Trust leave one out"):
        assert said in figures
    assert "Lower is better" in figures
    assert "笔画" in study.locator("#effects-run-2").text_content()
    expect(study.locator("dd", has_text="Works by analogy").last).to_be_visible()


def test_headings_captions_and_commands_come_from_the_saved_settings(study, studied, cli):
    assert study.locator("h3").all_text_contents()[1:] == [
        "Run 1: reaction time in latencies",
        "Run 2: reaction time in latencies, as logarithms, controlling for log(笔画)",
    ]
    assert ["笔画" in study.locator(f"#aic-run-{run} figcaption").text_content() for run in (1, 2)] == [False, True]
    copy = lexstore.open(shutil.copy(studied.path, studied.path.name))
    evaluation, _, latency = study.locator("details code").all_text_contents()
    for command, table in ((evaluation, "evaluation_runs"), (latency, "latency_runs")):
        assert cli(*shlex.split(command)[1:]).code == 0
        repeated, original = copy.sql(f"SELECT * EXCLUDE (run, created_at) FROM {table} ORDER BY run DESC").rows()[:2]
        assert repeated == original


def test_tables_fit_a_phone_count_in_whole_numbers_and_share_the_charts_names(study):
    study.set_viewport_size(PHONE)
    study.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    aics = study.get_by_role("group", name="Leave one out: the AICs").first.locator("table")
    assert max(row.bounding_box()["height"] for row in aics.locator("tbody tr").all()) < 40
    assert cells(aics)[0][1] in study.locator("#aic-run-1 text").all_text_contents()
    headings, *rows = cells(study.get_by_role("group", name="By length in characters").first.locator("table"))
    columns = dict(zip(headings, zip(*rows, strict=True), strict=True))
    assert all(re.fullmatch(r"[\d,]+", count) for count in columns["Words"])
    assert all(accuracy.endswith("%") for accuracy in columns["Accuracy"])
    drawn = set(study.locator("#accuracy-run-1 text").all_text_contents())
    assert {*columns["Tested on"], "Length in characters", "Accuracy"} <= drawn
    assert study.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
