"""The scorers and the default pool."""

import math
import tomllib

import numpy as np
import polars as pl
import pytest
from pools import default_ideas, scored_pool

import lexstore
from lexstore.errors import LexstoreError
from lexstore.language.word_lists import language
from lexstore.scoring.weights import weights_with
from lexstore.shipped import PACKAGE, json_schema
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
WORDS = ["idea", "left_word", "right_word"]
NO_PRECEDENTS = ["model-written", "dictionaries"]
FLAWED = {
    ("guy", "dude", "man"): "no trait",
    ("fish", "salmon", "trout"): "alike parts",
    ("lemon", "lime", "orange"): "sibling",
    ("hen", "male", "chicken"): "opposite",
    ("freshman", "senior", "class"): "no trait",
    ("cook", "kitchen", "meal"): "no kind",
    ("tree", "bark", "timber"): "rare parts",
}
SOUND = [("ice", "cold", "water"), ("hammer", "nail", "tool"), ("rain", "sky", "water"), ("apple", "red", "fruit")]


def pool(store, ideas, pins=(), **settings):
    """From edges, definitions and vectors alone. test_precedents.py has the rest."""
    settings = {"without": NO_PRECEDENTS} | settings
    pairs = {idea: (left, right) for idea, left, right in pins}
    glosses = dict.fromkeys([*ideas, *(word for pin in pins for word in pin)])
    return scored_pool(store, [Idea(gloss, parts=pairs.get(gloss)) for gloss in glosses], **settings).rows


def parts(rows, idea):
    return {word for pair in rows.filter(idea=idea).select(WORDS[1:]).iter_rows() for word in pair}


def row(rows, idea, left, right):
    return rows.filter(idea=idea, left_word=left, right_word=right).row(0, named=True)


@pytest.fixture
def store_of(tmp_path):
    def build(*edges, **sections):
        rows = [(*edge.split(","), "1")[:4] for edge in edges]
        frame = pl.DataFrame(rows, ["start_word", "relation", "end_word", "weight"], orient="row")
        return lexstore.build(db=tmp_path / "made.duckdb", edges=frame.cast({"weight": float}), **sections)

    return build


@pytest.fixture(scope="module")
def runs():
    return []


@pytest.fixture
def default_run(english, runs):
    if not runs:
        runs.append((english.search(iterations=50), english.sql("FROM candidates")))
    return runs[0]


def test_a_kind_and_a_trait_beat_each_flaw(english):
    rows = pool(english, ["female", *(idea.gloss for idea in default_ideas(english)[:800])], [*FLAWED, *SOUND])
    for words, flaw in FLAWED.items():
        assert flaw in row(rows, *words)["flaws"], words
        assert row(rows, *words)["quality"] < Settings.threshold, words
    assert min(row(rows, *words)["quality"] for words in SOUND) > max(row(rows, *words)["quality"] for words in FLAWED)


def test_the_default_run_makes_hundreds_of_compounds_and_leaves_core_words_alone(default_run):
    result, candidates = default_run
    lists = language("en")
    assert result.vocabulary.height == 3000
    assert result.compounds.height > 350
    assert {"mother", "hand", "eye", "water"} <= set(result.vocabulary["idea"]) - set(candidates["idea"])
    assert not set(result.vocabulary["idea"]) & (lists.offensive | lists.sensitive | lists.function | {"years", "went"})


def test_every_default_candidate_has_its_reasons(default_run):
    _, rows = default_run
    assert rows.select(pl.all_horizontal(pl.col("quality", "share", "shape").is_between(0, 1)).all()).item()
    assert (rows["quality"] <= rows["shape"] + 1e-6).all()
    assert rows["rival"].count() > 0.5 * rows.height
    assert rows.filter(pl.any_horizontal(pl.col(WORDS) == pl.col("rival"))).is_empty()
    assert "hammer IsA tool" in rows["right_link"]


