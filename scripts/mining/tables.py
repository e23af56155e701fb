"""The three tables that ship, said in English words and definitions."""

import polars as pl

from .lexicon import RARE_FREQUENCY, Lexicon
from .selection import LOOSE_SCORE, STRICT_SCORE, head_side, is_citable

MEANINGS = 15_000
CANDIDATE_IDEAS = 32_000
# A phrase is an idea only if it is among this many of the most translated senses.
PHRASE_RANK = 11_000
# A synonym stands for a sense only if this share of its uses have it: "bank" does not stand for trusting.
RAREST_USE = 0.08
# A form is short if it is no longer than this share of its language's usual length.
SHORT_FORM = 1.0
# In a large family some language has a chance split, so this share of its languages must have a compound.
COMPOUNDING_SHARE = 0.1
# The links of wordnets that were made by a program or from English are too loose to show a shared word.
COLEXIFICATION_TRUST = 0.5


def choose_ideas(lexicon: Lexicon) -> pl.DataFrame:
    """The English words for the senses worth mining: synset, idea, pos, sense, sense_rank, category and rank."""
    is_listed = pl.col("frequency") > RARE_FREQUENCY
    need = (pl.col("popularity") + 1) * (1 + is_listed * pl.col("share").sqrt())
    synsets = lexicon.synsets.sort(-need, "synset").with_row_index("rank").head(CANDIDATE_IDEAS)
    is_plainest = pl.col("word") == pl.col("plainest")
    return (
        synsets.select("synset", "rank", "category", sense="definition", plainest="word")
        .join(lexicon.senses, on="synset")
        .filter(
            pl.col("word").str.contains("^[a-z][a-z' -]+$"),
            ~pl.col("word").str.contains(" ") | (pl.col("rank") < PHRASE_RANK),
            (pl.col("is_main") & ((is_listed & (pl.col("share") >= RAREST_USE)) | pl.col("is_first") | is_plainest))
            | (is_plainest & (pl.col("rank") < PHRASE_RANK)),
        )
        .select("synset", "pos", "sense", "sense_rank", "category", "rank", idea="word")
    )


def precedents_table(
    scored: pl.DataFrame, ideas: pl.DataFrame, lexicon: Lexicon, names: pl.DataFrame, least_score: float = STRICT_SCORE
) -> pl.DataFrame:
    rows = scored.filter(is_citable(least_score)).with_columns(head=head_side())
    for side in ("left", "right"):
        senses = lexicon.synsets.select(
            pl.col("synset").alias(f"{side}_part"),
            pl.when(pl.col("sense_rank") > 1).then("definition").alias(f"{side}_sense"),
        )
        rows = rows.join(senses, on=f"{side}_part")
    parts = [f"{side}_{name}" for side in ("left", "right") for name in ("word", "pos", "sense")]
    return (
        rows.join(ideas.select("synset", "idea", "sense", idea_rank="sense_rank"), on="synset")
        # English is no witness for its own words, and a wordnet often files a form under a word's wrong sense.
        .filter(pl.col("language") != "eng", (pl.col("idea_rank") == 1) | ~pl.col("source").str.starts_with("omw"))
        .filter(pl.col("idea") != pl.col("left_word"), pl.col("idea") != pl.col("right_word"))
        .join(names.select("language", "name"), on="language")
        .sort(-pl.col("score"), "split")
        .select("idea", "pos", "sense", *parts, "head", pl.col("name").alias("language"), "family", "form", "source")
        .unique(["idea", "pos", "sense", "left_word", "right_word", "language"], keep="first")
        .sort(pl.all())
    )


