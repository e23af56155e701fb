"""Writes seeded inputs for the benchmarks: `vectors FILE ROWS`, `conceptnet FILE ROWS`,
`tenfold FOLDER STORE` or `wide FOLDER WIDTH`.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip

import lexstore

WIDTH = 200
CHUNK = 50_000
COPIES = 10
WIDE_COMPOUNDS = 200
FUNCTION_WORDS = 150
LANGUAGES = {"en": 0.3, "fr": 0.2, "de": 0.1, "it": 0.1, "es": 0.1, "ru": 0.1, "ja": 0.1}
RELATIONS = ["RelatedTo", "FormOf", "Synonym", "DerivedFrom", "IsA", "HasContext", "Antonym", "UsedFor"]
DETAILS = (
    '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
    '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], "weight": 1.0}'
)
random = np.random.default_rng(0)


def spelled(numbers: np.ndarray) -> pl.Series:
    scrambled = pl.Series(numbers.astype(np.uint64) * 2_654_435_761 % 2**32).cast(pl.String)
    return scrambled.str.replace_many(list("0123456789"), list("aeiotnsrlk"))


def vectors(path: Path, rows: str) -> None:
    """word2vec text with six decimals, as the Tencent vectors have."""
    with path.open("wb") as file:
        file.write(f"{rows} {WIDTH}\n".encode())
        for chunk in np.array_split(np.arange(int(rows)), int(rows) // CHUNK + 1):
            numbers = pl.DataFrame(random.normal(0, 0.25, (len(chunk), WIDTH)).astype(np.float32), orient="row")
            numbers.insert_column(0, spelled(chunk))
            numbers.write_csv(file, include_header=False, separator=" ", float_precision=6)


def conceptnet(path: Path, rows: str) -> None:
    """A gzipped dump, in which about a tenth of the rows are English at both ends."""
    with igzip.open(path, "wb") as file:
        for chunk in np.array_split(np.arange(int(rows)), int(rows) // CHUNK + 1):
            start, other = random.choice(list(LANGUAGES), (2, len(chunk)), p=list(LANGUAGES.values()))
            terms = pl.DataFrame(
                {
                    "relation": np.sort(random.choice(RELATIONS, len(chunk))),
                    "language": np.sort(start),
                    "end_language": other,
                    "start": spelled(chunk // 3 % 3_000_000),
                    "end": spelled(random.zipf(1.1, len(chunk)) % 3_000_000),
                }
            )
            uris = terms.select(
                relation="/r/" + pl.col("relation"),
                start=pl.format("/c/{}/{}/n", "language", "start"),
                end=pl.format("/c/{}/{}", "end_language", "end"),
                details=pl.lit(DETAILS),
            )
            dump = uris.select(pl.format("/a/[{}/,{}/,{}/]", "relation", "start", "end").alias("uri"), pl.all())
            file.write(dump.write_csv(include_header=False, separator="\t", quote_style="never").encode())


def tenfold(folder: Path, store_path: str) -> None:
    """Ten copies of a store's sources with a manifest. Each copy has its own spelling and jittered numbers."""
    store = lexstore.open(store_path)
    common = store.sql("SELECT word FROM entries ORDER BY frequency DESC LIMIT ?", [FUNCTION_WORDS])["word"].to_list()

    def respelled(copy: int) -> pl.Expr:
        token = pl.element()
        marked = pl.when(token.is_in(common)).then(token).otherwise(token + (f"q{'abcdefghij'[copy]}" if copy else ""))
        return pl.col("^(.*word|definition)$").str.split(" ").list.eval(marked).list.join(" ")

    sections = {
        "[lexicon]": "SELECT word, frequency FROM entries",
        "[segmentations]": "SELECT word, left_word, right_word FROM segmentations",
        "[vectors]": "FROM embeddings",
        "[[edges]]": "SELECT start_word, relation, end_word, weight FROM edges",
        "[[definitions]]": "SELECT word, definition FROM definitions",
        "[[latencies]]": "SELECT word, rt FROM latencies",
    }
    folder.mkdir(exist_ok=True)
    manifest = ['language = "en"']
    for section, query in sections.items():
        rows = store.sql(query)
        rows = pl.concat(rows.with_columns(respelled(copy)) for copy in range(COPIES))
        if section == "[vectors]":
            matrix = rows["vector"].to_numpy()
            rows = rows.with_columns(vector=matrix + matrix.std() / 2 * random.standard_normal(matrix.shape, "f"))
        rows.write_parquet(folder / (name := f"{section.strip('[]')}.parquet"), row_group_size=CHUNK)
        manifest.append(f'{section}\npath = "{name}"')
    (folder / "manifest.toml").write_text("\n".join(manifest), "utf-8")


def wide(folder: Path, width: str) -> None:
    """A few compounds with vectors as wide as a large language model's, and a manifest."""
    parts = spelled(np.arange(1, WIDE_COMPOUNDS + 1))
    left, right = np.divmod(random.choice(len(parts) ** 2, WIDE_COMPOUNDS, replace=False), len(parts))
    compounds = pl.DataFrame({"left_word": parts.gather(left), "right_word": parts.gather(right)})
    compounds = compounds.with_columns(word=pl.col("left_word") + pl.col("right_word"))
    words = pl.concat([parts, compounds["word"]])
    folder.mkdir(exist_ok=True)
    compounds.write_parquet(folder / "compounds.parquet")
    matrix = random.standard_normal((len(words), int(width)), np.float32)
    pl.DataFrame({"word": words, "vector": matrix}).write_parquet(folder / "vectors.parquet")
    files = {"lexicon": "compounds", "segmentations": "compounds", "vectors": "vectors"}
    sections = (f'[{section}]\npath = "{name}.parquet"' for section, name in files.items())
    (folder / "manifest.toml").write_text("\n".join(['language = "en"', *sections]), "utf-8")


if __name__ == "__main__":
    kind, path, size = sys.argv[1:]
    {"vectors": vectors, "conceptnet": conceptnet, "tenfold": tenfold, "wide": wide}[kind](Path(path), size)
