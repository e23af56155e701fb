"""Spelling and generated forms, checked against plain enumeration."""

import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise, product
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lexstore import LexstoreError
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.new_forms import IdeaUsage, with_generated_forms
from lexstore.vocabulary.phonology import PRESETS, Phonology, read_phonology
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.spelling import Spelling

SMALL = {"syllables": ["CV", "CVn"], "classes": {"C": "t k n m s l p", "V": "a i u"}, "forbid": ["ti", "nn"]}
TIGHT = {"syllables": ["CV"], "classes": {"C": "t k n m s", "V": "a i u"}, "max_syllables": 2}


def texts(letters, least, most):
    return st.text(letters, min_size=least, max_size=most)


def roots(count):
    return [Idea(f"root {number}") for number in range(count)]


def generated(ideas, phonology, vectors=None, offensive=(), **options):
    usage = IdeaUsage([idea.gloss for idea in ideas], vectors or {}, offensive)
    return with_generated_forms(ideas, Settings(phonology=phonology, **options), usage)


def one_sound_apart(one, other):
    short, long = sorted((one, other), key=len)
    if len(short) == len(long):
        return sum(a != b for a, b in zip(short, long, strict=True)) == 1
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


@pytest.mark.parametrize(
    ("forms", "joiner", "junctions", "word"),
    [
        (["tan", "pelo"], "", [("np", "mp")], "tampelo"),
        (["kanpa", "anpo"], "", [("np", "mp"), ("aa", "a")], "kanpanpo"),
        (["tan", "pelo"], "-", [("np", "mp")], "tan-pelo"),
        (["sela", "akva"], "o", [("ao", "o"), ("oa", "wa")], "selwakva"),
        (["tan", "pelo"], "", [("np", "mp"), ("mp", "mb")], "tambelo"),
        (["tan", "pelo"], "", [("mp", "mb"), ("np", "mp")], "tampelo"),
        (["tan", "pelo"], "", [("np", "mp"), ("pe", "fe")], "tampelo"),
        (["tan", "pan", "pu"], "", [("np", "mp")], "tampampu"),
    ],
)
def test_junctions_apply_in_order_and_only_where_parts_meet(forms, joiner, junctions, word):
    assert Spelling(joiner, junctions).spell(forms) == word


