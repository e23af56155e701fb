"""Choose the senses of each split's parts, and measure the evidence for that reading."""

import polars as pl

from .lexicon import Lexicon
from .relatedness import Relatedness
from .splitting import find_splits
from .wordnet import WordNet

# A part must have a plain English word: at least this common, per million.
RAREST_PART = 1.5
SENSES_PER_PART = 8
ROUNDS = 3
SIDE = ["split", "side"]
FORM = ["language", "part_key"]
PART_COLUMNS = [
    "part",
    "word",
    "pos",
    "prior",
    "posterior",
    "cosine",
    "is_kind",
    "is_mentioned",
    "support",
    "record",
    "fit",
]


def read_splits(lexicon: Lexicon, wordnet: WordNet, relatedness: Relatedness, ideas: pl.DataFrame) -> pl.DataFrame:
    """One row for each split of each sense of a form, with its parts' likeliest senses as left_* and right_*."""
    entries = lexicon.entries.filter(is_native_script())
    parts = part_senses(entries, lexicon, wordnet)
    wholes = entries.join(ideas, on="synset", how="semi")
    splits = (
        wholes.join(find_splits(wholes, parts.select("language", key="part_key")), on=["language", "key"])
        .sort("language", "key", "synset", "left", "right")
        .with_row_index("split")
    )
    options = pl.concat(
        splits.select("split", "language", "family", "synset", side=pl.lit(side), part_key=side)
        for side in ("left", "right")
    ).join(parts, on=FORM)
    described = relatedness.describe(options.select("synset", "part", "word").unique())
    options = options.join(described, on=["synset", "part", "word"]).sort(*SIDE, "part")
    chosen = choose_senses(options)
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


def part_senses(entries: pl.DataFrame, lexicon: Lexicon, wordnet: WordNet) -> pl.DataFrame:
    """Each form's senses, with the prior probability that the form means it. An adjective such as lunar is its noun."""
    synsets = lexicon.synsets
    nouns = (
        wordnet.pointers.filter(symbol="\\")
        .join(synsets.filter(category="adj.pert"), on="synset", how="semi")
        .group_by("synset")
        .agg(pl.col("target").min())
    )
    weight = pl.col("trust") ** 1.5 * (1 + pl.col("popularity")) * pl.col("frequency").clip(upper_bound=100) ** 0.15
    return (
        entries.join(nouns, on="synset", how="left")
        .select("language", "trust", part_key="key", part=pl.coalesce("target", "synset"))
        .group_by(*FORM, "part")
        .agg(pl.col("trust").max())
        .join(synsets, left_on="part", right_on="synset")
        .sort(*FORM, -weight, "part")
        .with_columns(prior=(weight / weight.sum().over(FORM)).round(5))
        .filter(
            pl.int_range(pl.len()).over(FORM) < SENSES_PER_PART,
            pl.col("frequency") >= RAREST_PART,
            pl.col("pos") != "adverb",
        )
        .select(*FORM, "part", "word", "pos", "prior")
    )


def choose_senses(options: pl.DataFrame) -> pl.DataFrame:
    """A part's sense follows from the idea, from other languages' words for it, and from the part's other compounds."""
    closeness = 5 * pl.col("cosine").clip(upper_bound=0.6) + 1.2 * pl.col("is_mentioned") + 1.2 * pl.col("is_kind")
    options = options.with_columns(closeness=closeness, support=0.0, usage=pl.col("prior"))
    for round_number in range(ROUNDS):
        if round_number:
            options = add_usage(add_support(options))
        fit = pl.col("closeness") + 1.8 * pl.col("support").log1p()
        odds = pl.col("usage") * fit.exp()
        options = options.with_columns(fit=fit, posterior=(odds / odds.sum().over(SIDE)).round(5))
    return (
        options.with_columns(
            pl.col("posterior", "prior").sum().over(*SIDE, "word").round(5),
            own_posterior="posterior",
            is_synonym=((pl.col("part") == pl.col("synset")) & (pl.col("prior") > 0.1)).any().over(SIDE),
        )
        .sort(*SIDE, -pl.col("posterior"), -pl.col("own_posterior"), "part")
        .unique(SIDE, keep="first", maintain_order=True)
        # An affix, or a string that loanwords happen to hold, has a poor record of fitting the words that it is in.
        .with_columns(record=((pl.col("fit").sum() - pl.col("fit") + 4) / (pl.len() + 1)).over(*FORM, "side").round(4))
    )


def add_support(options: pl.DataFrame) -> pl.DataFrame:
    """Count the other families that may have the same part for the idea. Kindred languages count as half of one."""
    votes = options.group_by("synset", "word", "family", "language").agg(vote=pl.col("posterior").max()).sort(pl.all())
    in_family = pl.col("vote").sum().over("synset", "word", "family")
    family_vote = pl.col("vote").max().over("synset", "word", "family")
    all_families = (family_vote / pl.len().over("synset", "word", "family")).sum().over("synset", "word")
    support = all_families - family_vote + 0.5 * (in_family - pl.col("vote")).clip(0, 1.5)
    votes = votes.select("synset", "word", "language", support=support.clip(0).round(4))
    return options.drop("support").join(votes, on=["synset", "word", "language"], maintain_order="left")


def add_usage(options: pl.DataFrame) -> pl.DataFrame:
    """Move each part's prior towards the senses that it has in the compounds that it fits well."""
    count = pl.col("posterior") * (pl.col("fit") > 2.5)
    learnt = (count.sum().over(*FORM, "part") + 3 * pl.col("prior")) / (count.sum().over(FORM) + 3)
    return options.with_columns(usage=(learnt * pl.col("prior")).sqrt())
