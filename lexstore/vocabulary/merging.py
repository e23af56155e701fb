"""Brings lists of ideas together: a version, the sheets that were exported from it, and further lists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lexstore.vocabulary.idea import COMPOUND, Idea, overlay
from lexstore.vocabulary.structure import compounds_in_order
from lexstore.vocabulary.version import Version

WORD = ("form", "parts", "status", "generated", "rejected_forms", "settled", "earlier_word", "model_written_parts")
"""The fields that make up an idea's word, and so change together."""
EDITABLE = (WORD, ("means",), ("pos",), ("banned",), ("max_uses",))


@dataclass(frozen=True)
class IdeaList:
    ideas: list[Idea]
    exported_from: tuple[str, int] | None = None
    version: Version | None = None
    """The version that it was exported from, where the store has it."""
    exported: Mapping[str, Idea] = field(default_factory=dict)
    """For each of its ideas that the store has, that idea as it was exported."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    digest: str | None = None
    """Of its cells. A version keeps it, which shows that the store has all the edits in them."""

    @property
    def edited(self) -> list[str]:
        """The ideas that were added or changed since the export."""
        saved = {idea.gloss: idea for idea in self.version.ideas() if not idea.is_glossed} if self.version else {}
        return [
            idea.gloss
            for idea in self.ideas
            if idea.gloss not in saved and (idea.gloss not in self.exported or _edits(self.exported[idea.gloss], idea))
        ]

    @property
    def deleted(self) -> list[str]:
        present = {idea.gloss for idea in self.ideas} | self.renamed.keys()
        return [idea.gloss for idea in (self.version.ideas() if self.version else ()) if idea.gloss not in present]

    def taken_back(self, later: Version) -> list[str]:
        """The ideas that are as they were exported here, and have another form or pin of the user's in `later`."""
        edited = set(self.edited)
        return [
            idea.gloss
            for idea in later.ideas()
            if idea.gloss not in edited
            and (exported := self.exported.get(idea.gloss))
            and (idea.own_form, idea.pinned_parts) != (exported.own_form, exported.pinned_parts)
        ]


def with_parts_renamed(idea: Idea, renamed: Mapping[str, str]) -> Idea:
    """A compound of a renamed root is settled, as the scorer may not know the root by its new name."""
    if not renamed:
        return idea
    bans = (
        " + ".join(renamed.get(part, part) for part in ban.split(" + ")) for ban in (idea.banned or "").split(" | ")
    )
    parts = idea.parts and tuple(renamed.get(part, part) for part in idea.parts)
    idea = replace(idea, model_written_parts=tuple(renamed.get(part, part) for part in idea.model_written_parts))
    return replace(idea, parts=parts, banned=" | ".join(bans) or None, settled=idea.settled or parts != idea.parts)


def merged(lists: Sequence[IdeaList]) -> list[Idea]:
    """Each later list adds ideas and says more of those that are there. Of an export, only the edits count."""
    ideas: list[Idea] = []
    for later in lists:
        renamed = {old: new for old, new in later.renamed.items() if not any(idea.gloss == new for idea in ideas)}
        earlier = {
            (gloss := renamed.get(idea.gloss, idea.gloss)): replace(with_parts_renamed(idea, renamed), gloss=gloss)
            for idea in ideas
        }
        rest = []
        for idea in later.ideas:
            if idea.gloss in earlier and idea.gloss in later.exported:
                edits = _edits(later.exported[idea.gloss], idea)
                other = {**earlier[idea.gloss].other, **edits.pop("other", {})}
                earlier[idea.gloss] = replace(earlier[idea.gloss], **edits, other=other)
            else:
                rest.append(idea)
        ideas = overlay([earlier.values(), rest])
    return ideas


def _edits(exported: Idea, idea: Idea) -> dict[str, Any]:
    """The fields in which `idea` differs. Under `other` are the cells that do."""
    changed = (
        group for group in (("gloss",), *EDITABLE) if any(getattr(exported, n) != getattr(idea, n) for n in group)
    )
    edits = {name: getattr(idea, name) for group in changed for name in group}
    cells = {heading: cell for heading, cell in idea.other.items() if cell != exported.other.get(heading)}
    return edits | ({"other": cells} if cells else {})


def with_words_kept(ideas: Iterable[Idea], latest: Version, keeps_own: bool) -> list[Idea]:
    """Gives the ideas that a list leaves open the words that they have. The user's own count only with `keeps_own`."""
    current = {idea.gloss: idea for idea in ideas}
    saved = latest.ideas()
    unchanged: set[str] = set()
    for word in [*(idea for idea in saved if not idea.parts), *compounds_in_order(saved)]:
        if not word.earlier_word or not (idea := current.get(word.gloss)):
            continue
        if word.parts:
            is_open = not idea.is_fixed and unchanged.issuperset(word.parts)
        else:
            is_open = not (idea.form or idea.fixed_parts or idea.status == COMPOUND or word.form in idea.rejected_forms)
        if is_open and (keeps_own or not (word.own_form or word.pinned_parts)):
            kept = {name: getattr(word, name) for name in WORD if name != "status" or word.pinned_parts}
            idea = current[word.gloss] = replace(idea, **kept)
        if (idea.form, idea.parts) == (word.form, word.parts):
            unchanged.add(word.gloss)
    return list(current.values())
