"""Turns a sheet's rows into ideas, with the user's decisions about each."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lexstore.errors import SourceError, first_few, note
from lexstore.sheet.edits import Edits
from lexstore.sheet.reading import MAX_IDEAS, read_sheet
from lexstore.sources.source import Source
from lexstore.sources.tables import LINE
from lexstore.vocabulary.idea import COMPOUND, PINNED, SUGGESTED, Idea, IdeaList
from lexstore.vocabulary.version import Version

ROOT, BANNED = "root", "banned"
STATUSES = {
    **dict.fromkeys([PINNED, "pin", "keep", "fixed", "locked", "pinned compound"], PINNED),
    **dict.fromkeys([ROOT, "pinned root"], ROOT),
    **dict.fromkeys([BANNED, "ban"], BANNED),
    COMPOUND: COMPOUND,
    SUGGESTED: SUGGESTED,
}


def read_ideas(source: Source, column: str | None, latest: Iterable[Version]) -> IdeaList:
    """`column` names the one that has the glosses. `latest` is for an export that has lost its record."""
    source = replace(source, columns={"gloss": column}) if column else source
    sheet = read_sheet(source)
    edits = Edits(sheet, latest)
    ideas = [(row[LINE], _idea(row, source, edits)) for row in sheet.rows]
    return IdeaList(_distinct(ideas, source), edits.origin, edits.renamed)


def _idea(row: dict[str, Any], source: Source, edits: Edits) -> Idea:
    def refuse(cause: str) -> SourceError:
        return SourceError(source, f"{row['gloss']!r} {cause}", row[LINE])

    if (row["left"] is None) != (row["right"] is None):
        raise refuse("has only one part. Give both left and right, or neither.")
    if row["status"] and row["status"].casefold() not in STATUSES:
        raise refuse(f"has the status {row['status']!r}. Use pinned, root, compound, banned, suggested or none.")
    if row["max_uses"] is not None and not (row["max_uses"].is_integer() and 0 <= row["max_uses"] <= MAX_IDEAS):
        raise refuse(f"has max_uses {row['max_uses']:g}. Give a whole number from 0 to {MAX_IDEAS:,}.")

    cells = edits.of(row)
    form, parts, edited = cells.form, cells.parts, cells.parts_edited
    status = STATUSES.get((cells.status or "").casefold())
    if edited and status in (None, SUGGESTED):
        status = PINNED
    if form and status == COMPOUND and not edited:
        raise refuse(f"is marked as a compound, and has the form {form!r}, which makes it a root. Clear one.")

    idea = Idea(row["gloss"], row["means"], row["pos"], form, banned=cells.banned, other=cells.other)
    idea = replace(idea, max_uses=None if row["max_uses"] is None else int(row["max_uses"]))
    if status == BANNED:
        if not parts:
            raise refuse("is marked banned, but has no left and right to ban.")
        return idea.with_ban(" + ".join(parts))
    if status == ROOT:
        if parts and edited:
            raise refuse(f"is pinned both as a root and as {' + '.join(parts)}.")
        return replace(idea, status=PINNED)
    if parts and edited:
        status = PINNED
    elif form and status != PINNED:
        parts, status = None, status and SUGGESTED
    return replace(idea, parts=parts, status=status or (SUGGESTED if row["gloss"] in edits.by_gloss else None))


def _distinct(numbered: list[tuple[int, Idea]], source: Source) -> list[Idea]:
    """Rows that repeat a gloss become one idea, or where they describe different things, numbered ideas."""
    ideas: dict[str, Idea] = {}
    taken = {idea.gloss for _, idea in numbered}
    merged, renamed = [], []
    for line, idea in numbered:
        first = ideas.setdefault(idea.gloss, idea)
        if first is idea:
            continue
        if _differ(first.means, idea.means) or _differ(first.pos, idea.pos) or _differ(first.form, idea.form):
            same_thing = False
        elif _differ(_decision(first), _decision(idea)):
            raise SourceError(source, f"{idea.gloss!r} is pinned both as {first.choice} and as {idea.choice}.", line)
        else:
            same_thing = not any(_differ(cell, first.other[heading]) for heading, cell in idea.other.items())
        if same_thing:
            ideas[idea.gloss] = idea.updated(first) if _decision(first) else first.updated(idea)
            merged.append(idea.gloss)
        else:
            gloss = next(
                name for number in range(2, len(numbered) + 2) if (name := f"{idea.gloss} ({number})") not in taken
            )
            taken.add(gloss)
            ideas[gloss] = replace(idea, gloss=gloss)
            renamed.append(gloss)
    for glosses, what in ((merged, "Repeated glosses were merged"), (renamed, "Repeated glosses were numbered")):
        if glosses:
            note(f"{what}: {first_few(glosses)}.")
    return list(ideas.values())


def _decision(idea: Idea) -> str | None:
    return idea.choice if idea.stays_root or idea.pinned_parts else None


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other
