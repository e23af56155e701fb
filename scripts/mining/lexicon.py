"""The dictionaries as one table of forms and WordNet senses, and the English words that say each sense."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from .wordnet import WordNet

FILTER = tomllib.loads((Path(__file__).parents[1] / "starter_filter.toml").read_text(encoding="utf-8"))
SLUR_WORD = f"^(?:{'|'.join(FILTER['slurs'])})$"
OFFENSIVE = "offensive|disparaging|derogatory|insulting|obscene"
SLUR_SENSE = f"(?i)ethnic slur|considered offensive|({OFFENSIVE}) (term|name|word)"
NOT_SPOKEN = ["Artificial Language", "Sign Language"]
# How far a source's link from a form to a sense is trusted. Wordnet Bahasa was linked by a program.
SOURCE_TRUST = {"wiktionary": 1.0, "omw-msa": 0.25, "omw-slv": 0.3, "omw-jpn": 0.35}
WORDNET_TRUST = 0.5
# A word that the frequency list lacks is taken to be this common, per million.
RARE_FREQUENCY = 0.2


@dataclass(frozen=True)
class Lexicon:
    entries: pl.DataFrame
    """language, family, key (the form as it is compared), form, synset, trust, source"""
    synsets: pl.DataFrame
    """WordNet's, with languages, families, popularity, word (the plainest), frequency and sense_rank (of that word)"""
    senses: pl.DataFrame
    """WordNet's, with frequency, share (of the word's uses), sense_rank and is_main"""


def read_languages(data: Path) -> pl.DataFrame:
    languages = pl.read_csv(data / "world" / "languages.tsv", separator="\t")
    short_name = pl.col("name").str.replace(r"^(Standard|Tosk) | \(.*| Bokmål$", "")
    return languages.filter(~pl.col("family").is_in(NOT_SPOKEN)).select("language", short_name, "family")


def read_frequencies(data: Path) -> pl.DataFrame:
    return pl.read_csv(data / "en" / "frequencies.csv", schema_overrides={"per_million": pl.Float64})


def build_lexicon(data: Path, wordnet: WordNet, languages: pl.DataFrame) -> Lexicon:
    """Only the rows of `languages` are read, so no other language has a say in any figure."""
    rows = (
        pl.read_parquet(data / "world" / "dictionaries.parquet")
        .join(languages.select("language", "family"), on="language", maintain_order="left")
        .rename({"gloss": "word", "gloss_sense": "number"})
        .with_columns(pl.col("form").str.strip_chars("! "), pl.col("number").cast(pl.Int64))
    )
    linked = (
        rows.join(wordnet.senses, on=["word", "pos", "number"])
        .select("language", "family", "form", "synset", "source")
        .unique()
        .with_columns(trust=pl.col("source").replace_strict(SOURCE_TRUST, default=WORDNET_TRUST))
    )
    linked = relink(linked, wordnet)
    # Some wordnets translate every sense, so only Wiktionary shows which senses people need a word for.
    popularity = linked.group_by("synset").agg(
        popularity=pl.col("language").filter(pl.col("source") == "wiktionary").n_unique()
        + pl.col("language").n_unique() / 4
    )
    senses = weigh_senses(wordnet, popularity, read_frequencies(data))
    glossed = link_glosses(rows.filter(pl.col("number").is_null()), senses, linked)
    entries = (
        pl.concat([linked, glossed], how="diagonal")
        .with_columns(key=comparable(pl.col("form")))
        .sort("trust", "source", "form", descending=True)
        .unique(["language", "key", "synset", "source"], keep="first", maintain_order=True)
        .group_by("language", "family", "key", "synset")
        .agg(pl.col("form", "source").first(), pl.col("trust").sum().round(4))
        .sort("language", "key", "synset")
    )
    counts = entries.group_by("synset").agg(
        languages=pl.col("language").n_unique(), families=pl.col("family").n_unique()
    )
    senses = rank_senses(senses.join(counts.drop("families"), on="synset", how="left").fill_null(0))
    synsets = (
        wordnet.synsets.join(counts, on="synset")
        .join(popularity, on="synset", how="left")
        .fill_null(0)
        .join(plainest_words(senses), on="synset")
        .filter(~pl.col("is_name"), ~pl.col("definition").str.contains(SLUR_SENSE))
        .sort("synset")
    )
    return Lexicon(entries.join(synsets, on="synset", how="semi", maintain_order="left"), synsets, senses)


def relink(linked: pl.DataFrame, wordnet: WordNet) -> pl.DataFrame:
    """Wiktionary's senses were matched to WordNet's by a program, which gave most words for tooth to a comb's tooth.

    Where a word's rare sense has most of the translations and no synonym, they go to its common first sense.
    """
    from_wiktionary = pl.col("source") == "wiktionary"
    counts = linked.filter(from_wiktionary).group_by("synset").agg(languages=pl.col("language").n_unique())
    senses = wordnet.senses.join(counts, on="synset", how="left").fill_null(0)
    moves = (
        senses.join(wordnet.synsets.filter(pl.col("lemmas").list.len() == 1), on="synset", how="semi")
        .join(senses.filter(number=1), on=["word", "pos"], suffix="_first")
        .filter(
            pl.col("languages") > 10 + 3 * pl.col("languages_first"),
            pl.col("tagged_first") >= 5 * (pl.col("tagged") + 1),
        )
    )
    moved = pl.col("synset").replace(moves["synset"], moves["synset_first"])
    return linked.with_columns(synset=pl.when(from_wiktionary).then(moved).otherwise("synset"))


