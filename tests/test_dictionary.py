"""The dictionary as LIFT, and as a page in headless Chromium."""

import re
import shutil
from collections import Counter
from pathlib import Path
from uuid import UUID
from xml.etree import ElementTree

import polars as pl
import pytest
from conftest import TINY
from playwright.sync_api import sync_playwright
from python_calamine import CalamineWorkbook

import lexstore
from lexstore.report.dictionary.alphabet import Alphabet

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")

MARKUP = "</script><img src=x>{{7*7}}&amp;"
IDEAS = pl.DataFrame(
    [
        ("the sky", "shela", "What is overhead", "ʃela", "SECRET one"),
        ("water", "akva", None, None, None),
        ("liquid", "akva", None, None, "SECRET two"),
        ("to cry", "sun", None, None, None),
        ("mountain or hill", "tor", None, None, None),
        ("bow (weapon)", "ki", None, None, None),
        (MARKUP, '"><b>ʃ #%', MARKUP + "\x0b", None, None),
        ("rain", "shelva", None, None, None),
        ("rainbow", None, None, None, None),
        ("tower", "tor", None, None, None),
        *((f"item {number}", None, "A thing. " * 8, None, None) for number in range(40)),
    ],
    ["gloss", "form", "Definition", "IPA", "notes"],
    orient="row",
)
PINS = ["rain = the sky + water", "rainbow = rain + bow (weapon)", "tower = mountain or hill + mountain or hill"]
PHONOLOGY = {"syllables": ["CV"], "classes": {"C": "m n l p", "V": "a i u"}, "alphabet": "t sh s k a"}
POOL = pl.DataFrame({"idea": ["rain"], "left_word": ["the sky"], "right_word": ["water"], "quality": [0.9]})

# For each element that we write, lift-0.13.rng's required attributes, optional attributes and children.
# A child with ? may come once.
GRAMMAR = {
    "lift": ("version", "producer", "entry"),
    "entry": ("", "id guid order dateModified", "lexical-unit? trait field pronunciation relation sense"),
    "sense": ("", "id order", "grammatical-info? gloss definition? note example reversal"),
    "relation": ("type ref", "order", "trait"),
    "trait": ("name value", "", ""),
    "grammatical-info": ("value", "", ""),
    "field": ("type", "", "form"),
    "text": ("", "", ""),
    **dict.fromkeys(["form", "gloss"], ("lang", "", "text?")),
    **dict.fromkeys(["note", "reversal"], ("", "type", "form")),
    **dict.fromkeys(["lexical-unit", "definition", "pronunciation", "example"], ("", "", "form")),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = lexstore.build(TINY / "manifest.toml", tmp_path_factory.mktemp("dictionary") / "store.duckdb")
    store.search(IDEAS, pool=POOL, name="partly", pin=PINS, iterations=20)
    store.search(["the sky", "water", "rain"], pool=POOL, name="unspelled", iterations=20)
    store.search(IDEAS, pool=POOL, name="Shel'an", pin=PINS, phonology=PHONOLOGY, iterations=20)
    return store


@pytest.fixture
def export(cli, store):
    def run(output, *more):
        ran = cli("export", "--db", store.path, "--output", output, *more)
        assert ran.code == 0, ran.err
        return Path(output).read_text("utf-8")

    return run


@pytest.mark.parametrize(
    ("alphabet", "words"),
    [
        (Alphabet(order=["u", "a", "t", "ng", "n"]), "ua uta at tu nga nu na ba za"),
        (Alphabet(["s", "sh", "t", "a", "á"]), "at az ás ba sa sz sha Shu ta"),
        (Alphabet(), "-a ab Ác a-d e éa eb 火"),
        (Alphabet(order=["q", "Q", "'", "a"]), "qa Qa 'a a'a aa"),
    ],
)
def test_words_come_in_the_alphabets_order(alphabet, words):
    assert sorted(set(words.split()), key=alphabet.key) == words.split()


@pytest.mark.parametrize("output", ["words.html", "words.lift"])
def test_only_the_chosen_columns_are_in_the_file(export, output):
    def shown(*options):
        text = export(output, *options)
        return [cell for cell in ("What is overhead", "ʃela", "SECRET") if cell in text]

    assert shown() == ["What is overhead"]
    assert shown("--columns", "ipa, definition") == ["What is overhead", "ʃela"]
    assert shown("--columns", "notes") == ["SECRET"]
    assert shown("--columns", "") == []


def test_what_cannot_be_a_dictionary_is_refused_or_counted(cli, store):
    def run(*options):
        return cli("export", "--db", store.path, "--output", *options)

    run("a.html", "--columns", "note").refused("Did you mean 'notes'")
    run("a.csv", "--columns", "IPA").refused("would have every column")
    run("a.lift", "unspelled").refused("no headwords", "--phonology")
    assert not list(Path().iterdir())
    assert "40 ideas have no form" in run("a.html", "partly").err


def test_lift_keeps_to_its_grammar_and_links_compounds_to_their_parts(export):
    lift = ElementTree.fromstring(export("words.lift", "--columns", "definition,IPA,notes"))
    assert lift.get("version") == "0.13"
    for element in lift.iter():
        required, optional, children = (set(names.split()) for names in GRAMMAR[element.tag])
        assert required <= set(element.keys()) <= required | optional
        for tag, count in Counter(child.tag for child in element).items():
            assert tag in children or (f"{tag}?" in children and count == 1)
    by_id = {entry.get("id"): entry for entry in lift}
    assert len(by_id) == len(lift) == 49
    assert all(UUID(name.rpartition("_")[2]) == UUID(entry.get("guid")) for name, entry in by_id.items())

    by_gloss = {gloss.text: entry for entry in lift for gloss in entry.findall("sense/gloss/text")}
    assert by_gloss["water"] is by_gloss["liquid"]
    assert [by_gloss[gloss].get("order") for gloss in ("mountain or hill", "tower", "rain")] == ["1", "2", None]
    relations = by_gloss["rainbow"].findall("relation[@type='_component-lexeme']")
    assert [(link.get("order"), by_id[link.get("ref")]) for link in relations] == [
        ("0", by_gloss["rain"]),
        ("1", by_gloss["bow (weapon)"]),
    ]
    assert all(link.find("trait[@name='complex-form-type']").get("value") == "Compound" for link in relations)
    assert by_gloss["rainbow"].findtext("lexical-unit/form[@lang='qaa-x-shelan']/text") == "shelvaki"
    assert by_gloss["to cry"].find("sense/grammatical-info").get("value") == "Verb"
    assert by_gloss["the sky"].findtext("pronunciation/form/text") == "ʃela"
    assert by_gloss[MARKUP].findtext("sense/definition/form/text").startswith(MARKUP)


def test_lift_names_an_entry_alike_in_every_version(store, tmp_path):
    copy = lexstore.open(shutil.copy(store.path, tmp_path / "copy.duckdb"))
    copy.search(["moon"], continue_from=True, pool=POOL, new_form="item 1", iterations=20)
    guids = []
    for version in (1, 2):
        copy.export(None, tmp_path / f"{version}.lift", version)
        guids.append({entry.get("guid") for entry in ElementTree.parse(tmp_path / f"{version}.lift").getroot()})
    assert guids[0] < guids[1]


def test_glosses_are_read_and_tagged_in_their_own_language(english, tmp_path):
    english.search(["der Hund", "das Haus"], gloss_language="de", phonology="island", output=tmp_path / "de.lift")
    reversals = ElementTree.parse(tmp_path / "de.lift").findall("entry/sense/reversal/form[@lang='de']/text")
    assert {text.text for text in reversals} == {"Hund", "Haus"}


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, store, tmp_path):
    """Also fails the test on a console error or a request."""
    store.export(None, output := tmp_path / "words.html")
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(output.as_uri())
    yield page
    page.close()
    assert (complaints, requests) == ([], [output.as_uri()])


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def test_the_page_has_entries_in_order_with_their_etymologies_and_families(page):
    assert page.title() == "Shel'an"
    assert texts(page, "dfn")[:8] == ["tor1", "tor2", "shela", "shelva", "shelvaki", "sun", "ki", "akva"]
    assert texts(page, "#words h2")[:5] == ["t", "sh", "s", "k", "a"]
    assert texts(page, "#w-shela p") == ["shela noun the sky: What is overhead", "In shelva rain, shelvaki rainbow"]
    assert texts(page, "#w-akva .meaning") == ["akva 1 water 2 liquid"]
    assert texts(page, "#w-shelvaki .etymology") == [
        "From shelva rain + ki bow (weapon); roots shela the sky + akva water + ki bow (weapon)"
    ]
    assert {"cry verb sun", "hill tor1", "mountain tor1", "bow (weapon) ki"} <= set(texts(page, "#index li"))
    assert MARKUP in texts(page, ".gloss")
    assert page.locator("img, b:not(.number)").count() == 0
    dead = "[...document.links].filter((link) => !document.getElementById(link.hash.slice(1))).length"
    assert page.evaluate(dead) == 0


