"""How plausible one sense is as a part of the word for another, from WordNet and English vectors alone."""

import re
from pathlib import Path

import numpy as np
import polars as pl
import simplemma
from scipy import sparse

from .lexicon import Lexicon, read_frequencies
from .wordnet import WordNet

# Words more frequent than this, per million, say nothing of a definition's subject.
FUNCTION_WORD_FREQUENCY = 1100
HYPERNYM_LEVELS = 5
# Parts, wholes, substances, derived forms, attributes, similar adjectives and the nouns of adjectives.
ASSOCIATIONS = ["#p", "%p", "#s", "%s", "#m", "+", "=", "&", "\\"]
BLOCK_ROWS = 50_000


class Relatedness:
    def __init__(self, lexicon: Lexicon, wordnet: WordNet, data: Path) -> None:
        self.synsets = lexicon.synsets
        self.ancestors = find_ancestors(wordnet)
        self.mentions = find_mentions(lexicon, wordnet, self.ancestors)
        self.vectors = self.embed(lexicon, data)

    def embed(self, lexicon: Lexicon, data: Path) -> np.ndarray:
        """A synset's vector is the sum of its words' direction and its definition's."""
        words, vectors = read_word2vec(data / "en" / "vectors.bin")
        vectors = unit_rows(vectors - vectors.mean(axis=0))
        columns = pl.DataFrame({"word": words}).with_row_index("column")
        rows = self.synsets.select("synset").with_row_index("row")
        frequencies = read_frequencies(data)
        lemmas = lexicon.senses.select("synset", pl.col("word").str.split(" "), weight="share").explode("word")
        defining = self.mentions.join(frequencies, on="word").select(
            "synset", "word", weight=100 / (100 + pl.col("per_million"))
        )

        def direction(weights: pl.DataFrame) -> np.ndarray:
            cells = weights.join(rows, on="synset").join(columns, on="word").sort("row", "column", "weight")
            matrix = sparse.csr_array((cells["weight"], (cells["row"], cells["column"])), (len(rows), len(words)))
            return unit_rows(matrix.astype(np.float32) @ vectors)

        return unit_rows(direction(lemmas) + 0.7 * direction(defining))

    def cosines(self, first: pl.Series, second: pl.Series) -> pl.Series:
        rows = [np.searchsorted(self.synsets["synset"].to_numpy(), side.to_numpy()) for side in (first, second)]
        cosines = np.empty(len(first))
        for start in range(0, len(first), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            cosines[block] = np.einsum("ij,ij->i", self.vectors[rows[0][block]], self.vectors[rows[1][block]])
        return pl.Series(cosines.round(3))

    def describe(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """To distinct rows of synset, part and word (the part's), add cosine, is_kind and is_mentioned."""
        kinds = self.ancestors.select("synset", part="target", is_kind=True).unique()
        return (
            pairs.with_columns(cosine=self.cosines(pairs["synset"], pairs["part"]))
            .join(kinds, on=["synset", "part"], how="left")
            .join(self.mentions.with_columns(is_mentioned=True), on=["synset", "word"], how="left")
            .fill_null(False)
        )


def find_ancestors(wordnet: WordNet) -> pl.DataFrame:
    parents = wordnet.pointers.filter(symbol="@").drop("symbol")
    levels = [parents.with_columns(level=1)]
    for level in range(2, HYPERNYM_LEVELS + 1):
        step = levels[-1].join(parents, left_on="target", right_on="synset")
        levels.append(step.select("synset", target="target_right", level=level).unique())
    return pl.concat(levels)


def find_mentions(lexicon: Lexicon, wordnet: WordNet, ancestors: pl.DataFrame) -> pl.DataFrame:
    """The words in each synset's definition and phrases, and those of its nearest neighbours in WordNet."""
    text = pl.concat_str("definition", pl.col("lemmas").list.join(" "), separator=" ").str.to_lowercase()
    tokens = lexicon.synsets.select("synset", word=text.str.extract_all("[a-z]{2,}")).explode("word").drop_nulls()
    lemmas = {token: simplemma.lemmatize(token, "en").lower() for token in tokens["word"].unique()}
    neighbours = pl.concat(
        [
            ancestors.filter(level=1).drop("level"),
            wordnet.pointers.filter(pl.col("symbol").is_in(ASSOCIATIONS)).drop("symbol"),
        ]
    ).join(lexicon.synsets.select("word", target="synset"), on="target")
    lemmatised = tokens.with_columns(pl.col("word").replace_strict(lemmas))
    function_words = lexicon.senses.filter(pl.col("frequency") > FUNCTION_WORD_FREQUENCY)
    return (
        pl.concat([tokens, lemmatised, neighbours.drop("target")]).unique().join(function_words, on="word", how="anti")
    )


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)


def read_word2vec(path: Path) -> tuple[list[str], np.ndarray]:
    header, content = path.read_bytes().split(b"\n", 1)
    width = int(header.split()[1])
    records = re.findall(rb"\n?([^ ]+) (.{%d})" % (4 * width), content, re.DOTALL)
    return [word.decode() for word, _ in records], np.stack([np.frombuffer(vector, "<f4") for _, vector in records])
