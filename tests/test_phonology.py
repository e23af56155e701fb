"""Phonologies through the commands."""

import json
from pathlib import Path

import polars as pl
import pytest

from lexstore import LexstoreError
from lexstore.vocabulary.phonology import PRESETS, Phonology, read_phonology

SOUNDS = 'syllables = ["CV", "CVn"]\nclasses = { C = "t k n m s l p", V = "a i u" }\n'
IDEAS = "gloss,form\nsky,tan\nwater,pelo\nfire,\nhouse,\nrain,\nsteam,\n"
POOL = "idea,left_word,right_word,quality\nrain,sky,water,0.9\nsteam,fire,water,0.8\n"
SEARCH = ("search", "--iterations", "20", "--format", "json")
FIRST = (*SEARCH, "--ideas", "ideas.csv", "--pool", "pool.csv")


@pytest.fixture
def search(cli, tiny):
    Path("ideas.csv").write_text(IDEAS, "utf-8")
    Path("pool.csv").write_text(POOL, "utf-8")

    def run(phonology, *more):
        Path("sounds.toml").write_text(phonology, "utf-8")
        return cli(*FIRST, "--phonology", "sounds.toml", *more)

    return run


def words(ran):
    return {row["idea"]: row["form"] for row in ran.rows}


def test_own_forms_win_and_the_phonology_is_inherited_without_its_file(search, cli, tiny):
    first = words(search(SOUNDS + 'junctions = [["np", "mp"]]'))
    assert (first["sky"], first["water"], first["rain"]) == ("tan", "pelo", "tampelo")
    assert len(set(first.values()) - {None}) == 6
    Path("sounds.toml").unlink()
    Path("more.txt").write_text("moon\nstar\n", "utf-8")
    second = words(cli(*SEARCH, "--continue", "--ideas", "more.txt"))
    assert first.items() < second.items()
    assert second["moon"] and second["star"]
    assert json.loads(tiny.versions()["settings"][-1])["phonology"]["junctions"] == [["np", "mp"]]


def test_another_form_changes_one_root_and_its_compounds_and_never_comes_back(search, cli):
    history = [words(search(SOUNDS))]
    history += [words(cli(*SEARCH, "--continue", "--new-form", "fire")) for _ in range(3)]
    assert len({version["fire"] for version in history}) == 4
    assert {idea for idea in history[0] if history[0][idea] != history[1][idea]} == {"fire", "steam"}
    cli(*SEARCH, "--continue", "--new-form", "fire", "--reset", "phonology").refused("--new-form needs --phonology")


def test_a_new_phonology_replaces_the_old_whole_and_its_forms_only_in_a_revision(search, cli):
    first = words(search(SOUNDS + 'junctions = [["np", "mp"]]'))
    other = 'syllables = ["CV"]\nclasses = { C = "b d g", V = "e o" }'
    kept = search(other, "--continue")
    assert "2 generated forms do not fit" in kept.err
    assert (words(kept)["fire"], words(kept)["rain"]) == (first["fire"], "tanpelo")
    revised = words(cli(*SEARCH, "--continue", "--revise"))
    assert set(revised["fire"] + revised["house"]) <= set("bdgeo")
    assert revised["sky"] == "tan"


def test_generated_forms_come_back_from_a_sheet_as_generated(search, cli):
    first = words(search(SOUNDS, "--output", "sheet.csv"))
    sheet = Path("sheet.csv")
    sheet.write_text(sheet.read_text("utf-8").replace("tanpelo", "tapelo"), "utf-8")
    second = words(cli(*SEARCH, "--ideas", sheet, "--new-form", "house"))
    assert {idea for idea in first if first[idea] != second[idea]} == {"rain", "house"}
    assert second["rain"] == "tapelo"


def test_a_pair_whose_word_is_forbidden_is_avoided_unless_it_is_pinned(search):
    phonology = SOUNDS + 'forbid = ["np", "lo"]'
    rows = {row["idea"]: row for row in search(phonology).rows}
    assert (rows["rain"]["left_word"], rows["steam"]["left_word"]) == (None, "fire")
    assert "1 compound has what the phonology forbids" in search(phonology, "--pin", "rain = sky + water").err


