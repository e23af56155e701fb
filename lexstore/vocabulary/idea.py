"""An idea, with what its language's maker has said about it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace

from lexstore.errors import did_you_mean
from lexstore.language.case import fold_case

Pair = tuple[str, str]

SUGGESTED, PINNED, COMPOUND = "suggested", "pinned", "compound"
"""The statuses: an earlier search's choice, the user's own, and their wish for any compound."""


@dataclass(frozen=True)
class Idea:
    gloss: str
    means: str | None = None
    pos: str | None = None
    form: str | None = None
    """Only a root has one of its own."""
    parts: Pair | None = None
    status: str | None = None
    banned: str | None = None
    max_uses: int | None = None
    other: Mapping[str, str | None] = field(default_factory=dict)

    @property
    def stays_root(self) -> bool:
        return self.parts is None and (self.status == PINNED or self.form is not None)

    @property
    def pinned_parts(self) -> Pair | None:
        return self.parts if self.status == PINNED else None

    @property
    def choice(self) -> str:
        return " + ".join(self.parts) if self.parts else "a root"

    def turned(self) -> "Idea":
        """With the head on the other side. A pin stays as the user gave it."""
        return replace(self, parts=(self.parts[1], self.parts[0])) if self.parts and not self.pinned_parts else self

    def with_ban(self, ban: str | None) -> "Idea":
        bans = dict.fromkeys(part for text in (self.banned, ban) if text for part in text.split(" | "))
        return replace(self, banned=" | ".join(bans) or None)

    def updated(self, newer: "Idea") -> "Idea":
        """What `newer` says wins, and where it is silent this stands."""
        plain = (item.name for item in fields(self) if item.name not in ("parts", "status", "banned", "other"))
        said = {name: getattr(newer, name) for name in plain if getattr(newer, name) is not None}
        if newer.status or newer.form:
            said |= {"parts": newer.parts, "status": newer.status}
        other = {**self.other, **{key: newer.other[key] or self.other.get(key) for key in newer.other}}
        return replace(self, **said, other=other).with_ban(newer.banned)


@dataclass(frozen=True)
class IdeaList:
    ideas: list[Idea]
    exported_from: tuple[str, int] | None = None
    renamed: dict[str, str] = field(default_factory=dict)


def overlay(lists: Iterable[Iterable[Idea]]) -> list[Idea]:
    """One list in which each later list adds ideas, or says more about those that are there."""
    merged: dict[str, Idea] = {}
    for ideas in lists:
        for idea in ideas:
            merged[idea.gloss] = merged[idea.gloss].updated(idea) if idea.gloss in merged else idea
    return list(merged.values())


def _folded(gloss: str) -> str:
    return " ".join(fold_case(unicodedata.normalize("NFKC", gloss)).split())


class Glosses:
    """Finds the idea that a user means when they type its gloss, or two glosses with a plus between."""

    def __init__(self, glosses: Iterable[str]) -> None:
        self.exact = dict.fromkeys(glosses)
        self.folded = defaultdict(list)
        for gloss in self.exact:
            self.folded[_folded(gloss)].append(gloss)

    def find(self, typed: str) -> str | None:
        typed = typed.strip()
        matches = [typed] if typed in self.exact else self.folded.get(_folded(typed), [])
        return matches[0] if len(matches) == 1 else None

    def missing(self, typed: str) -> str:
        return f"{typed.strip()!r} is not among the ideas.{did_you_mean(typed.strip(), self.exact)}"

    def pair(self, typed: str) -> Pair | None:
        for plus in re.finditer(r"\+", typed):  # a gloss may hold a plus itself
            left, right = self.find(typed[: plus.start()]), self.find(typed[plus.end() :])
            if left and right:
                return left, right
        return None

    def pairs(self, typed: str) -> dict[str, Pair | None]:
        """Each piece of `a + b | c + d`, with the pair that it names. Lines, semicolons and commas separate too."""
        pieces = [typed] if self.pair(typed) else re.split(r" \| |\n", typed)
        pieces = [part for piece in pieces for part in ([piece] if self.pair(piece) else re.split("[;|,]", piece))]
        return {piece.strip(): self.pair(piece) for piece in pieces if piece.strip()}
