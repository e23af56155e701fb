"""Joins forms into a word, and finds every way in which a word can be taken apart again."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from lexstore.errors import LexstoreError

MOST_CONTEXTS = 5_000
MOST_STEPS = 2_000
"""Junctions that swallow whole forms can give a word endless splits, so the search for them has an end."""

Split = tuple[str, ...]
Cut = tuple[str, str]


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
        tails = defaultdict(list)
        for text, head, tail in sorted({(joint.text, head, tail) for tail, head, joint in self._contexts()}):
            tails[text, head].append(tail)
        self._sources: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        """For the letters that can stand at a joint, each start of a right form and the left ends that give them."""
        for text, head in tails:
            self._sources[text].append((head, tails[text, head]))
        self._deleting = {before for before, after in junctions if len(after) < len(before)}
        self._widths = sorted(set(map(len, self._sources)))

    def spell(self, forms: Sequence[str]) -> str:
        return reduce(self._join, forms)

    def can_swallow(self, form: str) -> bool:
        """Whether junctions can delete their way through all of a form, as `ao` where vowels that meet are elided."""
        return len(form) > 1 and all(form[at : at + 2] in self._deleting for at in range(len(form) - 1))

    def other_splits(self, word: str, own: Split, forms: Container[str]) -> Iterator[Split]:
        """The sequences of `forms` that spell `word`, apart from `own` and those that only divide its pieces further.

        Where one of the user's roots looks like two others, that is no fault of each compound that it is in.
        """
        for split in self.splits(word, forms):
            if split != own and (len(own) == 1 or not self._subdivides(split, own)):
                yield split

    def splits(self, word: str, forms: Container[str]) -> Iterator[Split]:
        """Each sequence of `forms` that spells `word`, the shortest first, in which each form leaves a trace."""
        found: dict[str, list[Cut]] = {}
        confirmed: dict[str, list[Cut]] = {}

        def cuts(text: str) -> list[Cut]:
            if text not in found:
                found[text] = self._last_cuts(text, forms)
            return found[text]

        queue: list[tuple[str, Split]] = [(word, ())]
        for text, rest in queue:
            if text in forms:
                yield (text, *rest)
            if text not in confirmed:
                # Most cuts leave a text that cannot be cut again, which is quicker to see than to redo the joint.
                hopeful = (cut for cut in cuts(text) if cut[0] != text and (cut[0] in forms or cuts(cut[0])))
                confirmed[text] = [cut for cut in hopeful if self._join(*cut) == text]
            if len(queue) < MOST_STEPS and len(rest) <= len(word):
                queue += [(left, (right, *rest)) for left, right in confirmed[text]]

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

    def _last_cuts(self, text: str, forms: Container[str]) -> list[Cut]:
        """Each text and form that might join to give `text`. An earlier junction may rule one out."""
        cuts = {
            (text[:at] + tail, right): None
            for width in self._widths
            for at in range(len(text) - width + 1)
            for head, tails in self._sources.get(text[at : at + width], ())
            if (right := head + text[at + width :]) in forms
            for tail in tails
            if at or tail
        }
        return list(cuts)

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
