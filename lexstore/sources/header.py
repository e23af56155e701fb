"""Finds the wanted columns among a table's headings."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from lexstore.errors import SourceError, did_you_mean, first_few
from lexstore.sources.source import Source

DUMP_ADVICE = """For ConceptNet's dump, add layout = "conceptnet"."""


@dataclass(frozen=True)
class Column:
    """A column that a reader wants. It is found under its `name`, or else under one of its `headings`."""

    name: str
    number: bool = False
    required: bool = False
    headings: tuple[str, ...] = ()
    logical: bool = False
    """Whether TRUE and FALSE count as the numbers 1 and 0."""

    @property
    def number_given(self) -> int | None:
        """A heading such as `6`, in `only` or `measures`, also stands for the sixth column."""
        return int(self.headings[0]) if self.headings and re.fullmatch(r"[1-9]\d{0,2}", self.headings[0]) else None


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", heading).lstrip("#")).strip().casefold()


def locate(cells: Sequence[str], columns: Sequence[Column], source: Source) -> dict[str, int]:
    """Where each column stands."""
    numbered = {column.name: column.number_given - 1 for column in columns if column.number_given}
    return numbered | by_heading(cells, columns, source)


def by_heading(cells: Sequence[str], columns: Sequence[Column], source: Source) -> dict[str, int]:
    """An exact heading beats one that differs in case or spacing."""
    plain = [_plain(cell) for cell in cells]
    positions = {}
    for column in columns:
        named = source.columns.get(column.name)
        if isinstance(named, int):
            positions[column.name] = named - 1
            continue
        for heading in (named,) if named else column.headings or (column.name,):
            exact = [at for at, cell in enumerate(cells) if cell.strip() == heading]
            found = exact or [at for at, cell in enumerate(plain) if cell == _plain(heading)]
            if found:
                positions[column.name] = found[0]
                break
    return positions


def needed(columns: Sequence[Column], source: Source) -> list[Column]:
    return [column for column in columns if column.required or column.name in source.columns]


def require(cells: Sequence[str], columns: Sequence[Column], source: Source, line: int | None) -> None:
    """Refuse a header that lacks a needed column, or has a wanted one twice."""
    positions = locate(cells, columns, source)
    present = [cell.strip() for cell in cells if cell.strip()]
    for column in needed(columns, source):
        if positions.get(column.name, len(cells)) >= len(cells):
            heading = source.columns.get(column.name) or (*column.headings, column.name)[0]
            cause = f"no column {heading!r}.{did_you_mean(str(heading), present)}"
            listed = f"The columns are: {first_few(present, 300) or 'none'}."
            is_dump = present and present[0].startswith("/a/[")
            raise SourceError(source, f"{cause} {DUMP_ADVICE if is_dump else listed}", line)
    for heading in (cells[at].strip() for at in positions.values()):
        if present.count(heading) > 1:
            raise SourceError(source, f"two columns are headed {heading!r}. Rename one.", line)
