"""Joins forms into a word, and finds every way in which a word can be taken apart again."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

from lexstore.errors import LexstoreError

MOST_CONTEXTS = 5_000
MOST_STEPS = 2_000
"""Junctions that swallow a whole form give a word endless splits, so the search for them has an end."""

Split = tuple[str, ...]


class Joint(NamedTuple):
    """Two joined forms. The letters from `start` to `end` are the joiner, or what a junction has written."""

    text: str
    start: int
    end: int

    def places(self, length: int) -> range:
        """Where a text of this length can start if it is to reach across the joint."""
        return range(self.start - length + 1, self.end)

    def rewritten(self, at: int, before: str, after: str) -> "Joint":
        text = self.text[:at] + after + self.text[at + len(before) :]
        start = _shared_length(self.text[: self.start], text)
        kept = _shared_length(self.text[self.end :][::-1], text[start:][::-1])
        return Joint(text, start, len(text) - kept)


def _shared_length(one: str, other: str) -> int:
    """The length of their common start."""
    return next((at for at, letter in enumerate(one) if other[at : at + 1] != letter), len(one))


class Spelling:
    def __init__(self, joiner: str = "", junctions: Sequence[tuple[str, str]] = ()) -> None:
        self.joiner, self.junctions = joiner, junctions
        self._sources: dict[str, list[tuple[str, str]]] = defaultdict(list)
        """For the letters that can stand at a joint, each end of a left form and start of a right that gives them."""
        for tail, head, text in sorted({(tail, head, joint.text) for tail, head, joint in self._contexts()}):
            self._sources[text].append((tail, head))
        self._widths = sorted(set(map(len, self._sources)))

    def spell(self, forms: Sequence[str]) -> str:
        return reduce(self._join, forms)

    def other_splits(self, word: str, own: Split, forms: Container[str]) -> Iterator[Split]:
        """The sequences of `forms` that spell `word`, apart from `own` and those that only divide its pieces further.

        Where one of the user's roots looks like two others, that is no fault of each compound that it is in.
        """
        for split in self.splits(word, forms):
            if split != own and (len(own) == 1 or not self._subdivides(split, own)):
                yield split

    def splits(self, word: str, forms: Container[str]) -> Iterator[Split]:
        """Each sequence of `forms` that spells `word`, the shortest first."""
        queue: list[tuple[str, Split]] = [(word, ())]
        for text, rest in islice(queue, MOST_STEPS):
            if text in forms:
                yield (text, *rest)
            if len(queue) < MOST_STEPS and len(rest) <= len(word):
                queue += [(left, (right, *rest)) for left, right in self._last_joints(text, forms)]

    def _join(self, left: str, right: str) -> str:
        text = left + self.joiner + right
        joint = None
        for before, after in self.junctions:
            if before in text:
                joint = joint or Joint(text, len(left), len(text) - len(right))
                at = next((at for at in joint.places(len(before)) if at >= 0 and text.startswith(before, at)), None)
                if at is not None:
                    joint = joint.rewritten(at, before, after)
                    text = joint.text
        return text

    def _last_joints(self, text: str, forms: Container[str]) -> list[tuple[str, str]]:
        """Each text and form that join to give `text`."""
        found = {
            (text[:at] + tail, right): None
            for width in self._widths
            for at in range(len(text) - width + 1)
            for tail, head in self._sources.get(text[at : at + width], ())
            if (right := head + text[at + width :]) in forms
        }
        return [(left, right) for left, right in found if left and self._join(left, right) == text]

    def _contexts(self) -> set[tuple[str, str, Joint]]:
        """The outcome of every chain of junctions, with the letters that it needs on the left and on the right."""
        contexts = {("", "", Joint(self.joiner, 0, len(self.joiner)))}
        for before, after in self.junctions:
            for tail, head, joint in list(contexts):
                for at in joint.places(len(before)):
                    left, right = before[: max(-at, 0)], before[len(joint.text) - at :]
                    wider = Joint(left + joint.text + right, joint.start + len(left), joint.end + len(left))
                    if wider.text.startswith(before, max(at, 0)):
                        contexts.add((left + tail, head + right, wider.rewritten(max(at, 0), before, after)))
            if len(contexts) > MOST_CONTEXTS:
                raise LexstoreError(
                    f"The junctions up to {[before, after]} rewrite each other's results in more than "
                    f"{MOST_CONTEXTS:,} ways, which is too many to check. Use fewer."
                )
        return contexts

    def _subdivides(self, split: Split, own: Split) -> bool:
        if not own or not split:
            return own == split
        cuts = (cut for cut in range(1, len(split) + 1) if self.spell(split[:cut]) == own[0])
        return any(self._subdivides(split[cut:], own[1:]) for cut in cuts)
