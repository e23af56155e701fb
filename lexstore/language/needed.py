"""The ideas that a language needs, which serve where the user gives none."""

import polars as pl

from lexstore.language.word_lists import Language
from lexstore.language.world import DICTIONARIES, MODEL_WRITTEN, World

EVERYDAY = 2
"""The highest `need` of model-written.tsv that an everyday language has."""


def needed_words(world: World, language: Language) -> pl.DataFrame:
    """`word` and `pos`, the most needed first: by the model-written table, and by how many languages have a word."""
    attested = world.senses.filter(source=DICTIONARIES, sense_rank=1)
    written = world.senses.filter(source=MODEL_WRITTEN, sense_rank=1).filter(pl.col("need").is_between(1, EVERYDAY))
    if written.height:
        words = written.select("idea", "pos", "need").join(
            attested.select("idea", "pos", "languages"), ["idea", "pos"], "left"
        )
    else:
        words = attested.select("idea", "pos", "languages", need=1)
    left_out = sorted(language.no_default_ideas)
    words = words.filter(~pl.col("idea").is_in(left_out), pl.col("pos").is_in(["noun", "verb", "adjective"]))
    words = words.sort("need", pl.col("languages").fill_null(0), "idea", "pos", descending=[False, True, False, False])
    return words.select("pos", word="idea")
