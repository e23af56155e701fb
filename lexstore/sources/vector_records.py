"""Splits word2vec, GloVe and fastText files into records, without parsing their numbers."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mode

import numpy as np
import polars as pl

from lexstore.arrays import Floats
from lexstore.errors import SourceError
from lexstore.sources.files import HEAD_BYTES, LINE_TOO_LONG, MAX_LINE_BYTES, WORKBOOK, Stream, head
from lexstore.sources.source import Source

MAX_WIDTH = 4096
LINES_SAMPLED = 50
LINES_COUNTED = 64
UTF16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE

Line = tuple[int, bytes]
"""A line number and the line."""
Record = tuple[int, bytes, bytes]
"""A line number, a word, and its numbers as the file has them."""

HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)[ \t]*(?:\r?\n|$)")
NUMBER = re.compile(rb"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE)
ROW_NUMBER = re.compile(rb'"?\d+"?[ \t]+[^-+.\d\s]')
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]")
EXPORT = "Export the vectors as word2vec text, in gensim with save_word2vec_format."
SPARSE = "these vectors are sparse, as index:value. Reduce them to dense ones, as by SVD."
NOT_VECTORS = {
    rb"\x80[\x02-\x05]|\(dp?\d|\(lp?\d|c\w[\w.]*\n\w+\n[(pq]": f"this is a pickle, which could run code. {EXPORT}",
    rb"\xba\x16\x4f\x2f": "this is a fastText model. Use its .vec file, or export it as word2vec text.",
    rb"\x93NUMPY": f"this is a NumPy array, which has no words. {EXPORT}",
    rb"(\d+ \d+\s*\n)?\S+([ \t]\d+:[-+.\deE]+)+\s*(\n|$)": SPARSE,
}


@dataclass(frozen=True)
class VectorFile:
    source: Source
    width: int
    promised: int | None
    """The number of rows that the header gives."""
    binary: bool
    encoding: str
    records: Iterator[Record]

    def parse(self, records: list[Record]) -> Floats:
        if self.binary:
            return np.frombuffer(b"".join(record[2] for record in records), "<f4").reshape(-1, self.width)
        # As one tall column, the numbers come out of Polars already in row order.
        text = b" ".join([b"0", *(record[2] for record in records), b"0"])
        numbers = pl.read_csv(
            text,
            has_header=False,
            eol_char=" ",
            separator="\n",
            quote_char=None,
            schema={"number": pl.Float32},
            ignore_errors=True,
        ).to_series()[1:-1]
        if numbers.has_nulls():
            row, column = divmod(numbers.is_null().arg_true()[0], self.width)
            line, _, cells = records[row]
            cell = cells.split(b" ")[column].decode(errors="replace")
            raise SourceError(self.source, f"{cell[:40]!r} is not a number.", line)
        return numbers.to_numpy().reshape(-1, self.width)


def check_width(width: int, source: Source) -> None:
    if not 1 <= width <= MAX_WIDTH:
        raise SourceError(source, f"the vectors have {width:,} numbers each; the limit is 1 to {MAX_WIDTH:,}.")


def is_table(start: bytes) -> bool:
    """Whether the file has headings, a title or another separator, as no word2vec or GloVe file has."""
    if start.startswith(WORKBOOK):
        return True
    text = start.decode("utf-16" if start.startswith(UTF16_MARKS) else "utf-8-sig", "replace").encode()
    lines = list(islice(filter(bytes.strip, io.BytesIO(text)), LINES_SAMPLED))
    if (
        not lines
        or HEADER.match(text)
        or _is_headerless_binary(start)
        or any(re.match(magic, start) for magic in NOT_VECTORS)
    ):
        return False
    width = mode(map(_trailing_numbers, lines))
    separated = mode(_trailing_numbers(re.sub(rb"[,;|]", b" ", line)) for line in lines)
    has_title = _trailing_numbers(lines[0]) < width
    has_row_numbers = 2 * sum(bool(ROW_NUMBER.match(line)) for line in lines) > len(lines) + 1
    return not width or separated > width or has_title or has_row_numbers or numbers_the_columns(lines[0].split())


def numbers_the_columns(cells: list[bytes]) -> bool:
    """Whether the numbers among the cells are headings: 0, 1, 2 ... as pandas writes them, or 1, 2, 3 ..."""
    numbers = list(filter(NUMBER.fullmatch, cells))
    from_zero, from_one = (numbers == [b"%d" % (first + at) for at in range(len(numbers))] for first in (0, 1))
    if len(numbers) >= 10 or len(numbers) == len(cells):
        return from_zero or from_one
    return from_zero and b"word" in map(bytes.lower, cells)  # `cat 0 1` is a vector


def open_vectors(stream: Stream, source: Source) -> VectorFile:
    start = head(stream)
    for magic, cause in NOT_VECTORS.items():
        if re.match(magic, start):
            raise SourceError(source, cause)
    encoding = source.encoding or "utf-8"
    if header := HEADER.match(start):
        promised, width = map(int, header.groups())
        check_width(width, source)
        if _is_binary(start[header.end() :], width):
            stream.read(header.end())
            return VectorFile(source, width, promised, True, encoding, _binary_records(stream, width, source))
    if _is_headerless_binary(start):
        advice = "Put a first line with the number of words and of dimensions, as in `50000 300`."
        raise SourceError(source, f"this looks like word2vec binary without its header. {advice}")
    if start.startswith(UTF16_MARKS):
        text = io.TextIOWrapper(stream, "utf-16", errors="replace")
        return _open_text(iter(lambda: text.readline(MAX_LINE_BYTES + 1).encode(), b""), source, "utf-8")
    if start.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    return _open_text(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), source, encoding)


def _is_headerless_binary(start: bytes) -> bool:
    """A word and a space, and then bytes that no text has."""
    first = re.match(rb"[^\x00-\x20]{1,100} ([^\n]{0,400})", start)
    if not first or HEADER.match(start) or start.startswith(UTF16_MARKS):
        return False
    return bool(re.search(rb"[\x00-\x08\x0e-\x1f]", start[first.start(1) :][:400])) and not _trailing_numbers(first[0])


def _trailing_numbers(line: bytes) -> int:
    cells = line.split()[not line[:1].isspace() :]  # The word may itself be a space or a tab.
    return next((count for count, cell in enumerate(reversed(cells)) if not NUMBER.fullmatch(cell)), len(cells))


def _is_binary(body: bytes, width: int) -> bool:
    if _trailing_numbers(body.lstrip().partition(b"\n")[0]) >= width:
        return False
    return bool(CONTROL.search(body.partition(b" ")[2][: 4 * width].decode(errors="replace")))


def _open_text(lines: Iterator[bytes], source: Source, encoding: str) -> VectorFile:
    rows = _filled_lines(lines, source)
    first = list(islice(rows, LINES_SAMPLED))
    if not first:
        raise SourceError(source, "the file is empty.")
    if b"\r" in first[0][1].lstrip():
        raise SourceError(source, "the lines end in CR alone. Save the file with LF or CRLF.", first[0][0])
    header = HEADER.match(first[0][1])
    first = first[bool(header) :]
    counts = [_trailing_numbers(line) for _, line in first]
    if header:
        promised, width = map(int, header.groups())
        if counts and min(counts) > width:
            raise SourceError(source, f"{counts[0]} numbers, where the header says {width}.", first[0][0])
    else:
        promised, width = None, mode(counts)
    check_width(width, source)
    records = _text_records(chain(first, rows), width, source)
    if len(first) > 1 and all(re.match(rb'".+"\s', line) for _, line in first):  # as R's write.table quotes them
        records = ((number, _unquoted(word), numbers) for number, word, numbers in records)
    return VectorFile(source, width, promised, False, encoding, records)


def _unquoted(word: bytes) -> bytes:
    quoted = re.fullmatch(rb'"(.+)"', word)
    return quoted[1].replace(b'\\"', b'"') if quoted else word


def _filled_lines(lines: Iterator[bytes], source: Source) -> Iterator[Line]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_BYTES:
            raise SourceError(source, LINE_TOO_LONG, number)
        if line := line.rstrip():
            yield number, line


def _with_space_counts(rows: Iterator[Line]) -> Iterator[tuple[Line, int]]:
    """NumPy counts in several lines at once three times as fast as `bytes.count` does in each."""
    while block := list(islice(rows, LINES_COUNTED)):
        padded = np.array([line for _, line in block]).view(np.uint8).reshape(len(block), -1)
        spaces = np.bitwise_count(np.packbits(padded == ord(" "), axis=1)).sum(axis=1)
        yield from zip(block, spaces.tolist(), strict=True)


def _text_records(rows: Iterator[Line], width: int, source: Source) -> Iterator[Record]:
    for (number, line), spaces in _with_space_counts(rows):
        word, _, numbers = line.partition(b" ")
        if spaces != width or b"\t" in line:
            # A word may hold spaces, so the numbers are counted from the right.
            word, *cells = line.rsplit(None, width)
            if len(cells) == width - 1 and line[:1].isspace() and NUMBER.fullmatch(word.strip()):
                word, cells = b"", [word.strip(), *cells]  # The word is a space or a tab.
            if len(cells) < width:
                cause = f"{len(cells)} numbers, where the vectors have {width}. Was the download cut short?"
                raise SourceError(source, cause, number)
            word, numbers = word.strip(), b" ".join(cells)
        yield number, word, numbers


def _binary_records(stream: Stream, width: int, source: Source) -> Iterator[Record]:
    buffer, at, number = b"", 0, 1
    while True:
        space = buffer.find(b" ", at)
        end = space + 1 + 4 * width
        if space >= 0 and end <= len(buffer):
            number += 1
            yield number, buffer[at:space].lstrip(b"\n"), buffer[space + 1 : end]
            at = end
        elif len(buffer) - at > MAX_LINE_BYTES:
            raise SourceError(source, LINE_TOO_LONG, number + 1)
        elif more := stream.read(HEAD_BYTES):
            buffer, at = buffer[at:] + more, 0
        elif buffer[at:].strip():
            raise SourceError(source, "the file ends inside a vector. Was the download cut short?", number + 1)
        else:
            return