@pytest.mark.parametrize(
    ("idea", "form"),
    [("teacher", "teach"), ("explanation", "explain"), ("laboratory", "lab"), ("happiness", "happy"), ("sell", "sale")],
)
def test_edges_do_not_make_a_part_of_an_ideas_own_word_form(english, idea, form):
    rows = pool(
        english, [idea, form, "person", "school", "room", "science", "feeling", "joy", "reason", "money", "give"]
    )
    assert parts(rows, idea)
    assert form not in parts(rows, idea)


@pytest.mark.parametrize("scorer", ["guess", "wordgen"])
def test_denials_opposites_and_word_forms_give_no_part(store_of, scorer):
    barred = {"NotIsA": "duck", "NotDesires": "fox", "Antonym": "rooster", "DistinctFrom": "goose", "FormOf": "hens"}
    edges = [f"hen,{relation},{word}" for relation, word in barred.items()]
    words = ["hen", "chicken", "female", "wolf", *barred.values()]
    near = np.random.default_rng(0).uniform(0.1, 1, (len(words), 40)).astype(np.float32) ** 8
    store = store_of(
        *edges,
        *("hen,IsA,chicken", "hen,HasProperty,female", "hen,RelatedTo,rooster", "hen,RelatedTo,wolf,-1"),
        vectors=pl.DataFrame({"word": words, "vector": near}),
    )
    assert parts(pool(store, words, scorer=scorer), "hen") == {"chicken", "female"}


def test_a_denied_kind_can_still_be_a_trait(store_of):
    store = store_of("month,NotIsA,year", "month,PartOf,year,3", "month,IsA,unit")
    assert pool(store, ["month", "year", "unit"]).filter(idea="month").select(WORDS).rows() == [
        ("month", "year", "unit")
    ]


def test_parts_come_from_phrases_and_definitions(store_of):
    senses = {"word": ["month", "desert"], "definition": ["one of the divisions of a year", "land without any water"]}
    store = store_of("onion,IsA,smelly vegetable", "desert,HasA,sand", definitions=pl.DataFrame(senses))
    rows = pool(store, ["onion", "smelly", "vegetable", "month", "division", "year", "desert", "land", "water", "sand"])
    assert row(rows, "onion", "smelly", "vegetable")["left_link"] == "onion IsA smelly vegetable"
    assert row(rows, "month", "year", "division")["right_link"] == "month: one of the divisions of a year"
    assert parts(rows, "desert") == {"sand", "land"}


def test_a_rival_takes_from_the_share_and_is_named(store_of):
    store = store_of("onion,IsA,vegetable", "onion,Causes,tear", "leek,IsA,vegetable", "leek,Causes,tear")
    alone, rivalled = (
        row(pool(store, ["onion", "tear", "vegetable", *more]), "onion", "tear", "vegetable") for more in ([], ["leek"])
    )
    assert (alone["rival"], rivalled["rival"]) == (None, "leek")
    assert alone["share"] == pytest.approx(1, abs=0.1)
    assert rivalled["share"] == pytest.approx(0.5, abs=0.1)
    assert rivalled["quality"] < alone["quality"]


def test_the_head_is_on_the_side_asked_for(tiny):
    right, left = (pool(tiny, ["sunflower", "sun", "flower"], head=side) for side in ("right", "left"))
    assert row(right, "sunflower", "sun", "flower")["quality"] == row(left, "sunflower", "flower", "sun")["quality"]


def test_core_words_stay_roots_unless_the_user_says_otherwise(store_of):
    kept = ["mother", "we", "seven", "with", "slut"]
    store = store_of(*(f"{idea},{edge}" for idea in [*kept, "aunt"] for edge in ("IsA,parent", "HasProperty,female")))
    ideas = [*kept, "aunt", "parent", "female"]
    rows = pool(store, ideas)
    assert "aunt" in rows["idea"]
    assert not set(kept) & set(rows["idea"])
    assert not {"we", "with", "slut"} & parts(rows, "parent")
    asked = pl.DataFrame({"gloss": ["mother", "parent", "female"], "status": ["compound", None, None]})
    assert store.search(asked).compounds.select(WORDS).rows() == [("mother", "female", "parent")]


