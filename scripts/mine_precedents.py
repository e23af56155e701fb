"""Mine the dictionaries of the world's languages for compounds, roots and shared words, as docs/data.md describes.

    python scripts/mine_precedents.py DATA_FOLDER WORDNET_FOLDER

It writes precedents.parquet, meanings.parquet and colexifications.parquet, the same on every run.
"""

import argparse
from pathlib import Path

import polars as pl
from mining.lexicon import build_lexicon, read_languages
from mining.readings import read_splits
from mining.relatedness import Relatedness
from mining.selection import STRICT_SCORE, score_readings
from mining.tables import choose_ideas, colexifications_table, meanings_table, precedents_table
from mining.wordnet import read_wordnet

STARTER = Path(__file__).resolve().parents[1] / "lexstore" / "starter" / "en"
# Scorers are fitted on a mining without these families, and measured on a mining of these alone.
HELD_OUT_FAMILIES = ["Uralic", "Tai-Kadai", "Austroasiatic", "Turkic", "Japonic"]


def mine(
    data: Path, wordnet_folder: Path, languages: pl.DataFrame, least_score: float = STRICT_SCORE
) -> dict[str, pl.DataFrame]:
    wordnet = read_wordnet(wordnet_folder)
    lexicon = build_lexicon(data, wordnet, languages)
    ideas = choose_ideas(lexicon)
    readings = read_splits(lexicon, wordnet, Relatedness(lexicon, wordnet, data), ideas)
    scored = score_readings(readings, lexicon.synsets)
    return {
        "precedents": precedents_table(scored, ideas, lexicon, languages, least_score),
        "meanings": meanings_table(scored, ideas, lexicon),
        "colexifications": colexifications_table(ideas, lexicon, languages),
    }


def family_names(text: str) -> list[str]:
    return HELD_OUT_FAMILIES if text == "held-out" else text.split(",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="holds world/, en/vectors.bin and en/frequencies.csv")
    parser.add_argument("wordnet", type=Path, help="WordNet 3.0's dict folder")
    parser.add_argument("--only-families", type=family_names, default=[], help="names with commas, or held-out")
    parser.add_argument("--without-families", type=family_names, default=[], help="names with commas, or held-out")
    parser.add_argument(
        "--least-score", type=float, default=STRICT_SCORE, help="lower finds more, and more false, splits"
    )
    parser.add_argument("--output", type=Path, default=STARTER, help="the default is the English starter")
    arguments = parser.parse_args()

    languages = read_languages(arguments.data)
    if unknown := {*arguments.only_families, *arguments.without_families} - set(languages["family"]):
        parser.error(f"languages.tsv has no family {', '.join(sorted(unknown))}")
    families = set(arguments.only_families or languages["family"]) - set(arguments.without_families)
    languages = languages.filter(pl.col("family").is_in(families))

    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, table in mine(arguments.data, arguments.wordnet, languages, arguments.least_score).items():
        path = arguments.output / f"{name}.parquet"
        table.write_parquet(path, compression_level=19, statistics=False, row_group_size=len(table) + 1)
        print(f"{path.name}: {len(table):,} rows, {table['idea'].n_unique():,} ideas, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
