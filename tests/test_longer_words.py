"""Words of any parts, words that stay, and closed roots."""

from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexstore
from lexstore.vocabulary.choosing import choose
from lexstore.vocabulary.idea import PINNED, Idea
from lexstore.vocabulary.request import Request
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.structure import roots_of

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")


def pool(*rows):
    return pl.DataFrame(rows, {"idea": str, "left_word": str, "right_word": str, "quality": float}, orient="row")


def ideas(**forms):
    return pl.DataFrame({"gloss": list(forms), "form": pl.Series(forms.values(), dtype=pl.String)})


def words(result):
    return dict(result.vocabulary.select("idea", "form").rows())


WEATHER = pool(("rain", "sky", "water", 0.9), ("rainbow", "rain", "bow", 0.8), ("water", "rain", "bow", 0.1))
SPELLED = ideas(sky="sel", water="aku", bow="ark", rain=None, rainbow=None)


def test_any_word_can_be_typed_and_comes_back_from_the_sheet(tiny, tmp_path):
    (file := tmp_path / "typed.csv").write_text(
        "gloss,form,left,right\nsea,mar,,\nfire,ig,,\nhouse,dom,,\nlighthouse,,sea + fire,house\nocean,,sea,sea\n"
        "hearth,,house,fire\nforge,igdo,fire,house\nsmithy,,forge,house\nbeacon,marig,sea,fire\n",
        "utf-8",
    )
    expected = {"lighthouse": "marigdom", "ocean": "marmar", "hearth": "domig", "forge": "igdo", "smithy": "igdodom"}
    for _ in range(2):
        assert words(tiny.search(file, pool=WEATHER, output=file, iterations=1)).items() >= expected.items()
    assert tiny.diff().is_empty()
    rows = tiny.sql("SELECT left_word, right_word, roots FROM vocabulary('default') WHERE idea IN ('sea', 'smithy')")
    assert rows.rows() == [(None, None, None), ("forge", "house", ["fire", "house", "house"])]
    found = words(tiny.search(ideas(fire="ur"), continue_from=True, pin="ocean = sea+sea+sea", iterations=1))
    assert [found[gloss] for gloss in ("beacon", "forge", "ocean")] == ["marur", "igdo", "marmarmar"]


def test_a_compound_is_a_part_only_up_to_max_parts(tiny):
    assert words(tiny.search(SPELLED, pool=WEATHER, name="two", iterations=5))["rainbow"] is None
    assert words(tiny.search(SPELLED, pool=WEATHER, max_parts=3, iterations=5))["rainbow"] == "selakuark"


def test_a_shorter_word_is_preferred_unless_the_longer_is_much_better(tiny):
    for quality, word in ((0.75, "selark"), (0.5, "selakuark")):
        both = pl.concat([WEATHER, pool(("rainbow", "sky", "bow", quality))])
        assert words(tiny.search(SPELLED, pool=both, max_parts=3, name=word, iterations=5))["rainbow"] == word


def test_a_spelled_word_stays_until_it_is_banned_or_revised(tiny):
    rows = pool(("turtle", "shell", "animal", 0.5), ("sea turtle", "sea", "turtle", 1))
    first = ideas(shell="ko", animal="ni", sea="mar", turtle=None)
    tiny.search(first, pool=rows, joiner="-", iterations=5)
    more = {"more_ideas": [["sea turtle"]], "pool": rows, "iterations": 5}
    assert words(tiny.search(first, **more))["turtle"] == "ko-ni"
    assert words(tiny.search(continue_from=1, **more))["turtle"] == "ko-ni"
    assert words(tiny.search(continue_from=1, max_parts=3, **more))["sea turtle"] == "mar-ko-ni"
    assert words(tiny.search(continue_from=1, ban="shell + animal", **more))["turtle"] is None
    revised = tiny.search(continue_from=1, revise=True, stability=0, **more)
    assert revised.compounds["idea"].to_list() == ["sea turtle"]


