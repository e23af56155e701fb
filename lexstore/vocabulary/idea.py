"""An idea, with what its language's maker has said about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

Parts = tuple[str, ...]
"""The glosses of two or more ideas, in the order of the word. Each may be a compound itself."""

SUGGESTED, PINNED, COMPOUND = "suggested", "pinned", "compound"
"""The statuses: an earlier search's choice, the user's own, and their wish for any compound."""

NO_GLOSS = "(no gloss) "
"""Starts the stand-in gloss of a row that has only a word or a note. Such a row is saved with a NULL `idea`."""


@dataclass(frozen=True)
class Idea:
    gloss: str
    means: str | None = None
    pos: str | None = None
    form: str | None = None
    """A root's form, or a compound's spelling of its own. A compound that is spelled from its parts has none."""
    parts: Parts | None = None
    status: str | None = None
    banned: str | None = None
    max_uses: int | None = None
    other: Mapping[str, str | None] = field(default_factory=dict)
    generated: bool = False
    """Whether lexstore made `form`, and not the user."""
    rejected_forms: tuple[str, ...] = ()
    """Generated forms that the user has turned down for this root."""
    settled: bool = False
    """Whether it stays the root or the compound that it is, unless the user edits it or asks for a revision."""
    earlier_word: str | None = None
    """How the version that is continued spells it."""
    model_written_parts: Parts = ()
    """Its parts in the version that is continued, if they are a model-written pair."""
    is_untranslated: bool = False
    """Whether the gloss is in another language than the store, and no meaning was found for it."""

    @property
    def lookup_text(self) -> str:
        """What is looked up in the store. German `Gift` is no English word, even where it cannot be translated."""
        return self.means or ("" if self.is_untranslated else self.gloss)

    @property
    def is_glossed(self) -> bool:
        return not self.gloss.startswith(NO_GLOSS)

    @property
    def own_form(self) -> str | None:
        return None if self.generated else self.form

    @property
    def is_fixed(self) -> bool:
        return self.status == PINNED or self.settled or self.own_form is not None or not self.is_glossed

    @property
    def stays_root(self) -> bool:
        return self.parts is None and self.is_fixed

    @property
    def pinned_parts(self) -> Parts | None:
        return self.parts if self.status == PINNED else None

    @property
    def fixed_parts(self) -> Parts | None:
        """The parts that a search must keep: pinned ones, and those of a word that is spelled."""
        return self.parts if self.is_fixed else None

    @property
    def keeps_model_written_pair(self) -> bool:
        return bool(self.parts and self.is_fixed and sorted(self.parts) == sorted(self.model_written_parts))

    @property
    def choice(self) -> str:
        return " + ".join(self.parts) if self.parts else "a root"

    def turned(self) -> "Idea":
        """With the head on the other side. A fixed word stays as it is."""
        return replace(self, parts=self.parts[::-1]) if self.parts and not self.is_fixed else self

    def with_parts(self, parts: Parts | None) -> "Idea":
        """A compound is spelled from its parts, so a generated form gives way to them."""
        if parts and self.generated:
            return replace(self, parts=parts, form=None, generated=False)
        return self if parts == self.parts else replace(self, parts=parts)

    def with_form_rejected(self) -> "Idea":
        """Still a root, which is to get a generated form that it has not had."""
        rejected = (*self.rejected_forms, self.form) if self.form else self.rejected_forms
        return replace(self, form=None, generated=False, rejected_forms=rejected, settled=True)

    def with_ban(self, ban: str | None) -> "Idea":
        bans = dict.fromkeys(part for text in (self.banned, ban) if text for part in text.split(" | "))
        return replace(self, banned=" | ".join(bans) or None)

    def updated(self, newer: "Idea") -> "Idea":
        """What `newer` says wins, and where it is silent this stands."""
        said = {name: value for name in ("means", "pos", "max_uses") if (value := getattr(newer, name)) is not None}
        other = {**self.other, **{key: newer.other[key] or self.other.get(key) for key in newer.other}}
        idea = replace(self, **said, other=other).with_ban(newer.banned)
        if newer.status == COMPOUND and not newer.parts:
            if not idea.parts:
                idea = replace(idea, form=idea.own_form, generated=False, settled=False)
            return replace(idea, status=COMPOUND)
        is_news = newer.form not in (None, self.form, self.earlier_word)
        if is_news:
            idea = replace(idea, form=newer.form, generated=newer.generated)
        if newer.status == PINNED or (newer.parts and not self.is_fixed) or (is_news and not self.pinned_parts):
            idea = replace(idea.with_parts(newer.parts), status=newer.status, settled=newer.settled)
        return idea


def overlay(lists: Iterable[Iterable[Idea]]) -> list[Idea]:
    """One list in which each later list adds ideas, or says more about those that are there."""
    merged: dict[str, Idea] = {}
    for ideas in lists:
        for idea in ideas:
            merged[idea.gloss] = merged[idea.gloss].updated(idea) if idea.gloss in merged else idea
    return list(merged.values())
