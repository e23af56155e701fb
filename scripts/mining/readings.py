"""Choose the senses of each split's parts, and measure the evidence for that reading."""

import polars as pl

from .lexicon import Lexicon
from .parts import FORM, part_senses
from .relatedness import Relatedness
from .splitting import find_splits
from .wordnet import WordNet

ROUNDS = 3
NEAR_SYNONYM_COSINE = 0.55
SIDE = ["split", "side"]
PART_COLUMNS = [
    *("part", "word", "pos", "trust", "frequency", "share", "sense_rank", "popularity"),
    *("prior", "posterior", "is_kind", "support", "record", "fit"),
]


def read_splits(lexicon: Lexicon, wordnet: WordNet, relatedness: Relatedness, ideas: pl.DataFrame) -> pl.DataFrame:
    """One row for each split of each sense of a form, with its parts' likeliest senses as left_* and right_*."""
    entries = lexicon.entries.filter(is_native_script())
    parts = part_senses(entries, lexicon, wordnet)
    # An English phrase is only the idea's own gloss, and so no evidence of how to say it.
    is_gloss = (pl.col("language") == "eng") & pl.col("key").str.contains(" ")
    wholes = entries.filter(~is_gloss).join(ideas, on="synset", how="semi")
    splits = (
        wholes.join(find_splits(wholes, parts.select("language", key="part_key")), on=["language", "key"])
        .join(lexicon.synsets.select("synset", idea_pos="pos"), on="synset")
        .sort("language", "key", "synset", "left", "right")
        .with_row_index("split")
    )
    options = pl.concat(
        splits.select(
            "split", "language", "family", "synset", "idea_pos", "usual_head", side=pl.lit(side), part_key=side
        )
        for side in ("left", "right")
    ).join(parts, on=FORM)
    described = relatedness.describe(options.select("synset", "part", "word").unique())
    options = options.join(described, on=["synset", "part", "word"]).sort(*SIDE, "part")
    chosen = choose_senses(weigh_options(options), relatedness)
    for side in ("left", "right"):
        columns = [pl.col(name).alias(f"{side}_{name}") for name in [*PART_COLUMNS, "is_synonym"]]
        splits = splits.join(chosen.filter(side=side).select("split", *columns), on="split", maintain_order="left")
    return splits.with_columns(part_cosine=relatedness.cosines(splits["left_part"], splits["right_part"]))


def is_native_script() -> pl.Expr:
    """Katakana and Latin letters mark loans in Japanese and Chinese, as Han characters do in Korean and Vietnamese."""
    writes_han = pl.col("language").is_in(["cmn", "yue", "nan", "jpn"])
    key = pl.col("key")
    return (
        pl.when(writes_han)
        .then(key.str.contains(r"^\p{Han}[\p{Han}\p{Hiragana}]*$"))
        .otherwise(~key.str.contains(r"[\p{Han}\d]"))
    )


def weigh_options(options: pl.DataFrame) -> pl.DataFrame:
    """A part's sense follows from the idea, from other languages' words for it, and from the part's other compounds."""
    closeness = 5 * pl.col("cosine").clip(upper_bound=0.6) + 1.2 * pl.col("is_mentioned") + 1.2 * pl.col("is_kind")
    options = options.with_columns(closeness=closeness, support=0.0, usage=pl.col("prior"))
    suits_head = (pl.col("side") == pl.col("usual_head")) & (pl.col("pos") == pl.col("idea_pos"))
    for round_number in range(ROUNDS):
        if round_number:
            options = add_usage(add_support(options))
        options = (
            options.with_columns(fit=pl.col("closeness") + 1.8 * pl.col("support").log1p())
            .with_columns(odds=pl.col("usage") * pl.col("fit").exp() * (1 + 2 * suits_head))
            .with_columns(posterior=(pl.col("odds") / pl.col("odds").sum().over(SIDE)).round(5))
        )
    is_idea = (pl.col("part") == pl.col("synset")) & (pl.col("prior") > 0.1)
    return options.with_columns(is_synonym=is_idea.cast(pl.Int8).max().over(SIDE) == 1)


def choose_senses(options: pl.DataFrame, relatedness: Relatedness) -> pl.DataFrame:
    """Take each part's likeliest sense, or a more basic one that is nearly the same: fire, rather than flame."""
    likeliest = options.sort(*SIDE, -pl.col("posterior"), "part").unique(SIDE, keep="first")
    options = options.join(likeliest.select(*SIDE, best="part", best_word="word"), on=SIDE, maintain_order="left")
    is_alike = (pl.col("word") == pl.col("best_word")) | (
        relatedness.cosines(options["part"], options["best"]) >= NEAR_SYNONYM_COSINE
    )
    commonness = (pl.col("frequency") * pl.col("share")).clip(upper_bound=300) ** 0.3 * (
        1 + (pl.col("sense_rank") == 1)
    )
    basicness = pl.col("posterior") ** 0.5 * pl.col("prior") * commonness
    return (
        options.filter(is_alike)
        .with_columns(
            pl.col("posterior", "prior").sum().over(SIDE).round(5),
            pl.col("fit", "support").max().over(SIDE),
            basicness=basicness,
        )
        .sort(*SIDE, -pl.col("basicness"), "part")
        .unique(SIDE, keep="first", maintain_order=True)
        # An affix, or a string that loanwords happen to hold, has a poor record of fitting the words that it is in.
        .with_columns(
            record=(
                (pl.col("fit").sum().over(*FORM, "side") - pl.col("fit") + 4) / (pl.len().over(*FORM, "side") + 1)
            ).round(4)
        )
    )


def add_support(options: pl.DataFrame) -> pl.DataFrame:
    """Count the other families that may have the same part for the idea. Kindred languages count as half of one."""
    part, in_family = ["synset", "word"], ["synset", "word", "family"]
    vote = pl.col("vote")
    votes = options.group_by(*in_family, "language").agg(vote=pl.col("posterior").max())
    families = (
        votes.group_by(in_family)
        .agg(family_vote=vote.max(), kin_votes=vote.sum())
        .with_columns(all_votes=pl.col("family_vote").sum().over(part))
    )
    support = pl.col("all_votes") - pl.col("family_vote") + 0.5 * (pl.col("kin_votes") - vote).clip(0, 1.5)
    votes = votes.join(families, on=in_family).select(*part, "language", support=support.clip(0).round(6))
    return options.drop("support").join(votes, on=[*part, "language"], maintain_order="left")


def add_usage(options: pl.DataFrame) -> pl.DataFrame:
    """Move each part's prior towards the senses that it has in the compounds that it fits well."""
    count = pl.col("count")
    learnt = (count.sum().over(*FORM, "part") + 3 * pl.col("prior")) / (count.sum().over(FORM) + 3)
    counted = options.with_columns(count=pl.col("posterior") * (pl.col("fit") > 2.5))
    return counted.with_columns(usage=(learnt * pl.col("prior")).sqrt())
