"""Finds what the export wrote in each row of a sheet, however its rows were sorted, copied or renamed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Protocol

from lexstore.sheet.columns import STAMP, Row
from lexstore.sheet.conversions import has_lost_letters, is_converted
from lexstore.sheet.stamps import Stamp
from lexstore.vocabulary.idea import SUGGESTED, Idea, Parts
from lexstore.vocabulary.version import Version, saved_idea

VERSIONS_TRIED = 20
"""For an export that has lost its stamps."""


class SavedVersions(Protocol):
    def names(self) -> list[str]: ...

    def find(self, name: str, version: int) -> Version | None: ...

    def newest_first(self) -> Iterator[Version]: ...


@dataclass(frozen=True)
class Baseline:
    """A row as it was exported."""

    idea: Idea
    remark: str | None
    precedents: str | None
    is_whole: bool = True
    """False where the store lacks the version, so that only the gloss, the parts and the form are known."""
    is_borrowed: bool = False
    """Whether the row is a copy of that one, or was pasted from another vocabulary."""


def typed_parts(row: Row, glosses: Collection[str]) -> Parts | None:
    cells = [cell for cell in (row.get("left"), row.get("right")) if cell]
    return tuple(part for cell in cells for part in ([cell] if cell in glosses else cell.split(" + "))) or None


class Baselines:
    def __init__(self, rows: Sequence[Row], saved: SavedVersions, name: str | None, in_workbook: bool) -> None:
        """`rows` all have a gloss. `name` is the vocabulary that the user has named, which decides a tie."""
        self.rows, self.saved, self.in_workbook = rows, saved, in_workbook
        self.glosses = {row["gloss"] for row in rows}
        self._stamped_rows = cache(self._read_stamped_rows)
        origins = Counter(row[STAMP].origin for row in rows if row[STAMP])
        self.origin = max(origins, key=lambda origin: (origins[origin], origin[0] == name), default=None)
        self.version = self._stamped_rows(self.origin)[0] if self.origin else self._likeliest_version()
        self.by_stamp = [self._by_stamp(row) for row in rows]
        if self.version:
            self.origin = self.version.key
            exported = [Baseline(saved_idea(row), row["remark"], row["precedents"]) for row in self.version.rows]
        else:
            exported = [found for found in self.by_stamp if found and not found.is_borrowed]
        self.by_gloss = {found.idea.gloss: found for found in exported}
        self.letters_are_lost = any(
            has_lost_letters(row.get("form") or "", found.idea.earlier_word or "")
            for row, found in zip(rows, self.by_stamp, strict=True)
            if found
        )
        self._restore_glosses()
        self.renamed: dict[str, str] = {}
        self.matched = self._matched()

    def is_converted(self, row: Row, seen: str | None, written: str | None) -> bool:
        was_csv = not self.in_workbook or not row[STAMP] or row[STAMP].medium.is_csv
        return bool(was_csv and seen and written and is_converted(seen, written, self.letters_are_lost))

    def _read_stamped_rows(self, origin: tuple[str, int]) -> tuple[Version | None, dict[int | str, Row]]:
        """The version that stamps name, if the store has it, and its rows by position and by gloss."""
        names = (name for name in self.saved.names() if name == origin[0] or is_converted(origin[0], name))
        stamps = [row[STAMP] for row in self.rows if row[STAMP] and row[STAMP].origin == origin]
        for version in filter(None, (self.saved.find(name, origin[1]) for name in names)):
            rows: dict[int | str, Row] = {row["idea"]: row for row in version.rows}
            rows.update(enumerate(version.all_rows, 1))
            if all((row := rows.get(_key(stamp))) and stamp.is_of(row) for stamp in stamps):
                return version, rows
        return None, {}

    def _by_stamp(self, row: Row) -> Baseline | None:
        if not (stamp := row[STAMP]):
            return None
        is_borrowed = self.origin is not None and stamp.name != self.origin[0]
        if saved := self._stamped_rows(stamp.origin)[1].get(_key(stamp)):
            return Baseline(saved_idea(saved), saved["remark"], saved["precedents"], True, is_borrowed)
        idea = stamp.recalled(row["gloss"], typed_parts(row, self.glosses), [row.get("form"), row.get("word")])
        return Baseline(
            idea,
            stamp.record["remark"] if stamp.record else row.get("remark"),
            row.get("precedents"),
            False,
            is_borrowed,
        )

    def _likeliest_version(self) -> Version | None:
        """Of the versions that have most of an unstamped export's ideas, the one from which it differs least."""
        if not any(row.get("status") == SUGGESTED for row in self.rows):
            return None
        shown = {(row["gloss"], typed_parts(row, self.glosses), row.get("form")) for row in self.rows}
        fitting = (
            version
            for version in islice(self.saved.newest_first(), VERSIONS_TRIED)
            if 2 * sum(row["idea"] in self.glosses for row in version.rows) > len(self.glosses)
        )
        return max(
            fitting,
            key=lambda version: sum((idea.gloss, idea.parts, idea.earlier_word) in shown for idea in version.ideas()),
            default=None,
        )

    def _restore_glosses(self) -> None:
        for row, found in zip(self.rows, self.by_stamp, strict=True):
            if found and self.is_converted(row, row["gloss"], found.idea.gloss):
                row["gloss"] = found.idea.gloss
        self.glosses = {row["gloss"] for row in self.rows}

    def _matched(self) -> list[Baseline | None]:
        pairs = list(zip(self.rows, self.by_stamp, strict=True))
        matched = [
            found if found and found.idea.gloss == row["gloss"] else self.by_gloss.get(row["gloss"])
            for row, found in pairs
        ]
        # A sort that left out the stamps has put them beside other rows.
        in_step = not any(
            found and match and found is not match for (_, found), match in zip(pairs, matched, strict=True)
        )
        unmatched = [at for at, match in enumerate(matched) if match is None]
        by_cells = self._by_cells([self.rows[at] for at in unmatched])
        for at, alike in zip(unmatched, by_cells, strict=True):
            if found := (in_step and self.by_stamp[at]) or alike:
                old = found.idea.gloss
                # A few rows do not show whether the old idea has gone, so there a new form marks a new idea.
                is_new = (
                    2 * len(self.rows) < len(self.by_gloss) and self.rows[at].get("form") != found.idea.earlier_word
                )
                is_copy = found.is_borrowed or old in self.glosses or old in self.renamed or is_new
                matched[at] = replace(found, is_borrowed=is_copy)
                if not is_copy:
                    self.renamed[old] = self.rows[at]["gloss"]
        return matched

    def _by_cells(self, rows: Sequence[Row]) -> list[Baseline | None]:
        """For rows of new glosses, the one exported row with the same parts and word, preferring one that has gone."""
        gone, all_alike = defaultdict(list), defaultdict(list)
        for gloss, found in self.by_gloss.items() if rows else ():
            all_alike[found.idea.parts, found.idea.earlier_word].append(found)
            if gloss not in self.glosses:
                gone[found.idea.parts, found.idea.earlier_word].append(found)
        shown = ((typed_parts(row, self.glosses), row.get("form")) if row.get("status") else None for row in rows)
        alike = (
            gone.get(cells) or (all_alike.get(cells) if any(cells) else None) if cells else None for cells in shown
        )
        return [found[0] if found and len(found) == 1 else None for found in alike]


def _key(stamp: Stamp) -> int | str:
    return stamp.record["gloss"] if stamp.record else stamp.position