def test_a_search_narrows_the_page_and_a_link_still_leads_to_its_entry(page):
    page.get_by_role("searchbox").fill("RAINBOW")
    assert texts(page, "dfn:visible") == ["shelvaki"]
    assert texts(page, "[role=status]") == ["1 word found"]
    page.locator("#w-shelvaki").get_by_role("link", name="akva").click()
    assert texts(page, ":target dfn") == ["akva"]
    bar, entry = (page.locator(selector).bounding_box() for selector in ("nav", ":target"))
    assert bar["y"] + bar["height"] <= entry["y"] < page.viewport_size["height"]


def test_the_page_fits_a_phone_and_prints_in_two_columns(page):
    def columns():
        return len(
            set(page.locator("dfn").evaluate_all("(all) => all.map((word) => Math.round(word.getClientRects()[0].x))"))
        )

    page.set_viewport_size({"width": 320, "height": 600})
    assert (page.evaluate("document.documentElement.scrollWidth"), columns()) == (320, 1)
    page.emulate_media(media="print")
    assert columns() == 2
    assert not page.locator("nav").is_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) in (2, 3)


def test_a_model_written_pair_is_marked_in_every_file_for_as_long_as_the_word_stays(english, tmp_path):
    book = tmp_path / "mine.xlsx"
    pl.DataFrame({"gloss": ["book", "house", "library"], "form": ["bu", "dom", None]}).write_excel(book)
    english.search(book, output=book, iterations=20)
    assert "model-written" in str(CalamineWorkbook.from_path(book).get_sheet_by_index(0).to_python()[-1])
    with pytest.warns(lexstore.LexstoreWarning, match="1 spelled word keeps a model-written pair"):
        english.search(continue_from=True, without=["model-written"], iterations=20)
    marks = {"html": "† A model-written", "lift": "Model-written:", "csv": "model-written"}
    for suffix, mark in marks.items():
        english.export(None, file := tmp_path / f"words.{suffix}")
        assert mark in file.read_text("utf-8")
    pinned = english.search(continue_from=True, pin="library = house + house", iterations=20)
    assert pinned.compounds["precedents"].item() is None
    english.export(None, file := tmp_path / "words.html")
    assert "†" not in file.read_text("utf-8")
