"""Turns a saved version into a dictionary's entries. Of the user's own columns, it keeps only the chosen ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from lexstore.errors import LexstoreError, counted, first_few, note, option, require_one_of
from lexstore.language.glosses import BRACKETS, read_gloss
from lexstore.language.word_lists import Language
from lexstore.report.dictionary.alphabet import Alphabet
from lexstore.vocabulary.phonology import Phonology
from lexstore.vocabulary.version import Version, is_model_written

DEFINITION = "definition"


@dataclass(frozen=True)
class Sense:
    gloss: str
    pos: str | None
    definition: str | None
    columns: Mapping[str, str]
    """The other chosen columns that have something for this sense."""
    keywords: Sequence[str]
    """What it is listed under in the index: `hill` and `mountain` for `the mountain or hill`."""


@dataclass(frozen=True)
class Component:
    gloss: str
    entry: "Entry | None"
    """None where the part has no form."""


@dataclass(eq=False)
class Entry:
    form: str
    senses: list[Sense] = field(default_factory=list)
    homograph: int | None = None
    parts: list[Component] = field(default_factory=list, repr=False)
    roots: list[Component] = field(default_factory=list, repr=False)
    family: list["Entry"] = field(default_factory=list, repr=False)
    """The words that have this one in them."""
    is_model_written: bool = False


@dataclass(frozen=True)
class Dictionary:
    name: str
    title: str
    version: int
    created_at: datetime
    gloss_language: str
    alphabet: Alphabet
    entries: list[Entry]
    """In the alphabet's order."""


def dictionary_of(saved: Version, language: Language, columns: Sequence[str] | None, title: str | None) -> Dictionary:
    about, rows = saved.about, _spelled_rows(saved)
    headings = _chosen_headings(saved, columns)
    forms = {row["idea"]: row["form"] for row in rows}
    # Meanings are senses of one word where they have the same form from the same parts.
    words: dict[tuple[str, ...], Entry] = {}
    entry_of: dict[str, Entry] = {}
    first_rows: dict[Entry, dict[str, Any]] = {}
    for row in rows:
        key = (row["form"], *(forms.get(part, part) for part in row["parts"] or ()))
        entry_of[row["idea"]] = entry = words.setdefault(key, Entry(row["form"]))
        entry.senses.append(_sense(row, language, headings))
        first_rows.setdefault(entry, row)

    content = about["settings"].get("phonology")
    alphabet = Alphabet.of(Phonology(content) if content else None)
    entries = sorted(words.values(), key=lambda entry: alphabet.key(entry.form))
    spellings, seen = Counter(entry.form for entry in entries), Counter[str]()
    parts_of = {row["idea"]: row["parts"] or () for row in saved.rows}
    for entry in entries:
        row = first_rows[entry]
        seen[entry.form] += 1
        entry.homograph = seen[entry.form] if spellings[entry.form] > 1 else None
        entry.parts = [Component(part, entry_of.get(part)) for part in row["parts"] or ()]
        entry.is_model_written = is_model_written(row)
        entry.roots = [Component(root, entry_of.get(root)) for root in row["roots"] or ()]
        for inner in {entry_of[gloss] for gloss in _contained(row["idea"], parts_of) if gloss in entry_of}:
            inner.family.append(entry)
    name = about["name"]
    return Dictionary(name, title or name, about["version"], about["created_at"], language.code, alphabet, entries)


def _spelled_rows(saved: Version) -> list[dict[str, Any]]:
    unspelled = [row["idea"] for row in saved.rows if not row["form"]]
    advice = f"Fill in the sheet's `form` column, or search with {option('phonology')}."
    if len(unspelled) == len(saved.rows):
        raise LexstoreError(f"No idea of {saved.about['name']!r} has a form, so there are no headwords. {advice}")
    if unspelled:
        count = counted(len(unspelled), "idea has no form, and is", "ideas have no form, and are")
        note(f"{count} not in the dictionary: {first_few(unspelled)}. {advice}")
    return [row for row in saved.rows if row["form"]]


def _chosen_headings(saved: Version, columns: Sequence[str] | None) -> list[str]:
    own = list(dict.fromkeys(heading for row in saved.rows for heading in row["other"]))
    by_folded = {heading.casefold(): heading for heading in reversed(own)}
    if columns is None:
        return [by_folded[DEFINITION]] if DEFINITION in by_folded else []
    chosen = []
    for typed in columns:
        for name in [typed] if typed.casefold() in by_folded else filter(None, map(str.strip, typed.split(","))):
            chosen.append(name if name in own else by_folded.get(name.casefold(), name))
            require_one_of("column of your own named", chosen[-1], own)
    return list(dict.fromkeys(chosen))


def _sense(row: Mapping[str, Any], language: Language, headings: Sequence[str]) -> Sense:
    gloss = read_gloss(row["idea"], language)
    cells = {heading: row["other"][heading] for heading in headings if row["other"].get(heading)}
    definition = next((cells.pop(heading) for heading in list(cells) if heading.casefold() == DEFINITION), None)
    brackets = "".join(f" {found[0]}" for found in BRACKETS.finditer(gloss.whole))
    keywords = [text + brackets for text in dict.fromkeys(gloss.alternatives)] or [row["idea"]]
    return Sense(row["idea"], row["pos"] or gloss.pos or None, definition, cells, keywords)


def _contained(gloss: str, parts_of: Mapping[str, Sequence[str]]) -> set[str]:
    return {inner for part in parts_of.get(gloss, ()) for inner in (part, *_contained(part, parts_of))}
