"""Turns a sheet's rows into ideas, with the user's decisions about each."""

from dataclasses import dataclass, replace
from hashlib import sha256

from lexstore.errors import SourceError, counted, first_few, note
from lexstore.sheet.baselines import Baselines, SavedVersions
from lexstore.sheet.columns import EDITED, STAMP, Row
from lexstore.sheet.edits import Edits, UnclearRowError, renamed_column, with_notes
from lexstore.sheet.layout import calculated_cells
from lexstore.sheet.reading import SheetTable, read_tables
from lexstore.sheet.statuses import STATUSES
from lexstore.sheet.tabs import is_workbook
from lexstore.sources.source import Source
from lexstore.sources.tables import LINE
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.merging import IdeaList
from lexstore.vocabulary.version import stand_in_gloss, with_stand_ins_numbered

IDEA = "idea"
"""The key under which each row of a `Sheet` gets the gloss of the idea that it became."""
CALCULATED = "calculated"


@dataclass(frozen=True)
class Sheet:
    tables: list[SheetTable]
    idea_list: IdeaList


def read_sheet(source: Source, saved: SavedVersions, name: str | None = None) -> Sheet:
    """`name` is the vocabulary that the user has named, if any."""
    tables = read_tables(source)
    placed = [(table.source, row) for table in tables for row in table.rows]
    for table in tables:
        calculated = calculated_cells(table)
        for row in table.rows:
            row[CALCULATED] = calculated.get(row[LINE], [])
    digest = sha256(repr([row | {"other": _typed_cells(row)} for _, row in placed]).encode()).hexdigest()[:16]
    baselines = Baselines([row for _, row in placed if row["gloss"]], saved, name, is_workbook(source.data))
    _require_our_headings(tables, baselines)
    edits, matched = Edits(baselines), iter(baselines.matched)
    ideas, exported = [], dict[str, Idea]()
    for place, row in placed:
        baseline = next(matched) if row["gloss"] else None
        try:
            idea = edits.idea(row, baseline) if row["gloss"] else _unglossed(row, place)
        except UnclearRowError as error:
            raise _refusal(place, row, f"{row['gloss']!r} {error}") from None
        if idea:
            ideas.append((place, row, idea))
        if baseline and baseline.is_whole and not baseline.is_borrowed:
            recalculated = {heading: row["other"].get(heading) for heading in row[CALCULATED]}
            exported.setdefault(row["gloss"], replace(baseline.idea, other={**baseline.idea.other, **recalculated}))
    if not any(idea.is_glossed for *_, idea in ideas):
        raise SourceError(source, "it has no ideas.")
    found = IdeaList(_distinct(ideas), baselines.origin, baselines.version, exported, baselines.renamed, digest)
    return Sheet(tables, found)


def _require_our_headings(tables: list[SheetTable], baselines: Baselines) -> None:
    """Under another heading, a column would pass for the user's own, and the edits in it would have no effect."""
    matched = iter(baselines.matched)
    for table in tables:
        rows = [(row, next(matched)) for row in table.rows if row["gloss"]]
        # An export that lacks `form` has its column `word` read in that place.
        present = {column.name for column in table.columns if (column.name, column.headings) != ("form", ("word",))}
        lacking = [name for name in EDITED if name not in present]
        if renamed := renamed_column([(row, found) for row, found in rows if found and found.is_whole], lacking):
            name, heading = renamed
            raise SourceError(table.source, f"the column {heading!r} was exported as {name!r}. Name it {name!r} again.")


def _typed_cells(row: Row) -> Row:
    return {heading: None if heading in row[CALCULATED] else cell for heading, cell in row["other"].items()}


def _refusal(place: Source, row: Row, cause: str) -> SourceError:
    return SourceError(f"{place}, tab {place.sheet!r}" if place.sheet else place, cause, row[LINE])


def _unglossed(row: Row, place: Source) -> Idea | None:
    """A word that has no meaning yet, or a note between the rows."""
    if row.get("left") or row.get("right"):
        raise _refusal(place, row, "this row has parts but no gloss.")
    form, means, pos = row.get("form") or row.get("word"), row.get("means"), row.get("pos")
    notes = {name: row.get(name) for name in ("banned", "remark", *(() if row[STAMP] else ("quality", "precedents")))}
    if (row.get("status") or "").casefold() not in STATUSES:
        notes["status"] = row.get("status")
    other = with_notes(_typed_cells(row), {f"my {name}": text for name, text in notes.items()})
    if form or means or pos or any(other.values()):
        return Idea(stand_in_gloss(form, means, pos, *other.values()), means, pos, form, other=other)
    return None


def _distinct(placed: list[tuple[Source, Row, Idea]]) -> list[Idea]:
    """Rows that repeat a gloss become one idea, or where they describe different things, numbered ideas."""
    ideas: dict[str, Idea] = {}
    taken = {idea.gloss for *_, idea in placed}
    numbered = []
    for (place, row, _), idea in zip(placed, with_stand_ins_numbered(idea for *_, idea in placed), strict=True):
        row[IDEA] = idea.gloss
        first = ideas.setdefault(idea.gloss, idea)
        if first is idea:
            continue
        if _differ(first.means, idea.means) or _differ(first.pos, idea.pos) or _differ(first.form, idea.form):
            same_thing = False
        elif _differ(_decision(first), _decision(idea)):
            raise _refusal(place, row, f"{idea.gloss!r} is pinned both as {first.choice} and as {idea.choice}.")
        else:
            same_thing = not any(_differ(cell, first.other.get(heading)) for heading, cell in idea.other.items())
        if same_thing:
            ideas[idea.gloss] = first.updated(idea)
        else:
            names = (f"{idea.gloss} ({number})" for number in range(2, len(placed) + 2))
            gloss = row[IDEA] = next(name for name in names if name not in taken)
            taken.add(gloss)
            ideas[gloss] = replace(idea, gloss=gloss)
            numbered.append(gloss)
    if numbered:
        count = counted(len(numbered), "repeated gloss was", "repeated glosses were")
        note(f"{count} numbered. Reword each to tell the meanings apart: {first_few(numbered)}.")
    return list(ideas.values())


def _decision(idea: Idea) -> str | None:
    return idea.choice if idea.stays_root or idea.pinned_parts else None


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other
