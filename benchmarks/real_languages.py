"""How often lexstore coins what real languages coin, on Haspelmath and Tadmor's list. docs/evidence.md has the results.

    LEXSTORE_DATA=... python benchmarks/real_languages.py agreement TRAIN TEST [EARLIER]
    LEXSTORE_DATA=... python benchmarks/real_languages.py vocabulary

TRAIN and TEST are the outputs of scripts/mine_precedents.py without the held-out families and with only those. EARLIER
is a CSV of the `candidates` that another release gave for the list.
"""

import os
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from agreement import PAIR, real_pairs, without_precedents_for

import lexstore
from lexstore.language.world import DICTIONARIES, MODEL_WRITTEN, World, shipped_precedents, world_of
from lexstore.scoring.pool import candidate_pool
from lexstore.store.connection import reading
from lexstore.store.idea_data import read_idea_data
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import ScorerSettings

LIST = Path(os.environ["LEXSTORE_DATA"]) / "en" / "Haspelmath-2009-1460.tsv"
ROWS = pl.read_csv(LIST, separator="\t", quote_char=None).unique("ENGLISH", maintain_order=True)
IDEAS = [
    Idea(
        row["ENGLISH"],
        pos=row["PART_OF_SPEECH"],
        other={key: row[key] for key in ("CONCEPTICON_GLOSS", "DESCRIPTION", "CONTEXT")},
    )
    for row in ROWS.iter_rows(named=True)
]
FOLDS = 5


def pool(store: lexstore.Store, world: World, scorer: str = "guess") -> pl.DataFrame:
    settings = ScorerSettings(scorer)
    with reading(store.path) as connection:
        return candidate_pool(read_idea_data(connection, IDEAS, settings, world), settings).rows


def agreeing(candidates: pl.DataFrame, real: pl.DataFrame, best: int) -> str:
    top = candidates.sort("quality", descending=True, maintain_order=True).group_by("idea").head(best)
    hits = top.select("idea", *PAIR).join(real, ["idea", "one", "other"])
    return f"{hits['idea'].n_unique() / real['idea'].n_unique():.0%}"


def agreement(store: lexstore.Store, train: Path, test: Path, earlier: Path | None = None) -> None:
    world = world_of("en", shipped_precedents(train), train)
    meanings = world.senses.filter(source=DICTIONARIES)
    real = real_pairs(pl.read_parquet(test / "precedents.parquet"), pl.read_parquet(test / "meanings.parquet"), IDEAS)
    shared = real.filter(pl.n_unique("language").over("idea", "one", "other") > 1)
    often = real.join(shared, "idea", "semi")
    targets = real["idea"].unique().sort()
    folds = [targets.gather_every(FOLDS, fold) for fold in range(FOLDS)]
    pools = {
        "Everything": pool(store, world),
        "Without the model-written table": pool(store, world.without([MODEL_WRITTEN])),
        "No precedent at all": pl.concat(
            pool(store, without_precedents_for(hidden, world, meanings)).filter(pl.col("idea").is_in(hidden.implode()))
            for hidden in folds
        ),
    }
    pools |= {f"The scorer `{scorer}`": pool(store, world, scorer) for scorer in ("cam", "caoss")}
    if earlier:
        pools["The earlier release"] = pl.read_csv(earlier)
    print(
        f"| Evidence | Best of {len(targets)} meanings | Best three | "
        f"Best of {often['idea'].n_unique()} with a shared pair | Best three |"
    )
    print("|---|---|---|---|---|")
    for name, rows in pools.items():
        print("", name, *(agreeing(rows, pairs, best) for pairs in (real, often) for best in (1, 3)), "", sep=" | ")
    chosen = store.search(LIST, column="ENGLISH", pool=pools["Everything"]).compounds
    print(f"The saved vocabulary has such a pair for {agreeing(chosen, real, 1)} and {agreeing(chosen, often, 1)}.")


def vocabulary(store: lexstore.Store) -> None:
    compounds = store.search(LIST, column="ENGLISH").compounds.join(ROWS, left_on="idea", right_on="ENGLISH")
    bare = pl.col("idea").str.replace(r"^(the|to) ", "").str.replace(r"\s*\(.*", "")
    one_word = compounds.filter(~bare.str.contains("[ -]"))
    simple = (one_word["SIMPLICITY_SCORE"] > ROWS["SIMPLICITY_SCORE"].median()).mean()
    print(f"{compounds.height} compounds. Of {one_word.height} for one word, {simple:.0%} are simpler than the median.")
    print(
        compounds.select("idea", "left_word", "right_word", "quality")
        .sort("idea")
        .sample(100, seed=0)
        .write_csv(float_precision=2)
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", lexstore.LexstoreWarning)
    with TemporaryDirectory() as folder:
        starter = lexstore.build(db=Path(folder) / "store.duckdb", starter="english")
        {"agreement": agreement, "vocabulary": vocabulary}[sys.argv[1]](starter, *map(Path, sys.argv[2:]))
