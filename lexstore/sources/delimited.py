"""Reads CSV, TSV and their relatives as rows of text cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import Any

import chardet

from lexstore.errors import SourceError
from lexstore.sources.files import HEAD_BYTES, LINE_TOO_LONG, MAX_LINE_BYTES, Stream, head
from lexstore.sources.header import Grid, Row
from lexstore.sources.source import Source, Tally

SEPARATORS = ("\t", ",", ";", "|", " ")
CODE_FENCE = re.compile(r"```\w*")  # comes along when a list is pasted from Markdown
R_HEADINGS = re.compile(r'"[^"\n]+"')

csv.field_size_limit(max(MAX_LINE_BYTES, csv.field_size_limit()))


def delimited_grids(stream: Stream, source: Source, tally: Tally) -> list[Grid]:
    """One reading of the text for each separator. The header decides between them."""
    start = head(stream)
    if len(start) == HEAD_BYTES:
        if b"\n" not in start and b"\r" not in start:
            raise SourceError(source, LINE_TOO_LONG, 1)
        start = start[: max(start.rfind(b"\n"), start.rfind(b"\r"))]
    encoding = source.encoding or _encoding(start, source)
    if not encoding.startswith("utf") and not source.encoding:
        tally.notes.append(f"read as {encoding}; if letters look wrong, give {source.setting('encoding', 'NAME')}")
    sample = start.decode(encoding, "replace").removeprefix("\ufeff")
    lines = _lines(stream, encoding, source)
    return [_grid(sample, lines, separator, source) for separator in SEPARATORS]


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


def _lines(stream: Stream, encoding: str, source: Source) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_BYTES + 1), ""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise SourceError(source, LINE_TOO_LONG, number)
        yield line.removeprefix("\ufeff")
    text.detach()


def _grid(sample: str, lines: Iterator[str], separator: str, source: Source) -> Grid:
    # R's write.table quotes all text, and puts a backslash before a quote in it.
    escapes = bool(R_HEADINGS.match(sample)) and '\\"' in sample and _quoted_rows(sample, separator) is None
    are_characters = not escapes and _quotes_are_characters(sample, separator)
    quoting: Any = csv.QUOTE_NONE if are_characters else csv.QUOTE_MINIMAL

    def parse(text: Iterable[str], strict: bool) -> Iterator[Row]:
        text = (line.replace('\\"', '""') for line in text) if escapes else text
        padded = separator != "\t"
        reader = csv.reader(text, delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=padded)
        line = 1
        try:
            for cells in reader:
                if not (len(cells) == 1 and CODE_FENCE.fullmatch(cells[0])):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = f'a cell starts with a quote that does not close it ({error}). Write a " as """".'
            raise SourceError(source, cause, line) from error

    return Grid(parse(io.StringIO(sample, newline=""), False), parse(lines, True), separator)


def _quoted_rows(sample: str, separator: str) -> list[list[str]] | None:
    """None where the quotes are not as a spreadsheet writes them."""
    try:
        return list(csv.reader(io.StringIO(sample, newline=""), delimiter=separator, strict=True))
    except csv.Error:
        return None


def _quotes_are_characters(sample: str, separator: str) -> bool:
    """Spreadsheets and R quote the cells between tabs or spaces, and corpus tools do not."""
    if '"' not in sample or separator not in "\t ":
        return False
    plain = list(csv.reader(io.StringIO(sample, newline=""), delimiter=separator, quoting=csv.QUOTE_NONE))
    if (quoted := _quoted_rows(sample, separator)) is None:
        return True
    below_titles = dropwhile(lambda row: len(row) != len(plain[-1]) and '"' not in "".join(row), plain)
    return len(quoted) < len(plain) and len({len(row) for row in below_titles if row}) == 1
