"""Search the same 1,000 everyday meanings in English and in German, and compare the results.

    python benchmarks/gloss_languages.py

The list is model-written, without sight of the translation tables. Its odd rows were read while the tables' ranking
was chosen, so the share of exact translations is of the even rows.
"""

import re
import tempfile
import warnings
from pathlib import Path

import polars as pl

import lexstore

MEANINGS = pl.read_csv(Path(__file__).parent / "data" / "everyday_meanings.tsv", separator="\t")


def bare(gloss: str | None) -> str:
    return re.sub(r"^(the|to be|to) | \(.*", "", gloss or "")


def main() -> None:
    warnings.simplefilter("ignore", lexstore.LexstoreWarning)
    english = dict(MEANINGS.iter_rows())
    with tempfile.TemporaryDirectory() as folder:
        store = lexstore.build(db=Path(folder) / "english.duckdb", starter="english")
        lists = {
            "English": (list(english.values()), None),
            "German": (list(english), "de"),
            "German without articles": ([re.sub("^(der|die|das) ", "", gloss) for gloss in english], "de"),
        }
        for name, (glosses, code) in lists.items():
            result = store.search(glosses, name=name, gloss_language=code)
            print(f"{name}: {result.compounds.height} compounds of {result.vocabulary.height} ideas")
        means = dict(store.sql("SELECT idea, means FROM vocabularies WHERE name = 'German'").iter_rows())
    unseen = list(english)[1::2]
    print(f"Without a translation: {sum(not meaning for meaning in means.values())}")
    print(
        f"The list's own English word: {sum(bare(means[one]) == bare(english[one]) for one in unseen)} of {len(unseen)}"
    )


if __name__ == "__main__":
    main()
