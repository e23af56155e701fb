"""Opens a file as it is distributed: plain, compressed or inside an archive."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np
import xopen
from isal import isal_zlib

from lexstore.errors import LexstoreError, SourceError, first_few
from lexstore.sources.source import Source, Tally

Stream = io.BufferedReader

HEAD_BYTES = 1 << 20
MAX_LINE_BYTES = 1 << 20
LINE_TOO_LONG = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes."
WINDOWS_PATH = "Write a Windows path with / or in 'single quotes'."

ZIP, PARQUET, OLD_EXCEL = b"PK\x03\x04", b"PAR1\x15", b"\xd0\xcf\x11\xe0"
WORKBOOK = ZIP, OLD_EXCEL
WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
NOT_DATA = re.compile(r"(^|/)(__MACOSX/|\.[^/]+$|(readme|licen[cs]e|copying)[^/]*$)", re.IGNORECASE)
DAMAGE: Any = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error, isal_zlib.error)
DAMAGE += (xopen.zstd.ZstdError,)  # type: ignore[attr-defined]


class _Watched(io.FileIO):
    """A file that keeps its tally's progress up to date."""

    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path)
        self.tally, self.size = tally, max(path.stat().st_size, 1)
        self.name = ""  # xopen would go by the name, which a browser leaves as it is when it unpacks a download.

    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        self.tally.done = self.tell() / self.size
        return count


def require_file(path: Path) -> None:
    if re.search(r"[\b\t\n\f\r]", str(path)) and not path.exists():
        raise SourceError(repr(str(path)), f"there is no such file. {WINDOWS_PATH}")
    if not path.is_file():
        raise SourceError(path, "this is not a regular file." if path.exists() else "there is no such file.")


@contextmanager
def open_stream(source: Source, tally: Tally) -> Iterator[Stream]:
    """The source's content, whose start can be seen with `head`. Wrappers are known by content, not name."""
    assert isinstance(source.data, Path)
    require_file(source.data)
    with _Watched(source.data, tally) as file:
        try:
            with _unwrapped(file, source) as stream:
                yield stream
        except DAMAGE as error:
            raise SourceError(source, f"the file is damaged or cut short ({error}).") from error


def head(stream: Stream) -> bytes:
    return stream.peek(HEAD_BYTES)[:HEAD_BYTES]


def filled_lines(source: Source, enough: int) -> int:
    """Counts, until there are more than enough, the lines that start with neither a blank nor a separator."""
    count, last = 0, b"\n"
    with open_stream(source, Tally()) as stream:
        while count <= enough and (block := stream.read(HEAD_BYTES)):
            text = np.frombuffer(last + block, np.uint8)
            count += int(np.isin(text[1:][text[:-1] == ord("\n")], list(b"\r\n\t ,;|"), invert=True).sum())
            last = block[-1:]
    return count


def random_access(stream: Stream) -> IO[bytes]:
    """Formats with an index at their end cannot be read from a decompressor."""
    return stream if isinstance(stream.raw, _Watched) else io.BytesIO(stream.read())


@contextmanager
def _unwrapped(raw: Any, source: Source) -> Iterator[Stream]:
    stream = Stream(raw, HEAD_BYTES)
    start = head(stream)
    if (unpacked := xopen.xopen(stream, "rb", threads=0)) is not stream:
        with unpacked, _unwrapped(unpacked, source) as inner:
            yield inner
    elif start[257:263] in (b"ustar\0", b"ustar "):
        with _tar_member(stream, source) as content, _unwrapped(content, source) as inner:
            yield inner
    elif start.startswith(ZIP):
        file = random_access(stream)
        with zipfile.ZipFile(file) as archive:
            if WORKBOOK_PARTS & set(archive.namelist()):
                file.seek(0)
                yield Stream(io.BytesIO(file.read()))
                return
            names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
            with archive.open(_only_member(names, source)) as content, _unwrapped(content, source) as inner:
                yield inner
    else:
        yield stream


def _is_wanted(name: str, source: Source) -> bool:
    if source.member is None:
        return not NOT_DATA.search(name)
    return source.member in (name, PurePosixPath(name).name)


def _only_member(names: list[str], source: Source) -> str:
    wanted = [name for name in names if _is_wanted(name, source)]
    if len(wanted) != 1:
        holds = first_few(names) or "nothing"
        raise SourceError(source, f'the archive holds {holds}. Name the one to read with member = "...".')
    return wanted[0]


@contextmanager
def _tar_member(stream: Stream, source: Source) -> Iterator[IO[bytes] | None]:
    # A compressed tar has no index, so what else it holds is known only once it has been read through.
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        entry = next((entry for entry in archive if entry.isfile() and _is_wanted(entry.name, source)), None)
        if entry is not None:
            try:
                yield archive.extractfile(entry)
            except SourceError as error:
                advice = "" if source.member else ' Name another with member = "...".'
                raise LexstoreError(f"{error} That is in the archive's {entry.name}.{advice}") from error
        _only_member([entry.name for entry in archive if entry.isfile()], source)
    stream.read()  # the checksum of the compression comes last
