"""Tells a user's edits to an exported sheet from what the export wrote, whatever happened to its rows and columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lexstore.errors import LexstoreError, note
from lexstore.sheet.reading import RECORD, Row, Sheet, record_of
from lexstore.vocabulary.idea import SUGGESTED, Pair
from lexstore.vocabulary.version import Version

FILLED_IN = ("word", "quality", "remark")
"""Columns that each export writes afresh."""


@dataclass(frozen=True)
class Cells:
    """A row, without what an export derived from other cells."""

    form: str | None
    parts: Pair | None
    parts_edited: bool
    status: str | None
    banned: str | None
    other: dict[str, str | None]


class Edits:
    def __init__(self, sheet: Sheet, latest: Iterable[Version]) -> None:
        self.absent = sheet.absent
        records = [row[RECORD] for row in sheet.rows if row[RECORD]] or _lost_records(sheet, latest)
        self.origin: tuple[str, int] | None = max(((one["name"], one["version"]) for one in records), default=None)
        self.by_gloss = {record["gloss"]: record for record in records}
        glosses = {row["gloss"] for row in sheet.rows}
        strangers = [row for row in sheet.rows if row[RECORD] and row["gloss"] != row[RECORD]["gloss"]]
        # A sort that left out the hidden column has put the records beside other rows.
        self.in_step = not any(row["gloss"] in self.by_gloss for row in strangers)
        renamed = (row for row in reversed(strangers) if self.in_step and row[RECORD]["gloss"] not in glosses)
        self.renamed = {row[RECORD]["gloss"]: row["gloss"] for row in renamed}
        headings = sheet.rows[0]["other"]
        found = {name: [heading for heading in headings if heading.casefold() == name] for name in FILLED_IN}
        self.headings = {name: name if name in alike else alike[0] for name, alike in found.items() if alike}
        if not self.origin and "word" in self.headings and "form" in self.absent:
            note(f"The column {self.headings['word']!r} is taken as the forms. An idea that has one stays a root.")

    def of(self, row: Row) -> Cells:
        record = self.by_gloss.get(row["gloss"]) or (row[RECORD] if self.in_step else None)
        other = dict(row["other"])
        filled = {name: other.pop(heading) for name, heading in self.headings.items()}
        word = filled.pop("word", None) if self.origin or "form" in self.absent else None
        if not self.origin:
            other |= {f"my {self.headings[name]}": cell for name, cell in filled.items()}
        elif filled.get("remark") not in (None, record and record["remark"]):
            other["my remark"] = "; ".join(filter(None, [other.get("my remark"), filled["remark"]]))
        parts = (row["left"], row["right"]) if row["left"] else None
        if record:
            return self._against(record, row, word, parts, other)
        # Parts from another program's list of suggestions, with no record anywhere, are no one's decision.
        suggested = not self.origin and parts and (row["status"] or "").casefold() == SUGGESTED
        form = None if suggested else _one_form(row, row["form"], word)
        return Cells(form, parts, bool(parts) and not suggested, row["status"], row["banned"], other)

    def _against(self, record: Row, row: Row, word: str | None, parts: Pair | None, other: Row) -> Cells:
        written = record["parts"] and tuple(record["parts"])
        parts = written if {"left", "right"} <= self.absent else parts
        # PolyGlot's `word` column repeats the form, so a form may be typed in either.
        shown = [row["form"]] if "form" not in self.absent else []
        typed = [*shown, word] if word or not shown else shown
        changed = [form for form in typed if form != record["form"]]
        changed = changed if shown or "word" in self.headings else []
        form = _one_form(row, *changed) if changed else None if written else record["form"]
        if written and other.get("definition") == " + ".join(written):
            other["definition"] = None
        edited = self._current(parts) != self._current(written)
        is_copy = self.renamed.get(record["gloss"], record["gloss"]) != row["gloss"]
        status = record["status"] if "status" in self.absent else row["status"]
        if is_copy and not (edited and parts):
            parts, edited, status = None, False, None if status == record["status"] else status
        bans = row["banned"] and " | ".join(map(self._current_ban, row["banned"].split(" | ")))
        return Cells(form, self._current(parts), edited, status, bans, other)

    def _current(self, parts: Pair | None) -> Pair | None:
        return parts and (self.renamed.get(parts[0], parts[0]), self.renamed.get(parts[1], parts[1]))

    def _current_ban(self, ban: str) -> str:
        return " + ".join(self.renamed.get(part, part) for part in ban.split(" + "))


def _one_form(row: Mapping[str, str], *typed: str | None) -> str | None:
    forms = list(dict.fromkeys(form.strip() for form in typed if form and form.strip()))
    if len(forms) > 1:
        raise LexstoreError(f"{row['gloss']!r} has the form {forms[0]!r} and the word {forms[1]!r}. Keep one.")
    return forms[0] if forms else None


def _lost_records(sheet: Sheet, latest: Iterable[Version]) -> list[Row]:
    """For an export without its last column, those of the newest version that has most of its ideas."""
    if not any(row["status"] == SUGGESTED for row in sheet.rows):
        return []
    glosses = {row["gloss"] for row in sheet.rows}
    for saved in latest:
        if 2 * sum(row["idea"] in glosses for row in saved.rows) > len(glosses):
            version = f"version {saved.about['version']} of {saved.about['name']!r}"
            note(f"The sheet has lost its column {RECORD!r}, so whatever differs from {version} counts as your edit.")
            return [record_of(saved.about, row) for row in saved.rows]
    return []
