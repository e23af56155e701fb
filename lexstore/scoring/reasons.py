"""Puts scored triples into the user's own glosses, with the reasons behind their qualities."""

import polars as pl

from lexstore.arrays import Floats, Mask
from lexstore.language.world import DICTIONARIES, World, marked_gloss
from lexstore.scoring.evidence import OFF_LIST, Evidence
from lexstore.scoring.precedents import GLOSS
from lexstore.scoring.scorer import Scorer, Scores, Triples

NOTICEABLE = 0.5
"""A flaw is named when it applies at least this far."""
WORTH_CITING = 0.55
"""A precedent is cited for a pair that matches its sense and its parts this well."""
FAMILIES_SHARING = 3
LANGUAGES_NAMED, EXAMPLES, SHARED_WORDS = 2, 3, 4


def with_reasons(
    rows: pl.DataFrame, scorer: Scorer, links: pl.DataFrame, glosses: pl.Series, head: str
) -> pl.DataFrame:
    triples, size = Triples.of(rows), len(glosses)
    scores = scorer.scores(triples)

    def number(values: Floats | None) -> pl.Expr:
        return (pl.lit(None) if values is None else pl.lit(pl.Series(values))).cast(pl.Float64)

    used = pl.concat(rows.select("idea", part=side) for side in ("modifier", "head")).unique().cast(pl.Int32)
    strongest = _strongest_links(links.join(used, ["idea", "part"], "semi"))
    cues = {"modifier": scores.modifier_cue, "head": scores.head_cue}
    left, right = cues if head == "right" else reversed(cues)

    def link(side: str) -> pl.Series:
        wanted = rows.select(pl.col("idea").cast(pl.Int32), part=pl.col(side).cast(pl.Int32))
        return wanted.join(strongest, ["idea", "part"], "left", maintain_order="left")["link"]

    cited = pl.DataFrame({"key": triples.keys(size)}).join(
        _citations(scorer.evidence.precedents.pairs, size), "key", "left", maintain_order="left"
    )
    explained = rows.select(
        order="idea",
        idea=glosses.gather(rows["idea"]),
        left_word=glosses.gather(rows[left]),
        right_word=glosses.gather(rows[right]),
        quality=number(scores.quality),
        share=number(scores.share),
        rival=glosses.gather(pl.Series(scorer.rivals(triples)).replace(OFF_LIST, None)),
        left_cue=number(cues[left]),
        right_cue=number(cues[right]),
        left_link=link(left),
        right_link=link(right),
        shape=number(scores.shape),
        flaws=_flaw_names(scores),
        precedents=cited["precedents"],
        examples=cited["examples"],
    )
    return explained.sort("order", "quality", descending=[False, True], maintain_order=True).drop("order")


def _citations(precedents: pl.DataFrame, size: int) -> pl.DataFrame:
    """For each triple's `key`, who says it so, and a few of their words."""
    rows = precedents.filter(pl.col("match") >= WORTH_CITING, pl.col("source") != GLOSS)
    rows = rows.with_columns(key=Triples.of(rows).keys(size))
    # Unrelated languages come first, and then those with the most precedents, which are the best known.
    named = rows.drop_nulls("language").with_columns(size=pl.len().over("language"))
    named = named.sort("match", "size", "language", "form", descending=[True, True, False, False])
    named = named.unique(["key", "language"], keep="first", maintain_order=True)
    named = named.sort(pl.int_range(pl.len()).over("key", "family"), maintain_order=True)
    language, rest = pl.col("language"), pl.len() - LANGUAGES_NAMED
    first_few = language.head(LANGUAGES_NAMED)
    languages = named.group_by("key").agg(
        languages=pl.when(pl.len() > LANGUAGES_NAMED)
        .then(pl.format("{} and {} more", first_few.str.join(", "), rest))
        .otherwise(first_few.str.join(" and ")),
        examples=pl.format("{} {}", language, "form").drop_nulls().head(EXAMPLES).str.join(", ").replace("", None),
    )
    unnamed = rows.filter(language.is_null(), pl.col("source").ne_missing(DICTIONARIES))
    sources = unnamed.group_by("key").agg(pl.col("source").unique().sort().str.join("; "))
    both = languages.join(sources, "key", "full", coalesce=True)
    return both.select(
        "key", "examples", precedents=pl.concat_str("languages", "source", separator="; ", ignore_nulls=True)
    )


def _strongest_links(links: pl.DataFrame) -> pl.DataFrame:
    term, relation, text = pl.col("term"), pl.col("relation"), pl.col("text")
    said = (
        pl.when(relation == "Segmentation")
        .then(pl.format("{} is made of {}", term, text))
        .when("defines")
        .then(pl.format("{}: {}", term, text))
        .when("forward")
        .then(pl.format("{} {} {}", term, relation, text))
        .otherwise(pl.format("{} {} {}", text, relation, term))
    )
    strength = pl.col("weight") * (1 + 2 * pl.col("names_kind").sign()) / pl.col("content_words")
    best = links.filter(strength == strength.max().over("idea", "part"))
    best = best.filter(pl.col("forward") == pl.col("forward").max().over("idea", "part"))
    return best.with_columns(link=said).group_by("idea", "part").agg(pl.col("link").min())


def _flaw_names(scores: Scores) -> pl.Expr:
    if not scores.flaws:
        return pl.lit(None, pl.String)
    named = (
        pl.when(pl.lit(pl.Series(extent >= NOTICEABLE))).then(pl.lit(name.replace("_", " ")))
        for name, extent in scores.flaws.items()
    )
    return pl.concat_str(named, separator=", ", ignore_nulls=True).replace("", None)


def shared_words(evidence: Evidence, world: World, wanted: Mask, glosses: pl.Series) -> pl.DataFrame:
    """The other meanings that unrelated languages say with each `wanted` idea's word. Its synonyms are left out."""
    senses = evidence.precedents.senses.filter(source=DICTIONARIES, sense_rank=1)
    senses = senses.filter(wanted[senses["idea"].to_numpy()]).select("sense", "pos", row="idea", idea="written")
    rows = senses.join(world.colexifications, ["idea", "pos"])
    others = world.senses.filter(source=DICTIONARIES).select(
        "sense", "sense_rank", other="idea", known="languages", other_pos="pos"
    )
    rows = rows.join(others, ["other", "other_pos", "sense"], "anti").filter(
        ~pl.col("other").str.contains(pl.col("idea"), literal=True), pl.col("families") >= FAMILIES_SHARING
    )
    rows = rows.join(others.filter(sense_rank=1), ["other", "other_pos"]).sort(
        "families", "languages", "known", "other", descending=[True, True, True, False]
    )
    rows = (
        rows.unique(["row", "sense_right"], keep="first", maintain_order=True)
        .group_by("row", maintain_order=True)
        .head(SHARED_WORDS)
    )
    meaning = marked_gloss("other", "other_pos")
    return rows.select(
        idea=glosses.gather(rows["row"]), meaning=meaning, languages="languages", families="families", example="example"
    )