def test_generated_forms_stay_and_give_way_only_to_the_user(tiny, tmp_path):
    file = tmp_path / "words.csv"
    first = words(tiny.search(ideas(rain=None, sky=None, bow="ark"), pool=WEATHER, phonology="island", iterations=1))
    second = words(tiny.search(["water"], continue_from=True, output=file, iterations=1))
    assert second.items() > first.items()
    sheet = pl.read_csv(file, infer_schema=False)
    third = words(tiny.search(sheet.with_columns(pl.col("form").replace({first["sky"]: None})), iterations=1))
    assert {gloss for gloss in third if third[gloss] != second[gloss]} == {"sky"}
    assert third["sky"]
    revised = words(tiny.search(continue_from=True, revise=True, iterations=5))
    assert revised == third | {"rain": third["sky"] + third["water"]}


def test_a_plain_list_takes_back_its_own_forms_but_not_those_typed_since(tiny):
    def search(listed, **options):
        return words(tiny.search(listed, pool=WEATHER, iterations=1, **options))

    search(ideas(sky="sel", water="aku", rain=None))
    assert search(cleared := ideas(sky="sel", water=None, rain=None)) == {"sky": "sel", "water": None, "rain": None}
    search(ideas(water="wai"), continue_from=True)
    assert search(cleared) == search(cleared) == {"sky": "sel", "water": "wai", "rain": "selwai"}
    assert search(cleared, revise=True)["water"] is None


def test_diff_leads_with_structure_and_sums_up_new_forms(tiny):
    tiny.search(["bow", "rain", "sky", "water"], pool=WEATHER, pin="rain", iterations=1)
    tiny.search(SPELLED, continue_from=True, pin="rain = sky + water", iterations=1)
    changes = tiny.diff(readable=True).select("idea", "change").rows()
    assert changes == [("rain", "now a compound"), ("rainbow", "added"), ("3 ideas", "given a form")]


def test_meanings_may_share_a_form(tiny):
    listed = ideas(water="telo", liquid="telo", cold="lete", ice=None, frost=None)
    rows = pool(("ice", "cold", "water", 0.9), ("frost", "cold", "liquid", 0.8))
    found = words(tiny.search(listed, pool=rows, iterations=5))
    assert (found["ice"], found["frost"]) == ("letetelo", None)


def test_closed_roots_give_every_other_idea_its_best_compound_and_mark_the_poor(tiny):
    rows = pool(("rain", "sky", "water", 0.1), ("rainbow", "rain", "bow", 0.9), ("bow", "sky", "water", 1))
    with pytest.warns(lexstore.LexstoreWarning, match="1 compound is poor"):
        found = tiny.search(SPELLED, pool=rows, closed_roots=True, iterations=5).vocabulary
    assert found["remark"].to_list() == [None, None, None, "poor", "no pair found"]
    assert words(tiny.search(continue_from=True, max_parts=3, iterations=5))["rainbow"] == "selakuark"
    with pytest.raises(lexstore.LexstoreError, match="needs roots"):
        tiny.search(["rain", "sky"], pool=rows, closed_roots=True)


GLOSSES = list("abcdefgh")
TRIPLES = st.permutations(GLOSSES).map(lambda order: tuple(order[:3]))


@settings(max_examples=40)
@given(
    st.dictionaries(TRIPLES, st.floats(0, 1), min_size=5, max_size=40),
    st.integers(2, 5),
    st.booleans(),
    st.integers(2, 4),
)
def test_every_vocabulary_is_legal(rows, max_parts, closed, max_uses):
    listed = [Idea(gloss, status=PINNED if gloss in "abc" else None) for gloss in GLOSSES]
    chosen = Settings(max_parts=max_parts, closed_roots=closed, max_uses=max_uses, iterations=2)
    request = Request("any", None, listed, [], chosen, None, [], "lists")
    found = choose(request, pool(*((*triple, quality) for triple, quality in rows.items())), lambda *_: None).ideas
    roots, parts = roots_of(found), {idea.gloss: idea.parts for idea in found if idea.parts}
    assert all((gloss, *pair) in rows and gloss not in "abc" for gloss, pair in parts.items())
    assert all(len(word) <= max_parts and (not closed or set(word) <= set("abc")) for word in roots.values())
    assert len(set(roots.values())) == len(set(map(frozenset, parts.values()))) == len(parts)
    assert max(Counter(part for pair in parts.values() for part in pair).values(), default=0) <= max_uses
