"""Reads CSV, TSV and their relatives as rows of text cells.

Polars reads each block of plainly written lines. Python's csv reads the rest, as it can name the line of a fault.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any

import chardet
import polars as pl

from lexstore.errors import SourceError
from lexstore.sources.files import HEAD_BYTES, LINE_TOO_LONG, MAX_LINE_BYTES, Stream, head
from lexstore.sources.grid import Grid, Row, as_frames, cell_schema, preview_of
from lexstore.sources.source import LINE, Source, Tally

SEPARATORS = ("\t", ",", ";", "|", " ")
BLOCK_CHARACTERS = 4 << 20
CODE_FENCE = re.compile(r"```\w*")  # comes along when a list is pasted from Markdown
R_HEADINGS = re.compile(r'"[^"\n]+"')

csv.field_size_limit(max(MAX_LINE_BYTES, csv.field_size_limit()))


def delimited_grids(stream: Stream, source: Source, tally: Tally) -> list[Grid]:
    """One reading of the text for each separator. The header decides between them."""
    start = head(stream)
    encoding = source.encoding or _encoding(start, source)
    if not encoding.startswith("utf") and not source.encoding:
        tally.notes.append(f"read as {encoding}; if letters look wrong, give {source.setting('encoding', 'NAME')}")
    sample = start.decode(encoding, "replace").removeprefix("\ufeff")
    if len(start) == HEAD_BYTES:
        sample = sample[: max(sample.rfind("\n"), sample.rfind("\r")) + 1]
        if not sample:
            raise SourceError(source, LINE_TOO_LONG, 1)
    text = _Text(stream, encoding, source)
    return [text.grid(sample, _dialect(sample, separator)) for separator in SEPARATORS]


def _encoding(start: bytes, source: Source) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(start, encoding_era=era, max_bytes=HEAD_BYTES, prefer_superset=False, compat_names=False)
    encoding = found["encoding"]
    if encoding is None:
        raise SourceError(source, "this is not a text table. Export SPSS, Stata or R data as CSV.")
    if source.kind == "ideas" and not encoding.startswith(("ascii", "utf")):  # Invented forms fit no language.
        advice = f"Save it as CSV UTF-8 or xlsx, or name its encoding, as in {source.setting('encoding', 'cp1252')}."
        raise SourceError(source, f"it is not Unicode. {advice}")
    return "utf-8" if encoding == "ascii" else encoding


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str | None
    """None where quotes are characters like any other."""
    backslashes: bool = False

    def reader(self, lines: Iterable[str], strict: bool) -> Any:
        return csv.reader(
            (line.replace('\\"', '""') for line in lines) if self.backslashes else lines,
            delimiter=self.separator,
            quotechar=self.quote or '"',
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.separator != "\t",
            strict=strict,
        )

    def plain_frame(self, block: str, width: int) -> pl.DataFrame | None:
        """None unless each line is one row, which Polars reads just as `reader` does."""
        separator, quote = self.separator, self.quote or ""
        cell = rf"[^{separator}{quote} \r\n][^{separator}{quote}\r\n]*"
        cell += rf"|{quote}([^{quote}\r\n]|{quote}{quote})*{quote}" if quote else ""
        cell = f"({cell})" if separator == " " else f"({cell})?"
        is_plain = pl.Series([block]).str.contains(rf"\A({cell}([{separator}]{cell})*\r?\n)*\z").item()
        if self.backslashes or not is_plain or "\ufeff" in block or "```" in block:
            return None
        try:
            rows = pl.read_csv(
                (separator.join(cell_schema(width)) + "\n" + block).encode(),
                separator=separator,
                quote_char=self.quote,
                schema=cell_schema(width),
            ).fill_null("")
        except pl.exceptions.PolarsError:
            return None
        longest = rows.select(pl.sum_horizontal(pl.all().str.len_bytes()).max()).item()
        return rows if rows.height == block.count("\n") and longest < MAX_LINE_BYTES else None


def _dialect(sample: str, separator: str) -> _Dialect:
    def rows(quote: str | None) -> list[list[str]] | None:
        try:
            return list(_Dialect(separator, quote).reader(io.StringIO(sample, newline=""), strict=True))
        except csv.Error:
            return None

    if '"' in sample:
        # R's write.table quotes all text, and puts a backslash before a quote in it.
        if R_HEADINGS.match(sample) and '\\"' in sample and rows('"') is None:
            return _Dialect(separator, '"', backslashes=True)
        # Spreadsheets and R quote the cells between tabs or spaces, and corpus tools do not.
        if separator in "\t " and _quotes_swallow_rows(rows('"'), rows(None) or [[]]):
            return _Dialect(separator, None)
    lines = sample[:20_000].splitlines()
    single_quoted = re.compile(rf"(^|[{separator}] ?)'([^']|'')*'([{separator}]|$)")
    if 2 * sum(bool(single_quoted.search(line)) for line in lines) > len(lines) and rows("'") is not None:
        return _Dialect(separator, '"' if re.search(rf'(?m)(^|[{separator}])"', sample) else "'")
    return _Dialect(separator, '"')


def _quotes_swallow_rows(quoted: list[list[str]] | None, plain: list[list[str]]) -> bool:
    if quoted is None:
        return True
    below_titles = dropwhile(lambda row: len(row) < len(plain[-1]) and '"' not in "".join(row), plain)
    return len(quoted) < len(plain) and len({len(row) for row in below_titles if row}) == 1


class _Text:
    """The decoded file, which is read once, by lines or by blocks."""

    def __init__(self, stream: Stream, encoding: str, source: Source) -> None:
        self.file, self.source = io.TextIOWrapper(stream, encoding, errors="replace", newline=""), source
        self.put_back: list[str] = []
        """The lines of a block that Polars could not read, the last first."""
        self.lines_read = 0

    def __del__(self) -> None:
        if not self.file.closed:
            self.file.detach()  # The stream is its opener's to close.

    def grid(self, sample: str, dialect: _Dialect) -> Grid:
        preview = preview_of(_sample_rows(sample, dialect))
        return Grid(preview, self._rows(dialect), lambda width: self._frames(dialect, width), dialect.separator)

    def _lines(self) -> Iterator[str]:
        while line := self.put_back.pop() if self.put_back else self.file.readline(MAX_LINE_BYTES + 1):
            self.lines_read += 1
            if len(line) > MAX_LINE_BYTES:
                raise SourceError(self.source, LINE_TOO_LONG, self.lines_read)
            yield _without_wrapping(line)

    def _rows(self, dialect: _Dialect, to_end_of_block: bool = False) -> Iterator[Row]:
        line = self.lines_read + 1
        try:
            for cells in dialect.reader(self._lines(), strict=True):
                yield line, cells
                if to_end_of_block and not self.put_back:
                    return
                line = self.lines_read + 1
        except csv.Error as error:
            cause = f"a cell starts with a quote that does not close it ({error})."
            raise SourceError(
                self.source, f"{cause} Write a {dialect.quote} as {4 * str(dialect.quote)}.", line
            ) from error

    def _frames(self, dialect: _Dialect, width: int) -> Iterator[pl.DataFrame]:
        while block := self.file.read(BLOCK_CHARACTERS) + self.file.readline(MAX_LINE_BYTES + 1):
            if (rows := dialect.plain_frame(block, width)) is not None:
                yield rows.with_row_index(LINE, self.lines_read + 1)
                self.lines_read += rows.height
            else:
                self.put_back = io.StringIO(block, newline="").readlines()[::-1]
                yield from as_frames(self._rows(dialect, to_end_of_block=True), width, self.source)


def _without_wrapping(line: str) -> str:
    return "\n" if line.startswith("```") and CODE_FENCE.fullmatch(line.rstrip()) else line.removeprefix("\ufeff")


def _sample_rows(sample: str, dialect: _Dialect) -> Iterator[Row]:
    reader, line = dialect.reader(map(_without_wrapping, io.StringIO(sample, newline="")), strict=False), 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1