def test_a_longer_word_that_could_be_misread_is_avoided(tiny):
    ideas = pl.DataFrame({"gloss": [*"abcd", "ab", "abc"], "form": ["ka", "mi", "lo", "milo", None, None]})
    pool = pl.DataFrame(
        [("ab", "a", "b", 0.9), ("abc", "ab", "c", 0.9)], ["idea", "left_word", "right_word", "quality"], orient="row"
    )
    for given, compounds in ((ideas, ["kami"]), (ideas.filter(pl.col("gloss") != "d"), ["kami", "kamilo"])):
        result = tiny.search(given, name=compounds[-1], pool=pool, max_parts=3, iterations=20)
        assert result.compounds["form"].to_list() == compounds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('syllables = ["CV"]', "'classes' is a required"),
        (SOUNDS + 'forbidden = ["a"]', "Did you mean 'forbid'"),
        (SOUNDS.replace("CVn", "CVN"), "names a class N"),
        (SOUNDS.replace("CVn", "C(Vn"), "brackets"),
        (SOUNDS.replace("a i u", "a, i, u"), "spaces between"),
        (SOUNDS.replace("V =", "vowels ="), "one capital letter"),
        (SOUNDS + "min_syllables = 3\nmax_syllables = 2", "more than max_syllables"),
        (SOUNDS + 'junctions = [["n", "m"]]', "both sides"),
        (SOUNDS + 'junctions = [["VV", "V"]]', "Classes do not work here"),
        ('syllables = ["V"]\n[classes]\nV = "a"\nforbid = ["aa"]', "move forbid above"),
        (SOUNDS + 'forbid = ["(a"]', "'(a' is not a regular expression"),
        (SOUNDS + 'forbid = ["(?R)"]', "not a regular expression"),
        (SOUNDS + 'forbid = ["[CV]a"]', "square brackets"),
        (SOUNDS + 'forbid = ["((((a{99}){99}){99}){99}){99}"]', "repeat counts"),
        (SOUNDS + r"""forbid = ['(.?){25}(.?){25}\1\2[^a-z]']""", "takes too long"),
        (SOUNDS + 'forbid = ["."]', "Only 0 could be used"),
    ],
)
def test_a_faulty_phonology_is_refused_with_its_cause_and_nothing_is_saved(search, tiny, text, cause):
    search(text).refused(cause)
    assert tiny.versions().is_empty()


def test_a_pattern_that_is_a_little_slow_for_each_word_is_refused_too():
    slow = r"(.?){7}(.?){7}\1\2[^a-z]"
    forbidden = Phonology({"syllables": ["V"], "classes": {"V": "a"}, "forbid": ["x", slow, "y"]}).forbidden
    with pytest.raises(LexstoreError, match=r"\{7\}.* takes too long"):
        for _ in range(100_000):
            forbidden.first_match("tanapelo")


def test_no_form_happens_to_be_a_sensitive_word(english):
    sounds = {"syllables": ["naCi"], "classes": {"C": "z z z z m"}, "max_syllables": 1}
    assert english.search(["shoe"], phonology=sounds).vocabulary["form"].to_list() == ["nami"]
    with pytest.raises(LexstoreError, match="Only 1 could be used"):
        english.search(["shoe", "dog"], name="two", phonology=sounds)


def test_a_name_that_is_no_file_lists_the_presets(cli, tiny):
    cli("search", "--phonology", "iland").refused("Did you mean 'island'", "woodland, steppe")


def test_a_phonology_may_be_a_mapping_or_be_named_in_a_settings_file(search, cli, tiny):
    from_file = words(search(SOUNDS))
    Path("folder").mkdir()
    Path("sounds.toml").rename("folder/sounds.toml")
    Path("folder/settings.toml").write_text('phonology = "sounds.toml"', "utf-8")
    assert words(cli(*FIRST, "--name", "second", "--settings", "folder/settings.toml")) == from_file
    content = read_phonology("folder/sounds.toml")
    result = tiny.search("ideas.csv", name="third", pool="pool.csv", phonology=content, iterations=20)
    assert dict(result.vocabulary.select("idea", "form").rows()) == from_file


def test_optional_pieces_classes_in_patterns_and_sounds_of_several_letters():
    content = {"syllables": ["(C)V(ng)"], "classes": {"C": "sh t", "V": "a e\u0301"}, "forbid": ["VV", r"(C)V\1"]}
    phonology = Phonology(read_phonology(content))
    assert all(map(phonology.allows, ["a", "sha", "\u00e9ng", "tangsha"]))
    assert not any(map(phonology.allows, ["sa", "taa", "shasha", "tan", "angangangangang"]))
    assert phonology.split("shat") == ["sh", "a", "t"]


@pytest.mark.parametrize("preset", [None, *PRESETS])
def test_init_writes_a_phonology_that_works_and_never_overwrites(cli, preset):
    assert cli("init", "--phonology", "mine.toml", *(["--preset", preset] if preset else [])).code == 0
    assert not Path("lexstore.toml").exists()
    content = read_phonology("mine.toml")
    assert content == read_phonology(preset) if preset else ["np", "mp"] in content["junctions"]
    cli("init", "--phonology", "mine.toml").refused("exists already")


@pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
def test_a_concept_list_is_spelled_whole_and_its_words_stay(english, data):
    ideas = pl.read_csv(data / "en" / "Haspelmath-2009-1460.tsv", separator="\t", quote_char=None)["ENGLISH"].to_list()
    first = english.search(ideas[:-40], phonology="island", iterations=50).vocabulary
    second = english.search(ideas[-40:], continue_from=True, iterations=50).vocabulary
    assert second.select("idea", "form").head(first.height).equals(first.select("idea", "form"))
    assert second["form"].drop_nulls().n_unique() == second.height == 1460
    assert not any(map(Phonology(read_phonology("island")).forbidden.first_match, second["form"]))
