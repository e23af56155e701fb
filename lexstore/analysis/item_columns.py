"""Finds the columns that a regression names, and gives each a name that R can hold as it is."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import count

import polars as pl

from lexstore.analysis.gam.formula import Formula, Variable
from lexstore.analysis.gam.terms import Term
from lexstore.errors import LexstoreError, did_you_mean, first_few, note

R_KEYWORDS = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
R_KEYWORDS |= {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}

LOGGED = {"frequency": "raw_frequency", "left_family": "left_family_size", "right_family": "right_family_size"}
"""The columns that are ln(1 + x), each with the column of its x."""
FUNCTIONS: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "log": pl.Expr.log,
    "log2": lambda values: values.log(2),
    "log10": pl.Expr.log10,
    "log1p": pl.Expr.log1p,
    "sqrt": pl.Expr.sqrt,
    "factor": lambda values: values.cast(pl.String),
}


def without_log(written: str) -> str:
    """The name in `name` or `log(name)`."""
    logged = re.fullmatch(r"log\((.+)\)", written)
    return logged[1].strip() if logged else written


class ItemColumns:
    """The store's own columns, one for each measure of `norms`, and those that terms derive from them."""

    def __init__(self, own: Collection[str], norms: pl.DataFrame, dataset: str | None) -> None:
        """Where several data sets have a measure, its bare name means that of `dataset`."""
        self._own, self._norms = own, norms.filter(pl.col("value").is_finite())
        self._taken = {*own, *R_KEYWORDS, "model", "fit", "response"}
        self.derived: dict[str, Variable] = {}
        self.sources: dict[str, tuple[str, str]] = {}
        """The data set and the measure of each column that comes from `norms`."""
        self._by_name: dict[str, str] = {}
        measures = norms.select("dataset", "measure").unique().sort("dataset", "measure")
        for source, measure, alone in measures.with_columns(pl.col("measure").is_unique().alias("alone")).iter_rows():
            names = [measure, f"{source}:{measure}"][0 if alone or source == dataset else 1 :]
            column = self._name_for_r(names[0])
            self.sources[column] = source, measure
            self._by_name.update(dict.fromkeys(names, column))

    def column(self, name: str) -> str:
        if name in self._own:
            if name in self._by_name:
                source = self.sources[self._by_name[name]][0]
                note(f"{name} is read as the store's own column. For the measure of norms, write `{source}:{name}`.")
            return name
        if name in self._by_name or name in self.sources:
            return self._by_name.get(name, name)
        if choices := [f"`{source}:{name}`" for source, measure in self.sources.values() if measure == name]:
            raise LexstoreError(f"Several data sets have {name}. Write {' or '.join(choices)}.")
        known = [*(known for known in self._by_name if ":" not in known), *self._own]
        raise LexstoreError(
            f"There is no column or measure {name!r}.{did_you_mean(name, known)} Choose from {first_few(known, 60)}."
        )

    def covariate(self, written: str) -> str:
        """The column for `name` or `log(name)`, which is ln(1 + x). A measure of `norms` comes before our own."""
        inner = written if written in self._by_name else without_log(written)
        name = inner.removeprefix("`").removesuffix("`")
        column = self._by_name.get(name) or self.column(name)
        return self._derive(Variable(column, "log1p"), f"log_{column}") if inner != written else column

    def terms(self, formula: Formula) -> list[Term]:
        """The formula's terms over plain columns."""
        terms = []
        for term in formula.terms:
            try:
                columns = tuple(self._resolve(formula.variables[name]) for name in term.variables)
            except LexstoreError as error:
                raise LexstoreError(f"The term {term.label} cannot be fitted. {error}") from None
            if len(set(columns)) < len(columns):
                raise term.refusal("it has one column twice.")
            terms.append(replace(term, variables=columns))
        return terms

    def _resolve(self, variable: Variable) -> str:
        column = self.column(variable.column)
        if variable.function is None:
            return column
        return self._derive(Variable(column, variable.function), f"{variable.function}_{column}")

    def _derive(self, variable: Variable, name: str) -> str:
        # Nobody who writes log(frequency) means the logarithm of a logarithm.
        variable = replace(variable, column=LOGGED.get(variable.column, variable.column))
        if variable not in self.derived.values():
            self.derived[self._name_for_r(name)] = variable
        return next(column for column, known in self.derived.items() if known == variable)

    def origin(self, column: str) -> str:
        """The column that this one is derived from, or else itself."""
        return self.derived[column].column if column in self.derived else column

    @property
    def legend(self) -> pl.DataFrame:
        rows = [(column, *source) for column, source in self.sources.items()]
        return pl.DataFrame(rows, {"column": str, "dataset": str, "measure": str}, orient="row")

    def renamed(self, columns: Collection[str]) -> list[dict[str, str]]:
        """For each of these that is derived or comes from `norms`: its `name`, `measure` and the function `applied`."""
        return [
            {
                "name": column,
                "measure": self.sources[origin][1] if (origin := self.origin(column)) in self.sources else origin,
                "applied": (self.derived[column].function or "") if column in self.derived else "",
            }
            for column in dict.fromkeys(columns)
            if column in self.derived or column in self.sources
        ]

    def words_with(self, column: str) -> pl.Series:
        source, measure = self.sources[column]
        return self._norms.filter(dataset=source, measure=measure)["word"]

    def with_norms(self, words: pl.DataFrame) -> pl.DataFrame:
        parts = self._norms.join(words, "word", "semi").partition_by("dataset", "measure", as_dict=True)
        for column, source in self.sources.items():
            values = parts.get(source, self._norms.clear()).group_by("word").agg(pl.col("value").mean().alias(column))
            words = words.join(values, "word", "left", maintain_order="left")
        return words

    def with_derived(self, items: pl.DataFrame) -> pl.DataFrame:
        return items.with_columns(applied(variable, items).alias(name) for name, variable in self.derived.items())

    def _name_for_r(self, written: str) -> str:
        """Only letters, digits and underscores, so that no heading is ever run as R."""
        plain = "_".join(re.findall(r"[A-Za-z0-9]+", written))
        plain = plain if plain[:1].isalpha() else f"covariate_{plain}".rstrip("_")
        names = (plain if number == 1 else f"{plain}_{number}" for number in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name


def applied(variable: Variable, items: pl.DataFrame) -> pl.Series:
    """A function of a column. One that is undefined for some words is refused, as dropping them would bias the fit."""
    assert variable.function is not None
    if variable.function != "factor" and not items[variable.column].dtype.is_numeric():
        raise LexstoreError(f"{variable} cannot be computed, as {variable.column} is not a number.")
    values = items.select(FUNCTIONS[variable.function](pl.col(variable.column))).to_series()
    if values.dtype.is_numeric() and len(words := items["word"].filter(~values.is_finite()).unique().sort()):
        advice = "Use the column as it is" + (", or log1p" if (items[variable.column] >= 0).all() else "")
        raise LexstoreError(f"{variable} is undefined for {len(words):,} words ({first_few(words, 3)}). {advice}.")
    return values