def comparable(form: pl.Expr) -> pl.Expr:
    """Lower case, without stress marks and the vowel points of Hebrew and Arabic, which sources write unevenly."""
    return (
        form.str.normalize("NFC")
        .str.to_lowercase()
        .str.replace_all("[\u0301\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652]", "")
    )


def weigh_senses(wordnet: WordNet, popularity: pl.DataFrame, frequencies: pl.DataFrame) -> pl.DataFrame:
    """Estimate each sense's share of its word's uses, from the tagged corpus and from how often it is translated."""
    written = pl.col("lemmas").list.contains(pl.col("word"))
    uses = (pl.col("tagged") + (0.5 + pl.col("popularity") / 8) / pl.col("number")) * pl.when(written).then(
        1
    ).otherwise(0.1)
    return (
        wordnet.senses.join(popularity, on="synset", how="left", maintain_order="left")
        .join(wordnet.synsets.select("synset", "lemmas"), on="synset", maintain_order="left")
        .join(frequencies.rename({"per_million": "frequency"}), on="word", how="left", maintain_order="left")
        .with_columns(pl.col("popularity").fill_null(0), pl.col("frequency").fill_null(RARE_FREQUENCY))
        .with_columns(
            share=(uses / uses.sum().over("word")).round(6),
            is_first=pl.col("lemmas").list.first() == pl.col("word"),
            is_lower_case=written,
        )
        .drop("lemmas")
    )


def rank_senses(senses: pl.DataFrame) -> pl.DataFrame:
    """Rank a word's senses by the languages that translate them, and by how often English has them.

    A much translated sense for which the word is a rare synonym (paw for hand) counts for less.
    """
    word = ["word", "pos"]
    uses = pl.col("frequency") * pl.col("share")
    is_borrowed = (uses < 0.3 * uses.max().over("synset")) & ~pl.col("is_first") & (pl.col("number") > 1)
    weight = (
        (pl.col("languages") + 1) ** 0.75 * (pl.col("tagged") + 6) * (4 + pl.col("is_first")) / (1 + 2 * is_borrowed)
    )
    return (
        senses.filter(pl.col("is_lower_case"), ~pl.col("word").str.contains(SLUR_WORD))
        .with_columns(weight=weight)
        .sort("word", "pos", -pl.col("weight"), "number")
        .with_columns(sense_rank=pl.int_range(1, pl.len() + 1).over(word))
        .with_columns(is_main=pl.col("weight") >= 0.4 * pl.col("weight").max().over(word))
    )


def plainest_words(senses: pl.DataFrame) -> pl.DataFrame:
    """For each synset, the word that is most often used for it and least often for something else."""
    # The frequency of "in" or "can" is that of a use which WordNet lacks, as their few tagged uses show.
    frequency = pl.min_horizontal("frequency", 15 + 10 * pl.col("tagged").sum().over("word"))
    is_variant = pl.col("word").str.len_chars().le(2) | pl.col("word").str.ends_with("s")
    order = pl.when("is_first").then(1.2).when(is_variant).then(0.1).otherwise(1)
    plainness = frequency * pl.col("share") * order * (1 + (pl.col("sense_rank") == 1))
    return (
        senses.sort(-plainness, "word")
        .unique("synset", keep="first")
        .select("synset", "word", "frequency", "share", "sense_rank")
    )


def link_glosses(rows: pl.DataFrame, senses: pl.DataFrame, linked: pl.DataFrame) -> pl.DataFrame:
    """Give a sense to each gloss of the dictionaries that have only English words.

    A sense is likelier if it is common, if the form's other glosses name it too, or if another source links the two.
    """
    entry = ["language", "form", "source"]
    known = linked.select("language", "form", "synset", is_linked=True).unique()
    likelihood = (
        (pl.col("share") * (1 + pl.col("popularity"))).sqrt()
        * pl.col("word").n_unique().over(*entry, "synset") ** 2
        * (1 + 3 * pl.col("is_linked").fill_null(False))
    )
    # These dictionaries mark verbs with "to", so an unmarked gloss is seldom one.
    pos_fit = pl.when(pl.col("pos").is_null() & (pl.col("pos_right") == "verb") & (pl.col("source") == "cc-cedict"))
    return (
        rows.drop("number")
        .with_columns(position=pl.int_range(pl.len()).over(entry))
        .join(senses.filter("is_lower_case"), on="word")
        .filter(pl.col("pos").is_null() | (pl.col("pos") == pl.col("pos_right")))
        .join(known, on=["language", "form", "synset"], how="left")
        .with_columns(likelihood=likelihood * pos_fit.then(0.2).otherwise(1))
        .sort(*entry, "position", -pl.col("likelihood"), "synset")
        .with_columns(certainty=pl.col("likelihood") / pl.col("likelihood").sum().over(*entry, "position"))
        .unique([*entry, "position"], keep="first", maintain_order=True)
        .select(*entry, "family", "synset", trust=(0.4 + 0.8 * pl.col("certainty")) / (1 + 0.35 * pl.col("position")))
    )
