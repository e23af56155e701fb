"""Brings reaction times to milliseconds and errors to proportions, and marks the rows that count for a word's mean."""

import re
from pathlib import Path

import polars as pl

from lexstore.errors import SourceError, first_few
from lexstore.sources.header import Column
from lexstore.sources.source import EXAMPLES, LINE, Source, Tally
from lexstore.sources.tables import PERCENT_SIGN, refuse_where

COLUMNS = (
    Column("rt", number=True, required=True),
    Column("error_rate", number=True, logical=True),
    Column("correct", headings=("correct", "correct?", "is_correct", "accuracy", "acc")),
    Column("error", headings=("error", "errors", "err", "is_error", "incorrect")),
    Column("participant", headings=("participant", "participant_id", "subject", "subject_id", "subj", "ppt")),
)
LIMITS = 100, 10_000
"""In milliseconds. A faster response is a slip, and a slower one a lapse."""
# No one responds in 20 ms, and no experiment's typical trial takes 20 s.
SECONDS_BELOW = 20
MILLISECONDS_ABOVE = 200
TIMEOUT_CODES = [-1.0, -9.0, -99.0, -999.0, -9999.0]
REPEATS_AMONG_TRIALS = 0.1
"""A table of means may have the odd word twice. One in which a greater share of the rows are repeats holds trials."""
ACCURACY = re.compile(r"(?<![a-z])(acc|correct)", re.IGNORECASE)
RECORDED_ACCURACY = re.compile(r"(^|[._ ]|is)(acc|accuracy|corr|correct|correctness|hit)\W*$", re.IGNORECASE)
"""As E-Prime's `Target.ACC` and PsychoPy's `key_resp.corr`."""
RECORDED_ERRORS = re.compile(r"(^|[._ ]|is)(err|errors?|incorrect|wrong)\W*$", re.IGNORECASE)
ANSWERS = {"true": "1", "false": "0", "t": "1", "f": "0", "yes": "1", "no": "0", "y": "1", "n": "0", "na": None}
VERDICTS = {"correct": "1", "incorrect": "0", "wrong": "0", "error": "0", "nan": None}
RT, ERRORS = pl.col("rt"), pl.col("error_rate")


def latency_rows(rows: pl.DataFrame, source: Source, tally: Tally) -> pl.DataFrame:
    """A trial without a time is often an error or a timeout, so it still counts for its word's error rate."""
    repeats = rows.height - rows["word"].n_unique()
    are_trials = repeats > REPEATS_AMONG_TRIALS * rows.height or rows["participant"].count() > 0
    rows = _with_errors(_as_proportions(_in_milliseconds(rows, source), source), source, tally, are_trials)
    rows = tally.keep(rows, RT.is_not_null() | ERRORS.is_not_null(), "no rt")
    fastest, slowest = source.limits or LIMITS
    limits = f"{fastest:,g} to {slowest:,g} ms"
    is_outside, is_wrong = ~RT.is_between(fastest, slowest), ERRORS.eq_missing(1)
    cause = f"most times, such as VALUE, are outside {limits}. If they are right, set limits = [FASTEST, SLOWEST]."
    refuse_where(rows, is_outside & (is_outside.mean() > 0.5), "rt", source, cause)
    # A blank among marks of correctness is no correct answer. Among marks of errors, it is no error.
    is_unmarked = ERRORS.is_null() & (are_trials and rows["correct"].count() > 0 and rows["error_rate"].count() > 0)
    unmarked = rows.filter(is_unmarked).height
    rows = rows.with_columns(
        in_mean=(~is_outside & ~is_wrong & ~is_unmarked).fill_null(False),
        correct=pl.when(ERRORS.is_in([0.0, 1.0])).then(ERRORS == 0),
        is_trial=pl.lit(are_trials),
    )
    for what, count in (
        ("further rows of the same words, taken as repeats", rows.height - rows["word"].n_unique()),
        ("wrong answers, left out of the means", rows.filter(is_wrong & RT.is_not_null()).height),
        ("answers not marked as correct or wrong, left out of the means", unmarked),
        (f"times outside {limits}, left out of the means", rows.filter(is_outside & ~is_wrong).height),
    ):
        if count:
            tally.notes.append(f"{what}: {count:,}")
    if untimed := rows.filter(~pl.col("in_mean").any().over("word"))["word"].unique(maintain_order=True).to_list():
        tally.notes.append(f"words with no time to average: {len(untimed):,} ({first_few(untimed, EXAMPLES)})")
    return rows.select(LINE, "word", "rt", "error_rate", "participant", "correct", "in_mean", "is_trial")


