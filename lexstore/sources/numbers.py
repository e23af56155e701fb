"""Reads a column of numbers as people write them."""

import polars as pl

from lexstore.errors import SourceError
from lexstore.sources.source import Source

MISSING = ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "none", ".", "-", "–", "—", "\\n"]
# Chinese and Japanese keyboards type full-width digits. NFKC would also make 102 of 10².
TYPED_FORMS = dict(zip("０１２３４５６７８９．，－−", "0123456789.,--", strict=True))


def _grouped(group: str, decimal: str) -> str:
    return rf"^[-+]?[1-9]\d{{0,2}}(\{group}\d{{3}})+(\{decimal}\d*)?$"


class NumberColumn:
    """Remembers the column's decimal mark from one batch to the next."""

    def __init__(self, heading: str, source: Source, separator: str | None, logical: bool) -> None:
        self.heading, self.source, self.separator, self.logical = heading, source, separator, logical
        self.decimal = source.decimal

    def parse(self, cells: pl.Series, lines: pl.Series) -> pl.Series:
        if cells.dtype.is_numeric():
            text, numbers = cells.fill_nan(None) if cells.dtype.is_float() else cells, cells.cast(pl.Float64)
        elif (plain := self._as_programs_write(cells.cast(pl.String))) is not None:
            text, numbers = cells, plain
        else:
            text = cells.cast(pl.String).str.replace_many(TYPED_FORMS).str.replace_all(r"^\s+|[\s%]+$", "")
            text = text.str.replace_all(r"[\s'’](\d{3})", "$1")
            text = text.str.to_lowercase().replace({"true": "1", "false": "0"}) if self.logical else text
            text = text.set(text.str.to_lowercase().is_in(MISSING).fill_null(False), None)
            numbers = self._plain(text, lines).cast(pl.Float64, strict=False)
        wrong = text.is_not_null() & ~numbers.is_finite().fill_null(False)
        if wrong.any():
            at = wrong.arg_true()[0]
            raise SourceError(self.source, f"{cells[at]!r} under {self.heading!r} is not a number.", lines[at])
        return numbers.fill_nan(None)

    def _as_programs_write(self, text: pl.Series) -> pl.Series | None:
        """The quick way, for a batch that needs no cleaning and leaves no doubt of its decimal mark."""
        if self.decimal != "." and text.str.contains(".", literal=True).any():
            return None
        numbers = text.cast(pl.Float64, strict=False)
        return numbers if numbers.is_finite().fill_null(False).all() else None

    def decimal_mark(self, text: pl.Series, lines: pl.Series) -> str:
        self.decimal = self.decimal or self._proven_mark(text)
        return self.decimal or self._likely_mark(text, lines)

    def _plain(self, text: pl.Series, lines: pl.Series) -> pl.Series:
        decimal = self.decimal_mark(text, lines)
        group = "," if decimal == "." else "."
        cell = pl.first()
        return (
            text.to_frame()
            .select(
                pl.when(cell.str.contains(_grouped(group, decimal)) | ~cell.str.contains(group, literal=True)).then(
                    cell.str.replace_all(group, "", literal=True).str.replace(decimal, ".", literal=True)
                )
            )
            .to_series()
        )

    @staticmethod
    def _proven_mark(text: pl.Series) -> str | None:
        """The decimal mark shown by the first cell that can be read in one way only."""
        marked = text.filter(text.str.contains(r"[.,]") & ~text.str.contains(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"))
        if marked.is_empty():
            return None
        first = marked[0]
        last = "," if first.rfind(",") > first.rfind(".") else "."
        return last if first.count(last) == 1 else "." if last == "," else ","

    def _likely_mark(self, text: pl.Series, lines: pl.Series) -> str:
        """Semicolons go with decimal commas, and other separators with points. Anything else is unclear."""
        usual, other = (",", ".") if self.separator == ";" else (".", ",")
        unclear = text.str.contains(other, literal=True)
        if unclear.any():
            at = unclear.arg_true()[0]
            cause = f"{text[at]!r} under {self.heading!r} may have a decimal mark or a thousands mark."
            raise SourceError(self.source, f'{cause} Add decimal = "." or decimal = ",".', lines[at])
        if text.str.contains(usual, literal=True).any():
            self.decimal = usual  # A later batch must not be read the other way.
        return usual
