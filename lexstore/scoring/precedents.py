"""Ties precedents, which are about words and their senses, to the ideas on a list."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lexstore.arrays import Floats, Mask
from lexstore.language.glosses import Meaning
from lexstore.language.parts_of_speech import plain_pos
from lexstore.language.word_lists import Language
from lexstore.language.world import MODEL_WRITTEN, World
from lexstore.models.compounds import Vectors
from lexstore.scoring.part_matching import match_parts
from lexstore.scoring.senses import (
    QUERY,
    TextVectors,
    choose_senses,
    context_words,
    headword_key,
    sense_inventory,
)

GLOSS = "gloss"
"""The source of the pair that a gloss of two words spells out."""
PARTIAL_GLOSS = 0.7
ROLES = ("modifier", "head")


@dataclass(frozen=True)
class IdeaPrecedents:
    pairs: pl.DataFrame
    """One row a precedent of an `idea` and two ideas that can say it: `modifier`, `head`, and how well they `match`."""
    parts: pl.DataFrame
    """The same for one `part` at a time, in its `role`."""
    uses: pl.DataFrame
    """How any `word` with a `pos`, on the list or not, uses an idea as a `part` in a `role`: its `share` of uses."""
    triples: pl.DataFrame
    """All precedents as `word`, `left_word` (the modifier) and `right_word`."""
    senses: pl.DataFrame
    """The inventory's senses of each `idea`, with their `weight`."""
    word_senses: pl.DataFrame
    """The main senses of an `idea`'s word, with whether each `is_own`, and the `row` of its direction."""
    directions: Floats
    """First each idea's own word, then the words that describe each of `word_senses`."""


def by_role(precedents: pl.DataFrame) -> pl.DataFrame:
    """With the columns of `left` and `right` as those of `modifier` and `head`."""
    is_turned = pl.col("head").eq_missing("left")
    columns = {
        f"{role}_{column}": pl.when(is_turned).then(f"{other}_{column}").otherwise(f"{side}_{column}")
        for role, side, other in (("modifier", "left", "right"), ("head", "right", "left"))
        for column in ("word", "pos", "sense")
    }
    return precedents.with_columns(**columns).drop("head")


def words_needed(names: pl.DataFrame, world: World, language: Language) -> pl.Series:
    """Every word whose vector `tie_precedents` or the analogies may look at."""
    words = pl.concat(world.precedents[column].unique() for column in ("idea", "left_word", "right_word"))
    senses = world.senses.filter(pl.col("idea").is_in(pl.concat([names["word"], words]).implode()))
    described = senses.select(context_words(pl.col("sense"), language)).to_series()
    return pl.concat([words, names["word"], names["context"].explode(), described.explode()]).drop_nulls().unique()


def tie_precedents(
    names: pl.DataFrame,
    meanings: Sequence[Meaning],
    world: World,
    language: Language,
    vectors: Vectors,
    groups: list[Mask],
    closed: bool,
) -> IdeaPrecedents:
    precedents, parts = _numbered_parts(by_role(world.precedents), language)
    inventory = sense_inventory(world, pl.concat([names["word"], parts["word"]]).unique(), language)
    texts = TextVectors(vectors)
    chosen = choose_senses(names, inventory, texts)
    senses = chosen.select("query", "sense_id", "weight").join(
        names.select("idea", "share").with_row_index("query"), "query"
    )
    senses = senses.select("idea", "sense_id", weight=pl.col("weight") * pl.col("share")).join(
        inventory.rename({"idea": "written"}), "sense_id"
    )
    senses = senses.sort("idea", "sense_id")

    glossed, gloss_parts = _gloss_pairs(meanings, names, senses, language, parts.height)
    parts = pl.concat([parts, gloss_parts])
    parts = _with_senses(parts, choose_senses(parts, inventory, texts), inventory)
    matches = match_parts(parts, _with_senses(names, chosen, inventory), world, vectors, groups, closed)

    own = senses.select("idea", "source", "written", "tag", "sense", "weight").join(
        precedents,
        left_on=["source", "written", "tag", "sense"],
        right_on=["source", "idea", "pos", "sense"],
        nulls_equal=True,
    )
    own = own.select("idea", "source", "weight", "language", "family", "form", "rank", "modifier_part", "head_part")
    own = pl.concat([own, glossed], how="diagonal_relaxed")
    pairs, single = own, []
    for role in ROLES:
        said = matches.select(pl.col("part").alias(f"{role}_part"), pl.col("idea").alias(role), "match")
        rows = own.join(said, f"{role}_part")
        single.append(
            rows.select(
                "idea",
                "source",
                "family",
                "language",
                "rank",
                part=role,
                role=pl.lit(role),
                match=pl.col("weight") * pl.col("match"),
            )
        )
        pairs = pairs.join(said, f"{role}_part").with_columns(pl.col("weight") * pl.col("match")).drop("match")
    is_legal = (
        (pl.col("idea") != pl.col("modifier"))
        & (pl.col("idea") != pl.col("head"))
        & (pl.col("modifier") != pl.col("head"))
    )
    pairs = pairs.filter(is_legal).rename({"weight": "match"})
    parts_used = pl.concat(single).filter(pl.col("part") != pl.col("idea"))
    triples = precedents.select(word="idea", left_word="modifier_word", right_word="head_word")
    word_senses, bags = _word_senses(names, senses, inventory, len(meanings))
    return IdeaPrecedents(pairs, parts_used, _uses(precedents, matches), triples, senses, word_senses, texts.of(bags))