def _in_milliseconds(rows: pl.DataFrame, source: Source) -> pl.DataFrame:
    is_negative = (RT < 0) & ~RT.is_in(TIMEOUT_CODES)
    cause = (
        "numbers such as VALUE are not times, but perhaps z-scores. Name a column of times, or put this in [[norms]]."
    )
    refuse_where(rows, is_negative & (is_negative.mean() > 0.1), "rt", source, cause)
    rows = rows.with_columns(pl.when(RT > 0).then(RT))
    if source.units.get("rt") == "s":
        cause = 'latencies such as VALUE look like milliseconds, not seconds. Remove rt = "s" from units.'
        refuse_where(rows, (RT.median() > MILLISECONDS_ABOVE) & (RT > 0), "rt", source, cause)
        return rows.with_columns(RT * 1000)
    if "rt" not in source.units:
        cause = 'VALUE is no time in milliseconds. For seconds, add units = { rt = "s" }. Logarithms go in [[norms]].'
        refuse_where(rows, (RT.median() < SECONDS_BELOW) & (RT > 0), "rt", source, cause)
    return rows


def _with_errors(rows: pl.DataFrame, source: Source, tally: Tally, are_trials: bool) -> pl.DataFrame:
    """Without error rates, takes the errors from a column that says which answers were correct, or which were not."""
    has_rates = rows["error_rate"].count() > 0
    # Beside trials, a rate that is neither 0 nor 1 is the word's or the participant's, and not the answer's.
    marks_answers = not are_trials or rows.select(ERRORS.is_in([0.0, 1.0]).all()).item()
    if rows.is_empty() or (has_rates and marks_answers):
        return rows
    for name in (name for name in ("correct", "error") if rows[name].count()):
        text = pl.col(name).str.to_lowercase().replace(ANSWERS | (VERDICTS if name == "correct" else {}))
        share = text.str.replace(",", ".", literal=True).str.strip_chars_end("% ").cast(pl.Float64, strict=False)
        # Some word of a table of means is always answered without error, so its percentages reach 100.
        in_percent = text.str.ends_with("%") | ((share.max() == 100) & (name == "correct") & (not are_trials))
        share = pl.when(in_percent).then(share / 100).otherwise(share)
        unclear = rows.filter(text.is_not_null() & ~share.is_between(0, 1).fill_null(False))
        if unclear.is_empty():
            return rows.with_columns(error_rate=1 - share if name == "correct" else share)
        if are_trials or name in source.columns:
            cause = (
                f"{unclear[name][0]!r} does not say whether the answer was correct, as 1 and 0 or TRUE and FALSE do."
            )
            raise SourceError(source, f"{cause} Name the column that does as correct or error_rate.", unclear[LINE][0])
        if not has_rates:
            advice = 'give shares, or name a column of percent errors as error_rate, with the unit "percent"'
            tally.notes.append(f"no errors are known, as {unclear[name][0]!r} is not from 0 to 1: {advice}")
            return rows
    for key, recorded in (("correct", RECORDED_ACCURACY), ("error_rate", RECORDED_ERRORS)) if are_trials else ():
        for heading in filter(recorded.search, tally.unread_columns):
            advice = f'Add {key} = "{heading}" to columns, or name the column that says which answers were correct.'
            raise SourceError(source, f"these trials seem to include wrong answers. {advice}")
    if not has_rates and tally.unread_columns:
        advice = f'name it with columns = {{ {"correct" if are_trials else "error_rate"} = "..." }}'
        tally.notes.append(f"no errors are known: if one of {first_few(tally.unread_columns)} has them, {advice}")
    return rows


def _as_proportions(rows: pl.DataFrame, source: Source) -> pl.DataFrame:
    unit, heading = source.units.get("error_rate"), str(source.columns.get("error_rate"))
    if unit is None and ACCURACY.search(heading):
        cause = f'{heading!r} looks like an accuracy. Add units = {{ error_rate = "accuracy" }}, or else "proportion".'
        raise SourceError(source, cause)
    if unit == "percent" and isinstance(source.data, Path) and re.match(r"\.(xls|ods)", source.data.suffix.lower()):
        cause = 'no error rate is above 1, and a cell that shows 5% holds 0.05. Set error_rate = "proportion" in units.'
        refuse_where(rows, (ERRORS.max() <= 1) & (ERRORS > 0), "error_rate", source, cause)
    in_percent = pl.lit(unit == "percent")
    if PERCENT_SIGN + "error_rate" in rows.columns:
        in_percent |= pl.col(PERCENT_SIGN + "error_rate")
    rows = rows.with_columns(pl.when(in_percent).then(ERRORS / 100).otherwise(ERRORS))
    cause = 'the error rate VALUE is not from 0 to 1. For percentages, add units = { error_rate = "percent" }.'
    refuse_where(rows, ~ERRORS.is_between(0, 1), "error_rate", source, cause)
    return rows.with_columns(error_rate=1 - ERRORS) if unit == "accuracy" else rows