def test_near_vectors_serve_only_where_little_else_is_known(english, mandarin):
    rows = pool(english, ["onion", "vegetable", "food", "cry", "layer", "celery", "parsley"])
    assert rows.filter(idea="onion").select(pl.col("left_link", "right_link").null_count()).row(0) == (0, 0)
    rows = pool(mandarin, ["猫", "老虎", "狮子", "动物", "火山", "火", "山"])
    assert rows.filter(idea="猫")["left_link"].is_null().all()
    assert parts(rows, "猫") >= {"老虎", "动物"}
    assert rows.filter(idea="火山").select(WORDS).row(0) == ("火山", "火", "山")


def test_a_store_without_vectors_or_with_very_few_dimensions_still_makes_compounds(store_of, tiny):
    store = store_of("onion,IsA,vegetable", "onion,Causes,tear")
    assert store.search(["onion", "tear", "vegetable"], without=NO_PRECEDENTS).compounds.select(WORDS).rows() == [
        ("onion", "tear", "vegetable")
    ]
    assert ("sunflower", "sun", "flower") in tiny.search().compounds.select(WORDS).rows()


def test_the_settings_change_the_scores(tiny):
    def quality(**settings):
        return pool(tiny, ["sunflower", "sun", "flower"], **settings).filter(idea="sunflower")["quality"].item()

    assert quality(weights={"pair_bias": -15}) < quality()
    assert quality(weights={"no_trait": 1}) < quality(weights={"no_trait": 0})
    assert quality(relations={"IsA": {"role": "trait"}}) < quality()
    assert quality(relations={"Desires": {"strength": 50}}) > quality()


def test_the_schema_describes_and_accepts_every_default():
    defaults = tomllib.loads((PACKAGE / "scoring" / "relations.toml").read_text("utf-8")) | {
        "weights": weights_with({})
    }
    assert Settings.checked(defaults).weights == defaults["weights"]
    assert set(json_schema("search-settings")["properties"]["weights"]["properties"]) <= set(defaults["weights"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"weights": {"siblings": 0.5}}, "Did you mean 'sibling'"),
        ({"weights": {"sibling": 1.5}}, "weights.sibling"),
        ({"weights": {"head_link": math.nan}}, "weights.head_link, nan is not a finite number"),
        ({"relations": {"IsA": {"strength": math.nan}}}, "relations.IsA.strength"),
        ({"relations": {"IsA": {"role": "boss"}}}, "relations.IsA.role"),
        ({"stability": math.inf}, "stability"),
        ({"seconds": np.float32("nan")}, "seconds"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, cause):
    with pytest.raises(LexstoreError, match=cause):
        Settings.checked(settings)


@pytest.mark.parametrize("extreme", [-100, 100])
def test_extreme_weights_still_give_qualities_from_0_to_1(tiny, extreme):
    weights = dict.fromkeys(["head_link", "modifier_cosine", "pair_bias", "pair_share", "root_below"], extreme)
    rows = pool(tiny, ["rain", "moon", "light"], [("sunflower", "sun", "flower")], weights=weights)
    assert rows["quality"].is_between(0, 1).all()


def test_the_wordgen_scorer_is_its_formula(tiny):
    rows = pool(tiny, [], [("rainbow", "rain", "light")], scorer="wordgen")
    cosine = "array_cosine_similarity(vec('rainbow'), vec(?))"
    cosines = tiny.sql(f"SELECT greatest({cosine}, 0) + greatest({cosine}, 0)", ["rain", "light"]).item()
    related_to, made_of = 0.6, 1.0
    expected = (cosines + (related_to + made_of) / 2) / 3
    assert row(rows, "rainbow", "rain", "light")["quality"] == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("model", ["cam", "caoss"])
def test_a_composition_scorer_gives_the_ideas_share_of_its_models_prediction(english, model):
    rivals = ["library", "school", "office", "kitchen"]
    scored = row(pool(english, rivals, [("library", "book", "house")], scorer=model), "library", "book", "house")
    predicted = english.sql(f"SELECT {model}('book', 'house')").item().to_numpy()
    odds = np.exp([30 * np.corrcoef(predicted, english.sql("SELECT vec(?)", [one]).item())[0, 1] for one in rivals])
    assert scored["quality"] == pytest.approx(odds[0] / odds.sum(), rel=1e-2)
    assert scored["rival"] == rivals[1 + odds[1:].argmax()]


