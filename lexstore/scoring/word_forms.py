"""Finds which words are forms of one another, by their affixes and their vectors."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexstore.arrays import Floats, cosines, nonzero_rows, unit_rows
from lexstore.language.glosses import Meaning
from lexstore.language.word_lists import Language
from lexstore.models.compounds import Vectors
from lexstore.scoring.evidence import square

FORM_COSINE = 0.3
"""Words with one stem are forms of each other only when they are this close: `corner` is no form of `corn`."""
STAND_IN_COSINE = 0.55
"""A derived word stands for a listed one, and words that start alike are one, only when this close."""
SHORTEST_STEM, LONGEST_WORD = 3, 40


def _cuts(words: pl.Series) -> pl.DataFrame:
    """Each word, cut in two at every place."""
    word, cut = pl.col("word").str.to_lowercase(), pl.col("cut")
    cuts = (
        words.unique().to_frame("word").with_columns(cut=pl.int_ranges(1, word.str.len_chars().clip(0, LONGEST_WORD)))
    )
    return cuts.explode("cut").select("word", start=word.str.slice(0, cut), rest=word.str.slice(cut))


def _stems(words: pl.Series, language: Language) -> pl.DataFrame:
    """Each word, with and without each suffix that it might have. Forms of one word share a stem."""
    stem = pl.col("stem")
    whole = words.to_frame("word").with_columns(stem=pl.col("word").str.to_lowercase())
    cut = _cuts(words).filter(pl.col("rest").is_in(list(language.suffixes))).select("word", stem="start")
    undoubled = cut.filter(stem.str.slice(-1) == stem.str.slice(-2, 1)).with_columns(stem.str.head(-1))
    shortened = pl.concat([cut, undoubled]).filter(stem.str.len_chars() >= SHORTEST_STEM)
    lemmas = {word.lower(): lemma for word in words if (lemma := language.lemma(word.lower()))}
    irregular = whole.with_columns(stem.replace({**lemmas, **language.derived}))
    return pl.concat([whole, irregular, shortened]).unique()


def inflected_forms(words: pl.Series, listed: pl.Series, language: Language, nouns: pl.Series) -> dict[str, str]:
    """The listed word that each other word is a form of. A noun in its own right, such as `seed`, is no form."""
    on_list = set(listed)
    forms = words.filter(~words.is_in(listed.implode()) & ~words.is_in(nouns.implode()))
    return {form: lemma for form in forms if (lemma := language.lemma(form)) and lemma in on_list}


def derived_forms(words: pl.Series, listed: pl.Series, language: Language, vectors: Vectors) -> dict[str, str]:
    """The listed word that can stand for each other word: `smell` for `smelly`, `religion` for `religious`."""
    others, listed = (side.filter(side.is_in(vectors.words.implode())) for side in (words, listed.unique()))
    others = others.filter(~others.is_in(listed.implode()) & ~others.is_in(list(language.function)))
    pairs = _stems(others, language).join(_stems(listed, language), "stem")
    pairs = pairs.unique(["word", "word_right"])
    one, other = (unit_rows(vectors[pairs[side]]) for side in ("word", "word_right"))
    pairs = pairs.with_columns(cosine=(one * other).sum(axis=1)).filter(pl.col("cosine") > STAND_IN_COSINE)
    return dict(pairs.sort("cosine", "word_right").select("word", "word_right").iter_rows())


def same_word(meanings: list[Meaning], language: Language, vectors: Floats) -> csr_array:
    """The ideas that look up one word, or forms of one word."""
    rows = [(idea, term.lower()) for idea, meaning in enumerate(meanings) for term in {meaning.key, *meaning.terms}]
    terms = pl.DataFrame(rows, {"idea": pl.Int64, "word": pl.String}, orient="row")
    units, lacking = unit_rows(vectors), ~nonzero_rows(vectors)

    def sharing(these: pl.DataFrame, those: pl.DataFrame, least: float, without_vectors: bool) -> csr_array:
        pairs = terms.join(these, "word").join(terms.join(those, "word"), "stem")
        pairs = pairs.filter(pl.col("idea") != pl.col("idea_right"))
        one, other = pairs["idea"].to_numpy(), pairs["idea_right"].to_numpy()
        same = (cosines(units, one, other) > least) | (without_vectors & (lacking[one] | lacking[other]))
        same |= (pairs["word"] == pairs["word_right"]).to_numpy()
        one, other = one[same], other[same]
        return square(np.append(one, other), np.append(other, one), np.ones(2 * len(one)), len(vectors))

    words, cuts, start, rest = terms["word"].unique(), _cuts(terms["word"]), pl.col("start"), pl.col("rest")
    unprefixed = cuts.filter(start.is_in(list(language.prefixes)), rest.str.len_chars() >= SHORTEST_STEM)
    stems = pl.concat([_stems(words, language), unprefixed.select("word", stem="rest")])
    # Near words that start alike, such as `explain` and `explanation`, or `lab` and `laboratory`.
    # A word made of two others is left out, as `sun` is no form of `sunlight`.
    long_enough = pl.all_horizontal(pl.col("start", "rest").str.len_chars() >= SHORTEST_STEM)
    compounds = cuts.filter(long_enough, start.is_in(words.implode()), rest.is_in(words.implode()))["word"]
    plain = words.filter(words.str.contains("^[a-z]{3,}$") & ~words.is_in(compounds.implode())).to_frame()
    starts, shorter = (plain.with_columns(stem=pl.col("word").str.head(letters)) for letters in (4, 3))
    return sharing(stems, stems, FORM_COSINE, True) + sharing(
        starts, pl.concat([starts, shorter]), STAND_IN_COSINE, False
    )
