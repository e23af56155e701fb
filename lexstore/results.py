"""What the methods of Store give back."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import polars as pl

from lexstore.arrays import Floats
from lexstore.formatting import as_csv, attrition_lines
from lexstore.output_files import write_with_backup


@dataclass(frozen=True)
class Evaluation:
    accuracy: pl.DataFrame
    """One row a model and part."""
    differences: pl.DataFrame
    """One row a pair of models and part."""
    held_out: pl.DataFrame
    """One row a held-out word under one model in one split."""
    run: int | None
    """Its number in `evaluation_runs`, if it was saved."""
    attrition: pl.DataFrame
    """One row a `step`: the words `lost` there and `left` after it, with `examples`. The first is the start."""

    def __repr__(self) -> str:
        heading = f"Evaluation(run={self.run}) with accuracy, differences, held_out and attrition. Its accuracy:"
        return "\n".join([heading, str(self.accuracy), *attrition_lines(self.attrition)])


@dataclass(frozen=True)
class Latency:
    results: pl.DataFrame
    """One row a regression: `model`, `fit`, `variant`, `n`, `aic`, `delta_aic`, `edf`, `r_squared`, `formula`."""
    terms: pl.DataFrame
    """Each term's importance, and its `estimate` where it is linear or random."""
    effects: pl.DataFrame
    """Partial effects on a grid."""
    items: pl.DataFrame
    """What was regressed: one row a word under one model and fit."""
    run: int | None
    """Its number in `latency_runs`, if it was saved."""
    attrition: pl.DataFrame
    """One row a `step`: the words `lost` there and `left` after it, with `examples`. The first is the start."""
    norm_columns: pl.DataFrame
    """The `dataset` and `measure` behind each `column` of the items that comes from `norms`."""
    trials: pl.DataFrame
    """The rows of `trials` for the words of the items. Empty where the latencies came as means."""

    def __repr__(self) -> str:
        heading = f"Latency(run={self.run}) with results, terms, effects, items and attrition. Its results:"
        return "\n".join([heading, str(self.results), *attrition_lines(self.attrition)])

    def export(self, folder: str | PathLike[str]) -> list[Path]:
        """Write the items, any trials, and an R script that fits the same models with mgcv. Gives the files."""
        from lexstore.report.r_script import SCRIPT, TRIALS_SCRIPT, latency_script, trials_script

        tables = {"items.csv": self.items, "norm_columns.csv": self.norm_columns, "trials.csv": self.trials}
        texts = {name: as_csv(rows) for name, rows in tables.items() if rows.height}
        texts[SCRIPT] = latency_script(self.results, self.items)
        if self.trials.height:
            texts[TRIALS_SCRIPT] = trials_script(self.items, self.trials)
        target = Path(folder).expanduser()
        target.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            write_with_backup(target / name, text.encode())
        return [target / name for name in texts]


@dataclass(frozen=True)
class Prediction:
    left_word: str
    right_word: str
    word: str | None
    """The compound that the store has for this pair, if any."""
    nearest: pl.DataFrame
    """`model`, `rank`, `word` and `cosine`: the words nearest to each model's prediction."""
    leanings: pl.DataFrame
    """`model`, `word` and `share`: the known compounds that weigh most in it."""
    vectors: dict[str, Floats]

    def side_by_side(self, leanings: bool = False) -> pl.DataFrame:
        """The nearest words, or the leanings, for reading: one column a model."""
        rows = self.leanings if leanings else self.nearest
        cells = [f"{word} {value:.2f}" for word, value in zip(rows["word"], rows[:, -1], strict=True)]
        placed = rows.select(
            "model", cell=pl.Series(cells, dtype=pl.String), place=pl.int_range(pl.len()).over("model")
        )
        return placed.pivot("model", index="place").drop("place")

    def __repr__(self) -> str:
        return (
            f"Prediction({self.left_word!r}, {self.right_word!r}) with nearest, leanings and vectors:\n{self.nearest}"
        )


@dataclass(frozen=True)
class Matching:
    items: pl.DataFrame
    """One row a chosen item: its `pair`, its `condition`, its words, the measures and your other columns."""
    balance: pl.DataFrame
    """One row a measure: each condition's mean and sd, and their `standardised_difference`, second minus first."""
    conditions: tuple[str, str]
    """The first and the second."""

    def __repr__(self) -> str:
        return f"Matching{self.conditions} with items and balance. Its balance:\n{self.balance}"


@dataclass(frozen=True)
class SearchResult:
    name: str
    version: int
    score: float
    interrupted: bool
    """Whether Ctrl-C ended the search. The best vocabulary until then is saved all the same."""
    vocabulary: pl.DataFrame = field(repr=False)
    """One row an idea. A root has null parts."""

    @property
    def compounds(self) -> pl.DataFrame:
        return self.vocabulary.filter(pl.col("left_word").is_not_null())


@dataclass(frozen=True)
class Suggestions:
    ideas: list[str]
    """The glosses as the list has them."""
    among: str
    """Which list the parts come from."""
    pairs: pl.DataFrame = field(repr=False)
    """The best pairs of ideas on the list, with the columns of `candidates` and a `remark`."""
    new_roots: pl.DataFrame = field(repr=False)
    """The same for words that are not on the list: the best pair of each `new_root`."""
    shared_words: pl.DataFrame = field(repr=False)
    """Each other `meaning` that languages often say with an `idea`'s word, with how many do and an `example`."""

    @property
    def idea(self) -> str:
        """The first of `ideas`."""
        return self.ideas[0]

    @property
    def rows(self) -> pl.DataFrame:
        return pl.concat([self.pairs, self.new_roots], how="diagonal")
