"""Spells compounds from their roots' forms, and finds the spellings that would mislead."""

from collections import defaultdict
from collections.abc import Iterable

from lexstore.vocabulary.idea import Idea


def spell(left: str | None, right: str | None, joiner: str) -> str | None:
    return f"{left}{joiner}{right}" if left and right else None


class Forms:
    """A root with a form stays a root, so whether a spelling misleads is known before the search."""

    def __init__(self, ideas: Iterable[Idea], joiner: str) -> None:
        self.joiner = joiner
        self.of = {idea.gloss: idea.form for idea in ideas if idea.form}
        self.owners: dict[str, list[str]] = defaultdict(list)
        for gloss, form in self.of.items():
            self.owners[form].append(gloss)

    def spelled(self, left: str, right: str) -> str | None:
        return spell(self.of.get(left), self.of.get(right), self.joiner)

    def other_reading(self, left: str, right: str) -> str | None:
        """A root or another pair that is spelled as this pair is."""
        if not (word := self.spelled(left, right)):
            return None
        if word in self.owners:
            return self.owners[word][0]
        for cut in range(1, len(word)):
            if word[:cut] in self.owners and word.startswith(self.joiner, cut):
                for first in self.owners[word[:cut]]:
                    for second in self.owners.get(word[cut + len(self.joiner) :], ()):
                        if (self.of[first], self.of[second]) != (self.of[left], self.of[right]):
                            return f"{first} + {second}"
        return None

    def shared(self) -> list[list[str]]:
        """Groups of roots that have one form."""
        return [glosses for glosses in self.owners.values() if len(glosses) > 1]
