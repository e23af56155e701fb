"""Cut the tables that --gloss-language reads from the dictionaries that docs/data.md describes.

    python scripts/cut_translations.py DATA_FOLDER WORDNET_FOLDER

It writes two Parquet files in lexstore/language/data, the same on every run.
"""

import argparse
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
from mining.lexicon import RARE_FREQUENCY, Lexicon, build_lexicon, read_languages
from mining.parts import plainer_words
from mining.relatedness import find_ancestors, find_mentions
from mining.wordnet import WordNet, read_wordnet

from lexstore.language.translation import FORMS_FILE, SENSES_FILE, lookup_key
from lexstore.language.word_lists import language

CODES = {
    **{"deu": "de", "spa": "es", "fra": "fr", "ita": "it", "jpn": "ja"},
    **{"nld": "nl", "pol": "pl", "por": "pt", "rus": "ru", "cmn": "zh"},
}
SENSES_PER_FORM = 4
# A further sense of a form is kept if it has this share of the first one's weight.
LEAST_WEIGHT = 0.05
# A sense whose English word is not in the frequency list is kept if about this many languages translate it.
LEAST_POPULARITY = 8
NOTE_WORDS = 6


def english_senses(lexicon: Lexicon) -> pl.DataFrame:
    """For each synset, the word that English most often has for it, and a note if that word mostly means otherwise."""
    uses = (
        pl.col("frequency") ** 0.3 * pl.col("share") ** 0.5 * (pl.col("tagged") + 1) ** 0.5 * (1 + pl.col("is_first"))
    )
    # A rare sense that is like the commonest one is usually a dictionary's slip, and needs no note.
    category, tagged = (
        pl.col(name).sort_by("sense_rank").first().over("word", "pos") for name in ("category", "tagged")
    )
    is_distinct = (pl.col("sense_rank") > 1) & ((pl.col("category") != category) | (pl.col("tagged") > tagged / 4))
    pos_share = pl.col("share").sum().over("word", "pos")
    clause = pl.col("definition").str.replace_all(r"\([^)]*\)?", "").str.extract(r"^\W*(?:an? |the )?([^;:,]*)")
    note = clause.str.extract_all(r"\S+").list.head(NOTE_WORDS).list.join(" ")
    dangling = r"( (a|an|the|of|in|on|to|or|and|that|which|who|with|for|by|as|at|from|is|are|into|used))+$"
    return (
        lexicon.senses.join(lexicon.synsets.select("synset", "definition", "category"), on="synset")
        .with_columns(is_usual_pos=pos_share > 0.5, is_distinct=is_distinct)
        .sort(-uses, "word")
        .unique("synset", keep="first")
        .filter((pl.col("frequency") > RARE_FREQUENCY) | (pl.col("popularity") >= LEAST_POPULARITY))
        .join(plainer_words(), on=["word", "pos", "sense_rank"], how="left")
        .with_columns(
            word=pl.coalesce("plainer", "word"), note=pl.when("is_distinct").then(note.str.replace(dangling, ""))
        )
    )


