"""Ties the rows of `neighbours`, which are about words, to the ideas that the words name."""

import polars as pl

from lexstore.language.glosses import Meaning
from lexstore.language.lexicon import Lexicon
from lexstore.language.parts_of_speech import PARTS_OF_SPEECH, part_of_speech
from lexstore.language.word_lists import Language
from lexstore.scoring.evidence import OFF_LIST
from lexstore.scoring.weights import KIND, NONE, Relations

SECOND_GLOSS = 0.6
WRONG_POS = 0.15
VAGUE = 0.2
DERIVED = 0.6
HEAVIEST = 1e4
DENIED_WORDS = 3
"""How far a `not` reaches."""
VERB, ADJECTIVE = map(PARTS_OF_SPEECH.index, ("verb", "adjective"))
LINK_COLUMNS = (
    "idea", "word_id", "part", "relation_id", "forward", "weight", "content_words", "is_head", "defines", "statement",
    "names_kind",
)  # fmt: skip
"""In the order of the fields of `Links`."""


def name_table(meanings: list[Meaning], lexicon: Lexicon) -> pl.DataFrame:
    """A row for each word that stands for an idea, with how far it does."""
    rows = []
    for idea, meaning in enumerate(meanings):
        # A form such as `intestines` has a vector, but its edges and definitions are its lemma's.
        lemmas = [lexicon.lemma(term) for term in meaning.terms if not lexicon.words[term].senses]
        # A word that the store has only inside phrases can still be a part.
        terms = meaning.terms or (() if meaning.words else (meaning.key,))
        for place, word in enumerate(dict.fromkeys([*terms, *filter(None, lemmas)])):
            rows.append((idea, word, SECOND_GLOSS if place else 1.0, PARTS_OF_SPEECH.index(meaning.pos)))
    schema = {"idea": pl.Int32, "word": pl.String, "share": pl.Float32, "idea_pos": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def link_table(
    neighbours: pl.DataFrame,
    names: pl.DataFrame,
    words: pl.DataFrame,
    relation_names: list[str],
    relations: Relations,
) -> pl.DataFrame:
    """A row for each link from an idea, in no set order."""
    by_relation = pl.LazyFrame(
        {
            "relation": pl.Series(relation_names, dtype=pl.String),
            "role": relations.role,
            "start": relations.start,
            "end": relations.end,
        }
    ).with_row_index("relation_id")
    tags = {tag: PARTS_OF_SPEECH.index(part_of_speech(tag)) for tag in neighbours["pos"].unique().drop_nulls()}
    stated = neighbours.with_columns(pl.col("pos").replace_strict(tags, default=0, return_dtype=pl.Int8))
    links = _content_words(stated.join(words, "word")).join(names.rename({"word": "term"}), "term")
    parts = names.filter(pl.col("share") == pl.col("share").max().over("word"))
    parts = parts.join(words.select("word_id", word="lemma").unique(), "word")
    forward, sense_pos = pl.col("forward"), pl.col("pos").fill_null(0)
    near_pos = pl.when("defines").then(sense_pos).when(forward).then("start").otherwise("end")
    far_pos = pl.when(~pl.col("is_head")).then(0).when("defines").then(sense_pos).when(forward).then("end")
    weight = (
        pl.col("weight").clip(upper_bound=HEAVIEST)
        * pl.col("share")
        * _fit(near_pos, pl.col("idea_pos"))
        * _fit(far_pos.otherwise("start"), pl.col("part_pos"))
        * pl.when(pl.col("is_vague") & (pl.col("content_words") > 1)).then(VAGUE).otherwise(1)
        * pl.when("is_derived").then(DERIVED).otherwise(1)
    )
    return (
        links.lazy()
        .with_columns(pl.col("is_head") & ~pl.col("is_derived"))
        .join(by_relation.filter(pl.col("role") != NONE), "relation")
        .join(parts.lazy().select("word_id", part="idea", part_pos="idea_pos"), "word_id", "left")
        .with_columns(pl.col("part").fill_null(OFF_LIST), weight=weight.cast(pl.Float32))
        .filter(pl.col("part") != pl.col("idea"))
        .with_columns(names_kind=_kind_strength())
        .select(*LINK_COLUMNS, "term", "relation", "text", word="lemma")
        .collect()
    )


def _fit(expected: pl.Expr, actual: pl.Expr) -> pl.Expr:
    return pl.when((expected != 0) & (actual != 0) & (expected != actual)).then(WRONG_POS).otherwise(1)


def _kind_strength() -> pl.Expr:
    """A source that gives an idea one kind is surer of it than one that gives thirty."""
    said = (pl.col("weight") * ((pl.col("role") == KIND) & pl.col("forward") & pl.col("is_head"))).cast(pl.Float64)
    return (said / said.sum().over("idea", "source").clip(lower_bound=1).sqrt()).cast(pl.Float32)


def word_table(
    words: pl.Series, language: Language, inflected: dict[str, str], derived: dict[str, str]
) -> pl.DataFrame:
    """What the language's lists say of each word, worked out once for all its links."""
    word, lemmas = pl.col("word"), derived | inflected | dict(language.stands_for)
    return words.to_frame("word").with_columns(
        lemma=word.replace(lemmas),
        word_id=word.replace(lemmas).rank("dense") - 1,
        is_derived=word.is_in(list(derived.keys() - inflected.keys())),
        is_function=word.is_in(list(language.function - language.stands_for.keys())),
        is_pronoun=word.is_in(list(language.stands_for)),
        is_numeral=word.is_in(list(language.numerals)),
        is_vague=word.is_in(list(language.vague)),
        negates=word.is_in(list(language.negations)),
        is_participle=word.str.contains(r"...(ing|ed)$"),
    )


def _content_words(neighbours: pl.DataFrame) -> pl.DataFrame:
    """Drops the function words of phrases and definitions and what they deny, and finds the head of each."""
    place, text = pl.col("place"), "statement"
    neighbours = neighbours.with_columns(defines=pl.col("relation") == "Definition")
    negations = neighbours.filter("negates", pl.col("words") > 1).group_by(text).agg(denied_from=place.min())
    is_denied = (place - pl.col("denied_from")).is_between(0, DENIED_WORDS).fill_null(False)
    says_little = pl.col("is_function") | (pl.col("is_pronoun") & (place > 1)) | is_denied
    content = neighbours.join(negations, text, "left").filter((pl.col("words") == 1) | ~says_little)
    phrases = content.filter(~pl.col("defines")).with_columns(content_words="words", is_head=place == pl.col("words"))
    senses = content.filter("defines").sort(text, "place", "weight").unique([text, "place"], keep="last")
    # A verb's definition starts with its head. A noun's head ends the first run of content words.
    runs = senses.filter(~pl.col("is_numeral"), ~pl.col("is_vague") | (pl.col("pos") == VERB)).sort(text, "place")
    starts, follows = pl.col(text).is_first_distinct(), place.diff() == 1
    goes_on = follows & ~pl.col("is_participle") & (pl.col("pos") != VERB)
    runs = runs.with_columns(run=(starts | ~goes_on).cum_sum()).filter(pl.col("run") == pl.col("run").min().over(text))
    heads = runs.filter(pl.col("pos") != ADJECTIVE).group_by(text).agg(head=place.max())
    senses = senses.join(heads, text, "left").with_columns(
        content_words=pl.len().over(text), is_head=place.eq_missing(pl.col("head"))
    )
    return pl.concat([phrases, senses.drop("head")], how="vertical_relaxed")