@settings(max_examples=200)
@given(
    st.sets(texts("abn", 1, 3), min_size=2, max_size=5),
    st.sampled_from(["", "", "-", "a"]),
    st.lists(st.tuples(texts("abn", 2, 3), texts("abn", 1, 3)), max_size=3),
)
def test_every_way_to_spell_a_word_is_found(forms, joiner, junctions):
    spelling, ways = Spelling(joiner, junctions), defaultdict(set)
    for count in (1, 2, 3):
        for split in product(sorted(forms), repeat=count):
            if all(spelling.spell(split[:cut]) != spelling.spell(split[: cut + 1]) for cut in range(1, count)):
                ways[spelling.spell(split)].add(split)
    for word, splits in sorted(ways.items())[:: len(ways) // 12 + 1]:
        found = list(spelling.splits(word, forms))
        assert all(spelling.spell(split) == word for split in found)
        assert splits <= set(found)


@st.composite
def languages(draw):
    """A crowded phonology, and two lists of ideas of which the second adds to the first."""
    junctions = st.sampled_from([["aa", "a"], ["ai", "e"], ["np", "mp"], ["nn", "n"], ["nk", "k"], ["ia", "iya"]])
    phonology = {
        "syllables": draw(st.sampled_from([["CV"], ["CV", "V"], ["(C)V(n)"], ["CV", "VC"]])),
        "classes": {"C": "k n p ng", "V": "a i e"},
        "junctions": draw(st.lists(junctions, max_size=4)),
        "max_syllables": draw(st.integers(2, 3)),
    }
    random = Random(draw(st.integers(0, 10_000)))
    lists, ideas = [], [Idea("sea", form="pika"), Idea("lake", form="pika")]
    for _ in range(2):
        added = [Idea(f"root {len(ideas) + number}") for number in range(7)]
        for number in range(8):
            pool = [idea for idea in ideas + added if idea.gloss != "lake" and len(idea.parts or ()) < 3]
            parts = tuple(idea.gloss for idea in random.choices(pool, k=random.choice([2, 2, 3])))
            added.append(Idea(f"word {len(ideas) + number}", parts=parts))
        lists.append(added)
        ideas = ideas + added
    return ideas[:2] + lists[0], lists[1], {"phonology": phonology, "joiner": draw(st.sampled_from(["", "", "-", "a"]))}


@settings(max_examples=60)
@given(languages())
def test_no_new_form_lets_a_word_split_in_two_ways_also_after_ideas_are_added(language):
    first, more, options = language
    ideas, earlier = [], {}
    for added in (first, more):
        before = Forms(ideas + added, Settings(**options))
        excused = {gloss for gloss, parts in before.parts.items() if before.is_ambiguous(before.stems_of(parts))}
        try:
            ideas = generated(ideas + added, **options)
        except LexstoreError:
            assume(False)
        forms = Forms(ideas, Settings(**options))
        assert len(forms.words) == len(ideas)
        assert earlier.items() <= forms.words.items()
        ways = defaultdict(set)
        for count in (1, 2, 3):
            for split in product(forms.owners, repeat=count):
                ways[forms.spelling.spell(split)].add(split)
        for gloss in forms.words.keys() - excused:
            own = tuple(forms.stems[stem] for stem in forms.stems_of((gloss,)))
            assert ways[forms.words[gloss]] <= {own}
        assert forms.shared() == [["sea", "lake"]]
        earlier = forms.words


def test_a_root_that_looks_like_two_others_may_still_be_a_part():
    ideas = [Idea(form, form=form) for form in ("ka", "mi", "kami", "lo", "milo")]
    forms = Forms(ideas[:4], Settings())
    assert forms.other_reading(("kami", "lo")) is None
    assert forms.other_reading(("ka", "mi", "lo")) == "kami + lo"
    assert Forms(ideas, Settings()).other_reading(("kami", "lo")) == "ka + milo"


def test_a_part_that_a_junction_swallows_makes_no_new_word():
    phonology = TIGHT | {"junctions": [["aa", "a"]]}
    forms = Forms([Idea(form, form=form) for form in ("ka", "a", "mi")], Settings(phonology=phonology))
    assert (forms.other_reading(("ka", "a")), forms.other_reading(("mi", "ka"))) == ("ka", None)


def test_a_spelling_of_its_own_is_the_stem_of_longer_words():
    ideas = [Idea("sky", form="nesu"), Idea("water", form="ili"), Idea("bow", form="ko")]
    ideas += [Idea("rain", form="nesuli", parts=("sky", "water")), Idea("rainbow", parts=("rain", "bow"))]
    assert Forms(ideas, Settings()).words["rainbow"] == "nesuliko"


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_legal_distinct_words_that_are_short_where_common(preset):
    content, random = read_phonology(preset), Random(0)
    pairs = sorted({tuple(f"root {number}" for number in random.sample(range(300), 2)) for _ in range(200)})
    ideas = generated(roots(300) + [Idea(" ".join(pair), parts=pair) for pair in pairs], content)
    phonology, words = Phonology(content), Forms(ideas, Settings(phonology=content)).words
    assert len(set(words.values())) == len(ideas)
    assert not any(map(phonology.forbidden.first_match, words.values()))
    assert all(phonology.allows(idea.form) for idea in ideas[:300])
    sounds = [phonology.split(idea.form) for idea in ideas[:300]]
    assert not any(one_sound_apart(*pair) for pair in combinations(sounds, 2))
    lengths = np.array([len(form) for form in sounds])
    assert lengths[:30].mean() + 0.7 < lengths[-30:].mean() < 6


def test_forms_fit_the_syllables_with_commoner_sounds_more_often():
    forms = [idea.form for idea in generated(roots(600), SMALL)]
    assert all(re.fullmatch("([tknmslp][aiu]n?){1,4}", form) and not re.search("ti|nn", form) for form in forms)
    counts = Counter("".join(forms))
    assert all(counts[common] > counts[rare] for sounds in ("kmlp", "aiu") for common, rare in pairwise(sounds))


def test_a_seed_repeats_the_forms_and_another_changes_them():
    first, again, other = (generated(roots(40), SMALL, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_much_used_root_is_short_though_it_is_rare():
    compounds = [Idea(f"word {number}", parts=("root 299", f"root {number}")) for number in range(100, 130)]
    forms = [idea.form for idea in generated(roots(300) + compounds, SMALL)]
    assert len(forms[299]) <= 4 < len(forms[298])


def test_a_late_rare_root_does_not_take_a_short_form():
    ideas = generated([*generated(roots(300), SMALL), Idea("rare")], SMALL)
    assert len(ideas[-1].form) >= len(ideas[280].form)


def test_in_a_tight_space_minimal_pairs_go_to_unrelated_roots():
    ideas = roots(80)
    vectors = {idea.gloss: np.eye(8)[number % 8] for number, idea in enumerate(ideas)}
    forms = [idea.form for idea in generated(ideas, TIGHT, vectors)]
    close = [(a, b) for a, b in combinations(range(80), 2) if one_sound_apart(forms[a], forms[b])]
    assert len(close) > 50
    assert [(a, b) for a, b in close if a % 8 == b % 8] == []


def test_a_space_is_used_to_the_last_and_then_refused_with_the_numbers():
    assert len({idea.form for idea in generated(roots(225), TIGHT)}) == 225
    with pytest.raises(LexstoreError, match=r"235 roots need a form.* 240 forms of up to 2 syllables. Only 2\d\d"):
        generated(roots(235), TIGHT)
    with pytest.raises(LexstoreError, match=r"300 roots need a form.* 240 forms"):
        generated(roots(300), TIGHT)


def test_roots_are_chosen_so_that_their_compounds_are_legal():
    phonology = {"syllables": ["V", "CV"], "classes": TIGHT["classes"], "forbid": ["VV"]}
    compounds = [Idea(f"word {number}", parts=(f"root {number + 30}", f"root {number}")) for number in range(30)]
    words = Forms(generated(roots(60) + compounds, phonology), Settings()).words
    assert not [word for word in words.values() if re.search("[aiu]{2}", word)]


def test_no_form_is_offensive_or_was_turned_down():
    first, second = (idea.form for idea in generated(roots(2), SMALL))
    ideas = generated([Idea("root 0", rejected_forms=(first,)), Idea("root 1")], SMALL, offensive={second})
    assert not {first, second} & {idea.form for idea in ideas}


def test_no_root_can_vanish_where_vowels_are_elided():
    elision = [[first + second, second] for first, second in product("aiu", repeat=2)]
    phonology = {"syllables": ["V", "CV"], "classes": TIGHT["classes"], "junctions": elision}
    assert all(idea.form.strip("aiu") for idea in generated(roots(100), phonology))