def missed_senses(entries: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Wiktionary's words are often linked to a rarer sense of the right English word, as Schmetterling to the stroke.

    So where a language has no word for an English word's commonest sense, those for its other senses stand in.
    """
    rarer = lexicon.senses.filter(pl.col("sense_rank") > 1, pl.col("is_first")).select("synset", "word", "pos")
    commonest = lexicon.senses.filter(pl.col("is_first"), sense_rank=1).select("word", "pos", commonest="synset")
    return (
        entries.filter(source="wiktionary")
        .join(rarer.join(commonest, on=["word", "pos"]), on="synset")
        .with_columns(synset="commonest", trust=pl.col("trust").clip(upper_bound=1))
        .join(entries, on=["language", "synset"], how="anti")
        .select(entries.columns)
    )


def ranked_forms(lexicon: Lexicon, senses: pl.DataFrame) -> pl.DataFrame:
    """Each form's senses, from the likeliest: well attested, much translated, and a main sense of a common word."""
    form, english = ["language", "key"], language("en")
    entries = lexicon.entries.filter(pl.col("language").is_in(list(CODES)), pl.col("key").str.count_matches(" ") <= 2)
    weight = (
        pl.col("trust") ** 1.5
        * (1 + pl.col("popularity"))
        * (pl.col("frequency") * pl.col("share")).clip(0.5, 100) ** 0.3
        * (1 + (pl.col("sense_rank") == 1))
        * pl.when(pl.col("word").is_in(sorted(english.taboo))).then(0.2).otherwise(1)
    )
    return (
        pl.concat([entries, missed_senses(entries, lexicon)])
        .join(senses, on="synset")
        .with_columns(
            pl.col("language").replace_strict(CODES),
            key=pl.col("form").map_elements(lookup_key, pl.String),
            has_capital=pl.col("form").str.contains(r"^\p{Lu}"),
            weight=weight.round(4),
        )
        .sort(*form, -pl.col("weight"), "synset", "has_capital")
        .unique([*form, "synset"], keep="first", maintain_order=True)
        .filter(
            # The best sense of each part of speech stays, as the user may ask for it.
            pl.struct(*form, "pos").is_first_distinct()
            | (
                (pl.int_range(pl.len()).over(form) < SENSES_PER_FORM)
                & (pl.col("weight") >= LEAST_WEIGHT * pl.col("weight").max().over(form))
            )
        )
    )


def cues(lexicon: Lexicon, wordnet: WordNet, forms: pl.DataFrame) -> pl.DataFrame:
    """The common nouns that point to each sense, where some form has to be told from another of its senses."""
    ancestors = find_ancestors(wordnet)
    kinds = ancestors.join(lexicon.synsets.select("word", target="synset"), on="target").select("synset", "word")
    ambiguous = forms.filter(pl.len().over("language", "key") > 1)
    nouns = lexicon.synsets.filter(pl.col("frequency") * pl.col("share") >= 5, pos="noun")
    return (
        pl.concat([find_mentions(lexicon, wordnet, ancestors), kinds, lexicon.synsets.select("synset", "word")])
        .join(ambiguous, on="synset", how="semi")
        .join(nouns, on="word", how="semi")
        .group_by("synset")
        .agg(cues=pl.col("word").unique().sort().str.join(" "))
    )


def write(table: pl.DataFrame, path: Path, sorted_text: str) -> None:
    pq.write_table(
        table.to_arrow(),
        path,
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        column_encoding={sorted_text: "DELTA_BYTE_ARRAY"},
        store_schema=False,
    )
    print(f"{path.name}: {len(table):,} rows, {path.stat().st_size:,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="holds world/ and en/frequencies.csv")
    parser.add_argument("wordnet", type=Path, help="WordNet 3.0's dict folder")
    arguments = parser.parse_args()

    wordnet = read_wordnet(arguments.wordnet)
    lexicon = build_lexicon(arguments.data, wordnet, read_languages(arguments.data))
    senses = english_senses(lexicon)
    forms = ranked_forms(lexicon, senses)
    used = (
        senses.join(forms, on="synset", how="semi")
        .join(cues(lexicon, wordnet, forms), on="synset", how="left")
        .sort("word", "synset")
        .with_row_index("sense")
    )
    write(used.select("word", "pos", "is_usual_pos", "note", pl.col("cues").fill_null("")), SENSES_FILE, "word")
    numbered = forms.join(used.select("synset", "sense"), on="synset", maintain_order="left")
    write(numbered.select("language", "key", "sense", "has_capital"), FORMS_FILE, "key")
    print(dict(forms.group_by("language", maintain_order=True).agg(pl.col("key").n_unique()).iter_rows()))


if __name__ == "__main__":
    main()