def meanings_table(scored: pl.DataFrame, ideas: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    compounds = scored.filter(pl.col("score") >= LOOSE_SCORE)
    uses = pl.concat(
        compounds.select(
            "family",
            whole="synset",
            is_cited=is_citable(),
            **{name: f"{side}_{name}" for name in ("word", "pos", "sense_rank")},
        )
        for side in ("left", "right")
    ).join(lexicon.senses.select("word", "pos", "sense_rank", "synset"), on=["word", "pos", "sense_rank"])
    counts = [
        lexicon.synsets.select("synset", "category", "languages", "families", sense="definition"),
        uses.group_by("synset").agg(part_families=pl.col("family").n_unique(), part_uses=pl.col("whole").n_unique()),
        measure_forms(lexicon, compounds),
    ]
    is_cited = pl.col("synset").is_in(compounds.filter(is_citable())["synset"].implode())
    table = pl.concat(
        [
            ideas.filter((pl.col("rank") < MEANINGS) | is_cited).select("synset", "pos", "sense_rank", "idea"),
            uses.filter("is_cited").select("synset", "pos", "sense_rank", idea="word"),
        ]
    ).unique()
    for count in counts:
        table = table.join(count, on="synset", how="left")
    numbers = ["languages", "families", "compound_families", "root_families", "part_families", "part_uses"]
    return table.select(
        "idea",
        "pos",
        "sense",
        pl.col("sense_rank").cast(pl.Int32),
        "category",
        pl.col(numbers).fill_null(0).cast(pl.Int32),
        "relative_length",
    ).sort("idea", "pos", "sense_rank")


def measure_forms(lexicon: Lexicon, compounds: pl.DataFrame) -> pl.DataFrame:
    """Each synset's compound_families, root_families and relative_length.

    Only a language's main form counts, the best attested and then the shortest: a large dictionary has some compound
    synonym for nearly anything.
    """
    # A large dictionary has more long words, so the usual length is that of the language's 1,000 commonest meanings.
    length = pl.col("key").str.len_chars()
    usual = length.sort_by("popularity", "synset", descending=True).head(1000).mean().over("language")
    is_root = (pl.col("length") <= SHORT_FORM) & pl.col("split").is_null() & ~pl.col("key").str.contains("[ -]")
    return (
        lexicon.entries.sort(-pl.col("trust").clip(upper_bound=1), length, "key")
        .unique(["language", "synset"], keep="first")
        .join(lexicon.synsets.select("synset", "popularity"), on="synset")
        .with_columns(length=length / usual)
        .join(compounds.select("language", "key", "synset", "split"), on=["language", "key", "synset"], how="left")
        .sort("synset", "language")
        .group_by("synset", "family", maintain_order=True)
        .agg(
            pl.col("length").mean(),
            is_root=is_root.mean() >= 0.5,
            is_compound=pl.col("split").is_not_null().mean() >= COMPOUNDING_SHARE,
        )
        .group_by("synset")
        .agg(
            compound_families=pl.col("is_compound").sum(),
            root_families=pl.col("is_root").sum(),
            relative_length=pl.col("length").mean().round(2),
        )
    )


def colexifications_table(ideas: pl.DataFrame, lexicon: Lexicon, names: pl.DataFrame) -> pl.DataFrame:
    meanings = ideas.filter(pl.col("rank") < MEANINGS, sense_rank=1).select("synset", "idea", "pos")
    said = (
        lexicon.entries.filter(pl.col("trust") >= COLEXIFICATION_TRUST, pl.col("language") != "eng")
        .join(meanings, on="synset")
        .join(names.select("language", "name"), on="language")
    )
    others = said.select("language", "key", other="idea", other_pos="pos", other_trust="trust")
    return (
        said.join(others, on=["language", "key"])
        .filter(pl.col("idea") != pl.col("other"))
        .sort(-pl.min_horizontal("trust", "other_trust"), "language", "key")
        .group_by("idea", "pos", "other", "other_pos")
        .agg(
            families=pl.col("family").n_unique().cast(pl.Int32),
            languages=pl.col("language").n_unique().cast(pl.Int32),
            example=pl.format("{} {}", "name", "form").first(),
        )
        .filter(pl.col("families") >= 2)
        .sort(pl.all())
    )