def _word_senses(
    names: pl.DataFrame, senses: pl.DataFrame, inventory: pl.DataFrame, size: int
) -> tuple[pl.DataFrame, pl.Series]:
    """`IdeaPrecedents.word_senses`, and the words behind its `directions`."""
    main = names.unique("idea", keep="first").select("idea", "word")
    rows = main.join(inventory.drop("idea"), "word").join(
        senses.select("idea", "sense_id", "weight"), ["idea", "sense_id"], "left"
    )
    rows = rows.with_columns(is_own=pl.col("weight").is_not_null())
    rows = rows.filter(pl.col("is_own") | (pl.col("source") == MODEL_WRITTEN) | (pl.col("sense_rank") == 1))
    rows = (
        rows.filter(pl.col("words").list.len() > 0)
        .filter(pl.col("is_own").n_unique().over("idea") == 2)
        .sort("idea", "sense_id")
    )
    ideas = (
        pl.int_range(size, dtype=pl.UInt32, eager=True)
        .to_frame("idea")
        .join(main, "idea", "left", maintain_order="left")
    )
    bags = pl.concat([ideas["word"].str.split(" "), rows["words"]])
    return rows.select("idea", "is_own").with_row_index("row", size), bags


def _numbered_parts(precedents: pl.DataFrame, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The precedents with the numbers of their two parts, and a query for each distinct part."""
    columns = ["word", "pos", "sense"]
    sides = [precedents.select(pl.col(f"{role}_{column}").alias(column) for column in columns) for role in ROLES]
    parts = pl.concat(sides).unique().sort(columns).with_row_index("part")
    for role, side in zip(ROLES, sides, strict=True):
        numbers = side.join(parts, columns, "left", nulls_equal=True, maintain_order="left")["part"]
        precedents = precedents.with_columns(numbers.alias(f"{role}_part"))
    return precedents, parts.select(
        "part",
        word=headword_key(pl.col("word")),
        pos=plain_pos(parts["pos"]),
        text="sense",
        context=context_words(pl.col("sense"), language),
        no_verb=pl.col("pos").is_null(),
    )


def _gloss_pairs(
    meanings: Sequence[Meaning], names: pl.DataFrame, senses: pl.DataFrame, language: Language, first_part: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The pair that each two-word gloss spells, and queries for its parts, whose senses follow from the whole's."""
    known = pl.concat(
        [names.select("idea", words="context"), senses.filter(pl.col("weight") == 1).select("idea", "words")]
    )
    context_of = dict(known.explode("words").drop_nulls().group_by("idea").agg(pl.col("words").sort()).iter_rows())
    pairs, listed = [], set(names["word"])
    parts: list[tuple[object, ...]] = []
    for idea, meaning in enumerate(meanings):
        if len(meaning.words) == 2:
            modifier, head = (word if word in listed else language.lemma(word) or word for word in meaning.words)
            number, context = first_part + len(parts), context_of.get(idea, [])
            # The day after tomorrow is not said by its day and its tomorrow.
            says_more = (set(meaning.key.split()) & language.function) - language.fillers
            is_whole = not says_more or meaning.key.endswith(tuple(language.idioms))
            pairs.append((idea, GLOSS, 1.0 if is_whole else PARTIAL_GLOSS, number, number + 1))
            parts.append((number, modifier.lower(), "", None, [head, *context], True))
            parts.append((number + 1, head.lower(), meaning.pos, None, [modifier, *context], meaning.pos != "verb"))
    schema = {
        "idea": pl.UInt32,
        "source": pl.String,
        "weight": pl.Float64,
        "modifier_part": pl.UInt32,
        "head_part": pl.UInt32,
    }
    return pl.DataFrame(pairs, schema, orient="row"), pl.DataFrame(parts, {"part": pl.UInt32, **QUERY}, orient="row")


def _with_senses(queries: pl.DataFrame, chosen: pl.DataFrame, inventory: pl.DataFrame) -> pl.DataFrame:
    """Each query with its likeliest sense, which is the model-written one where there is one."""
    facts = inventory.select(
        "sense_id",
        is_commonest=pl.col("sense_rank").fill_null(1) == 1,
        is_polysemous=(pl.len().over("source", "word", "pos") > 1),
    )
    best = chosen.filter(pl.col("weight") == 1).unique("query", keep="first").join(facts, "sense_id")
    rows = queries.with_row_index("query").join(best, "query", "left", maintain_order="left")
    return rows.select(
        pl.col("^(part|idea|share)$"),
        "word",
        "sense_id",
        has_pos=pl.col("pos") != "",
        pos=pl.when(pl.col("pos") == "").then(pl.col("pos_right").fill_null("")).otherwise("pos"),
        has_context=pl.col("context").list.len() > 0,
        is_coarse=pl.col("source").eq_missing(MODEL_WRITTEN),
        is_commonest=pl.col("is_commonest").fill_null(True),
        is_polysemous=pl.col("is_polysemous").fill_null(False),
    )


def _uses(precedents: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    precedents = precedents.with_columns(pos=plain_pos(precedents["pos"]), share=1 / pl.len().over("idea", "pos"))
    uses = pl.concat(
        precedents.select("pos", "share", word="idea", part=f"{role}_part", role=pl.lit(role)) for role in ROLES
    )
    groups = uses.join(matches, "part").group_by("word", "pos", "role", part="idea")
    return groups.agg(share=(pl.col("share") * pl.col("match")).sum().round(6)).sort("word", "pos", "role", "part")
