"""Reads a row as an idea: what was exported in it, with the user's edits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from lexstore.errors import did_you_mean
from lexstore.sheet.baselines import Baseline, Baselines, typed_parts
from lexstore.sheet.columns import MAX_IDEAS, STAMP, Row, definition_heading, part_cells
from lexstore.sheet.conversions import ERROR, NUMBER, is_converted
from lexstore.sheet.stamps import UNKNOWN_PARTS, Medium
from lexstore.sheet.statuses import BANNED, CHOICES, ROOT, STATUSES
from lexstore.vocabulary.idea import COMPOUND, PINNED, SUGGESTED, Idea, Parts
from lexstore.vocabulary.merging import with_parts_renamed

RESPELLING = 0.7
"""A form that shares this much of its letters with a compound's word is that compound, spelled another way."""


class UnclearRowError(Exception):
    """Its message goes on from the row's gloss."""


class Edits:
    def __init__(self, baselines: Baselines) -> None:
        self.baselines = baselines
        self.forms = {row["gloss"]: row.get("form") for row in baselines.rows}

    def idea(self, row: Row, baseline: Baseline | None) -> Idea:
        base = baseline.idea if baseline else Idea(row["gloss"])
        cells = self._restored(row, base) if baseline else dict.fromkeys(_written(base)) | row
        max_uses, status = _max_uses(cells["max_uses"]), _status(cells["status"])
        word = _word(cells, base)
        parts = self._parts(cells, base)
        if not baseline and status == SUGGESTED and parts and not self.baselines.origin:
            base = replace(base, parts=parts, earlier_word=word)  # Another program's suggestion is no one's decision.
        other = _own_cells(cells, base, baseline)
        said = replace(base, gloss=row["gloss"], means=cells["means"], pos=cells["pos"], banned=cells["banned"])
        said = with_parts_renamed(replace(said, max_uses=max_uses, other=other), self.baselines.renamed)
        parts = parts and tuple(self.baselines.renamed.get(part, part) for part in parts)
        if said.parts and baseline and not baseline.is_borrowed and said.gloss != base.gloss:
            said = replace(said, settled=True)
        if baseline and baseline.is_borrowed and said.parts and parts == said.parts:
            if said.gloss != base.gloss:
                parts, status = None, None if status == base.status else status
                said = replace(said, parts=None, form=None)
            said = replace(said, settled=False)
        idea = self._decided(said, word, parts, status)
        return replace(idea, status=idea.status or (SUGGESTED if baseline and not baseline.is_borrowed else None))

    def _restored(self, row: Row, base: Idea) -> Row:
        """The row, with what was exported in each column that is gone and each cell that a spreadsheet converted."""
        blank_is_edit = not row[STAMP] or row[STAMP].medium != Medium.BESIDE_FORMULAS

        def restored(seen: str | None, written: str | None) -> str | None:
            return written if seen != written and self.baselines.is_converted(row, seen, written) else seen

        cells = dict(row)
        for name, written in _written(base).items():
            if name not in row or (row[name] is None and not blank_is_edit):
                cells[name] = written
            elif isinstance(written, str):
                cells[name] = restored(row[name], written)
        derived = {definition_heading(row["other"]): base.choice} if base.parts else {}
        written_cells = {heading: base.other.get(heading) or derived.get(heading) for heading in row["other"]}
        cells["other"] = {heading: restored(cell, written_cells[heading]) for heading, cell in row["other"].items()}
        return cells

    def _parts(self, cells: Row, base: Idea) -> Parts | None:
        if base.parts != UNKNOWN_PARTS and (cells["left"], cells["right"]) == part_cells(base.parts):
            return base.parts
        parts = typed_parts(cells, self.baselines.glosses)
        if parts and len(parts) == 1 and ("+" not in parts[0] or parts[0] in self.baselines.glosses):
            raise UnclearRowError("has only one part. Give both left and right, or neither.")
        return parts

    def _decided(self, idea: Idea, word: str | None, parts: Parts | None, status: str | None) -> Idea:
        """`idea` has the form and the parts as they were exported, and the other arguments are the row's."""
        new_parts, typed = parts != idea.parts, word if word != idea.earlier_word else None
        if typed:
            is_root = not (new_parts or status == PINNED or idea.form or self._respells(typed, idea))
            idea = replace(idea, form=typed, generated=False, settled=False)
            parts = None if is_root else parts
        elif word is None and idea.generated and not new_parts:
            idea = idea.with_form_rejected()
        elif word is None and idea.form:
            idea = replace(idea, form=None, generated=False, settled=idea.parts is not None)

        if status == BANNED:
            if not (banned := parts or idea.parts):
                raise UnclearRowError("is marked banned, but has no left and right to ban.")
            return replace(idea, parts=None, status=None, settled=False).with_ban(" + ".join(banned))
        if status == ROOT:
            if parts and new_parts:
                raise UnclearRowError(f"is pinned both as a root and as {' + '.join(parts)}.")
            return replace(idea, parts=None, status=PINNED, settled=idea.settled and not idea.parts)
        if status == COMPOUND and not parts:
            if idea.own_form:
                raise UnclearRowError(f"is marked as a compound, and has the form {idea.form!r}. Clear one.")
            return replace(idea, form=None, generated=False, parts=None, status=COMPOUND, settled=False)
        if new_parts:
            return replace(idea.with_parts(parts), status=PINNED, settled=False)
        return replace(idea, parts=parts, status=status)

    def _respells(self, typed: str, idea: Idea) -> bool:
        joined = "".join(self.forms.get(part) or "" for part in idea.parts or ())
        words = filter(None, [idea.earlier_word, joined])
        return any(SequenceMatcher(None, typed.casefold(), word.casefold()).ratio() >= RESPELLING for word in words)