def test_a_composition_scorer_needs_compounds(store_of):
    with pytest.raises(LexstoreError, match="learns from precedents or compounds"):
        pool(store_of("onion,IsA,vegetable"), ["onion", "vegetable"], scorer="cam")


def test_the_pool_does_not_depend_on_the_order_of_the_stores_rows(english):
    ideas = ["apple", "red", "fruit", "tree", "wine", "grape", "drink", "sweet", "juice", "honey", "bee", "insect"]
    before = pool(english, ideas)
    english.sql("CREATE OR REPLACE TABLE edges AS FROM edges ORDER BY hash(end_word, start_word)", write=True)
    assert before.height > 50
    assert before.equals(pool(english, ideas))


def test_wordgens_ideas_get_candidates_and_basic_parts(full_english, data):
    compounds = full_english.search(data / "en/wordgen-ideas.txt", compounds=746).compounds
    assert full_english.sql("SELECT count(DISTINCT idea) FROM candidates").item() >= 0.85 * 3000
    frequency = dict(full_english.sql("SELECT word, frequency FROM entries").iter_rows())
    counts = [[frequency.get(word, 0) for word in words] for words in compounds.select(WORDS).iter_rows()]
    assert len(counts) == 746
    assert np.mean([math.sqrt(left * right) > idea for idea, left, right in counts]) >= 0.85


def test_on_a_short_list_a_description_is_enough(english):
    ideas = [
        "onion",
        "cry",
        "vegetable",
        "library",
        "book",
        "building",
        "calf",
        "young",
        "cow",
        "person",
        "food",
        "water",
        "house",
        "land",
        "dry",
        "desert",
    ]

    def compounds(**weights):
        return set(
            english.search(ideas, weights=weights, without=NO_PRECEDENTS)
            .compounds.select("idea", "left_word", "right_word")
            .rows()
        )

    assert {("onion", "cry", "vegetable"), ("calf", "young", "cow")} <= compounds()
    assert ("onion", "cry", "vegetable") not in compounds(elimination=0, description=0)


class ByVectors:
    def score(self, candidates):
        return -np.abs(candidates["left_vector"].to_numpy() - candidates["idea_vector"].to_numpy()).sum(axis=1)


def test_a_scorer_of_ones_own_decides_and_is_not_silently_replaced(tiny):
    def only_rain(candidates):
        return np.where((candidates["left_word"] == "rain") | (candidates["right_word"] == "rain"), 0.9, np.nan)

    compounds = tiny.search(scorer=only_rain).compounds
    assert set(compounds["quality"]) == {0.9}
    assert all("rain" in parts for parts in compounds["parts"])
    with pytest.raises(LexstoreError, match="your own only_rain"):
        tiny.search(continue_from=True)
    best = tiny.suggest("sunflower", scorer=ByVectors()).pairs.row(0, named=True)
    distance = tiny.sql("SELECT vec('sunflower'), vec(?)", [best["left_word"]]).row(0)
    assert best["quality"] == pytest.approx(-np.abs(np.subtract(*distance)).sum())
    with pytest.raises(LexstoreError, match="one finite number"):
        tiny.search(scorer=lambda candidates: [1.0, 2.0], name="other")


def test_the_pool_is_the_same_however_the_definitions_are_tagged(english):
    ideas = ["nut", "hard", "see", "seed", "shell", "fruit", "tree", "eye", "tear", "water"]
    before = pool(english, ideas)
    penn = "CASE pos WHEN 'noun' THEN 'NN' WHEN 'verb' THEN 'VB' WHEN 'adjective' THEN 'JJ' ELSE pos END"
    english.sql(f"UPDATE definitions SET pos = {penn}", write=True)
    assert english.sql("SELECT count(*) FROM definitions WHERE pos = 'NN'").item() > 100
    assert before.height > 10
    assert before.equals(pool(english, ideas))
