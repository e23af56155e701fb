"""What each kind of table source must hold, and which of its rows the store takes."""

from collections.abc import Generator, Iterator

import polars as pl

from lexstore.errors import SourceError, first_few
from lexstore.language.world import part_columns
from lexstore.sources import latencies
from lexstore.sources.conceptnet import read_conceptnet, relation_name
from lexstore.sources.conversion import Conversion
from lexstore.sources.footers import without_footers
from lexstore.sources.header import Column
from lexstore.sources.numbers import MISSING
from lexstore.sources.source import Source, Tally
from lexstore.sources.tables import LINE, read_table, refuse_where

WORD = Column("word", required=True)
FREQUENCY = pl.col("frequency")
POS = Column("pos", headings=("pos", "part of speech"))
COLUMNS = {
    "lexicon": (WORD, Column("frequency", number=True, headings=("frequency", "freq", "count")), POS),
    "pos": (WORD, Column("pos", required=True, headings=POS.headings)),
    "segmentations": (
        WORD,
        Column("left_word", headings=("left_word", "left")),
        Column("right_word", headings=("right_word", "right")),
    ),
    "edges": (
        Column("start_word", required=True, headings=("start_word", "start")),
        Column("relation", required=True),
        Column("end_word", required=True, headings=("end_word", "end")),
        Column("weight", number=True),
    ),
    "definitions": (WORD, Column("definition", required=True), POS),
    "precedents": (
        Column("idea", required=True),
        Column("left_word", required=True, headings=("left_word", "left")),
        Column("right_word", required=True, headings=("right_word", "right")),
        *map(Column, ("language", "form", "sense", "head")),
        POS,
    ),
    "latencies": (WORD, *latencies.COLUMNS),
    "norms": (WORD,),
}
REPEATED = "the word came earlier, and its first row wins"
MERGE_OUTCOMES = {
    "lexicon": "their frequencies are added",
    "pos": "the first row wins",
    "segmentations": "the first row wins",
    "latencies": "their rows are left out",
    "norms": "their rows are left out",
}
WORD_AND_NUMBER = r"\pL[\s,;:=|，：]+\d[\d.,]*($|[\s,;|])"


def read_rows(source: Source, tally: Tally) -> Generator[pl.DataFrame]:
    """The source's rows in the store's columns. Edges come in batches, since only they can be huge."""
    conversion = Conversion(source.convert) if source.convert else None
    batches = read_conceptnet(source, tally) if source.layout == "conceptnet" else _complete_rows(source, tally)
    batches = map(conversion.apply, batches) if conversion else batches
    if source.layout == "conceptnet":
        yield from batches
    elif source.kind == "edges":
        for rows in batches:
            relation, weight = relation_name(pl.col("relation")), pl.col("weight").fill_null(1.0)
            yield rows.select("start_word", relation, "end_word", weight)
    else:
        rows = without_footers(pl.concat(batches), tally)
        if conversion and source.kind in ("latencies", "norms"):  # People saw two words, and a mean is of neither.
            rows = tally.keep(
                rows, pl.col("written").n_unique().over("word") == 1, "it converts to the same as another word"
            )
        yield _FINISH[source.kind](rows, source, tally)
    if conversion:
        conversion.note_merges(tally, MERGE_OUTCOMES.get(source.kind, "the word has the rows of each"))


def _measure(at: int) -> str:
    return f"measure {at}"


def _complete_rows(source: Source, tally: Tally) -> Iterator[pl.DataFrame]:
    columns = COLUMNS[source.kind]
    measures = [
        Column(_measure(at), number=True, required=not source.implied, headings=(heading,))
        for at, heading in enumerate(source.measures)
    ]
    for rows in read_table(source, [*columns, *measures], tally):
        for column in columns:
            if column.name not in rows.columns:
                dtype = pl.Float64 if column.number else pl.String
                rows = rows.with_columns(pl.lit(None, dtype).alias(column.name))
            elif column.required and not column.number:
                rows = tally.keep(rows, pl.col(column.name).is_not_null(), f"no {column.name}")
        yield rows