def renamed_column(rows: Sequence[tuple[Row, Baseline]], lacking: Iterable[str]) -> tuple[str, str] | None:
    """One of our `lacking` columns, and the new heading under which most of what it held now stands."""
    if not rows:
        return None
    earlier = {heading for _, baseline in rows for heading in baseline.idea.other}
    headings = [heading for heading in rows[0][0]["other"] if heading not in earlier]
    for name in lacking if headings else ():
        cells = [(row["other"], str(cell)) for row, baseline in rows if (cell := _written(baseline.idea)[name])]
        for heading in headings:
            if 2 * sum(other.get(heading) == cell for other, cell in cells) > len(cells):
                return name, heading
    return None


def _written(idea: Idea) -> Row:
    left, right = part_cells(idea.parts)
    cells = {name: getattr(idea, name) for name in ("means", "pos", "status", "banned", "max_uses")}
    return cells | {"form": idea.earlier_word, "word": idea.earlier_word, "left": left, "right": right}


def _max_uses(cell: float | None) -> int | None:
    if cell is not None and not (float(cell).is_integer() and 0 <= cell <= MAX_IDEAS):
        raise UnclearRowError(f"has max_uses {cell:g}. Give a whole number from 0 to {MAX_IDEAS:,}.")
    return None if cell is None else int(cell)


def _status(cell: str | None) -> str | None:
    if cell and cell.casefold() not in STATUSES:
        advice = did_you_mean(cell.casefold(), CHOICES) or f" Use {', '.join(CHOICES)} or none."
        raise UnclearRowError(f"has the status {cell!r}.{advice}")
    return STATUSES.get((cell or "").casefold())


def _word(cells: Row, base: Idea) -> str | None:
    """A form may be typed in `form` or in `word`, which repeats it, and cleared in `form`."""
    typed = list(
        dict.fromkeys(cell for cell in (cells["form"], cells["word"]) if cell not in (None, base.earlier_word))
    )
    if len(typed) > 1:
        raise UnclearRowError(f"has the form {typed[0]!r} and the word {typed[1]!r}. Keep one.")
    if typed and ERROR.fullmatch(typed[0]):
        raise UnclearRowError(f"has the spreadsheet's error {typed[0]} for its form. Retype the form as text.")
    return typed[0] if typed else cells["form"]


def _own_cells(cells: Row, base: Idea, baseline: Baseline | None) -> Mapping[str, str | None]:
    """The user's columns, with any note that they have typed over a cell that an export fills in."""
    other = dict(cells["other"])
    derived = [base.choice, " + ".join(filter(None, [cells["left"], cells["right"]]))] if base.parts else []
    if (heading := definition_heading(other)) and other[heading] in derived:
        other[heading] = None
    quality, cited, remark = (cells.get(name) for name in ("quality", "precedents", "remark"))
    notes = {
        "my quality": None if NUMBER.fullmatch(quality or "") else quality,
        "my precedents": None if baseline and _same_text(cited, baseline.precedents) else cited,
        "my remark": None if baseline and _same_text(remark, baseline.remark) else remark,
    }
    return with_notes(other, notes)


def with_notes(other: Row, notes: Mapping[str, str | None]) -> Row:
    return other | {name: "; ".join(filter(None, [other.get(name), text])) for name, text in notes.items() if text}


def _same_text(seen: str | None, written: str | None) -> bool:
    return seen == written or bool(seen and written and is_converted(seen, written))
