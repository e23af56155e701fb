"""Lays out what a store says of a list of ideas as the scorers' arrays."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexstore.arrays import Floats, Mask
from lexstore.language.glosses import Meaning
from lexstore.language.lexicon import Lexicon
from lexstore.language.world import World
from lexstore.models.compounds import Compounds, Vectors, positions
from lexstore.scoring.evidence import Evidence, Links, square
from lexstore.scoring.links import LINK_COLUMNS, link_table, name_table, word_table
from lexstore.scoring.precedents import tie_precedents
from lexstore.scoring.weights import Relations
from lexstore.scoring.word_forms import derived_forms, inflected_forms, same_word
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import ScorerSettings

NOTE_SHARE = 0.3


@dataclass(frozen=True)
class IdeaData:
    """What was read, so that the store can be let go."""

    ideas: list[Idea]
    meanings: list[Meaning]
    lexicon: Lexicon
    vectors: Vectors
    links: pl.DataFrame
    denials: pl.DataFrame
    nouns: pl.Series
    names: pl.DataFrame
    """The rows of `name_queries`."""
    world: World
    compounds: Compounds | None
    list_size: int
    """How many ideas the user has. A suggestion reads only some of them."""


def gather(idea_data: IdeaData, settings: ScorerSettings, spare: int = 0) -> tuple[Evidence, pl.DataFrame]:
    """The evidence, and a table with a row for each of its links that also has the link's words.

    The last `spare` ideas are not the user's.
    """
    meanings, lists, size = idea_data.meanings, idea_data.lexicon.language, len(idea_data.meanings)
    names = name_table(meanings, idea_data.lexicon)
    relation_names = sorted(idea_data.links["relation"].unique())
    relations = Relations.of(relation_names, settings.relations)
    words = idea_data.links["word"].unique()
    inflected = inflected_forms(words, names["word"], lists, idea_data.nouns)
    words_read = word_table(words, lists, inflected, derived_forms(words, names["word"], lists, idea_data.vectors))
    table = link_table(idea_data.links, names, words_read, relation_names, relations)
    vectors = _vectors(idea_data)

    def listed(words: frozenset[str]) -> Mask:
        return np.array([meaning.key.lower() in words for meaning in meanings], bool)

    def between(pairs: pl.DataFrame) -> csr_array:
        first, second, weight = pairs.columns
        ends = names.select("word", "idea")
        pairs = pairs.join(ends, left_on=first, right_on="word").join(ends, left_on=second, right_on="word")
        return square(pairs["idea"].to_numpy(), pairs["idea_right"].to_numpy(), pairs[weight].to_numpy(), size)

    def joined_by(relation: pl.Expr) -> csr_array:
        one_way = between(idea_data.denials.filter(relation).select("start_word", "end_word", "weight"))
        return (one_way + one_way.T).tocsr()

    is_form, is_opposite = pl.col("relation").is_in(["FormOf", "DerivedFrom"]), pl.col("relation") == "Antonym"
    # `bedroom DerivedFrom bed` ties a compound to its part, which is no mere form of it.
    rest = pl.col("start_word").str.strip_prefix(pl.col("end_word")).str.strip_suffix(pl.col("end_word"))
    affixes = lists.suffixes | lists.prefixes
    free_words = [word for word in names["word"] if len(word) > 2 and word not in affixes]
    is_compounded = (rest != pl.col("start_word")) & rest.is_in(free_words)
    senses = idea_data.links.filter(pl.col("relation") == "Definition").select("term", "text", "weight").unique()
    alike = senses.join(senses, "text").select("term", "term_right", pl.col("weight") * pl.col("weight_right"))
    avoided = lists.function | lists.taboo
    on_list = np.arange(size) < size - spare
    groups = [on_list, *([on_list & closed_roots(idea_data.ideas)] if settings.closed_roots else [])]
    precedents = tie_precedents(
        idea_data.names, meanings, idea_data.world, lists, idea_data.vectors, groups, settings.closed_roots
    )
    likeliest_pos = dict(
        precedents.senses.sort("weight", -pl.col("sense_id").cast(int)).select("idea", "pos").iter_rows()
    )
    evidence = Evidence(
        vectors=vectors,
        word_vectors=_word_vectors(table, idea_data.vectors),
        listed=size - spare,
        list_size=idea_data.list_size,
        store_vectors=idea_data.vectors,
        keys=[meaning.key for meaning in meanings],
        pos=[meaning.pos or likeliest_pos.get(row, "") for row, meaning in enumerate(meanings)],
        precedents=precedents,
        log_frequency=_log_frequencies(idea_data),
        is_no_part=listed(avoided),
        is_core=listed(lists.core | lists.numerals | avoided),
        is_name=listed(lists.names),
        is_offensive=listed(lists.taboo),
        links=Links(*(table[column].to_numpy() for column in LINK_COLUMNS)),
        relations=relations,
        opposite=joined_by(is_opposite),
        denied=joined_by(~is_form & ~is_opposite),
        same_definition=between(alike),
        same_word=joined_by(is_form & ~is_compounded) + same_word(meanings, lists, vectors),
    )
    return evidence, table


def closed_roots(ideas: list[Idea]) -> Mask:
    return np.array([idea.stays_root for idea in ideas], bool)


def _vectors(idea_data: IdeaData) -> Floats:
    """A word's own vector; for a phrase without one, or for several glosses, their words' mean."""
    have = set(idea_data.vectors.words)
    rows = []
    for idea, meaning in enumerate(idea_data.meanings):
        own = [term for term in meaning.terms if term in have] or [word for word in meaning.words if word in have]
        notes = [note for note in meaning.notes if note in have and own]
        rows += [(idea, word, 1 / len(own)) for word in own] + [(idea, note, NOTE_SHARE / len(notes)) for note in notes]
    mix = pl.DataFrame(rows, {"idea": pl.Int64, "word": pl.String, "share": pl.Float32}, orient="row")
    # In the order of the words, so that the sums do not depend on the order that the store gave them in.
    words = idea_data.vectors.words.sort()
    shares = (mix["share"].to_numpy(), (mix["idea"].to_numpy(), positions(mix["word"], words)))
    return csr_array(shares, (len(idea_data.meanings), len(words))) @ idea_data.vectors[words]


def _word_vectors(links: pl.DataFrame, vectors: Vectors) -> Floats:
    words = links.select("word_id", "word").unique("word_id")
    matrix = np.zeros((words["word_id"].to_numpy().max(initial=0) + 1, vectors.matrix.shape[1]), np.float32)
    words = words.filter(pl.col("word").is_in(vectors.words.implode()))
    matrix[words["word_id"].to_numpy()] = vectors[words["word"]]
    return matrix


def _log_frequencies(idea_data: IdeaData) -> Floats:
    """Relative to the median idea's, as each source has its own unit. Without any, the lexicon's order stands in."""
    words = idea_data.lexicon.words
    has_frequencies = any(word.frequency for word in words.values())

    def frequency(meaning: Meaning) -> float:
        if not meaning.terms:
            return np.nan
        word = words[meaning.terms[0]]
        if has_frequencies:
            return word.frequency if word.frequency and word.frequency > 0 else np.nan
        return np.nan if word.line is None else 1 / (word.line + 10)

    logs = np.log(np.array([frequency(meaning) for meaning in idea_data.meanings], np.float32))
    known = logs[~np.isnan(logs)]
    if not len(known):
        return np.zeros_like(logs)
    return np.nan_to_num(logs, nan=np.quantile(known, 0.05)) - np.median(known)