def _first_per_word(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    rows = tally.keep(rows, pl.col("word").is_first_distinct(), REPEATED)
    return rows.select(LINE, *(column.name for column in COLUMNS[source.kind]))


def _lexicon(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    cause = "the frequency VALUE is negative. Give counts or rates, not their logarithms."
    refuse_where(rows, FREQUENCY < 0, "frequency", source, cause)
    joined = rows.filter(FREQUENCY.is_null() & pl.col("word").str.contains(WORD_AND_NUMBER))
    if joined.height > max(1, rows.height / 5):
        cause = f"{joined['word'][0]!r} looks like a word and its count in one cell."
        raise SourceError(source, f"{cause} Part all cells by a tab or a comma, under a header.", joined[LINE][0])
    if rows.is_empty():
        raise SourceError(source, "it gives no words." + "".join(f" Skipped: {why}." for why in tally.skipped))
    if not rows["frequency"].count() and tally.unread_columns:
        advice = f'name one of {first_few(tally.unread_columns)} with columns = {{ frequency = "..." }}'
        tally.notes.append(f"no frequencies: {advice}")
    rows = _with_parts_of_speech_added(rows, "written" if source.convert else "word", tally)
    if source.convert:
        rows = tally.keep(rows, pl.col("written").is_first_distinct(), REPEATED)
        rows = rows.with_columns(pl.when(FREQUENCY.count().over("word") > 0).then(FREQUENCY.sum().over("word")))
        rows = tally.keep(rows, pl.col("word").is_first_distinct(), "added to the word that it converts to")
    return _first_per_word(rows, source, tally)


def _with_parts_of_speech_added(rows: pl.DataFrame, word: str, tally: Tally) -> pl.DataFrame:
    """A corpus may count `run` as a noun and again as a verb. The word has the sum, and its commonest tag."""
    if not rows["pos"].count() or not rows["frequency"].count() or rows[word].n_unique() == rows.height:
        return rows
    rows = tally.keep(rows, pl.struct(word, "pos").is_first_distinct(), REPEATED)
    rows = rows.sort("frequency", descending=True, nulls_last=True, maintain_order=True)
    rows = rows.with_columns(pl.when(FREQUENCY.count().over(word) > 0).then(FREQUENCY.sum().over(word)))
    return tally.keep(rows, pl.col(word).is_first_distinct(), "added to the word's commonest part of speech").sort(LINE)


def _segmentations(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    # R writes NA for both parts of a word that has none, but NA may also be a part, as in nana.
    left, word = pl.col("left_word").str.to_lowercase(), pl.col("word").str.to_lowercase()
    are_missing = left.is_in(MISSING) & (pl.col("left_word") == pl.col("right_word")) & ~word.str.starts_with(left)
    rows = rows.with_columns(pl.when(~are_missing.fill_null(False)).then(pl.col("left_word", "right_word")))
    both_or_neither = pl.col("left_word").is_null() == pl.col("right_word").is_null()
    return _first_per_word(tally.keep(rows, both_or_neither, "only one part"), source, tally)


def _definitions(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    return rows.select(LINE, "word", "definition", "pos")


def _precedents(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    """An idea or a part may be written as `to fly` or `bark (of a tree)`. An idea's best pair comes first."""
    head = pl.col("head").str.to_lowercase().fill_null("right")
    for line, side in rows.filter(~head.is_in(["left", "right"])).select(LINE, "head").head(1).iter_rows():
        raise SourceError(source, f"the head is {side!r}. Give left or right, the side that names the kind.", line)
    word, pos, sense = part_columns(pl.col("idea"), "idea")
    rows = rows.select(
        *part_columns(pl.col("left_word"), "left"),
        *part_columns(pl.col("right_word"), "right"),
        "language",
        "form",
        idea=word,
        pos=pl.coalesce("pos", pos),
        sense=pl.coalesce("sense", sense),
        head=head,
    )
    rows = tally.keep(
        rows, pl.all_horizontal(pl.col("idea", "left_word", "right_word").is_not_null()), "only a note in brackets"
    )
    return rows.with_columns(rank=pl.int_range(1, pl.len() + 1).over("idea", "pos", "sense"))


def _norms(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    headings = {_measure(at): heading for at, heading in enumerate(source.measures)}
    rows = rows.with_columns(pl.lit(None, pl.Float64).alias(name) for name in headings.keys() - rows.columns)
    rows = tally.keep(rows, pl.any_horizontal(pl.col(list(headings)).is_not_null()), "no values")
    if further := rows.height - rows["word"].n_unique():
        tally.notes.append(f"further rows of the same words, averaged with them: {further:,}")
    values = rows.unpivot(list(headings), index="word", variable_name="measure").drop_nulls()
    return values.with_columns(pl.col("measure").replace(headings))


_FINISH = {
    "lexicon": _lexicon,
    "pos": _first_per_word,
    "segmentations": _segmentations,
    "definitions": _definitions,
    "precedents": _precedents,
    "latencies": latencies.latency_rows,
    "norms": _norms,
}
